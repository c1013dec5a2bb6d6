//! Findings about careers.

use bottomwell_results::rows::{Economy, MilestoneKind};

use super::and_others;
use crate::{
    data::{Data, Variant, known},
    words::{listed, percent, plain},
};

/// Nothing is being bought in a run after which fewer careers than this buy, this many runs running.
const IDLE_RATE: f64 = 0.1;
const IDLE_RUNS: usize = 3;

pub(super) fn idle_stretch(data: &Data<'_>) -> Option<String> {
    let shoppers = data.variants.iter().filter(|variant| variant.value_on("policy") != "none");
    let cases: Vec<_> =
        shoppers.filter_map(|variant| Some((variant, longest_idle_stretch(variant)?))).collect();
    let (variant, stretch) = cases.iter().max_by_key(|(_, stretch)| stretch.len())?;

    let from = stretch[0].run;
    let to = stretch[stretch.len() - 1].run;
    let label = &variant.label;
    let share = percent(IDLE_RATE);
    let skills = variant.ranks_in_tree();
    let owned = stretch[0].skills_owned.value;
    let (what, why) = if owned > skills as f64 - 0.5 {
        ("There is nothing to buy", "they own the whole tree".into())
    } else {
        ("Buying stops", format!("they own {} of {skills} skills", plain(owned)))
    };
    let sentence = format!(
        "{what} from run {from} to run {to} in “{label}”: under {share} of careers buy anything, and {why}."
    );
    Some(sentence + &and_others(cases.len()))
}

fn longest_idle_stretch<'a>(variant: &Variant<'a>) -> Option<&'a [Economy]> {
    let is_idle = |run: &Economy| run.bought_rate.value < IDLE_RATE;
    let stretches = variant.figures.economy.chunk_by(|a, b| is_idle(a) == is_idle(b));
    stretches.filter(|runs| is_idle(&runs[0]) && runs.len() >= IDLE_RUNS).max_by_key(|runs| runs.len())
}

pub(super) fn overview(data: &Data<'_>) -> Option<String> {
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
    (!reached.is_empty())
        .then(|| format!("The median career of “{}” {}.", variant.label, listed(&reached, 3)))
}
