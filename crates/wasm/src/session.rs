//! A career that is open in a page.

use bottomwell_core::SkillTree;
use bottomwell_replay::{Career, CareerRecorder};
use bottomwell_scene::Backdrop;

use crate::{
    camp::Camp,
    payslip::Payslip,
    run::{Frame, Run},
    stored::{Design, StoredCareer, StoredRun},
};

pub(crate) struct Session {
    recorder: CareerRecorder,
    /// The same career, as the browser keeps it.
    stored: StoredCareer,
    run: Option<Run>,
    /// That of the latest run.
    payslip: Option<Payslip>,
}

impl Session {
    /// Plays a stored career again. A stored run that the career already has is passed over.
    pub(crate) fn open(
        design: Design,
        mut stored: StoredCareer,
        run: Option<StoredRun>,
    ) -> Result<Self, String> {
        let rules = design.rules.check().map_err(|why| why.to_string())?;
        let tree = SkillTree::new(design.skills).map_err(|why| why.to_string())?;
        let seed = stored.seed.parse().map_err(|_| "the seed is not a number")?;
        let mut career = Career::new(&rules, &tree, design.from, seed);
        career.id.clone_from(&stored.id);
        career.player.clone_from(&stored.player);
        let recorder = CareerRecorder::new(career).map_err(|why| why.in_short())?;

        let finished = std::mem::take(&mut stored.runs);
        let mut session = Self { recorder, stored, run: None, payslip: None };
        for run in &finished {
            let mut played = Run::restored(session.recorder.next_setup(), run)?;
            played.stop();
            session.pay(&played)?;
            run.bought.iter().try_for_each(|id| session.buy_by_id(id))?;
            session.add_pause(run.pause_ms);
        }
        if let Some(run) = run.filter(|run| run.number == finished.len() + 1) {
            session.run = Some(Run::restored(session.recorder.next_setup(), &run)?);
        }
        Ok(session)
    }

    pub(crate) fn camp(&self) -> Camp<'_> {
        Camp::of(&self.recorder, self.payslip.as_ref(), self.run.is_some())
    }

    pub(crate) fn buy(&mut self, skill: usize) -> Result<(), String> {
        if self.run.is_some() {
            return Err("nothing can be bought during a run".into());
        }
        let skill = self.recorder.career().tree().skills().get(skill).ok_or("there is no such skill")?;
        self.buy_by_id(&skill.id.clone())
    }

    fn buy_by_id(&mut self, id: &str) -> Result<(), String> {
        let latest = self.stored.runs.last_mut().ok_or("the shop opens after the first run")?;
        self.recorder.buy(id).map_err(sentence)?;
        latest.bought.push(id.into());
        Ok(())
    }

    fn add_pause(&mut self, ms: u64) {
        self.recorder.add_pause(ms);
        if let Some(latest) = self.stored.runs.last_mut() {
            latest.pause_ms = latest.pause_ms.saturating_add(ms);
        }
    }

    pub(crate) fn prepare(&mut self) -> Backdrop {
        Backdrop::of(&self.run.get_or_insert_with(|| Run::new(self.recorder.next_setup())).game)
    }

    pub(crate) fn run(&mut self) -> Result<&mut Run, String> {
        self.run.as_mut().ok_or_else(|| "no run is under way".into())
    }

    /// Starts the run's clock. The first time, that ends the pause after the run before.
    pub(crate) fn resume(&mut self, now: u64, date: u64) -> Result<(), String> {
        self.run()?.controls.resume(now);
        if let Some(since) = self.stored.resting_since.take() {
            self.add_pause(date.saturating_sub(since));
        }
        Ok(())
    }

    pub(crate) fn frame(&mut self, now: u64, date: u64) -> Result<Frame, String> {
        let frame = self.run()?.frame(now);
        if let Some(ended) = self.run.take_if(|run| run.game.end().is_some()) {
            self.pay(&ended)?;
            self.stored.resting_since = Some(date);
        }
        Ok(frame)
    }

    fn pay(&mut self, ended: &Run) -> Result<(), String> {
        self.recorder.add_run(&ended.replay()).map_err(sentence)?;
        self.stored.runs.push(ended.stored(self.stored.runs.len() + 1));
        self.payslip = Some(Payslip::of(&ended.game));
        Ok(())
    }

    pub(crate) fn set_remark(&mut self, text: String) {
        self.stored.remark = text;
    }

    pub(crate) fn stored_career(&self) -> &StoredCareer {
        &self.stored
    }

    pub(crate) fn stored_run(&self) -> Option<StoredRun> {
        self.run.as_ref().map(|run| run.stored(self.stored.runs.len() + 1))
    }

    /// The text of the career's file, which has the runs that are finished.
    pub(crate) fn file(&self) -> Result<String, String> {
        let mut career = self.recorder.career().clone();
        career.remark = Some(self.stored.remark.trim().to_owned()).filter(|remark| !remark.is_empty());
        career.to_json().map_err(sentence)
    }
}

/// An error without its excerpt of a file, since the code that draws those would double the module.
fn sentence(error: bottomwell_replay::Error) -> String {
    error.mistakes().into_iter().map(|mistake| mistake.message).collect()
}
