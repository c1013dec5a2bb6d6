//! What came of verifying one file, for programs: as JSON, and as a case of JUnit.

use std::time::Duration;

use bottomwell_replay::{Divergence, Move};
use bottomwell_report::{Case, CaseOutcome};
use serde_json::{Value as Json, json};

use crate::{
    cli::exit::Exit,
    verify::{Checked, Status},
};

impl Checked {
    /// What it alone would make the command exit with.
    pub(super) fn exit(&self) -> Exit {
        match self.status {
            Status::Agrees => Exit::Success,
            Status::Unreadable(_) => Exit::BadInput,
            _ => Exit::Failed,
        }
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
            Status::OfAnotherBalance => (None, None, Some("it is not a career of today's design".into())),
            Status::Agrees | Status::Unreadable(_) => (None, None, None),
        };
        let error = if let Status::Unreadable(error) = &self.status { Some(error.to_string()) } else { None };
        let mut entry = json!({
            "path": self.name,
            "status": status,
            "locks": self.locks,
            "changed_keys": changes,
            "runs": self.runs,
            "unproved": (!self.unproved.is_empty()).then(|| self.unproved.join("\n")),
            "run": run,
            "cause": cause,
            "divergence": divergence.map(|it| divergence_json(it)),
            "error": error,
        });
        entry.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        entry
    }

    /// `time` is its share of the whole.
    pub(super) fn to_case(&self, time: Duration) -> Case {
        let outcome = match self.status {
            Status::Agrees => CaseOutcome::Passed,
            Status::Unreadable(_) => CaseOutcome::Broken(self.account()),
            _ => CaseOutcome::Failed(self.account()),
        };
        Case { name: self.name.clone(), class: None, outcome, time }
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
