//! Keys in brief, for tests.

use alloc::{format, vec::Vec};

use super::Game;
use crate::{Input, Invalid, Listener};

const MAX_REPEATS: u64 = 1_000_000;

#[derive(Clone, Copy)]
enum Step {
    Press { input: Input, times: u64 },
    Wait { ms: u64 },
}

impl Step {
    fn read(word: &str) -> Result<Self, Invalid> {
        let refuse = |why: &str| Invalid::new("keys", format!("{word:?} {why}"));
        let (name, count) = word.split_once('*').unwrap_or((word, "1"));
        let times = count.parse().ok().filter(|times| (1..=MAX_REPEATS).contains(times));
        let times = times.ok_or_else(|| refuse(&format!("must repeat from 1 to {MAX_REPEATS} times")))?;
        let input = match name {
            "wait" => return Ok(Self::Wait { ms: times }),
            "drop" => Input::HardDrop,
            "down" => Input::SoftDrop,
            _ => name.parse().map_err(|_| {
                let names: Vec<_> = Input::ALL.iter().map(|input| input.name()).collect();
                refuse(&format!("is not one of {}, drop, down, wait", names.join(", ")))
            })?,
        };
        Ok(Self::Press { input, times })
    }
}

impl Game {
    /// Presses some keys, given in brief: `"cw left*3 drop"`.
    ///
    /// Each word is the [name](Input::name) of an input, or `drop` or `down` for the two drops, and `*3` repeats it.
    /// A key takes no time, but waits for the next piece if none is in play. `wait*500` lets 500 ms pass. If any word
    /// is wrong, no key is pressed.
    ///
    /// ```
    /// use bottomwell_core::{Game, Loadout, Rules, Setup};
    ///
    /// let mut game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
    /// game.play_keys("cw left*3 drop wait*250 hold drop")?;
    /// assert_eq!((game.stats().pieces, game.now()), (2, 250));
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    pub fn play_keys(&mut self, keys: &str) -> Result<(), Invalid> {
        self.play_keys_with(keys, &mut ())
    }

    /// [`Game::play_keys`], heard by a listener.
    pub fn play_keys_with(&mut self, keys: &str, listener: &mut impl Listener) -> Result<(), Invalid> {
        // No time here is in the past, so none of these calls can fail.
        for step in keys.split_whitespace().map(Step::read).collect::<Result<Vec<_>, _>>()? {
            match step {
                Step::Wait { ms } => drop(self.advance_with(self.now.saturating_add(ms), listener)),
                Step::Press { input, times } => {
                    for _ in 0..times {
                        let _ = self.apply_with(self.next_spawn().unwrap_or(self.now), input, listener);
                    }
                }
            }
        }
        Ok(())
    }
}
