//! What `price` or `tune` was asked, and what it came to.

use serde::{Deserialize, Serialize};

use crate::rows::Verdict;

/// A search whose values a result has played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Search {
    /// One for costs. Its purchases are in [`Search::PRICES`].
    Price {
        /// The runs or minutes that are wanted from one purchase to the next.
        every: f64,
        /// Whether those are minutes.
        in_minutes: bool,
        /// How many purchases it priced.
        purchases: usize,
        /// The ids of the paid skills that the policy never buys, which keep their costs.
        unpriced: Vec<String>,
    },
    /// One for values that meet a plan's checks.
    Tune {
        /// Whether it found some.
        met: bool,
        /// How many candidates it tried.
        trials: usize,
        /// What each check came to with the values that the search started from.
        before: Vec<Reading>,
    },
}

impl Search {
    /// The name of the table that has a row for each purchase.
    pub const PRICES: &str = "prices.csv";
}

/// What a check came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Its value, if it had one.
    pub value: Option<f64>,
    /// Its verdict.
    pub verdict: Verdict,
}
