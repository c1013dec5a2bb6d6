//! Verdicts on what an audit found.

use std::fmt::Display;

use bottomwell_document::join_key;
use bottomwell_results::{
    AuditMeasure, Bounds, Figures,
    rows::{Exploit, Order, TacticVerdict},
};
use itertools::Itertools;

use crate::{measure::CheckResult, stats::Estimate};

/// What a check on an audit's figures comes to. It is unclear if its search was not made.
pub(super) fn read_check(measure: AuditMeasure, bounds: Bounds, figures: Option<&Figures>) -> CheckResult {
    let found = figures.and_then(|figures| match measure {
        AuditMeasure::Advantage => best_advantage(figures),
        AuditMeasure::OrderAdvantage => Some((figures.order(Order::BEST)?.advantage, String::new())),
        AuditMeasure::DeadEnds => Some(count_and_names(figures.dead_ends.iter().map(|row| &row.id))),
        AuditMeasure::Traps => {
            let rewards = figures.harmful_rewards().map(|row| join_key("walls", &row.wall) + ".reward");
            Some(count_and_names(figures.traps().map(|row| row.skill.clone()).chain(rewards)))
        }
    });
    let (estimate, note) = found.unwrap_or((Estimate::UNKNOWN, "it has not been searched for".into()));
    CheckResult::of_estimate(estimate, bounds, note)
}

/// The greatest of the tactics' values, and of each end of their intervals: it passes only if every tactic does.
pub(super) fn best_advantage(figures: &Figures) -> Option<(Estimate, String)> {
    let greater = |a: Estimate, b: Estimate| Estimate {
        value: a.value.max(b.value),
        low: a.low.max(b.low),
        high: a.high.max(b.high),
    };
    let estimate = figures.exploits.iter().map(|row| row.advantage_or_endless()).reduce(greater)?;
    let best = Exploit::best_of(&figures.exploits)?;
    let lead = if best.verdict == TacticVerdict::Fine { "the best tactic is" } else { "see" };
    let mut note = format!("{lead} `{}` in run {}", best.tactic.name(), best.run);
    if estimate.value.is_infinite() {
        note += ", where honest play earns nothing";
    }
    Some((estimate, note))
}

fn count_and_names(ids: impl Iterator<Item = impl Display>) -> (Estimate, String) {
    let ids = ids.collect_vec();
    (Estimate::exactly(ids.len() as f64), ids.iter().map(|id| format!("`{id}`")).join(", "))
}
