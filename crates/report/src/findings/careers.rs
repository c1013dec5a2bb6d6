//! Findings about careers.

use bottomwell_results::rows::{Economy, MilestoneKind, PickKind};

use super::{Fact, Finding, worst_case};
use crate::{
    data::{ExperimentView, VariantView, arrival},
    headlines::GOALS,
    words::known,
};

/// Nothing is being bought in a run after which fewer careers than this buy, this many runs running.
const IDLE_RATE: f64 = 0.1;
const IDLE_RUNS: usize = 3;
/// There must also be enough careers to rule out that this many buy.
const BUSY_RATE: f64 = 0.3;
/// Income is flat if its most is within this factor of its least, for this many runs.
const FLAT_WITHIN: f64 = 1.25;
const FLAT_RUNS: usize = 8;
/// Pay has fallen if it is surely less than this share of what it was.
const FALLEN: f64 = 2.0 / 3.0;
/// It has recovered at this share.
const RECOVERED: f64 = 0.9;
/// A goal is in doubt if surely fewer careers than this get there.
const SURE_RATE: f64 = 0.9;

/// The runs that all of a variant's careers play, unless they never shop.
fn shopping_runs<'a>(variant: &VariantView<'a>) -> Option<&'a [Economy]> {
    (!variant.figures.economy.is_empty() && variant.value_on("policy") != "none")
        .then(|| variant.figures.common_runs())
}

/// The mean is this near to the whole tree only if nine careers in ten own it.
fn owns_all(run: &Economy, ranks: u64) -> bool {
    run.skills_owned.value >= ranks as f64 - IDLE_RATE
}

/// The longest stretch without purchases in which careers own everything, and the longest in which they do not.
pub(super) fn idle_stretches<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let longest = |is_done: bool| {
        worst_case(data, |variant| {
            let all = shopping_runs(variant)?;
            let ranks = variant.ranks_in_tree();
            let is_idle = |run: &Economy| {
                let few_buy = run.bought_rate.value < IDLE_RATE && run.bought_rate.high < BUSY_RATE;
                few_buy && owns_all(run, ranks) == is_done
            };
            let stretches = all.chunk_by(|a, b| is_idle(a) == is_idle(b));
            let runs = stretches
                .filter(|runs| is_idle(&runs[0]) && runs.len() >= IDLE_RUNS)
                .max_by_key(|runs| runs.len())?;
            let fact = if is_done { Fact::NothingToBuy(runs) } else { buying_stops(variant, runs) };
            Some((runs.len() as f64, Finding::about(variant, fact, None)))
        })
    };
    [true, false].into_iter().filter_map(longest).collect()
}

fn buying_stops<'a>(variant: &VariantView<'_>, runs: &'a [Economy]) -> Fact<'a> {
    let skills = variant.skills();
    let policy = variant.value_on("policy");
    let whole_tree = variant.figures.milestone(MilestoneKind::Goal, "all_skills");
    Fact::BuyingStops {
        runs,
        ranks: variant.ranks_in_tree(),
        some_are_done: whole_tree.is_some_and(|row| row.reached_rate.value > 0.0),
        needs_walls: skills.iter().any(|skill| skill["requires_walls"].is_array()),
        follows_list: policy.contains('+') || skills.iter().any(|skill| skill["id"] == *policy),
    }
}

/// The longest stretch of runs in which income hardly moves, while there is still something to buy.
pub(super) fn plateau<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    let income =
        |run: &Economy| if data.counts_minutes() { run.income_per_min.value } else { run.money.value };
    let pay_in =
        |runs: &[Economy]| [f64::min, f64::max].map(|pick| runs.iter().map(income).fold(f64::NAN, pick));
    let is_flat = |runs: &&[Economy]| matches!(pay_in(runs), [least, most] if most <= FLAT_WITHIN * least);
    worst_case(data, |variant| {
        let all = shopping_runs(variant)?;
        let ranks = variant.ranks_in_tree();
        let shopping = all.split_inclusive(|run| owns_all(run, ranks)).next()?;
        let mut runs = &shopping[..0];
        for start in 0..shopping.len() {
            while let Some(longer) = shopping.get(start..=start + runs.len()).filter(is_flat) {
                runs = longer;
            }
        }
        let finding = Finding::about(variant, Fact::FlatIncome { runs, pay: pay_in(runs) }, None);
        (runs.len() >= FLAT_RUNS).then_some((runs.len() as f64, finding))
    })
}

/// The deepest fall in what a run pays, from one run of a career to a later one.
pub(crate) fn fall_in_pay<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    let from_walls = |run: &Economy| {
        Economy::SOURCES
            .iter()
            .zip(run.income)
            .find(|(source, _)| **source == "walls")
            .map_or(0.0, |(_, it)| it.value)
    };
    worst_case(data, |variant| {
        let runs = variant.figures.common_runs();
        let after_the_best_so_far = runs.iter().scan(runs.first()?, |peak, run| {
            *peak = if run.money.value > peak.money.value { run } else { peak };
            Some((*peak, run))
        });
        let kept = |(peak, run): &(&Economy, &Economy)| run.money.value / peak.money.value;
        let sure = after_the_best_so_far.filter(|(peak, run)| run.money.high < FALLEN * peak.money.low);
        let (peak, trough) = sure.min_by(|a, b| kept(a).total_cmp(&kept(b)))?;
        let back = runs
            .iter()
            .find(|run| run.run > trough.run && run.money.value >= RECOVERED * peak.money.value)
            .map(|it| it.run);
        let is_from_walls =
            from_walls(peak) - from_walls(trough) > (peak.money.value - trough.money.value) / 2.0;
        let fact = Fact::PayFalls { peak, trough, back, is_from_walls };
        Some((-kept(&(peak, trough)), Finding::about(variant, fact, None)))
    })
}

/// For each of the last two goals, if many careers never get to it.
pub(super) fn unfinished<'a>(data: &'a ExperimentView<'a>) -> [Option<Finding<'a>>; 2] {
    let worst = |goal: &'a str| {
        worst_case(data, |variant| {
            let reached = variant.figures.milestone(MilestoneKind::Goal, goal)?.reached_rate;
            let rate = known(reached.value)?;
            let is_wanted = goal == "all_walls" || shopping_runs(variant).is_some();
            let fact = Fact::Unfinished { goal, rate, length: variant.length() };
            // A career that stalls at any wall never breaks the last.
            let mut walls = variant.figures.wall_summary.iter().rev().filter(|_| goal == "all_walls");
            let example = walls.find_map(|row| variant.example(PickKind::Stall, &row.wall));
            (is_wanted && reached.high < SURE_RATE).then(|| (-rate, Finding::about(variant, fact, example)))
        })
    };
    [GOALS[1], GOALS[2]].map(worst)
}

pub(super) fn overview<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    let variant = data.judged().next()?;
    let medians = GOALS.map(|id| Some(variant.figure(&arrival(id, variant.figures))?.value));
    medians.iter().any(Option::is_some).then(|| Finding::about(variant, Fact::MedianCareer(medians), None))
}
