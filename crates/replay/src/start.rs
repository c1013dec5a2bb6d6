//! The state that a replay begins from, if that is not the beginning of its game.

use bottomwell_core::{Game, Invalid, Rules, Setup, Snapshot};
use serde_json::{Value as Json, json};

/// The keys of a snapshot that a replay has elsewhere.
const OF_THE_SETUP: [&str; 4] = ["version", "seed", "rules", "loadout"];
/// The version of a snapshot whose keys a start has.
const SNAPSHOT_VERSION: u32 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Start(pub(crate) Box<Game>);

/// Why some data is no start.
pub(crate) enum BadStart {
    Malformed(String),
    Impossible(Invalid),
}

impl Start {
    /// None if that is how the game's setup begins anyway.
    pub(crate) fn at(game: &Game) -> Option<Self> {
        let is_beginning = game.now() == 0 && game.snapshot() == Game::new(game.setup().clone()).snapshot();
        (!is_beginning).then(|| Self(Box::new(game.clone())))
    }

    pub(crate) fn to_json(&self) -> Json {
        let mut state = json!(self.0.snapshot());
        if let Some(keys) = state.as_object_mut() {
            keys.retain(|key, _| !OF_THE_SETUP.contains(&key.as_str()));
        }
        // A snapshot of version 1 leaves the worths out.
        state["stats"] = json!(self.0.stats());
        state
    }

    pub(crate) fn from_json(mut state: Json, setup: &Setup) -> Result<Self, BadStart> {
        let keys = state.as_object_mut().ok_or_else(|| BadStart::Malformed("it must be a table".into()))?;
        let rules: &Rules = setup.rules();
        let values =
            [json!(SNAPSHOT_VERSION), json!(setup.seed().to_string()), json!(rules), json!(setup.loadout())];
        for (key, value) in OF_THE_SETUP.into_iter().zip(values) {
            if keys.insert(key.into(), value).is_some() {
                return Err(BadStart::Malformed(format!(
                    "it takes no `{key}`, since it has the replay's setup"
                )));
            }
        }
        let snapshot: Snapshot =
            serde_json::from_value(state).map_err(|error| BadStart::Malformed(error.to_string()))?;
        Game::restore(snapshot).map(|game| Self(Box::new(game))).map_err(BadStart::Impossible)
    }
}

impl PartialEq for Start {
    fn eq(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }
}

impl Eq for Start {}

impl std::fmt::Display for BadStart {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Malformed(why) => f.write_str(why),
            Self::Impossible(invalid) => invalid.fmt(f),
        }
    }
}
