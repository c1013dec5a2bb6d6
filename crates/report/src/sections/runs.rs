//! How runs end, and what they come to.

use bottomwell_results::rows::Bin;
use maud::Markup;

use super::{ShownExperiment, grid};
use crate::{
    chart::{Axis, Shape, Stack, figure, lines, stacks},
    data::VariantView,
    words::Measured,
};

/// The ways to end, with their colours.
const ENDS: [(&str, usize); 4] = [("time_up", 0), ("piece_limit", 2), ("block_out", 3), ("lock_out", 1)];

pub(super) fn outcomes(shown: &ShownExperiment<'_>) -> Markup {
    grid([endings(shown), pay(shown)])
}

fn endings(shown: &ShownExperiment<'_>) -> Markup {
    let stack = |variant: &VariantView<'_>| {
        let share = |(end, _): (&str, usize)| {
            Measured::of(variant.figures.endings.iter().find(|row| row.end == end)?.rate)
        };
        Some(Stack {
            label: variant.name.clone(),
            shares: ENDS.into_iter().map(share).collect::<Option<_>>()?,
        })
    };
    let all: Vec<_> = shown.variants.iter().filter_map(stack).collect();
    let note = "“block out” and “lock out” are the two ways to top out.";
    figure(
        "How runs end",
        note,
        &shown.source("endings", "rate", ""),
        stacks(Axis::share("share of runs"), &ENDS, &all),
    )
}

pub(super) fn pay(shown: &ShownExperiment<'_>) -> Markup {
    let point =
        |bin: &Bin| (bin.metric == "money").then(|| ((bin.from as f64).midpoint(bin.to as f64), bin.rate));
    let all = shown.lines(|figures| &figures.distributions, point);
    let chart = lines(
        Axis::new("money a run").tight(),
        Axis::share("share of runs in each bin"),
        Shape::Straight,
        all,
    );
    let source = shown.source("distributions", "rate", "metric=money");
    figure("What runs pay", "", &source, chart)
}
