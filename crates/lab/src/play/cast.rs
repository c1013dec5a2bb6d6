//! Who plays a variant: one player, or a crowd's members by lot.

use bottomwell_balance::Balance;
use bottomwell_bots::{Bot, Profile};
use bottomwell_document::{Diagnostic, Error, Result, suggest};

use super::{Invitation, Luck, Seat};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) weight: u64,
    /// Of a guest, only the pace is used.
    pub(crate) profile: Profile,
    pub(crate) guest: Option<Invitation>,
}

impl Member {
    pub(super) fn seat(&self) -> Result<Seat> {
        Ok(match &self.guest {
            Some(guest) => Seat::Guest(guest.host.seat(&self.profile)?, guest.clone()),
            None => {
                Seat::Ours(Bot::new(&self.profile).map_err(|problem| Error::new(problem.to_string()))?.into())
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cast {
    /// At least one, and each with some weight.
    pub(crate) members: Vec<Member>,
    pub(crate) is_crowd: bool,
}

impl Cast {
    /// The player or the crowd with this name.
    pub(crate) fn named(name: &str, balance: &Balance, guests: &[Invitation]) -> Result<Self> {
        let member = |(name, weight): (&str, u64)| {
            let guest = guests.iter().find(|guest| guest.name == name).cloned();
            let profile = balance.player(name).or_else(|| guest.as_ref().and(balance.player("average")))?;
            Some(Member { name: name.into(), weight, profile: profile.clone(), guest })
        };
        if let Some(crowd) = balance.crowd(name).filter(|_| guests.iter().all(|guest| guest.name != name)) {
            let playing = crowd.members().filter(|(_, weight)| *weight > 0);
            return Ok(Self { members: playing.filter_map(member).collect(), is_crowd: true });
        }
        let unknown = || {
            let known = balance.players().map(|(name, _)| name).chain(balance.crowds().map(|(name, _)| name));
            Diagnostic::new(format!("unknown player `{name}`"))
                .help(suggest(name, known.chain(guests.iter().map(|guest| guest.name.as_str()))))
        };
        Ok(Self { members: vec![member((name, 1)).ok_or_else(unknown)?], is_crowd: false })
    }

    /// The members, if it is a crowd.
    pub(crate) fn crowd(&self) -> &[Member] {
        if self.is_crowd { &self.members } else { &[] }
    }

    pub(crate) fn guests(&self) -> impl Iterator<Item = &Invitation> {
        self.members.iter().filter_map(|member| member.guest.as_ref())
    }

    /// The names of those whose games are recorded as they are played.
    pub(crate) fn recorded(&self) -> Vec<String> {
        self.guests().filter(|guest| guest.host.is_recorded()).map(|guest| guest.name.clone()).collect()
    }

    pub(crate) fn total_weight(&self) -> u64 {
        self.members.iter().map(|member| member.weight).sum()
    }

    /// The index of the member who plays the game, or the career, that starts with this seed.
    pub(crate) fn draw(&self, seed: u64) -> usize {
        if !self.is_crowd {
            return 0;
        }
        let [roll, ..] = Luck::Casting.of(seed).rolls(0, [u32::MAX; 4]);
        let drawn = (u64::from(roll) * self.total_weight()) >> 32;
        let mut so_far = 0;
        let is_drawn = |member: &Member| {
            so_far += member.weight;
            so_far > drawn
        };
        self.members.iter().position(is_drawn).unwrap_or(0)
    }
}
