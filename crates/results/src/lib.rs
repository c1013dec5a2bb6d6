//! A result folder: tidy tables and a manifest, written whole or not at all, and read back.
//!
//! **This crate is internal to Bottomwell: its API is not promised.** The files that it writes are.

mod folder;
mod manifest;
mod read;
mod write;

pub use folder::{Draft, abandon_drafts, file_name};
pub use manifest::{Bounds, Check, Experiment, Kind, Manifest, Relation, Seeds, Shard, Variant, file_in};
pub use read::{Record, Results, Table};
pub use write::{Rows, decimal};
