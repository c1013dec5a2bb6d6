//! Runs on disk: as rows of tables, as replays, and stored to be read back in order.

mod first_shards;
mod journal;
mod mismatch;
mod record;
mod recorded;
mod replays;
mod row_speed;
mod rows;
mod runs;
mod shard;

pub use journal::Journal;
pub(crate) use recorded::{AXES, skills_cell};
pub use recorded::{RecordedGame, RecordedTables};
pub(crate) use replays::{is_replay_of, replay_name, write_recorded, write_replays};
pub use row_speed::RowSpeed;
pub use rows::{RowStats, write_rows};
pub(crate) use runs::{RunTables, game_row, scan_games};
pub(crate) use shard::{ShardFile, units_of};
pub use shard::{Shards, parse_shard};
