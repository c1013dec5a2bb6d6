//! The games that were played with a purchase and without it.

use serde::{Deserialize, Serialize};

use super::Run;
use crate::{Metric, Number, in_minutes};

const NUMBERS: [Number; 10] = [
    Number::RepeatMoney,
    Number::Money,
    Number::Score,
    Number::Ore,
    Number::Coins,
    Number::Lines,
    Number::GroundLines,
    Number::Depth,
    Number::Pieces,
    Number::WallsBroken,
];

/// Sums over some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// Each of `NUMBERS`, and then the top-outs.
    pub(crate) numbers: [u64; NUMBERS.len() + 1],
    /// The time of the games and their pauses. It is not known of runs that were stored without it.
    pub(crate) span_ms: Option<u64>,
}

impl Totals {
    /// Takes in one more game.
    pub fn add(&mut self, run: &Run) {
        let numbers = NUMBERS.iter().map(|&number| run.numbers[number]).chain([run.end.is_top_out().into()]);
        for (total, value) in self.numbers.iter_mut().zip(numbers) {
            *total = total.saturating_add(value);
        }
        *self.span_ms.get_or_insert(0) += run.span_ms();
    }

    fn minutes(&self) -> f64 {
        self.span_ms.map_or(f64::NAN, |ms| in_minutes(ms.max(1) as f64))
    }

    /// Repeat money a minute.
    pub fn income(&self) -> f64 {
        self.numbers[0] as f64 / self.minutes()
    }
}

/// One purchase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Appraisal {
    /// Indices into the tree: what was bought, and then the free skills that it put on sale.
    pub skills: Vec<usize>,
    pub cost: u64,
    pub capped_by: String,
    pub without: Totals,
    pub with: Totals,
    /// How much sooner the career's last wall fell, if the purchase adds to wall damage.
    pub runs_saved: i64,
    pub runs_left: u64,
}

impl Appraisal {
    /// The games on each side of one purchase.
    pub const GAMES: u64 = 4;
    pub const METRICS: usize = NUMBERS.len() + 2;
    /// The positions of two of its metrics.
    pub const REPEAT_MONEY: usize = 0;
    pub const INCOME: usize = Self::METRICS - 1;

    /// What a skill's gain is given in.
    pub fn metrics() -> impl Iterator<Item = Metric> {
        NUMBERS.into_iter().map(Metric::Mean).chain([Metric::TopOutRate, Metric::Income])
    }

    /// The mean of a metric with the purchase, and without it.
    pub fn means(&self, metric: usize) -> [f64; 2] {
        [self.with, self.without].map(|totals| match metric {
            Self::INCOME => totals.income(),
            _ => totals.numbers[metric] as f64 / Self::GAMES as f64,
        })
    }

    /// What it adds to a metric of money, and the same as a run's pay for each run saved, spread over those left.
    pub fn worth(&self, metric: usize) -> f64 {
        let [with, without] = self.means(metric);
        with - without + without * self.runs_saved as f64 / self.runs_left.max(1) as f64
    }

    /// The minutes that a run and its pause take without it.
    pub fn run_minutes(&self) -> f64 {
        self.without.minutes() / Self::GAMES as f64
    }
}
