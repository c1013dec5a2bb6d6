//! A player who improves during a career.

use bottomwell_balance::Balance;
use bottomwell_bots::Profile;
use bottomwell_document::{Result, unknown};

use super::in_minutes;

/// The way is gone in this many steps, so that one bot serves many runs.
const STEPS: f64 = 64.0;

/// The way from one player to another.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Course {
    from: Profile,
    pub(super) to: Profile,
}

impl Course {
    /// None if the player does not learn.
    pub(super) fn of(profile: &Profile, balance: &Balance) -> Result<Option<Self>> {
        let name = &profile.learns.towards;
        if name.is_empty() {
            return Ok(None);
        }
        let nobody = || unknown("player to learn towards", name, balance.players().map(|(name, _)| name));
        Ok(Some(Self { from: profile.clone(), to: balance.player(name).ok_or_else(nobody)?.clone() }))
    }

    /// The share of the way that has been gone after some time: a half after `halfway_min`, two thirds after twice
    /// that, and so on.
    pub(super) fn share_after(&self, practice_ms: u64) -> f64 {
        let minutes = in_minutes(practice_ms as f64);
        (STEPS * minutes / (minutes + self.from.learns.halfway_min)).floor() / STEPS
    }

    pub(super) fn profile_at(&self, share: f64) -> Profile {
        self.from.towards(&self.to, share)
    }
}
