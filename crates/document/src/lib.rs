//! Text as people save it, to one tree whose nodes know their file and line. Knows no game.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A file is [read](Source::read) and parsed to a [`Node`]. A [`Shape`], derived from the type that
//! the data is for, [lays](Shape::lay) it over earlier data, mending spellings and collecting every
//! mistake. Only a tree that has passed is [deserialised](Shape::read).

mod assignment;
mod diagnostic;
mod file;
mod json;
mod lay;
mod node;
mod shape;
mod sheet;
mod toml;

pub use assignment::{Assignment, flatten, join_key, split_top_level, toml_text};
pub use diagnostic::{Diagnostic, Error, Result, nearest, printable, suggest};
pub use file::{MIB, Source, write_atomically};
pub use node::{Entry, Node, Origin, Value, fold};
pub use shape::{Shape, schema_of};

/// The deepest that lists and tables may nest.
pub const MAX_NESTING: usize = 32;
/// The most keys in one table, or rows in one spreadsheet.
pub const MAX_KEYS: usize = 10_000;
/// The most values in one JSON file.
pub const MAX_VALUES: usize = 4_000_000;
