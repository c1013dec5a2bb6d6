//! Reading a metric's name.

use bottomwell_core::SkillTree;
use bottomwell_document::{Assignment, Diagnostic, Node, Origin, Result, Value, fold, suggest};

use super::{
    Metric, Milestone, Ratio,
    metric::{Appraised, Mapping, Standing, WallRatio},
    patterns::{GROWTH, parts, run_range},
};
use crate::play::{SampleUnit, Variant};

/// The thing whose id is just what was typed.
fn pick_id<T>(what: &str, typed: &str, known: Vec<(String, T)>) -> Result<T> {
    pick(what, typed, known, |id| id == typed)
}

/// The thing whose name was typed, in any spelling.
fn pick_name<T>(what: &str, typed: &str, known: Vec<(String, T)>) -> Result<T> {
    let folded = fold(typed);
    pick(what, typed, known, |name| fold(name) == folded)
}

fn pick<T>(what: &str, typed: &str, mut known: Vec<(String, T)>, is_it: impl Fn(&str) -> bool) -> Result<T> {
    if let Some(index) = known.iter().position(|(name, _)| is_it(name)) {
        return Ok(known.swap_remove(index).1);
    }
    let help = suggest(typed, known.iter().map(|(name, _)| name.as_str()));
    Err(Diagnostic::new(format!("unknown {what} `{typed}`")).help(help).into())
}

impl Metric {
    /// Reads a metric's name, as it applies to this variant.
    pub(crate) fn parse(name: &str, variant: &Variant, unit: SampleUnit) -> Result<Self> {
        if let Some((table, range, column)) = parts(name)
            && unit.is_career()
            && fold(table) == "economy"
            && fold(column) == fold(GROWTH)
        {
            return Self::of_growth(range, unit.runs());
        }
        if parts(name)
            .is_some_and(|(_, middle, _)| middle == "*" || middle.contains("..") && !middle.starts_with('"'))
            && Self::expand(name, variant, unit)? != [name]
        {
            let many =
                Diagnostic::new(format!("`{name}` stands for many metrics, which only a check can take"));
            return Err(many.help("name one id or one run").into());
        }
        let elsewhere = || {
            let help = "games have `walls.ID.COLUMN`; campaigns also have `milestones.ID.COLUMN`, `economy.RUN.COLUMN`, `skills.ID.COLUMN` and `career.COLUMN`";
            Err(Diagnostic::new(format!("`{name}` is not a metric of this experiment")).help(help).into())
        };
        if !unit.is_career() && ["career.", "economy."].iter().any(|table| fold(name).starts_with(table)) {
            return elsewhere();
        }
        let path = Assignment::new(name, Node { value: Value::Null, at: Origin::flag("metric", name) })?.path;
        let [table, id, column] = &path[..] else {
            let known =
                Ratio::summary(unit).into_iter().map(|(name, ratio)| (name.into(), Self::Ratio(ratio)));
            return pick_name("metric", name, known.collect());
        };
        match (fold(table).as_str(), unit) {
            ("walls", SampleUnit::Game | SampleUnit::Career { .. }) => Self::of_wall(id, column, variant),
            ("milestones", SampleUnit::Career { runs }) => Self::of_milestone(id, column, variant, runs),
            ("economy", SampleUnit::Career { runs }) => Self::of_economy(id, column, runs),
            ("skills", SampleUnit::Career { .. }) => Self::of_skill(id, column, variant),
            _ => elsewhere(),
        }
    }

    /// The same, for uses that need a mean, a rate or a ratio.
    pub(crate) fn parse_ratio(name: &str, variant: &Variant, unit: SampleUnit) -> Result<Ratio> {
        if let Self::Ratio(ratio) = Self::parse(name, variant, unit)? {
            return Ok(ratio);
        }
        let percentile = Diagnostic::new(format!("`{name}` is not a mean or a rate, and one is needed here"));
        Err(percentile.help("try `walls.ID.break_rate` or `milestones.ID.by_run_N`").into())
    }

    fn of_wall(id: &str, column: &str, variant: &Variant) -> Result<Self> {
        pick_id(
            "wall",
            id,
            variant.balance.rules().walls.iter().map(|wall| (wall.id.clone(), ())).collect(),
        )?;
        let mut known = Vec::new();
        for (name, ratio) in WallRatio::ALL {
            known.push((name.into(), Self::Ratio(Ratio::Wall(id.into(), ratio))));
        }
        for (name, pieces) in [("median_clear_ms", false), ("median_clear_pieces", true)] {
            known.push((name.into(), Self::WallMedian { id: id.into(), pieces }));
        }
        pick_name("metric of a wall", column, known)
    }

    fn of_milestone(id: &str, column: &str, variant: &Variant, runs: u64) -> Result<Self> {
        let all = Milestone::all(variant).into_iter().map(|milestone| (milestone.id().into(), milestone));
        let milestone = pick_id("milestone", id, all.collect())?;
        let by = |run| Self::Ratio(Ratio::ReachedBy(milestone.clone(), run));
        let when = |percent, minutes| Self::When { milestone: milestone.clone(), percent, minutes };
        let mut known = vec![("reached_rate".into(), by(runs))];
        known.extend([10, 50, 90].map(|percent| (format!("run_p{percent}"), when(percent, false))));
        known.push(("minutes_p50".into(), when(50, true)));
        known.extend((1..=runs).map(|run| (format!("by_run_{run}"), by(run))));
        pick_name("metric of a milestone", column, known)
    }

    fn of_skill(id: &str, column: &str, variant: &Variant) -> Result<Self> {
        let skills = variant.balance.tree().skills().iter().filter(|skill| skill.id != SkillTree::START);
        let bought = pick_id(
            "skill",
            id,
            skills.map(|it| (it.id.clone(), Appraised::Bought(it.id.clone()))).collect(),
        )?;
        let known = vec![
            ("gain".into(), Self::Ratio(Ratio::Worth(bought.clone()))),
            ("payback_runs".into(), Self::Mapped(Ratio::Return(bought), Mapping::Inverse)),
        ];
        pick_name("metric of a skill", column, known)
    }

    fn of_growth(range: &str, runs: u64) -> Result<Self> {
        let (from, to) = run_range(range, runs)?;
        if from == to {
            return Err(Diagnostic::new("growth needs two different runs")
                .help("write economy.A..B.income_growth")
                .into());
        }
        Ok(Self::Mapped(Ratio::IncomeRise { from: from as usize, to: to as usize }, Mapping::Root(to - from)))
    }

    fn of_economy(run: &str, column: &str, runs: u64) -> Result<Self> {
        let run = pick_id("run", run, (1..=runs as usize).map(|run| (run.to_string(), run)).collect())?;
        let standings = Standing::all().map(|standing| (standing.name(), standing));
        let standing = pick_name("column of economy.csv", column, standings.collect())?;
        Ok(Self::Ratio(Ratio::Economy(run, standing)))
    }
}
