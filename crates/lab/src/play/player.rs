//! Whoever is at the keys.

use bottomwell_bots::{Bot, Driver, Profile, Unbounded};
use bottomwell_core::{Game, Listener, Ruleset, Setup};
use bottomwell_document::{Error, Result};
use bottomwell_replay::{Replay, Tape};

use super::{
    ExternalPlayer, NamedFactory, Run, RunCache,
    cache::{CachedRuns, Scope},
    learning::Course,
    listener::RunListener,
};

pub(crate) struct ActivePlayer {
    pub(super) hands: Hands,
    /// The time that it takes between two runs.
    pub(super) pause_ms: u64,
    pub(super) learner: Option<Box<Learner>>,
}

/// What a player who learns needs to get new hands.
pub(super) struct Learner {
    pub(super) course: Course,
    /// The share of the course that its hands have gone.
    pub(super) share: f64,
    pub(super) rules: Ruleset,
    pub(super) cache: RunCache,
}

pub(super) enum Hands {
    /// With the runs that it need not play again, if any are kept.
    Ours(Box<Bot>, Option<CachedRuns>),
    External(Box<dyn ExternalPlayer>, NamedFactory),
}

impl Hands {
    pub(super) fn of_bot(profile: &Profile, cache: &RunCache, scope: impl FnOnce() -> Scope) -> Result<Self> {
        Ok(Self::Ours(Bot::new(profile).map_err(Error::new)?.into(), cache.part_for(scope)))
    }
}

impl ActivePlayer {
    /// Has it play as it does after some time of a career.
    pub(crate) fn practise(&mut self, practice_ms: u64) -> Result<()> {
        let Some(Learner { course, share, rules, cache }) = self.learner.as_deref_mut() else {
            return Ok(());
        };
        if *share != course.share_after(practice_ms) {
            *share = course.share_after(practice_ms);
            let profile = course.profile_at(*share);
            self.hands = Hands::of_bot(&profile, cache, || Scope::of(&profile, rules))?;
        }
        Ok(())
    }

    /// Plays a whole game, unless it has that in its cache.
    pub(crate) fn play(&mut self, setup: Setup) -> Result<Run> {
        Unbounded::check(&setup).map_err(Error::new)?;
        let mut run = match &mut self.hands {
            Hands::Ours(bot, Some(runs)) => runs.get_or_play(setup, |setup| run_of_bot(setup, bot)),
            Hands::Ours(bot, None) => run_of_bot(setup, bot),
            Hands::External(_, external) if external.factory.is_recorded() => {
                let name = external.name.clone();
                let mut tape = Tape::new();
                let game = self.play_up_to(setup, u64::MAX, &mut tape)?;
                let mut replay = tape.finish(game);
                replay.set_note("player", &name);
                Run { replay: Some(replay.to_readable_json()?), ..run_of_replay(&replay) }
            }
            Hands::External(..) => {
                let mut listener = RunListener::new();
                let game = self.play_up_to(setup, u64::MAX, &mut listener)?;
                listener.into_run(&game)
            }
        };
        run.pause_ms = self.pause_ms;
        Ok(run)
    }

    /// Plays a game until it ends or has `max_locks` locks.
    pub(crate) fn play_up_to(
        &mut self,
        setup: Setup,
        max_locks: u64,
        listener: &mut impl Listener,
    ) -> Result<Game> {
        let mut game = Game::new_with(setup, listener);
        let mut driver = Driver::new(&game);
        while game.end().is_none() && game.stats().pieces < max_locks {
            match &mut self.hands {
                Hands::Ours(bot, _) => driver.step(&mut game, &mut **bot, listener),
                Hands::External(external, _) => {
                    driver.step(&mut game, &mut **external, listener);
                    external.failure().map_or(Ok(()), Err)?;
                }
            }
        }
        Ok(game)
    }
}

/// The bots that one thread has made for the single games of one lineup. A bot that has played a variant knows its
/// prices and its walls.
#[derive(Default)]
pub(crate) struct Bench(Vec<((usize, usize), ActivePlayer)>);

impl Bench {
    /// Any more are made anew for each game, so that memory does not grow with the variants.
    const SEATS: usize = 48;

    /// Has a member of a variant play a game. `seat` is the index of each.
    pub(super) fn play(
        &mut self,
        seat: (usize, usize),
        setup: Setup,
        new_player: impl FnOnce() -> Result<ActivePlayer>,
    ) -> Result<Run> {
        if let Some((_, player)) = self.0.iter_mut().find(|(taken, _)| *taken == seat) {
            return player.play(setup);
        }
        let mut player = new_player()?;
        let run = player.play(setup);
        if matches!(player.hands, Hands::Ours(..)) && self.0.len() < Self::SEATS {
            self.0.push((seat, player));
        }
        run
    }
}

/// The setup must have a limit.
pub(super) fn run_of_bot(setup: Setup, bot: &mut Bot) -> Run {
    let mut listener = RunListener::new();
    let mut game = Game::new_with(setup, &mut listener);
    let mut driver = Driver::new(&game);
    while game.end().is_none() {
        driver.step(&mut game, bot, &mut listener);
    }
    listener.into_run(&game)
}

/// The run that a replay holds, with no pause.
pub(crate) fn run_of_replay(replay: &Replay) -> Run {
    let mut listener = RunListener::new();
    let game = replay.play(&mut listener);
    listener.into_run(&game)
}
