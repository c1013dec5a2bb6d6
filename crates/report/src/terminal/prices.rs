//! What `price` chose, and how that played.

use bottomwell_document::printable;
use bottomwell_results::{
    Figures, Length,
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

/// Each purchase, and the skills whose payback is out of line in the `confirmed` campaign. The rhythm is kept
/// in the units of `step`.
pub fn prices_text(prices: &[Price], confirmed: &Figures, step: Length) -> String {
    let row = |it: &Price| {
        let is_bought = confirmed.rank(&it.skill, it.rank).is_some_and(|it| it.is_bought);
        let [wanted, bought] = wanted_and_bought(it, step);
        vec![
            name(it),
            it.old_cost.to_string(),
            it.cost.to_string(),
            plain(it.income_per_min),
            plain(wanted),
            or_dash(known(bought).map(plain)),
            payback_in_words(is_bought, it.verdict, it.payback_min, "min"),
        ]
    };
    let header = ["skill", "was", "cost", "income/min", "wanted at", "bought at", "payback"];
    let table = text_table(&header, &prices.iter().map(row).collect::<Vec<_>>());
    let lines = out_of_line(prices).into_iter().chain(astray(prices, step));
    captioned(
        &format!("Prices, with the {} at which the median career should buy each, and does", one(step)),
        table,
    ) + &lines.map(|line| format!("{}\n", printable(&line))).collect::<String>()
}

/// `run` or `minute`.
fn one(step: Length) -> &'static str {
    step.units().trim_end_matches('s')
}

/// When a purchase should be made, and when the median career makes it.
fn wanted_and_bought(price: &Price, step: Length) -> [f64; 2] {
    match step {
        Length::Runs(_) => [price.run, price.run_p50],
        Length::Minutes(_) => [price.minute, price.minutes_p50],
    }
}

fn name(price: &Price) -> String {
    if price.rank > 1 { format!("{} (rank {})", price.skill, price.rank) } else { price.skill.clone() }
}

fn out_of_line(prices: &[Price]) -> Vec<String> {
    let mut paybacks: Vec<_> = prices
        .iter()
        .filter(|it| !matches!(it.verdict, SkillVerdict::Dead | SkillVerdict::Trap))
        .filter_map(|it| known(it.payback_min))
        .collect();
    paybacks.sort_by(f64::total_cmp);
    let median = paybacks.get(paybacks.len() / 2).copied().unwrap_or(f64::INFINITY);
    let named = |what: String, is_it: &dyn Fn(&Price) -> bool| {
        let skills = prices.iter().filter(|it| is_it(it)).map(name).collect_vec();
        (!skills.is_empty()).then(|| format!("{what}: {}.", listed(&skills, usize::MAX - 1)))
    };
    let is_sound = |it: &Price| it.verdict == SkillVerdict::Sound;
    let lines: Vec<_> = [
        named("Traps, which lower income at any price".into(), &|it| it.verdict == SkillVerdict::Trap),
        named("Dead, so no price makes them worth buying".into(), &|it| it.verdict == SkillVerdict::Dead),
        named("Runaway at these prices".into(), &|it| it.verdict == SkillVerdict::Runaway),
        named(format!("Slow, at over {SLOW} times the median payback of {} minutes", plain(median)), &|it| {
            is_sound(it) && it.payback_min > SLOW * median
        }),
        named("No gain was seen, or no career bought them".into(), &|it| {
            is_sound(it) && it.payback_min.is_nan()
        }),
    ]
    .into_iter()
    .flatten()
    .collect();
    if lines.is_empty() { vec!["No skill's payback is out of line.".into()] } else { lines }
}

fn astray(prices: &[Price], step: Length) -> Option<String> {
    let [every, _] = wanted_and_bought(prices.first()?, step);
    let off = |it: &Price| {
        let [wanted, bought] = wanted_and_bought(it, step);
        (bought - wanted.ceil()).abs()
    };
    let worst = prices
        .iter()
        .filter(|it| off(it) > MOST_ASTRAY * every.max(1.0))
        .max_by(|a, b| off(a).total_cmp(&off(b)))?;
    let [wanted, bought] = wanted_and_bought(worst, step).map(|at| format!("{} {}", one(step), plain(at)));
    Some(format!(
        "The rhythm is not kept throughout: {} was wanted at {wanted}, and is bought at {bought}.",
        name(worst)
    ))
}
