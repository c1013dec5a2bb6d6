//! The session of a page, with what the browser keeps of it.

use bottomwell_core::{KeyRepeat, SkillTree};
use bottomwell_frontend::{Backdrop, Camp, Frame, LiveRun, Session};
use bottomwell_replay::{Career, CareerRecorder};

use crate::stored::{Design, StoredCareer, StoredRun};

pub(crate) struct Page {
    design: Design,
    session: Session,
    /// The same career, as the browser keeps it.
    pub(crate) stored: StoredCareer,
    run: Option<LiveRun>,
}

impl Page {
    /// Plays a stored career again. A stored run that the career already has is passed over.
    pub(crate) fn open(
        design: Design,
        mut stored: StoredCareer,
        run: Option<StoredRun>,
    ) -> Result<Self, String> {
        let rules = design.rules.clone().check().map_err(|why| why.to_string())?;
        let tree = SkillTree::new(design.skills.clone()).map_err(|why| why.to_string())?;
        let seed = stored.seed.parse().map_err(|_| "the seed is not a number")?;
        let mut career = Career::new(&rules, &tree, design.from.clone(), seed);
        career.id.clone_from(&stored.id);
        career.player.clone_from(&stored.player);
        let recorder = CareerRecorder::new(career).map_err(|why| why.in_short())?;

        let finished = std::mem::take(&mut stored.runs);
        let mut page = Self { design, session: Session::recorded(recorder), stored, run: None };
        for run in &finished {
            page.settle(page.restored(run)?)?;
            run.bought.iter().try_for_each(|id| page.buy_by_id(id))?;
            page.add_pause(run.pause_ms);
        }
        if let Some(run) = run.filter(|run| run.number == finished.len() + 1) {
            page.run = Some(page.restored(&run)?);
        }
        Ok(page)
    }

    fn next_run(&self) -> LiveRun {
        LiveRun::new(self.session.state().next_setup(), self.session.state().tree())
    }

    fn restored(&self, run: &StoredRun) -> Result<LiveRun, String> {
        self.next_run().restored(&run.inputs, run.end_ms).map_err(|why| why.to_string())
    }

    fn is_in_a_run(&self) -> bool {
        self.run.as_ref().is_some_and(LiveRun::has_begun)
    }

    pub(crate) fn camp(&self) -> Camp<'_> {
        Camp::of(&self.session, self.is_in_a_run())
    }

    pub(crate) fn buy(&mut self, skill: usize) -> Result<(), String> {
        if self.is_in_a_run() {
            return Err("nothing can be bought during a run".into());
        }
        // A run that has only been laid out lacks the new skill.
        self.run = None;
        let skill = self.session.state().tree().skills().get(skill).ok_or("there is no such skill")?;
        self.buy_by_id(&skill.id.clone())
    }

    /// Takes back the latest purchase, by playing the career again without it.
    pub(crate) fn undo(&mut self) -> Result<(), String> {
        let mut stored = self.stored.clone();
        let latest = stored.runs.last_mut().filter(|_| !self.is_in_a_run());
        latest.and_then(|run| run.bought.pop()).ok_or("there is no purchase to undo")?;
        *self = Self::open(self.design.clone(), stored, None)?;
        Ok(())
    }

    fn buy_by_id(&mut self, id: &str) -> Result<(), String> {
        let latest = self.stored.runs.last_mut().ok_or("the shop opens after the first run")?;
        self.session.buy(id)?;
        self.session.career()?;
        latest.bought.push(id.into());
        Ok(())
    }

    fn add_pause(&mut self, ms: u64) {
        self.session.add_pause(ms);
        if let Some(latest) = self.stored.runs.last_mut() {
            latest.pause_ms = latest.pause_ms.saturating_add(ms);
        }
    }

    /// The backdrop of the next run, or of the one that is under way, and its skills in words.
    pub(crate) fn prepare(&mut self) -> (Backdrop, Vec<String>) {
        let run = self.run.take().unwrap_or_else(|| self.next_run());
        let run = self.run.insert(run);
        (Backdrop::of(run.game()), run.skills())
    }

    pub(crate) fn run(&mut self) -> Result<&mut LiveRun, String> {
        self.run.as_mut().ok_or_else(|| "no run is under way".into())
    }

    /// Starts the run's clock. The first time, that ends the pause after the run before.
    pub(crate) fn resume(&mut self, now: u64, date: u64, repeat: KeyRepeat) -> Result<(), String> {
        self.run()?.resume(now, repeat);
        if let Some(since) = self.stored.resting_since.take() {
            self.add_pause(date.saturating_sub(since));
        }
        Ok(())
    }

    pub(crate) fn frame(&mut self, now: u64, date: u64) -> Result<Frame, String> {
        let frame = self.run()?.play_to(now);
        if let Some(ended) = self.run.take_if(|run| run.game().end().is_some()) {
            self.settle(ended)?;
            self.stored.resting_since = Some(date);
        }
        Ok(frame)
    }

    /// The browser keeps only what the career's file can hold, so a run that the record refuses is an error.
    fn settle(&mut self, run: LiveRun) -> Result<(), String> {
        let stored = self.to_stored(&run);
        self.session.settle(run);
        self.session.career()?;
        self.stored.runs.push(stored);
        Ok(())
    }

    fn to_stored(&self, run: &LiveRun) -> StoredRun {
        let (number, end_ms) = (self.stored.runs.len() + 1, run.game().now());
        StoredRun { number, inputs: run.inputs().into(), end_ms, bought: Vec::new(), pause_ms: 0 }
    }

    pub(crate) fn stored_run(&self) -> Option<StoredRun> {
        self.run.as_ref().map(|run| self.to_stored(run))
    }

    /// The text of the career's file, which has the runs that are finished.
    pub(crate) fn file(&self) -> Result<String, String> {
        let mut career = self.session.career()?.clone();
        career.remark = Some(self.stored.remark.trim().to_owned()).filter(|remark| !remark.is_empty());
        career
            .to_json()
            .map_err(|error| error.mistakes().into_iter().map(|mistake| mistake.message).collect())
    }
}
