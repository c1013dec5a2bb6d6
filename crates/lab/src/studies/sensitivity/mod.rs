//! Which numbers and switches move a metric most.

use bottomwell_document::{Leaf, Result, bail, fold, join_key, leaves, pointer_of, suggest};
use bottomwell_results::{Figures, Kind, SensitivityOptions, Table, decimal, rows};
use rayon::prelude::*;
use serde_json::Value as Json;

use crate::{
    design::{Analysis, Experiment, Request, Study, Terms, is_design_key, other_settings, value_label},
    limits::check_size,
    measure::Estimator,
    play::{Batch, Lineup, SampleUnit, Variant},
    stats::{Estimate, holm},
};

/// What becomes of a nudge. `T` is first the variant to play, and then the index of its estimator.
#[derive(Clone, Copy, Debug)]
enum Effect<T> {
    /// The nudged value is not allowed.
    Refused,
    /// The nudge cannot change any game, so none is played for it.
    Nothing,
    Played(T),
}

/// One number of one variant, or one other setting of a switch.
#[derive(Clone, Debug)]
struct Nudged {
    variant: usize,
    /// The estimator of the metric with no nudge.
    base: usize,
    key: String,
    value: Json,
    /// Down, then up. A switch has only the second.
    tried: Vec<(f64, Effect<usize>)>,
    switched_to: Option<Json>,
}

impl Study for SensitivityOptions {
    fn kind(&self) -> Kind {
        Kind::Sensitivity(self.clone())
    }

    fn terms(&self) -> Terms {
        Terms {
            has_baseline: false,
            values_skills: self.metric.metric.is_of_skills(),
            ..Terms::of(SampleUnit::Game)
        }
    }

    fn tables(&self, _: &Experiment) -> Vec<Table> {
        vec![Table::Sensitivity]
    }

    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>> {
        Ok(Box::new(Nudges::new(self, request)?))
    }
}

struct Nudges<'a> {
    options: &'a SensitivityOptions,
    experiment: &'a Experiment,
    all: Vec<Nudged>,
    played: Vec<Variant>,
    estimators: Vec<Estimator>,
}

impl<'a> Nudges<'a> {
    /// It has a variant and an estimator for each nudge that could matter.
    fn new(options: &'a SensitivityOptions, request: Request<'a>) -> Result<Self> {
        let (experiment, metric) = (request.experiment, &options.metric.metric);
        let unit = experiment.unit;
        let check_size = |count: usize| {
            let size = check_size(unit, experiment.seeds.count(), count);
            size.map_err(|error| error.within("counting each nudge (choose fewer with --keys)"))
        };
        let (mut all, mut played, mut estimators) = (Vec::new(), request.own_variants(), Vec::new());
        for (index, variant) in experiment.variants.iter().enumerate() {
            variant.check_metric(&options.metric, unit)?;
            let data = variant.balance.data();
            let numbers = chosen_keys(&data, &options.keys, variant)?;
            check_size(all.len() + numbers.len() + 1)?;
            let origin = played.len();
            let base = estimators.len();
            played.push(variant.clone());
            estimators.push(Estimator::new(metric.clone(), origin, None));

            // Block by block, so that too many are refused before they have all been made.
            for block in numbers.chunks(128) {
                let nudge = |data: &mut Json, (leaf, setting): &(Leaf<'_>, Option<Json>)| {
                    let mut effect_of = |value| effect_of_value(variant, data, leaf, value, unit.is_career());
                    match setting {
                        Some(setting) => {
                            [(f64::NAN, Effect::Refused), (f64::NAN, effect_of(Some(setting.clone())))]
                        }
                        None => nudged_both_ways(leaf, options.step)
                            .map(|value| (value, effect_of(serde_json::from_str(&decimal(value)).ok()))),
                    }
                };
                let nudges: Vec<_> =
                    block.par_iter().with_min_len(16).map_init(|| data.clone(), nudge).collect();
                for ((leaf, setting), both) in block.iter().zip(nudges) {
                    check_size(played.len() + 2)?;
                    let estimator = |(value, effect): (f64, Effect<Variant>)| match effect {
                        Effect::Refused => (value, Effect::Refused),
                        Effect::Nothing => (value, Effect::Nothing),
                        Effect::Played(other) => {
                            estimators.push(Estimator::difference(metric.clone(), played.len(), origin));
                            played.push(other);
                            (value, Effect::Played(estimators.len() - 1))
                        }
                    };
                    let tried = both.into_iter().map(estimator).collect();
                    let (key, value) = (leaf.key.clone(), leaf.value.clone());
                    all.push(Nudged {
                        variant: index,
                        base,
                        key,
                        value,
                        tried,
                        switched_to: setting.clone(),
                    });
                }
            }
        }
        Ok(Self { options, experiment, all, played, estimators })
    }
}

impl Analysis for Nudges<'_> {
    fn variants(&self) -> &[Variant] {
        &self.played
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        Estimator::add_to_all(&mut self.estimators, lineup, batch);
    }

    fn figures(&self) -> Vec<Figures> {
        let estimators = &self.estimators;
        let mut figures = vec![Figures::default(); self.experiment.variants.len()];
        let p_value = |(_, effect): &(f64, Effect<usize>)| match effect {
            Effect::Played(estimator) => estimators[*estimator].p_value(),
            Effect::Refused | Effect::Nothing => f64::NAN,
        };
        let result = |(value, effect): (f64, Effect<usize>)| match effect {
            Effect::Refused => rows::Nudge { value: f64::NAN, difference: Estimate::UNKNOWN },
            Effect::Nothing => rows::Nudge { value, difference: Estimate::exactly(0.0) },
            Effect::Played(estimator) => rows::Nudge { value, difference: estimators[estimator].estimate() },
        };
        let p_values: Vec<_> = self.all.iter().flat_map(|nudged| nudged.tried.iter().map(p_value)).collect();
        for (nudged, changed) in self.all.iter().zip(holm(&p_values).chunks(2)) {
            let down = result(nudged.tried[0]);
            let up = result(nudged.tried[1]);
            figures[nudged.variant].sensitivity.push(rows::Sensitivity {
                rank: 0,
                key: nudged.key.clone(),
                value: nudged.value.as_f64().unwrap_or(f64::NAN),
                metric: self.options.metric.name.clone(),
                base: estimators[nudged.base].estimate().value,
                effect: [down, up].iter().map(|nudge| nudge.difference.value.abs()).fold(0.0, f64::max),
                changed: Some(changed.contains(&true)),
                down,
                up,
                setting: nudged.switched_to.as_ref().map(|_| value_label(&nudged.value)).unwrap_or_default(),
                switched_to: nudged.switched_to.as_ref().map(value_label).unwrap_or_default(),
            });
        }
        for figures in &mut figures {
            figures.sensitivity.sort_by(|a, b| b.effect.total_cmp(&a.effect));
            for (row, rank) in figures.sensitivity.iter_mut().zip(1..) {
                row.rank = rank;
            }
        }
        figures
    }
}

/// Whether `chosen` is the key or a table that holds it.
fn covers(chosen: &str, key: &str) -> bool {
    let chosen = fold(chosen.trim_end_matches(".*"));
    fold(key).strip_prefix(&chosen).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The numbers and switches that `--keys` names; with none, all those of the rules, the skills and the career. A switch
/// comes once with each of its other settings.
fn chosen_keys<'a>(
    data: &'a Json,
    chosen: &[String],
    variant: &Variant,
) -> Result<Vec<(Leaf<'a>, Option<Json>)>> {
    let with_settings = |leaf: Leaf<'a>| match other_settings(data, &leaf, variant) {
        settings if settings.is_empty() && leaf.value.is_number() => vec![(leaf, None)],
        settings => settings.into_iter().map(|setting| (leaf.clone(), Some(setting))).collect(),
    };
    let mut all: Vec<_> = leaves(data).into_iter().flat_map(with_settings).collect();
    if let Some(unknown) = chosen.iter().find(|chosen| all.iter().all(|(leaf, _)| !covers(chosen, &leaf.key)))
    {
        let help = suggest(unknown, all.iter().map(|(leaf, _)| leaf.key.as_str()));
        bail!("`{unknown}` is not a number, a switch or a table of those", help = help);
    }
    let mut own: Vec<_> =
        variant.mix.members.iter().map(|member| join_key("players", &member.name)).collect();
    own.push(join_key("crowds", variant.player()));
    let is_of_the_design = is_design_key(variant);
    all.retain(|(leaf @ Leaf { key, .. }, _)| {
        if chosen.is_empty() {
            return is_of_the_design(leaf) || covers("career", key);
        }
        let is_of_a_player = covers("players", key) || covers("crowds", key);
        chosen.iter().any(|chosen| covers(chosen, key))
            && (!is_of_a_player || own.iter().any(|own| covers(own, key)))
    });
    Ok(all)
}

/// A number, down and up by some share of itself. A whole one moves by at least 1.
fn nudged_both_ways(number: &Leaf<'_>, step: f64) -> [f64; 2] {
    let value = number.value.as_f64().unwrap_or_default();
    let change = if number.value.is_f64() { value * step } else { (value.abs() * step).round().max(1.0) };
    [value - change, value + change]
}

/// `data` is a scratch copy of the variant's, and is left as it was.
fn effect_of_value(
    variant: &Variant,
    data: &mut Json,
    leaf: &Leaf<'_>,
    value: Option<Json>,
    careers: bool,
) -> Effect<Variant> {
    let pointer = pointer_of(&leaf.path);
    let altered = value.and_then(|value| {
        *data.pointer_mut(&pointer)? = value;
        let balance = variant.balance.with_part_of(data, &leaf.path[0].name());
        *data.pointer_mut(&pointer)? = leaf.value.clone();
        variant.altered(balance?, variant.start.clone()).ok()
    });
    match altered.filter(|other| other.check_bounded(careers).is_ok()) {
        None => Effect::Refused,
        Some(other) if other.plays_like(variant, careers) => Effect::Nothing,
        Some(other) => Effect::Played(other),
    }
}
