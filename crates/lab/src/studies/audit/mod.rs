//! How players would break a design: exploits, the best and worst order of purchases, dead ends and grinds.
//!
//! An audit's own careers come from a source, as a campaign's do, and leave [`Evidence`]. The searches then play
//! games of their own, on samples that follow from the audit's.

mod checks;
mod dead_ends;
mod evidence;
mod exploits;
mod grinds;
mod orders;
mod search;

use std::sync::Arc;

use bottomwell_document::{Result, bail};
use bottomwell_results::{
    AuditMeasure, AuditOptions, Check, Figures, Kind, Metric, NamedMetric, Question, Table,
};
use rayon::prelude::*;

use self::{
    evidence::Evidence,
    exploits::Effort,
    orders::Goal,
    search::{Audit, NOT_OURS, Sample, has_buffs},
};
use crate::{
    design::{Analysis, Detail, Experiment, Remarks, Request, Scrutiny, Spec, Study, Terms},
    measure::CheckResult,
    play::{Batch, Harness, Lineup, SampleUnit, Variant, seeds},
};

/// An audit whose goal is `earned`, unless it is the id of a milestone.
pub fn audit(goal: Option<&str>, quick: bool) -> Kind {
    let goal = goal.map(str::trim).filter(|goal| *goal != "earned").map(String::from);
    Kind::Audit(AuditOptions { quick, goal, skipped: Vec::new() })
}

/// Adds a quick audit of the first campaign, or else of the first experiment that is played, unless there is an audit
/// already. It has the same designs, players and sample.
pub(crate) fn add_quick_audit(specs: &mut Vec<Spec>) {
    let campaign = specs.iter().find(|spec| spec.lists_careers());
    let Some(like) = campaign.or(specs.iter().find(|spec| spec.unit.is_played())) else { return };
    if specs.iter().any(|spec| matches!(spec.study.kind(), Kind::Audit(_))) {
        return;
    }
    // A lone experiment with no name has its tables at the top of its result, and so does its audit.
    let mut name = if like.name.is_empty() { String::new() } else { "audit".into() };
    while !name.is_empty() && specs.iter().any(|taken| taken.name.to_lowercase() == name) {
        name.insert_str(0, "quick-");
    }
    let fresh = Spec::new(audit(None, true), like.stack.clone());
    // The loadouts of single games are no start for a career.
    let start = if like.unit.is_career() { like } else { &fresh };
    specs.push(Spec {
        name,
        seeds: seeds::another(&like.seeds, 0, fresh.seeds.count()),
        vary: like.vary.clone(),
        designs: like.designs.clone(),
        players: like.who_plays(),
        externals: like.externals.clone(),
        skills: start.skills.clone(),
        broken: start.broken.clone(),
        save: start.save.clone(),
        ..fresh
    });
}

impl Study for AuditOptions {
    fn kind(&self) -> Kind {
        Kind::Audit(self.clone())
    }

    fn terms(&self) -> Terms {
        Terms {
            count: if self.quick { 3 } else { 60 },
            question: Question::Audit,
            takes_precision: false,
            splits_crowds: true,
            values_skills: true,
            is_aside: self.quick,
            games_to_finish: if self.quick { 1000 } else { 60_000 },
            own_replays: Some((exploits::FOLDER, exploits::is_replay_name)),
            ..Terms::of(SampleUnit::CAREER)
        }
    }

    fn tables(&self, _: &Experiment) -> Vec<Table> {
        use Table::*;
        let all: &[_] = if self.quick {
            &[Exploits]
        } else {
            &[Skills, Exploits, Orders, Needed, DeadEnds, Rewards, Grinds]
        };
        all.iter().copied().filter(|table| !self.skipped.contains(table)).collect()
    }

    fn narrowed_to(&self, checks: &[Check]) -> Option<Arc<dyn Study>> {
        let is_unread =
            |measure: &AuditMeasure| checks.iter().all(|check| measure_of(check) != Some(*measure));
        let skipped =
            AuditMeasure::ALL.iter().copied().filter(is_unread).flat_map(tables_of_search).copied().collect();
        Some(Arc::new(Self { skipped, ..self.clone() }))
    }

    fn headlines(&self, _: &Variant, figures: &Figures) -> Vec<(Metric, f64)> {
        let best = checks::best_advantage(figures).filter(|_| !self.quick);
        Vec::from_iter(best.map(|(estimate, _)| (Metric::Audit(AuditMeasure::Advantage), estimate.value)))
    }

    fn check_metric(&self, named: &NamedMetric, variant: &Variant, unit: SampleUnit) -> Result<()> {
        if self.quick {
            bail!(
                "a quick audit plays too few games for a verdict, so it cannot be checked",
                help = "leave out `quick`"
            );
        }
        if matches!(named.metric, Metric::Audit(_)) { Ok(()) } else { variant.check_metric(named, unit) }
    }

    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>> {
        let variants = &request.experiment.variants;
        if !self.quick {
            for variant in variants {
                if let Some(external) = variant.mix.externals().next() {
                    let name = &external.name;
                    bail!("`{name}` cannot be audited: {NOT_OURS}");
                }
                Goal::named(self.goal.as_deref(), variant)?;
            }
        }
        let mut wanted = match request.detail {
            Detail::Sketch => Vec::new(),
            _ if self.quick => vec![AuditMeasure::Advantage],
            _ => AuditMeasure::ALL.into(),
        };
        wanted.retain(|&measure| !skips(self, measure));
        let effort = match request.detail {
            _ if self.quick => Effort::QUICK,
            Detail::Checks(Scrutiny::Glance) => Effort::GLANCE,
            Detail::Checks(Scrutiny::Look) => Effort::LOOK,
            _ => Effort::WHOLE,
        };
        let evidence = variants
            .iter()
            .enumerate()
            .map(|(index, variant)| Evidence::new(index, variant, effort.stretches));
        Ok(Box::new(Audits {
            options: self,
            experiment: request.experiment,
            patient: variants.iter().map(Variant::with_endless_patience).collect::<Result<_>>()?,
            wanted,
            effort,
            evidence: evidence.collect(),
        }))
    }
}

/// The tables that only the search for a measure gives.
fn tables_of_search(measure: AuditMeasure) -> &'static [Table] {
    match measure {
        AuditMeasure::Advantage => &[Table::Exploits],
        AuditMeasure::OrderAdvantage => &[Table::Orders, Table::Needed],
        AuditMeasure::DeadEnds => &[Table::DeadEnds, Table::Grinds],
        AuditMeasure::Traps => &[Table::Rewards],
        AuditMeasure::DeadSkills => &[],
    }
}

fn skips(options: &AuditOptions, measure: AuditMeasure) -> bool {
    tables_of_search(measure).iter().any(|table| options.skipped.contains(table))
}

fn measure_of(check: &Check) -> Option<AuditMeasure> {
    if let Metric::Audit(measure) = check.metric.metric { Some(measure) } else { None }
}

/// The audit of every variant.
struct Audits<'a> {
    options: &'a AuditOptions,
    experiment: &'a Experiment,
    /// The experiment's variants. An audit follows whole careers, so nobody in them quits.
    patient: Vec<Variant>,
    /// What is to be searched for.
    wanted: Vec<AuditMeasure>,
    effort: Effort,
    evidence: Vec<Evidence>,
}

impl Analysis for Audits<'_> {
    fn variants(&self) -> &[Variant] {
        &self.patient
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        self.evidence.par_iter_mut().for_each(|evidence| evidence.add(lineup, batch));
    }

    fn figures(&self) -> Vec<Figures> {
        vec![Figures::default(); self.evidence.len()]
    }

    fn finish(&self, harness: &Harness<'_>, remarks: &mut Remarks) -> Result<Vec<Figures>> {
        let Self { options, experiment, .. } = *self;
        let search = |(index, evidence)| {
            Audit { options, experiment, index, variant: &self.patient[index], evidence, harness }
                .search(&self.wanted, self.effort)
        };
        let found: Vec<_> = self.evidence.par_iter().enumerate().map(search).collect::<Result<_>>()?;
        let (figures, own_remarks): (_, Vec<_>) = found.into_iter().unzip();
        own_remarks.into_iter().for_each(|own| remarks.append(own));
        for (measure, sought) in [
            (AuditMeasure::Advantage, "exploit"),
            (AuditMeasure::DeadEnds, "dead end or grind"),
            (AuditMeasure::Traps, "harmful reward"),
            (AuditMeasure::OrderAdvantage, "order of purchases"),
        ] {
            if skips(options, measure)
                && (measure != AuditMeasure::Traps || self.patient.iter().any(has_buffs))
            {
                remarks.note(format!(
                    "no {sought} was looked for, since no check reads `{}`",
                    Metric::Audit(measure)
                ));
            }
        }
        Ok(figures)
    }

    fn reading(&self, check: &Check, figures: &Figures) -> Option<CheckResult> {
        let measure = measure_of(check)?;
        Some(checks::read_check(measure, check.bounds, self.wanted.contains(&measure).then_some(figures)))
    }
}
