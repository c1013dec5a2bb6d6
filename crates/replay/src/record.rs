//! Recording. It only listens, so it cannot change play.

use bottomwell_core::{Event, Game, Input, Listener, Setup, TimeError};

use crate::{Outcome, Replay, check::Check};

/// A listener that turns the game it hears into a [`Replay`].
///
/// It must hear the whole game, from [`Game::new_with`] on; a puzzle or a restored game has no replay.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    inputs: Vec<(u64, Input)>,
    checks: Vec<Check>,
    boards: bool,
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

    /// Stops the game if it is still going, and gives its replay.
    pub fn finish(mut self, mut game: Game) -> Replay {
        game.stop_with(&mut self);
        Replay {
            setup: game.setup().clone(),
            meta: serde_json::json!({}),
            inputs: self.inputs,
            end_ms: game.now(),
            checks: Some(self.checks),
            result: Some(Outcome::of(&game)),
        }
    }
}

impl Listener for Tape {
    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        if let Event::Pressed { input, .. } = event {
            self.inputs.push((at, input));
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
