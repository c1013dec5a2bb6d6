//! What recorded games say of whoever played them: their [habits](habits_of), and a player [`fit`]ted to them.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**

mod contents;
mod filled_cells;
mod fit;
mod habits;
mod inbox;
mod locks;

mod recorded;
mod sample;
mod yardstick;

pub use contents::Contents;
pub use fit::{Fitted, FittedParameter, LEAST_PLACEMENTS, Prediction, fit};
pub use habits::{Observed, habits_of};
pub use inbox::{Inbox, PassedOver, Wanted};

pub use recorded::{DEFAULT_NAME, Playtest, Recorded, SEAT_NOTE, SentCareer};
pub use yardstick::{ReferencePlayer, Yardstick};
