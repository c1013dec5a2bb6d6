//! Writing a metric's name, and reading it. No other file takes such a name apart.

use std::{fmt, str::FromStr};

use bottomwell_document::{Diagnostic, Error, Result, bail, fold, join_key, suggest};

use super::{CareerMeasure, Metric, MilestoneMeasure, SkillMeasure, WallMeasure};
use crate::columns::words;

/// The column whose range of runs makes one metric rather than many.
const GROWTH: &str = "income_growth";

words! {
    /// A table whose rows a name chooses among.
    MetricTable {
        Walls = "walls",
        Milestones = "milestones",
        Economy = "economy",
        Skills = "skills",
    }
}

/// A name of the form `TABLE.ROW.COLUMN`.
#[derive(Clone, Copy, Debug)]
pub struct MetricParts<'a> {
    /// Its table.
    pub table: MetricTable,
    /// An id, a run, `*` or `A..B`, as it was typed.
    pub row: &'a str,
    /// Its column, as it was typed.
    pub column: &'a str,
}

impl<'a> MetricParts<'a> {
    /// None if the name is not of that form.
    pub fn of(name: &'a str) -> Option<Self> {
        let (table, rest) = name.split_once('.')?;
        let (row, column) = rest.rsplit_once('.')?;
        let table = *MetricTable::ALL.iter().find(|known| known.name() == fold(table.trim()))?;
        Some(Self { table, row: row.trim(), column: column.trim() })
    }

    /// Its row, without the quotes that an id may have.
    pub fn id(&self) -> String {
        serde_json::from_str(self.row).unwrap_or_else(|_| self.row.into())
    }

    /// Whether it stands for many metrics.
    pub fn is_pattern(&self) -> bool {
        let is_of_runs = self.table == MetricTable::Economy;
        !self.is_growth() && (self.row == "*" || is_of_runs && self.row.contains(".."))
    }

    fn is_growth(&self) -> bool {
        self.table == MetricTable::Economy && fold(self.column) == fold(GROWTH)
    }

    /// Reads its row as `A..B`.
    pub fn runs(&self) -> Result<(u64, u64)> {
        let run = |text: &str| text.trim().parse::<u64>().ok();
        let ends = self.row.split_once("..").and_then(|(first, last)| run(first).zip(run(last)));
        let wrong = Diagnostic::new(format!("`{}` is not a range of runs", self.row))
            .help("write A..B, rising from 1 or more");
        Ok(ends.filter(|&(first, last)| 1 <= first && first <= last).ok_or(wrong)?)
    }

    /// The name of its column in another row.
    pub fn with_row(&self, row: &str) -> String {
        format!("{}.{}", join_key(self.table.name(), row), self.column)
    }
}

/// The thing whose name was typed, in any spelling.
fn pick<T>(
    what: &str,
    typed: &str,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> String,
) -> Result<T> {
    let folded = fold(typed);
    let mut others = Vec::new();
    for thing in all {
        match name(&thing) {
            known if fold(&known) == folded => return Ok(thing),
            known => others.push(known),
        }
    }
    Err(Diagnostic::new(format!("unknown {what} `{typed}`"))
        .help(suggest(typed, others.iter().map(String::as_str)))
        .into())
}

impl FromStr for Metric {
    type Err = Error;

    /// Reads a name in any spelling. Whether a design has its id or its run is not checked.
    fn from_str(name: &str) -> Result<Self> {
        let Some(parts) = MetricParts::of(name) else {
            return pick("metric", name, Self::summary(), Self::to_string);
        };
        let id = parts.id();
        let column = parts.column;
        let in_table: Vec<_> = match parts.table {
            MetricTable::Walls => WallMeasure::ALL.iter().map(|&it| Self::Wall(id.clone(), it)).collect(),
            MetricTable::Skills => SkillMeasure::ALL.iter().map(|&it| Self::Skill(id.clone(), it)).collect(),
            MetricTable::Milestones => {
                use MilestoneMeasure::{ByRun, Minutes, ReachedRate, Run};
                let run = column.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(1);
                [ReachedRate, Run(10), Run(50), Run(90), Minutes, ByRun(run)]
                    .map(|it| Self::Milestone(id.clone(), it))
                    .into()
            }
            MetricTable::Economy if parts.is_growth() => match parts.runs()? {
                (from, to) if from < to => vec![Self::IncomeGrowth(from, to)],
                _ => {
                    bail!("growth needs two different runs", help = "write economy.A..B.income_growth");
                }
            },
            MetricTable::Economy => {
                let run = id.parse().map_err(|_| {
                    Diagnostic::new(format!("unknown run `{id}`")).help("write its number, from 1")
                })?;
                CareerMeasure::all().map(|it| Self::Economy(run, it)).collect()
            }
        };
        pick("column", column, in_table, Self::column)
    }
}

impl Metric {
    /// The last part of its name.
    pub(super) fn column(&self) -> String {
        match self {
            Self::Mean(number) => number.name().into(),
            Self::TopOutRate | Self::Economy(_, CareerMeasure::TopOutRate) => "top_out_rate".into(),
            Self::PerMinute(number) => format!("{}_per_min", number.name()),
            Self::Pace => "pps".into(),
            Self::Rows(measure) => measure.name().into(),
            Self::LongestPurchaseGap => "longest_purchase_gap".into(),
            Self::RunsWithNothingLeft => "runs_with_nothing_left".into(),
            Self::Wall(_, measure) => measure.name().into(),
            Self::Milestone(_, MilestoneMeasure::ReachedRate) => "reached_rate".into(),
            Self::Milestone(_, MilestoneMeasure::ByRun(run)) => format!("by_run_{run}"),
            Self::Milestone(_, MilestoneMeasure::Run(percent)) => format!("run_p{percent}"),
            Self::Milestone(_, MilestoneMeasure::Minutes) => "minutes_p50".into(),
            Self::Economy(_, CareerMeasure::Mean(number)) => format!("{}_mean", number.name()),
            Self::Economy(_, CareerMeasure::Wallet) => "wallet_mean".into(),
            Self::Economy(_, CareerMeasure::Earned) => "earned_mean".into(),
            Self::Economy(_, CareerMeasure::SkillsOwned) => "skills_owned_mean".into(),
            Self::Economy(_, CareerMeasure::WallsBroken) => "walls_broken_mean".into(),
            Self::Economy(_, CareerMeasure::BoughtRate) => "bought_rate".into(),
            Self::IncomeGrowth(..) => GROWTH.into(),
            Self::Skill(_, measure) => measure.name().into(),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = match self {
            Self::Wall(id, _) => join_key("walls", id),
            Self::Milestone(id, _) => join_key("milestones", id),
            Self::Skill(id, _) => join_key("skills", id),
            Self::Economy(run, _) => format!("economy.{run}"),
            Self::IncomeGrowth(from, to) => format!("economy.{from}..{to}"),
            Self::LongestPurchaseGap | Self::RunsWithNothingLeft => "career".into(),
            _ => return f.write_str(&self.column()),
        };
        write!(f, "{row}.{}", self.column())
    }
}
