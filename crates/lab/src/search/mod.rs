//! Searches that ask many questions of the lab.

mod harness;
mod price;
mod proposal;
mod train;
mod tune;

pub use harness::{Harness, Search};
pub use price::{Priced, Pricing, Rhythm};
pub use proposal::{Proposal, Proposed};
pub use train::{Trained, Training, TrainingOptions};
pub use tune::{Tuned, Tuning};
