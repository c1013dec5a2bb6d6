//! Runs in, figures out.

mod every;
mod keeper;
mod metric;
mod milestone;
mod names;
mod tally;
mod verdict;
mod watch;

pub use keeper::Keep;
pub(crate) use keeper::{Kept, Place};
pub(crate) use metric::{Metric, ROW_RATIOS, Ratio};
pub(crate) use milestone::Milestone;
pub(crate) use tally::{Tally, figures_of};
pub(crate) use verdict::{Reading, round_up};
pub(crate) use watch::{Watch, measure};

use crate::play::{Cell, Run, Study, Variant};

/// One variant's runs in one unit.
#[derive(Clone, Copy)]
struct Side<'a> {
    variant: &'a Variant,
    runs: &'a [Run],
}

impl<'a> Side<'a> {
    fn of(study: &Study<'a>, cells: &'a [Cell], index: usize) -> Self {
        Self { variant: &study.variants[index], runs: &cells[index] }
    }

    /// Its meetings with the wall that has this id.
    fn meetings(self, id: &'a str) -> impl Iterator<Item = &'a crate::play::Meeting> {
        let walls = &self.variant.balance.rules().walls;
        self.runs.iter().flat_map(|run| &run.meetings).filter(move |met| walls[met.wall].id == id)
    }
}
