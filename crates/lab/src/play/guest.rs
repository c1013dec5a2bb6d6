//! Players that are not ours: a caller's own, or another program.

use std::{fmt, sync::Arc};

use bottomwell_bots::{Bot, Driver, Player, Profile};
use bottomwell_core::{Game, Listener};
use bottomwell_document::{Error, Result};

/// A player that can break down.
pub trait Guest: Player {
    /// Why it cannot go on, if it cannot. It is asked after each plan.
    fn failure(&mut self) -> Option<Error> {
        None
    }
}

/// Makes one player for each game or career, on any thread.
pub trait Host: Send + Sync {
    /// A player, at this pace if it has none of its own.
    fn seat(&self, pace: &Profile) -> Result<Box<dyn Guest>>;

    /// Whether its games are recorded as they are played, since they might not come out the same again.
    fn is_recorded(&self) -> bool;

    /// What a user should know of the games so far.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// A host, and the name that `--player` knows it by.
#[derive(Clone)]
pub struct Invitation {
    /// The name.
    pub name: String,
    /// The host.
    pub host: Arc<dyn Host>,
}

impl Invitation {
    /// Stands for the guest of a stored result, whose games can be read but not played.
    pub(crate) fn absent(name: &str) -> Self {
        struct Absent(String);
        impl Host for Absent {
            fn seat(&self, _: &Profile) -> Result<Box<dyn Guest>> {
                Err(Error::new(format!(
                    "`{}` is not one of our players, so its games cannot be played again",
                    self.0
                )))
            }

            fn is_recorded(&self) -> bool {
                true
            }
        }
        Self { name: name.into(), host: Arc::new(Absent(name.into())) }
    }
}

impl PartialEq for Invitation {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Invitation({})", self.name)
    }
}

/// Whoever is at the keys.
pub(super) enum Seat {
    Ours(Box<Bot>),
    Guest(Box<dyn Guest>, Invitation),
}

impl Seat {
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
                Self::Ours(bot) => driver.step(game, &mut **bot, listener),
                Self::Guest(guest, _) => {
                    driver.step(game, &mut **guest, listener);
                    guest.failure().map_or(Ok(()), Err)?;
                }
            }
        }
        Ok(())
    }

    /// Its name, if its games are recorded.
    pub(super) fn recorded_as(&self) -> Option<&str> {
        match self {
            Self::Guest(_, invitation) if invitation.host.is_recorded() => Some(&invitation.name),
            _ => None,
        }
    }
}
