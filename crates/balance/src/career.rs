//! What happens between runs. It is no rule of a run, so no replay holds it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The part of a career that is not play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Career {
    /// The time that menus and shopping take after each run, in milliseconds.
    pub(crate) between_runs_ms: u64,
}

impl Default for Career {
    fn default() -> Self {
        Self { between_runs_ms: 10_000 }
    }
}

impl Career {
    const LONGEST_PAUSE_MS: u64 = 1_000_000_000;

    /// What is wrong with its pause, if anything.
    pub(crate) fn problem(self) -> Option<String> {
        let (pause, most) = (self.between_runs_ms, Self::LONGEST_PAUSE_MS);
        (pause > most).then(|| format!("is {pause}; it must be from 0 to {most}"))
    }
}
