//! Players for Bottomwell: models of people, not measurements of them.
//!
//! A [`Player`] sees a [`View`], which leads neither to the seed nor to hidden rows, and presses
//! timed keys in the real game. [`Bot`] is the built-in family; a [`Profile`] is one member of it.
//!
//! ```
//! use bottomwell_bots::{Bot, Profile, play};
//! use bottomwell_core::{Loadout, Rules, Setup};
//!
//! let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 42);
//! let game = play(setup, &mut Bot::new(&Profile::default())?, &mut ())?;
//! assert!(game.end().is_some() && game.stats().lines > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aim;
mod bot;
mod columns;
mod drops;
mod evaluate;
mod expand;
mod field;
mod flood;
mod hands;
mod layout;
mod lots;
mod luck;
mod masher;
mod moves;
mod numbers;
mod outlook;
mod pace;
mod player;
mod pool;
mod profile;
#[cfg(test)]
mod reference;
mod route;
mod search;
mod shapes;
mod surface;
mod tool_drops;
mod tools;
mod trials;
mod vectors;
mod view;
mod waver;

pub use aim::Aim;
pub use bot::{Bot, Ranked};
pub use hands::Hands;
pub use masher::{Mash, Masher};
pub use moves::{perft, perft_with, placements};
pub use player::{Driver, Keys, Player, Unbounded, play};
pub use profile::{Learning, Profile, ProfileError, Weights};
pub use route::keys_to;
pub use vectors::Vectors;
pub use view::View;

/// Grows whenever a [`Bot`] would play the same profile and seed differently.
pub const PLAYERS_VERSION: u32 = 1;
