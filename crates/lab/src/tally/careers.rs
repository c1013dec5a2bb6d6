//! `economy.csv` and `milestones.csv`.

use bottomwell_results::Rows;

use super::with_interval;
use crate::{
    Variant,
    metric::Standing,
    milestone::Milestone,
    run::{Number, Run},
    stats::{Counts, Estimate, NEVER, Sums},
    study::Unit,
};

/// Welford's running mean and spread: a tenth the size of [`Sums`], for a table with many cells.
#[derive(Clone, Copy, Default)]
struct Mean {
    mean: f64,
    squares: f64,
}

#[derive(Default)]
pub(super) struct CareerTally {
    careers: f64,
    standings: Vec<Standing>,
    /// For each run number: its money, and the mean of each standing.
    economy: Vec<(Counts, Vec<Mean>)>,
    /// For each milestone: whether, in which run and after how long it was reached.
    milestones: Vec<(Milestone, Sums, Counts, Counts)>,
}

impl CareerTally {
    pub(super) fn new(variant: &Variant, unit: Unit) -> Self {
        let Unit::Career { runs } = unit else { return Self::default() };
        let standings: Vec<_> = Standing::all().map(|(_, standing)| standing).collect();
        let milestones = Milestone::all(variant)
            .into_iter()
            .map(|it| (it, Sums::default(), Counts::default(), Counts::default()));
        let economy = vec![(Counts::default(), vec![Mean::default(); standings.len()]); runs as usize];
        Self { careers: 0.0, standings, economy, milestones: milestones.collect() }
    }

    pub(super) fn add(&mut self, variant: &Variant, career: &[Run]) {
        self.careers += 1.0;
        for ((money, means), run) in self.economy.iter_mut().zip(career) {
            money.add(run.get(Number::Money));
            for (it, standing) in means.iter_mut().zip(&self.standings) {
                let (value, before) = (standing.of(run) as f64, it.mean);
                it.mean += (value - before) / self.careers;
                it.squares += (value - before) * (value - it.mean);
            }
        }
        for (milestone, rate, runs, times) in &mut self.milestones {
            let reached = milestone.reached(variant, career);
            rate.add([reached.is_some().into(), 1.0], [0.0; 2]);
            runs.add(reached.map_or(NEVER, |(run, _)| run));
            times.add(reached.map_or(NEVER, |(_, ms)| ms));
        }
    }

    pub(super) fn economy_columns() -> Vec<String> {
        let first = ["run", "n", "money_p10", "money_p50", "money_p90"].map(String::from);
        first.into_iter().chain(Standing::all().flat_map(|(name, _)| with_interval(&name))).collect()
    }

    pub(super) fn write_economy(&self, variant: &Variant, rows: &mut Rows) {
        let n = self.careers;
        for (run, (money, means)) in (1..).zip(&self.economy).filter(|_| n > 0.0) {
            rows.cells(&variant.prefix).whole(run).whole(n as u64);
            money
                .percentiles([10, 50, 90])
                .into_iter()
                .for_each(|value| _ = rows.number(value.map(|it| it as f64)));
            for (it, &standing) in means.iter().zip(&self.standings) {
                let student = Estimate::student(it.mean, it.squares / (n - 1.0) / n, n);
                if standing == Standing::Shopped && n > 1.0 { Estimate::wilson(it.mean, n) } else { student }
                    .write(rows);
            }
            rows.end();
        }
    }

    pub(super) fn milestone_columns() -> Vec<String> {
        let estimates = ["reached_rate", "run_p10", "run_p50", "run_p90", "minutes_p50"]
            .into_iter()
            .flat_map(with_interval);
        ["kind", "id", "n"].map(String::from).into_iter().chain(estimates).collect()
    }

    pub(super) fn write_milestones(&self, variant: &Variant, rows: &mut Rows) {
        for (milestone, rate, runs, times) in &self.milestones {
            let (kind, id) = milestone.kind_and_id();
            rate.estimate(true).write(rows.cells(&variant.prefix).text(kind).text(id).whole(rate.n()));
            let when = [10, 50, 90].map(|percent| runs.percentile_estimate(percent));
            for estimate in when.into_iter().chain([times.percentile_estimate(50).scaled(1.0 / 60_000.0)]) {
                if estimate.value.is_finite() { estimate } else { Estimate::UNKNOWN }.write(rows);
            }
            rows.end();
        }
    }
}
