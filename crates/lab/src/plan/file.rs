//! The keys of a plan's file. Their comments are the descriptions in its schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

/// Keys, as `--set` names them, with values.
type Keyed = BTreeMap<String, Json>;

/// Experiments on Bottomwell, and what must hold. Paths are relative to the plan.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Bottomwell plan")]
pub(super) struct File {
    /// The version of the format.
    pub(super) version: Option<u32>,
    /// A heading for the report.
    pub(super) title: Option<String>,
    /// Balance files or folders for every experiment.
    pub(super) balance: Vec<String>,
    /// Presets for every experiment; later wins, and "none" drops those before it.
    pub(super) preset: Vec<String>,
    /// Whether `run` plays each experiment until its checks have a verdict, and no longer.
    pub(super) settle: bool,
    /// Whether each experiment is also played by weaker players and by stronger ones.
    pub(super) robustness: bool,
    /// Experiments of single runs.
    pub(super) sweep: Vec<Entry>,
    /// Experiments of careers.
    pub(super) campaign: Vec<Entry>,
    /// Experiments that value each skill.
    pub(super) skills: Vec<Entry>,
    /// Searches for exploits, for the best and worst order of purchases, and for dead ends.
    pub(super) audit: Vec<Entry>,
    /// Experiments on earth rows, with no play.
    pub(super) rows: Vec<Entry>,
    /// What must hold.
    pub(super) check: Vec<CheckEntry>,
    /// What `tune` may change, if not all of the rules and the skills: keys, each with "auto", "keep", a range such as "1..4" or "x0.5..x2", or a list. `*` stands for every id.
    pub(super) tune: Keyed,
}

/// One experiment. Its keys are the flags of the same names.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    /// Its folder in the result, and its name in checks.
    pub(super) name: Option<String>,
    /// Games for each variant.
    pub(super) games: Option<u64>,
    /// The number of the sample; for rows, the game's seed.
    pub(super) seed: Option<u64>,
    /// The games' seeds outright: "7,100..199", or a list.
    pub(super) seeds: Option<Json>,
    /// Players or crowds; several make an axis. With none, `crowd` plays.
    pub(super) player: Vec<String>,
    /// Loadouts: "none", "all", or ids joined by commas; several make an axis.
    pub(super) skills: Vec<String>,
    /// Walls broken before the run: ids, or "all".
    pub(super) broken: Vec<String>,
    /// A save to take skills, walls and money from.
    pub(super) save: Option<String>,
    /// Balance files or folders.
    pub(super) balance: Vec<String>,
    /// Presets, in place of the plan's.
    pub(super) preset: Vec<String>,
    /// Single values.
    pub(super) set: Keyed,
    /// Axes: keys, each with a list or a range such as "10..20:5".
    pub(super) vary: Keyed,
    /// An axis of named designs.
    pub(super) variant: Vec<DesignEntry>,
    /// What variants are compared with: "AXIS=VALUE".
    pub(super) baseline: Option<Json>,
    /// "all", "best:N", "worst:N" or a way to end.
    pub(super) keep_replays: Option<String>,
    /// Works out the number of games: "money=1%".
    pub(super) precision: Option<String>,
    /// The most games or careers that `precision` may choose, or that settling may play.
    pub(super) max_games: Option<u64>,
    /// Whether it settles, in place of the plan's `settle`.
    pub(super) settle: Option<bool>,
    /// Whether weaker and stronger players play it too, in place of the plan's `robustness`.
    pub(super) robustness: Option<bool>,
    /// Campaigns for each variant.
    pub(super) campaigns: Option<u64>,
    /// Runs in each career.
    pub(super) runs: Option<u64>,
    /// Minutes in each career, pauses included, in place of `runs`.
    pub(super) minutes: Option<u64>,
    /// What an audit's best order is best at: "earned", or the id of a milestone to get to soonest.
    pub(super) goal: Option<String>,
    /// Whether an audit looks only for exploits, and only briefly.
    pub(super) quick: Option<bool>,
    /// Purchase policies; several make an axis.
    pub(super) policy: Vec<String>,
    /// Whether careers value each skill that they buy. A check on a skill implies it.
    pub(super) value_skills: Option<bool>,
    /// The first row.
    pub(super) from: Option<u64>,
    /// The number of rows.
    pub(super) count: Option<u64>,
    /// A skill is dead if it surely adds less than this percent to `income_per_min`.
    pub(super) dead_below: Option<f64>,
    /// A skill runs away if it surely pays for itself in fewer runs than this.
    pub(super) runaway_below: Option<f64>,
}

/// One named design.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DesignEntry {
    /// Its name.
    pub(super) name: String,
    /// A balance file or folder to lay over the rest.
    pub(super) path: Option<String>,
    /// Another name for `path`.
    pub(super) balance: Option<String>,
    /// Single values.
    #[expect(dead_code, reason = "read from the tree, which knows its lines")]
    set: Option<Keyed>,
}

/// Something that must hold.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckEntry {
    /// What it promises, in words.
    pub(super) name: Option<String>,
    /// The name of its experiment; it may be left out if there is one.
    pub(super) experiment: Option<String>,
    /// What it measures: "ore", "walls.roots.break_rate", "skills.*.payback_runs", "economy.3..30.top_out_rate".
    pub(super) metric: String,
    /// Values of axes that choose the variants to check; and, for a skill, `context`.
    #[expect(dead_code, reason = "read from the tree, which knows its lines")]
    r#where: Option<Keyed>,
    /// Take the ratio to the variant that differs only by these values.
    pub(super) relative_to: Option<Keyed>,
    /// Take the difference from the variant that differs only by these values.
    pub(super) minus: Option<Keyed>,
    /// The least that it may be. A share or a ratio may be given as 0.25 or as "25%".
    #[expect(dead_code, reason = "read from the tree, which knows its lines")]
    min: Option<Json>,
    /// The most that it may be, given in the same way.
    #[expect(dead_code, reason = "read from the tree, which knows its lines")]
    max: Option<Json>,
    /// Whether the bounds apply to each game or row, rather than to the average.
    pub(super) every: Option<bool>,
}
