//! What a page draws and says of a run, so that no page needs a rule of the game.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A [`Backdrop`] holds for a whole run, and a [`Scene`] for one moment. A [`Narrator`] hears the run, and tells a
//! [`Story`] of each lock. The viewer makes them from a replay, and the playtest as it is played. `well.js` draws them.

mod backdrop;
mod cells;
mod narrator;
mod scene;
mod slab;
mod story;
mod telling;
mod words;

pub use backdrop::Backdrop;
pub use narrator::Narrator;
pub use scene::Scene;
pub use slab::Slab;
pub use story::{Story, Told, Topic};
pub use words::{ending, grouped};
