//! How runs end, and what they come to.

use bottomwell_core::End;
use bottomwell_results::{
    Metric, Number,
    rows::{Bin, PickKind},
};
use serde::Serialize;

use crate::{
    blocks::{Block, Chart, Section},
    chart::{Ruler, Shape, Stack, lines, stacks},
    claims::{Claim, ClaimKind, Condition, Instance, Scope, Statement, Weight, worst_case},
    view::{ExperimentView, VariantView},
    words::{Measured, percent, plain},
};

/// The colour of each way to end, in the order of [`End::ALL`].
const COLOURS: [usize; End::ALL.len()] = [0, 2, 3, 1, 5, 4];

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let top_outs = |variant: &VariantView<'a>| {
        let condition = TopOuts { share: variant.figure(&Metric::TopOutRate)? };
        Some(Instance {
            scope: Scope::of(experiment, variant),
            condition,
            game: variant.game(PickKind::TopOut, ""),
        })
    };
    let findings = [worst_case(experiment, Weight::Concern, top_outs), average_run(experiment)];
    Section {
        is_folded: true,
        findings: findings.into_iter().flatten().collect(),
        lead: vec![pay(experiment)],
        details: vec![Block::Charts(vec![endings(experiment), pay(experiment)])],
        ..Section::new("runs", "Runs")
    }
}

/// It holds if most runs top out.
#[derive(Serialize)]
struct TopOuts {
    share: Measured,
}

impl Statement for TopOuts {
    const KIND: ClaimKind = ClaimKind::TopOuts;

    fn words(&self) -> String {
        format!("{} of runs top out.", self.gist())
    }
}

impl Condition for TopOuts {
    fn is_sure(&self) -> bool {
        self.share.interval.is_some_and(|(low, _)| low > 0.5)
    }

    fn is_likely(&self) -> bool {
        self.share.value >= 0.5
    }

    fn severity(&self) -> f64 {
        self.share.value
    }

    fn gist(&self) -> String {
        percent(self.share.value)
    }
}

#[derive(Serialize)]
struct AverageRun {
    money: f64,
    depth: f64,
    ore_per_min: f64,
    coins_per_min: f64,
}

impl Statement for AverageRun {
    const KIND: ClaimKind = ClaimKind::AverageRun;

    fn words(&self) -> String {
        let [money, depth, ore, coins] =
            [self.money, self.depth, self.ore_per_min, self.coins_per_min].map(plain);
        format!(
            "an average run pays {money} and digs {depth} rows, mining {ore} ore and {coins} coins a minute."
        )
    }
}

/// That of the first variant. Careers have an overview of their own, and a comparison has its table.
fn average_run(experiment: &ExperimentView<'_>) -> Option<Claim> {
    let variant = experiment
        .variants
        .first()
        .filter(|_| !experiment.has_careers() && experiment.naming.side.is_none())?;
    let figure = |metric| Some(variant.figure(&metric)?.value);
    let run = AverageRun {
        money: figure(Metric::Mean(Number::Money))?,
        depth: figure(Metric::Mean(Number::Depth))?,
        ore_per_min: figure(Metric::PerMinute(Number::Ore))?,
        coins_per_min: figure(Metric::PerMinute(Number::Coins))?,
    };
    Some(
        Claim::new(Weight::Note, Scope::of(experiment, variant), &run)
            .shown_by(variant.game(PickKind::Typical, "")),
    )
}

fn endings(experiment: &ExperimentView<'_>) -> Chart {
    let ends: Vec<_> = End::ALL.iter().map(|end| end.name()).zip(COLOURS).collect();
    let stack = |variant: &VariantView<'_>| {
        let share = |&(end, _): &(&str, usize)| {
            Measured::of(variant.figures.endings.iter().find(|row| row.end == end)?.rate)
        };
        let shares = ends.iter().map(|end| share(end).unwrap_or(Measured { value: 0.0, interval: None }));
        (!variant.figures.endings.is_empty())
            .then(|| Stack { label: variant.name.clone(), shares: shares.collect() })
    };
    let all: Vec<_> = experiment.charted().iter().filter_map(stack).collect();
    let note = "“block out”, “lock out” and “buried” are the ways to top out.";
    let drawing = stacks(Ruler::share("share of runs"), &ends, &all);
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
