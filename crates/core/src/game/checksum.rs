//! A run's state as one number, for rollback.

use core::hash::{Hash, Hasher};

use super::Game;

impl Game {
    /// A checksum of the seed and of all the state that play depends on, for telling whether two copies of a run
    /// agree. It costs about as much as a clone.
    ///
    /// It is the same on every platform, and for a [restored](Game::restore) game, but a later release may change it.
    /// It leaves out the rules and the loadout, which never change in a run: compare those once, before it starts.
    ///
    /// ```
    /// use bottomwell_core::{Game, Input, Loadout, Rules, Setup};
    ///
    /// let mut game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 7));
    /// let saved = game.clone();
    /// assert_eq!(saved.checksum(), game.checksum());
    /// game.apply(0, Input::Left)?;
    /// assert_ne!(saved.checksum(), game.checksum());
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn checksum(&self) -> u64 {
        let Self {
            setup,
            board,
            dealer,
            last_hole,
            now,
            phase,
            held,
            hold_used,
            stats,
            broken,
            wall,
            // These follow from the seed and the totals.
            earth: _,
            rubble: _,
            // These are only shown.
            recent: _,
            attacking_lines: _,
            stuck_piece: _,
        } = self;
        let mut words = WordHasher(0);
        (setup.seed(), board.hash(), &board.strata.0[..board.ground_rows().into()]).hash(&mut words);
        dealer.upcoming().for_each(|piece| piece.hash(&mut words));
        (dealer.next_bag, last_hole, now, phase, held, hold_used, stats, broken, wall).hash(&mut words);
        words.finish()
    }
}

/// Takes every integer as 64 bits, so that the width of a pointer makes no difference.
struct WordHasher(u64);

impl Hasher for WordHasher {
    /// Each step can be undone, so two states that differ in one number never have the same checksum.
    fn write_u64(&mut self, word: u64) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.0 = (self.0 ^ word).wrapping_add(1).wrapping_mul(ODD).rotate_left(29);
    }

    fn write_u8(&mut self, byte: u8) {
        self.write_u64(byte.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    /// Only arrays of `u64` come here, in the machine's own order of bytes.
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        debug_assert!(rest.is_empty());
        words.iter().for_each(|&word| self.write_u64(u64::from_ne_bytes(word)));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
