//! What happens between runs. It is no rule of a run, so no replay holds it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The part of a career that is not play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Career {
    /// The time that menus and shopping take after each run, in milliseconds.
    pub(crate) between_runs_ms: u64,
    /// The quickest that someone can start the next run, in milliseconds. An audit tries each tactic at this pause too.
    pub(crate) least_between_runs_ms: u64,
}

impl Default for Career {
    fn default() -> Self {
        Self { between_runs_ms: 10_000, least_between_runs_ms: 2000 }
    }
}

impl Career {
    const LONGEST_PAUSE_MS: u64 = 1_000_000_000;

    /// The key of each pause that is too long, and what would be right.
    pub(crate) fn problems(self) -> impl Iterator<Item = (&'static str, String)> {
        let most = Self::LONGEST_PAUSE_MS;
        [("between_runs_ms", self.between_runs_ms), ("least_between_runs_ms", self.least_between_runs_ms)]
            .into_iter()
            .filter(move |(_, pause)| *pause > most)
            .map(move |(key, pause)| (key, format!("is {pause}; it must be from 0 to {most}")))
    }
}
