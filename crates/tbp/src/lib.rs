//! Plays another program as a bot, through the Tetris Bot Protocol.
//!
//! **This crate is internal to Bottomwell: its API is not promised.** What it sends and accepts is.

mod bag;
mod messages;
mod player;
mod process;

pub use player::Outside;
pub use process::end_all;
