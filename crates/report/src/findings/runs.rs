//! Findings about single runs and walls.

use bottomwell_results::rows::{MilestoneKind, PickKind};

use super::{Said, and_others};
use crate::{
    data::{ExperimentView, Measured, VariantView},
    words::{percent, plain},
};

/// A wall stalls a player who surely breaks it less often than this, having reached it;
const STALL_RATE: f64 = 0.25;
/// or, in a campaign, in fewer careers than this.
const STALL_CAREERS: f64 = 0.5;
/// With fewer meetings, or fewer pieces in each, runs merely came to the wall late.
const STALL_MEETINGS: u64 = 30;
const STALL_PIECES: f64 = 15.0;

pub(super) fn stalls(data: &ExperimentView<'_>) -> Vec<Said> {
    data.walls_met().into_iter().filter_map(|wall| stall_at(data, wall)).collect()
}

fn stall_at(data: &ExperimentView<'_>, wall: &str) -> Option<Said> {
    let rate_if_stalled = |variant: &VariantView<'_>| {
        let row = variant.figures.wall(wall)?;
        let was_tried = row.reached >= STALL_MEETINGS && row.pieces_at_wall.value >= STALL_PIECES;
        let (rate, limit) = if data.is_campaign() {
            (variant.figures.milestone(MilestoneKind::Wall, wall)?.reached_rate, STALL_CAREERS)
        } else {
            (row.break_rate_if_reached, STALL_RATE)
        };
        Measured::of(rate).filter(|rate| was_tried && rate.high() < limit)
    };
    let cases: Vec<_> =
        data.variants.iter().filter_map(|variant| Some((variant, rate_if_stalled(variant)?))).collect();
    let (variant, rate) = cases.iter().min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;

    let name = data.name_of("walls", wall);
    let player = variant.player();
    let place = if variant.name == player { String::new() } else { format!(" in “{}”", variant.name) };
    let who =
        if variant.members.is_empty() { format!("the {player} player") } else { format!("“{player}”") };
    let whose =
        if data.is_campaign() { "of careers ever break it" } else { "of the runs that reach it break it" };
    let text =
        format!("{name} stalls {who}{place}: {} {whose}.{}", rate.spelt(percent), and_others(cases.len()));
    Some(Said { text, game: data.watch_command(variant, PickKind::Stall, wall) })
}

pub(super) fn top_outs(data: &ExperimentView<'_>) -> Option<Said> {
    let rate_if_most =
        |variant: &VariantView<'_>| variant.mean("top_out_rate").filter(|rate| rate.low() > 0.5);
    let cases: Vec<_> =
        data.variants.iter().filter_map(|variant| Some((variant, rate_if_most(variant)?))).collect();
    let (variant, rate) = cases.iter().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    let text = format!(
        "Most runs of “{}” end by topping out: {}.{}",
        variant.name,
        rate.spelt(percent),
        and_others(cases.len())
    );
    Some(Said { text, game: data.watch_command(variant, PickKind::TopOut, "") })
}

pub(super) fn overview(data: &ExperimentView<'_>) -> Option<Said> {
    let variant = data.variants.first()?;
    let label = &variant.name;
    let money = variant.mean("money")?.spelt(plain);
    let depth = plain(variant.mean("depth")?.value);
    let ore = plain(variant.mean("ore_per_min")?.value);
    let coins = plain(variant.mean("coins_per_min")?.value);
    let text = format!(
        "A run of “{label}” pays {money} and reaches depth {depth}, mining {ore} ore and {coins} coins a minute."
    );
    Some(Said { text, game: data.watch_command(variant, PickKind::Typical, "") })
}
