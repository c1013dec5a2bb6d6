//! What a playtest came to, as a value: people's careers, beside those of the modelled crowd.
#![expect(missing_docs, reason = "a field that has no comment is what its name says")]

use bottomwell_core::End;

/// A longer pause between runs is a break, and not time spent in menus and shopping.
pub const LONGEST_PAUSE_MS: u64 = 3 * crate::MINUTE_MS;
/// So many careers of the crowd are played for each design.
pub const MODEL_CAREERS: u64 = 200;

/// All that the report of a playtest is drawn from.
#[derive(Clone, Debug, Default)]
pub struct PlaytestOutcome {
    pub command: Vec<String>,
    pub players: Vec<PlayerHabits>,
    /// Empty if there were only replays of single runs.
    pub designs: Vec<PlayedDesign>,
    pub pauses: Option<Pauses>,
    /// A warning for each file that is not used.
    pub left_out: Vec<String>,
    /// What was assumed of the others.
    pub notes: Vec<String>,
}

/// How someone plays, beside the built-in player who is most like them.
#[derive(Clone, Debug)]
pub struct PlayerHabits {
    pub player: String,
    pub games: u64,
    pub pieces: u64,
    /// Each is a column of `habits.csv`, and its value.
    pub habits: Vec<(&'static str, f64)>,
    pub nearest: Option<(String, Vec<(&'static str, f64)>)>,
}

/// The careers that have the same rules, skill tree and head start.
#[derive(Clone, Debug)]
pub struct PlayedDesign {
    /// How it differs from the first design, in words. Empty for that.
    pub difference: String,
    pub careers: Vec<PlayedCareer>,
    /// What the crowd has earned after each run, for as many runs as it played.
    pub crowd: Vec<Band>,
    /// Why the crowd played fewer runs than the longest career has, if it did.
    pub shortfall: Option<String>,
    /// How many of the careers would have a surprise, on average, if the crowd had played them.
    pub surprises_by_chance: f64,
    /// The names of the skills that someone could have paid for, and nobody bought.
    pub passed_up: Vec<String>,
}

/// The median of the crowd's careers, and the range of the middle 95% of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    pub low: u64,
    pub middle: u64,
    pub high: u64,
}

#[derive(Clone, Debug)]
pub struct PlayedCareer {
    /// Its player, with a number if they have several.
    pub name: String,
    pub file: String,
    pub remarks: Vec<String>,
    /// At least one.
    pub runs: Vec<PlayedRun>,
    pub surprises: Vec<Surprise>,
    /// The time of its runs and pauses, with no break.
    pub minutes: f64,
    /// The name of the first wall that it never broke.
    pub next_wall: Option<String>,
    /// The money that it ended with.
    pub wallet: u64,
    /// The name and the price of the cheapest skill that was still on sale.
    pub next_skill: Option<(String, u64)>,
    /// The text of its last run's replay.
    pub last_run: String,
}

#[derive(Clone, Debug)]
pub struct PlayedRun {
    pub end: End,
    pub money: u64,
    pub earned: u64,
    pub depth: u64,
    /// The names of the walls that it was the first to break.
    pub walls: Vec<String>,
    /// The names of the skills that were bought after it.
    pub bought: Vec<String>,
    /// None after the last run.
    pub pause_ms: Option<u64>,
}

/// A figure of a career that lies outside the crowd's band.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surprise {
    pub about: SurpriseTopic,
    /// How many runs were compared.
    pub runs: u64,
    pub value: u64,
    pub band: Band,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SurpriseTopic {
    Earned,
    /// The run in which the wall with this name first broke. One past the runs that were compared means never.
    Wall(String),
    TopOuts,
    /// Runs that were ended on purpose.
    Stops,
    /// Ranks bought before the last of the runs, after which the player may not have shopped yet.
    Purchases,
}

/// People's pauses between runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pauses {
    /// The median over people of their mean pause, to a tenth of a second.
    pub suggested_ms: u64,
    /// The least and the greatest of those means.
    pub range_ms: [u64; 2],
    pub people: u64,
    pub counted: u64,
    pub breaks: u64,
}
