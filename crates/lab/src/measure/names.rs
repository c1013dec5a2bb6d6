//! Which metrics a variant has, and which of them a pattern stands for.

use bottomwell_core::SkillTree;
use bottomwell_document::{Diagnostic, Error, Result, bail, suggest};
use bottomwell_results::{Metric, MetricParts, MetricTable, MilestoneMeasure};

use super::{Method, Milestone};
use crate::play::{SampleUnit, Variant};

impl SampleUnit {
    /// Whether a metric has a value when these are played.
    pub(crate) fn measures(self, metric: &Metric) -> bool {
        match self {
            Self::Row { .. } => matches!(metric, Metric::Rows(_)),
            Self::Game => !metric.is_of_careers(),
            Self::Career { .. } => true,
        }
    }

    fn check_run(self, run: u64) -> Result<()> {
        let runs = self.runs();
        let beyond = Diagnostic::new(format!("these careers have no run {run}: they end after run {runs}"))
            .help(format!("raise `runs`, or name a run within 1..{runs}"));
        if (1..=runs).contains(&run) { Ok(()) } else { Err(beyond.into()) }
    }
}

/// Whether a name is of a skill's value, which takes more games than a career's own.
pub(crate) fn is_of_skills(name: &str) -> bool {
    MetricParts::of(name).is_some_and(|parts| parts.table == MetricTable::Skills)
}

impl Variant {
    /// Reads a metric's name, and refuses one that it does not have when `unit`s are played.
    pub(crate) fn metric(&self, name: &str, unit: SampleUnit) -> Result<Metric> {
        if MetricParts::of(name).is_some_and(|parts| parts.is_pattern()) {
            bail!(
                "`{name}` stands for many metrics, which only a check can take",
                help = "name one id or one run"
            );
        }
        let metric: Metric = name.parse()?;
        if !unit.measures(&metric) {
            return Err(not_measured(name));
        }
        match &metric {
            Metric::Wall(id, _) => self.check_id("wall", MetricTable::Walls, id)?,
            Metric::Skill(id, _) => self.check_id("skill", MetricTable::Skills, id)?,
            Metric::Milestone(id, _) => self.check_id("milestone", MetricTable::Milestones, id)?,
            _ => {}
        }
        if let Metric::Economy(run, _)
        | Metric::IncomeGrowth(_, run)
        | Metric::Milestone(_, MilestoneMeasure::ByRun(run)) = metric
        {
            unit.check_run(run)?;
        }
        Ok(metric)
    }

    /// Reads a metric's name for a use that needs a mean, a rate or a ratio.
    pub(crate) fn ratio_metric(&self, name: &str, unit: SampleUnit) -> Result<Metric> {
        let metric = self.metric(name, unit)?;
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
            MetricTable::Economy => Vec::new(),
        }
    }

    fn check_id(&self, what: &str, table: MetricTable, id: &str) -> Result<()> {
        let known = self.ids_in(table);
        if known.iter().any(|known| known == id) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("unknown {what} `{id}`"))
            .help(suggest(id, known.iter().map(String::as_str)))
            .into())
    }

    /// The names that one stands for: itself, unless it has `*` for an id or a run, or `A..B` for runs.
    pub(crate) fn expand(&self, name: &str, unit: SampleUnit) -> Result<Vec<String>> {
        let Some(parts) = MetricParts::of(name).filter(MetricParts::is_pattern) else {
            return Ok(vec![name.into()]);
        };
        let mut rows = self.ids_in(parts.table);
        match parts.table {
            MetricTable::Economy if !unit.is_career() => return Err(not_measured(name)),
            MetricTable::Economy => {
                let (first, last) = if parts.row == "*" { (1, unit.runs()) } else { parts.runs()? };
                unit.check_run(last)?;
                rows.extend((first..=last).map(|run| run.to_string()));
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
    let help = "games have `walls.ID.COLUMN`; campaigns also have `milestones.ID.COLUMN`, `economy.RUN.COLUMN`, `skills.ID.COLUMN` and `career.COLUMN`";
    Diagnostic::new(format!("`{name}` is not a metric of this experiment")).help(help).into()
}
