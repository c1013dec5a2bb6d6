//! Players that are not ours: a caller's own, or another program.

use std::{fmt, sync::Arc};

use bottomwell_bots::{Bot, Driver, Player, Profile};
use bottomwell_core::{Game, Listener};
use bottomwell_document::{Error, Result};

use super::cache::CachedRuns;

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
    /// Stands for the external player of a stored result, whose games can be read but not played.
    pub(crate) fn absent(name: &str) -> Self {
        struct Absent(String);
        impl PlayerFactory for Absent {
            fn new_player(&self, _: &Profile) -> Result<Box<dyn ExternalPlayer>> {
                Err(Error::new(format!(
                    "`{}` is not one of our players, so its games cannot be played again",
                    self.0
                )))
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

/// Whoever is at the keys.
pub(crate) enum ActivePlayer {
    /// With the runs that it need not play again, if any are kept.
    Ours(Box<Bot>, Option<CachedRuns>),
    External(Box<dyn ExternalPlayer>, NamedFactory),
}

impl ActivePlayer {
    /// Plays a game until it ends or has so many locks.
    pub(super) fn play(
        &mut self,
        game: &mut Game,
        most_locks: u64,
        listener: &mut impl Listener,
    ) -> Result<()> {
        let mut driver = Driver::new(game);
        while game.end().is_none() && game.stats().pieces < most_locks {
            match self {
                Self::Ours(bot, _) => driver.step(game, &mut **bot, listener),
                Self::External(external, _) => {
                    driver.step(game, &mut **external, listener);
                    external.failure().map_or(Ok(()), Err)?;
                }
            }
        }
        Ok(())
    }

    /// Its name, if its games are recorded.
    pub(super) fn recorded_as(&self) -> Option<&str> {
        match self {
            Self::External(_, factory) if factory.factory.is_recorded() => Some(&factory.name),
            _ => None,
        }
    }
}
