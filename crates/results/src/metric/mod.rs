//! Everything that can be measured, with its name, its unit and its label.

mod label;
mod name;
mod numbers;

pub use label::{milestone_deed, milestone_name, skill_name, wall_name};
pub use name::{MetricParts, MetricTable, NamedMetric};
pub use numbers::{Number, Numbers};

use crate::{columns::words, rows::Economy};

/// Anything that a check, `--precision`, `sensitivity` or `train` can name. It prints as that name, and
/// reads back from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Metric {
    /// The mean of one number of a run.
    Mean(Number),
    /// The share of runs that top out.
    TopOutRate,
    /// One number of a run, over its minutes in play.
    PerMinute(Number),
    /// Repeat money over minutes, the pauses between runs included.
    #[default]
    Income,
    /// Pieces a second.
    Pace,
    /// A figure of the earth rows that were revealed.
    Rows(RowMeasure),
    /// The most runs that a career goes without buying, while there is something left to buy.
    LongestPurchaseGap,
    /// The most minutes from one purchase to the next, while there is something left to buy.
    LongestPurchaseGapMinutes,
    /// The runs of a career after its last purchase, if it buys the whole tree.
    RunsWithNothingLeft,
    /// The minutes up to each visit to the shop that buys something, from the last such visit or the start.
    PurchaseGap,
    /// The share of careers whose player gives up.
    QuitRate,
    /// The runs of a career that reach the wall with this id, up to the one that first breaks it.
    Tries(String),
    /// A figure of the wall with this id.
    Wall(String, WallMeasure),
    /// A figure of the skill, wall or goal with this id, as a moment of a career.
    Milestone(String, MilestoneMeasure),
    /// A mean at one run of a career, counted from 1.
    Economy(u64, CareerMeasure),
    /// The factor by which repeat money grows in each run, from the first of these runs to the second.
    IncomeGrowth(u64, u64),
    /// A mean at one whole minute of a career, counted from 1.
    Clock(u64, ClockMeasure),
    /// The factor by which income grows in each minute, from the first of these minutes to the second.
    ClockGrowth(u64, u64),
    /// The value of the skill with this id.
    Skill(String, SkillMeasure),
    /// What an audit found.
    Audit(AuditMeasure),
    /// This percentile of another metric's values in single games, or in whole careers. That of
    /// [`Metric::PurchaseGap`] is over all the gaps of all careers.
    Percentile(Box<Metric>, u64),
}

/// What a metric's values are, which decides how they are estimated and spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A share of some trials, from 0 to 1.
    Share,
    /// One run of a career.
    Run,
    /// A point in a career, in minutes.
    Minute,
    /// A time within a run, in milliseconds.
    Millisecond,
    /// Any other quantity.
    Amount,
}

words! {
    /// A figure of earth rows. Those of hazards come last.
    RowMeasure {
        Ore = "ore_per_row",
        Coins = "coins_per_row",
        Holes = "holes_per_row",
        Continuity = "continuity",
        Patched = "patched_rate",
        Aligned = "aligned_rate",
        Rock = "rock_rate",
        Gas = "gas_rate",
        Lava = "lava_rate",
    }
}

words! {
    /// A figure of one wall. The medians come last.
    WallMeasure {
        BreakRate = "break_rate",
        BreakRateIfReached = "break_rate_if_reached",
        ReachedRate = "reached_rate",
        BlockedHits = "blocked_hits",
        Healed = "healed",
        Timeouts = "timeouts",
        Pieces = "pieces_at_wall",
        MedianMs = "median_clear_ms",
        MedianPieces = "median_clear_pieces",
    }
}

words! {
    /// A figure of one skill.
    SkillMeasure {
        Gain = "gain",
        Payback = "payback_runs",
        WorthPerMinute = "worth_per_min",
        PaybackMinutes = "payback_min",
    }
}

words! {
    /// What `clock.csv` follows from minute to minute.
    ClockMeasure {
        Income = "income_per_min",
        Money = "money_mean",
        Earned = "earned_mean",
        SkillsOwned = "skills_owned_mean",
        WallsBroken = "walls_broken_mean",
        Playing = "playing_rate",
    }
}

words! {
    /// A figure of an audit.
    AuditMeasure {
        /// That of the best tactic, at any stage.
        Advantage = "advantage",
        /// That of the best order of purchases.
        OrderAdvantage = "order_advantage",
        /// The number of walls and skills that cannot be had.
        DeadEnds = "dead_ends",
        /// The number of skills, and of walls' rewards, that surely lower income.
        Traps = "traps",
        /// The number of skills that surely add under 1% to income.
        DeadSkills = "dead_skills",
    }
}

/// A figure of one milestone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MilestoneMeasure {
    /// The share of careers that ever get there.
    ReachedRate,
    /// The share that get there by this run.
    ByRun(u64),
    /// This percentile of the run in which they do.
    Run(u64),
    /// The share that get there by this minute.
    ByMinute(u64),
    /// This percentile of the minutes that it takes them.
    Minutes(u64),
}

/// What `economy.csv` follows from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the column that it is named for")]
pub enum CareerMeasure {
    Mean(Number),
    Wallet,
    Earned,
    SkillsOwned,
    WallsBroken,
    BoughtRate,
    TopOutRate,
    Income,
}

impl CareerMeasure {
    /// Those of [`Economy::COMPARED`].
    pub const COMPARED: [Self; Economy::COMPARED.len()] = [
        Self::Mean(Number::Money),
        Self::Mean(Number::RepeatMoney),
        Self::Wallet,
        Self::SkillsOwned,
        Self::WallsBroken,
    ];

    /// Every one that is a plain mean over careers.
    pub fn all() -> impl Iterator<Item = Self> {
        let numbers = [Number::Money, Number::RepeatMoney, Number::Depth, Number::Spent]
            .into_iter()
            .chain(Number::INCOME);
        let others = [
            Self::Wallet,
            Self::Earned,
            Self::SkillsOwned,
            Self::WallsBroken,
            Self::BoughtRate,
            Self::TopOutRate,
        ];
        numbers.map(Self::Mean).chain(others)
    }
}

impl Metric {
    /// Every metric that `summary.csv` can have, in its order.
    pub fn summary() -> impl Iterator<Item = Self> {
        let per_minute = [Number::Ore, Number::Coins, Number::Money].map(Self::PerMinute);
        let means = Number::ALL.iter().copied().map(Self::Mean);
        let of_runs = means.chain([Self::TopOutRate]).chain(per_minute).chain([Self::Income, Self::Pace]);
        let of_rows = RowMeasure::ALL.iter().copied().map(Self::Rows);
        of_runs.chain(of_rows).chain([
            Self::LongestPurchaseGap,
            Self::LongestPurchaseGapMinutes,
            Self::RunsWithNothingLeft,
            Self::PurchaseGap,
            Self::QuitRate,
        ])
    }

    /// The share of all runs that break a wall.
    pub fn break_rate(wall: &str) -> Self {
        Self::Wall(wall.into(), WallMeasure::BreakRate)
    }

    /// The share of careers that get to a milestone.
    pub fn reached_rate(milestone: &str) -> Self {
        Self::Milestone(milestone.into(), MilestoneMeasure::ReachedRate)
    }

    /// The run in which the median career gets to a milestone.
    pub fn median_run(milestone: &str) -> Self {
        Self::Milestone(milestone.into(), MilestoneMeasure::Run(50))
    }

    /// The minutes in which the median career gets to a milestone.
    pub fn median_minutes(milestone: &str) -> Self {
        Self::Milestone(milestone.into(), MilestoneMeasure::Minutes(50))
    }

    /// The metric that it is a percentile of, or else itself.
    pub fn inner(&self) -> &Self {
        if let Self::Percentile(inner, _) = self { inner } else { self }
    }

    /// What its values are.
    pub fn unit(&self) -> Unit {
        match self.inner() {
            Self::Rows(RowMeasure::Ore | RowMeasure::Coins | RowMeasure::Holes) => Unit::Amount,
            Self::TopOutRate
            | Self::Rows(_)
            | Self::QuitRate
            | Self::Clock(_, ClockMeasure::Playing)
            | Self::Wall(
                _,
                WallMeasure::BreakRate | WallMeasure::BreakRateIfReached | WallMeasure::ReachedRate,
            )
            | Self::Milestone(
                _,
                MilestoneMeasure::ReachedRate | MilestoneMeasure::ByRun(_) | MilestoneMeasure::ByMinute(_),
            )
            | Self::Economy(_, CareerMeasure::BoughtRate | CareerMeasure::TopOutRate) => Unit::Share,
            Self::Milestone(_, MilestoneMeasure::Run(_)) => Unit::Run,
            Self::Milestone(_, MilestoneMeasure::Minutes(_)) => Unit::Minute,
            Self::Mean(Number::Duration) | Self::Wall(_, WallMeasure::MedianMs) => Unit::Millisecond,
            _ => Unit::Amount,
        }
    }

    /// Whether it is of a skill's value, which takes more games than a career's own.
    pub fn is_of_skills(&self) -> bool {
        matches!(self.inner(), Self::Skill(..))
    }

    /// Whether its unit is a share.
    pub fn is_share(&self) -> bool {
        self.unit() == Unit::Share
    }

    /// Whether it is the point of a career, as a run or in minutes, at which a milestone comes.
    pub fn is_arrival(&self) -> bool {
        matches!(self.unit(), Unit::Run | Unit::Minute)
    }

    /// Whether it has a value only for a whole career, rather than for each run.
    pub fn is_of_careers(&self) -> bool {
        !matches!(
            self.inner(),
            Self::Mean(_)
                | Self::Income
                | Self::TopOutRate
                | Self::PerMinute(_)
                | Self::Pace
                | Self::Rows(_)
                | Self::Wall(..)
        )
    }
}
