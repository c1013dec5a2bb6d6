//! Experiments that the lab makes up for the user.

mod pilot;
mod sensitivity;
mod situations;
mod skills;

use bottomwell_document::Result;
use bottomwell_results::{Check, Figures, Kind, Metric};
pub(crate) use pilot::Pilot;

use self::{sensitivity::Nudges, skills::Valuations};
use crate::{
    design::Experiment,
    measure::{Estimator, SkillTally},
    play::Variant,
};

/// Variants that are played in place of an experiment's own, and what is watched in them.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub(crate) variants: Vec<Variant>,
    pub(crate) estimators: Vec<Estimator>,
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
        let mut estimators = Vec::new();
        let mut variants;
        let question = match &experiment.kind {
            Kind::Sweep | Kind::Campaign { .. } | Kind::Audit { .. } | Kind::Rows { .. } => return Ok(None),
            Kind::Skills { .. } => {
                variants = own();
                Question::Skills(Valuations::new(experiment, &mut variants, &mut estimators)?)
            }
            Kind::Sensitivity { metric, keys, step, .. } => {
                variants = own();
                Question::Sensitivity(Nudges::new(
                    experiment,
                    metric,
                    keys,
                    *step,
                    &mut variants,
                    &mut estimators,
                )?)
            }
        };
        Ok(Some(Self { variants, estimators, question }))
    }

    /// The positions of its variants that value skills in careers.
    pub(crate) fn careers(&self) -> &[usize] {
        match &self.question {
            Question::Skills(valuations) => &valuations.careers,
            Question::Sensitivity(_) => &[],
        }
    }

    /// The estimator for a check, if that is on something that only its variants measure.
    pub(crate) fn estimator(&self, experiment: &Experiment, check: &Check) -> Option<Result<Estimator>> {
        let Question::Skills(valuations) = &self.question else { return None };
        let metric = experiment.metric(&check.metric, check.variant).ok()?;
        let Metric::Skill(id, _) = &metric else { return None };
        Some(valuations.estimator(check, &metric, id))
    }

    /// The figures of each of the experiment's own variants, from a copy of its estimators and a tally of
    /// each of its [careers](Self::careers).
    pub(crate) fn figures(
        &self,
        experiment: &Experiment,
        estimators: &[Estimator],
        careers: &[SkillTally],
    ) -> Vec<Figures> {
        let mut figures = vec![Figures::default(); experiment.variants.len()];
        match &self.question {
            Question::Skills(valuations) => {
                valuations.fill(&self.variants, estimators, careers, &mut figures)
            }
            Question::Sensitivity(nudges) => nudges.fill(estimators, &mut figures),
        }
        figures
    }
}
