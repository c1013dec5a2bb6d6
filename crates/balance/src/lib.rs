//! Loads Bottomwell's balance data, as people save it, into checked rules, skills and players.
//!
//! ```
//! use bottomwell_balance::Layers;
//!
//! let mut layers = Layers::default();
//! layers.text("mine.toml", "[walls.roots]\nhp = 20");
//! layers.set("earth.reveal=earth_clears");
//! assert_eq!(layers.resolve()?.rules().walls[1].hp, 20);
//!
//! layers.set("walls.roots.archetype.regen_per_tik=2");
//! assert!(layers.resolve().unwrap_err().to_string().contains("did you mean `regen_per_tick`?"));
//! # Ok::<(), bottomwell_balance::Error>(())
//! ```
//!
//! [`Layers::default`] holds the core's default rules, no skills and one player. The `bottomwell`
//! command starts from its built-in skill tree and players instead: `bottomwell::load(path)` lays a
//! folder over those, just as the command does.

mod additions;
mod balance;
mod career;
mod copies;
mod crowd;
mod error;
mod export;
mod layers;
mod roster;
mod save;
mod schema;
mod spelling;
mod warnings;

pub use additions::REMOVED;
pub use balance::Balance;
pub use bottomwell_document::{ErrorKind, Mistake};
pub use crowd::Crowd;
pub use error::{Cause, Error, Warning};
pub use layers::{Extent, Layers};
#[doc(hidden)]
pub use roster::habits_turned_off;
pub use save::{load_progress, progress_warnings, save_progress};
#[doc(hidden)]
pub use schema::allowed_at;
pub use schema::{balance_schema, save_schema};
#[doc(hidden)]
pub use warnings::effect_sums;

/// The most bytes in a balance file, plan or save.
pub const MAX_FILE_BYTES: u64 = 2 << 20;
/// The most players in a balance, the built-in ones included.
pub const MAX_PLAYERS: usize = 120;
/// The tables whose entries are named by exact ids.
#[doc(hidden)]
pub const BY_ID: [&str; 6] = ["walls", "biomes", "skills", "nodes", "players", "crowds"];
