//! The one way in for balance data: an ordered [`Stack`] of layers, in which later wins.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! Flags, plans, searches and the workbench all add [`Layer`]s to a stack. Each layer's [`Tier`] decides
//! where it lies, whenever it is added. The stack can then say which layer [gives](Stack::giver) a key,
//! and where an edit to that key must be [written](Stack::home). A [`Pending`] edit writes it there.

mod edit;
mod files;
mod git;
mod hidden;
mod layer;
mod patch;
mod presets;
mod side;
mod stack;

pub use edit::{Pending, Rewrite};
pub use files::{NEW_FOLDER, files_at, nearest_folder, preset_path};
pub use hidden::hidden_tweaks;
pub use layer::{Layer, Tier};
pub use patch::Patch;
pub use presets::BrokenPreset;
pub use side::{Side, SideLayers};
pub use stack::{BuiltIn, Home, NO_PRESET, Stack};
