//! Experiments on Bottomwell: variants, the parallel run, statistics, plans, tuning and training.
//!
//! **This crate is internal to Bottomwell: its API is not promised.** `bottomwell::Experiment` is.
//!
//! A [`Spec`], from flags or a [`Plan`], resolves to an [`Experiment`] of variants. A [`Job`] has a [`Harness`] give their
//! runs in order of seed, hands them to the analysis of the experiment's study, and returns the result as a value.
//!
//! Each folder uses only those before it: `stats`, `play`, `measure`, `design`, `store`, `studies`, `plan`, `job`,
//! `search`, `goldens`.

mod design;
mod goldens;
mod job;
mod limits;
mod measure;
mod plan;
mod play;
mod search;
pub mod stats;
mod store;
mod studies;

pub use design::{Design, Experiment, Keep, Precision, Rebalance, Remarks, Sampling, Spec, Start, Vary};
pub use goldens::{Action, Refreshed, Refresher, Vouched};
pub use job::{Finished, Job, Partial, replay_of_row};
pub use limits::MAX_GAMES;
pub use plan::{Plan, key_changes, preset_changes, sides_in_words};
pub use play::{
    ExternalPlayer, GameSpec, Harness, NamedFactory, PlayerFactory, RunCache, Source, Steps, Variant,
    parse_seeds,
};
pub use search::{
    BalanceSearch, Offer, People, Person, Pricing, Proposal, Rhythm, Trained, Training, TrainingOptions,
    Tuning,
};
pub use store::{Journal, JournalStart, Shards, parse_shard};
pub use studies::{Recordings, RowSpeed, RowStats, audit, valuing_skills, write_rows};
