//! What each skill is worth: `skills.csv`.

use std::collections::HashMap;

use bottomwell_core::{Modifiers, Skill, SkillTree};
use bottomwell_document::Result;
use bottomwell_results::Rows;

use crate::{
    Experiment, Variant,
    metric::{Metric, Ratio},
    study::Unit,
    watch::Watch,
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
pub(crate) struct Valuation {
    variant: usize,
    skill: Skill,
    context: &'static str,
    /// The caps that take some or all of its effects.
    caps: Vec<&'static str>,
}

/// Adds the loadouts that the valuations compare, each only once, and their watches.
pub(crate) fn prepare(
    experiment: &Experiment,
    played: &mut Vec<Variant>,
    watches: &mut Vec<Watch>,
) -> Result<Vec<Valuation>> {
    let (mut valuations, summary) = (Vec::new(), Ratio::summary(Unit::Game));
    let ratios: Vec<_> = METRICS.iter().flat_map(|name| summary.iter().find(|it| it.0 == *name)).collect();
    for (index, base) in experiment.variants.iter().enumerate() {
        let tree = base.balance.tree();
        let needs: Vec<_> =
            tree.skills().iter().map(|skill| tree.with_prerequisites([skill.id.as_str()])).collect();
        let mut positions = HashMap::new();
        let mut position = |owned: &[&Skill]| -> Result<usize> {
            let mut start = base.start.clone();
            start.unlocked = owned.iter().map(|skill| skill.id.clone()).collect();
            start.unlocked.sort();
            if !positions.contains_key(&start.unlocked) {
                crate::experiment::check_size(&experiment.kind, &experiment.seeds, played.len() + 1)
                    .map_err(|it| it.within("counting each loadout"))?;
                positions.insert(start.unlocked.clone(), played.len());
                played.push(base.altered(base.balance.clone(), start.clone())?);
            }
            Ok(positions[&start.unlocked])
        };
        for (skill, own_needs) in
            tree.skills().iter().zip(&needs).filter(|(skill, _)| skill.id != SkillTree::START)
        {
            let first: Vec<_> = own_needs.iter().copied().filter(|it| it.id != skill.id).collect();
            let independent = tree
                .skills()
                .iter()
                .zip(&needs)
                .filter(|(_, needs)| needs.iter().all(|it| it.id != skill.id));
            for (context, without) in [("first", first), ("last", independent.map(|it| it.0).collect())] {
                let with = [&without[..], &[skill]].concat();
                let (after, before) = (position(&with)?, position(&without)?);
                watches.extend(
                    ratios
                        .iter()
                        .map(|(_, ratio)| Watch::difference(Metric::Ratio(ratio.clone()), after, before)),
                );
                let sums = Modifiers::sum(with.iter().flat_map(|skill| skill.effects.iter().copied()));
                let touched =
                    skill.effects.iter().filter_map(|effect| effect.adds()).map(|(modifier, _)| modifier);
                let caps = touched
                    .filter(|&it| sums.get(it) > base.balance.rules().caps.get(it))
                    .map(|it| it.key())
                    .collect();
                valuations.push(Valuation { variant: index, skill: skill.clone(), context, caps });
            }
        }
    }
    Ok(valuations)
}

pub(crate) fn table(
    experiment: &Experiment,
    valuations: &[Valuation],
    watches: &[Watch],
    dead_below: f64,
    runaway_below: f64,
) -> Rows {
    let columns = [
        "skill",
        "cost",
        "context",
        "metric",
        "gain",
        "gain_ci_low",
        "gain_ci_high",
        "payback_runs",
        "without",
        "verdict",
        "capped_by",
    ];
    let mut rows = experiment.header(columns);
    for (it, watches) in valuations.iter().zip(watches.chunks(METRICS.len())) {
        let (gain, cost) = (watches[0].estimate(), it.skill.cost as f64);
        let verdict = match () {
            () if gain.high < dead_below * watches[0].sums.partner() || gain.high == 0.0 => "dead",
            () if gain.low * runaway_below > cost => "runaway",
            () => "",
        };
        let caps: Vec<_> = it.caps.iter().map(|key| format!("caps.{key}")).collect();
        for (metric, watch) in METRICS.iter().zip(watches) {
            rows.cells(&experiment.variants[it.variant].prefix)
                .text(&it.skill.id)
                .whole(it.skill.cost)
                .word(it.context)
                .word(metric);
            watch.estimate().write(&mut rows).number((gain.value > 0.0).then(|| cost / gain.value));
            rows.number(watch.sums.partner()).word(verdict).text(&caps.join(" ")).end();
        }
    }
    rows
}
