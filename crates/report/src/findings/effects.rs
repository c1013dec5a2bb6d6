//! What the variants, or the nudges, changed.

use bottomwell_results::Metric;
use itertools::Itertools;

use super::{Fact, Finding, Untold, at_most, fact::Crossing};
use crate::{
    data::{ExperimentView, VariantView},
    moved::weight,
    shift::Shift,
    standing::Standing,
    words::Measured,
};

/// Of more comparisons than this, only the weightiest few have a sentence.
const MOST_COMPARED: usize = 3;
const WEIGHTIEST: usize = 2;
const MOST_NUDGED: usize = 4;

/// Where half of the runs break the wall that a key moves most.
pub(super) fn halfway<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    let key = data.varied_keys().into_iter().exactly_one().ok().filter(|key| data.is_numeric(key))?;
    // A comparison draws no curves.
    if data.naming.side.is_some() {
        return None;
    }
    let moved = data.moved();
    let metric @ Metric::Wall(wall, _) = moved.first()? else { return None };
    let crossings =
        data.groups().into_iter().map(|it| (it.name.clone(), crossing(&it.points(key, metric)))).collect();
    Some(Finding::about(&data.variants[0], Fact::Halfway { wall: wall.clone(), key, crossings }, None))
}

/// Where a share first crosses a half. Nothing is known of the curve between the values that were played.
pub(crate) fn crossing(points: &[(f64, Measured)]) -> Crossing {
    let is_sure =
        |(_, share): &&(f64, Measured)| share.interval.is_some_and(|(low, high)| low > 0.5 || high < 0.5);
    let is_across =
        |(a, b): &(&(f64, Measured), &(f64, Measured))| (a.1.value - 0.5) * (b.1.value - 0.5) <= 0.0;
    if let Some((left, right)) = points.iter().filter(is_sure).tuple_windows().find(is_across) {
        return Crossing::Between(left.0, right.0);
    }
    match points.iter().min_by(|a, b| (a.1.value - 0.5).abs().total_cmp(&(b.1.value - 0.5).abs())) {
        Some(nearest) if !is_sure(&nearest) => Crossing::Near(nearest.0),
        nearest => Crossing::Never(nearest.map_or(f64::NAN, |(_, share)| share.value)),
    }
}

/// The findings about the variants that differ from their baselines, and then those about the rest.
pub(super) fn changes<'a>(data: &'a ExperimentView<'a>) -> [Vec<Finding<'a>>; 2] {
    if data.naming.side.is_some() {
        return [Vec::new(), Vec::new()];
    }
    // That better players and more skills earn more is no news, unless it is all that was asked.
    let is_expected = !data.experiment.name.is_empty()
        && data.naming.axes.iter().all(|axis| ["player", "skills"].contains(axis));
    let headlines = data.headlines();
    let must_be_steady = data.must_be_steady();
    let weighed = |(variant, baseline): (&'a VariantView<'a>, &'a VariantView<'a>)| {
        let sure = headlines
            .iter()
            .filter_map(|metric| Shift::of(metric, variant.figures))
            .filter(|it| it.comparison.is_change());
        let (weights, mut shifts): (Vec<_>, Vec<_>) = sure
            .map(|shift| (weight(&shift.metric, baseline, variant), shift))
            // A goal's weight is by its median, which may stay while its mean moves.
            .filter(|(weight, shift)| *weight > 0.0 || shift.metric.is_arrival())
            .sorted_by(|a, b| b.0.total_cmp(&a.0))
            .unzip();
        if shifts.is_empty() {
            shifts = lesser_shifts(variant);
        }
        let weight = if shifts.is_empty() { -1.0 } else { weights.first().copied().unwrap_or(0.0) };
        let fact = match Shift::first_unsettled(&must_be_steady, variant.figures) {
            Some(shift) if shifts.is_empty() => Fact::TooFewToTell { baseline, shift },
            _ => Fact::Changed { baseline, shifts },
        };
        (weight, Finding { is_expected, ..Finding::about(variant, fact, None) })
    };
    let (weights, mut told): (Vec<_>, Vec<_>) =
        data.compared().into_iter().map(weighed).sorted_by(|a, b| b.0.total_cmp(&a.0)).unzip();
    let changed = weights.partition_point(|weight| *weight >= 0.0);
    let mut rest = told.split_off(changed);
    if weights.len() > MOST_COMPARED {
        told.truncate(WEIGHTIEST);
        let unsettled = rest.iter().filter(|it| matches!(it.fact, Fact::TooFewToTell { .. })).count();
        let fact = Fact::HowManyChanged { changed, unsettled, compared: weights.len() };
        rest =
            vec![Finding { is_expected: is_expected || changed == weights.len(), ..Finding::general(fact) }];
    }
    [told, rest]
}

/// What moved, in a variant where none of the headlines did.
fn lesser_shifts(variant: &VariantView<'_>) -> Vec<Shift> {
    let waits = variant.figures.milestones.iter().map(|row| Shift::of_milestone(row, variant.figures));
    let waits = waits.filter(|shift| shift.comparison.is_change());
    waits.chain(Shift::all_sure(variant.figures)).collect()
}

pub(super) fn strongest_keys<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let finding = |variant: &'a VariantView<'a>| {
        let rows = &variant.figures.sensitivity;
        let keys =
            rows.iter().filter(|row| row.changed == Some(true)).map(|row| row.key.as_str()).take(3).collect();
        let is_unsettled = rows.iter().any(|row| data.standing_of(row) == Standing::Unsettled);
        Some(Finding::about(
            variant,
            Fact::StrongestKeys { metric: &rows.first()?.metric, keys, is_unsettled },
            None,
        ))
    };
    at_most(data.judged().filter_map(finding).collect(), MOST_NUDGED, Untold::Nudged)
}
