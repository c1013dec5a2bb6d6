//! The lab's own rolls.

use bottomwell_core::Noise;

/// Each use of luck has a channel of a seed to itself. A bot has channel 0.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RandomStream {
    /// What the `random` policy buys.
    Shopping = 1,
    /// The random mixes that `tune` tries.
    Tuning = 2,
    /// The candidates of `train`.
    Training = 3,
    /// Which member of a crowd plays, in a result whose members were dealt by lot.
    CrowdMember = 4,
    /// The seeds of the games that value a skill.
    Appraising = 5,
    /// The orders of purchases that an audit tries, and the run before one that needs its buffs.
    Auditing = 6,
}

impl RandomStream {
    pub(crate) fn of(self, seed: u64) -> Noise {
        Noise::new(seed, self as u32)
    }

    /// Some seeds that follow from one, and are in no sample but by chance.
    pub(crate) fn seeds(self, seed: u64, count: u64) -> Vec<u64> {
        let mut noise = self.of(seed);
        let draw = |nth| {
            let [high, low, ..] = noise.rolls(nth, [u32::MAX; 4]);
            u64::from(high) << 32 | u64::from(low)
        };
        (0..count).map(draw).collect()
    }
}
