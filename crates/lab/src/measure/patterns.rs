//! Names that stand for many metrics: `*` for an id or a run, and `A..B` for runs.

use bottomwell_core::SkillTree;
use bottomwell_document::{Diagnostic, Error, Result, fold, join_key};

use super::{Metric, Milestone};
use crate::play::{SampleUnit, Variant};

/// The column whose range of runs makes one metric rather than many.
pub(super) const GROWTH: &str = "income_growth";

/// A name's table, what stands between, and its column.
pub(super) fn parts(name: &str) -> Option<(&str, &str, &str)> {
    let (table, rest) = name.split_once('.')?;
    let (middle, column) = rest.rsplit_once('.')?;
    Some((table.trim(), middle.trim(), column.trim()))
}

/// Reads `A..B`, within a career of so many runs.
pub(super) fn run_range(text: &str, runs: u64) -> Result<(u64, u64)> {
    let read = || {
        let (first, last) = text.split_once("..")?;
        Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
    };
    read().filter(|&(first, last)| 1 <= first && first <= last && last <= runs).ok_or_else(|| {
        let wrong = Diagnostic::new(format!("`{text}` is not a range of this campaign's runs"));
        wrong.help(format!("write A..B, rising, within 1..{runs}")).into()
    })
}

impl Metric {
    /// The names that one stands for in a variant: itself, unless it is a pattern.
    pub(crate) fn expand(name: &str, variant: &Variant, unit: SampleUnit) -> Result<Vec<String>> {
        let Some((table, middle, column)) = parts(name) else { return Ok(vec![name.into()]) };
        let runs = |(first, last): (u64, u64)| (first..=last).map(|run| run.to_string()).collect();
        let ids: Vec<String> = match (fold(table).as_str(), middle) {
            ("economy", _) if !unit.is_career() || fold(column) == fold(GROWTH) => {
                return Ok(vec![name.into()]);
            }
            ("economy", "*") => runs((1, unit.runs())),
            ("economy", _) if middle.contains("..") => runs(run_range(middle, unit.runs())?),
            ("walls", "*") => variant.balance.rules().walls.iter().map(|wall| wall.id.clone()).collect(),
            ("milestones", "*") => Milestone::all(variant).iter().map(|it| it.id().into()).collect(),
            // A free skill is counted with the paid one that leads to it.
            ("skills", "*") => {
                let skills = variant.balance.tree().skills().iter();
                let for_sale =
                    skills.filter(|it| it.id != SkillTree::START && variant.start.rank(it) < it.ranks);
                for_sale.filter(|it| it.cost > 0).map(|it| it.id.clone()).collect()
            }
            _ => return Ok(vec![name.into()]),
        };
        if ids.is_empty() {
            return Err(Error::new(format!("`{name}` stands for nothing in `{}`", variant.label)));
        }
        Ok(ids.iter().map(|id| format!("{}.{column}", join_key(table, id))).collect())
    }

    /// Whether a name is of a skill's value, which takes more games than a career's own.
    pub(crate) fn is_of_skills(name: &str) -> bool {
        parts(name).is_some_and(|(table, ..)| fold(table) == "skills")
    }
}
