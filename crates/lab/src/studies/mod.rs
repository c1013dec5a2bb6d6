//! The kinds of study, a folder each.

mod audit;
mod games;
mod playtest;
mod rows;
mod sensitivity;
mod skills;

use std::sync::Arc;

pub(crate) use audit::add_quick_audit;
pub use audit::audit;
use bottomwell_results::Kind;
use bottomwell_stack::Stack;
pub use playtest::Recordings;
pub use rows::{RowSpeed, RowStats, write_rows};
pub use skills::valuing_skills;

use crate::{
    design::{Spec, Study},
    play::SampleUnit,
};

/// The study of some kind.
pub(crate) fn study_of(kind: Kind) -> Arc<dyn Study> {
    match kind {
        Kind::Sweep => Arc::new(games::Games(SampleUnit::Game)),
        Kind::Campaign => Arc::new(games::Games(SampleUnit::CAREER)),
        Kind::Rows => Arc::new(rows::Rows),
        Kind::Audit(options) => Arc::new(options),
        Kind::Skills(options) => Arc::new(options),
        Kind::Sensitivity(options) => Arc::new(options),
        Kind::Playtest => Arc::new(playtest::Playtest::default()),
    }
}

impl Spec {
    /// An experiment of some kind, with every default.
    pub fn new(kind: Kind, stack: Stack) -> Self {
        Self::of_study(study_of(kind), stack)
    }
}
