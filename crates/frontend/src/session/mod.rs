//! A person's career, as it is played. The terminal and the browser only add keys, a screen and a place to keep it.

mod camp;
mod payslip;
mod run;

use bottomwell_core::CareerState;
use bottomwell_replay::{Career, CareerRecorder, Replay};

pub use self::{
    camp::Camp,
    payslip::Payslip,
    run::{Frame, LiveRun},
};

/// A career that is being played, and its record for as long as that can be kept.
pub struct Session {
    books: Books,
    payslip: Option<Payslip>,
}

enum Books {
    Recorded(Box<CareerRecorder>),
    Unrecorded { state: Box<CareerState>, why: String },
}

impl Session {
    /// Goes on with a career that is being recorded.
    pub fn recorded(recorder: CareerRecorder) -> Self {
        Self { books: Books::Recorded(recorder.into()), payslip: None }
    }

    /// Goes on from some state, and keeps no record, for the reason `why`.
    pub fn unrecorded(state: CareerState, why: &str) -> Self {
        Self { books: Books::Unrecorded { state: state.into(), why: why.into() }, payslip: None }
    }

    /// Where the career stands.
    pub fn state(&self) -> &CareerState {
        match &self.books {
            Books::Recorded(recorder) => recorder.state(),
            Books::Unrecorded { state, .. } => state,
        }
    }

    /// The record of the career, or why there is none.
    pub fn career(&self) -> Result<&Career, &str> {
        match &self.books {
            Books::Recorded(recorder) => Ok(recorder.career()),
            Books::Unrecorded { why, .. } => Err(why),
        }
    }

    /// What the latest run paid.
    pub fn payslip(&self) -> Option<&Payslip> {
        self.payslip.as_ref()
    }

    /// Plays on without a record, for the reason `why`.
    pub fn stop_recording(&mut self, why: String) {
        self.books = Books::Unrecorded { state: self.state().clone().into(), why };
    }

    /// Ends a run, pays it, and gives its replay. A run that the record cannot take ends the recording, and is paid too.
    pub fn settle(&mut self, mut run: LiveRun) -> Replay {
        run.stop();
        let replay = run.replay();
        self.payslip = Some(Payslip { skills_at_work: run.skills_at_work(), ..Payslip::of(run.game()) });
        self.record(|recorder| recorder.add_run(&replay).map(drop));
        if let Books::Unrecorded { state, .. } = &mut self.books {
            state.settle(run.game().clone());
        }
        replay
    }

    /// Buys a rank of a skill, or says why not.
    pub fn buy(&mut self, id: &str) -> Result<(), String> {
        self.state().progress().can_buy(self.state().tree(), id).map_err(|why| why.to_string())?;
        self.record(|recorder| recorder.buy(id));
        match &mut self.books {
            Books::Recorded(_) => Ok(()),
            Books::Unrecorded { state, .. } => state.buy(id).map_err(|why| why.to_string()),
        }
    }

    /// Adds some real time to the pause after the latest run.
    pub fn add_pause(&mut self, ms: u64) {
        if let Books::Recorded(recorder) = &mut self.books {
            recorder.add_pause(ms);
        }
    }

    fn record(&mut self, add: impl FnOnce(&mut CareerRecorder) -> Result<(), bottomwell_replay::Error>) {
        if let Books::Recorded(recorder) = &mut self.books
            && let Err(error) = add(recorder)
        {
            // The error's own text has an excerpt of a file, and the code that draws those would double the browser's module.
            self.stop_recording(error.mistakes().into_iter().map(|mistake| mistake.message).collect());
        }
    }
}
