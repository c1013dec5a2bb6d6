//! Bringing stored games up to date with a balance, so that they are still the games that they were meant to be.

mod career;
mod replay;

use bottomwell_balance::Balance;
use bottomwell_document::{Result, error};
use bottomwell_replay::{Change, Outcome, Recording};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{
    design::{Rebalance, Start},
    play::{Model, PlayerMix},
};

/// How recordings are to be refreshed.
pub struct Refresher<'a> {
    /// The data to play them under.
    pub rebalance: &'a Rebalance,
    /// Skills and walls in place of a replay's own.
    pub start: Start<'a>,
    /// Whether to press the old keys whatever comes of them.
    pub same_keys: bool,
    /// Whether to store each board as text, even where the old file did not.
    pub boards: bool,
    /// The models whose names, in files that have no `meta.model`, are taken as proof.
    pub vouched: Vouched,
}

/// What came of one recording.
pub struct Refreshed {
    /// What was done.
    pub action: Action,
    /// The keys in which its new setup differs from its old one.
    pub changes: Vec<Change>,
    /// How each of its runs came out before.
    pub old: Vec<Outcome>,
    /// How each comes out now. There is none if it was left.
    pub new: Vec<Outcome>,
    /// The text of its file, unless that stays as it is.
    pub text: Option<String>,
}

/// What was done with a recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Its keys were kept, and every piece lands where it did.
    KeptKeys,
    /// A model played its seed again.
    PlayedAgain {
        /// That model's name.
        model: String,
        /// Why the keys would not do.
        why: String,
    },
    /// Its keys were pressed, although they no longer do what they did.
    Forced {
        /// Where they stop doing so.
        why: String,
    },
    /// It was left as it is.
    Left {
        /// Why neither its keys nor a model would do.
        why: String,
    },
}

impl Refresher<'_> {
    /// Refreshes a replay or a career. Nothing is written.
    pub fn refresh(&self, recording: &Recording) -> Result<Refreshed> {
        match recording {
            Recording::Replay(replay) => self.refresh_replay(replay),
            Recording::Career(career) => self.refresh_career(career),
        }
    }

    /// The model that a recording's `note` holds or, without a note, the one that is vouched for under its `name`.
    fn model(&self, note: Option<&Json>, name: Option<&str>) -> Result<Option<Model>> {
        match note {
            Some(note) => {
                Model::deserialize(note).map(Some).map_err(|why| error!("`meta.model` is damaged: {why}"))
            }
            None => Ok(self.vouched.0.iter().find(|model| Some(model.name.as_str()) == name).cloned()),
        }
    }
}

/// Some of a balance's players.
#[derive(Default)]
pub struct Vouched(Vec<Model>);

impl Vouched {
    /// The players with these names. A crowd stands for its members.
    pub fn named(names: &[String], balance: &Balance) -> Result<Self> {
        let mut models = Vec::new();
        for name in names {
            for member in PlayerMix::named(name, balance, &[])?.members {
                models.push(Model { profile: member.profile().clone(), name: member.name, policy: None });
            }
        }
        Ok(Self(models))
    }
}

/// Why no model plays a whole recording again. `name` is that of whoever played it.
fn no_model(name: Option<&str>) -> String {
    let way_out = name.map(|name| format!(" (if it is the model `{name}`, say so with --player)"));
    format!("it has no note of a model{}", way_out.unwrap_or_default())
}
