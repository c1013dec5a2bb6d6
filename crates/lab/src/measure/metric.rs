//! Everything that can be measured. This is the only file that defines a metric.

use bottomwell_results::rows::Economy;

use super::{Milestone, VariantRuns};
use crate::{
    play::{Number, RowFact, Run, SampleUnit, WallEncounter},
    stats::{Estimate, Fate},
};

/// Anything that a check, `--precision`, `sensitivity` or `train` can name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Metric {
    Ratio(Ratio),
    /// A function of a ratio.
    Mapped(Ratio, Mapping),
    /// A wall's median time to break, in pieces or else in milliseconds.
    WallMedian {
        id: String,
        pieces: bool,
    },
    /// A percentile of when a milestone is reached, in minutes or else in runs.
    When {
        milestone: Milestone,
        percent: u64,
        minutes: bool,
    },
}

impl Metric {
    /// The ratio that it is, or is a function of.
    pub(super) fn ratio(&self) -> Option<&Ratio> {
        match self {
            Self::Ratio(ratio) | Self::Mapped(ratio, _) => Some(ratio),
            Self::WallMedian { .. } | Self::When { .. } => None,
        }
    }

    /// The id of the skill that it values, if it values one.
    pub(crate) fn skill(&self) -> Option<&String> {
        match self.ratio()? {
            Ratio::Worth(Appraised::Bought(id)) | Ratio::Return(Appraised::Bought(id)) => Some(id),
            _ => None,
        }
    }

    /// The same figure of a skill that is valued in another way.
    pub(crate) fn appraised(&self, by: Appraised) -> Self {
        match self {
            Self::Mapped(_, mapping) => Self::Mapped(Ratio::Return(by), *mapping),
            _ => Self::Ratio(Ratio::Worth(by)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mapping {
    /// One over it, which is endless unless it is above 0.
    Inverse,
    Root(u64),
}

impl Mapping {
    pub(crate) fn apply(self, estimate: Estimate) -> Estimate {
        match self {
            Self::Inverse => {
                let inverse = estimate.map(|it| if it <= 0.0 { f64::INFINITY } else { 1.0 / it });
                Estimate { value: inverse.value, low: inverse.high, high: inverse.low }
            }
            Self::Root(n) => estimate.map(|it| if it < 0.0 { 0.0 } else { it.powf(1.0 / n as f64) }),
        }
    }
}

/// Where a skill is valued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Appraised {
    /// Where careers buy the one with this id.
    Bought(String),
    /// In single games, against the variant at this position, which lacks it.
    Loadout { without: usize, cost: u64 },
}

impl Appraised {
    /// What it adds to a run, what it costs, and how often it is bought, each summed.
    fn sums(&self, side: VariantRuns<'_>) -> [f64; 3] {
        match self {
            Self::Bought(id) => {
                let [worth, cost] = side.worth_and_cost(id);
                [worth, cost, side.purchases(id).count() as f64]
            }
            &Self::Loadout { without, cost } => {
                let pay = |runs: &[Run]| runs[0].numbers[Number::RepeatMoney] as f64;
                [pay(side.runs) - pay(&side.cells[without]), cost as f64, 1.0]
            }
        }
    }
}

/// A quantity of the form `Σa / Σb`, summed over games or whole campaigns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ratio {
    Mean(Number),
    TopOutRate,
    PerMinute(Number),
    Pace,
    Rows(RowFact, RowFact),
    Wall(String, WallRatio),
    /// The share of careers that got there by this run.
    ReachedBy(Milestone, u64),
    /// A mean at one run of a career, from 1.
    Economy(usize, Standing),
    /// The repeat money of a later run over that of an earlier one, each from 1.
    IncomeRise {
        from: usize,
        to: usize,
    },
    LongestPurchaseGap,
    RunsWithNothingLeft,
    /// What a skill adds to a run.
    Worth(Appraised),
    /// The same over its cost.
    Return(Appraised),
}

pub(crate) const ROW_RATIOS: [(&str, RowFact, RowFact); 9] = [
    ("ore_per_row", RowFact::Ore, RowFact::Revealed),
    ("coins_per_row", RowFact::Coins, RowFact::Revealed),
    ("holes_per_row", RowFact::Holes, RowFact::Revealed),
    ("continuity", RowFact::Continues, RowFact::Follows),
    ("patched_rate", RowFact::Patched, RowFact::Revealed),
    ("aligned_rate", RowFact::Aligned, RowFact::Follows),
    ("rock_rate", RowFact::Rock, RowFact::Revealed),
    ("gas_rate", RowFact::Gas, RowFact::Revealed),
    ("lava_rate", RowFact::Lava, RowFact::Revealed),
];

impl Ratio {
    /// The metrics of `summary.csv`.
    pub(crate) fn summary(unit: SampleUnit) -> Vec<(&'static str, Self)> {
        let mut all = Vec::new();
        if unit.is_played() {
            all.extend(Number::ALL.map(|number| (number.name(), Self::Mean(number))));
            all.extend([
                ("top_out_rate", Self::TopOutRate),
                ("ore_per_min", Self::PerMinute(Number::Ore)),
                ("coins_per_min", Self::PerMinute(Number::Coins)),
                ("money_per_min", Self::PerMinute(Number::Money)),
                ("pps", Self::Pace),
            ]);
        }
        all.extend(ROW_RATIOS.map(|(name, a, b)| (name, Self::Rows(a, b))));
        if unit.is_career() {
            all.extend([
                ("career.longest_purchase_gap", Self::LongestPurchaseGap),
                ("career.runs_with_nothing_left", Self::RunsWithNothingLeft),
            ]);
        }
        all
    }

    /// Whether it is a share of some trials, from 0 to 1.
    pub(crate) fn is_share(&self) -> bool {
        match self {
            Self::TopOutRate | Self::ReachedBy(..) => true,
            Self::Mean(_)
            | Self::PerMinute(_)
            | Self::Pace
            | Self::IncomeRise { .. }
            | Self::LongestPurchaseGap
            | Self::RunsWithNothingLeft
            | Self::Worth(_)
            | Self::Return(_) => false,
            Self::Rows(fact, _) => !matches!(fact, RowFact::Ore | RowFact::Coins | RowFact::Holes),
            Self::Wall(_, ratio) => ratio.is_share(),
            Self::Economy(_, standing) => standing.is_share(),
        }
    }

    /// Whether it makes sense for each run of a career, rather than only for a whole one.
    pub(super) fn is_per_run(&self) -> bool {
        matches!(
            self,
            Self::Mean(_)
                | Self::TopOutRate
                | Self::PerMinute(_)
                | Self::Pace
                | Self::Rows(..)
                | Self::Wall(..)
        )
    }

    /// If it is a count over a time: the milliseconds in its unit of time.
    pub(super) fn milliseconds(&self) -> Option<f64> {
        match self {
            Self::PerMinute(_) => Some(60_000.0),
            Self::Pace => Some(1000.0),
            _ => None,
        }
    }

    /// What one game or career adds to `a` and `b`.
    #[inline]
    pub(super) fn terms(&self, side: VariantRuns<'_>) -> [f64; 2] {
        #[inline]
        fn sum(runs: &[Run], terms: impl Fn(&Run) -> [u64; 2]) -> [f64; 2] {
            runs.iter().map(terms).fold([0.0; 2], |[a, b], [x, y]| [a + x as f64, b + y as f64])
        }
        let runs = side.runs;
        let [a, b] = match self {
            Self::Mean(number) => sum(runs, |run| [run.numbers[*number], 1]),
            Self::TopOutRate => sum(runs, |run| [run.end.is_top_out().into(), 1]),
            Self::PerMinute(number) => sum(runs, |run| [run.numbers[*number], run.numbers[Number::Duration]]),
            Self::Pace => sum(runs, |run| [run.numbers[Number::Pieces], run.last_lock_ms]),
            Self::Rows(a, b) => sum(runs, |run| [run.row_totals[*a], run.row_totals[*b]]),
            Self::Wall(id, ratio) => ratio.terms(side.encounters(id), runs.len()),
            Self::ReachedBy(milestone, by) => {
                [milestone.reached(side).is_some_and(|at| at.run <= *by).into(), 1.0]
            }
            Self::Economy(run, standing) => {
                runs.get(run - 1).map_or([0.0; 2], |run| [standing.of(run) as f64, 1.0])
            }
            Self::IncomeRise { from, to } => {
                [to, from].map(|run| runs[run - 1].numbers[Number::RepeatMoney] as f64)
            }
            Self::LongestPurchaseGap => {
                let gaps = side.split_at_last_purchase().0.split(|run| !run.career.bought.is_empty());
                [gaps.map(<[Run]>::len).max().unwrap_or(0) as f64, 1.0]
            }
            Self::RunsWithNothingLeft => [side.split_at_last_purchase().1.len() as f64, 1.0],
            Self::Worth(appraised) => {
                let [worth, _, purchases] = appraised.sums(side);
                [worth, purchases]
            }
            Self::Return(appraised) => {
                let [worth, cost, _] = appraised.sums(side);
                [worth, cost]
            }
        };
        [a * self.milliseconds().unwrap_or(1.0), b]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WallRatio {
    BreakRate,
    BreakRateIfReached,
    ReachedRate,
    BlockedHits,
    Healed,
    Timeouts,
    Pieces,
}

impl WallRatio {
    pub(super) const ALL: [(&str, Self); 7] = [
        ("break_rate", Self::BreakRate),
        ("break_rate_if_reached", Self::BreakRateIfReached),
        ("reached_rate", Self::ReachedRate),
        ("blocked_hits", Self::BlockedHits),
        ("healed", Self::Healed),
        ("timeouts", Self::Timeouts),
        ("pieces_at_wall", Self::Pieces),
    ];

    pub(super) fn is_share(self) -> bool {
        matches!(self, Self::BreakRate | Self::BreakRateIfReached | Self::ReachedRate)
    }

    #[inline]
    pub(super) fn terms<'a>(
        self,
        encounters: impl Iterator<Item = &'a WallEncounter>,
        runs: usize,
    ) -> [f64; 2] {
        let value = |met: &WallEncounter| match self {
            Self::BreakRate | Self::BreakRateIfReached => (met.fate == Fate::Broken).into(),
            Self::ReachedRate => 1,
            Self::BlockedHits => met.blocked_hits,
            Self::Healed => met.healed,
            Self::Timeouts => met.timeouts,
            Self::Pieces => met.clear_pieces,
        };
        let [total, met] = encounters.fold([0.0; 2], |[total, n], met| [total + value(met) as f64, n + 1.0]);
        let is_of_all_runs = matches!(self, Self::BreakRate | Self::ReachedRate);
        [total, if is_of_all_runs { runs as f64 } else { met }]
    }
}

/// What `economy.csv` follows from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Of(Number),
    Wallet,
    Earned,
    SkillsOwned,
    WallsBroken,
    Shopped,
    ToppedOut,
}

impl Standing {
    /// Those of [`Economy::COMPARED`].
    pub(super) const COMPARED: [Self; Economy::COMPARED.len()] = [
        Self::Of(Number::Money),
        Self::Of(Number::RepeatMoney),
        Self::Wallet,
        Self::SkillsOwned,
        Self::WallsBroken,
    ];

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let numbers = [Number::Money, Number::RepeatMoney, Number::Depth, Number::Spent]
            .into_iter()
            .chain(Number::INCOME)
            .map(Self::Of);
        numbers.chain([
            Self::Wallet,
            Self::Earned,
            Self::SkillsOwned,
            Self::WallsBroken,
            Self::Shopped,
            Self::ToppedOut,
        ])
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Of(number) => format!("{}_mean", number.name()),
            Self::Wallet => "wallet_mean".into(),
            Self::Earned => "earned_mean".into(),
            Self::SkillsOwned => "skills_owned_mean".into(),
            Self::WallsBroken => "walls_broken_mean".into(),
            Self::Shopped => "bought_rate".into(),
            Self::ToppedOut => "top_out_rate".into(),
        }
    }

    pub(super) fn is_share(self) -> bool {
        matches!(self, Self::Shopped | Self::ToppedOut)
    }

    pub(super) fn of(self, run: &Run) -> u64 {
        match self {
            Self::Of(number) => run.numbers[number],
            Self::Wallet => run.career.wallet,
            Self::Earned => run.career.earned,
            Self::SkillsOwned => run.career.skills_owned,
            Self::WallsBroken => run.career.walls_broken,
            Self::Shopped => (!run.career.bought.is_empty()).into(),
            Self::ToppedOut => run.end.is_top_out().into(),
        }
    }
}
