//! A replay's keys in brief, as `Game::play_keys` takes them.

use bottomwell_core::{Event, Input};

use crate::Replay;

/// The most that one word can wait.
const LONGEST_WAIT_MS: u64 = 1_000_000;

/// How one piece was played, up to its lock or to the end of the replay.
#[derive(Clone, Default)]
pub(super) struct Turn {
    /// Each key that did something, after the time that passed before it. The last may be a wait alone.
    steps: Vec<(u64, Option<Input>)>,
    /// The leftmost column of the piece that locked, if one did.
    column: Option<i8>,
}

impl Turn {
    /// The turns of a replay whose first piece appears at `start_ms`.
    pub(super) fn all_of(replay: &Replay, start_ms: u64) -> Vec<Self> {
        let (mut turns, mut turn) = (Vec::new(), Self::default());
        // The time that the keys so far come to, and the time until which a further key would wait by itself.
        let (mut now, mut spawned) = (start_ms, start_ms);
        let mut pressed = None;
        for found in replay.events() {
            let wait = found.at.saturating_sub(now);
            match found.event {
                Event::Pressed { input, .. } => pressed = Some(input),
                Event::Spawned { .. } => spawned = found.at,
                Event::Moved { by: Some(_), .. } | Event::Held { .. } | Event::Armed { .. } => {
                    turn.steps.push((if found.at == spawned { 0 } else { wait }, pressed));
                    now = found.at;
                }
                Event::Locked { at, .. } => {
                    turn.steps.push((wait, None));
                    turn.column = Some(at.corner().0);
                    turns.push(std::mem::take(&mut turn));
                    now = found.at;
                }
                Event::Ended { .. } => turn.steps.push((wait, None)),
                _ => {}
            }
        }
        turns.push(turn);
        turns
    }

    /// Ways to say it, from the plainest to the exact one. The others may play differently.
    pub(super) fn wordings(&self) -> Vec<String> {
        let keys = || self.steps.iter().filter_map(|(_, key)| *key);
        let mut all = vec![words(keys().map(|key| (0, Some(key)))), words(self.steps.iter().copied())];
        match self.column {
            Some(column) => {
                let is_a_move = |key: &Input| {
                    matches!(key, Input::Left | Input::Right | Input::SoftDrop | Input::HardDrop)
                };
                let before = words(keys().filter(|key| !is_a_move(key)).map(|key| (0, Some(key))));
                all.insert(0, format!("{before} column={column} drop").trim_start().into());
                all.insert(2, format!("{} drop", all[1]).trim_start().into());
            }
            None => all.insert(0, String::new()),
        }
        all
    }
}

fn words(steps: impl Iterator<Item = (u64, Option<Input>)>) -> String {
    let mut counted: Vec<(&str, u64)> = Vec::new();
    for (mut wait, key) in steps {
        while wait > 0 {
            counted.push(("wait", wait.min(LONGEST_WAIT_MS)));
            wait -= wait.min(LONGEST_WAIT_MS);
        }
        let name = match key {
            Some(Input::HardDrop) => "drop",
            Some(Input::SoftDrop) => "down",
            Some(other) => other.name(),
            None => continue,
        };
        match counted.last_mut() {
            Some((last, times)) if *last == name => *times += 1,
            _ => counted.push((name, 1)),
        }
    }
    let word = |(name, times): (&str, u64)| if times == 1 { name.into() } else { format!("{name}*{times}") };
    counted.into_iter().map(word).collect::<Vec<String>>().join(" ")
}
