//! The whole product, used as a user would: through the binary, in an empty folder.

mod balance;
mod campaigns;
mod compat;
mod coverage;
mod docs;
mod goldens;
mod harness;
mod lab;
mod limits;
mod plans;
#[cfg(unix)]
mod play;
mod players;
mod replays;
mod report;
mod safety;
mod shards;
mod sweeps;
