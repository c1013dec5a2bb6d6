//! The rolls behind one piece. Every player reads the same four words, so that players and variants
//! on one seed meet the same luck.

use bottomwell_core::{Input, Noise};

use crate::{Keys, Profile};

/// A chance that always comes true, in basis points.
pub(crate) const CERTAIN: u32 = 10_000;
/// The index of the rolls that belong to a whole game. No game has this many pieces.
const GAME: u64 = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Luck {
    /// Each of these three is below [`CERTAIN`].
    pub(crate) mistake: u32,
    pub(crate) misdrop: u32,
    pub(crate) overlook: u32,
    /// Which mistake or misdrop it is, from 0 to 5.
    pub(crate) which: u32,
    /// From 0 to 999.
    pub(crate) jitter: u32,
    /// How long each stage of thinking takes.
    pub(crate) thought: [u8; 4],
    /// Which of the moves that look good is played.
    pub(crate) whim: u32,
}

impl Luck {
    #[inline(always)]
    pub(crate) fn of_piece(noise: &mut Noise, piece: u64) -> Self {
        let [mistake, misdrop, which, jitter] = noise.rolls(piece, [CERTAIN, CERTAIN, 6, 1000]);
        // Those depend on the words' high bits, which leaves the low ones free.
        let [a, b, c, d] = noise.rolls(piece, [u32::MAX; 4]).map(|word| word as u16);
        let ([first, second], [third, fourth]) = (a.to_le_bytes(), b.to_le_bytes());
        let overlook = (u32::from(d) * CERTAIN) >> 16;
        Self {
            mistake,
            misdrop,
            overlook,
            which,
            jitter,
            thought: [first, second, third, fourth],
            whim: c.into(),
        }
    }

    /// Adds a press of left or right before the last of some keys, if the player's hand slips with this piece.
    #[inline]
    pub(crate) fn misdrop(&self, profile: &Profile, keys: &mut Keys) {
        if u64::from(self.misdrop) < profile.misdrop_bp {
            keys.slip_in(if self.which.is_multiple_of(2) { Input::Left } else { Input::Right });
        }
    }

    /// How good a day it is.
    pub(crate) fn of_day(noise: &mut Noise) -> [u8; 4] {
        noise.rolls(GAME, [256; 4]).map(|roll| roll as u8)
    }
}

/// A random factor with a mean of 1 and a long tail: the product of four even ones. A task of
/// several stages, each of which stretches the rest, takes a time of this shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    /// How far each stage's factor reaches either side of 1, in units of [`Stretch::ONE`].
    reach: i64,
}

impl Stretch {
    pub(crate) const ONE: i64 = 1 << 16;

    /// One with this standard deviation, which may be up to 1.4. Square roots are exact in every
    /// implementation of floats, so this is the same on every machine.
    pub(crate) fn with_spread(spread: f64) -> Self {
        // An even factor that reaches r has a variance of r² / 3, and 1 + variance multiplies.
        let variance = (1.0 + spread * spread).sqrt().sqrt() - 1.0;
        Self { reach: ((3.0 * variance).sqrt() * Self::ONE as f64) as i64 }
    }

    /// A time, stretched as some rolls say.
    #[inline]
    pub(crate) fn apply(self, time: u64, rolls: [u8; 4]) -> u64 {
        let factor = |roll: u8| (Self::ONE + self.reach * (2 * i64::from(roll) - 255) / 256) as u64;
        rolls.into_iter().fold(time, |time, roll| time * factor(roll) / Self::ONE as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_has_a_mean_of_one_the_spread_asked_for_and_a_long_tail() {
        let mut noise = Noise::new(1, 0);
        for spread in [0.05, 0.5, 1.35] {
            let stretch = Stretch::with_spread(spread);
            let draw = |i| stretch.apply(1_000_000, Luck::of_piece(&mut noise, i).thought) as f64 / 1e6;
            let draws: Vec<_> = (0..100_000).map(draw).collect();
            let mean = draws.iter().sum::<f64>() / 1e5;
            let deviation = (draws.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 1e5).sqrt();
            assert!(
                (mean - 1.0).abs() < 0.015 && (deviation / spread - 1.0).abs() < 0.03,
                "{mean} {deviation}"
            );
            assert!(draws.iter().filter(|&&it| it < 1.0).count() > 50_000);
        }
    }
}
