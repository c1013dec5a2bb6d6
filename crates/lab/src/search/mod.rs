//! Searches that ask many questions of the lab.

mod fit;
mod price;
mod proposal;
mod train;
mod tune;

pub use fit::{People, Person};
pub use price::{Pricing, Rhythm};
pub use proposal::{BalanceSearch, Proposal};
pub use train::{Trained, Training, TrainingOptions};
pub use tune::{Offer, Tuning};
