//! Runs in, figures out.

mod absence;
mod estimator;
mod milestone;
mod minutes;
mod names;
mod per_run_bounds;
mod picks;

mod tally;
mod terms;
mod verdict;
mod waits;

pub(crate) use estimator::{Estimator, LoadoutPair, measure};
pub(crate) use milestone::Milestone;

pub(crate) use tally::{SkillTally, Tally, figures_of, figures_of_careers};
pub(crate) use terms::{Method, row_facts};
pub(crate) use verdict::{CheckResult, ends, round_up};
pub(crate) use waits::can_be_open;

use bottomwell_results::{Length, Seeds};

use crate::{
    play::{Appraisal, Lineup, Moment, Played, RowFacts, Run, Variant},
    stats::Stratum,
};

/// One variant's runs in one unit.
#[derive(Clone, Copy)]
struct VariantRuns<'a> {
    variant: &'a Variant,
    runs: &'a [Run],
    appraisals: &'a [Appraisal],
    row: Option<RowFacts>,
    /// Who played them, as an index into the variant's mix.
    member: usize,
    stratum: Stratum,
    /// How long it was to last, if it is a career that its player could give up.
    length: Option<Length>,
}

impl<'a> VariantRuns<'a> {
    fn of(lineup: &Lineup<'a>, cells: &'a [Played], index: usize) -> Self {
        let Played { runs, appraisals, row } = &cells[index];
        let (variant, is_consecutive) =
            (&lineup.variants[index], matches!(lineup.seeds, Seeds::Sample { .. }));
        let member = runs.first().map(|first| variant.mix.draw(first.seed));
        let stratum =
            member.filter(|_| is_consecutive).map_or(Stratum::ALL, |member| variant.mix.stratum(member));
        let length = lineup.unit.is_career().then(|| lineup.unit.length());
        Self { variant, runs, appraisals, row: *row, member: member.unwrap_or(0), stratum, length }
    }

    fn of_career(variant: &'a Variant, runs: &'a [Run]) -> Self {
        Self { variant, runs, appraisals: &[], row: None, member: 0, stratum: Stratum::ALL, length: None }
    }

    /// The name of whoever played them.
    fn member_name(self) -> &'a str {
        &self.variant.mix.members[self.member].name
    }

    /// The purchases that brought the skill with this id.
    fn purchases(self, id: &'a str) -> impl Iterator<Item = &'a Appraisal> {
        let skills = self.variant.balance.tree().skills();
        self.appraisals.iter().filter(move |it| it.skills.iter().any(|&skill| skills[skill].id == id))
    }

    /// The sums over those purchases. Their worth is in one of [`Appraisal::metrics`].
    fn worth_and_cost(self, id: &'a str, metric: usize) -> [f64; 2] {
        self.purchases(id)
            .fold([0.0; 2], |[worth, cost], it| [worth + it.worth(metric), cost + it.cost as f64])
    }

    /// When it ends.
    fn end(self) -> Moment {
        Moment::after(self.runs)
    }

    /// Its runs while something is left to buy, and those after that.
    fn split_at_last_purchase(self) -> (&'a [Run], &'a [Run]) {
        let done = Milestone::AllSkills.reached(self);
        self.runs.split_at(done.map_or(self.runs.len(), |at| at.run as usize))
    }

    /// Its encounters with the wall that has this id.
    fn encounters(self, id: &'a str) -> impl Iterator<Item = &'a crate::play::WallEncounter> {
        let walls = &self.variant.balance.rules().walls;
        self.runs.iter().flat_map(|run| &run.encounters).filter(move |met| walls[met.wall].id == id)
    }
}
