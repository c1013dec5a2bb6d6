//! What each skill is worth: bought first, bought last, and where careers buy it.

mod situations;

use std::collections::HashMap;

use bottomwell_document::{Result, bail, error};
use bottomwell_results::{
    Check, Figures, Kind, Length, Metric, NamedMetric, SkillsOptions, Table,
    rows::{Context, SkillLimits, SkillValue},
};

use self::situations::{Situation, situations};
use crate::{
    design::{Analysis, Detail, Experiment, Request, Study, Terms},
    limits::check_size,
    measure::{Estimator, LoadoutPair, Method, SkillTally},
    play::{Appraisal, Batch, Lineup, SampleUnit, Variant, caps_met},
};

/// Valuing skills, with the usual limits and length of a career unless others are given.
pub fn valuing_skills(
    dead_below_percent: Option<f64>,
    runaway_below: Option<f64>,
    runs: Option<u64>,
) -> Kind {
    let limits = SkillLimits {
        dead_below: dead_below_percent.map_or(SkillLimits::USUAL.dead_below, |percent| percent / 100.0),
        runaway_below: runaway_below.unwrap_or(SkillLimits::USUAL.runaway_below),
    };
    Kind::Skills(SkillsOptions { limits, runs: runs.or(Some(Length::USUAL.count())) })
}

impl Study for SkillsOptions {
    fn kind(&self) -> Kind {
        Kind::Skills(self.clone())
    }

    fn terms(&self) -> Terms {
        Terms {
            has_baseline: false,
            chooses_loadouts: true,
            contexts: Context::ALL,
            ..Terms::of(SampleUnit::Game)
        }
    }

    fn tables(&self, _: &Experiment) -> Vec<Table> {
        vec![Table::Skills]
    }

    fn check_metric(&self, named: &NamedMetric, variant: &Variant, unit: SampleUnit) -> Result<()> {
        match self.runs {
            Some(runs) if named.metric.is_of_skills() => {
                variant.check_metric(named, SampleUnit::Career(Length::Runs(runs)))
            }
            _ => variant.check_metric(named, unit),
        }
    }

    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>> {
        if let Some(runs) = self.runs {
            check_size(SampleUnit::Career(Length::Runs(runs)), 1, 1)?;
        }
        if ![self.limits.dead_below, self.limits.runaway_below]
            .iter()
            .all(|limit| (0.0..=1e9).contains(limit))
        {
            bail!("`dead_below` and `runaway_below` must be from 0 to 1000000000");
        }
        Ok(Box::new(Valuations::new(self, request)?))
    }
}

/// One skill of one variant in one context. Its estimators follow one another, one for each metric.
#[derive(Clone, Debug)]
struct Valuation {
    variant: usize,
    skill: String,
    /// The free skills that are counted with it.
    free: Vec<String>,
    cost: u64,
    context: Context,
    /// The positions of the loadouts that are compared.
    with: usize,
    without: usize,
    /// The caps that take some or all of its effects.
    capped_by: String,
}

struct Valuations<'a> {
    experiment: &'a Experiment,
    limits: SkillLimits,
    played: Vec<Variant>,
    all: Vec<Valuation>,
    estimators: Vec<Estimator>,
    /// For each variant: the position of its careers among those played, and what they have shown.
    careers: Vec<(usize, SkillTally)>,
}

/// The loadouts of one variant that are played, each only once.
struct Loadouts<'a> {
    experiment: &'a Experiment,
    base: &'a Variant,
    played: &'a mut Vec<Variant>,
    positions: HashMap<Vec<String>, usize>,
}

impl Loadouts<'_> {
    fn position(&mut self, mut ids: Vec<String>) -> Result<usize> {
        ids.sort();
        if let Some(&position) = self.positions.get(&ids) {
            return Ok(position);
        }
        let position = self.played.len();
        let size = check_size(SampleUnit::Game, self.experiment.seeds.count(), position + 1);
        size.map_err(|error| error.within("counting each loadout"))?;
        let mut start = self.base.start.clone();
        start.unlocked = ids.clone();
        self.played.push(self.base.altered(self.base.balance.clone(), start)?);
        self.positions.insert(ids, position);
        Ok(position)
    }

    fn value(&mut self, variant: usize, situation: &Situation<'_>) -> Result<Valuation> {
        let Situation { context, owned, bought } = situation;
        let [owned, ids] =
            [owned, bought].map(|skills| skills.iter().map(|it| it.id.clone()).collect::<Vec<_>>());
        let with = self.position([&owned[..], &ids].concat())?;
        let mut free = ids[1..].to_vec();
        free.dedup();
        Ok(Valuation {
            variant,
            cost: bought[0].cost_after(owned.iter().filter(|id| **id == ids[0]).count() as u64),
            skill: ids[0].clone(),
            free,
            context: *context,
            with,
            without: self.position(owned)?,
            capped_by: caps_met(
                bought,
                self.played[with].setup(0).loadout(),
                &self.base.balance.rules().caps,
            ),
        })
    }
}

impl<'a> Valuations<'a> {
    /// It has the loadouts and the careers that the valuations need, and their estimators.
    fn new(options: &SkillsOptions, request: Request<'a>) -> Result<Self> {
        let experiment = request.experiment;
        let is_wanted = !matches!(request.detail, Detail::Checks(_))
            || request.checks.iter().any(|check| check.metric.metric.is_of_skills());
        let mut played = request.own_variants();
        let (mut all, mut estimators, mut careers) = (Vec::new(), Vec::new(), Vec::new());
        for (variant, base) in experiment.variants.iter().enumerate().filter(|_| is_wanted) {
            let mut loadouts = Loadouts { experiment, base, played: &mut played, positions: HashMap::new() };
            for situation in situations(base.balance.tree()) {
                let valuation = loadouts.value(variant, &situation)?;
                let gain = |metric| Estimator::difference(metric, valuation.with, valuation.without);
                estimators.extend(Appraisal::metrics().map(gain));
                all.push(valuation);
            }
            if let Some(runs) = options.runs {
                let in_careers = base.with_endless_patience()?.valuing_in_careers(runs);
                careers.push((played.len(), SkillTally::new(&in_careers)));
                played.push(in_careers);
            }
        }
        Ok(Self { experiment, limits: options.limits, played, all, estimators, careers })
    }
}

impl Analysis for Valuations<'_> {
    fn variants(&self) -> &[Variant] {
        &self.played
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        Estimator::add_to_all(&mut self.estimators, lineup, batch);
        for (position, tally) in &mut self.careers {
            tally.add_batch(lineup, batch, *position);
        }
    }

    fn figures(&self) -> Vec<Figures> {
        let mut figures = vec![Figures::default(); self.experiment.variants.len()];
        for (valuation, estimators) in self.all.iter().zip(self.estimators.chunks(Appraisal::METRICS)) {
            figures[valuation.variant].skills.extend(valuation.rows(estimators, self.limits));
        }
        for ((position, tally), figures) in self.careers.iter().zip(&mut figures) {
            figures.skills.extend(tally.rows(&self.played[*position], self.limits));
        }
        for (variant, figures) in self.experiment.variants.iter().zip(&mut figures) {
            figures
                .skills
                .sort_by_cached_key(|row| (variant.balance.tree().position(&row.skill), row.context));
        }
        figures
    }

    fn estimator(&self, check: &Check) -> Result<Option<Estimator>> {
        let metric @ Metric::Skill(id, _) = &check.metric.metric else { return Ok(None) };
        let side = |variant: usize| {
            let Some(context) = check.context.filter(|&context| context != Context::Career) else {
                return Some((self.careers.get(variant)?.0, None));
            };
            let is_it = |it: &&Valuation| {
                it.variant == variant && it.context == context && it.skills().any(|skill| skill == id)
            };
            let &Valuation { with, without, cost, .. } = self.all.iter().find(is_it)?;
            Some((with, Some(LoadoutPair { without, cost })))
        };
        let side =
            |variant| side(variant).ok_or_else(|| error!("`{}` is not measured here", check.metric.name));
        let (position, loadouts) = side(check.variant)?;
        let (other, other_loadouts) = side(check.against.map_or(check.variant, |(other, _)| other))?;
        let mut estimator =
            Estimator::new(metric.clone(), position, check.against.map(|(_, relation)| (other, relation)));
        estimator.loadouts = [loadouts, other_loadouts];
        Ok(Some(estimator))
    }
}

impl Valuation {
    fn skills(&self) -> impl Iterator<Item = &String> {
        [&self.skill].into_iter().chain(&self.free)
    }

    fn rows(&self, estimators: &[Estimator], limits: SkillLimits) -> Vec<SkillValue> {
        let [per_run, per_minute] =
            [Appraisal::REPEAT_MONEY, Appraisal::INCOME].map(|metric| &estimators[metric]);
        let returned = |worth: &Estimator| worth.estimate().map(|worth| worth / self.cost as f64);
        let payback = |worth: &Estimator| Method::Inverse.apply(returned(worth)).if_finite();
        let returned_in_a_run = returned(per_minute).map(|share| share * per_minute.partner_minutes());
        let mut rows = Vec::new();
        for skill in self.skills() {
            let is_own = *skill == self.skill;
            rows.extend(Appraisal::metrics().zip(estimators).map(|(metric, estimator)| SkillValue {
                skill: skill.clone(),
                cost: if is_own { self.cost } else { 0 },
                context: self.context,
                metric,
                gain: estimator.estimate(),
                payback_runs: payback(per_run),
                payback_min: payback(per_minute),
                without: estimator.partner(),
                verdict: limits.judge(per_minute.estimate(), per_minute.partner(), returned_in_a_run),
                capped_by: self.capped_by.clone(),
                counted_with: if is_own { String::new() } else { self.skill.clone() },
                worth: per_run.estimate(),
                worth_per_min: per_minute.estimate(),
                ..SkillValue::default()
            }));
        }
        rows
    }
}
