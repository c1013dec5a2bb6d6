//! How players would break a design: exploits, the best and worst order of purchases, and dead ends.
//!
//! An audit's own careers come from a source, as a campaign's do, and leave [`Evidence`]. The searches then play
//! games of their own, on samples that follow from the audit's.

mod checks;
mod dead_ends;
mod evidence;
mod exploits;
mod orders;
mod watch;

use bottomwell_document::{Diagnostic, Result, bail};
use bottomwell_results::{AuditMeasure, Figures, Kind, Seeds, rows::SkillLimits};
pub(crate) use checks::read_check;
pub(crate) use evidence::Evidence;
pub(crate) use exploits::{EXPLOITS_FOLDER, is_replay_of_exploit};
use rayon::prelude::*;
pub(crate) use watch::Watch;

use self::{exploits::Effort, orders::Goal};
use crate::{
    design::{Experiment, Remarks},
    play::{Variant, seeds},
};

/// The samples that the searches play, counted from the audit's own.
#[derive(Clone, Copy)]
enum Sample {
    /// For choosing what to try.
    Search = 1 << 20,
    /// For judging what was chosen.
    Fresh = 2 << 20,
    /// For careers that go on after the audit's own have ended.
    Long = 3 << 20,
}

/// The audit of one variant.
struct Audit<'a> {
    experiment: &'a Experiment,
    index: usize,
    variant: &'a Variant,
    evidence: &'a Evidence,
    watch: &'a Watch<'a>,
}

impl Audit<'_> {
    fn sample(&self, sample: Sample) -> Seeds {
        seeds::another(&self.experiment.seeds, sample as u64, 0)
    }

    fn figures(&self, wanted: &[AuditMeasure]) -> Result<(Figures, Remarks)> {
        let mut remarks = Remarks::default();
        let mut figures = Figures::default();
        if let Some(external) = self.variant.mix.externals().next() {
            remarks.note(Diagnostic::new(format!(
                "no exploit was looked for with `{}`: {NOT_OURS}",
                external.name
            )));
            return Ok((figures, remarks));
        }
        let Kind::Audit { quick, goal, .. } = &self.experiment.kind else { return Ok((figures, remarks)) };
        let wants = |measure| wanted.contains(&measure) && (!quick || measure == AuditMeasure::Advantage);
        figures.skills = self.evidence.skills.rows(self.variant, SkillLimits::USUAL);
        if wants(AuditMeasure::Advantage) {
            self.find_exploits(
                if *quick { Effort::QUICK } else { Effort::WHOLE },
                &mut figures,
                &mut remarks,
            )?;
        }
        if wants(AuditMeasure::DeadEnds) {
            figures.dead_ends = self.dead_ends()?;
        }
        if wants(AuditMeasure::OrderAdvantage) {
            self.find_orders(&Goal::named(goal.as_deref(), self.variant)?, &mut figures, &mut remarks)?;
        }
        Ok((figures.rounded(), remarks))
    }
}

const NOT_OURS: &str = "it is not one of our players, so it cannot be told what to aim at";

/// Refuses an audit that cannot be made.
pub(crate) fn check(experiment: &Experiment) -> Result<()> {
    let Kind::Audit { quick: false, goal, .. } = &experiment.kind else { return Ok(()) };
    for variant in &experiment.variants {
        if let Some(external) = variant.mix.externals().next() {
            let name = &external.name;
            bail!("`{name}` cannot be audited: {NOT_OURS}");
        }
        Goal::named(goal.as_deref(), variant)?;
    }
    Ok(())
}

/// About how many games the searches of an experiment play for each of its variants.
pub(crate) fn usual_games(kind: &Kind) -> u64 {
    match kind {
        Kind::Audit { quick: true, .. } => 1000,
        Kind::Audit { .. } => 60_000,
        _ => 0,
    }
}

/// Runs the searches that some measures need, and gives the figures of each variant.
pub(crate) fn search(
    experiment: &Experiment,
    evidence: &[Evidence],
    wanted: &[AuditMeasure],
    watch: &Watch<'_>,
) -> Result<(Vec<Figures>, Remarks)> {
    let audit =
        |(index, (variant, evidence))| Audit { experiment, index, variant, evidence, watch }.figures(wanted);
    let each: Vec<_> = experiment.variants.par_iter().zip(evidence).enumerate().map(audit).collect();
    let mut all = Vec::new();
    let mut remarks = Remarks::default();
    for found in each {
        let (figures, about_it) = found?;
        all.push(figures);
        remarks.append(about_it);
    }
    Ok((all, remarks))
}
