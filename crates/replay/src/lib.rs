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
//! [`Replay::timeline`] is made for `insta::assert_snapshot!`. To record a bot, or a game that you
//! drive yourself, listen to it with a [`Tape`].

mod check;
mod diff;
mod draw;
mod error;
mod read;
mod record;
mod replay;
mod sync;
mod timeline;
mod verify;
mod write;

pub use bottomwell_document::{ErrorKind, Mistake};
pub use check::Outcome;
pub use diff::{Change, Diff, Parting, setup_changes};
pub use draw::describe;
pub use error::Error;
pub use record::{Recorder, Tape};
pub use replay::Replay;
pub use timeline::{Only, Timeline};
pub use verify::{Divergence, Mismatch, VerifyError};
