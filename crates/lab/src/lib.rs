//! Experiments on Bottomwell: variants, the parallel run, statistics, plans, tuning and training.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A [`Spec`], from flags or a [`Plan`], resolves to an [`Experiment`] of variants. A [`Job`] plays
//! its experiments in batches of seeds and feeds the runs, always in the same order, to the tallies
//! and watches that become tables and verdicts. A merge feeds them the same runs from shards.

mod axis;
mod check;
mod experiment;
mod job;
mod keep;
mod metric;
mod milestone;
mod plan;
mod policy;
mod precision;
mod row_replay;
mod rows;
mod run;
mod seeds;
mod sensitivity;
mod shard;
mod skills;
mod spec;
pub mod stats;
mod study;
mod tally;
mod train;
mod tune;
mod variant;
mod watch;

pub use axis::Vary;
pub use experiment::Experiment;
pub use job::{Job, Outcome};

pub use plan::Plan;
pub use precision::Precision;
pub use row_replay::replay_of_row;
pub use rows::{RowStats, write_rows};
pub use seeds::parse_seeds;
pub use shard::{check_shards, parse_shard};
pub use spec::{BuiltIn, Design, Spec};
pub use study::Progress;
pub use train::{Trained, Training};
pub use tune::{Tuned, tune};
pub use variant::Variant;

/// The most variants in one experiment, and the most experiments in one plan.
pub const MAX_VARIANTS: usize = 2_000;
/// The most games, or rows, for one variant.
pub const MAX_GAMES: u64 = 100_000_000;
/// The most campaigns for one variant, which keeps their games' seeds within one sample.
pub const MAX_CAMPAIGNS: u64 = 100_000;
/// The most runs in one campaign, which keeps two campaigns from sharing a seed.
pub const MAX_RUNS: u64 = 10_000;
/// The most pieces that the rules may allow in one bot game.
pub const MAX_PIECES: u64 = 2_000_000;
