//! What is to be played.

mod checks;
mod experiment;
mod keep;
mod keys;
mod precision;
mod rebalance;
mod remarks;
mod sampling;
mod spec;
mod start;
mod stored;
mod study;
mod variants;
mod vary;

pub(crate) use bottomwell_results::Axis;
pub use experiment::Experiment;
pub use keep::Keep;
pub(crate) use keys::{idle_limit, is_design_key, is_limit, other_settings, round_number, value_label};
pub use precision::Precision;
pub use rebalance::Rebalance;
pub use remarks::Remarks;
pub use sampling::Sampling;
pub use spec::{Design, Spec};
pub use start::Start;
pub(crate) use study::{Analysis, Detail, Request, Scrutiny, Study, Terms};
pub use vary::Vary;
