//! Every roll of a run: blocks of ChaCha8, addressed by stream and index.

use core::fmt;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub(crate) const BAGS: u64 = 0;
pub(crate) const EARTH: u64 = 1;
pub(crate) const RUBBLE: u64 = 2;
pub(crate) const HAZARDS: u64 = 3;
const FIRST_PLAYER_STREAM: u64 = 16;

/// The sixteen words that one bag or one row owns.
pub(crate) type Block = [u32; 16];

/// Scales a word to `0..n`.
#[inline]
pub(crate) fn below(word: u32, n: u32) -> u32 {
    ((u64::from(word) * u64::from(n)) >> 32) as u32
}

/// The least word that [`below`] scales to `k` or more, so that a chance needs no multiplication.
pub(crate) fn limit(k: u64, n: u64) -> u64 {
    (k << 32).div_ceil(n)
}

/// The generator makes this many blocks at a time.
const BATCH: usize = 4;

/// One stream, kept open: reading on costs a fraction of a seek. It reads up to `AHEAD` blocks at once, since a
/// processor overlaps batches that follow each other closely.
#[derive(Clone)]
pub(crate) struct Stream<const AHEAD: usize = BATCH> {
    rng: ChaCha8Rng,
    /// The first `count` hold the blocks from `first` on. The generator stands after those.
    blocks: [[[u8; 4]; 16]; AHEAD],
    first: u64,
    count: u64,
}

impl<const AHEAD: usize> Stream<AHEAD> {
    pub(crate) fn new(seed: u64, id: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(id);
        Self { rng, blocks: [Default::default(); AHEAD], first: 0, count: 0 }
    }

    #[inline(always)]
    pub(crate) fn block(&mut self, index: u64) -> Block {
        self.bytes(index).map(u32::from_le_bytes)
    }

    #[inline(always)]
    fn bytes(&mut self, index: u64) -> &[[u8; 4]; 16] {
        if index.wrapping_sub(self.first) >= self.count {
            self.load(index);
        }
        &self.blocks[index.wrapping_sub(self.first) as usize % AHEAD]
    }

    fn load(&mut self, index: u64) {
        let first = index - index % BATCH as u64;
        let is_reading_on = Some(first) == self.first.checked_add(self.count);
        if !is_reading_on {
            self.rng.set_word_pos(u128::from(first) * 16);
        }
        // A reader that has only begun, or has just jumped, may want no more than this one.
        let count = if is_reading_on && self.count > 0 { AHEAD } else { BATCH };
        self.rng.fill_bytes(self.blocks[..count].as_flattened_mut().as_flattened_mut());
        (self.first, self.count) = (first, count as u64);
    }
}

impl<const AHEAD: usize> fmt::Debug for Stream<AHEAD> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The key stays out of sight: a player that is handed a `Noise` must not learn the seed.
        f.write_str("Stream")
    }
}

/// Luck for a player or a policy, from streams that the game itself never reads.
///
/// Rolls are addressed by an index such as the piece's number, so two variants of the rules played
/// on one seed meet the same luck. Nothing here leads back to the seed.
#[derive(Clone, Debug)]
pub struct Noise(Stream);

impl Noise {
    /// Opens stream `16 + channel` of a seed.
    pub fn new(seed: u64, channel: u32) -> Self {
        Self(Stream::new(seed, FIRST_PLAYER_STREAM + u64::from(channel)))
    }

    /// The four rolls that `index` owns, each scaled to `0..` its bound.
    #[inline]
    pub fn rolls(&mut self, index: u64, bounds: [u32; 4]) -> [u32; 4] {
        let (words, first) = (self.0.bytes(index / 4), index as usize % 4 * 4);
        core::array::from_fn(|i| below(u32::from_le_bytes(words[first + i]), bounds[i]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_the_same_however_it_is_come_to() {
        let mut stream = Stream::<16>::new(5, EARTH);
        for index in
            (0..70).chain([3, 69, 84, 85, 88, 104, 1 << 40, u64::MAX, 0]).chain(u64::MAX - 25..=u64::MAX)
        {
            let mut plain = Stream::<BATCH>::new(5, EARTH).rng;
            plain.set_word_pos(u128::from(index) * 16);
            assert_eq!(stream.block(index), [(); 16].map(|()| plain.next_u32()), "block {index}");
        }
    }
}
