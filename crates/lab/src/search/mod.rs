//! Searches that ask many questions of the lab.

mod price;
mod proposal;
mod train;
mod tune;

pub use price::{Priced, Pricing};
pub use proposal::Proposal;
pub use train::{Trained, Training};
pub use tune::{Tuned, Tuning};
