//! Every roll of a run: blocks of ChaCha8, addressed by stream and index.

use core::fmt;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub(crate) const BAGS: u64 = 0;
pub(crate) const EARTH: u64 = 1;
pub(crate) const RUBBLE: u64 = 2;
const FIRST_PLAYER_STREAM: u64 = 16;

/// The sixteen words that one bag or one row owns.
pub(crate) type Block = [u32; 16];

/// Scales a word to `0..n`.
#[inline]
pub(crate) fn below(word: u32, n: u32) -> u32 {
    ((u64::from(word) * u64::from(n)) >> 32) as u32
}

/// One stream, kept open: reading the next block costs a sixth of a seek.
#[derive(Clone)]
pub(crate) struct Stream {
    rng: ChaCha8Rng,
    /// The position of the generator, in words.
    next: u128,
}

impl Stream {
    pub(crate) fn new(seed: u64, id: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(id);
        Self { rng, next: 0 }
    }

    #[inline]
    fn seek(&mut self, index: u64, words: u128) {
        let start = u128::from(index) * words;
        if start != self.next {
            self.rng.set_word_pos(start);
        }
        self.next = start + words;
    }

    #[inline]
    pub(crate) fn block(&mut self, index: u64) -> Block {
        self.seek(index, 16);
        let mut bytes = [[0; 4]; 16];
        self.rng.fill_bytes(bytes.as_flattened_mut());
        bytes.map(u32::from_le_bytes)
    }
}

impl fmt::Debug for Stream {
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
        self.0.seek(index, 4);
        bounds.map(|bound| below(self.0.rng.next_u32(), bound))
    }
}
