//! Everything that can be measured, by name. This is the only file that defines a metric.

use bottomwell_document::{Assignment, Diagnostic, Node, Origin, Result, Value, fold, suggest};

use crate::{
    Variant,
    milestone::Milestone,
    run::{Meeting, Number, RowFact, Run},
    stats::Fate,
    study::Unit,
};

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

pub(crate) const WALL_RATIOS: [(&str, WallRatio); 7] = [
    ("break_rate", WallRatio::BreakRate),
    ("break_rate_if_reached", WallRatio::BreakRateIfReached),
    ("reached_rate", WallRatio::ReachedRate),
    ("blocked_hits", WallRatio::BlockedHits),
    ("healed", WallRatio::Healed),
    ("timeouts", WallRatio::Timeouts),
    ("pieces_at_wall", WallRatio::Pieces),
];

/// What `economy.csv` follows from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Of(Number),
    Wallet,
    Earned,
    SkillsOwned,
    WallsBroken,
    Shopped,
}

impl Standing {
    pub(crate) fn all() -> impl Iterator<Item = (String, Self)> {
        let career = [
            ("wallet", Self::Wallet),
            ("earned", Self::Earned),
            ("skills_owned", Self::SkillsOwned),
            ("walls_broken", Self::WallsBroken),
        ];
        let numbers = [Number::Money, Number::Depth]
            .into_iter()
            .chain(Number::INCOME)
            .map(|it| (it.name(), Self::Of(it)));
        let means = numbers.chain(career).map(|(name, it)| (format!("{name}_mean"), it));
        means.chain([("bought_rate".into(), Self::Shopped)])
    }

    pub(crate) fn of(self, run: &Run) -> u64 {
        match self {
            Self::Of(number) => run.get(number),
            Self::Wallet => run.career.wallet,
            Self::Earned => run.career.earned,
            Self::SkillsOwned => run.career.skills_owned,
            Self::WallsBroken => run.career.walls_broken,
            Self::Shopped => (!run.career.bought.is_empty()).into(),
        }
    }
}

pub(crate) const ROW_RATIOS: [(&str, RowFact, RowFact); 6] = [
    ("ore_per_row", RowFact::Ore, RowFact::Revealed),
    ("coins_per_row", RowFact::Coins, RowFact::Revealed),
    ("holes_per_row", RowFact::Holes, RowFact::Revealed),
    ("continuity", RowFact::Continues, RowFact::Follows),
    ("patched_rate", RowFact::Patched, RowFact::Revealed),
    ("aligned_rate", RowFact::Aligned, RowFact::Follows),
];

/// The meetings of some runs with the wall that has this id.
pub(crate) fn meetings<'a>(
    variant: &'a Variant,
    runs: &'a [Run],
    id: &'a str,
) -> impl Iterator<Item = &'a Meeting> {
    runs.iter()
        .flat_map(|run| &run.meetings)
        .filter(move |met| variant.balance.rules().walls[met.wall].id == id)
}

impl Ratio {
    /// The metrics of `summary.csv`.
    pub(crate) fn summary(unit: Unit) -> Vec<(&'static str, Self)> {
        let rates = [
            ("top_out_rate", Self::TopOutRate),
            ("ore_per_min", Self::PerMinute(Number::Ore)),
            ("coins_per_min", Self::PerMinute(Number::Coins)),
            ("money_per_min", Self::PerMinute(Number::Money)),
            ("pps", Self::Pace),
        ];
        let played = Number::ALL.map(|number| (number.name(), Self::Mean(number))).into_iter().chain(rates);
        played
            .filter(|_| unit.is_played())
            .chain(ROW_RATIOS.map(|(name, a, b)| (name, Self::Rows(a, b))))
            .collect()
    }

    /// Whether it is a share of some trials, from 0 to 1.
    pub(crate) fn is_share(&self) -> bool {
        match self {
            Self::Rows(fact, _) => matches!(fact, RowFact::Continues | RowFact::Patched | RowFact::Aligned),
            Self::Wall(_, it) => {
                matches!(it, WallRatio::BreakRate | WallRatio::BreakRateIfReached | WallRatio::ReachedRate)
            }
            other => {
                matches!(other, Self::TopOutRate | Self::ReachedBy(..) | Self::Economy(_, Standing::Shopped))
            }
        }
    }

    /// Whether it makes sense for each run of a career, rather than only for a whole one.
    pub(crate) fn is_per_run(&self) -> bool {
        !matches!(self, Self::ReachedBy(..) | Self::Economy(..))
    }

    /// What one game or career adds to `a` and `b`.
    #[inline]
    pub(crate) fn terms(&self, variant: &Variant, runs: &[Run]) -> [f64; 2] {
        #[inline]
        fn sum(runs: &[Run], terms: impl Fn(&Run) -> [u64; 2]) -> [f64; 2] {
            runs.iter().map(terms).fold([0.0; 2], |[a, b], [x, y]| [a + x as f64, b + y as f64])
        }
        let scaled = |[a, b]: [f64; 2], factor: f64| [a * factor, b];
        match self {
            Self::Mean(number) => sum(runs, |run| [run.get(*number), 1]),
            Self::TopOutRate => sum(runs, |run| [run.end.is_top_out().into(), 1]),
            Self::PerMinute(number) => {
                scaled(sum(runs, |run| [run.get(*number), run.get(Number::Duration)]), 60_000.0)
            }
            Self::Pace => scaled(sum(runs, |run| [run.get(Number::Pieces), run.last_lock_ms]), 1000.0),
            Self::Rows(a, b) => sum(runs, |run| [a, b].map(|fact| run.row_totals[*fact as usize].into())),
            Self::Wall(id, ratio) => ratio.terms(meetings(variant, runs, id), runs.len()),
            Self::ReachedBy(milestone, by) => {
                [milestone.reached(variant, runs).is_some_and(|(run, _)| run <= *by).into(), 1.0]
            }
            Self::Economy(run, standing) => {
                runs.get(run - 1).map_or([0.0; 2], |run| [standing.of(run) as f64, 1.0])
            }
        }
    }
}

impl WallRatio {
    #[inline]
    pub(crate) fn terms<'a>(self, meetings: impl Iterator<Item = &'a Meeting>, runs: usize) -> [f64; 2] {
        let value = |met: &Meeting| match self {
            Self::BreakRate | Self::BreakRateIfReached => (met.fate == Fate::Broken).into(),
            Self::ReachedRate => 1,
            Self::BlockedHits => met.blocked_hits,
            Self::Healed => met.healed,
            Self::Timeouts => met.timeouts,
            Self::Pieces => met.clear_pieces,
        };
        let [total, met] = meetings.fold([0.0; 2], |[total, n], met| [total + value(met) as f64, n + 1.0]);
        [total, if matches!(self, Self::BreakRate | Self::ReachedRate) { runs as f64 } else { met }]
    }
}

/// Anything that a check, `--precision`, `sensitivity` or `train` can name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Metric {
    Ratio(Ratio),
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

fn pick<T>(
    what: &str,
    typed: &str,
    known: impl IntoIterator<Item = (impl AsRef<str>, T)>,
    exact: bool,
) -> Result<T> {
    let mut known: Vec<_> = known.into_iter().collect();
    match known
        .iter()
        .position(|(name, _)| name.as_ref() == typed || (!exact && fold(name.as_ref()) == fold(typed)))
    {
        Some(index) => Ok(known.swap_remove(index).1),
        None => Err(Diagnostic::new(format!("unknown {what} `{typed}`"))
            .help(suggest(typed, known.iter().map(|it| it.0.as_ref())))
            .into()),
    }
}

impl Metric {
    /// Reads a metric's name, as it applies to this variant.
    pub(crate) fn parse(name: &str, variant: &Variant, unit: Unit) -> Result<Self> {
        let path = Assignment::new(name, Node { value: Value::Null, at: Origin::flag("metric", name) })?.path;
        let [table, id, column] = &path[..] else {
            return pick("metric", name, Ratio::summary(unit), false).map(Self::Ratio);
        };
        match (fold(table).as_str(), unit) {
            ("walls", Unit::Game | Unit::Career { .. }) => {
                let id = pick("wall", id, variant.balance.rules().walls.iter().map(|wall| (&wall.id, &wall.id)), true)?;
                let ratios = WALL_RATIOS.map(|(name, ratio)| (name, Self::Ratio(Ratio::Wall(id.clone(), ratio))));
                let medians = [("median_clear_ms", false), ("median_clear_pieces", true)];
                let medians = medians.map(|(name, pieces)| (name, Self::WallMedian { id: id.clone(), pieces }));
                pick("metric of a wall", column, ratios.into_iter().chain(medians), false)
            }
            ("milestones", Unit::Career { runs }) => {
                let all = Milestone::all(variant).into_iter().map(|it| (it.kind_and_id().1.to_owned(), it));
                let milestone = pick("milestone", id, all, true)?;
                let by = |run| Self::Ratio(Ratio::ReachedBy(milestone.clone(), run));
                let when = |percent, minutes| Self::When { milestone: milestone.clone(), percent, minutes };
                let fixed = [("reached_rate", by(runs)), ("run_p10", when(10, false)), ("run_p50", when(50, false)), ("run_p90", when(90, false))];
                let fixed = fixed.into_iter().chain([("minutes_p50", when(50, true))]).map(|(name, it)| (name.to_owned(), it));
                pick("metric of a milestone", column, fixed.chain((1..=runs).map(|run| (format!("by_run_{run}"), by(run)))), false)
            }
            ("economy", Unit::Career { runs }) => {
                let run = pick("run", id, (1..=runs as usize).map(|run| (run.to_string(), run)), true)?;
                Ok(Self::Ratio(Ratio::Economy(run, pick("column of economy.csv", column, Standing::all(), false)?)))
            }
            _ => Err(Diagnostic::new(format!("`{name}` is not a metric of this experiment"))
                .help("games have `walls.ID.COLUMN`; campaigns also have `milestones.ID.COLUMN` and `economy.RUN.COLUMN`")
                .into()),
        }
    }

    /// The same, for uses that need a mean, a rate or a ratio.
    pub(crate) fn parse_ratio(name: &str, variant: &Variant, unit: Unit) -> Result<Ratio> {
        match Self::parse(name, variant, unit)? {
            Self::Ratio(ratio) => Ok(ratio),
            _ => {
                Err(Diagnostic::new(format!("`{name}` is a percentile, and a mean or a rate is needed here"))
                    .help("try `walls.ID.break_rate` or `milestones.ID.by_run_N`")
                    .into())
            }
        }
    }
}
