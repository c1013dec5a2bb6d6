//! The tables that sum a variant up.

use bottomwell_core::{Earth, End};
use bottomwell_document::Result;
use bottomwell_results::{Draft, Rows};
use rayon::prelude::*;

use super::{CareerTally, LOOT, Tally, WallTally};
use crate::{
    Experiment, Variant,
    metric::{ROW_RATIOS, Ratio},
    run::{Number, RowFact},
    seeds,
    stats::{Estimate, holm},
    study::Unit,
};

const HISTOGRAM_BINS: u64 = 24;
const CROSS_SECTION_ROWS: usize = 36;

/// Writes every table that the experiment has data for.
pub(crate) fn write_tables(experiment: &Experiment, tallies: &[Tally], draft: &mut Draft) -> Result<()> {
    let mut table = |name: &str, columns: &[&str], write: &(dyn Fn(&Tally, &Variant, &mut Rows) + Sync)| {
        let part = |tally: &Tally| {
            let mut rows = Rows::default();
            write(tally, &experiment.variants[tally.index], &mut rows);
            rows
        };
        let mut rows = experiment.header(columns);
        tallies.par_iter().map(part).collect::<Vec<_>>().iter().for_each(|part| _ = rows.cells(part));
        draft.write(&experiment.file(name), rows.bytes())
    };
    fn names(columns: &[String]) -> Vec<&str> {
        columns.iter().map(String::as_str).collect()
    }
    let verdicts = verdicts(tallies);

    let columns = [
        "metric",
        "n",
        "mean",
        "ci_low",
        "ci_high",
        "p10",
        "p50",
        "p90",
        "diff",
        "diff_ci_low",
        "diff_ci_high",
        "p_value",
        "changed",
    ];
    table("summary.csv", &columns, &|tally, variant, rows| {
        tally.write_summary(variant, &verdicts[tally.index], rows)
    })?;
    table("earth.csv", &["seed", "row", "cells"], &|_, variant, rows| {
        write_cross_section(experiment, variant, rows)
    })?;
    if !experiment.unit().is_played() {
        return Ok(());
    }
    table("wall_summary.csv", &names(&WallTally::summary_columns()), &|tally, variant, rows| {
        for (wall, &verdict) in tally.walls.iter().zip(&verdicts[tally.index][tally.metrics.len()..]) {
            write_verdict(wall.write_summary(variant, tally.runs, rows), verdict);
        }
    })?;
    table("wall_curves.csv", &WallTally::CURVE_COLUMNS, &|tally, variant, rows| {
        tally.walls.iter().for_each(|wall| wall.write_curve(variant, rows))
    })?;
    let ends = ["ore_per_row_ci_low", "ore_per_row_ci_high", "coins_per_row_ci_low", "coins_per_row_ci_high"];
    let columns: Vec<_> = ["row", "revealed", "revealed_rate", "mined_rate"]
        .into_iter()
        .chain(ROW_RATIOS.map(|ratio| ratio.0))
        .chain(ends)
        .chain(["mined_rate_ci_low", "mined_rate_ci_high"])
        .collect();
    table("depth.csv", &columns, &|tally, variant, rows| {
        tally.write_depth(variant, experiment.unit(), rows)
    })?;
    table("endings.csv", &["end", "runs", "rate", "ci_low", "ci_high"], &Tally::write_endings)?;
    let bins = [Number::Money, Number::Score, Number::Depth].map(|number| Bins::across(tallies, number));
    table(
        "distributions.csv",
        &["metric", "from", "to", "runs", "rate", "rate_ci_low", "rate_ci_high"],
        &|tally, variant, rows| {
            bins.iter().flatten().for_each(|bins| bins.write(tally, variant, rows));
        },
    )?;
    if experiment.unit().is_career() {
        table("economy.csv", &names(&CareerTally::economy_columns()), &|tally, variant, rows| {
            tally.careers.write_economy(variant, rows)
        })?;
        table("milestones.csv", &names(&CareerTally::milestone_columns()), &|tally, variant, rows| {
            tally.careers.write_milestones(variant, rows)
        })?;
    }
    Ok(())
}

/// The p-value of each comparison of each variant, its metrics and then its walls, and whether it
/// survives the correction for all the comparisons of the experiment.
fn verdicts(tallies: &[Tally]) -> Vec<Vec<(f64, bool)>> {
    let p_values = |tally: &Tally| {
        let metrics = tally.metrics.iter().map(|(_, ratio, sums)| sums.difference(ratio.is_share()).1);
        metrics.chain(tally.walls.iter().map(|wall| wall.difference().1)).collect::<Vec<_>>()
    };
    let p_values: Vec<_> = tallies.par_iter().map(p_values).collect();
    let mut survives = holm(&p_values.concat()).into_iter();
    p_values.into_iter().map(|own| own.into_iter().zip(survives.by_ref()).collect()).collect()
}

fn write_verdict(rows: &mut Rows, (p_value, changed): (f64, bool)) {
    rows.number(p_value)
        .word(if p_value.is_nan() { "" } else { ["false", "true"][usize::from(changed)] })
        .end();
}

fn write_cross_section(experiment: &Experiment, variant: &Variant, rows: &mut Rows) {
    let (seed, from) = match experiment.unit() {
        Unit::Row { from } => (seeds::sample_number(&experiment.seeds), from),
        _ => (seeds::of_game(&experiment.seeds, 0), 0),
    };
    let shown = if variant.balance.rules().earth.enabled { CROSS_SECTION_ROWS } else { 0 };
    for (index, row) in (from..=u64::MAX).zip(Earth::from_row(&variant.setup(seed), from)).take(shown) {
        rows.cells(&variant.prefix).wholes([seed, index]).text(&row.to_string()).end();
    }
}

impl Tally {
    /// A share of the runs. Its interval counts a whole campaign as one trial, which errs on the wide side.
    fn share(&self, runs: u64) -> Estimate {
        let (share, units) = (runs as f64 / self.runs as f64, self.ends[0].n());
        if units < 2 { Estimate::without_interval(share) } else { Estimate::wilson(share, units as f64) }
    }

    fn write_summary(&self, variant: &Variant, verdicts: &[(f64, bool)], rows: &mut Rows) {
        for ((name, ratio, sums), &verdict) in self.metrics.iter().zip(verdicts) {
            sums.estimate(ratio.is_share()).write(rows.cells(&variant.prefix).word(name).whole(sums.n()));
            let percentiles = if let Ratio::Mean(number) = ratio {
                self.numbers[*number as usize].percentiles([10, 50, 90])
            } else {
                [None; 3]
            };
            percentiles.into_iter().for_each(|value| {
                _ = if let Some(value) = value { rows.whole(value) } else { rows.word("") }
            });
            write_verdict(sums.difference(ratio.is_share()).0.write(rows), verdict);
        }
    }

    fn write_depth(&self, variant: &Variant, unit: Unit, rows: &mut Rows) {
        for ((row, totals), squares) in (0..).zip(&self.depth).zip(&self.depth_squares) {
            let total = |fact: RowFact| totals[fact as usize] as f64;
            rows.cells(&variant.prefix).wholes([row, totals[RowFact::Revealed as usize]]);
            let mined = self.share(totals[RowFact::Mined as usize]);
            rows.number(total(RowFact::Revealed) / self.runs as f64).number(mined.value);
            ROW_RATIOS.into_iter().fold(&mut *rows, |rows, (_, a, b)| rows.number(total(a) / total(b)));
            // The runs of one campaign are not independent, so campaigns get no interval here.
            let n = if unit.is_career() { f64::NAN } else { total(RowFact::Revealed) };
            for (fact, &squares) in LOOT.into_iter().zip(squares) {
                let mean = total(fact) / n;
                let variance = (squares as f64 / n - mean * mean).max(0.0) / (n - 1.0);
                let Estimate { low, high, .. } = Estimate::student(mean, variance, n);
                rows.number(low).number(high);
            }
            rows.number(mined.low).number(mined.high).end();
        }
    }

    fn write_endings(&self, variant: &Variant, rows: &mut Rows) {
        for (sums, end) in self.ends.iter().zip(End::ALL).filter(|(_, end)| **end != End::Stopped) {
            sums.estimate(true)
                .write(rows.cells(&variant.prefix).word(end.name()).whole(sums.totals()[0] as u64))
                .end();
        }
    }
}

/// Bins of a round width that all variants share.
struct Bins {
    number: Number,
    width: u64,
    first: u64,
    last: u64,
}

impl Bins {
    fn across(tallies: &[Tally], number: Number) -> Option<Self> {
        let ends = |tally: &Tally| {
            let sorted = tally.numbers[number as usize].sorted();
            Some((sorted.first()?.0, sorted.last()?.0))
        };
        let (least, most) = tallies.iter().filter_map(ends).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let mut widths = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let width = widths.find(|width| most / width - least / width < HISTOGRAM_BINS)?;
        Some(Self { number, width, first: least / width, last: most / width })
    }

    fn write(&self, tally: &Tally, variant: &Variant, rows: &mut Rows) {
        let mut counts = [0; HISTOGRAM_BINS as usize];
        tally.numbers[self.number as usize]
            .sorted()
            .into_iter()
            .for_each(|(value, n)| counts[(value / self.width - self.first) as usize] += n);
        for (from, runs) in (self.first..=self.last).map(|bin| bin * self.width).zip(counts) {
            rows.cells(&variant.prefix).word(self.number.name()).wholes([
                from,
                from.saturating_add(self.width - 1),
                runs,
            ]);
            tally.share(runs).write(rows).end();
        }
    }
}
