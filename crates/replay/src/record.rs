//! Recording. It only listens, so it cannot change play.

use bottomwell_core::{Event, Game, Input, Listener, Setup, TimeError};

use crate::{Outcome, Replay, VerifyError, check::Check};

/// A listener that turns the game it hears into a [`Replay`].
///
/// It must hear the whole game, from [`Game::new_with`] on. To suspend a recording, store [`Tape::so_far`] and
/// go on with [`Tape::resume`]. A new tape on a puzzle or a restored game gives a replay that refuses to be saved.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    inputs: Vec<(u64, Input)>,
    checks: Vec<Check>,
    boards: bool,
    /// Whether it heard the first piece appear.
    heard_start: bool,
}

impl Tape {
    /// An empty tape.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to store each board as text, so that a divergence can show both.
    #[must_use]
    pub fn boards(self, boards: bool) -> Self {
        Self { boards, ..self }
    }

    /// The game of a replay as it stood when it was stopped, and the tape that has heard it so far.
    pub fn resume(replay: &Replay) -> Result<(Game, Self), VerifyError> {
        if let Err(diverged @ VerifyError::Diverged(_)) = replay.verify() {
            return Err(diverged);
        }
        let mut tape = Self::new().boards(replay.has_boards());
        Ok((replay.play_until_stopped(&mut tape), tape))
    }

    /// The replay of a game up to now. The game and the tape can go on.
    pub fn so_far(&self, game: &Game) -> Replay {
        self.clone().finish(game.clone())
    }

    /// Stops the game if it is still going, and gives its replay.
    pub fn finish(mut self, mut game: Game) -> Replay {
        game.stop_with(&mut self);
        let may_have_missed = !self.heard_start || self.checks.len() as u64 != game.stats().pieces;
        let mut replay = Replay {
            setup: game.setup().clone(),
            meta: serde_json::json!({}),
            inputs: self.inputs,
            end_ms: game.now(),
            checks: Some(self.checks),
            result: Some(Outcome::of(&game)),
            is_partial: false,
        };
        replay.is_partial = may_have_missed && replay.verify().is_err();
        replay
    }
}

impl Listener for Tape {
    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        match event {
            Event::Pressed { input, .. } => self.inputs.push((at, input)),
            Event::Spawned { .. } if at == 0 && self.inputs.is_empty() => self.heard_start = true,
            _ => {}
        }
    }

    fn settled(&mut self, game: &Game) {
        self.checks.push(Check::of(game, self.boards));
    }
}

/// A [`Game`] that records itself. See the [crate's front page](crate) for an example.
#[derive(Clone, Debug)]
pub struct Recorder {
    game: Game,
    tape: Tape,
}

impl Recorder {
    /// Starts a run.
    pub fn new(setup: Setup) -> Self {
        let mut tape = Tape::new();
        Self { game: Game::new_with(setup, &mut tape), tape }
    }

    /// Goes on from where a replay was stopped: see [`Tape::resume`].
    pub fn resume(replay: &Replay) -> Result<Self, VerifyError> {
        Tape::resume(replay).map(|(game, tape)| Self { game, tape })
    }

    /// The replay up to now, which is all that [`Recorder::resume`] needs.
    pub fn so_far(&self) -> Replay {
        self.tape.so_far(&self.game)
    }

    /// The game, to draw.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// [`Game::apply`], recorded.
    pub fn apply(&mut self, at: u64, input: Input) -> Result<bool, TimeError> {
        self.apply_with(at, input, &mut ())
    }

    /// [`Game::apply_with`], recorded.
    pub fn apply_with(
        &mut self,
        at: u64,
        input: Input,
        listener: &mut impl Listener,
    ) -> Result<bool, TimeError> {
        self.game.apply_with(at, input, &mut (&mut self.tape, listener))
    }

    /// [`Game::advance`], recorded.
    pub fn advance(&mut self, to: u64) -> Result<(), TimeError> {
        self.advance_with(to, &mut ())
    }

    /// [`Game::advance_with`], recorded.
    pub fn advance_with(&mut self, to: u64, listener: &mut impl Listener) -> Result<(), TimeError> {
        self.game.advance_with(to, &mut (&mut self.tape, listener))
    }

    /// Stops the run if it is still going, and gives its replay.
    pub fn finish(self) -> Replay {
        self.tape.finish(self.game)
    }
}
