//! Writing a metric's name, and reading it. No other file takes such a name apart.

use std::{borrow::Cow, fmt, str::FromStr};

use bottomwell_document::{Diagnostic, Error, Result, bail, fold, join_key, unknown};
use serde::{Deserialize, Serialize};

use super::{AuditMeasure, CareerMeasure, ClockMeasure, Metric, MilestoneMeasure, SkillMeasure, WallMeasure};
use crate::columns::{Word, words};

/// The column whose range of runs or minutes makes one metric rather than many.
const GROWTH: &str = "income_growth";

words! {
    /// A table whose rows a name chooses among.
    MetricTable {
        Walls = "walls",
        Milestones = "milestones",
        Economy = "economy",
        Clock = "clock",
        Skills = "skills",
    }
}

impl MetricTable {
    /// What its rows count, if they are numbered.
    pub fn counts(self) -> Option<&'static str> {
        match self {
            Self::Economy => Some("run"),
            Self::Clock => Some("minute"),
            Self::Walls | Self::Milestones | Self::Skills => None,
        }
    }
}

/// A name without its ending `.p10`, `.p50` or `.p90`, and that percent. Any other percent is given too, for
/// the reader to refuse.
fn split_percentile(name: &str) -> (&str, Option<u64>) {
    let split = name
        .rsplit_once('.')
        .and_then(|(rest, last)| Some((rest, last.trim().strip_prefix(['p', 'P'])?.parse().ok()?)));
    split.map_or((name, None), |(rest, percent)| (rest, Some(percent)))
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
    /// The percentile that it ends in, if any.
    pub percentile: Option<u64>,
}

impl<'a> MetricParts<'a> {
    /// None if the name is not of that form.
    pub fn of(name: &'a str) -> Option<Self> {
        let (name, percentile) = split_percentile(name);
        let (table, rest) = name.split_once('.')?;
        let (row, column) = rest.rsplit_once('.')?;
        let table = *MetricTable::ALL.iter().find(|known| known.name() == fold(table.trim()))?;
        Some(Self { table, row: row.trim(), column: column.trim(), percentile })
    }

    /// Its row, without the quotes that an id may have.
    pub fn id(&self) -> String {
        serde_json::from_str(self.row).unwrap_or_else(|_| self.row.into())
    }

    /// Whether it stands for many metrics.
    pub fn is_pattern(&self) -> bool {
        let is_numbered = self.table.counts().is_some();
        !self.is_growth() && (self.row == "*" || is_numbered && self.row.contains(".."))
    }

    fn is_growth(&self) -> bool {
        self.table.counts().is_some() && fold(self.column) == fold(GROWTH)
    }

    /// Reads its row as `A..B`.
    pub fn range(&self) -> Result<(u64, u64)> {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let ends = self.row.split_once("..").and_then(|(first, last)| number(first).zip(number(last)));
        let wrong = Diagnostic::new(format!(
            "`{}` is not a range of {}s",
            self.row,
            self.table.counts().unwrap_or("row")
        ))
        .help("write A..B, rising from 1 or more");
        Ok(ends.filter(|&(first, last)| 1 <= first && first <= last).ok_or(wrong)?)
    }

    /// The name of its column in another row.
    pub fn with_row(&self, row: &str) -> String {
        let percentile = self.percentile.map(|percent| format!(".p{percent}")).unwrap_or_default();
        format!("{}.{}{percentile}", join_key(self.table.name(), row), self.column)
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
    Err(unknown(what, typed, others.iter().map(String::as_str)))
}

impl FromStr for Metric {
    type Err = Error;

    /// Reads a name in any spelling. Whether a design has its id or its run is not checked.
    fn from_str(name: &str) -> Result<Self> {
        if let (inner, Some(percent)) = split_percentile(name) {
            if ![10, 50, 90].contains(&percent) {
                bail!("there is no percentile `p{percent}`", help = "write `.p10`, `.p50` or `.p90`");
            }
            if split_percentile(inner).1.is_some() {
                bail!("`{inner}` is a percentile already");
            }
            return Ok(Self::Percentile(Box::new(inner.parse()?), percent));
        }
        let Some(parts) = MetricParts::of(name) else {
            let of_audits = AuditMeasure::ALL.iter().copied().map(Self::Audit);
            return pick("metric", name, Self::summary().chain(of_audits), Self::to_string);
        };
        let id = parts.id();
        let column = parts.column;
        let counted = parts.table.counts().unwrap_or_default();
        let number = || {
            id.parse().map_err(|_| {
                Diagnostic::new(format!("unknown {counted} `{id}`")).help("write its number, from 1")
            })
        };
        let in_table: Vec<_> = match parts.table {
            MetricTable::Walls => {
                let of_runs = WallMeasure::ALL.iter().map(|&it| Self::Wall(id.clone(), it));
                of_runs.chain([Self::Tries(id.clone())]).collect()
            }
            MetricTable::Skills => SkillMeasure::ALL.iter().map(|&it| Self::Skill(id.clone(), it)).collect(),
            MetricTable::Milestones => {
                use MilestoneMeasure::{ByMinute, ByRun, Minutes, ReachedRate, Run};
                let by = column.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(1);
                [
                    ReachedRate,
                    Run(10),
                    Run(50),
                    Run(90),
                    Minutes(10),
                    Minutes(50),
                    Minutes(90),
                    ByRun(by),
                    ByMinute(by),
                ]
                .map(|it| Self::Milestone(id.clone(), it))
                .into()
            }
            table if parts.is_growth() => match parts.range()? {
                (from, to) if from == to => {
                    bail!(
                        "growth needs two different {counted}s",
                        help = format!("write {}.A..B.{GROWTH}", table.name())
                    );
                }
                (from, to) if table == MetricTable::Clock => vec![Self::ClockGrowth(from, to)],
                (from, to) => vec![Self::IncomeGrowth(from, to)],
            },
            MetricTable::Economy => {
                let run = number()?;
                CareerMeasure::all().chain([CareerMeasure::Income]).map(|it| Self::Economy(run, it)).collect()
            }
            MetricTable::Clock => {
                let minute = number()?;
                ClockMeasure::ALL.iter().map(|&it| Self::Clock(minute, it)).collect()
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
            Self::Income | Self::Economy(_, CareerMeasure::Income) => ClockMeasure::Income.name().into(),
            Self::Pace => "pps".into(),
            Self::Rows(measure) => measure.name().into(),
            Self::LongestPurchaseGap => "longest_purchase_gap".into(),
            Self::LongestPurchaseGapMinutes => "longest_purchase_gap_min".into(),
            Self::RunsWithNothingLeft => "runs_with_nothing_left".into(),
            Self::PurchaseGap => "gap_min".into(),
            Self::QuitRate => "quit_rate".into(),
            Self::Tries(_) => "tries".into(),
            Self::Wall(_, measure) => measure.name().into(),
            Self::Milestone(_, MilestoneMeasure::ReachedRate) => "reached_rate".into(),
            Self::Milestone(_, MilestoneMeasure::ByRun(run)) => format!("by_run_{run}"),
            Self::Milestone(_, MilestoneMeasure::Run(percent)) => format!("run_p{percent}"),
            Self::Milestone(_, MilestoneMeasure::ByMinute(minute)) => format!("by_minute_{minute}"),
            Self::Milestone(_, MilestoneMeasure::Minutes(percent)) => format!("minutes_p{percent}"),
            Self::Economy(_, CareerMeasure::Mean(number)) => format!("{}_mean", number.name()),
            Self::Economy(_, CareerMeasure::Wallet) => "wallet_mean".into(),
            Self::Economy(_, CareerMeasure::Earned) => "earned_mean".into(),
            Self::Economy(_, CareerMeasure::SkillsOwned) => "skills_owned_mean".into(),
            Self::Economy(_, CareerMeasure::WallsBroken) => "walls_broken_mean".into(),
            Self::Economy(_, CareerMeasure::BoughtRate) => "bought_rate".into(),
            Self::IncomeGrowth(..) | Self::ClockGrowth(..) => GROWTH.into(),
            Self::Clock(_, measure) => measure.name().into(),
            Self::Audit(measure) => measure.name().into(),
            Self::Percentile(_, percent) => format!("p{percent}"),
            Self::Skill(_, measure) => measure.name().into(),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = match self {
            Self::Wall(id, _) | Self::Tries(id) => join_key("walls", id),
            Self::Milestone(id, _) => join_key("milestones", id),
            Self::Skill(id, _) => join_key("skills", id),
            Self::Economy(run, _) => format!("economy.{run}"),
            Self::IncomeGrowth(from, to) => format!("economy.{from}..{to}"),
            Self::Clock(minute, _) => format!("clock.{minute}"),
            Self::ClockGrowth(from, to) => format!("clock.{from}..{to}"),
            Self::LongestPurchaseGap
            | Self::LongestPurchaseGapMinutes
            | Self::RunsWithNothingLeft
            | Self::QuitRate => "career".into(),
            Self::PurchaseGap => "purchases".into(),
            Self::Audit(_) => "audit".into(),
            Self::Percentile(inner, _) => inner.to_string(),
            _ => return f.write_str(&self.column()),
        };
        write!(f, "{row}.{}", self.column())
    }
}

impl Word for Metric {
    fn word(&self) -> Cow<'static, str> {
        self.to_string().into()
    }

    fn read(&mut self, word: &str) -> bool {
        word.parse().map(|metric| *self = metric).is_ok()
    }
}

/// A metric as a user named it. Tables repeat that spelling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NamedMetric {
    /// The name, as it was typed.
    pub name: String,
    /// What it stands for.
    pub metric: Metric,
}

impl TryFrom<String> for NamedMetric {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        if MetricParts::of(&name).is_some_and(|parts| parts.is_pattern()) {
            bail!(
                "`{name}` stands for many metrics, which only a check can take",
                help = "name one id, one run or one minute"
            );
        }
        Ok(Self { metric: name.parse()?, name })
    }
}

impl From<NamedMetric> for String {
    fn from(named: NamedMetric) -> Self {
        named.name
    }
}
