//! Recording. It only listens, so it cannot change play.

use bottomwell_core::{Controls, Event, Game, Input, Invalid, Listener, Setup, TimeError};

use crate::{Outcome, Replay, VerifyError, check::Check, start::Start};

/// A listener that turns the game it hears into a [`Replay`].
///
/// If it joins a game that has begun, such as a puzzle or a restored one, its replay has that state as its
/// [start](Replay::start). From then on it must hear everything. To suspend a recording, store [`Tape::so_far`] and
/// go on with [`Tape::resume`].
#[derive(Clone, Debug, Default)]
pub struct Tape {
    has_joined: bool,
    start: Option<Start>,
    inputs: Vec<(u64, Input)>,
    pub(crate) checks: Vec<Check>,
    boards: bool,
}

/// How much a [`Tape`] had heard at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    has_joined: bool,
    inputs: usize,
    checks: usize,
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
        match replay.verify() {
            Ok(_) | Err(VerifyError::NothingToVerify) => {}
            Err(error) => return Err(error),
        }
        let mut tape = Self::new().boards(replay.has_boards());
        Ok((replay.play_until_stopped(&mut tape), tape))
    }

    /// The inputs that it has heard, each with its time.
    pub fn inputs(&self) -> &[(u64, Input)] {
        &self.inputs
    }

    /// Where it stands. For rollback, save this beside the game: it is small, and a clone of the tape is not.
    pub fn mark(&self) -> Mark {
        Mark { has_joined: self.has_joined, inputs: self.inputs.len(), checks: self.checks.len() }
    }

    /// Forgets all that it has heard since a mark. Later marks are then of no use, since it cannot wind forwards.
    ///
    /// ```
    /// use bottomwell_core::{Game, Loadout, Rules, Setup};
    /// use bottomwell_replay::Tape;
    ///
    /// let mut tape = Tape::new();
    /// let mut game = Game::new_with(Setup::new(&Rules::default().check()?, Loadout::default(), 42), &mut tape);
    /// let saved = (game.clone(), tape.mark());
    /// game.play_keys_with("left drop drop", &mut tape)?;
    ///
    /// game = saved.0;
    /// tape.rewind(saved.1);
    /// game.play_keys_with("drop", &mut tape)?;
    /// assert_eq!(tape.finish(game).verify()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rewind(&mut self, Mark { has_joined, inputs, checks }: Mark) {
        self.inputs.truncate(inputs);
        self.checks.truncate(checks);
        if !has_joined {
            (self.has_joined, self.start) = (false, None);
        }
    }

    /// The replay of a game up to now. The game and the tape can go on.
    pub fn so_far(&self, game: &Game) -> Replay {
        self.clone().finish(game.clone())
    }

    /// Stops the game if it is still going, and gives its replay.
    pub fn finish(mut self, mut game: Game) -> Replay {
        let heard_nothing = !self.has_joined && (game.now() > 0 || game.stats().pieces > 0);
        game.stop_with(&mut self);
        let mut replay = Replay {
            setup: game.setup().clone(),
            start: self.start,
            meta: serde_json::json!({}),
            inputs: self.inputs,
            end_ms: game.now(),
            checks: Some(self.checks),
            result: Some(Outcome::of(&game)),
            flaw: None,
        };
        if heard_nothing || replay.verify().is_err() {
            replay.flaw = Some("its tape did not hear the whole game".into());
        }
        replay
    }
}

impl Listener for Tape {
    #[inline]
    fn before(&mut self, game: &Game) {
        if !self.has_joined {
            self.has_joined = true;
            self.start = Start::at(game);
        }
    }

    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        self.has_joined = true;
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

    /// Records a game from where it stands.
    pub fn from_game(game: Game) -> Self {
        let mut tape = Tape::new();
        tape.before(&game);
        Self { game, tape }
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

    /// [`Controls::update`], recorded.
    pub fn update(&mut self, controls: &mut Controls, real_ms: u64, listener: &mut impl Listener) {
        controls.update(real_ms, &mut self.game, &mut (&mut self.tape, listener));
    }

    /// [`Tape::mark`]. For rollback, save it with a clone of [the game](Recorder::game).
    pub fn mark(&self) -> Mark {
        self.tape.mark()
    }

    /// Goes back to a game and the mark that was saved with it: see [`Tape::rewind`].
    pub fn rewind(&mut self, game: Game, mark: Mark) {
        self.game = game;
        self.tape.rewind(mark);
    }

    /// [`Game::play_keys`], recorded.
    pub fn play_keys(&mut self, keys: &str) -> Result<(), Invalid> {
        self.game.play_keys_with(keys, &mut self.tape)
    }

    /// Stops the run if it is still going, and gives its replay.
    pub fn finish(self) -> Replay {
        self.tape.finish(self.game)
    }
}

impl Replay {
    /// What some keys do to a game. They are given [in brief](Game::play_keys).
    ///
    /// ```
    /// use bottomwell_core::{Loadout, Puzzle, Rules, Setup};
    /// use bottomwell_replay::Replay;
    ///
    /// let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 0);
    /// let game = Puzzle::new(".#########").pieces("I").depth(5).wall_hp(2).start(setup)?;
    /// let timeline = Replay::from_keys(game, "cw left*5 drop")?.timeline().to_string();
    /// assert!(timeline.contains("hardpan broke"));
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    pub fn from_keys(game: Game, keys: &str) -> Result<Self, Invalid> {
        let mut recorder = Recorder::from_game(game);
        recorder.play_keys(keys)?;
        Ok(recorder.finish())
    }
}
