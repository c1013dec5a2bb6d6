//! Choosing as people do: any move that looks about as good as the best may be played.

use crate::Profile;

/// A move that falls short by more than this many times `waver` is never played.
pub(crate) const MAX_HALVINGS: u32 = 8;

/// How far a player is from always playing its highest score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waver {
    pub(crate) halving: u32,
    pub(crate) hold_cost: u32,
    pub(crate) seal_cost: u32,
}

impl Waver {
    /// None for a player that plays its highest score. `flustered` is added to its own wavering.
    pub(crate) fn of(profile: &Profile, flustered: u64) -> Option<Self> {
        let halving = (profile.waver + flustered).min(1_000_000);
        let [halving, hold_cost, seal_cost] =
            [halving, profile.hold_cost, profile.seal_cost].map(|it| it as u32);
        (halving + hold_cost + seal_cost > 0).then_some(Self { halving, hold_cost, seal_cost })
    }

    /// The odds of a move against 65,536 for the best: halved for each `halving` that it falls
    /// short, and on a straight line in between.
    #[inline]
    pub(crate) fn odds(self, shortfall: u32) -> u32 {
        if shortfall >= MAX_HALVINGS * self.halving {
            return 0;
        }
        let sixty_fourths = 64 * shortfall / self.halving;
        ((128 - sixty_fourths % 64) << 9) >> (sixty_fourths / 64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_halve_with_each_step_of_shortfall() {
        let waver = Waver { halving: 1000, hold_cost: 0, seal_cost: 0 };
        assert_eq!(
            [0, 500, 1000, 3000, 8000].map(|short| waver.odds(short)),
            [65_536, 49_152, 32_768, 8192, 0]
        );
    }
}
