//! Choosing as people do: any move that looks about as good as the best may be played.

use fearless_simd::Simd;

use crate::{Profile, search::Search};

/// A move that falls short by more than this many times `waver` is never played.
const MOST_HALVINGS: u32 = 8;
/// No more moves than this are weighed against each other.
const MOST_MOVES: usize = 24;

/// How far a player is from always playing its highest score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waver {
    halving: u32,
    hold_cost: u32,
}

impl Waver {
    /// None for a player that plays its highest score.
    pub(crate) fn of(profile: &Profile) -> Option<Self> {
        let (halving, hold_cost) = (profile.waver as u32, profile.hold_cost as u32);
        (halving > 0 || hold_cost > 0).then_some(Self { halving, hold_cost })
    }

    /// The odds of a move against 65,536 for the best: halved for each `halving` that it falls
    /// short, and on a straight line in between.
    #[inline]
    fn odds(self, shortfall: u32) -> u32 {
        if shortfall >= MOST_HALVINGS * self.halving {
            return 0;
        }
        let sixty_fourths = shortfall * 64 / self.halving;
        ((128 - sixty_fourths % 64) << 9) >> (sixty_fourths / 64)
    }

    /// The rank of the move to play.
    #[inline(always)]
    pub(crate) fn choose<S: Simd>(self, simd: S, search: &mut Search, whim: u16) -> usize {
        let mut appeals = [0; MOST_MOVES];
        let (mut count, mut best) = (0, 0);
        while count < MOST_MOVES
            && let Some(next) = search.choice(simd, count)
            && next.score + MOST_HALVINGS * self.halving > appeals[best]
        {
            appeals[count] = next.score - if next.holds() { self.hold_cost } else { 0 };
            if appeals[count] > appeals[best] {
                best = count;
            }
            count += 1;
        }

        let (top, mut total) = (appeals[best], 0);
        let running_odds = &mut appeals[..count];
        for entry in running_odds.iter_mut() {
            total += self.odds(top - *entry);
            *entry = total;
        }
        let drawn = ((u64::from(total) * u64::from(whim)) >> 16) as u32;
        running_odds.iter().position(|&so_far| so_far > drawn).unwrap_or(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_halve_with_each_step_of_shortfall() {
        let waver = Waver { halving: 1000, hold_cost: 0 };
        assert_eq!(
            [0, 500, 1000, 3000, 8000].map(|short| waver.odds(short)),
            [65_536, 49_152, 32_768, 8192, 0]
        );
    }
}
