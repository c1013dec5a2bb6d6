//! How runs end, and what they come to.

use bottomwell_results::{
    Metric, Number,
    rows::{Bin, PickKind},
};

use super::parts::{Instance, worst_case};
use crate::{
    blocks::{Block, Chart, Claim, Section, Weight},
    chart::{Ruler, Shape, Stack, lines, stacks},
    view::{ExperimentView, VariantView},
    words::{Measured, capitalised, percent, plain},
};

/// The ways to end, with their colours.
const ENDS: [(&str, usize); 5] =
    [("time_up", 0), ("piece_limit", 2), ("block_out", 3), ("lock_out", 1), ("buried", 4)];

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let findings = worst_case(experiment, |variant| top_outs(experiment, variant))
        .into_iter()
        .chain(overview(experiment));
    Section {
        is_folded: true,
        findings: findings.collect(),
        lead: vec![pay(experiment)],
        details: vec![Block::Charts(vec![endings(experiment), pay(experiment)])],
        ..Section::new("runs", "Runs")
    }
}

fn top_outs(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Option<Instance> {
    let rate = variant.figure(&Metric::TopOutRate).filter(|rate| rate.low() > 0.5)?.value;
    let runs = if experiment.has_careers() { "the runs of its careers" } else { "its runs" };
    let text = format!(
        "{} tops out in {} of {runs}{}.",
        capitalised(&variant.who()),
        percent(rate),
        variant.setting
    );
    let claim = Claim::new(Weight::Concern, text).shown_by(variant.game(PickKind::TopOut, ""));
    Some(Instance { claim, gist: percent(rate), severity: rate })
}

/// The mean run of the first variant. Careers have an overview of their own.
fn overview(experiment: &ExperimentView<'_>) -> Option<Claim> {
    let variant = experiment.judged().find(|_| !experiment.has_careers())?;
    let figure = |metric| Some(plain(variant.figure(&metric)?.value));
    let text = format!(
        "For {}, an average run pays {} and digs {} rows, mining {} ore and {} coins a minute.",
        variant.whom(),
        figure(Metric::Mean(Number::Money))?,
        figure(Metric::Mean(Number::Depth))?,
        figure(Metric::PerMinute(Number::Ore))?,
        figure(Metric::PerMinute(Number::Coins))?
    );
    Some(Claim::note(text).shown_by(variant.game(PickKind::Typical, "")))
}

fn endings(experiment: &ExperimentView<'_>) -> Chart {
    let stack = |variant: &VariantView<'_>| {
        let share = |(end, _): (&str, usize)| {
            Measured::of(variant.figures.endings.iter().find(|row| row.end == end)?.rate)
        };
        let shares = ENDS.map(|end| share(end).unwrap_or(Measured { value: 0.0, interval: None }));
        (!variant.figures.endings.is_empty())
            .then(|| Stack { label: variant.name.clone(), shares: shares.into() })
    };
    let all: Vec<_> = experiment.charted().iter().filter_map(stack).collect();
    let note = "“block out”, “lock out” and “buried” are the ways to top out.";
    let drawing = stacks(Ruler::share("share of runs"), &ENDS, &all);
    Chart::new("How runs end", note, experiment.source("endings", "rate", ""), drawing)
}

fn pay(experiment: &ExperimentView<'_>) -> Chart {
    let point = |bin: &Bin| {
        (bin.metric == Number::Money).then(|| ((bin.from as f64).midpoint(bin.to as f64), bin.rate))
    };
    let all = experiment.lines(|figures| &figures.distributions, point);
    let drawing = lines(
        Ruler::new("money a run").tight(),
        Ruler::share("share of runs in each bin"),
        Shape::Straight,
        all,
    );
    Chart::new("What runs pay", "", experiment.source("distributions", "rate", "metric=money"), drawing)
}
