//! The whole product, used as a user would: through the binary, in an empty folder.

mod applying;
mod auditing;
mod balance;
mod campaigns;
mod careers;
mod claims;
mod client;
mod comparing;
mod compat;
mod coverage;
mod crowds;
mod cutting;
mod designing;
mod digging;
mod docs;
mod examples;
mod front_end;
mod goldens;
mod harness;
mod inbox;
mod keeping;
mod lab;
mod layering;
mod library;
mod limits;
mod minutes;
mod options;
mod ordering;
#[cfg(unix)]
mod outside;
mod plans;
#[cfg(unix)]
mod play;
mod players;
mod playtests;
mod reading;
mod replays;
mod report;
#[cfg(unix)]
mod resume;
mod safety;
mod scenes;
mod sensible;
mod serving;
mod shards;
mod summaries;
mod sweeps;
mod verdicts;
mod writing;
