//! Verifying one file, and what is said of it.

use std::path::Path;

use bottomwell_balance::Balance;
use bottomwell_core::Progress;
use bottomwell_document::{Error, PathText, Result, bail, printable};
use bottomwell_lab::{Rebalance, Start};
use bottomwell_replay::{
    Career, CareerDivergence, Change, Divergence, Recording, Replay, VerifyError, setup_changes,
};

pub(crate) struct Checker<'a> {
    /// For `--current`.
    pub(crate) today: Option<&'a Balance>,
    pub(crate) sync_test: bool,
}

pub(crate) enum Status {
    Agrees,
    Diverged(Box<Divergence>),
    DoesNotFollow(CareerDivergence),
    /// The run of a career whose sync test failed, and where.
    OutOfSync(u64, Box<Divergence>),
    /// A career that follows, but not under today's design.
    OfAnotherBalance,
    Unreadable(Error),
}

pub(crate) struct Checked {
    pub(crate) name: String,
    pub(crate) status: Status,
    /// How many were compared.
    pub(crate) locks: u64,
    /// How many runs it has, if it is a career.
    pub(crate) runs: Option<usize>,
    /// How today's design differs from its own.
    pub(crate) changes: Vec<Change>,
    /// A line for each thing in it that is taken on trust.
    pub(crate) unproved: Vec<String>,
}

/// A remark on a replay that has a start, for a command that plays it under other data.
pub(crate) fn start_not_played(replay: &Replay) -> Option<String> {
    let first = replay.first_lock();
    replay.start().map(|_| format!("its start, the state before lock {first}, was not played again"))
}

impl Checker<'_> {
    pub(crate) fn check(&self, path: &Path, recording: Result<Recording>) -> Checked {
        let mut checked = Checked::new(path, Status::Agrees);
        let status = recording.and_then(|recording| match recording {
            Recording::Replay(replay) => self.check_replay(*replay, &mut checked),
            Recording::Career(career) => self.check_career(&career, &mut checked),
        });
        Checked { status: status.unwrap_or_else(Status::Unreadable), ..checked }
    }

    fn check_replay(&self, mut replay: Replay, checked: &mut Checked) -> Result<Status> {
        if let Some(today) = self.today {
            let setup = Rebalance::strictly(today).setup(replay.setup(), Start::default())?;
            checked.changes = setup_changes(replay.setup(), &setup);
            checked.unproved.extend(start_not_played(&replay));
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
        checked.unproved.extend(career.head_start().map(head_start_in_words));
        let amendments = career.amendments_in_words();
        if !amendments.is_empty() {
            checked.unproved.push("these are taken on trust:".into());
            checked.unproved.extend(amendments.iter().map(|line| format!("  {line}")));
        }
        if let Some(balance) = self.today {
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
        Self { name: path.as_text(), status, locks: 0, runs: None, changes: Vec::new(), unproved: Vec::new() }
    }

    pub(crate) fn unreadable(path: &Path, error: Error) -> Self {
        Self::new(path, Status::Unreadable(error))
    }

    pub(crate) fn agrees(&self) -> bool {
        matches!(self.status, Status::Agrees)
    }

    /// Whether it agrees, and there is no more to say.
    pub(crate) fn is_unremarkable(&self) -> bool {
        self.agrees() && self.changes.is_empty() && self.unproved.is_empty()
    }

    pub(crate) fn account(&self) -> String {
        let verdict = match &self.status {
            Status::Agrees if self.runs.is_some() => "each run follows from those before it".into(),
            Status::Agrees => "plays the same".into(),
            Status::Diverged(divergence) => divergence.to_string(),
            Status::DoesNotFollow(divergence) => divergence.to_string(),
            Status::OutOfSync(run, divergence) => format!("run {run} {divergence}"),
            Status::OfAnotherBalance => "its runs follow, but it is not a career of today's design".into(),
            Status::Unreadable(error) => return error.to_string(),
        };
        let changes = self.changes.iter().map(|change| format!("today's design differs at {change}"));
        [verdict].into_iter().chain(changes).chain(self.unproved.clone()).collect::<Vec<_>>().join("\n  ")
    }
}
