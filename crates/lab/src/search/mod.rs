//! Searches that ask many questions of the lab.

mod train;
mod tune;

pub use train::{Trained, Training};
pub use tune::{Tuned, Tuning};
