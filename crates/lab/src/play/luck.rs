//! The lab's own rolls.

use bottomwell_core::Noise;

/// Each use of luck has a channel of a seed to itself. A bot has channel 0.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Luck {
    /// What the `random` policy buys.
    Shopping = 1,
    /// The random mixes that `tune` tries.
    Tuning = 2,
    /// The candidates of `train`.
    Training = 3,
    /// Which member of a crowd plays.
    Casting = 4,
}

impl Luck {
    pub(crate) fn of(self, seed: u64) -> Noise {
        Noise::new(seed, self as u32)
    }
}
