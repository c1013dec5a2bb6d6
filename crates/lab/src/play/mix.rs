//! Who plays a variant: one player, or a crowd's members in their shares.

use bottomwell_balance::Balance;
use bottomwell_bots::Profile;
use bottomwell_document::{Result, unknown};
use bottomwell_results::Dealing;
use itertools::Itertools;

use super::{NamedFactory, Policy, RandomStream, learning::Course, seeds};
use crate::stats::Stratum;

/// The fraction of the golden ratio, out of 2 to the 64th. Steps of this size cover a circle more evenly than any other.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) weight: u64,
    /// It is not open to change, since cached runs are filed under it.
    pub(super) profile: Profile,
    pub(crate) external: Option<NamedFactory>,
    /// How it improves, if it does. Only our own players can.
    pub(super) course: Option<Course>,
    /// How it shops unless another policy is asked for.
    pub(super) policy: Policy,
}

impl Member {
    /// Of an external player, only the pace is used.
    pub(crate) fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Its profile after some time of a career.
    pub(crate) fn profile_after(&self, practice_ms: u64) -> Profile {
        let learnt = self.course.as_ref().map(|it| it.profile_at(it.share_after(practice_ms)));
        learnt.unwrap_or_else(|| self.profile.clone())
    }

    /// The slowest pace and the fastest that it is asked for, in careers or in single games.
    pub(crate) fn paces(&self, careers: bool) -> (f64, f64) {
        let own = self.profile.pps;
        let learnt = self.course.as_ref().filter(|_| careers).map_or(own, |course| course.to.pps);
        (own.min(learnt), own.max(learnt))
    }

    /// None if no player has the name.
    fn named(name: &str, weight: u64, balance: &Balance, externals: &[NamedFactory]) -> Result<Option<Self>> {
        let external = externals.iter().find(|external| external.name == name).cloned();
        let profile = balance.player(name).or_else(|| external.as_ref().and(balance.player("average")));
        let Some(profile) = profile else { return Ok(None) };
        Ok(Some(Self {
            name: name.into(),
            weight,
            course: Course::of(profile, balance)?.filter(|_| external.is_none()),
            policy: Policy::of_player(name, profile, balance.tree())?,
            profile: profile.clone(),
            external,
        }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayerMix {
    /// At least one, and each with some weight.
    pub(crate) members: Vec<Member>,
    pub(crate) is_crowd: bool,
    pub(crate) dealing: Dealing,
}

impl PlayerMix {
    /// The player or the crowd with this name.
    pub(crate) fn named(name: &str, balance: &Balance, externals: &[NamedFactory]) -> Result<Self> {
        let member = |(name, weight): (&str, u64)| Member::named(name, weight, balance, externals);
        if let Some(crowd) = balance.crowd(name)
            && externals.iter().all(|external| external.name != name)
        {
            let playing = crowd.members().filter(|(_, weight)| *weight > 0);
            return Ok(Self {
                members: playing.map(member).flatten_ok().try_collect()?,
                is_crowd: true,
                dealing: Dealing::Even,
            });
        }
        let nobody = || {
            let known = balance.players().map(|(name, _)| name).chain(balance.crowds().map(|(name, _)| name));
            unknown("player", name, known.chain(externals.iter().map(|external| external.name.as_str())))
        };
        Ok(Self {
            members: vec![member((name, 1))?.ok_or_else(nobody)?],
            is_crowd: false,
            dealing: Dealing::Even,
        })
    }

    /// The members, if it is a crowd.
    pub(crate) fn crowd(&self) -> &[Member] {
        if self.is_crowd { &self.members } else { &[] }
    }

    pub(crate) fn externals(&self) -> impl Iterator<Item = &NamedFactory> {
        self.members.iter().filter_map(|member| member.external.as_ref())
    }

    /// Whether none of them is an external player.
    pub(crate) fn are_all_ours(&self) -> bool {
        self.externals().next().is_none()
    }

    /// The names of those whose games are recorded as they are played.
    pub(crate) fn recorded(&self) -> Vec<String> {
        self.externals()
            .filter(|external| external.factory.is_recorded())
            .map(|external| external.name.clone())
            .collect()
    }

    /// Each member's name and weight, which decide who plays a seed.
    pub(crate) fn shares(&self) -> impl Iterator<Item = (&str, u64)> {
        self.members.iter().map(|member| (member.name.as_str(), member.weight))
    }

    /// The index of the member with the greatest weight.
    pub(crate) fn commonest(&self) -> usize {
        self.members.iter().position_max_by_key(|member| member.weight).unwrap_or(0)
    }

    pub(crate) fn total_weight(&self) -> u64 {
        self.members.iter().map(|member| member.weight).sum()
    }

    /// The index of the member who plays the game, or the career, that starts with this seed.
    pub(crate) fn draw(&self, seed: u64) -> usize {
        if !self.is_crowd {
            return 0;
        }
        let roll = match self.dealing {
            Dealing::Even => {
                let (sample, turn) = seeds::sample_and_turn(seed);
                let start = xxhash_rust::xxh3::xxh3_64(&sample.to_le_bytes());
                start.wrapping_add(turn.wrapping_mul(GOLDEN_STEP)) >> 32
            }
            Dealing::ByLot => RandomStream::CrowdMember.of(seed).rolls(0, [u32::MAX; 4])[0].into(),
        };
        let drawn = (roll * self.total_weight()) >> 32;
        let mut so_far = 0;
        let is_drawn = |member: &Member| {
            so_far += member.weight;
            so_far > drawn
        };
        self.members.iter().position(is_drawn).unwrap_or(0)
    }

    /// The stratum of a member's units, among consecutive games or careers.
    pub(crate) fn stratum(&self, member: usize) -> Stratum {
        match self.dealing {
            Dealing::Even => {
                Stratum { member, share: self.members[member].weight as f64 / self.total_weight() as f64 }
            }
            Dealing::ByLot => Stratum::ALL,
        }
    }
}
