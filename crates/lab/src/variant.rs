//! One point of an experiment, ready to play.

use bottomwell_balance::Balance;
use bottomwell_bots::{Bot, Driver, Profile, Unbounded};
use bottomwell_core::{Game, Listener, Progress, Setup, SkillTree};
use bottomwell_document::{Diagnostic, Error, Result, suggest};
use bottomwell_replay::{Replay, Tape};
use bottomwell_results::Rows;

use crate::{
    MAX_PIECES,
    policy::Policy,
    run::{Career, Number, Run},
};

/// A balance, a player, and the progress that the player starts with.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name in tables.
    pub label: String,
    /// Its value on each axis; the first is the player's name.
    pub(crate) values: Vec<String>,
    pub(crate) baseline: Option<usize>,
    /// Its data.
    pub balance: Balance,
    /// The skills, walls and money that it starts with.
    pub start: Progress,
    pub(crate) profile: Profile,
    pub(crate) policy: Policy,
    setup: Setup,
    /// The cells that begin each of its rows.
    pub(crate) prefix: Rows,
}

impl Variant {
    /// Recording more locks than this is wasted: no replay within the limits can hold them.
    pub const WHOLE_GAME: u64 = Replay::MAX_INPUTS as u64 + 1;

    pub(crate) fn new(
        label: String,
        values: Vec<String>,
        balance: Balance,
        start: Progress,
        policy: Policy,
    ) -> Result<Self> {
        let player = values.first().map_or("", String::as_str);
        let unknown = || {
            Diagnostic::new(format!("unknown player `{player}`"))
                .help(suggest(player, balance.players().map(|it| it.0)))
        };
        let profile = balance.player(player).ok_or_else(unknown)?.clone();
        let setup = Setup::new(balance.rules(), start.loadout(balance.tree()), 0);
        let mut prefix = Rows::default();
        prefix.text(&label).texts(&values);
        Ok(Self { label, values, baseline: None, balance, start, profile, policy, setup, prefix })
    }

    /// The same player and policy with other data or progress.
    pub(crate) fn altered(&self, balance: Balance, start: Progress) -> Result<Self> {
        Self::new(self.label.clone(), self.values.clone(), balance, start, self.policy.clone())
    }

    /// The player's name.
    pub fn player(&self) -> &str {
        &self.values[0]
    }

    /// The setup of its game on a seed.
    pub fn setup(&self, seed: u64) -> Setup {
        self.setup.with_seed(seed)
    }

    /// Whether the two must give the same games, or the same careers.
    pub(crate) fn plays_like(&self, other: &Self, careers: bool) -> bool {
        let alike = |it: &Self| {
            let mut rules = bottomwell_core::Rules::clone(it.balance.rules());
            if !careers {
                rules.caps = Default::default();
                rules.walls.retain(|wall| rules.earth.enabled && !it.start.broken_walls.contains(&wall.id));
            }
            (rules, *it.setup.modifiers(), it.profile.clone())
        };
        alike(self) == alike(other) && (!careers || self.balance.tree() == other.balance.tree())
    }

    /// About the most pieces that one of its games can have.
    pub(crate) fn most_pieces(&self, careers: bool) -> u64 {
        let mut loadout = self.setup.loadout().clone();
        if careers {
            loadout.effects.extend(self.balance.tree().skills().iter().flat_map(|skill| &skill.effects));
            loadout.buffs.extend(self.balance.rules().walls.iter().flat_map(|wall| &wall.reward.buff));
        }
        let deadline = Setup::new(self.balance.rules(), loadout, 0).deadline();
        let by_count = Some(self.balance.rules().timing.piece_limit).filter(|&limit| limit > 0);
        deadline
            .map(|ms| (ms as f64 * self.profile.pps / 1000.0) as u64)
            .into_iter()
            .chain(by_count)
            .min()
            .unwrap_or(u64::MAX)
    }

    /// Refuses rules under which a bot's game might not end in good time.
    pub fn check_bounded(&self, careers: bool) -> Result<()> {
        Unbounded::check(&self.setup).map_err(|unbounded| Error::new(unbounded.to_string()))?;
        match self.most_pieces(careers) {
            ..=MAX_PIECES => Ok(()),
            most => Err(Diagnostic::new(format!(
                "a game could last {most} pieces; the limit for a bot is {MAX_PIECES}"
            ))
            .help("lower `timing.round_ms`, or set `timing.piece_limit`")
            .into()),
        }
    }

    fn bot(&self) -> Result<Bot> {
        Bot::new(&self.profile).map_err(|problem| Error::new(problem.to_string()))
    }

    pub(crate) fn play_game(&self, seed: u64) -> Result<Run> {
        self.play_setup(self.setup(seed))
    }

    pub(crate) fn play_setup(&self, setup: Setup) -> Result<Run> {
        Ok(Run::play(setup, &mut self.bot()?)?.0)
    }

    fn play_up_to(&self, setup: Setup, most_locks: u64, listener: &mut impl Listener) -> Result<Game> {
        let (mut game, mut bot) = (Game::new_with(setup, listener), self.bot()?);
        let mut driver = Driver::new(&game);
        while game.end().is_none() && game.stats().pieces < most_locks {
            driver.step(&mut game, &mut bot, listener);
        }
        Ok(game)
    }

    /// Plays the start of a game, and says whether there is more of it.
    pub(crate) fn play_start(&self, seed: u64, most_locks: u64) -> Result<bool> {
        Ok(self.play_up_to(self.setup(seed), most_locks, &mut ())?.end().is_none())
    }

    /// Plays a career: run, get paid, shop, and again. Each run's setup is shown to `note`.
    pub(crate) fn play_career(
        &self,
        seeds: impl Iterator<Item = u64>,
        mut note: impl FnMut(&Setup),
    ) -> Result<Vec<Run>> {
        let (tree, rules) = (self.balance.tree(), self.balance.rules());
        let (mut progress, mut bot, mut setup) = (self.start.clone(), self.bot()?, self.setup.clone());
        let mut career = Career {
            skills_owned: self.skills_at_start(),
            walls_broken: self.walls_at_start(),
            ..Career::default()
        };
        let play = |seed| {
            setup = setup.with_seed(seed);
            note(&setup);
            let (mut run, game) = Run::play(setup.clone(), &mut bot)?;
            let earned = career.earned.saturating_add(progress.settle(game).total());
            let bought = self.policy.shop(&mut progress, tree, seed);
            if !bought.is_empty() || run.get(Number::WallsBroken) > 0 || !setup.loadout().buffs.is_empty() {
                setup = Setup::new(rules, progress.loadout(tree), seed);
            }
            career = Career {
                skills_owned: career.skills_owned + bought.len() as u64,
                walls_broken: career.walls_broken + run.get(Number::WallsBroken),
                played_ms: career.played_ms.saturating_add(run.get(Number::Duration)),
                wallet: progress.money,
                earned,
                bought,
            };
            run.career = career.clone();
            Ok(run)
        };
        seeds.map(play).collect()
    }

    /// The skills owned before the first run, not counting `start`.
    pub(crate) fn skills_at_start(&self) -> u64 {
        self.setup.loadout().skills.iter().filter(|id| *id != SkillTree::START).count() as u64
    }

    pub(crate) fn walls_at_start(&self) -> u64 {
        self.balance.rules().walls.iter().filter(|wall| self.start.broken_walls.contains(&wall.id)).count()
            as u64
    }

    /// Records its player's game from a setup, stopping it after `most_locks` if it lasts longer.
    pub fn record(&self, setup: Setup, most_locks: u64, boards: bool) -> Result<Replay> {
        let mut tape = Tape::new().boards(boards);
        let game = self.play_up_to(setup, most_locks, &mut tape)?;
        let cut = game.end().is_none();
        let mut replay = tape.finish(game);
        replay.set_note("player", self.player());
        if cut {
            replay.set_note("cut", &format!("only the first {most_locks} locks of a longer game"));
        }
        Ok(replay)
    }
}
