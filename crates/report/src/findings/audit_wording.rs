//! The sentence for each finding of an audit.

use bottomwell_results::{
    Kind, entry_name, milestone_name,
    rows::{DeadEnd, DeadEndKind, Exploit, LeaveKind, Order, TacticKind},
};
use itertools::Itertools;
use serde_json::Value as Json;

use super::audit::AuditFact;
use crate::{
    data::{ExperimentView, VariantView},
    words::{Measured, capitalised, known, listed, percent, plain},
};

const MOST_NAMES: usize = 8;

/// What a tactic does, as in `going for ore alone and leaving at depth 8`. `names` is a balance.
pub(crate) fn tactic_in_words(row: &Exploit, names: &Json) -> String {
    let wall = || entry_name(names, "walls", &row.leaves_at);
    let leaving = match row.leaves {
        LeaveKind::Never => None,
        LeaveKind::Time => match row.leaves_at.parse().unwrap_or(0.0) {
            0.0 => Some("quitting at once".into()),
            ms => Some(format!("leaving after {} s", plain(ms / 1000.0))),
        },
        LeaveKind::Depth => Some(format!("leaving at depth {}", row.leaves_at)),
        LeaveKind::WallReached => Some(format!("leaving on reaching {}", wall())),
        LeaveKind::WallBroken => Some(format!("leaving once {} falls", wall())),
    };
    let playing = match row.tactic {
        TacticKind::Quit | TacticKind::LeaveAtTime | TacticKind::LeaveAtDepth | TacticKind::LeaveAtWall => {
            None
        }
        TacticKind::Idle => Some("pressing no key"),
        TacticKind::TopOut => Some("pressing only the hard drop key"),
        TacticKind::HardDrops => Some("hard-dropping left and right without looking"),
        TacticKind::SoftDrops => Some("soft-dropping left and right without looking"),
        TacticKind::SoftDropsInPlay => Some("soft-dropping every piece"),
        TacticKind::StallAtWall => Some("clearing lines at a wall without trying to break it"),
        TacticKind::Score => Some("going for score alone"),
        TacticKind::Lines => Some("taking every line at once"),
        TacticKind::BigClears => Some("waiting for big clears"),
        TacticKind::Depth => Some("going for depth alone"),
        TacticKind::Ore => Some("going for ore alone"),
        TacticKind::Coins => Some("going for coins alone"),
        TacticKind::Walls => Some("going for the walls alone"),
        TacticKind::Charges => Some("spending the tools’ charges at once"),
    };
    playing.map(String::from).into_iter().chain(leaving).join(" and ")
}

/// The first purchases of an order by their names, or else the name of its policy.
pub(crate) fn order_in_words(order: &Order, variant: &VariantView<'_>, most: usize) -> String {
    let is_a_policy =
        |other: &Order| other.kind == order.policy && ![Order::BEST, Order::WORST].contains(&&*other.kind);
    if variant.figures.orders.iter().any(is_a_policy) {
        return format!("that of `{}`", order.policy);
    }
    listed(order.policy.split('+').map(|id| entry_name(variant.names(), "skills", id)), most)
}

/// How a tactic's income stands to honest play's.
fn earnings(row: &Exploit) -> String {
    let own = plain(row.income_per_min.value);
    match Measured::of(row.advantage) {
        Some(advantage) => {
            let honest = plain(row.honest_per_min);
            format!(
                "{own} a minute against honest play’s {honest}, or {} times as much",
                advantage.spelt(plain)
            )
        }
        None => format!("{own} a minute where honest play earns nothing"),
    }
}

impl AuditFact<'_> {
    pub(super) fn sentence(
        &self,
        data: Option<&ExperimentView<'_>>,
        variant: Option<&VariantView<'_>>,
    ) -> String {
        let name = variant.map_or("", |variant| &variant.name);
        let names = variant.map_or(&Json::Null, |variant| variant.names());
        let kind = data.map(|data| &data.experiment.kind);
        let is_quick = kind.is_some_and(Kind::is_quick_audit);
        let goal = if let Some(Kind::Audit { goal, .. }) = kind { goal.as_deref() } else { None };
        let deed = |row: &Exploit| {
            format!("in run {}, {} earns “{name}” {}", row.run, tactic_in_words(row, names), earnings(row))
        };
        match *self {
            Self::Exploit { row, count, was_there } => exploit(&deed(row), row, count, was_there),
            Self::Unclear { row, count } => {
                let next = if is_quick {
                    "`bottomwell audit` plays more games"
                } else {
                    "it lies too near the limit to tell"
                };
                let others =
                    if count > 1 { format!(" That is the likeliest of {count}.") } else { String::new() };
                format!("There may be an exploit: {}; {next}.{others}", deed(row))
            }
            Self::NoExploit { best, had_one } => {
                let old = if had_one { " in the new design, though the old one has one" } else { "" };
                if is_quick {
                    format!("A quick search found no exploit{old}; `bottomwell audit` looks harder.")
                } else {
                    format!(
                        "No tactic is an exploit{old}. The best comes {}.",
                        deed(best).replacen(", ", ": ", 1)
                    )
                }
            }
            Self::DeadEnds(all) => dead_ends(all, name, names),
            Self::Orders { best, worst } => {
                let begins = variant.map(|variant| order_in_words(best, variant, 4)).unwrap_or_default();
                format!("{} The best is {begins}.", orders([best, worst], goal, name, names))
            }
            Self::Needed([]) => format!("No one purchase was found that every good order of “{name}” needs."),
            Self::Needed(all) => {
                let skills =
                    listed(all.iter().map(|row| entry_name(names, "skills", &row.skill)), MOST_NAMES);
                let each = if all.len() == 1 { "it" } else { "any one of them" };
                format!(
                    "Every good order of “{name}” needs {skills}: the best order does over 10% better than the best found without {each}."
                )
            }
            Self::MoreOrders(more) => format!("The orders of {more} more variants are in orders.csv."),
        }
    }
}

fn exploit(deed: &str, row: &Exploit, count: usize, was_there: Option<bool>) -> String {
    let keys = listed(row.keys.split(", ").map(|key| format!("`{key}`")), MOST_NAMES);
    let cure = row
        .cured_at_ms
        .map(|ms| format!("; it would stop paying with about {} s between runs", plain(ms as f64 / 1000.0)));
    let others = if count > 1 { format!(" That is the greatest of {count} like it.") } else { String::new() };
    let old = match was_there {
        None => "",
        Some(true) => " The old design has one like it.",
        Some(false) => " None like it was found in the old design.",
    };
    format!("{}, through {keys}{}.{others}{old}", capitalised(deed), cure.unwrap_or_default())
}

fn dead_ends(all: &[DeadEnd], name: &str, names: &Json) -> String {
    let named = |row: &DeadEnd| {
        entry_name(names, if row.kind == DeadEndKind::Wall { "walls" } else { "skills" }, &row.id)
    };
    let first = &all[0];
    let verb = if first.kind == DeadEndKind::Wall { "breaks" } else { "buys" };
    let rest = listed(all[1..].iter().map(named), MOST_NAMES);
    let rest = if rest.is_empty() { rest } else { format!(" Also out of reach: {rest}.") };
    format!("“{name}” never {verb} {}: {}.{rest}", named(first), first.cause)
}

fn orders([best, worst]: [&Order; 2], goal: Option<&str>, name: &str, names: &Json) -> String {
    let minutes = plain(best.minutes);
    let Some([most, least]) =
        Measured::of(best.advantage).zip(Measured::of(worst.advantage)).map(<[Measured; 2]>::from)
    else {
        return format!(
            "In {minutes} minutes, `cheapest` earns “{name}” nothing, and the best order {}.",
            plain(best.value.value)
        );
    };
    let (most, least) = (most.spelt(plain), plain(least.value));
    let Some(goal) = goal else {
        return format!(
            "In {minutes} minutes, the best order of purchases earns “{name}” {most} times what `cheapest` does, and the worst {least} times."
        );
    };
    let cut_off = |(which, order): (&str, &Order)| {
        let missed = known(1.0 - order.reached_rate).filter(|missed| *missed > 0.0)?;
        Some(format!("{} of the {which} order’s careers", percent(missed)))
    };
    let cut = listed([("best", best), ("worst", worst)].into_iter().filter_map(cut_off), 2);
    let cut = if cut.is_empty() {
        cut
    } else {
        format!(" {} count as {minutes} minutes, as they had not got there by then.", capitalised(&cut))
    };
    format!(
        "The best order of purchases gets “{name}” to {} in {} minutes, {most} times as fast as `cheapest`, and the worst is {least} times as fast.{cut}",
        milestone_name(names, goal),
        plain(best.value.value)
    )
}
