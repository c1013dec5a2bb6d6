//! The lulls of a career, in which it buys nothing and breaks no new wall, and the players who quit in one.

use bottomwell_core::Shelf;
use bottomwell_document::Result;
use bottomwell_results::Length;

use super::{Moment, Policy, Run, RunCache, Variant, in_minutes};

/// What a career lacks next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Awaited {
    /// The skill that it is saving for, as an index into the tree, and its price.
    pub(crate) skill: Option<(usize, u64)>,
    /// The shallowest wall that it has never broken, as an index into the rules.
    pub(crate) wall: Option<usize>,
}

impl Variant {
    /// Whether the last of a career's runs broke a new wall, or was followed by a purchase.
    pub(crate) fn ends_a_lull(&self, runs: &[Run]) -> bool {
        let Some((last, earlier)) = runs.split_last() else { return true };
        !last.career.bought.is_empty() || last.career.walls_broken > self.standing_after(earlier).walls_broken
    }

    /// The minutes since a career last bought something or broke a new wall, or else since its start.
    pub(crate) fn minutes_of_lull(&self, runs: &[Run]) -> f64 {
        let before = (0..=runs.len()).rfind(|&count| self.ends_a_lull(&runs[..count])).unwrap_or(0);
        in_minutes((Moment::after(runs).ms - Moment::after(&runs[..before]).ms) as f64)
    }

    /// Whether a career owns every skill, and has broken every wall.
    pub(crate) fn has_everything(&self, runs: &[Run]) -> bool {
        let now = self.standing_after(runs);
        now.skills_owned == self.skills_in_all()
            && now.walls_broken == self.standing_at_start().walls_broken + self.standing_walls().len() as u64
    }

    /// Whether a member gives up after these runs of a career, which begin with its first.
    pub(crate) fn quits(&self, member: usize, runs: &[Run]) -> bool {
        let patience = self.mix.members[member].profile.patience_min;
        patience > 0.0 && self.minutes_of_lull(runs) >= patience && !self.has_everything(runs)
    }

    /// Whether a member's career of some length is over after these runs.
    pub(super) fn is_over(&self, member: usize, length: Length, runs: &[Run]) -> bool {
        Moment::after(runs).ends(length) || self.quits(member, runs)
    }

    /// Whether any of its players may give up.
    pub(crate) fn has_quitters(&self) -> bool {
        self.mix.members.iter().any(|member| member.profile.patience_min > 0.0)
    }

    /// A copy whose players never give up, for a search that needs whole careers.
    pub(crate) fn with_endless_patience(&self) -> Result<Self> {
        if !self.has_quitters() {
            return Ok(self.clone());
        }
        self.with_players(|profile| {
            let mut patient = profile.clone();
            patient.patience_min = 0.0;
            patient
        })
    }

    /// What a member waits for after these runs of a career.
    pub(crate) fn awaited(&self, member: usize, runs: &[Run]) -> Awaited {
        let policy = self.policy_of(member, &RunCache::default());
        self.awaited_under(policy.unwrap_or(&Policy::Cheapest), runs)
    }

    /// What a career waits for after these runs, if it shops by a policy.
    pub(crate) fn awaited_under(&self, policy: &Policy, runs: &[Run]) -> Awaited {
        let (progress, tree) = (self.progress_after(runs), self.balance.tree());
        let shelf = Shelf::new(&progress, tree);
        // Who buys at random takes whatever it can afford, so the cheapest skill comes first.
        let policy = if *policy == Policy::Random { &Policy::Cheapest } else { policy };
        let is_unbroken = |&wall: &usize| runs.iter().all(|run| !run.breaks(wall));
        Awaited {
            skill: policy.wish(&progress, tree, &shelf, 0, 0).map(|skill| (skill, shelf.price(skill))),
            wall: self.standing_walls().iter().copied().find(is_unbroken),
        }
    }
}
