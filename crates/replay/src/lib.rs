//! Replays of Bottomwell: record them, keep them in git, and learn when and why play changed.
//!
//! ```
//! use bottomwell_core::{Input, Loadout, Rules, Setup};
//! use bottomwell_replay::{Recorder, Replay};
//!
//! let mut recorder = Recorder::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
//! recorder.apply(310, Input::Left)?;
//! recorder.apply(395, Input::HardDrop)?;
//! let text = recorder.finish().to_json();
//!
//! let replay = Replay::from_json(&text)?;
//! assert_eq!(replay.verify()?, 1); // one lock compared
//! assert!(replay.timeline().to_string().contains("lock 1 at 395 ms: J"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | record a bot, or a game that you drive yourself | [`Tape`] |
//! | test a drawn position with `insta::assert_snapshot!` | [`Replay::from_keys`], [`Replay::timeline`] |
//! | look into one lock of a long replay | [`Replay::game_after_lock`], [`Replay::cut`] |
//! | turn a bug report into a test | [`Replay::events`], [`Replay::shrink`], [`Replay::to_test`] |
//! | roll a recording back | [`Tape::mark`], [`Tape::rewind`] |
//! | record runs with the purchases between them | [`CareerRecorder`], [`Career`] |

mod career;
mod changes;
mod check;
mod cut;
mod diff;
mod draw;
mod error;
mod events;
mod moves;
mod parts;
mod read;
mod record;
mod recording;
mod replay;
mod shrink;
mod start;
mod sync;
mod test_source;
mod timeline;
mod verify;
mod write;

pub use bottomwell_document::{ErrorKind, Mistake};
pub use career::{
    Career, CareerDivergence, CareerRecorder, CareerRerun, CareerRun, Cause, Grant, Rebalancing, RerunError,
};
pub use changes::{Change, setup_changes};
pub use check::{Mismatch, Outcome};
pub use diff::{Diff, Parting};
pub use draw::describe;
pub use error::Error;
pub use events::Occurrence;
pub use moves::{Move, Press};
pub use record::{Mark, Recorder, Tape};
pub use recording::Recording;
pub use replay::Replay;
pub use timeline::{Only, Timeline};
pub use verify::{Divergence, VerifyError};
