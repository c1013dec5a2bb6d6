//! What differs between two replays.

use std::fmt;

use bottomwell_core::{Event, Game, Listener, Wall};
use bottomwell_document::printable;

use crate::{
    Change, Mismatch, Move, Outcome, Replay, VerifyError, check::Check, check::mismatches, draw,
    setup_changes,
};

/// The lock at which two runs part. It prints with both boards, as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parting {
    /// The lock, from 1.
    pub lock: u64,
    /// Its time in the first run, or in the second if the first has no such lock.
    pub time_ms: u64,
    fields: Vec<Mismatch>,
    pieces: [Option<Move>; 2],
    boards: [Option<Vec<String>>; 2],
}

/// The differences between what two replays, A and B, recorded. One that lacks its checks or its result is played to
/// get them. Notes in `meta` do not count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// What differs in the setups.
    pub setup: Vec<Change>,
    /// The first lock after which anything differs, the score included.
    pub parting: Option<Parting>,
    /// The first lock at which a piece lands elsewhere or clears other rows, when both are played afresh: from there
    /// on, inputs that were made for one run make no sense in the other.
    pub derailment: Option<Parting>,
    /// How each came out.
    pub outcomes: [Outcome; 2],
    /// For each, the first lock that leaves another board here than the one that it recorded. From there on it is not
    /// known where its pieces landed.
    pub strays: [Option<u64>; 2],
    /// How their starts or their inputs differ.
    beginnings: Option<String>,
    /// A sentence for each that does not verify.
    unverified: Vec<String>,
    locks_compared: usize,
}

/// One lock, as it is played here.
struct Lock {
    check: Check,
    /// The wall that stood after it.
    wall: Option<Wall>,
    piece: Move,
    cleared_rows: u32,
}

#[derive(Default)]
struct Locks {
    all: Vec<Lock>,
    piece: Move,
    cleared_rows: u32,
}

impl Listener for Locks {
    fn event(&mut self, at: u64, event: Event) {
        self.piece.hear(at, event);
        if let Event::Cleared { rows, .. } = event {
            self.cleared_rows = rows;
        }
    }

    fn settled(&mut self, game: &Game) {
        self.all.push(Lock {
            check: Check::of(game, true),
            wall: game.active_wall().map(|(wall, _)| wall.clone()),
            piece: std::mem::take(&mut self.piece),
            cleared_rows: std::mem::take(&mut self.cleared_rows),
        });
    }
}

/// One replay, from the first lock that is compared.
struct Side {
    played: Vec<Lock>,
    /// The checks that are compared.
    checks: Vec<Check>,
    outcome: Outcome,
}

impl Side {
    fn of(replay: &Replay, first_lock: u64) -> Self {
        let mut locks = Locks::default();
        let game = replay.play(&mut locks);
        let skipped = usize::try_from(first_lock - replay.first_lock()).unwrap_or(usize::MAX);
        let mut side = Self {
            played: locks.all.into_iter().skip(skipped).collect(),
            checks: replay.checks.iter().flatten().skip(skipped).cloned().collect(),
            outcome: replay.result.clone().unwrap_or_else(|| Outcome::of(&game)),
        };
        if replay.checks.is_none() {
            side.forget_the_record();
        }
        side
    }

    /// The index of the first lock whose board is not the recorded one.
    fn strays(&self) -> Option<usize> {
        let recorded: Vec<_> = self.checks.iter().map(|check| check.hash).collect();
        let played: Vec<_> = self.played.iter().map(|lock| lock.check.hash).collect();
        first_difference(&recorded, &played, PartialEq::eq)
    }

    fn forget_the_record(&mut self) {
        self.checks = self.played.iter().map(|lock| lock.check.clone()).collect();
    }

    /// The board after a lock, or after its last if it has no such lock. None if only its hash is known.
    fn board(&self, index: usize) -> Option<Vec<String>> {
        let Some(last) = self.checks.len().checked_sub(1) else { return Some(Vec::new()) };
        let check = &self.checks[index.min(last)];
        let played = self.played.get(index.min(last)).map(|lock| &lock.check);
        check.rows().or_else(|| played.filter(|played| played.hash == check.hash)?.rows())
    }
}

fn first_difference<T>(a: &[T], b: &[T], agree: impl Fn(&T, &T) -> bool) -> Option<usize> {
    (0..a.len().max(b.len())).find(|&i| !a.get(i).zip(b.get(i)).is_some_and(|(a, b)| agree(a, b)))
}

fn parting(sides: &[Side; 2], first_lock: u64, index: usize) -> Parting {
    let [a, b] = sides.each_ref().map(|side| side.checks.get(index));
    let when = |check: Option<&Check>| {
        vec![("lock", check.map_or("none".into(), |check| format!("one at {} ms", check.time())))]
    };
    let wall = sides.iter().find_map(|side| side.played.get(index)?.wall.as_ref());
    Parting {
        lock: first_lock.saturating_add(index as u64),
        time_ms: a.or(b).map_or(0, Check::time),
        fields: a.zip(b).map_or_else(|| mismatches(when(a), when(b)), |(a, b)| a.mismatches(b, wall)),
        pieces: sides.each_ref().map(|side| side.played.get(index).map(|lock| lock.piece.clone())),
        boards: sides.each_ref().map(|side| side.board(index)),
    }
}

impl Replay {
    /// Compares this replay, as A, with another, as B.
    pub fn diff(&self, other: &Replay) -> Diff {
        let first_lock = self.first_lock().max(other.first_lock());
        let mut sides = [self, other].map(|replay| Side::of(replay, first_lock));
        let locks_compared = sides[0].checks.len();
        let parts = first_difference(&sides[0].checks, &sides[1].checks, Check::agrees_with);
        let parts = parts.map(|index| parting(&sides, first_lock, index));

        let strays = sides.each_ref().map(|side| side.strays().map(|index| first_lock + index as u64));
        sides.iter_mut().for_each(Side::forget_the_record);
        let is_alike =
            |a: &Lock, b: &Lock| (a.piece.landed, a.cleared_rows) == (b.piece.landed, b.cleared_rows);
        let derails = first_difference(&sides[0].played, &sides[1].played, is_alike);
        let unverified = |(name, replay): (&str, &Replay)| match replay.verify() {
            Err(VerifyError::Diverged(found)) => {
                Some(format!("{name} does not play here as it was recorded, {}", found.place()))
            }
            _ => None,
        };
        Diff {
            setup: setup_changes(&self.setup, &other.setup),
            parting: parts,
            derailment: derails.map(|index| parting(&sides, first_lock, index)),
            outcomes: sides.map(|side| side.outcome),
            strays,
            beginnings: self.beginning_beside(other),
            unverified: [("A", self), ("B", other)].into_iter().filter_map(unverified).collect(),
            locks_compared,
        }
    }

    /// How its start differs from another's or, if it does not, its inputs.
    fn beginning_beside(&self, other: &Self) -> Option<String> {
        if self.start != other.start {
            let (a, b) = (self.first_lock(), other.first_lock());
            return Some(match a == b {
                true => "they start from different states".into(),
                false => {
                    format!("A starts at lock {a} and B at lock {b}, so they are compared from the later")
                }
            });
        }
        let index = first_difference(&self.inputs, &other.inputs, PartialEq::eq)?;
        let [a, b] = [self, other]
            .map(|it| it.inputs.get(index).map_or("none".into(), |(at, key)| format!("{key} at {at} ms")));
        Some(format!("input {} differs: A {a}, B {b}", index + 1))
    }
}

impl Diff {
    /// Whether the two are the same run.
    pub fn is_empty(&self) -> bool {
        self.setup.is_empty()
            && self.parting.is_none()
            && self.beginnings.is_none()
            && self.outcomes[0] == self.outcomes[1]
    }
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lock {}, at {} ms", self.lock, self.time_ms)?;
        let has_both_boards = self.boards.iter().all(Option::is_some);
        let is_drawn = |it: &Mismatch| it.field == "board" || it.field == "board hash" && has_both_boards;
        for Mismatch { field, recorded, played } in self.fields.iter().filter(|it| !is_drawn(it)) {
            write!(f, "\n  {field}: A {recorded}, B {played}")?;
        }
        match &self.pieces {
            [Some(a), Some(b)] if a == b => write!(f, "\n  their piece, as played here: {a}")?,
            pieces => {
                for (name, piece) in ["A", "B"].into_iter().zip(pieces) {
                    piece
                        .iter()
                        .try_for_each(|piece| write!(f, "\n  {name}'s piece, as played here: {piece}"))?;
                }
            }
        }
        let mut known = Vec::new();
        for (name, board) in ["A", "B"].into_iter().zip(&self.boards) {
            match board {
                Some(board) => known.push((name, &board[..])),
                None => write!(f, "\n  {name} recorded only the hash of its board")?,
            }
        }
        if known.is_empty() { Ok(()) } else { draw::side_by_side(f, &known) }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}",
            if self.setup.is_empty() { "the setups are the same" } else { "the setups differ (A -> B):" }
        )?;
        self.setup.iter().try_for_each(|change| writeln!(f, "  {change}"))?;
        self.beginnings.iter().chain(&self.unverified).try_for_each(|remark| writeln!(f, "{remark}"))?;
        let what = if self.unverified.is_empty() { "play" } else { "what they recorded" };
        match &self.parting {
            Some(parting) => writeln!(f, "{what} parts at {parting}")?,
            None => writeln!(
                f,
                "{what} is the same at all {}",
                bottomwell_document::counted(self.locks_compared, "lock")
            )?,
        }
        let results = mismatches(self.outcomes[0].fields(), self.outcomes[1].fields());
        write!(
            f,
            "{}",
            if results.is_empty() { "the results are the same" } else { "the results differ (A -> B):" }
        )?;
        results.iter().try_for_each(|it| {
            write!(f, "\n  {}: {} -> {}", it.field, printable(&it.recorded), printable(&it.played))
        })
    }
}
