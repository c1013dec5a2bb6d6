//! Verdicts on what an audit found.

use std::fmt::Display;

use bottomwell_document::join_key;
use bottomwell_results::{
    AuditMeasure, Bounds, Figures, Metric,
    rows::{Exploit, Order, SkillLimits, SkillValue, SkillVerdict, TacticVerdict},
};
use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, Normal};

use super::exploits::NEAR_THE_LIMIT;
use crate::{measure::CheckResult, stats::Estimate};

/// What a check on an audit's figures comes to. It is unclear if its search was not made.
pub(super) fn read_check(measure: AuditMeasure, bounds: Bounds, figures: Option<&Figures>) -> CheckResult {
    let found = figures.and_then(|figures| match measure {
        AuditMeasure::Advantage => best_advantage(figures),
        AuditMeasure::OrderAdvantage => Some((figures.order(Order::BEST)?.advantage, String::new())),
        AuditMeasure::DeadEnds => Some(count_and_names(figures.dead_ends.iter().map(|row| &row.id))),
        AuditMeasure::Traps => {
            let rewards = figures.harmful_rewards().map(|row| join_key("walls", &row.wall) + ".reward");
            Some(count_and_names(
                figures.skills_judged(SkillVerdict::Trap).map(|row| row.skill.clone()).chain(rewards),
            ))
        }
        AuditMeasure::DeadSkills => {
            Some(count_and_names(figures.skills_judged(SkillVerdict::Dead).map(|row| &row.skill)))
        }
    });
    let (estimate, note) = found.unwrap_or((Estimate::UNKNOWN, "it has not been searched for".into()));
    let guide = figures.and_then(|figures| guide(measure, estimate.value, figures));
    CheckResult { guide, ..CheckResult::of_estimate(estimate, bounds, note) }
}

/// What a search should follow to mend a measure that has some `value`.
fn guide(measure: AuditMeasure, value: f64, figures: &Figures) -> Option<Estimate> {
    /// A reward that takes this share of income counts as a whole trap, and a milder one as part of one.
    const WHOLE_HARM: f64 = 0.1;
    match measure {
        // A tactic is played until it is settled, so the width of its interval does not show how near it is.
        AuditMeasure::Advantage => {
            let reach = (Exploit::LIMIT - NEAR_THE_LIMIT) / 2.5;
            Some(Estimate { value, low: value - reach, high: value + reach })
        }
        AuditMeasure::Traps => {
            let harm = figures
                .harmful_rewards()
                .map(|row| ((1.0 - row.ratio.value) / WHOLE_HARM).min(1.0))
                .sum::<f64>();
            Some(Estimate::exactly(harm + figures.skills_judged(SkillVerdict::Trap).count() as f64))
        }
        AuditMeasure::DeadSkills => Some(expected_dead_skills(figures)),
        AuditMeasure::OrderAdvantage | AuditMeasure::DeadEnds => None,
    }
}

/// About how many skills another sample would find to be dead or worse. A search that followed the count itself would
/// stop at skills that only just escape the verdict.
fn expected_dead_skills(figures: &Figures) -> Estimate {
    /// Among sound skills, chance alone gives about this much.
    const BY_CHANCE: f64 = 0.15;
    let risk = |row: &SkillValue| {
        let Estimate { value, high, .. } = row.worth_per_min;
        let below_by = SkillLimits::USUAL.dead_below * row.without - high;
        match Normal::standard().cdf(1.96 * below_by / (high - value)) {
            chance if chance.is_nan() => f64::from(row.verdict == SkillVerdict::Dead),
            chance => chance,
        }
    };
    let risks = figures.skills.iter().filter(|row| row.metric == Metric::Income).map(risk).collect_vec();
    let value = (risks.iter().sum::<f64>() - BY_CHANCE).max(0.0);
    let reach = risks.iter().map(|risk| risk * (1.0 - risk)).sum::<f64>().sqrt() / 2.0;
    Estimate { value, low: value - reach, high: value + reach }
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
