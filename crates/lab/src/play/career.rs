//! Careers: run, get paid, shop, and again.

use bottomwell_core::{CareerState, Progress, Setup, SkillTree};
use bottomwell_document::{Error, Result, bail, error};
use bottomwell_replay::{self as replay, CareerRecorder, Tape};
use bottomwell_results::{Length, runs::Standing};

use super::{
    ActivePlayer, Moment, Number, Played, Policy, Run, RunCache, Variant, appraisal::Appraiser, seeds,
};
use crate::limits::MAX_RUNS;

/// A career that is under way, with the books that the tables are made from.
pub(crate) struct Career {
    pub(crate) state: CareerState,
    pub(crate) runs: Vec<Run>,
    /// Its standing now, with nothing bought.
    standing: Standing,
    /// The index of each wall that it has broken. One that returns counts once.
    ever_broken: Vec<usize>,
}

impl Career {
    /// A variant's career, from some progress.
    pub(crate) fn new(variant: &Variant, progress: Progress) -> Self {
        Self {
            state: CareerState::new(variant.balance.rules(), variant.balance.tree(), progress, 0),
            runs: Vec::new(),
            standing: variant.standing_at_start(),
            ever_broken: Vec::new(),
        }
    }

    /// Has it start so far into a career, which is what a player who learns has practised.
    pub(crate) fn resumed_at(mut self, elapsed_ms: u64) -> Self {
        self.standing.elapsed_ms = elapsed_ms;
        self
    }

    /// Plays its next run on a seed, and pays it. Gives the setup of that run.
    pub(crate) fn play(&mut self, player: &mut ActivePlayer, seed: u64) -> Result<Setup> {
        let setup = self.state.next_setup().with_seed(seed);
        player.practise(self.standing.elapsed_ms)?;
        self.settle(setup.clone(), player.play(setup.clone())?);
        Ok(setup)
    }

    /// Pays a run that was played with its next setup.
    pub(crate) fn settle(&mut self, setup: Setup, run: Run) {
        let (money, walls) = (run.numbers[Number::Money], run.broken_walls().collect::<Vec<_>>());
        self.state.settle_summary(setup, money, &walls);
        for wall in walls {
            if !self.ever_broken.contains(&wall) {
                self.ever_broken.push(wall);
                self.standing.walls_broken += 1;
            }
        }
        self.standing.elapsed_ms = self.standing.elapsed_ms.saturating_add(run.span_ms());
        self.standing.earned = self.standing.earned.saturating_add(money);
        self.runs.push(Run { career: self.standing.clone(), ..run });
    }

    /// Goes shopping after its latest run. `buy` gives what it bought, as indices into the tree.
    pub(crate) fn shop(&mut self, buy: impl FnOnce(&mut CareerState, Moment) -> Vec<usize>) {
        let bought = buy(&mut self.state, Moment::after(&self.runs));
        self.standing.skills_owned += bought.len() as u64;
        self.standing.wallet = self.state.progress().money;
        if let Some(latest) = self.runs.last_mut() {
            latest.career = Standing { bought, ..self.standing.clone() };
        }
    }

    /// Plays its next run on a seed, and shops by a policy. Gives the setup of that run.
    pub(crate) fn step(&mut self, player: &mut ActivePlayer, policy: &Policy, seed: u64) -> Result<Setup> {
        let setup = self.play(player, seed)?;
        self.shop(|state, now| policy.shop(state, now, seed));
        Ok(setup)
    }
}

impl Variant {
    /// Plays the career that starts on a seed, and refuses it if it takes more than `max_runs`.
    pub(crate) fn play_career(
        &self,
        first_seed: u64,
        length: Length,
        max_runs: u64,
        cache: &RunCache,
    ) -> Result<Played> {
        let member = self.mix.draw(first_seed);
        let mut player = self.new_player(member, cache)?;
        let seeds = seeds::from_first(first_seed).take(max_runs as usize);
        let is_over = |runs: &[Run]| self.is_over(member, length, runs);
        let mut played =
            Played::from(self.career_of(&mut player, self.policy_of(member, cache)?, seeds, is_over)?);
        if !is_over(&played.runs) {
            let most = max_runs.min(MAX_RUNS);
            bail!(
                "a career of {length} takes more than the limit of {most} runs",
                help = "ask for fewer minutes or fewer variants"
            );
        }
        if self.values_skills {
            played.appraisals = Appraiser::new(self, player, first_seed).appraise(&played.runs)?;
        }
        Ok(played)
    }

    /// The career of one player, who shops in one way. It ends with its seeds, or once it `is_over`.
    pub(crate) fn career_of(
        &self,
        player: &mut ActivePlayer,
        policy: &Policy,
        seeds: impl IntoIterator<Item = u64>,
        mut is_over: impl FnMut(&[Run]) -> bool,
    ) -> Result<Vec<Run>> {
        let mut career = Career::new(self, self.start.clone());
        for seed in seeds {
            career.step(player, policy, seed)?;
            if is_over(&career.runs) {
                break;
            }
        }
        Ok(career.runs)
    }

    /// Records the career that starts on a seed. It is the one that a campaign plays there, but that its player
    /// never quits. `policy_name` is how its policy was asked for, if one was.
    pub fn record_career(
        &self,
        first_seed: u64,
        runs: u64,
        policy_name: Option<&str>,
        boards: bool,
    ) -> Result<replay::Career> {
        let (tree, pause_ms) = (self.balance.tree(), self.balance.between_runs_ms());
        let member = self.mix.draw(first_seed);
        let mut player = self.new_player(member, &RunCache::default())?;
        let policy = self.policy_of(member, &RunCache::default())?;
        let mut career = replay::Career::new(self.balance.rules(), tree, self.start.clone(), first_seed);
        career.player.clone_from(&self.mix.members[member].name);
        // A longer recording of one career must get the same id, and so only the setup can go into it.
        let setup = format!("{} {} {policy:?}", self.balance.data(), serde_json::json!(self.start));
        career.id = format!("{}-{first_seed}-{:08x}", career.player, crc32fast::hash(setup.as_bytes()));
        let mut recorder = CareerRecorder::new(career).map_err(Error::new)?;
        let mut now = Moment::default();
        for seed in seeds::from_first(first_seed).take(runs as usize) {
            let mut tape = Tape::new().boards(boards);
            player.practise(now.ms)?;
            let game = player.play_up_to(recorder.next_setup(), Self::WHOLE_GAME, &mut tape)?;
            let replay = tape.finish(game);
            let fit = now.run;
            let is_full = |recorder: &CareerRecorder, why| match recorder.career().to_json() {
                Ok(_) => error!("{why}; the first {fit} runs would fit"),
                Err(is_too_long_already) => is_too_long_already.into(),
            };
            recorder.add_run(&replay).map_err(|why| is_full(&recorder, why))?;
            recorder.add_pause(pause_ms);
            now = now.after_a_run_of(replay.end_ms().saturating_add(pause_ms));
            for skill in policy.shop(&mut recorder.state().clone(), now, seed) {
                recorder.buy(&tree.skills()[skill].id).map_err(|why| is_full(&recorder, why))?;
            }
        }
        let mut career = recorder.into_career();
        let own = Some(self.mix.members[member].profile.policy.as_str()).filter(|name| !name.is_empty());
        career.set_model(self.model_note(member, 0, policy_name.or(own).or(Some("cheapest"))));
        Ok(career)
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

    /// Where its careers stand before their first run. The skill `start` does not count.
    pub(crate) fn standing_at_start(&self) -> Standing {
        let setup = self.setup(0);
        let skills = setup.loadout().skills.iter().filter(|id| *id != SkillTree::START);
        let walls = setup.rules().walls.iter().filter(|wall| self.start.broken_walls.contains(&wall.id));
        Standing {
            skills_owned: skills.count() as u64,
            walls_broken: walls.count() as u64,
            ..Standing::default()
        }
    }

    /// Where a career stands after these runs, which begin with its first.
    pub(crate) fn standing_after(&self, runs: &[Run]) -> Standing {
        runs.last()
            .map_or_else(|| self.standing_at_start(), |run| Standing { bought: Vec::new(), ..run.career })
    }

    /// The skills owned once there is nothing left to buy, not counting `start`.
    pub(crate) fn skills_in_all(&self) -> u64 {
        let skills = self.balance.tree().skills().iter();
        skills.filter(|skill| skill.id != SkillTree::START).map(|skill| skill.ranks).sum()
    }
}
