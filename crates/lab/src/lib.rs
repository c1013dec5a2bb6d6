//! Experiments on Bottomwell: variants, the parallel run, statistics, plans, tuning and training.
//!
//! **This crate is internal to Bottomwell: its API is not promised.** `bottomwell::Experiment` is.
//!
//! A [`Spec`], from flags or a [`Plan`], resolves to an [`Experiment`] of variants. A [`Job`] takes
//! their runs from a [`Source`], adds them up in order of seed, shows each batch to a caller who may
//! stop it, and returns the result as a value.
//!
//! Each folder uses only those before it: `stats`, `play`, `measure`, `design`, `probe`, `audit`,
//! `output`, `people`, `job`, `search`.

mod audit;
mod design;
mod job;
mod limits;
mod measure;
mod output;
mod people;
mod play;
mod probe;
mod search;
pub mod stats;

pub use design::{
    Design, Experiment, Plan, Precision, Rebalance, Remarks, Sampling, Spec, Start, Vary, Warning,
    key_changes, preset_changes,
};
pub use job::{Finished, Job, Partial, replay_of_row};
pub use limits::MAX_GAMES;
pub use measure::Keep;
pub use output::{
    Journal, RecordedGame, RecordedTables, RowSpeed, RowStats, Shards, parse_shard, write_rows,
};
pub use people::{PeoplesCareers, RecordedCareer};
pub use play::{
    ExternalPlayer, GameSpec, LiveSource, NamedFactory, PlayerFactory, RunCache, Source, StopFlag, Variant,
    parse_seeds,
};
pub use search::{
    Harness, Priced, Pricing, Proposal, Proposed, Rhythm, Search, Trained, Training, TrainingOptions, Tuned,
    Tuning,
};
