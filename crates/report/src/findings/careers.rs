//! Findings about careers.

use bottomwell_results::rows::{Economy, MilestoneKind, PickKind};

use super::{Said, and_others};
use crate::{
    data::{ExperimentView, VariantView, known},
    names::milestone_name,
    words::{listed, percent, plain},
};

/// Nothing is being bought in a run after which fewer careers than this buy, this many runs running.
const IDLE_RATE: f64 = 0.1;
const IDLE_RUNS: usize = 3;
/// Income is flat if its most is within this factor of its least, for this many runs.
const FLAT_WITHIN: f64 = 1.25;
const FLAT_RUNS: usize = 8;
/// A goal is in doubt if fewer careers than this get there.
const SURE_RATE: f64 = 0.9;

fn about(data: &ExperimentView<'_>, variant: &VariantView<'_>, text: String, cases: usize) -> Said {
    Said { text: text + &and_others(cases), game: data.watch_command(variant, PickKind::Typical, "") }
}

fn shoppers<'a>(data: &'a ExperimentView<'a>) -> impl Iterator<Item = &'a VariantView<'a>> {
    data.variants
        .iter()
        .filter(|variant| !variant.figures.economy.is_empty() && variant.value_on("policy") != "none")
}

/// The mean is this near to the whole tree only if nine careers in ten own it.
fn owns_all(run: &Economy, skills: u64) -> bool {
    run.skills_owned.value >= skills as f64 - IDLE_RATE
}

/// The longest stretch without purchases in which careers own everything, and the longest in which they do not.
pub(super) fn idle_stretches<'a>(data: &'a ExperimentView<'a>) -> Vec<Said> {
    let longest = |is_done: bool| {
        let cases: Vec<_> =
            shoppers(data).filter_map(|it| Some((it, longest_idle_stretch(it, is_done)?))).collect();
        let (variant, stretch) = cases.iter().max_by_key(|(_, stretch)| stretch.len())?;
        let last = &stretch[stretch.len() - 1];
        let when = format!("from run {} to run {} in “{}”", stretch[0].run, last.run, variant.name);
        let text = if is_done {
            format!("There is nothing to buy {when}: at least 90% of careers own the whole tree.")
        } else {
            format!(
                "Buying stops {when}: under {} of careers buy after any of those runs. By the last they own {} of {} skills, and {}.",
                percent(IDLE_RATE),
                plain(last.skills_owned.value),
                variant.ranks_in_tree(),
                why_not(variant, last)
            )
        };
        Some(about(data, variant, text, cases.len()))
    };
    [true, false].into_iter().filter_map(longest).collect()
}

fn longest_idle_stretch<'a>(variant: &VariantView<'a>, is_done: bool) -> Option<&'a [Economy]> {
    let skills = variant.ranks_in_tree();
    let is_idle = |run: &Economy| run.bought_rate.value < IDLE_RATE && owns_all(run, skills) == is_done;
    let stretches = variant.figures.economy.chunk_by(|a, b| is_idle(a) == is_idle(b));
    stretches.filter(|runs| is_idle(&runs[0]) && runs.len() >= IDLE_RUNS).max_by_key(|runs| runs.len())
}

fn why_not(variant: &VariantView<'_>, last: &Economy) -> String {
    let skills = variant.skills();
    let policy = variant.value_on("policy");
    let mut reasons = vec!["cannot afford the next"];
    if skills.iter().any(|skill| skill["requires_walls"].is_array()) {
        reasons.push("have yet to break the wall that it needs");
    }
    if policy.contains('+') || skills.iter().any(|skill| skill["id"] == *policy) {
        reasons.push("have bought all on their list");
    }
    let whole_tree = variant.figures.milestone(MilestoneKind::Goal, "all_skills");
    let some_are_done =
        whole_tree.is_some_and(|row| row.run_p10.value <= last.run as f64 || row.reached_rate.value > 0.0);
    format!("{}{}", if some_are_done { "those who lack any " } else { "" }, reasons.join(", or "))
}

/// The longest stretch of runs in which income hardly moves, while there is still something to buy.
pub(super) fn plateau<'a>(data: &'a ExperimentView<'a>) -> Option<Said> {
    let cases: Vec<_> =
        shoppers(data).filter_map(|variant| Some((variant, longest_plateau(variant)?))).collect();
    let (variant, runs) = cases.iter().max_by_key(|(_, runs)| runs.len())?;
    let [least, most] = extremes(runs).map(plain);
    let pay = if least == most { least } else { format!("{least} to {most}") };
    let [from, to] = [0, runs.len() - 1].map(|index| runs[index].run);
    let text = format!("Income is flat from run {from} to run {to} in “{}”: a run pays {pay}.", variant.name);
    Some(about(data, variant, text, cases.len()))
}

fn extremes(runs: &[Economy]) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| runs.iter().map(|run| run.money.value).reduce(pick).unwrap_or(f64::NAN))
}

fn longest_plateau<'a>(variant: &VariantView<'a>) -> Option<&'a [Economy]> {
    let skills = variant.ranks_in_tree();
    let all = &variant.figures.economy;
    let shopping =
        &all[..all.iter().position(|run| owns_all(run, skills)).map_or(all.len(), |index| index + 1)];
    let is_flat = |runs: &[Economy]| matches!(extremes(runs), [least, most] if most <= FLAT_WITHIN * least);
    let mut longest = &shopping[..0];
    for start in 0..shopping.len() {
        while let Some(longer) = shopping.get(start..=start + longest.len()).filter(|runs| is_flat(runs)) {
            longest = longer;
        }
    }
    (longest.len() >= FLAT_RUNS).then_some(longest)
}

/// For each goal that many careers never get to.
pub(super) fn unfinished<'a>(data: &'a ExperimentView<'a>) -> Vec<Said> {
    let worst = |id: &str| {
        let rate = |variant: &VariantView<'_>| {
            known(variant.figures.milestone(MilestoneKind::Goal, id)?.reached_rate.value)
        };
        let wanted = |variant: &&VariantView<'_>| id == "all_walls" || variant.value_on("policy") != "none";
        let cases: Vec<_> = data
            .variants
            .iter()
            .filter(wanted)
            .filter_map(|it| Some((it, rate(it).filter(|rate| *rate < SURE_RATE)?)))
            .collect();
        let &(variant, rate) = cases.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let who = if rate == 0.0 { "No career".into() } else { format!("Only {} of careers", percent(rate)) };
        let text = format!(
            "{who} of “{}” {} to {} within {} runs.",
            variant.name,
            if rate == 0.0 { "gets" } else { "get" },
            milestone_name(&data.experiment.data, id),
            variant.figures.economy.len()
        );
        Some(about(data, variant, text, cases.len()))
    };
    ["all_walls", "all_skills"].into_iter().filter_map(worst).collect()
}

pub(super) fn overview(data: &ExperimentView<'_>) -> Option<Said> {
    const GOALS: [(&str, &str); 3] = [
        ("first_skill", "buys a first skill after run"),
        ("all_walls", "breaks the last wall in run"),
        ("all_skills", "owns the tree after run"),
    ];
    let variant = data.variants.first()?;
    let clause = |(id, words): (&str, &str)| {
        let run = known(variant.figures.milestone(MilestoneKind::Goal, id)?.run_p50.value)?;
        Some(format!("{words} {}", plain(run)))
    };
    let reached: Vec<_> = GOALS.into_iter().filter_map(clause).collect();
    let text = format!("The median career of “{}” {}.", variant.name, listed(&reached, 3));
    (!reached.is_empty()).then(|| about(data, variant, text, 1))
}
