//! Careers: run, get paid, shop, and again.

use bottomwell_core::{Game, Progress, Setup, SkillTree};
use bottomwell_document::{Error, Result, bail};
use bottomwell_replay::{Career, CareerRecorder, Tape};
use bottomwell_results::Length;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    ActivePlayer, Appraisal, Moment, Number, Policy, Run, RunCache, Variant, appraisal::Appraiser, seeds,
};
use crate::limits::MAX_RUNS;

/// Where a career stands after a run and its shopping.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CareerState {
    /// Indices into the skill tree.
    pub(crate) bought: Vec<usize>,
    pub(crate) wallet: u64,
    pub(crate) earned: u64,
    pub(crate) played_ms: u64,
    pub(crate) skills_owned: u64,
    pub(crate) walls_broken: u64,
    /// What each purchase is worth, if the variant values its skills.
    pub(crate) appraisals: Vec<Appraisal>,
    /// In a recorded career: the pause after this run, and the sum of all so far. They stand in for the design's own.
    #[serde(skip)]
    pub(crate) recorded_pauses_ms: Option<(u64, u64)>,
}

impl Variant {
    /// Plays the career that starts on a seed, and refuses it if it takes more than `most_runs`. Each run's
    /// setup is shown to `note`.
    pub(crate) fn play_career(
        &self,
        first_seed: u64,
        length: Length,
        most_runs: u64,
        cache: &RunCache,
        note: impl FnMut(&Setup),
    ) -> Result<Vec<Run>> {
        let member = self.mix.draw(first_seed);
        let mut player = self.new_player(member, cache)?;
        let seeds = seeds::from_first(first_seed).take(most_runs as usize);
        let is_over = |runs: &[Run]| self.moment_after(runs).ends(length);
        let mut runs = self.career_of(&mut player, self.policy_of(member, cache)?, seeds, is_over, note)?;
        if !is_over(&runs) {
            let most = most_runs.min(MAX_RUNS);
            bail!(
                "a career of {length} takes more than the limit of {most} runs",
                help = "ask for fewer minutes or fewer variants"
            );
        }
        if self.values_skills {
            Appraiser::new(self, player, first_seed).appraise(&mut runs)?;
        }
        Ok(runs)
    }

    /// The career of one player, who shops in one way. It ends with its seeds, or once it `is_over`.
    pub(crate) fn career_of(
        &self,
        player: &mut ActivePlayer,
        policy: &Policy,
        seeds: impl IntoIterator<Item = u64>,
        is_over: impl FnMut(&[Run]) -> bool,
        mut note: impl FnMut(&Setup),
    ) -> Result<Vec<Run>> {
        let play = |setup: &Setup| {
            note(setup);
            Run::play(setup.clone(), player)
        };
        let shop = |progress: &mut Progress, now, seed| policy.shop(progress, self.balance.tree(), now, seed);
        self.career_from(seeds, play, shop, is_over)
    }

    /// The runs of a career that verifies, and is of this variant's data and start.
    pub(crate) fn runs_of(&self, career: &Career) -> Result<Vec<Run>> {
        let tree = self.balance.tree();
        let mut replays = career.replays();
        let play = |_: &Setup| {
            let replay = replays.next().and_then(|it| it.ok());
            replay.map(|it| Run::of_replay(&it)).ok_or_else(|| Error::new("the career does not verify"))
        };
        let shop = |progress: &mut Progress, now: Moment, _| {
            let ids = career.runs()[now.run as usize - 1].bought.iter();
            let bought = ids.filter(|id| progress.buy(tree, id).is_ok());
            bought.filter_map(|id| tree.skills().iter().position(|skill| skill.id == *id)).collect()
        };
        self.career_from(seeds::from_first(career.seed()).take(career.runs().len()), play, shop, |_| false)
    }

    /// Keeps the books of a career whose games come from `play`, and whose purchases from `shop`.
    fn career_from(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        mut play: impl FnMut(&Setup) -> Result<Run>,
        mut shop: impl FnMut(&mut Progress, Moment, u64) -> Vec<usize>,
        mut is_over: impl FnMut(&[Run]) -> bool,
    ) -> Result<Vec<Run>> {
        let tree = self.balance.tree();
        let mut progress = self.start.clone();
        let mut setup = self.setup(0);
        let mut career = CareerState {
            skills_owned: self.skills_at_start(),
            walls_broken: self.walls_at_start(),
            ..CareerState::default()
        };
        let mut runs = Vec::new();
        // A wall that returns counts once.
        let mut ever_broken = Vec::new();
        let at_start = career.walls_broken;
        for seed in seeds {
            setup = setup.with_seed(seed);
            let run = play(&setup)?;
            run.settle(&mut progress, self.balance.rules());
            for wall in run.broken_walls() {
                if !ever_broken.contains(&wall) {
                    ever_broken.push(wall);
                }
            }
            let has_broken_walls = run.numbers[Number::WallsBroken] > 0;
            career.walls_broken = at_start + ever_broken.len() as u64;
            career.played_ms = career.played_ms.saturating_add(run.numbers[Number::Duration]);
            career.earned = career.earned.saturating_add(run.numbers[Number::Money]);
            runs.push(Run { career: career.clone(), ..run });

            let bought = shop(&mut progress, self.moment_after(&runs), seed);
            if !bought.is_empty() || has_broken_walls || !setup.loadout().buffs.is_empty() {
                setup = Setup::new(self.balance.rules(), progress.loadout(tree), seed);
            }
            career.skills_owned += bought.len() as u64;
            career.wallet = progress.money;
            let latest = runs.len() - 1;
            runs[latest].career = CareerState { bought, ..career.clone() };
            if is_over(&runs) {
                break;
            }
        }
        Ok(runs)
    }

    /// Records the career that starts on a seed. It is the one that a campaign plays there.
    pub fn record_career(&self, first_seed: u64, runs: u64, boards: bool) -> Result<Career> {
        let (tree, pause_ms) = (self.balance.tree(), self.balance.between_runs_ms());
        let member = self.mix.draw(first_seed);
        let mut player = self.new_player(member, &RunCache::default())?;
        let policy = self.policy_of(member, &RunCache::default())?;
        let mut career = Career::new(self.balance.rules(), tree, self.start.clone(), first_seed);
        career.player.clone_from(&self.mix.members[member].name);
        // A longer recording of one career must get the same id, and so only the setup can go into it.
        let setup = format!("{} {} {policy:?}", self.balance.data(), serde_json::json!(self.start));
        career.id = format!("{}-{first_seed}-{:08x}", career.player, crc32fast::hash(setup.as_bytes()));
        let mut recorder = CareerRecorder::new(career).map_err(|why| Error::new(why.to_string()))?;
        let mut now = Moment::default();
        for seed in seeds::from_first(first_seed).take(runs as usize) {
            let mut tape = Tape::new().boards(boards);
            let mut game = Game::new_with(recorder.next_setup(), &mut tape);
            player.play(&mut game, Self::WHOLE_GAME, &mut tape)?;
            let replay = tape.finish(game);
            recorder.add_run(&replay)?;
            recorder.add_pause(pause_ms);
            let latest_ms = replay.end_ms().saturating_add(pause_ms);
            now = Moment { run: now.run + 1, ms: now.ms.saturating_add(latest_ms), latest_ms };
            for skill in policy.shop(&mut recorder.progress().clone(), tree, now, seed) {
                recorder.buy(&tree.skills()[skill].id)?;
            }
        }
        Ok(recorder.into_career())
    }

    /// The ids of the walls that a run broke for good.
    pub(crate) fn walls_saved<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = String> + 'a {
        let walls = run.broken_walls().map(|wall| &self.balance.rules().walls[wall]);
        walls.filter(|wall| !wall.returns).map(|wall| wall.id.clone())
    }

    /// The skills and walls that a career has after these runs, with no buff.
    pub(crate) fn progress_after(&self, runs: &[Run]) -> Progress {
        let mut progress = self.start.clone();
        progress.buffs.clear();
        runs.iter().for_each(|run| self.carry_over(&mut progress, run));
        progress
    }

    /// Brings some progress to where a run and its shopping leave it, apart from buffs.
    pub(crate) fn carry_over(&self, progress: &mut Progress, run: &Run) {
        let skills = self.balance.tree().skills();
        progress.unlocked.extend(run.career.bought.iter().map(|&skill| skills[skill].id.clone()));
        progress.broken_walls.extend(self.walls_saved(run));
        progress.money = run.career.wallet;
    }

    /// The skills owned before the first run, not counting `start`.
    pub(crate) fn skills_at_start(&self) -> u64 {
        self.setup(0).loadout().skills.iter().filter(|id| *id != SkillTree::START).count() as u64
    }

    /// The skills owned once there is nothing left to buy, not counting `start`.
    pub(crate) fn skills_in_all(&self) -> u64 {
        let skills = self.balance.tree().skills().iter();
        skills.filter(|skill| skill.id != SkillTree::START).map(|skill| skill.ranks).sum()
    }

    /// The indices of the walls that stand at the start, from the shallowest, which is the order in which they fall.
    pub(crate) fn standing_walls(&self) -> Vec<usize> {
        let rules = self.balance.rules();
        let stands =
            |&index: &usize| rules.earth.enabled && !self.start.broken_walls.contains(&rules.walls[index].id);
        (0..rules.walls.len()).filter(stands).sorted_by_key(|&index| rules.walls[index].depth).collect()
    }

    pub(crate) fn walls_at_start(&self) -> u64 {
        let walls = self.balance.rules().walls.iter();
        walls.filter(|wall| self.start.broken_walls.contains(&wall.id)).count() as u64
    }
}
