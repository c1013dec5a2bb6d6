//! A check's `min` and `max`, which must be values that its metric can have.

use bottomwell_document::{Node, Result, Value, bail, error};
use bottomwell_results::{AuditMeasure, Bounds, Metric, Relation, SkillMeasure, decimal};

/// One bound, as it was written.
struct Bound<'a> {
    node: &'a Node,
    value: f64,
    is_percent: bool,
}

fn read<'a>(check: &'a Node, key: &str) -> Result<Option<Bound<'a>>> {
    let Some(node) = check.get(key).filter(|node| !matches!(node.value, Value::Null)) else {
        return Ok(None);
    };
    let percent = node.text().and_then(|text| text.trim().strip_suffix('%'));
    let value = match percent {
        // Moving the point, rather than dividing, makes "7%" the very number that 0.07 is.
        Some(percent) => format!("{}e-2", percent.trim()).parse().ok(),
        None => node.to_json().as_f64(),
    };
    let unreadable = || node.at.says(format!("`{key}` must be a number, or a percent such as \"25%\""));
    Ok(Some(Bound { node, value: value.ok_or_else(unreadable)?, is_percent: percent.is_some() }))
}

/// The bounds of a check.
pub(super) fn of_check(check: &Node) -> Result<Bounds> {
    let [min, max] = [read(check, "min")?, read(check, "max")?].map(|bound| bound.map(|it| it.value));
    match (min, max) {
        (None, None) => Err(error!(at = check.at, "a check needs `min`, `max` or both")),
        (Some(min), Some(max)) if min > max => {
            Err(error!(at = check.at, "this check's `min` is above its `max`"))
        }
        _ => Ok(Bounds { min, max }),
    }
}

/// Refuses a bound that a metric cannot reach, alone or in its `relation` to another variant's.
pub(super) fn check_reachable(check: &Node, metric: &Metric, relation: Option<Relation>) -> Result<()> {
    let is_signed = matches!(metric, Metric::Skill(_, SkillMeasure::Gain | SkillMeasure::WorthPerMinute));
    let is_share = metric.is_share() && relation != Some(Relation::Ratio);
    let (least, most, what) = match relation {
        None if is_share => (0.0, 1.0, "is a share, from 0 to 1"),
        Some(Relation::Difference) if is_share => {
            (-1.0, 1.0, "is a share, so a difference in it is from -1 to 1")
        }
        None | Some(Relation::Ratio) if !is_signed => (0.0, f64::INFINITY, "is never below 0"),
        _ => (f64::NEG_INFINITY, f64::INFINITY, ""),
    };
    let takes_percents = is_share
        || relation == Some(Relation::Ratio)
        || matches!(
            metric.inner(),
            Metric::IncomeGrowth(..)
                | Metric::ClockGrowth(..)
                | Metric::Audit(AuditMeasure::Advantage | AuditMeasure::OrderAdvantage)
        );
    for key in ["min", "max"] {
        let Some(Bound { node, value, is_percent }) = read(check, key)? else { continue };
        if is_percent && !takes_percents {
            bail!(
                at = node.at,
                "`{metric}` is not a share, so its bound cannot be a percent",
                help = "write a plain number, or compare two variants with `relative_to`"
            );
        }
        // No one takes an amount for a percent, so a `min` below 0 can only mean that any will do.
        let is_no_bound = key == "min" && !is_share;
        if !(least..=most).contains(&value) && !is_no_bound {
            let help = if is_share && !is_percent && (100.0 * least..=100.0).contains(&value) {
                format!("write {} or \"{}%\"", decimal(value / 100.0), decimal(value))
            } else {
                "give a bound that it can reach, or leave this one out".into()
            };
            bail!(at = node.at, "`{metric}` {what}, and can never be {}", node.label(), help = help);
        }
    }
    Ok(())
}
