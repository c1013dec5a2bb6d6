//! What is to be played.

mod axis;
mod checks;
mod experiment;
mod plan;
mod precision;
mod rebalance;
mod remarks;
mod sampling;
mod spec;
mod start;
mod stored;
mod tune_entry;
mod variants;
mod vary;

pub(crate) use axis::Axis;
pub use experiment::Experiment;
pub use plan::{Plan, key_changes, preset_changes};
pub use precision::Precision;
pub use rebalance::Rebalance;
pub use remarks::{Remarks, Warning};
pub use sampling::Sampling;
pub use spec::{Design, Spec};
pub use start::Start;

pub(crate) use tune_entry::{TuneEntry, round_number};
pub use vary::Vary;
