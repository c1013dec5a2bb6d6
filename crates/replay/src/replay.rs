//! A replay, and playing it back.

use std::ops::ControlFlow;

use bottomwell_core::{Event, Game, Input, Listener, Setup};

use crate::{Outcome, Tape, check::Check, start::Start};

/// The key in `meta` that says which model played.
pub(crate) const MODEL: &str = "model";

/// A run's setup and timed inputs, usually with a check of every lock and the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub(crate) setup: Setup,
    pub(crate) start: Option<Start>,
    pub(crate) meta: serde_json::Value,
    /// In order of time, none before the start, and none after `end_ms`.
    pub(crate) inputs: Vec<(u64, Input)>,
    pub(crate) end_ms: u64,
    pub(crate) checks: Option<Vec<Check>>,
    pub(crate) result: Option<Outcome>,
    pub(crate) flaw: Option<String>,
}

impl Replay {
    /// The latest version of the format. A replay is written as the earliest that can hold it.
    pub const VERSION: u32 = 3;
    /// The most inputs in a replay that is read or saved.
    pub const MAX_INPUTS: usize = 500_000;
    /// The most bytes in a replay that is read or saved.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// The seed, rules and loadout.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The state that it begins from, unless that is the beginning of its game.
    pub fn start(&self) -> Option<&Game> {
        self.start.as_ref().map(|start| &*start.0)
    }

    /// The number of its first lock: 1, unless it starts later.
    pub fn first_lock(&self) -> u64 {
        self.start().map_or(0, |start| start.stats().pieces).saturating_add(1)
    }

    /// Why it is not the game that it stands for: its tape missed a part, or its start does not suit the setup that it
    /// was put [under](Replay::under). Such a replay does not verify, has no timeline, and cannot be saved.
    pub fn flaw(&self) -> Option<&str> {
        self.flaw.as_deref()
    }

    /// The inputs, each with its time.
    pub fn inputs(&self) -> &[(u64, Input)] {
        &self.inputs
    }

    /// When the run is stopped, if it is still going.
    pub fn end_ms(&self) -> u64 {
        self.end_ms
    }

    /// The recorded result, if there is one.
    pub fn result(&self) -> Option<&Outcome> {
        self.result.as_ref()
    }

    /// Whether its checks hold the boards as text.
    pub fn has_boards(&self) -> bool {
        self.checks.iter().flatten().any(|check| check.board.is_some())
    }

    /// A note from `meta`, if it is text.
    pub fn note(&self, key: &str) -> Option<&str> {
        self.meta.get(key)?.as_str()
    }

    /// Adds a note to `meta`. Notes never affect the run.
    pub fn set_note(&mut self, key: &str, text: &str) {
        self.put_in_meta(key, text.into());
    }

    fn put_in_meta(&mut self, key: &str, value: serde_json::Value) {
        if !self.meta.is_object() {
            self.meta = serde_json::json!({ "meta": self.meta.take() });
        }
        self.meta[key] = value;
    }

    /// The note `meta.model`: which model played the whole of it, for playing its seed again. A note of that name
    /// which has no `profile` is a game's own, and does not count.
    pub fn model(&self) -> Option<&serde_json::Value> {
        self.meta.get(MODEL).filter(|note| note.get("profile").is_some())
    }

    /// Sets that note, or takes it away.
    pub fn set_model(&mut self, model: Option<serde_json::Value>) {
        if let Some(model) = model {
            self.put_in_meta(MODEL, model);
        } else if self.model().is_some()
            && let Some(notes) = self.meta.as_object_mut()
        {
            notes.shift_remove(MODEL);
        }
    }

    /// The same run with the notes of another, such as one that it replaces.
    #[must_use]
    pub fn with_notes_of(self, other: &Self) -> Self {
        Self { meta: other.meta.clone(), ..self }
    }

    /// The version that it is written as.
    pub fn version(&self) -> u32 {
        let is_first =
            self.setup.is_first_version() && self.inputs.iter().all(|(_, input)| input.tool().is_none());
        match self.start {
            Some(_) => 3,
            None if is_first => 1,
            None => 2,
        }
    }

    /// The same inputs and the same recorded checks, under another setup: verify it to learn whether
    /// the change alters play. A start is kept as it is, and is not played again.
    #[must_use]
    pub fn under(self, setup: Setup) -> Self {
        match self.start.as_ref().map(|start| Start::from_json(start.to_json(), &setup)).transpose() {
            Ok(start) => Self { setup, start, ..self },
            Err(why) => Self { flaw: Some(format!("its start does not suit the new setup: {why}")), ..self },
        }
    }

    /// The same inputs and setup with fresh checks and result, and with or without boards.
    #[must_use]
    pub fn refreshed(self, boards: bool) -> Self {
        let mut tape = Tape::new().boards(boards);
        let game = self.play(&mut tape);
        Self { checks: Some(tape.checks), result: Some(Outcome::of(&game)), ..self }
    }

    /// Plays the run and gives the ended game.
    pub fn play(&self, listener: &mut impl Listener) -> Game {
        let mut game = self.play_until_stopped(listener);
        game.stop_with(listener);
        game
    }

    pub(crate) fn begin(&self, listener: &mut impl Listener) -> Game {
        self.start().map_or_else(|| Game::new_with(self.setup.clone(), listener), Game::clone)
    }

    pub(crate) fn play_until_stopped(&self, listener: &mut impl Listener) -> Game {
        let mut game = self.begin(listener);
        // Times are in order, so none of these calls can fail.
        for &(at, input) in &self.inputs {
            let _ = game.apply_with(at, input, listener);
        }
        let _ = game.advance_with(self.end_ms, listener);
        game
    }

    /// Plays the run, showing the game and what has just happened at the start, after each timer and
    /// input, and at the end, until `look` breaks.
    pub fn watch<B>(&self, mut look: impl FnMut(&Game, &[Event]) -> ControlFlow<B>) -> ControlFlow<B> {
        self.watch_with(&mut Vec::new(), |game, events| {
            let verdict = look(game, events);
            events.clear();
            verdict
        })
    }

    /// [`Replay::watch`], with a listener of your own in place of the list of events.
    pub fn watch_with<L: Listener, B>(
        &self,
        listener: &mut L,
        mut look: impl FnMut(&Game, &mut L) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut game = self.begin(listener);
        let mut inputs = self.inputs.iter().peekable();
        loop {
            look(&game, listener)?;
            let Some(due) = game.next_timer() else { return ControlFlow::Continue(()) };
            if let Some(&(at, input)) = inputs.next_if(|(at, _)| *at < due) {
                let _ = game.apply_with(at, input, listener);
            } else {
                let _ = game.advance_with(due.min(self.end_ms), listener);
                if due > self.end_ms {
                    game.stop_with(listener);
                }
            }
        }
    }
}
