//! What `price` chose, and how that played.

use bottomwell_document::printable;
use bottomwell_results::{
    Figures,
    rows::{Price, SkillVerdict},
};
use itertools::Itertools;

use super::table::{captioned, or_dash, text_table};
use crate::{
    review::payback_in_words,
    words::{known, listed, plain},
};

/// A skill is named if it pays back this many times later than the median skill.
const SLOW: f64 = 3.0;
/// The rhythm is missed if the median career is this many purchases off it.
const MOST_ASTRAY: f64 = 2.0;

/// Each purchase, and the skills whose payback is out of line in the `confirmed` campaign.
pub fn prices_text(prices: &[Price], confirmed: &Figures) -> String {
    let row = |it: &Price| {
        let is_bought = confirmed.rank(&it.skill, it.rank).is_some_and(|it| it.is_bought);
        vec![
            name(it),
            it.old_cost.to_string(),
            it.cost.to_string(),
            plain(it.income),
            plain(it.run),
            or_dash(known(it.run_p50).map(plain)),
            payback_in_words(is_bought, it.verdict, it.payback_runs),
        ]
    };
    let header = ["skill", "was", "cost", "income", "wanted at", "bought at", "payback"];
    let table = text_table(&header, &prices.iter().map(row).collect::<Vec<_>>());
    let lines = out_of_line(prices).into_iter().chain(astray(prices));
    captioned("Prices: income, runs of the median career, and payback in runs", table)
        + &lines.map(|line| format!("{}\n", printable(&line))).collect::<String>()
}

fn name(price: &Price) -> String {
    if price.rank > 1 { format!("{} (rank {})", price.skill, price.rank) } else { price.skill.clone() }
}

fn out_of_line(prices: &[Price]) -> Vec<String> {
    let mut paybacks: Vec<_> = prices
        .iter()
        .filter(|it| it.verdict != SkillVerdict::Dead)
        .filter_map(|it| known(it.payback_runs))
        .collect();
    paybacks.sort_by(f64::total_cmp);
    let median = paybacks.get(paybacks.len() / 2).copied().unwrap_or(f64::INFINITY);
    let named = |what: String, is_it: &dyn Fn(&Price) -> bool| {
        let skills = prices.iter().filter(|it| is_it(it)).map(name).collect_vec();
        (!skills.is_empty()).then(|| format!("{what}: {}.", listed(&skills, usize::MAX - 1)))
    };
    let is_sound = |it: &Price| it.verdict == SkillVerdict::Sound;
    let lines: Vec<_> = [
        named("Dead, so no price makes them worth buying".into(), &|it| it.verdict == SkillVerdict::Dead),
        named("Runaway at these prices".into(), &|it| it.verdict == SkillVerdict::Runaway),
        named(format!("Slow, at over {SLOW} times the median payback of {} runs", plain(median)), &|it| {
            is_sound(it) && it.payback_runs > SLOW * median
        }),
        named("No gain was seen, or no career bought them".into(), &|it| {
            is_sound(it) && it.payback_runs.is_nan()
        }),
    ]
    .into_iter()
    .flatten()
    .collect();
    if lines.is_empty() { vec!["No skill's payback is out of line.".into()] } else { lines }
}

fn astray(prices: &[Price]) -> Option<String> {
    let every = prices.first()?.run;
    let off = |it: &Price| (it.run_p50 - it.run.ceil()).abs();
    let worst = prices
        .iter()
        .filter(|it| off(it) > MOST_ASTRAY * every.max(1.0))
        .max_by(|a, b| off(a).total_cmp(&off(b)))?;
    Some(format!(
        "The rhythm is not kept throughout: {} was wanted at run {}, and is bought at run {}.",
        name(worst),
        plain(worst.run),
        plain(worst.run_p50)
    ))
}
