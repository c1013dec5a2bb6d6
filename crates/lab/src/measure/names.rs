//! Which metrics a variant has, and which of them a pattern stands for.

use bottomwell_core::SkillTree;
use bottomwell_document::{Error, Result, bail, error, unknown};
use bottomwell_results::{Length, Metric, MetricParts, MetricTable, MilestoneMeasure, NamedMetric};

use super::{Method, Milestone};
use crate::{
    limits::{MAX_MINUTES, MAX_RUNS},
    play::{SampleUnit, Variant},
};

/// Whether a metric has a value when `unit`s are played.
pub(super) fn is_measured(unit: SampleUnit, metric: &Metric) -> bool {
    match unit {
        SampleUnit::Row { .. } => matches!(metric.inner(), Metric::Rows(_)),
        SampleUnit::Game => !metric.is_of_careers(),
        SampleUnit::Career(_) => !matches!(metric.inner(), Metric::Audit(_)),
    }
}

/// Refuses a run or a minute that none of these careers can have.
fn check_within(unit: SampleUnit, point: Length) -> Result<()> {
    let (number, units) = (point.count(), point.units());
    let one = units.trim_end_matches('s');
    let is_alike = unit.length().units() == units;
    let most = match point {
        _ if is_alike => unit.length().count(),
        Length::Runs(_) => MAX_RUNS,
        Length::Minutes(_) => MAX_MINUTES,
    };
    if (1..=most).contains(&number) {
        return Ok(());
    }
    if is_alike {
        bail!(
            "these careers have no {one} {number}: they end after {one} {most}",
            help = format!("raise `{units}`, or name a {one} within 1..{most}")
        );
    }
    bail!("no career has a {one} {number}", help = format!("name a {one} within 1..{most}"))
}

impl Variant {
    /// Refuses a metric that it does not have when `unit`s are played.
    pub(crate) fn check_metric(
        &self,
        NamedMetric { name, metric }: &NamedMetric,
        unit: SampleUnit,
    ) -> Result<()> {
        if !is_measured(unit, metric) {
            return Err(not_measured(name));
        }
        if let Metric::Percentile(inner, _) = metric
            && (Method::of(inner) == Method::Percentile || matches!(**inner, Metric::Skill(..)))
        {
            bail!("`{inner}` is a figure of all the {} together, so it has no percentiles", unit.plural());
        }
        match metric.inner() {
            Metric::Wall(id, _) | Metric::Tries(id) => self.check_id("wall", MetricTable::Walls, id)?,
            Metric::Skill(id, _) => self.check_id("skill", MetricTable::Skills, id)?,
            Metric::Milestone(id, _) => self.check_id("milestone", MetricTable::Milestones, id)?,
            _ => {}
        }
        match *metric.inner() {
            Metric::Economy(run, _)
            | Metric::IncomeGrowth(_, run)
            | Metric::Milestone(_, MilestoneMeasure::ByRun(run)) => {
                check_within(unit, Length::Runs(run))?;
            }
            Metric::Clock(minute, _)
            | Metric::ClockGrowth(_, minute)
            | Metric::Milestone(_, MilestoneMeasure::ByMinute(minute)) => {
                check_within(unit, Length::Minutes(minute))?
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads a metric's name for a use that needs a mean, a rate or a ratio.
    pub(crate) fn ratio_metric(&self, name: &str, unit: SampleUnit) -> Result<Metric> {
        let named = NamedMetric::try_from(name.to_owned())?;
        self.check_metric(&named, unit)?;
        let metric = named.metric;
        if Method::of(&metric) != Method::Ratio {
            bail!(
                "`{name}` is not a mean or a rate, and one is needed here",
                help = "try `walls.ID.break_rate` or `milestones.ID.by_run_N`"
            );
        }
        Ok(metric)
    }

    /// The ids of a table's rows.
    fn ids_in(&self, table: MetricTable) -> Vec<String> {
        match table {
            MetricTable::Walls => self.balance.rules().walls.iter().map(|wall| wall.id.clone()).collect(),
            MetricTable::Milestones => Milestone::all(self).iter().map(|it| it.id().into()).collect(),
            MetricTable::Skills => self
                .balance
                .tree()
                .skills()
                .iter()
                .map(|it| it.id.clone())
                .filter(|id| id != SkillTree::START)
                .collect(),
            MetricTable::Economy | MetricTable::Clock => Vec::new(),
        }
    }

    fn check_id(&self, what: &str, table: MetricTable, id: &str) -> Result<()> {
        let known = self.ids_in(table);
        if known.iter().any(|known| known == id) {
            Ok(())
        } else {
            Err(unknown(what, id, known.iter().map(String::as_str)))
        }
    }

    /// The names that one stands for: itself, unless it has `*` for an id or a number, or `A..B` for numbers.
    pub(crate) fn expand(&self, name: &str, unit: SampleUnit) -> Result<Vec<String>> {
        let Some(parts) = MetricParts::of(name).filter(MetricParts::is_pattern) else {
            return Ok(vec![name.into()]);
        };
        let mut rows = self.ids_in(parts.table);
        match parts.table {
            MetricTable::Economy | MetricTable::Clock if !unit.is_career() => return Err(not_measured(name)),
            MetricTable::Economy | MetricTable::Clock => {
                let point = if parts.table == MetricTable::Clock { Length::Minutes } else { Length::Runs };
                let length = unit.length();
                if parts.row == "*" && point(length.count()) != length {
                    let units = point(0).units();
                    bail!(
                        "careers of {length} differ in their {units}, so `*` cannot stand for those",
                        help = "name a range, as A..B"
                    );
                }
                let (first, last) = if parts.row == "*" { (1, length.count()) } else { parts.range()? };
                check_within(unit, point(last))?;
                rows.extend((first..=last).map(|number| number.to_string()));
            }
            // A free skill is counted with the paid one that leads to it.
            MetricTable::Skills => {
                rows.retain(|id| {
                    self.balance
                        .tree()
                        .get(id)
                        .is_some_and(|it| it.cost > 0 && self.start.rank(it) < it.ranks)
                });
            }
            MetricTable::Walls | MetricTable::Milestones => {}
        }
        if rows.is_empty() {
            bail!("`{name}` stands for nothing in `{}`", self.label);
        }
        Ok(rows.iter().map(|row| parts.with_row(row)).collect())
    }
}

fn not_measured(name: &str) -> Error {
    let help = "games have `walls.ID.COLUMN`; careers also have `walls.ID.tries`, `purchases.gap_min`, `milestones.ID.COLUMN`, `economy.RUN.COLUMN`, `clock.MINUTE.COLUMN`, `skills.ID.COLUMN` and `career.COLUMN`; audits also have `audit.COLUMN`";
    error!("`{name}` is not a metric of this experiment", help = help)
}
