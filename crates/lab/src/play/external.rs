//! Players that are not ours: a caller's own, or another program.

use std::{fmt, sync::Arc};

use bottomwell_bots::{Player, Profile};
use bottomwell_document::{Error, Result, error};

/// A player that can break down.
pub trait ExternalPlayer: Player {
    /// Why it cannot go on, if it cannot. It is asked after each plan.
    fn failure(&mut self) -> Option<Error> {
        None
    }
}

/// Makes one player for each game or career, on any thread.
pub trait PlayerFactory: Send + Sync {
    /// A player, at this pace if it has none of its own.
    fn new_player(&self, pace: &Profile) -> Result<Box<dyn ExternalPlayer>>;

    /// Whether its games are recorded as they are played, since they might not come out the same again.
    fn is_recorded(&self) -> bool;

    /// Whatever decides its play besides its name and the data, in words.
    fn identity(&self) -> String {
        String::new()
    }

    /// What a user should know of the games so far, or an error if they are not to be trusted at all.
    fn warning(&self) -> Result<Option<String>> {
        Ok(None)
    }
}

/// A factory, and the name that `--player` knows it by.
#[derive(Clone)]
pub struct NamedFactory {
    /// The name.
    pub name: String,
    /// The factory.
    pub factory: Arc<dyn PlayerFactory>,
}

impl NamedFactory {
    /// Stands for a person, or the external player of a stored result, whose games can be read but not played.
    pub(crate) fn absent(name: &str) -> Self {
        struct Absent(String);
        impl PlayerFactory for Absent {
            fn new_player(&self, _: &Profile) -> Result<Box<dyn ExternalPlayer>> {
                Err(error!("`{}` is not one of our players, so its games cannot be played again", self.0))
            }

            fn is_recorded(&self) -> bool {
                true
            }
        }
        Self { name: name.into(), factory: Arc::new(Absent(name.into())) }
    }
}

impl PartialEq for NamedFactory {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for NamedFactory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NamedFactory({})", self.name)
    }
}
