//! What recorded games say of whoever played them: their [`Habits`], and a player [`fit`]ted to them.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**

mod fit;
mod habits;
mod locks;
mod sample;
mod stack;
mod yardstick;

pub use fit::{Fitted, LEAST_PLACEMENTS, Parameter, Prediction, fit};
pub use habits::{Habits, Observed};
pub use yardstick::{Known, Yardstick};
