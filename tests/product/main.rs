//! The whole product, used as a user would: through the binary, in an empty folder.
//!
//! `commands` has a file for each command. The other tests are of what holds across commands.

mod client;
mod commands;
mod compat;
mod coverage;
mod crowds;
mod dealing;
mod designs;
mod digging;
mod docs;
mod extras;
mod front_end;
mod goldens;
mod harness;
mod keeping;
mod layering;
mod library;
mod limits;
#[cfg(unix)]
mod outside;
mod platforms;
mod players;
mod printed_tests;
mod reading;
mod real_players;
mod resume;
mod robustness;
mod safety;
mod scenes;
mod sceptic;
mod sensible;
mod settling;
mod summaries;
mod verdicts;
mod waits;
mod writing;
