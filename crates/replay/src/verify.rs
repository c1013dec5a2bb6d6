//! Does a replay still play as it was recorded?

use std::fmt;

use bottomwell_core::{Game, Listener};
use bottomwell_document::printable;

use crate::{Outcome, Replay, check::Check, draw};

/// One field that came out differently.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its name.
    pub field: &'static str,
    /// What the replay says.
    pub recorded: String,
    /// What playing it gave.
    pub played: String,
}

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
}

/// Why a replay did not verify.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VerifyError {
    /// It has neither checks nor a result.
    NothingToVerify,
    /// It plays differently now.
    Diverged(Box<Divergence>),
}

pub(crate) fn mismatches(
    recorded: Vec<(&'static str, String)>,
    played: Vec<(&'static str, String)>,
) -> Vec<Mismatch> {
    let pairs = recorded.into_iter().zip(played).filter(|(recorded, played)| recorded != played);
    pairs.map(|((field, recorded), (_, played))| Mismatch { field, recorded, played }).collect()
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
        }
    }
}

fn lock_mismatch(recorded: String, played: String) -> Vec<Mismatch> {
    vec![Mismatch { field: "lock", recorded, played }]
}

struct Verifier<'a> {
    checks: std::slice::Iter<'a, Check>,
    found: Option<Divergence>,
}

impl Listener for Verifier<'_> {
    fn settled(&mut self, game: &Game) {
        if self.found.is_some() {
            return;
        }
        let lock = Some(game.stats().pieces);
        let Some(recorded) = self.checks.next() else {
            self.found = Some(Divergence::at(
                game,
                lock,
                lock_mismatch("none".into(), format!("one at {} ms", game.now())),
            ));
            return;
        };
        let played = Check::of(game, recorded.board.is_some());
        if played != *recorded {
            let wall = game.active_wall().map(|(wall, _)| wall);
            let divergence = Divergence::at(game, lock, recorded.mismatches(&played, wall));
            self.found = Some(Divergence { recorded_board: recorded.rows(), ..divergence });
        }
    }
}

impl Replay {
    /// Plays the run and compares every lock and the result with the record. Gives the number of
    /// locks compared.
    pub fn verify(&self) -> Result<u64, VerifyError> {
        let diverged = |divergence| Err(VerifyError::Diverged(Box::new(divergence)));
        let game = match (&self.checks, &self.result) {
            (None, None) => return Err(VerifyError::NothingToVerify),
            (None, Some(_)) => self.play(&mut ()),
            (Some(checks), _) => {
                let mut verifier = Verifier { checks: checks.iter(), found: None };
                let game = self.play(&mut verifier);
                if let Some(divergence) = verifier.found {
                    return diverged(divergence);
                }
                if let Some(unplayed) = verifier.checks.next() {
                    let played =
                        format!("none, as the run ended ({}) at {} ms", Outcome::of(&game).end, game.now());
                    let mismatches = lock_mismatch(format!("one at {} ms", unplayed.time()), played);
                    let divergence = Divergence::at(&game, Some(game.stats().pieces + 1), mismatches);
                    return diverged(Divergence {
                        time_ms: unplayed.time(),
                        recorded_board: unplayed.rows(),
                        ..divergence
                    });
                }
                game
            }
        };
        let played = Outcome::of(&game);
        match self.result.as_ref().filter(|&recorded| *recorded != played) {
            Some(recorded) => {
                diverged(Divergence::at(&game, None, mismatches(recorded.fields(), played.fields())))
            }
            None => Ok(self.checks.as_ref().map_or(0, |checks| checks.len() as u64)),
        }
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
        }
    }
}

impl std::error::Error for VerifyError {}
