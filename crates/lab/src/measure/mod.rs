//! Runs in, figures out.

mod every;
mod keeper;
mod metric;
mod milestone;
mod names;
mod patterns;
mod picks;
mod tally;
mod verdict;
mod watch;

pub use keeper::Keep;
pub(crate) use keeper::{Kept, Place};
pub(crate) use metric::{Appraised, Mapping, Metric, ROW_RATIOS, Ratio};
pub(crate) use milestone::Milestone;
pub(crate) use tally::{SkillTally, Tally, figures_of};
pub(crate) use verdict::{Reading, round_up};
pub(crate) use watch::{Watch, measure};

use crate::play::{Appraisal, Cell, Run, Study, Variant};

/// One variant's runs in one unit.
#[derive(Clone, Copy)]
struct Side<'a> {
    variant: &'a Variant,
    runs: &'a [Run],
    /// Those of every variant.
    cells: &'a [Cell],
}

impl<'a> Side<'a> {
    fn of(study: &Study<'a>, cells: &'a [Cell], index: usize) -> Self {
        Self { variant: &study.variants[index], runs: &cells[index], cells }
    }

    /// The purchases that brought the skill with this id.
    fn purchases(self, id: &'a str) -> impl Iterator<Item = &'a Appraisal> {
        let skills = self.variant.balance.tree().skills();
        let all = self.runs.iter().flat_map(|run| &run.career.appraisals);
        all.filter(move |it| it.skills.iter().any(|&skill| skills[skill].id == id))
    }

    fn worth_and_cost(self, id: &'a str) -> [f64; 2] {
        self.purchases(id).fold([0.0; 2], |[worth, cost], it| [worth + it.worth(), cost + it.cost as f64])
    }

    /// Its runs while something is left to buy, and those after that.
    fn split_at_last_purchase(self) -> (&'a [Run], &'a [Run]) {
        let done = Milestone::AllSkills.reached(self);
        self.runs.split_at(done.map_or(self.runs.len(), |at| at.run as usize))
    }

    /// Its meetings with the wall that has this id.
    fn meetings(self, id: &'a str) -> impl Iterator<Item = &'a crate::play::Meeting> {
        let walls = &self.variant.balance.rules().walls;
        self.runs.iter().flat_map(|run| &run.meetings).filter(move |met| walls[met.wall].id == id)
    }
}
