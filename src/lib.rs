//! Bottomwell's built-in data, experiments on it, and the `bottomwell` command.
//!
//! What does it cost a player if the second wall has twice the HP?
//!
//! ```
//! use bottomwell::Experiment;
//!
//! let results = Experiment::sweep().vary("walls.roots.hp", [14, 28]).count(200).run()?;
//! let harder = results.variant("walls.roots.hp=28").unwrap();
//!
//! // Both variants played the same seeds, so the difference is paired.
//! let change = harder.difference("money").unwrap();
//! assert!(change.high < 0.0);
//! println!("{:+.2} ({:+.2} to {:+.2})", change.value, change.low, change.high);
//! # Ok::<(), bottomwell::Error>(())
//! ```
//!
//! With `default-features = false` this crate leaves out the command and its dependencies. To embed
//! the game, depend on `bottomwell-core` instead; for replays, bots and balance files, on
//! `bottomwell-replay`, `bottomwell-bots` and `bottomwell-balance`.

mod built_in;
#[cfg(feature = "cli")]
mod cli;
mod experiment;
mod own_player;
mod results;

pub use built_in::{layers, load, presets};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use experiment::{Error, Experiment};
pub use results::{Estimate, Results, Variant};
