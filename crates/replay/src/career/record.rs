//! Recording a career as it is played.

use bottomwell_core::{CareerState, Payout, Progress, Ruleset, Setup, SkillTree};

use super::{Career, CareerDivergence, CareerRun, Grant, Rebalancing};
use crate::{Error, Outcome, Replay, setup_changes};

/// A player's [`Progress`] that records how it came about.
///
/// ```
/// use bottomwell_core::{Effect, Progress, Rules, Skill, SkillTree};
/// use bottomwell_replay::{Career, CareerRecorder, Recorder};
///
/// let mut rules = Rules::default();
/// rules.money.per_run = 30;
/// let tree = SkillTree::new(vec![Skill::new("magnet", 25, &[], &[Effect::AddOreWeight { points: 2 }])])?;
/// let mut career = CareerRecorder::new(Career::new(&rules.check()?, &tree, Progress::default(), 42))?;
///
/// let mut run = Recorder::new(career.next_setup());
/// run.play_keys("left drop")?;
/// career.add_run(&run.finish())?;
/// career.buy("magnet")?;
/// assert_eq!(career.progress().money, 5);
///
/// let text = career.career().to_json()?;
/// assert_eq!(Career::from_json(&text)?.verify()?, 1); // one lock compared
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CareerRecorder {
    career: Career,
    state: CareerState,
}

impl CareerRecorder {
    /// Goes on with a career, which may have no runs yet. It must verify.
    pub fn new(career: Career) -> Result<Self, CareerDivergence> {
        Ok(Self { state: career.state_after(career.runs.len())?, career })
    }

    /// The career so far.
    pub fn career(&self) -> &Career {
        &self.career
    }

    /// Ends the recording, and gives its career.
    pub fn into_career(self) -> Career {
        self.career
    }

    /// Where the career stands.
    pub fn state(&self) -> &CareerState {
        &self.state
    }

    /// The player's money, skills, walls and buffs.
    pub fn progress(&self) -> &Progress {
        self.state.progress()
    }

    /// What the next run must be played with.
    pub fn next_setup(&self) -> Setup {
        self.state.next_setup()
    }

    /// Adds a whole run that was played with [`CareerRecorder::next_setup`], and pays it. If it is refused, nothing
    /// changes.
    pub fn add_run(&mut self, replay: &Replay) -> Result<Payout, Error> {
        let setup = self.next_setup();
        let changes =
            if *replay.setup() == setup { Vec::new() } else { setup_changes(&setup, replay.setup()) };
        if let Some(change) = changes.first() {
            return Err(Error::new(format!(
                "this run was not played with the career's next setup: {change}"
            )));
        }
        if replay.start().is_some() {
            return Err(Error::new("a career's run must be recorded from its beginning"));
        }
        if replay.inputs.len() > Replay::MAX_INPUTS {
            return Err(Error::new(format!("a run may have at most {} inputs", Replay::MAX_INPUTS)));
        }
        self.career.check_room([1, replay.inputs.len(), 0]).map_err(Error::new)?;
        // A replay that has been saved does not say which walls return.
        let replay = Replay { setup, ..replay.clone() };
        let game =
            replay.verified_game().map_err(|why| Error::new(format!("this run does not verify: {why}")))?;
        // Whoever adds a run to a model's career need not be that model.
        self.career.set_model(None);
        self.career.runs.push(CareerRun {
            inputs: replay.inputs,
            end_ms: replay.end_ms,
            checks: replay.checks,
            result: Outcome::of(&game),
            bought: Vec::new(),
            pause_ms: 0,
        });
        Ok(self.state.settle(game))
    }

    /// Buys a rank of a skill, or changes nothing. Before the first run, that is a part of what the career begins with.
    /// [`Error::buy_error`] says why a skill was refused.
    pub fn buy(&mut self, id: &str) -> Result<(), Error> {
        self.career.check_room([0, 0, 1]).map_err(Error::new)?;
        self.state.buy(id).map_err(|why| Error(bottomwell_document::Error::of(why)))?;
        match self.career.runs.last_mut() {
            Some(latest) => latest.bought.push(id.into()),
            None => self.career.from.clone_from(self.state.progress()),
        }
        Ok(())
    }

    /// Goes on under other rules and another tree, as [`CareerState::rebalance`] does, and records that. If they are the
    /// career's own it does nothing, so a game can call this at every launch. Call it between runs.
    pub fn rebalance(&mut self, rules: &Ruleset, tree: &SkillTree) {
        if self.career.latest_design() == (rules, tree) {
            return;
        }
        self.state.rebalance(rules, tree);
        let (rules, tree) = (rules.clone(), tree.clone());
        let after_run = self.career.runs.len() as u64;
        match self.career.runs.last().map(|latest| latest.bought.len()) {
            Some(after_purchases) => {
                self.career.rebalancings.push(Rebalancing { after_run, after_purchases, rules, tree });
            }
            None => (self.career.rules, self.career.tree) = (rules, tree),
        }
    }

    /// Gives the player money that no run earned, and records why.
    pub fn grant(&mut self, money: u64, reason: &str) {
        self.state.grant(money);
        let after_run = self.career.runs.len() as u64;
        self.career.grants.push(Grant { after_run, money, reason: reason.into() });
        if after_run == 0 {
            self.career.from.clone_from(self.state.progress());
        }
    }

    /// Adds some real time to the pause after the latest run.
    pub fn add_pause(&mut self, ms: u64) {
        if let Some(latest) = self.career.runs.last_mut() {
            latest.pause_ms = latest.pause_ms.saturating_add(ms);
        }
    }
}
