//! Text as people save it, to one tree whose nodes know their file and line. Knows no game.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A file is [read](Source::read) and parsed to a [`Node`]. A [`Shape`], derived from the type that
//! the data is for, [lays](Shape::lay) it over earlier data, mending spellings and collecting every
//! mistake. Only a tree that has passed is [deserialised](Shape::read).

mod assignment;
mod cell;
mod diagnostic;
mod extra;
mod file;
mod json;
mod lay;
mod leaves;
mod node;
mod path;
mod shape;
mod sheet;
mod shell;
mod toml;
mod words;
mod write;
mod write_toml;

pub use assignment::{Assignment, identity_of, split_key, split_top_level};
pub use cell::Cell;
pub use diagnostic::{Diagnostic, Error, ErrorKind, Mistake, Result, is_slip_for, nearest, suggest, unknown};
pub use extra::{EXTRA, Extra};
pub use file::{MIB, Source};
pub use leaves::{
    Difference, Leaf, Part, differences, key_of, leaves, paths_to_rewrite, pointer_of, value_at, value_of,
};
pub use node::{Entry, Node, Origin, Value, fold, spellings, whole};
pub use path::{PathText, is_name_of_device};
pub use shape::{Allowed, Shape, file_schema, schema_of};
pub use sheet::Keys;
pub use shell::{flag_values, shell_line};
pub use words::{capitalised, counted, free_name, grouped, listed, printable};
pub use write::{
    check_not_read_only, check_replaceable, check_writable, finish_writing, uninterrupted, write_atomically,
    write_together,
};
pub use write_toml::{dotted, join_key, toml_file, toml_text};

/// The deepest that lists and tables may nest.
pub const MAX_NESTING: usize = 32;
/// The most keys in one table, or rows in one spreadsheet.
pub const MAX_KEYS: usize = 10_000;
/// The most values in one JSON file.
pub const MAX_VALUES: usize = 4_000_000;
