//! The economy of careers, and where it goes wrong.

mod charts;

use bottomwell_core::SkillTree;
use bottomwell_results::{
    Axis,
    rows::{Economy, MilestoneKind, PickKind},
};

use super::parts::{Instance, worst_case};
use crate::{
    blocks::{Claim, Section, Weight},
    view::{ExperimentView, VariantView},
    words::{capitalised, known, listed, percent, plain, spelling_of},
};

/// Nothing is being bought in a run after which fewer careers than this buy, for `IDLE_RUNS` runs running.
const IDLE_RATE: f64 = 0.1;
const IDLE_RUNS: usize = 3;
/// There must also be enough careers to rule out that this share of them buy.
const BUSY_RATE: f64 = 0.3;
/// Income is flat if its most is within this factor of its least, for `FLAT_RUNS` runs.
const FLAT_WITHIN: f64 = 1.25;
const FLAT_RUNS: usize = 8;
/// Pay has fallen if it is surely less than this share of what it was.
const FALLEN: f64 = 2.0 / 3.0;
/// It has recovered at this share.
const RECOVERED: f64 = 0.9;
/// A goal is in doubt if surely fewer careers than this get there.
const SURE_RATE: f64 = 0.9;

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("careers", "Careers");
    if !experiment.has_careers() || !experiment.has_summary() {
        return section;
    }
    let fall = worst_case(experiment, fall_in_pay);
    let (lead, details) = charts::all(experiment, fall.is_some());
    let findings = [
        fall,
        worst_case(experiment, |variant| unfinished(experiment, variant, "all_walls")),
        worst_case(experiment, nothing_to_buy),
        worst_case(experiment, buying_stops),
        worst_case(experiment, plateau),
        worst_case(experiment, |variant| unfinished(experiment, variant, "all_skills")),
        experiment.judged().next().and_then(overview),
    ];
    Section { findings: findings.into_iter().flatten().collect(), lead, details, ..section }
}

/// The runs that all of a variant's careers play, unless they never shop.
fn shopping_runs<'a>(variant: &VariantView<'a>) -> Option<&'a [Economy]> {
    (variant.value_on(&Axis::Policy) != "none").then(|| variant.figures.common_runs())
}

/// How many times a career can buy a skill.
fn ranks_in_tree(variant: &VariantView<'_>) -> u64 {
    variant
        .design
        .tree()
        .skills()
        .iter()
        .filter(|skill| skill.id != SkillTree::START)
        .map(|skill| skill.ranks)
        .sum()
}

/// The mean is this near to the whole tree only if nine careers in ten own it.
fn owns_all(run: &Economy, ranks: u64) -> bool {
    run.skills_owned.value >= ranks as f64 - IDLE_RATE
}

/// A claim about some runs. `text` is given the words for them.
fn of_a_stretch(runs: &[Economy], text: impl Fn(&str) -> String) -> Instance {
    let gist = format!("from run {} to run {}", runs[0].run, runs[runs.len() - 1].run);
    Instance { claim: Claim::new(Weight::LesserConcern, text(&gist)), gist, severity: runs.len() as f64 }
}

/// The longest stretch without purchases in which careers own the whole tree, or in which they do not.
fn idle_stretch<'a>(variant: &VariantView<'a>, is_done: bool) -> Option<&'a [Economy]> {
    let ranks = ranks_in_tree(variant);
    let is_idle = |run: &Economy| {
        let few_buy = run.bought_rate.value < IDLE_RATE && run.bought_rate.high < BUSY_RATE;
        few_buy && owns_all(run, ranks) == is_done
    };
    let stretches = shopping_runs(variant)?.chunk_by(|a, b| is_idle(a) == is_idle(b));
    stretches.filter(|runs| is_idle(&runs[0]) && runs.len() >= IDLE_RUNS).max_by_key(|runs| runs.len())
}

fn nothing_to_buy(variant: &VariantView<'_>) -> Option<Instance> {
    let whom = variant.whom();
    let text = |during: &str| {
        format!("For {whom}, there is nothing to buy {during}: at least 90% of careers own the whole tree.")
    };
    Some(of_a_stretch(idle_stretch(variant, true)?, text))
}

fn buying_stops(variant: &VariantView<'_>) -> Option<Instance> {
    let runs = idle_stretch(variant, false)?;
    let (tree, policy) = (variant.design.tree(), variant.value_on(&Axis::Policy));
    let whole_tree = variant.figures.milestone(MilestoneKind::Goal, "all_skills");
    let those = if whole_tree.is_some_and(|row| row.reached_rate.value > 0.0) {
        "those that lack any"
    } else {
        "they"
    };
    let mut why = format!("{those} cannot afford the next");
    if tree.skills().iter().any(|skill| !skill.requires_walls.is_empty()) {
        why += ", or have yet to break the wall that it needs";
    }
    if policy.contains('+') || tree.get(&policy).is_some() {
        why += ", or have bought all on their list";
    }
    let owned =
        format!("{} of {} skills", plain(runs[runs.len() - 1].skills_owned.value), ranks_in_tree(variant));
    let (who, setting) = (capitalised(&variant.who()), &variant.setting);
    Some(of_a_stretch(runs, |during| {
        format!(
            "{who} all but stops buying {during}{setting}. By then its careers own {owned} on average, and {why}."
        )
    }))
}

/// The longest stretch of runs in which income hardly moves, while there is still something to buy.
fn plateau(variant: &VariantView<'_>) -> Option<Instance> {
    let range = |runs: &[Economy]| {
        [f64::min, f64::max].map(|pick| runs.iter().map(|run| run.income_per_min.value).fold(f64::NAN, pick))
    };
    let is_flat = |runs: &&[Economy]| matches!(range(runs), [least, most] if most <= FLAT_WITHIN * least);
    let ranks = ranks_in_tree(variant);
    let shopping = shopping_runs(variant)?.split_inclusive(|run| owns_all(run, ranks)).next()?;
    let mut runs = &shopping[..0];
    for start in 0..shopping.len() {
        while let Some(longer) = shopping.get(start..=start + runs.len()).filter(is_flat) {
            runs = longer;
        }
    }
    if runs.len() < FLAT_RUNS {
        return None;
    }
    let level = match range(runs).map(plain) {
        [least, most] if least == most => format!("at {least}"),
        [least, most] => format!("between {least} and {most}"),
    };
    Some(of_a_stretch(runs, |during| {
        format!("For {}, income hardly moves {during}: it stays {level} a minute.", variant.whom())
    }))
}

/// The deepest fall in what a run pays, from one run of a career to a later one.
fn fall_in_pay(variant: &VariantView<'_>) -> Option<Instance> {
    let runs = variant.figures.common_runs();
    let after_the_best_so_far = runs.iter().scan(runs.first()?, |peak, run| {
        *peak = if run.money.value > peak.money.value { run } else { peak };
        Some((*peak, run))
    });
    let kept = |(peak, run): &(&Economy, &Economy)| run.money.value / peak.money.value;
    let sure = after_the_best_so_far.filter(|(peak, run)| run.money.high < FALLEN * peak.money.low);
    let (peak, trough) = sure.min_by(|a, b| kept(a).total_cmp(&kept(b)))?;

    let [most, least] = [peak, trough].map(|run| plain(run.money.value));
    let mut text = format!(
        "For {}, a run’s pay falls from {most} in run {} to {least} in run {}",
        variant.whom(),
        peak.run,
        trough.run
    );
    let walls = Economy::SOURCES.iter().position(|source| *source == "walls")?;
    if peak.income[walls].value - trough.income[walls].value > (peak.money.value - trough.money.value) / 2.0 {
        text += ", mostly as walls pay less";
    }
    text += &match runs
        .iter()
        .find(|run| run.run > trough.run && run.money.value >= RECOVERED * peak.money.value)
    {
        Some(back) => format!(". It does not come near that again until run {}.", back.run),
        None if trough.run < runs.len() as u64 => {
            format!(". It does not come near that again by run {}.", runs.len())
        }
        None => ".".into(),
    };
    Some(Instance {
        claim: Claim::new(Weight::Concern, text),
        gist: format!("{most} to {least}"),
        severity: -kept(&(peak, trough)),
    })
}

/// If many careers never get to the goal `all_walls` or `all_skills`.
fn unfinished(experiment: &ExperimentView<'_>, variant: &VariantView<'_>, goal: &str) -> Option<Instance> {
    let reached = variant.figures.milestone(MilestoneKind::Goal, goal)?.reached_rate;
    let rate = known(reached.value).filter(|_| reached.high < SURE_RATE)?;
    let (weight, deed, game) = if goal == "all_walls" {
        // A career that stalls at any wall never breaks the last.
        let stall = variant
            .figures
            .wall_summary
            .iter()
            .rev()
            .find_map(|row| variant.game(PickKind::Stall, &row.wall));
        (Weight::Concern, "break the last wall", stall)
    } else {
        shopping_runs(variant)?;
        (Weight::LesserConcern, "buy the whole tree", None)
    };
    let share = if rate == 0.0 { "None".into() } else { format!("Only {}", percent(rate)) };
    let text = format!(
        "{share} of {}’s careers {deed} within {}{}.",
        variant.who(),
        experiment.stored.unit.length(),
        variant.setting
    );
    Some(Instance { claim: Claim::new(weight, text).shown_by(game), gist: percent(rate), severity: -rate })
}

fn overview(variant: &VariantView<'_>) -> Option<Claim> {
    let goals = [
        ("first_skill", "buys a first skill"),
        ("all_walls", "breaks the last wall"),
        ("all_skills", "owns the tree"),
    ];
    let done = |(goal, deed): (&str, &str)| {
        let metric = variant.figures.arrival(goal);
        Some(format!("{deed} after {}", spelling_of(&metric)(variant.figure(&metric)?.value)))
    };
    let deeds = listed(goals.into_iter().filter_map(done), 3);
    (!deeds.is_empty()).then(|| Claim::note(format!("For {}, the median career {deeds}.", variant.whom())))
}
