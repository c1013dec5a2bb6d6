//! The built-in players, which people are measured against.

use bottomwell_balance::Balance;
use bottomwell_bots::{Bot, Profile, play};
use bottomwell_core::{Loadout, Rules, Setup};
use bottomwell_document::{Result, error};
use bottomwell_replay::{Replay, Tape};
use bottomwell_results::rows::Habits;

use crate::{Observed, habits::distance, habits_of};

/// Each player's habits are taken from this many games.
const GAMES: u64 = 20;

/// A built-in player.
#[derive(Clone, Debug)]
pub struct ReferencePlayer {
    /// Its name.
    pub name: String,
    pub(crate) profile: Profile,
    /// Its habits on the default rules.
    pub habits: Habits,
}

/// Some players to measure against, and the one whose first choices count as agreement.
#[derive(Clone, Debug)]
pub struct Yardstick {
    pub(crate) players: Vec<ReferencePlayer>,
    judge: Bot,
}

impl Yardstick {
    /// The players of a balance, whose first is `average`.
    pub fn of(balance: &Balance) -> Result<Self> {
        Self::new(balance.players()).ok_or_else(|| error!("the built-in players cannot play"))
    }

    /// The first of the players is the judge. None if there is none, or one cannot play.
    pub fn new<'a>(players: impl IntoIterator<Item = (&'a str, &'a Profile)>) -> Option<Self> {
        let mut players = players.into_iter().peekable();
        let judge = Bot::new(players.peek()?.1).ok()?;
        let mut yardstick = Self { players: Vec::new(), judge };
        let setup = Setup::new(&Rules::default().check().ok()?, Loadout::default(), 0);
        for (name, profile) in players {
            let mut bot = Bot::new(profile).ok()?;
            let mut games = Vec::new();
            for seed in 0..GAMES {
                let mut tape = Tape::new();
                let game = play(setup.with_seed(seed), &mut bot, &mut tape).ok()?;
                games.push(yardstick.observe(&tape.finish(game)));
            }
            yardstick.players.push(ReferencePlayer {
                name: name.into(),
                profile: profile.clone(),
                habits: habits_of(&games),
            });
        }
        Some(yardstick)
    }

    /// Counts what happens in a game.
    pub fn observe(&self, replay: &Replay) -> Observed {
        Observed::of(replay, &mut self.judge.clone())
    }

    /// The player whose habits are most like these. None if no piece was placed.
    pub fn nearest(&self, habits: &Habits) -> Option<&ReferencePlayer> {
        let distance = |known: &ReferencePlayer| distance(habits, &known.habits);
        if habits.pieces == 0 {
            return None;
        }
        self.players.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
