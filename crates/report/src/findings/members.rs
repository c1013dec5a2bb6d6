//! Findings about how much the choice of model matters.

use bottomwell_results::rows::PickKind;

use super::{Said, and_others};
use crate::{
    change::{Change, changes_of},
    data::{ExperimentView, Member, VariantView, distinct},
    names::metric_name,
    words::{listed, plain},
};

const MOST_DISAGREEMENTS: usize = 6;
const MOST_NAMES: usize = 4;

/// For each comparison in which something surely rose for one member and surely fell for another.
pub(super) fn disagreements(data: &ExperimentView<'_>) -> Vec<String> {
    let mut found: Vec<_> = data
        .compared()
        .into_iter()
        .filter_map(|(variant, baseline)| disagreement(data, variant, baseline))
        .collect();
    if found.len() > MOST_DISAGREEMENTS {
        let more = found.split_off(MOST_DISAGREEMENTS - 1).len();
        found.push(format!("Members disagree about {more} more variants."));
    }
    found
}

fn disagreement(
    data: &ExperimentView<'_>,
    variant: &VariantView<'_>,
    baseline: &VariantView<'_>,
) -> Option<String> {
    // Against another player, members differ by being different players, which is no news.
    if variant.player() != baseline.player() {
        return None;
    }
    let mut changes: Vec<(&str, Change)> = Vec::new();
    for member in &variant.members {
        changes.extend(changes_of(&member.figures).into_iter().map(|change| (member.name.as_str(), change)));
    }
    changes.sort_by_key(|(_, change)| change.rank());
    let moved = |metric: &str, is_rise: bool| -> Vec<String> {
        let that_way =
            changes.iter().filter(|(_, it)| it.metric == metric && (it.difference.value > 0.0) == is_rise);
        that_way.map(|(member, change)| format!("{member} ({})", change.size())).collect()
    };
    let mut disputed = distinct(changes.iter().map(|(_, change)| change.metric.as_str()));
    disputed.retain(|metric| !moved(metric, true).is_empty() && !moved(metric, false).is_empty());

    let (metric, others) = disputed.split_first()?;
    let [rises, falls] = [true, false].map(|is_rise| listed(&moved(metric, is_rise), MOST_NAMES));
    let named = |metric: &&str| metric_name(&data.experiment.data, metric);
    let metric = named(metric);
    let others: Vec<_> = others.iter().map(named).collect();
    let also = if others.is_empty() {
        String::new()
    } else {
        format!(" They also disagree on {}.", listed(&others, 3))
    };
    Some(format!(
        "Members disagree about “{}”: against “{}”, {metric} rises for {rises} but falls for {falls}.{also}",
        variant.name, baseline.name
    ))
}

/// For each wall that is the first which some member never breaks.
pub(super) fn never_past(data: &ExperimentView<'_>) -> Vec<Said> {
    let stops =
        data.variants.iter().flat_map(|it| it.members.iter().filter_map(|member| first_unbroken(it, member)));
    distinct(stops).into_iter().filter_map(|wall| never_past_wall(data, wall)).collect()
}

fn first_unbroken<'a>(variant: &VariantView<'_>, member: &'a Member) -> Option<&'a str> {
    let mut walls = member.figures.wall_summary.iter().filter(|row| variant.has_standing(&row.wall));
    walls.find(|row| row.n > 0 && row.broken == 0).map(|row| row.wall.as_str())
}

fn never_past_wall(data: &ExperimentView<'_>, wall: &str) -> Option<Said> {
    let stopped = |variant: &VariantView<'_>| -> Vec<String> {
        let tries = |member: &Member| {
            let row = member.figures.wall(wall).filter(|_| first_unbroken(variant, member) == Some(wall))?;
            Some(format!(
                "{} (reached in {} of {} runs)",
                member.name,
                plain(row.reached as f64),
                plain(row.n as f64)
            ))
        };
        variant.members.iter().filter_map(tries).collect()
    };
    let cases: Vec<_> =
        data.variants.iter().map(|it| (it, stopped(it))).filter(|(_, who)| !who.is_empty()).collect();
    let (variant, who) = cases.first()?;
    let text = format!(
        "In “{}”, {} never {} past {}.{}",
        variant.name,
        listed(who, MOST_NAMES),
        if who.len() == 1 { "gets" } else { "get" },
        data.name_of("walls", wall),
        and_others(cases.len())
    );
    Some(Said { text, game: data.watch_command(variant, PickKind::Stall, wall) })
}

/// How far apart the first crowd's members are in what they earn.
pub(super) fn span(data: &ExperimentView<'_>) -> Option<String> {
    let variant = data.variants.iter().find(|variant| !variant.members.is_empty())?;
    let money = |member: &Member| Some((member.figures.metric("money")?.mean.value, member.name.clone()));
    let mut means: Vec<_> =
        variant.members.iter().filter_map(money).filter(|(mean, _)| mean.is_finite()).collect();
    means.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(least, lowest), .., (most, highest)] = &means[..] else { return None };
    Some(format!(
        "Within “{}”, a run pays from {} for {lowest} to {} for {highest}. The members are models, and no interval allows for that.",
        variant.name,
        plain(*least),
        plain(*most)
    ))
}
