//! The whole product, used as a user would: through the binary, in an empty folder.

mod applying;
mod balance;
mod campaigns;
mod claims;
mod comparing;
mod compat;
mod coverage;
mod crowds;
mod designing;
mod digging;
mod docs;
mod goldens;
mod harness;
mod lab;
mod library;
mod limits;
mod options;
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
mod shards;
mod sweeps;
mod writing;
