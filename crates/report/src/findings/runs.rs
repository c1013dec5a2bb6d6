//! Findings about single runs and walls.

use bottomwell_results::{
    Metric, Number,
    rows::{MilestoneKind, PickKind},
};

use super::{Fact, Finding, worst_case};
use crate::{data::ExperimentView, words::Measured};

/// A wall stalls a player who surely breaks it less often than this, having reached it.
const STALL_RATE: f64 = 0.25;
/// In a campaign, it stalls a player who surely breaks it in fewer careers than this.
const STALL_CAREERS: f64 = 0.5;
/// With fewer meetings, or fewer pieces in each, runs merely came to the wall late.
const STALL_MEETINGS: u64 = 30;
const STALL_PIECES: f64 = 15.0;

pub(super) fn stalls<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let is_of_careers = data.is_campaign();
    let worst = |wall: &'a str| {
        worst_case(data, |variant| {
            let row = variant.figures.wall(wall)?;
            let was_tried = row.reached >= STALL_MEETINGS && row.pieces_at_wall.value >= STALL_PIECES;
            let (rate, limit) = if is_of_careers {
                (variant.figures.milestone(MilestoneKind::Wall, wall)?.reached_rate, STALL_CAREERS)
            } else {
                (row.break_rate_if_reached, STALL_RATE)
            };
            let rate = Measured::of(rate).filter(|rate| was_tried && rate.high() < limit)?;
            let fact = Fact::Stall { wall, rate: rate.value, is_of_careers };
            Some((-rate.value, Finding::about(variant, fact, variant.example(PickKind::Stall, wall))))
        })
    };
    data.walls_met().into_iter().filter_map(worst).collect()
}

pub(super) fn top_outs<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    worst_case(data, |variant| {
        let rate = variant.figure(&Metric::TopOutRate).filter(|rate| rate.low() > 0.5)?;
        Some((
            rate.value,
            Finding::about(variant, Fact::TopOuts(rate.value), variant.example(PickKind::TopOut, "")),
        ))
    })
}

pub(super) fn overview<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    let variant = data.judged().next()?;
    let fact = Fact::MeanRun {
        money: variant.figure(&Metric::Mean(Number::Money))?.value,
        depth: variant.figure(&Metric::Mean(Number::Depth))?.value,
        ore: variant.figure(&Metric::PerMinute(Number::Ore))?.value,
        coins: variant.figure(&Metric::PerMinute(Number::Coins))?.value,
    };
    Some(Finding::about(variant, fact, variant.example(PickKind::Typical, "")))
}
