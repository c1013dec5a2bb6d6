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
    words::{Measured, capitalised, duration, known, listed, percent, plain},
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
    match known(row.advantage.value) {
        Some(times) => {
            format!(
                "{} times what honest play does: {own} a minute against {}",
                plain(times),
                plain(row.honest_per_min)
            )
        }
        None => format!("{own} a minute where honest play earns nothing"),
    }
}

impl AuditFact<'_> {
    /// What tells it from the same finding elsewhere.
    pub(super) fn figure(&self) -> String {
        match self {
            Self::Exploit { row, .. } => {
                known(row.advantage.value).map(|it| format!("{} times", plain(it))).unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    pub(super) fn sentence(
        &self,
        data: Option<&ExperimentView<'_>>,
        variant: Option<&VariantView<'_>>,
    ) -> String {
        let whom = &variant.map(VariantView::whom).unwrap_or_default();
        let names = variant.map_or(&Json::Null, |variant| variant.names());
        let kind = data.map(|data| &data.experiment.kind);
        let is_quick = kind.is_some_and(Kind::is_quick_audit);
        let goal = if let Some(Kind::Audit { goal, .. }) = kind { goal.as_deref() } else { None };
        let deed = |row: &Exploit| {
            format!("in run {}, {} earns {whom} {}", row.run, tactic_in_words(row, names), earnings(row))
        };
        match *self {
            Self::Exploit { row, count } => exploit(&deed(row), row, count),
            Self::Unclear { row, count } => {
                let next =
                    if is_quick { "A whole audit would tell" } else { "That is too near the limit to tell" };
                let others = if count > 1 {
                    format!(", and it is the likeliest of {count} such tactics")
                } else {
                    String::new()
                };
                format!("There may be an exploit: {}. {next}{others}.", deed(row))
            }
            Self::NoExploit { best, had_one } => {
                let [old, new] = data.map_or(["old", "new"], ExperimentView::sides);
                let old = if had_one {
                    format!(" in the {new} design, though the {old} one has one")
                } else {
                    String::new()
                };
                if is_quick {
                    format!(
                        "A quick search found no exploit{old}. The command `bottomwell audit` looks harder."
                    )
                } else {
                    format!("No tactic is an exploit{old}. At best, {}.", deed(best))
                }
            }
            Self::DeadEnds(all) => dead_ends(all, whom, names),
            Self::Orders { best, worst } => {
                let begins = variant.map(|variant| order_in_words(best, variant, 4)).unwrap_or_default();
                format!("{} The best is {begins}.", orders([best, worst], goal, whom, names))
            }
            Self::Needed([]) => format!("For {whom}, no one purchase was found that every good order needs."),
            Self::Needed(all) => {
                let skills =
                    listed(all.iter().map(|row| entry_name(names, "skills", &row.skill)), MOST_NAMES);
                let each = if all.len() == 1 { "it" } else { "any one of them" };
                format!(
                    "For {whom}, every good order needs {skills}: the best order does over 10% better than the best found without {each}."
                )
            }
            Self::MoreOrders(more) => format!("The orders of {more} more variants are in orders.csv."),
        }
    }
}

fn exploit(deed: &str, row: &Exploit, count: usize) -> String {
    let keys = listed(row.keys.split(", ").map(|key| format!("`{key}`")), MOST_NAMES);
    let cure =
        row.cured_at_ms.map(|ms| format!(", and would stop paying with about {} between runs", duration(ms)));
    let others = match count - 1 {
        0 => String::new(),
        1 => " One smaller exploit is paid in the same way.".into(),
        more => format!(" {more} smaller exploits are paid in the same way."),
    };
    format!("{}. It is paid through {keys}{}.{others}", capitalised(deed), cure.unwrap_or_default())
}

fn dead_ends(all: &[DeadEnd], whom: &str, names: &Json) -> String {
    let named = |row: &DeadEnd| {
        entry_name(names, if row.kind == DeadEndKind::Wall { "walls" } else { "skills" }, &row.id)
    };
    let first = &all[0];
    let verb = if first.kind == DeadEndKind::Wall { "breaks" } else { "buys" };
    let rest = listed(all[1..].iter().map(named), MOST_NAMES);
    let rest = if rest.is_empty() { rest } else { format!(" Also out of reach: {rest}.") };
    format!("{} never {verb} {}: {}.{rest}", capitalised(whom), named(first), first.cause)
}

fn orders([best, worst]: [&Order; 2], goal: Option<&str>, whom: &str, names: &Json) -> String {
    let minutes = plain(best.minutes);
    let Some([most, least]) =
        Measured::of(best.advantage).zip(Measured::of(worst.advantage)).map(<[Measured; 2]>::from)
    else {
        return format!(
            "In {minutes} minutes, buying cheapest first earns {whom} nothing, and the best order {}.",
            plain(best.value.value)
        );
    };
    let (most, least) = (plain(most.value), plain(least.value));
    let Some(goal) = goal else {
        return format!(
            "In {minutes} minutes, the best order of purchases earns {whom} {most} times what buying cheapest first does, and the worst {least} times."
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
        "The best order of purchases gets {whom} to {} in {} minutes, {most} times as fast as buying cheapest first, and the worst is {least} times as fast.{cut}",
        milestone_name(names, goal),
        plain(best.value.value)
    )
}
