//! What the terminal and the browser share, so that neither needs a rule of the game.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A [`Session`] is a person's career as it is played. Of a run, a [`Backdrop`] holds throughout and a [`Scene`] for
//! one moment, and a [`Narrator`] tells a [`Story`] of each lock. The viewer makes those from a replay, and the playtest
//! as it is played.

mod scene;
mod session;
mod words;

pub use scene::{Backdrop, Lesson, Narrator, Scene, Slab, Story, Told, Topic};
pub use session::{Camp, Frame, LiveRun, Payslip, Session};
pub use words::ending;
