//! Loads Bottomwell's balance data, as people save it, into checked rules, skills and players.
//!
//! ```
//! use bottomwell_balance::Layers;
//!
//! let mut layers = Layers::default();
//! layers.text("tweak.toml", "[walls.roots]\nhp = 20");
//! layers.set("earth.reveal=earth_clears");
//! assert_eq!(layers.resolve()?.rules().walls[1].hp, 20);
//!
//! layers.set("walls.roots.archetype.regen_per_tik=2");
//! assert!(layers.resolve().unwrap_err().to_string().contains("did you mean `regen_per_tick`?"));
//! # Ok::<(), bottomwell_balance::Error>(())
//! ```
//!
//! [`Layers::default`] holds the core's default rules, no skills and one player. The `bottomwell`
//! command starts from its built-in skill tree and players instead: `bottomwell::load(path)` gives a
//! program just what the command gets.

mod additions;
mod balance;
mod crowd;
mod error;
mod export;
mod layers;
mod roster;
mod save;
mod schema;
mod spelling;
mod warnings;

pub use balance::Balance;
pub use bottomwell_document::{ErrorKind, Mistake};
pub use crowd::Crowd;
pub use error::{Cause, Error, Warning};
pub use layers::Layers;
pub use save::{load_progress, progress_warnings, save_progress};
pub use schema::{balance_schema, save_schema};

/// The most bytes in a balance file, plan or save.
pub const MAX_FILE_BYTES: u64 = 2 << 20;
/// The most players in a balance, besides `casual`, `regular` and `keen`.
pub const MAX_PLAYERS: usize = 100;
/// The tables whose entries are named by exact ids.
#[doc(hidden)]
pub const BY_ID: [&str; 6] = ["walls", "biomes", "skills", "nodes", "players", "crowds"];
/// The built-in players and the crowd that release 0.1.0 did not have. A stored file may use these
/// names for players of its own, so a file that names one takes it over.
#[doc(hidden)]
pub const ADDED_NAMES: [&str; 4] = ["casual", "regular", "keen", "crowd"];
