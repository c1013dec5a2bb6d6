//! One point of an experiment, ready to play.

use std::sync::{Arc, OnceLock};

use bottomwell_balance::Balance;
use bottomwell_bots::{Profile, Unbounded, Weights};
use bottomwell_core::{Modifiers, Progress, Rules, Setup, Skill, SkillTree};
use bottomwell_document::{Error, Result, bail, error};
use bottomwell_replay::{Replay, Tape};
use bottomwell_results::Dealing;
use serde_json::json;

use super::{
    ActivePlayer, Member, NamedFactory, PlayerMix, Policy, Run, RunCache,
    cache::Scope,
    player::{Hands, Learner},
};
use crate::limits::MAX_PIECES;

/// Who plays, and how they shop.
#[derive(Clone, Debug)]
pub(crate) struct PlayerChoice {
    pub(crate) player: String,
    pub(crate) policy: Policy,
    /// Names that stand for players who are not ours.
    pub(crate) externals: Vec<NamedFactory>,
    /// For a stored result: the order in which its crowd's members were drawn.
    pub(crate) stored_order: Vec<String>,
    pub(crate) dealing: Dealing,
}

impl PlayerChoice {
    /// A player or a crowd, or one of the `externals`, who shops in its own way.
    pub(crate) fn of(player: &str, externals: Vec<NamedFactory>) -> Self {
        Self {
            player: player.into(),
            policy: Policy::default(),
            externals,
            stored_order: Vec::new(),
            dealing: Dealing::Even,
        }
    }
}

/// One game of a variant, yet to be played.
#[derive(Clone, Debug)]
pub struct GameSpec {
    pub(crate) setup: Setup,
    /// Who plays it, as an index into the variant's mix of players.
    pub(crate) member: usize,
    /// How long that player's career has lasted before it.
    pub(crate) practice_ms: u64,
}

/// A balance, a player, and the progress that the player starts with.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name in tables.
    pub label: String,
    /// Its value on each axis, as tables show it.
    pub(crate) values: Vec<String>,
    /// The index of the variant that it is compared with.
    pub(crate) baseline: Option<usize>,
    pub(crate) balance: Balance,
    pub(crate) start: Progress,
    pub(crate) choice: PlayerChoice,
    pub(crate) mix: PlayerMix,
    /// Whether its careers value each skill that they buy.
    pub(crate) values_skills: bool,
    /// If it plays careers in a lineup of single games: the runs in each.
    pub(super) career_runs: Option<u64>,
    /// For each member, what `best_payback` comes to, once that has been worked out.
    pub(super) shopping_lists: Arc<[OnceLock<Result<Policy>>]>,
    /// For each member, where a cache files its runs, once that has been worked out.
    scopes: Arc<[OnceLock<Scope>]>,
    setup: Setup,
}

/// A balance with the rules and the skill tree of a recording in place of its own.
pub(crate) fn balance_with_design(balance: &Balance, rules: &Rules, tree: &SkillTree) -> Result<Balance> {
    let balance = balance.with_part_of(&json!(rules), "rules");
    let balance = balance.and_then(|it| it.with_part_of(&json!({ "skills": tree.skills() }), "skills"));
    balance.ok_or_else(|| error!("a career's rules are not allowed"))
}

fn unknown_for_each<T>(mix: &PlayerMix) -> Arc<[OnceLock<T>]> {
    mix.members.iter().map(|_| OnceLock::new()).collect()
}

impl Variant {
    /// Recording more locks than this is wasted: no replay within the limits can hold them.
    pub const WHOLE_GAME: u64 = Replay::MAX_INPUTS as u64 + 1;

    /// A variant that stands on no axis yet.
    pub(crate) fn new(label: &str, balance: Balance, start: Progress, choice: PlayerChoice) -> Result<Self> {
        let mut mix = PlayerMix::named(&choice.player, &balance, &choice.externals)?;
        mix.dealing = choice.dealing;
        mix.members.sort_by_key(|member| choice.stored_order.iter().position(|name| *name == member.name));
        Ok(Self {
            label: label.into(),
            values: Vec::new(),
            baseline: None,
            values_skills: false,
            career_runs: None,
            shopping_lists: unknown_for_each(&mix),
            scopes: unknown_for_each(&mix),
            mix,
            setup: Setup::new(balance.rules(), start.loadout(balance.tree()), 0),
            balance,
            start,
            choice,
        })
    }

    /// Gives it its values on the axes, and its baseline.
    pub(crate) fn placed(self, values: Vec<String>, baseline: Option<usize>) -> Self {
        Self { values, baseline, ..self }
    }

    /// A variant with its player and policy, but other data or progress.
    pub(crate) fn altered(&self, balance: Balance, start: Progress) -> Result<Self> {
        Ok(Self::new(&self.label, balance, start, self.choice.clone())?.valuing_skills(self.values_skills))
    }

    /// A copy in the same place, with each player of its balance changed.
    pub(crate) fn with_players(&self, change: impl Fn(&Profile) -> Profile) -> Result<Self> {
        let balance = self.balance.with_players(change).ok_or_else(|| error!("a player is not allowed"))?;
        let changed = self.altered(balance, self.start.clone())?;
        Ok(Self { career_runs: self.career_runs, ..changed.placed(self.values.clone(), self.baseline) })
    }

    /// A copy that shops in another way.
    pub(crate) fn shopping_by(&self, policy: Policy) -> Self {
        Self { choice: PlayerChoice { policy, ..self.choice.clone() }, ..self.clone() }
    }

    /// A copy whose players like other things in a move.
    pub(crate) fn with_weights(&self, weights: Weights) -> Self {
        let mut mix = self.mix.clone();
        mix.members.iter_mut().for_each(|member| member.profile.weights = weights);
        Self { shopping_lists: unknown_for_each(&mix), scopes: unknown_for_each(&mix), mix, ..self.clone() }
    }

    pub(crate) fn valuing_skills(self, values_skills: bool) -> Self {
        Self { values_skills, ..self }
    }

    /// Makes it value its skills in careers of `runs`, within a lineup of single games.
    pub(crate) fn valuing_in_careers(self, runs: u64) -> Self {
        Self { values_skills: true, career_runs: Some(runs), ..self }
    }

    /// The player's name, or the crowd's.
    pub fn player(&self) -> &str {
        &self.choice.player
    }

    /// The setup of its game on a seed.
    pub fn setup(&self, seed: u64) -> Setup {
        self.setup.with_seed(seed)
    }

    /// The setup of a run with some progress, on seed 0.
    pub(crate) fn setup_with(&self, progress: &Progress) -> Setup {
        Setup::new(self.balance.rules(), progress.loadout(self.balance.tree()), 0)
    }

    /// The index in the rules of each wall that stands at the start, in the order in which they fall.
    pub(crate) fn standing_walls(&self) -> &[usize] {
        self.setup.standing()
    }

    /// Its single game on a seed.
    pub fn game_spec(&self, seed: u64) -> GameSpec {
        GameSpec { setup: self.setup(seed), member: self.mix.draw(seed), practice_ms: 0 }
    }

    fn member(&self, game_spec: &GameSpec) -> &Member {
        &self.mix.members[game_spec.member]
    }

    /// Whether the two must give the same games, or the same careers.
    pub(crate) fn plays_like(&self, other: &Self, careers: bool) -> bool {
        self.mix == other.mix
            && self.balance.between_runs_ms() == other.balance.between_runs_ms()
            && self.what_matters(careers) == other.what_matters(careers)
            && (!careers
                || self.balance.tree() == other.balance.tree()
                    && self.balance.least_between_runs_ms() == other.balance.least_between_runs_ms())
    }

    fn what_matters(&self, careers: bool) -> (Rules, Modifiers) {
        let mut rules = Rules::clone(self.balance.rules());
        if !careers {
            rules.caps = Modifiers::default();
            rules.walls.retain(|wall| rules.earth.enabled && !self.start.broken_walls.contains(&wall.id));
        }
        (rules, *self.setup.modifiers())
    }

    /// About the most pieces that one of its games can have.
    pub(crate) fn max_pieces(&self, careers: bool) -> u64 {
        let rules = self.balance.rules();
        let mut loadout = self.setup.loadout().clone();
        if careers {
            loadout.effects.extend(self.balance.tree().skills().iter().flat_map(Skill::all_effects));
            loadout.buffs.extend(rules.walls.iter().flat_map(|wall| &wall.reward.buff));
        }
        let deadline = Setup::new(rules, loadout, 0).deadline();
        let pps = self.mix.members.iter().map(|member| member.paces(careers).1).fold(0.0, f64::max);
        let by_time = deadline.map_or(u64::MAX, |ms| (ms as f64 * pps / 1000.0) as u64);
        match rules.timing.piece_limit {
            0 => by_time,
            limit => limit.min(by_time),
        }
    }

    /// Refuses rules under which a bot's game might not end in good time.
    pub fn check_bounded(&self, careers: bool) -> Result<()> {
        Unbounded::check(&self.setup).map_err(Error::new)?;
        let most = self.max_pieces(careers);
        if most > MAX_PIECES {
            bail!(
                "a game could last {most} pieces; the limit for a bot is {MAX_PIECES}",
                help = "lower `timing.round_ms`, or set `timing.piece_limit`"
            );
        }
        Ok(())
    }

    /// Refuses rules that have no earth rows.
    pub fn check_has_earth(&self) -> Result<()> {
        if !self.balance.rules().earth.enabled {
            bail!("there are no rows: `earth.enabled` is false");
        }
        Ok(())
    }

    pub(super) fn scope(&self, member: usize) -> &Scope {
        self.scopes[member].get_or_init(|| Scope::of(&self.mix.members[member].profile, self.balance.rules()))
    }

    /// A player for one of its members. It must be given only setups of this variant's rules.
    pub(crate) fn new_player(&self, member: usize, cache: &RunCache) -> Result<ActivePlayer> {
        let Member { profile, external, course, .. } = &self.mix.members[member];
        let hands = match external {
            Some(external) => Hands::External(external.factory.new_player(profile)?, external.clone()),
            None => Hands::of_bot(profile, cache, || self.scope(member).clone())?,
        };
        let learner = |course| Learner {
            course,
            share: 0.0,
            rules: self.balance.rules().clone(),
            cache: cache.clone(),
        };
        let learner = course.clone().map(learner).map(Box::new);
        Ok(ActivePlayer { hands, pause_ms: self.balance.between_runs_ms(), learner })
    }

    /// Whoever plays a game, as far as it has learnt by then.
    fn player_of(&self, game_spec: &GameSpec, cache: &RunCache) -> Result<ActivePlayer> {
        let mut player = self.new_player(game_spec.member, cache)?;
        player.practise(game_spec.practice_ms).map(|()| player)
    }

    pub(crate) fn play(&self, game_spec: GameSpec, cache: &RunCache) -> Result<Run> {
        self.player_of(&game_spec, cache)?.play(game_spec.setup)
    }

    /// Records a game, stopping it after `max_locks` if it lasts longer.
    pub fn record(&self, game_spec: &GameSpec, max_locks: u64, boards: bool) -> Result<Replay> {
        let mut tape = Tape::new().boards(boards);
        let mut player = self.player_of(game_spec, &RunCache::default())?;
        let game = player.play_up_to(game_spec.setup.clone(), max_locks, &mut tape)?;
        let is_cut = game.end().is_none();
        let mut replay = tape.finish(game);
        replay.set_note("player", self.player());
        if self.mix.is_crowd {
            replay.set_note("member", &self.member(game_spec).name);
        }
        if is_cut {
            replay.set_note("cut", &format!("only the first {max_locks} locks of a longer game"));
        } else {
            replay.set_model(self.model_note(game_spec.member, game_spec.practice_ms, None));
        }
        Ok(replay)
    }

    /// Records a game of a result, with the label of this variant in its notes.
    pub(crate) fn record_labelled(&self, game: &GameSpec, max_locks: u64, boards: bool) -> Result<Replay> {
        let mut replay = self.record(game, max_locks, boards)?;
        replay.set_note("variant", &self.label);
        Ok(replay)
    }
}
