//! Experiments that the lab makes up for the user.

mod pilot;
mod sensitivity;
mod skills;

use bottomwell_document::Result;
use bottomwell_results::{Figures, Kind};
pub(crate) use pilot::Pilot;

use self::{sensitivity::Nudges, skills::Valuations};
use crate::{design::Experiment, measure::Watch, play::Variant};

/// Variants that are played in place of an experiment's own, and what is watched in them.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub(crate) variants: Vec<Variant>,
    pub(crate) watches: Vec<Watch>,
    question: Question,
}

#[derive(Clone, Debug)]
enum Question {
    Skills(Valuations),
    Sensitivity(Nudges),
}

impl Probe {
    /// The probe that an experiment calls for, if any. `with_own` puts the experiment's own variants first.
    pub(crate) fn of(experiment: &Experiment, with_own: bool) -> Result<Option<Self>> {
        let own = || if with_own { experiment.variants.clone() } else { Vec::new() };
        let mut watches = Vec::new();
        let mut variants;
        let question = match &experiment.kind {
            Kind::Sweep | Kind::Campaign { .. } | Kind::Rows { .. } => return Ok(None),
            &Kind::Skills { dead_below, runaway_below } => {
                variants = own();
                Question::Skills(Valuations::new(
                    experiment,
                    dead_below,
                    runaway_below,
                    &mut variants,
                    &mut watches,
                )?)
            }
            Kind::Sensitivity { metric, keys, step, .. } => {
                variants = own();
                Question::Sensitivity(Nudges::new(
                    experiment,
                    metric,
                    keys,
                    *step,
                    &mut variants,
                    &mut watches,
                )?)
            }
        };
        Ok(Some(Self { variants, watches, question }))
    }

    /// The figures of each of the experiment's own variants, from a copy of its watches.
    pub(crate) fn figures(&self, experiment: &Experiment, watches: &[Watch]) -> Vec<Figures> {
        let mut figures = vec![Figures::default(); experiment.variants.len()];
        match &self.question {
            Question::Skills(valuations) => valuations.fill(watches, &mut figures),
            Question::Sensitivity(nudges) => nudges.fill(watches, &mut figures),
        }
        figures
    }
}
