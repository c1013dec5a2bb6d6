//! What a page is made with, and what it keeps in the browser.
//!
//! The browser has only what a player chose: keys, purchases and pauses. All else follows by playing them again.

use bottomwell_core::{Input, Progress, Rules, Skill};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Design {
    pub(crate) rules: Rules,
    pub(crate) skills: Vec<Skill>,
    pub(crate) from: Progress,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredCareer {
    pub(crate) id: String,
    pub(crate) player: String,
    /// Digits, since JavaScript's numbers cannot hold every seed.
    pub(crate) seed: String,
    #[serde(default)]
    pub(crate) remark: String,
    #[serde(default)]
    pub(crate) runs: Vec<StoredRun>,
    /// The date at which the latest run ended, until the next one starts.
    pub(crate) resting_since: Option<u64>,
}

/// A run of a career's file reads as one of these, but for its number.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredRun {
    /// From 1.
    #[serde(default)]
    pub(crate) number: usize,
    pub(crate) inputs: Vec<(u64, Input)>,
    /// The game's clock when it ended, or when it was last stored.
    pub(crate) end_ms: u64,
    #[serde(default)]
    pub(crate) bought: Vec<String>,
    #[serde(default)]
    pub(crate) pause_ms: u64,
}
