//! Choosing as people do: any move that looks about as good as the best may be played.

use crate::Profile;

/// A move that falls short by more than this many times `waver` is never played.
pub(crate) const MAX_HALVINGS: u32 = 8;

/// How far a player is from always playing its highest score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waver {
    pub(crate) halving: u32,
    /// 2 to the 50th over `halving`, rounded up: enough bits to stand for a division exactly.
    reciprocal: u64,
    pub(crate) hold_cost: u32,
    pub(crate) seal_cost: u32,
}

impl Waver {
    /// None for a player that plays its highest score. `flustered` is added to its own wavering.
    pub(crate) fn of(profile: &Profile, flustered: u64) -> Option<Self> {
        let halving = (profile.waver + flustered).min(1_000_000);
        let [halving, hold_cost, seal_cost] =
            [halving, profile.hold_cost, profile.seal_cost].map(|it| it as u32);
        (halving + hold_cost + seal_cost > 0).then(|| Self::new(halving, hold_cost, seal_cost))
    }

    pub(crate) fn new(halving: u32, hold_cost: u32, seal_cost: u32) -> Self {
        Self { halving, reciprocal: (1u64 << 50).div_ceil(halving.max(1).into()), hold_cost, seal_cost }
    }

    /// The odds of a move against 65,536 for the best: halved for each `halving` that it falls
    /// short, and on a straight line in between.
    #[inline]
    pub(crate) fn odds(self, shortfall: u32) -> u32 {
        // Written without a branch, which the processor could not guess.
        let limit = MAX_HALVINGS * self.halving;
        let sixty_fourths = ((u64::from(shortfall.min(limit)) * self.reciprocal) >> 44) as u32;
        let odds = ((128 - sixty_fourths % 64) << 9) >> (sixty_fourths / 64);
        std::hint::select_unpredictable(shortfall < limit, odds, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_halve_with_each_step_of_shortfall() {
        let waver = Waver::new(1000, 0, 0);
        assert_eq!(
            [0, 500, 1000, 3000, 8000].map(|short| waver.odds(short)),
            [65_536, 49_152, 32_768, 8192, 0]
        );
    }

    #[test]
    fn odds_are_those_of_a_plain_division() {
        for halving in [1, 3, 63, 3350, 999_983, 1_000_000] {
            let waver = Waver::new(halving, 0, 0);
            // Either side of each step.
            for shortfall in
                (1..=512).flat_map(|step| [0, 1].map(|less| (step * halving).div_ceil(64) - less))
            {
                let steps = shortfall * 64 / halving;
                let plain = if steps < 512 { ((128 - steps % 64) << 9) >> (steps / 64) } else { 0 };
                assert_eq!(waver.odds(shortfall), plain, "{shortfall} short of {halving}");
            }
        }
    }
}
