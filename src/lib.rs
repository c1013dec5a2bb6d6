//! Bottomwell's built-in data, experiments on it, and the `bottomwell` command, which is built on them.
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
//! | to | use |
//! |---|---|
//! | play single runs or whole careers, and write their CSV | [`Experiment`] |
//! | hold a design to a plan's checks in `cargo test` | [`Plan`] |
//! | check a folder of replays and careers | [`verify`], [`verify_current`] |
//! | read a game's balance files | [`load`] |
//! | run the game, record it, or let a bot play | [`core`], [`replay`], [`bots`] |
//!
//! All of it works with `default-features = false`, which leaves out the command and its dependencies. A game that
//! ships needs only `bottomwell-core`, and perhaps `bottomwell-replay` and `bottomwell-balance`.

mod built_in;
#[cfg(feature = "cli")]
mod cli;
mod experiment;
mod own_player;
mod plan;
mod play;
mod result_folder;
mod results;
mod verify;

pub use bottomwell_balance as balance;
pub use bottomwell_bots as bots;
pub use bottomwell_core as core;
pub use bottomwell_replay as replay;
pub use built_in::{layers, load, presets};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use experiment::{Error, Experiment};
pub use plan::{Check, Checks, Plan, Verdict};
pub use results::{Estimate, Results, Variant};
pub use verify::{Verified, VerifyError, verify, verify_current};
