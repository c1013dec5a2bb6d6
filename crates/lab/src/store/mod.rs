//! Runs on disk: as rows of tables, as replays, and stored to be read back in order.

mod frames;
mod journal;
mod mismatch;
mod owner;
mod replays;
mod shard;
mod tables;

pub use journal::{Journal, JournalStart};
pub(crate) use replays::{ReplayFiles, is_replay_of, replay_name};
pub(crate) use shard::{ShardFile, units_of};
pub use shard::{Shards, parse_shard};
pub(crate) use tables::{RunTables, blank_game, encounter_rows, game_row, scan_games};
