//! Keys in brief, for tests.

use alloc::{format, vec::Vec};

use super::Game;
use crate::{Board, Input, Invalid, Listener};

const MAX_REPEATS: u64 = 1_000_000;

#[derive(Clone, Copy)]
enum Step {
    Press { input: Input, times: u64 },
    Wait { ms: u64 },
    GoTo { column: i8 },
}

impl Step {
    fn read(word: &str) -> Result<Self, Invalid> {
        let refuse = |why: &str| Invalid::new("keys", format!("{word:?} {why}"));
        if let Some(column) = word.strip_prefix("column=") {
            let column = column.parse().ok().filter(|column| (0..Board::WIDTH as i8).contains(column));
            return column
                .map(|column| Self::GoTo { column })
                .ok_or_else(|| refuse("must name a column, 0 to 9"));
        }
        let (name, count) = word.split_once('*').unwrap_or((word, "1"));
        let times = count.parse().ok().filter(|times| (1..=MAX_REPEATS).contains(times));
        let times = times.ok_or_else(|| refuse(&format!("must repeat from 1 to {MAX_REPEATS} times")))?;
        let input = match name {
            "wait" => return Ok(Self::Wait { ms: times }),
            "drop" => Input::HardDrop,
            "down" => Input::SoftDrop,
            _ => name.parse().map_err(|_| {
                let names: Vec<_> = Input::ALL.iter().map(|input| input.name()).collect();
                refuse(&format!("is not one of {}, drop, down, wait, column=N", names.join(", ")))
            })?,
        };
        Ok(Self::Press { input, times })
    }
}

impl Game {
    /// Presses some keys, given in brief: `"cw left*3 drop"`.
    ///
    /// Each word is the [name](Input::name) of an input, or `drop` or `down` for the two drops, and `*3` repeats it.
    /// A key takes no time, but waits for the next piece if none is in play. `wait*500` lets 500 ms pass. `column=0`
    /// presses left or right until the piece's leftmost cell is in column 0. If any word is wrong, or the piece cannot
    /// get to a column, no key is pressed.
    ///
    /// ```
    /// use bottomwell_core::{Game, Loadout, Rules, Setup};
    ///
    /// let mut game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
    /// game.play_keys("cw left*3 drop wait*250 hold column=0 drop")?;
    /// assert_eq!((game.stats().pieces, game.now()), (2, 250));
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    pub fn play_keys(&mut self, keys: &str) -> Result<(), Invalid> {
        self.play_keys_with(keys, &mut ())
    }

    /// [`Game::play_keys`], heard by a listener.
    pub fn play_keys_with(&mut self, keys: &str, listener: &mut impl Listener) -> Result<(), Invalid> {
        let steps = keys.split_whitespace().map(Step::read).collect::<Result<Vec<_>, _>>()?;
        if steps.iter().any(|step| matches!(step, Step::GoTo { .. })) {
            self.clone().take_steps(&steps, &mut ())?;
        }
        self.take_steps(&steps, listener)
    }

    /// No time here is in the past, so the game refuses none of these calls.
    fn take_steps(&mut self, steps: &[Step], listener: &mut impl Listener) -> Result<(), Invalid> {
        for &step in steps {
            match step {
                Step::Wait { ms } => drop(self.advance_with(self.now.saturating_add(ms), listener)),
                Step::Press { input, times } => {
                    for _ in 0..times {
                        let _ = self.apply_with(self.next_spawn().unwrap_or(self.now), input, listener);
                    }
                }
                Step::GoTo { column } => self.go_to(column, listener)?,
            }
        }
        Ok(())
    }

    /// Like any other key, it does nothing once the run has ended.
    fn go_to(&mut self, column: i8, listener: &mut impl Listener) -> Result<(), Invalid> {
        let _ = self.advance_with(self.next_spawn().unwrap_or(self.now), listener);
        let pieces = self.stats.pieces;
        while let Some(at) = self.piece().filter(|at| at.corner().0 != column) {
            let from = at.corner().0;
            let key = if from > column { Input::Left } else { Input::Right };
            let has_moved = self.apply_with(self.now, key, listener) == Ok(true);
            let has_locked = self.stats.pieces > pieces;
            if has_locked && has_moved && (from - column).abs() == 1 {
                break;
            }
            if has_locked || !has_moved {
                let why = format!("the {} cannot go from column {from} to column {column}", at.piece);
                return Err(Invalid::new("keys", why));
            }
        }
        Ok(())
    }
}
