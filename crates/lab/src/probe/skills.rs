//! What each skill is worth.

use std::collections::HashMap;

use bottomwell_core::{Modifiers, Skill, SkillTree};
use bottomwell_document::Result;
use bottomwell_results::{
    Figures,
    rows::{Context, SkillValue, SkillVerdict},
};

use crate::{
    design::Experiment,
    measure::{Metric, Watch},
    play::{Unit, Variant},
};

/// Payback is counted in the first of these.
const METRICS: [&str; 11] = [
    "repeat_money",
    "money",
    "score",
    "ore",
    "coins",
    "lines",
    "ground_lines",
    "depth",
    "pieces",
    "walls_broken",
    "top_out_rate",
];

/// One skill of one variant in one context. Its watches follow one another, one for each metric.
#[derive(Clone, Debug)]
struct Valuation {
    variant: usize,
    skill: String,
    cost: u64,
    context: Context,
    /// The caps that take some or all of its effects.
    capped_by: String,
}

#[derive(Clone, Debug)]
pub(super) struct Valuations {
    all: Vec<Valuation>,
    dead_below: f64,
    runaway_below: f64,
}

/// The loadouts of one variant that are played, each only once.
struct Loadouts<'a> {
    experiment: &'a Experiment,
    base: &'a Variant,
    played: &'a mut Vec<Variant>,
    positions: HashMap<Vec<String>, usize>,
}

impl Loadouts<'_> {
    fn position(&mut self, owned: &[&Skill]) -> Result<usize> {
        let mut ids: Vec<_> = owned.iter().map(|skill| skill.id.clone()).collect();
        ids.sort();
        if let Some(&position) = self.positions.get(&ids) {
            return Ok(position);
        }
        let position = self.played.len();
        let size = Unit::Game.check_size(self.experiment.seeds.count(), position + 1);
        size.map_err(|error| error.within("counting each loadout"))?;
        let mut start = self.base.start.clone();
        start.unlocked = ids.clone();
        self.played.push(self.base.altered(self.base.balance.clone(), start)?);
        self.positions.insert(ids, position);
        Ok(position)
    }
}

impl Valuations {
    /// Adds the loadouts that the valuations compare, and their watches.
    pub(super) fn new(
        experiment: &Experiment,
        dead_below: f64,
        runaway_below: f64,
        played: &mut Vec<Variant>,
        watches: &mut Vec<Watch>,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for (variant, base) in experiment.variants.iter().enumerate() {
            let metrics: Vec<_> =
                METRICS.iter().map(|name| Metric::parse(name, base, Unit::Game)).collect::<Result<_>>()?;
            let mut loadouts = Loadouts { experiment, base, played, positions: HashMap::new() };
            for (skill, context, without) in situations(base.balance.tree()) {
                let cost = skill.cost_after(without.iter().filter(|it| it.id == skill.id).count() as u64);
                let with = [&without[..], &[skill]].concat();
                let after = loadouts.position(&with)?;
                let before = loadouts.position(&without)?;
                watches.extend(metrics.iter().map(|metric| Watch::difference(metric.clone(), after, before)));
                let capped_by = caps_met(skill, &with, &base.balance.rules().caps);
                all.push(Valuation { variant, skill: skill.id.clone(), cost, context, capped_by });
            }
        }
        Ok(Self { all, dead_below, runaway_below })
    }

    pub(super) fn fill(&self, watches: &[Watch], figures: &mut [Figures]) {
        for (valuation, watches) in self.all.iter().zip(watches.chunks(METRICS.len())) {
            let cost = valuation.cost as f64;
            let gain = watches[0].estimate();
            let verdict = if gain.high < self.dead_below * watches[0].partner() || gain.high == 0.0 {
                SkillVerdict::Dead
            } else if gain.low * self.runaway_below > cost {
                SkillVerdict::Runaway
            } else {
                SkillVerdict::Sound
            };
            let row = |(metric, watch): (&str, &Watch)| SkillValue {
                skill: valuation.skill.clone(),
                cost: valuation.cost,
                context: valuation.context,
                metric: metric.into(),
                gain: watch.estimate(),
                payback_runs: if gain.value > 0.0 { cost / gain.value } else { f64::NAN },
                without: watch.partner(),
                verdict,
                capped_by: valuation.capped_by.clone(),
            };
            figures[valuation.variant].skills.extend(METRICS.into_iter().zip(watches).map(row));
        }
    }
}

/// Each skill in each context, with the ranks that are owned there. `first` is its first rank, and
/// `last` its last.
fn situations(tree: &SkillTree) -> Vec<(&Skill, Context, Vec<&Skill>)> {
    let needs: Vec<_> =
        tree.skills().iter().map(|skill| tree.with_prerequisites([skill.id.as_str()])).collect();
    let mut all = Vec::new();
    for (skill, own_needs) in
        tree.skills().iter().zip(&needs).filter(|(skill, _)| skill.id != SkillTree::START)
    {
        let is_other = |it: &&Skill| !std::ptr::eq(*it, skill);
        let independent = tree.skills().iter().zip(&needs).filter(|(_, needs)| needs.iter().all(is_other));
        all.push((skill, Context::First, own_needs.iter().copied().filter(is_other).collect()));
        let ranks = independent.map(|(other, _)| (other, other.ranks)).chain([(skill, skill.ranks - 1)]);
        all.push((
            skill,
            Context::Last,
            ranks.flat_map(|(it, count)| std::iter::repeat_n(it, count as usize)).collect(),
        ));
    }
    all
}

fn caps_met(skill: &Skill, owned: &[&Skill], caps: &Modifiers) -> String {
    let sums = Modifiers::sum(owned.iter().flat_map(|skill| skill.effects.iter().copied()));
    let touched = skill.effects.iter().filter_map(|effect| effect.adds()).map(|(modifier, _)| modifier);
    let met = touched.filter(|&modifier| sums.get(modifier) > caps.get(modifier));
    met.map(|modifier| format!("caps.{}", modifier.key())).collect::<Vec<_>>().join(" ")
}
