//! Verifying one file, and what is said of it.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use bottomwell_balance::Balance;
use bottomwell_core::Progress;
use bottomwell_document::{Error, PathText, Result, bail, printable};
use bottomwell_lab::{Rebalance, Start};
use bottomwell_replay::{
    Career, CareerDivergence, Change, Divergence, Move, Recording, Replay, VerifyError, setup_changes,
};
use bottomwell_report::{Case, CaseOutcome};
use serde_json::{Value as Json, json};

use crate::cli::exit::Exit;

pub(super) struct Today {
    pub(super) balance: Balance,
    pub(super) rebalance: Rebalance,
}

pub(super) struct Checker {
    /// For `--current`.
    pub(super) today: Option<Today>,
    pub(super) sync_test: bool,
}

pub(super) enum Status {
    Agrees,
    Diverged(Box<Divergence>),
    DoesNotFollow(CareerDivergence),
    /// The run of a career whose sync test failed, and where.
    OutOfSync(u64, Box<Divergence>),
    /// A career that follows, but not under today's balance.
    OfAnotherBalance,
    Unreadable(Error),
}

pub(super) struct Checked {
    pub(super) name: String,
    pub(super) status: Status,
    /// How many were compared.
    pub(super) locks: u64,
    /// How many runs it has, if it is a career.
    runs: Option<usize>,
    /// How today's balance differs from its own.
    changes: Vec<Change>,
    /// What it begins from, if that is taken on trust.
    unproved: Option<String>,
    time: Duration,
}

/// A remark on a replay that has a start, for a command that plays it under other data.
pub(super) fn start_not_played(replay: &Replay) -> Option<String> {
    let first = replay.first_lock();
    replay.start().map(|_| format!("its start, the state before lock {first}, was not played again"))
}

impl Checker {
    pub(super) fn check(&self, path: &Path, recording: Result<Recording>) -> Checked {
        let started = Instant::now();
        let mut checked = Checked::new(path, Status::Agrees);
        let status = recording.and_then(|recording| match recording {
            Recording::Replay(replay) => self.check_replay(*replay, &mut checked),
            Recording::Career(career) => self.check_career(&career, &mut checked),
        });
        Checked { status: status.unwrap_or_else(Status::Unreadable), time: started.elapsed(), ..checked }
    }

    fn check_replay(&self, mut replay: Replay, checked: &mut Checked) -> Result<Status> {
        if let Some(today) = &self.today {
            let setup = today.rebalance.setup(replay.setup(), Start::default())?;
            checked.changes = setup_changes(replay.setup(), &setup);
            checked.unproved = start_not_played(&replay);
            replay = replay.under(setup);
        }
        let verdict = replay.verify().and_then(|locks| self.sync(&replay).map(|()| locks));
        match verdict {
            Ok(locks) => checked.locks = locks,
            Err(VerifyError::Diverged(divergence)) => {
                checked.locks = divergence.compared;
                return Ok(Status::Diverged(divergence));
            }
            Err(other) => bail!("{}: {other}", checked.name),
        }
        Ok(Status::Agrees)
    }

    fn sync(&self, replay: &Replay) -> Result<(), VerifyError> {
        if self.sync_test { replay.sync_test().map(drop) } else { Ok(()) }
    }

    fn check_career(&self, career: &Career, checked: &mut Checked) -> Result<Status> {
        if career.runs().is_empty() {
            bail!("{}: this career has no runs, so there is nothing to verify", checked.name);
        }
        checked.runs = Some(career.runs().len());
        checked.unproved = career.head_start().map(head_start_in_words);
        if let Some(Today { balance, .. }) = &self.today {
            checked.changes = career.changes_to(balance.rules(), balance.tree());
        }
        match career.verify() {
            Ok(locks) => checked.locks = locks,
            Err(divergence) => {
                checked.locks = divergence.compared;
                return Ok(Status::DoesNotFollow(divergence));
            }
        }
        if self.sync_test {
            for (run, replay) in (1..).zip(career.replays().flatten()) {
                if let Err(VerifyError::Diverged(divergence)) = replay.sync_test() {
                    return Ok(Status::OutOfSync(run, divergence));
                }
            }
        }
        Ok(if checked.changes.is_empty() { Status::Agrees } else { Status::OfAnotherBalance })
    }
}

fn head_start_in_words(from: &Progress) -> String {
    let Progress { money, unlocked, broken_walls, buffs, .. } = from;
    let lists = [
        (
            "the skills",
            unlocked.iter().filter(|id| *id != bottomwell_core::SkillTree::START).cloned().collect(),
        ),
        ("the broken walls", broken_walls.clone()),
        ("the buffs", buffs.iter().map(ToString::to_string).collect::<Vec<_>>()),
    ];
    let named = lists.iter().filter(|(_, list)| !list.is_empty());
    let named: String = named.map(|(what, list)| format!("; {what} {}", list.join(", "))).collect();
    printable(&format!("what it began with is taken on trust: {money} money{named}")).into()
}

impl Checked {
    fn new(path: &Path, status: Status) -> Self {
        Self {
            name: path.as_text(),
            status,
            locks: 0,
            runs: None,
            changes: Vec::new(),
            unproved: None,
            time: Duration::ZERO,
        }
    }

    pub(super) fn unreadable(path: &Path, error: Error) -> Self {
        Self::new(path, Status::Unreadable(error))
    }

    /// What it alone would make the command exit with.
    pub(super) fn exit(&self) -> Exit {
        match self.status {
            Status::Agrees => Exit::Success,
            Status::Unreadable(_) => Exit::BadInput,
            _ => Exit::Failed,
        }
    }

    /// Whether it agrees, and there is no more to say.
    pub(super) fn is_unremarkable(&self) -> bool {
        matches!(self.status, Status::Agrees) && self.changes.is_empty() && self.unproved.is_none()
    }

    pub(super) fn account(&self) -> String {
        let verdict = match &self.status {
            Status::Agrees if self.runs.is_some() => "each run follows from those before it".into(),
            Status::Agrees => "plays the same".into(),
            Status::Diverged(divergence) => divergence.to_string(),
            Status::DoesNotFollow(divergence) => divergence.to_string(),
            Status::OutOfSync(run, divergence) => format!("run {run} {divergence}"),
            Status::OfAnotherBalance => "its runs follow, but it is not a career of today's balance".into(),
            Status::Unreadable(error) => return error.to_string(),
        };
        let changes = self.changes.iter().map(|change| format!("today's balance differs at {change}"));
        [verdict].into_iter().chain(changes).chain(self.unproved.clone()).collect::<Vec<_>>().join("\n  ")
    }

    pub(super) fn to_json(&self) -> Json {
        let changes: Vec<_> = self
            .changes
            .iter()
            .map(|it| json!({ "key": it.key, "recorded": it.before, "current": it.after }))
            .collect();
        let status = match self.status {
            Status::Agrees => "ok",
            Status::Unreadable(_) => "error",
            _ => "diverged",
        };
        let (run, divergence, cause) = match &self.status {
            Status::Diverged(it) => (None, Some(it), None),
            Status::OutOfSync(run, it) => (Some(*run), Some(it), None),
            Status::DoesNotFollow(it) => (Some(it.run), it.divergence.as_ref(), Some(it.in_short())),
            Status::OfAnotherBalance => (None, None, Some("it is not a career of today's balance".into())),
            Status::Agrees | Status::Unreadable(_) => (None, None, None),
        };
        let error = if let Status::Unreadable(error) = &self.status { Some(error.to_string()) } else { None };
        let mut entry = json!({
            "path": self.name,
            "status": status,
            "locks": self.locks,
            "changed_keys": changes,
            "runs": self.runs,
            "unproved": self.unproved,
            "run": run,
            "cause": cause,
            "divergence": divergence.map(|it| divergence_json(it)),
            "error": error,
        });
        entry.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        entry
    }

    pub(super) fn to_case(&self) -> Case {
        let outcome = match self.status {
            Status::Agrees => CaseOutcome::Passed,
            Status::Unreadable(_) => CaseOutcome::Broken(self.account()),
            _ => CaseOutcome::Failed(self.account()),
        };
        Case { name: self.name.clone(), class: None, outcome, time: self.time }
    }
}

fn divergence_json(divergence: &Divergence) -> Json {
    let fields = divergence.mismatches.iter();
    let fields = fields.map(|it| json!({ "field": it.field, "recorded": it.recorded, "played": it.played }));
    json!({
        "lock": divergence.lock,
        "time_ms": divergence.time_ms,
        "fields": fields.collect::<Vec<_>>(),
        "board": divergence.board,
        "recorded_board": divergence.recorded_board,
        "piece": divergence.piece.as_ref().map(move_json),
    })
}

fn move_json(piece: &Move) -> Json {
    let landed = piece.landed.zip(piece.corner()).map(|(at, (column, row))| {
        json!({ "piece": at.piece, "orientation": at.orientation, "column": column, "row": row })
    });
    let keys: Vec<_> = piece.keys.iter().map(|key| json!([key.time_ms, key.input, key.worked])).collect();
    json!({ "spawned_ms": piece.spawned_ms, "keys": keys, "landed": landed })
}
