//! Writes changes into a designer's own balance files, and leaves all else in them as it was.
//!
//! The data that the files give is compared with the data that is wanted. Each difference is found in
//! the file that sets it, in that file's own spelling, and edited there. The files are then read
//! again, and nothing is written unless they now give just what is wanted.

mod changes;
mod files;
mod json;
mod pending;
mod place;
mod spelling;
mod toml;

pub use pending::{Pending, Rewrite};
