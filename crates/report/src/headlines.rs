//! The metrics that a designer asks about first, and how much a change in each one matters.

use bottomwell_results::{
    Metric::{self, Income, Mean, PerMinute, Rows, TopOutRate},
    Number::{self, Coins, Depth, Lines, Money, Ore, Score},
    RowMeasure,
};

use crate::data::{ExperimentView, arrival};

/// The columns of a table, each with its heading.
pub(crate) type Columns = [(&'static str, Metric)];

/// Those of the terminal's table of means.
pub(crate) const OF_GAMES: &Columns = &[
    ("money", Mean(Money)),
    ("lines", Mean(Lines)),
    ("depth", Mean(Depth)),
    ("ore/min", PerMinute(Ore)),
    ("coins/min", PerMinute(Coins)),
    ("top-outs", TopOutRate),
];
pub(crate) const OF_CAREERS: &Columns = &[
    ("income/min", Income),
    ("money/run", Mean(Money)),
    ("depth", Mean(Depth)),
    ("top-outs", TopOutRate),
    ("most min between purchases", Metric::LongestPurchaseGapMinutes),
];
pub(crate) const OF_ROWS: &Columns = &[
    ("ore/row", Rows(RowMeasure::Ore)),
    ("coins/row", Rows(RowMeasure::Coins)),
    ("holes/row", Rows(RowMeasure::Holes)),
    ("continuity", Rows(RowMeasure::Continuity)),
];
pub(crate) const OF_DIGGING: &Columns = &[
    ("drills", Mean(Number::Drills)),
    ("bombs", Mean(Number::Bombs)),
    ("spent", Mean(Number::Spent)),
    ("cracks", Mean(Number::RocksCracked)),
    ("explosions", Mean(Number::Explosions)),
    ("ore burnt", Mean(Number::OreBurnt)),
];
/// Those of a comparison of rows.
pub(crate) const OF_YIELD: &Columns =
    &[("ore a row", Rows(RowMeasure::Ore)), ("coins a row", Rows(RowMeasure::Coins))];
/// Those of a comparison of games.
pub(crate) const OF_INCOME: &Columns = &[
    ("income a minute", Income),
    ("money a run", Mean(Money)),
    ("repeat money", Mean(Number::RepeatMoney)),
    ("depth", Mean(Depth)),
    ("top-outs", TopOutRate),
];
/// Those of a page's table of means.
const ON_A_PAGE: &[Metric] = &[Mean(Money), Mean(Depth), TopOutRate, PerMinute(Ore), PerMinute(Coins)];

/// The ids of a career's goals, in the order in which it usually gets to them.
pub(crate) const GOALS: [&str; 3] = ["first_skill", "all_walls", "all_skills"];

/// The metrics of games that a change is told by. Those of walls come after the first two.
const TOLD_FIRST: &[Metric] =
    &[Mean(Money), TopOutRate, Mean(Depth), Mean(Ore), Mean(Coins), Mean(Lines), Mean(Score)];

/// Where a metric comes among those that have changed: the headlines are first.
pub(crate) fn rank(metric: &Metric) -> (usize, bool) {
    match metric {
        Income => (0, true),
        Metric::Wall(..) => (1, true),
        _ => (TOLD_FIRST.iter().position(|it| it == metric).unwrap_or(TOLD_FIRST.len()), false),
    }
}

/// How much a change in a headline counts, for its size.
pub(crate) fn importance(metric: &Metric) -> f64 {
    match metric {
        Metric::Milestone(id, _) if id == GOALS[0] => 0.5,
        Income | Mean(Money) | TopOutRate | Metric::Wall(..) | Metric::Milestone(..) => 2.0,
        Mean(Depth) | Rows(_) => 1.0,
        Mean(Score) => 0.3,
        _ => 0.5,
    }
}

impl ExperimentView<'_> {
    /// The metrics by which its variants are told apart.
    pub(crate) fn headlines(&self) -> Vec<Metric> {
        if self.is_rows() {
            OF_ROWS.iter().map(|(_, metric)| metric.clone()).collect()
        } else if self.is_campaign() {
            let goals = [1, 2, 0].map(|nth| arrival(GOALS[nth], self.variants[0].figures));
            let money = if self.counts_minutes() { Income } else { Mean(Money) };
            [money].into_iter().chain(TOLD_FIRST[1..].iter().cloned()).chain(goals).collect()
        } else {
            TOLD_FIRST.iter().cloned().chain(self.walls_met().into_iter().map(Metric::break_rate)).collect()
        }
    }

    /// The columns of a page's table of means.
    pub(crate) fn on_a_page(&self) -> Vec<Metric> {
        let income = (self.is_campaign() && self.counts_minutes()).then_some(Income);
        income.into_iter().chain(ON_A_PAGE.iter().cloned()).collect()
    }

    /// The metrics that must be known to be steady before it is said that nothing moved.
    pub(crate) fn must_be_steady(&self) -> Vec<Metric> {
        self.headlines().into_iter().filter(|metric| importance(metric) >= 1.0).collect()
    }

    /// The few of its headlines that are shown whether or not they move.
    pub(crate) fn usual_headlines(&self) -> Vec<Metric> {
        let is_usual = |metric: &Metric| match metric {
            Mean(Depth) => !self.is_campaign(),
            Metric::Wall(..) => false,
            _ => importance(metric) >= 1.0,
        };
        self.headlines().into_iter().filter(is_usual).collect()
    }
}
