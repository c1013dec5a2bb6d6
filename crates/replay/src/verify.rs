//! Does a replay still play as it was recorded?

use std::fmt;

use bottomwell_core::{Event, Game, Listener};
use bottomwell_document::printable;

use crate::{
    Move, Outcome, Replay,
    check::{Check, Mismatch, mismatches},
    draw,
};

/// The first place where play and the record part. It prints with the board there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first bad lock, from 1; none if only the result differs.
    pub lock: Option<u64>,
    /// Its time.
    pub time_ms: u64,
    /// How many locks were compared, this one included.
    pub compared: u64,
    /// The fields that differ.
    pub mismatches: Vec<Mismatch>,
    /// The rows of the stack as played, top first.
    pub board: Vec<String>,
    /// The same as recorded, if the replay stores boards.
    pub recorded_board: Option<Vec<String>>,
    /// How that lock's piece was played here. None if only the result differs, or in a sync test.
    pub piece: Option<Move>,
}

/// Why a replay did not verify.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VerifyError {
    /// It has neither checks nor a result.
    NothingToVerify,
    /// It plays differently now.
    Diverged(Box<Divergence>),
    /// It has this [flaw](Replay::flaw).
    Flawed(String),
}

impl Divergence {
    pub(crate) fn at(game: &Game, lock: Option<u64>, mismatches: Vec<Mismatch>) -> Self {
        Self {
            lock,
            time_ms: game.now(),
            compared: game.stats().pieces,
            mismatches,
            board: draw::stack(game.board()),
            recorded_board: None,
            piece: None,
        }
    }
}

fn lock_mismatch(recorded: String, played: String) -> Vec<Mismatch> {
    vec![Mismatch { field: "lock", recorded, played }]
}

struct Verifier<'a> {
    checks: std::slice::Iter<'a, Check>,
    piece: Move,
    found: Option<Divergence>,
}

impl Listener for Verifier<'_> {
    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        self.piece.hear(at, event);
    }

    fn settled(&mut self, game: &Game) {
        if self.found.is_none() {
            self.found =
                self.compare(game).map(|found| Divergence { piece: Some(self.piece.clone()), ..found });
        }
        self.piece.clear();
    }
}

impl Verifier<'_> {
    /// Compares the lock that has just been played with the next check.
    fn compare(&mut self, game: &Game) -> Option<Divergence> {
        let lock = Some(game.stats().pieces);
        let Some(recorded) = self.checks.next() else {
            let mismatches = lock_mismatch("none".into(), format!("one at {} ms", game.now()));
            return Some(Divergence::at(game, lock, mismatches));
        };
        let played = Check::of(game, recorded.board.is_some());
        (played != *recorded).then(|| {
            let wall = game.active_wall().map(|(wall, _)| wall);
            let divergence = Divergence::at(game, lock, recorded.mismatches(&played, wall));
            Divergence { recorded_board: recorded.rows(), ..divergence }
        })
    }

    /// The first divergence of a game that has ended.
    fn finish(mut self, game: &Game) -> Option<Divergence> {
        self.found.or_else(|| {
            let unplayed = self.checks.next()?;
            let played = format!("none, as the run ended ({}) at {} ms", Outcome::of(game).end, game.now());
            let mismatches = lock_mismatch(format!("one at {} ms", unplayed.time()), played);
            Some(Divergence {
                time_ms: unplayed.time(),
                recorded_board: unplayed.rows(),
                piece: Some(self.piece),
                ..Divergence::at(game, Some(game.stats().pieces.saturating_add(1)), mismatches)
            })
        })
    }
}

impl Replay {
    /// Plays the run and compares every lock and the result with the record. Gives the number of
    /// locks compared.
    pub fn verify(&self) -> Result<u64, VerifyError> {
        self.verified_game().map(|_| self.checks.as_ref().map_or(0, |checks| checks.len() as u64))
    }

    /// The ended game, if it plays as it was recorded.
    pub(crate) fn verified_game(&self) -> Result<Game, VerifyError> {
        self.check_flawless()?;
        let (game, found) = match (&self.checks, &self.result) {
            (None, None) => return Err(VerifyError::NothingToVerify),
            (None, Some(_)) => (self.play(&mut ()), None),
            (Some(checks), _) => {
                let mut verifier = Verifier { checks: checks.iter(), piece: Move::default(), found: None };
                let game = self.play(&mut verifier);
                let found = verifier.finish(&game);
                (game, found)
            }
        };
        let in_result = || {
            let played = Outcome::of(&game);
            let recorded = self.result.as_ref().filter(|&recorded| *recorded != played)?;
            Some(Divergence::at(&game, None, mismatches(recorded.fields(), played.fields())))
        };
        match found.or_else(in_result) {
            Some(found) => Err(self.diverged(found)),
            None => Ok(game),
        }
    }

    pub(crate) fn check_flawless(&self) -> Result<(), VerifyError> {
        self.flaw.clone().map_or(Ok(()), |flaw| Err(VerifyError::Flawed(flaw)))
    }

    /// The locks before its start do not count as compared.
    pub(crate) fn diverged(&self, found: Divergence) -> VerifyError {
        let compared = found.compared - (self.first_lock() - 1);
        VerifyError::Diverged(Box::new(Divergence { compared, ..found }))
    }
}

impl Divergence {
    /// `at lock 12`, or `in its result`.
    pub fn place(&self) -> String {
        self.lock.map_or("in its result".into(), |lock| format!("at lock {lock}"))
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lock {
            Some(lock) => write!(f, "diverged at lock {lock}, at {} ms", self.time_ms)?,
            None => write!(f, "diverged in the result, at {} ms", self.time_ms)?,
        }
        for Mismatch { field, recorded, played } in self.mismatches.iter().filter(|it| it.field != "board") {
            write!(f, "\n  {field}: recorded {}, played {}", printable(recorded), printable(played))?;
        }
        if let Some(piece) = &self.piece {
            write!(f, "\n  its piece, as played here: {piece}")?;
        }
        match &self.recorded_board {
            Some(recorded) => draw::side_by_side(f, &[("recorded", recorded), ("played", &self.board)]),
            None => draw::side_by_side(f, &[("played", &self.board)]),
        }
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingToVerify => f.write_str("it has neither `checks` nor `result`, so there is nothing to verify; `replay rerun` adds them"),
            Self::Diverged(divergence) => divergence.fmt(f),
            Self::Flawed(flaw) => write!(f, "it would not play: {}", printable(flaw)),
        }
    }
}

impl std::error::Error for VerifyError {}
