//! What each skill is worth: bought first, bought last, and where careers buy it.

use std::collections::HashMap;

use bottomwell_core::SkillTree;
use bottomwell_document::{Error, Result};
use bottomwell_results::{
    Check, Figures, Kind, Metric,
    rows::{Context, SkillLimits, SkillValue},
};

use super::situations::{Situation, situations};
use crate::{
    design::Experiment,
    measure::{Estimator, LoadoutPair, Method, SkillTally},
    play::{Appraisal, SampleUnit, Variant, caps_met},
};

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

#[derive(Clone, Debug)]
pub(super) struct Valuations {
    all: Vec<Valuation>,
    /// The position of the careers of each variant.
    pub(super) careers: Vec<usize>,
    limits: SkillLimits,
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
        let size = SampleUnit::Game.check_size(self.experiment.seeds.count(), position + 1);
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

impl Valuations {
    /// Adds the loadouts and the careers that the valuations need, and their estimators.
    pub(super) fn new(
        experiment: &Experiment,
        played: &mut Vec<Variant>,
        estimators: &mut Vec<Estimator>,
    ) -> Result<Self> {
        let mut all = Vec::new();
        let mut careers = Vec::new();
        for (variant, base) in experiment.variants.iter().enumerate() {
            let mut loadouts = Loadouts { experiment, base, played, positions: HashMap::new() };
            for situation in situations(base.balance.tree()) {
                let it = loadouts.value(variant, &situation)?;
                estimators.extend(
                    Appraisal::metrics().map(|metric| Estimator::difference(metric, it.with, it.without)),
                );
                all.push(it);
            }
            if let Kind::Skills { runs: Some(runs), .. } = experiment.kind {
                careers.push(played.len());
                played.push(base.clone().valuing_in_careers(runs));
            }
        }
        Ok(Self { all, careers, limits: experiment.kind.skill_limits() })
    }

    /// The estimator for a check on the skill with this id.
    pub(super) fn estimator(&self, check: &Check, metric: &Metric, id: &str) -> Result<Estimator> {
        let side = |variant: usize| {
            let Some(context) = check.context.as_ref().filter(|it| *it != Context::Career.name()) else {
                return Some((*self.careers.get(variant)?, None));
            };
            let is_it = |it: &&Valuation| {
                it.variant == variant && it.context.name() == context && it.skills().any(|skill| skill == id)
            };
            let &Valuation { with, without, cost, .. } = self.all.iter().find(is_it)?;
            Some((with, Some(LoadoutPair { without, cost })))
        };
        let side = |variant| {
            side(variant).ok_or_else(|| Error::new(format!("`{}` is not measured here", check.metric)))
        };
        let (position, loadouts) = side(check.variant)?;
        let (other, other_loadouts) = side(check.against.map_or(check.variant, |(other, _)| other))?;
        let mut estimator =
            Estimator::new(metric.clone(), position, check.against.map(|(_, relation)| (other, relation)));
        estimator.loadouts = [loadouts, other_loadouts];
        Ok(estimator)
    }

    /// `careers` has a tally for each of its own.
    pub(super) fn fill(
        &self,
        played: &[Variant],
        estimators: &[Estimator],
        careers: &[SkillTally],
        figures: &mut [Figures],
    ) {
        for (valuation, estimators) in self.all.iter().zip(estimators.chunks(Appraisal::METRICS)) {
            figures[valuation.variant].skills.extend(valuation.rows(estimators, self.limits));
        }
        for ((&position, tally), figures) in self.careers.iter().zip(careers).zip(&mut *figures) {
            figures.skills.extend(tally.rows(&played[position], self.limits));
        }
        for valuations in self.all.chunk_by(|a, b| a.variant == b.variant) {
            let tree: &SkillTree = played[valuations[0].with].balance.tree();
            let place =
                |row: &SkillValue| (tree.skills().iter().position(|it| it.id == row.skill), row.context);
            figures[valuations[0].variant].skills.sort_by_cached_key(place);
        }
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
                metric: metric.to_string(),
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
