//! What the variants moved, in the order of the ranking.

use std::collections::HashSet;

use bottomwell_results::{Axis, Metric, MilestoneMeasure, milestone_name};
use itertools::Itertools;

use super::members;
use crate::{
    blocks::{Block, Cell, Claim, Section, Table, Weight},
    moves::{Move, reached_share, value_in_words},
    view::{ExperimentView, ResultView, VariantView},
    words::{capitalised, counted, percent, spelling_of},
};

pub(super) const TITLE: &str = "What moved";
/// Of more comparisons than this, only the two weightiest have a sentence.
const MAX_TOLD: usize = 3;

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("moved", TITLE);
    let shifts = members::shifts(experiment);
    // A comparison has one table of what moved for all its experiments.
    if experiment.naming.side.is_some() {
        return Section { tables: shifts, ..section };
    }
    let mut moves = Move::ranked([experiment]);
    moves.retain(Move::is_sure);
    let pairs = experiment.pairs();
    let (title, header) = match pairs[..] {
        [[old, new]] => (
            format!("What moved from “{}” to “{}”", old.name, new.name),
            ["figure", "", "", "from", "to", "by"],
        ),
        _ => ("What moved most, by more than noise".into(), ["figure", "in", "against", "from", "to", "by"]),
    };
    let row = |it: &Move<'_>| {
        let [old, new] = it.pair;
        let names = [new.name.clone(), experiment.naming.name_beside(old.stored, new.stored)];
        let whose = names.map(|name| if pairs.len() > 1 { Cell::Text(name) } else { Cell::Missing });
        [Cell::Text(label(it))].into_iter().chain(whose).chain(from_to_by(it)).collect()
    };
    Section {
        findings: findings(experiment, &moves),
        tables: vec![table(&title, &header, &moves, 12, row)],
        details: vec![Block::Fold(
            "Every shift, for each player".into(),
            shifts.into_iter().map(Block::Table).collect(),
        )],
        ..section
    }
}

/// What got better and worse from the old design to the new one. It is empty for any other result.
pub(super) fn of_a_comparison<'a>(result: &'a ResultView<'a>) -> Table {
    let moves = if result.is_comparison() { Move::ranked(&result.experiments) } else { Vec::new() };
    let [old, new] = result.sides();
    let row = |it: &Move<'_>| {
        let name = &it.experiment.stored.name;
        let whose = it.experiment.name_on_both_sides(it.pair[1]);
        let whose = if result.experiments.len() > 1 { format!("{name}: {whose}") } else { whose };
        let judgement = match it.is_better() {
            Some(true) => Cell::Tag("better", Weight::Pass),
            Some(false) => Cell::Tag("worse", Weight::Fail),
            None => Cell::text(it.shift.standing.doubt()),
        };
        [Cell::Remarked(label(it), whose)].into_iter().chain(from_to_by(it)).chain([judgement]).collect()
    };
    let table = table("", &["what moved", old, new, "by", ""], &moves, 8, row);
    let key = "Better and worse are as a player would feel them: more pay, more walls broken, fewer top-outs, and less waiting.";
    if moves.iter().any(|it| it.is_better().is_some()) { table.with_note(key) } else { table }
}

/// The first `max` moves. Each figure is told for one variant before any is told for a second.
fn table(
    title: &str,
    header: &[&str],
    moves: &[Move<'_>],
    max: usize,
    row: impl Fn(&Move<'_>) -> Vec<Cell>,
) -> Table {
    let mut told = HashSet::new();
    let (firsts, repeats): (Vec<_>, Vec<_>) = moves.iter().partition(|it| told.insert(&it.shift.metric));
    let mut shown = [firsts, repeats].concat();
    let untold = shown.split_off(max.min(moves.len())).into_iter().filter(|it| it.is_sure()).count();
    let table = Table::new(title, header, shown.into_iter().map(row).collect());
    if untold > 0 {
        table.with_note(&format!("This leaves out {}.", counted(untold, "more change")))
    } else {
        table
    }
}

fn label(Move { shift, pair, .. }: &Move<'_>) -> String {
    capitalised(&shift.metric.label(pair[1].design))
}

fn from_to_by(Move { shift, pair, .. }: &Move<'_>) -> [Cell; 3] {
    let [from, to] = pair.map(|variant| Cell::Text(value_in_words(&shift.metric, variant.figures)));
    // A wait is shown by its median, but compared by its mean.
    let size = shift.size() + if shift.metric.is_arrival() { " on average" } else { "" };
    let by = match shift.range() {
        _ if shift.comparison.difference.value.is_nan() => Cell::Missing,
        Some(range) => Cell::Remarked(size, range),
        None => Cell::Text(size),
    };
    [from, to, by]
}

/// A sentence for each comparison or, if there are many, for the weightiest and one that counts them. The moves are sure.
fn findings<'a>(experiment: &'a ExperimentView<'a>, moves: &[Move<'a>]) -> Vec<Claim> {
    // That better players and more skills earn more is no news, unless it is all that was asked.
    let is_expected = !experiment.stored.name.is_empty()
        && experiment.naming.axes.iter().all(|axis| matches!(axis, Axis::Player | Axis::Skills));
    let weight = if is_expected { Weight::Note } else { Weight::Effect };
    let units = experiment.stored.unit.plural();

    let changed = moves.iter().map(|it| it.pair).unique_by(|[_, new]| new.place).collect_vec();
    let (pairs, mut unchanged) = (experiment.pairs().len(), experiment.pairs());
    unchanged.retain(|[_, new]| changed.iter().all(|[_, other]| other.place != new.place));

    let of_a_change = |&pair: &[&VariantView<'a>; 2]| {
        let clauses =
            moves.iter().filter(|it| it.pair[1].place == pair[1].place).take(2).map(clause).join(", and ");
        Claim::new(weight, format!("{} {clauses}.", step_in_words(experiment, pair)))
    };
    let of_no_change = |&[old, new]: &[&VariantView<'a>; 2]| {
        let Some(shift) = experiment.first_unsettled(new) else {
            return format!("{} moves nothing by more than noise.", step_in_words(experiment, [old, new]));
        };
        let doubt = shift
            .range()
            .map(|range| format!(" ({} may have moved by {range})", shift.metric.subject(new.design)));
        format!(
            "There are too few {units} to tell whether “{}” differs from “{}”{}.",
            new.name,
            old.name,
            doubt.unwrap_or_default()
        )
    };
    if pairs <= MAX_TOLD {
        let of_the_rest = unchanged.iter().map(|pair| Claim::new(weight, of_no_change(pair)));
        return changed.iter().map(of_a_change).chain(of_the_rest).collect();
    }
    let differ = if changed.len() == 1 { "differs" } else { "differ" };
    let mut count =
        format!("{} of {pairs} variants {differ} from the baseline by more than noise.", changed.len());
    if let unsettled @ 1.. =
        unchanged.iter().filter(|[_, new]| experiment.first_unsettled(new).is_some()).count()
    {
        count += &format!(" For {unsettled} of the rest there are too few {units} to tell.");
    }
    let count = Claim::new(if unchanged.is_empty() { Weight::Note } else { weight }, count);
    changed.iter().take(2).map(of_a_change).chain([count]).collect()
}

/// `raises money a run from 80 to 100`.
fn clause(Move { shift, pair, .. }: &Move<'_>) -> String {
    let (metric, design) = (&shift.metric, pair[1].design);
    let verb = if shift.is_rise() { "raises" } else { "lowers" };
    let ends = pair.map(|variant| variant.figure(metric).map(|figure| spelling_of(metric)(figure.value)));
    let reached = pair.map(|variant| reached_share(metric, variant.figures));
    match (ends, reached, metric) {
        ([Some(old), Some(new)], ..) if old != new => {
            let verb = if metric.is_arrival() { "moves" } else { verb };
            format!("{verb} {} from {old} to {new}", metric.subject(design))
        }
        // There is no median if most careers never get there.
        ([None, _] | [_, None], [Some(old), Some(new)], Metric::Milestone(id, _))
            if percent(old) != percent(new) =>
        {
            let share = Metric::Milestone(id.clone(), MilestoneMeasure::ReachedRate).subject(design);
            let verb = if new > old { "raises" } else { "lowers" };
            format!("{verb} {share} from {} to {}", percent(old), percent(new))
        }
        (.., Metric::Milestone(id, _)) => {
            format!("{verb} the average wait for {} ({})", milestone_name(design, id), shift.size())
        }
        _ => format!("{verb} {} slightly ({})", metric.subject(design), shift.size()),
    }
}

/// `For the crowd with no skills, changing Sinkhole HP from 14 to 28`: the step from a baseline to a variant.
pub(super) fn step_in_words<'a>(
    experiment: &ExperimentView<'a>,
    [old, new]: [&VariantView<'a>; 2],
) -> String {
    let naming = &experiment.naming;
    let differs = |axis: &Axis| naming.differ(axis, [old.stored, new.stored]);
    let setting = naming.setting(new.stored, |axis| !differs(axis));
    match naming.axes.iter().copied().filter(|axis| differs(axis)).collect_vec()[..] {
        [Axis::Player] => format!("Going from {} to {}{setting}", old.who(), new.who()),
        [axis @ Axis::Key(key)] => {
            let to = naming.key_parts(key).value(&new.value_on(axis));
            format!(
                "For {}{setting}, changing {} from {} to {to}",
                new.who(),
                naming.key(key),
                old.value_on(axis)
            )
        }
        _ => {
            let [from, to] = [old, new].map(|variant| naming.name(variant.stored, differs));
            format!("For {}{setting}, going from “{from}” to “{to}”", new.who())
        }
    }
}
