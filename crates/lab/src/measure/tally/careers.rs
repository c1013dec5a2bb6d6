//! Careers, run by run and milestone by milestone.

use bottomwell_results::{CareerMeasure, Metric, rows};
use rayon::prelude::*;

use super::summary::comparison;
use crate::{
    measure::{
        Milestone, VariantRuns,
        milestone::Reached,
        terms::{career_value, income_of_a_run},
    },
    play::{Number, Run, SampleUnit, Variant, in_minutes},
    stats::{Arrivals, Counts, Mean, Stratum, Sums},
};

/// What is kept of one numbered run, over all careers.
#[derive(Default)]
struct RunTally {
    careers: u64,
    money: Counts,
    income: Sums,
    /// One for each measure.
    means: Vec<Mean>,
    /// From the same run of the baseline's career.
    differences: [Mean; CareerMeasure::COMPARED.len()],
}

struct MilestoneTally {
    milestone: Milestone,
    reached: Sums,
    /// The run in which it was reached, and the minutes that it took. Each counts only up to the end of its career,
    /// and of the baseline's.
    mean_run: Sums,
    mean_minutes: Sums,
    runs: Arrivals,
    times: Arrivals,
}

/// Empty unless careers are played.
#[derive(Default)]
pub(super) struct CareerTally {
    careers: u64,
    measures: Vec<CareerMeasure>,
    economy: Vec<RunTally>,
    milestones: Vec<MilestoneTally>,
}

impl CareerTally {
    pub(super) fn new(variant: &Variant, unit: SampleUnit) -> Self {
        if !unit.is_career() {
            return Self::default();
        }
        let milestone = |milestone| MilestoneTally {
            milestone,
            reached: Sums::default(),
            mean_run: Sums::default(),
            mean_minutes: Sums::default(),
            runs: Arrivals::default(),
            times: Arrivals::default(),
        };
        let milestones = Milestone::all(variant).into_iter().map(milestone).collect();
        Self { careers: 0, measures: CareerMeasure::all().collect(), economy: Vec::new(), milestones }
    }

    pub(super) fn add(&mut self, career: VariantRuns<'_>, baseline: Option<VariantRuns<'_>>) {
        if self.measures.is_empty() {
            return;
        }
        self.careers += 1;
        let of_baseline = baseline.map(VariantRuns::with_missed_runs).unwrap_or_default();
        self.add_runs(&career.with_missed_runs(), &of_baseline, career.stratum);
        self.add_milestones(career, baseline);
    }

    fn add_runs(&mut self, runs: &[Run], of_baseline: &[Run], stratum: Stratum) {
        let blank = || RunTally { means: vec![Mean::default(); self.measures.len()], ..RunTally::default() };
        self.economy.resize_with(self.economy.len().max(runs.len()), blank);
        for (tally, run) in self.economy.iter_mut().zip(runs) {
            tally.careers += 1;
            tally.income.add_dealt(stratum, income_of_a_run(run), [0.0; 2]);
            tally.money.add(run.numbers[Number::Money]);
            for (mean, measure) in tally.means.iter_mut().zip(self.measures.iter().copied()) {
                mean.add(stratum, career_value(measure, run) as f64);
            }
        }
        let pairs = runs.iter().zip(of_baseline);
        for (tally, (run, other)) in self.economy.iter_mut().zip(pairs) {
            for (mean, measure) in tally.differences.iter_mut().zip(CareerMeasure::COMPARED) {
                mean.add(stratum, career_value(measure, run) as f64 - career_value(measure, other) as f64);
            }
        }
    }

    fn add_milestones(&mut self, career: VariantRuns<'_>, baseline: Option<VariantRuns<'_>>) {
        let soonest = Reached::after(career);
        let of_baseline = baseline.map_or(soonest, Reached::after);
        let (last_run, last_ms) = (soonest.run.min(of_baseline.run), soonest.ms.min(of_baseline.ms));
        for tally in &mut self.milestones {
            let reached = tally.milestone.reached(career);
            let other = baseline
                .filter(|side| tally.milestone.is_in(side.variant))
                .map(|side| tally.milestone.reached(side));
            let share = |reached: Option<Reached>| [reached.is_some().into(), 1.0];
            let run =
                |reached: Option<Reached>| [reached.map_or(last_run, |at| at.run.min(last_run)) as f64, 1.0];
            let minutes = |reached: Option<Reached>| {
                [in_minutes(reached.map_or(last_ms, |at| at.ms.min(last_ms)) as f64), 1.0]
            };
            tally.reached.add(share(reached), other.map_or([0.0; 2], share));
            tally.mean_run.add_dealt(career.stratum, run(reached), other.map_or([0.0; 2], run));
            tally.mean_minutes.add_dealt(career.stratum, minutes(reached), other.map_or([0.0; 2], minutes));
            tally.runs.add(reached.map(|at| at.run), soonest.run);
            tally.times.add(reached.map(|at| at.ms), soonest.ms);
        }
    }

    pub(super) fn economy(&self) -> Vec<rows::Economy> {
        (1..).zip(&self.economy).map(|(run, tally)| self.economy_at(run, tally)).collect()
    }

    fn economy_at(&self, run: u64, tally: &RunTally) -> rows::Economy {
        let mean = |wanted: CareerMeasure| {
            let found = self.measures.iter().zip(&tally.means).find(|(measure, _)| **measure == wanted);
            found
                .map(|(_, mean)| mean.estimate(self.careers, Metric::Economy(run, wanted).is_share()))
                .unwrap_or_default()
        };
        rows::Economy {
            run,
            n: tally.careers,
            money_percentiles: tally.money.percentiles([10, 50, 90]),
            money: mean(CareerMeasure::Mean(Number::Money)),
            depth: mean(CareerMeasure::Mean(Number::Depth)),
            income: Number::INCOME.map(|source| mean(CareerMeasure::Mean(source))),
            spent: mean(CareerMeasure::Mean(Number::Spent)),
            wallet: mean(CareerMeasure::Wallet),
            earned: mean(CareerMeasure::Earned),
            skills_owned: mean(CareerMeasure::SkillsOwned),
            walls_broken: mean(CareerMeasure::WallsBroken),
            bought_rate: mean(CareerMeasure::BoughtRate),
            repeat_money: mean(CareerMeasure::Mean(Number::RepeatMoney)),
            top_out_rate: mean(CareerMeasure::TopOutRate),
            income_per_min: tally.income.estimate_in(self.careers),
            differences: tally.differences.each_ref().map(|mean| mean.estimate(self.careers, false)),
        }
    }

    pub(super) fn milestones(&self) -> Vec<rows::Milestone> {
        let if_paired =
            |sums: &Sums| if sums.partner().is_nan() { f64::NAN } else { sums.estimate(false).value };
        let row = |tally: &MilestoneTally| rows::Milestone {
            kind: tally.milestone.kind(),
            id: tally.milestone.id().into(),
            n: self.careers,
            reached_rate: tally.reached.estimate(true),
            run_p10: tally.runs.percentile(10).if_finite(),
            run_p50: tally.runs.percentile(50).if_finite(),
            run_p90: tally.runs.percentile(90).if_finite(),
            minutes_p10: tally.times.percentile(10).map(in_minutes).if_finite(),
            minutes_p50: tally.times.percentile(50).map(in_minutes).if_finite(),
            minutes_p90: tally.times.percentile(90).map(in_minutes).if_finite(),
            minutes: comparison(&tally.mean_minutes, false),
            reached_rate_diff: tally.reached.difference(true).0,
            against_baseline: comparison(&tally.mean_run, false),
            reached_rate_p_value: tally.reached.difference(true).1,
            reached_rate_changed: None,
            paired_run_mean: if_paired(&tally.mean_run),
            paired_minutes_mean: if_paired(&tally.mean_minutes),
        };
        self.milestones.par_iter().map(row).collect()
    }
}
