//! Which numbers move a metric most: `sensitivity.csv`.

use bottomwell_balance::Layers;
use bottomwell_document::{Diagnostic, Result, flatten, fold, join_key, suggest};
use bottomwell_results::{Rows, decimal};

use crate::{
    Experiment, Variant,
    metric::Metric,
    stats::{Estimate, holm},
    watch::Watch,
};

/// A value of 0 turns these off, so a nudge would be a different game.
const SWITCHES: [&str; 2] = ["timing.round_ms", "timing.piece_limit"];

#[derive(Clone, Copy)]
enum Effect {
    /// The nudged value is not allowed.
    Refused,
    /// The nudge cannot change any game, so none is played for it.
    Nothing,
    Watched(usize),
}

pub(crate) struct Nudge {
    variant: usize,
    /// The watch of the metric with no nudge.
    base: usize,
    key: String,
    value: f64,
    /// Down, then up.
    tried: [(f64, Effect); 2],
}

/// Whether `chosen` is the key or a table that holds it.
fn covers(chosen: &str, key: &str) -> bool {
    let (chosen, key) = (fold(chosen.trim_end_matches(".*")), fold(key));
    key.strip_prefix(&chosen).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Adds a variant and a watch for each nudge that could matter.
pub(crate) fn prepare(
    experiment: &Experiment,
    (metric, chosen, step): (&str, &[String], f64),
    played: &mut Vec<Variant>,
    watches: &mut Vec<Watch>,
) -> Result<Vec<Nudge>> {
    let (mut nudges, careers) = (Vec::new(), experiment.unit().is_career());
    for (index, variant) in experiment.variants.iter().enumerate() {
        let (metric, data) = (Metric::parse(metric, variant, experiment.unit())?, variant.balance.data());
        let numbers: Vec<_> = flatten(&data)
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.as_f64()?, value.is_f64())))
            .collect();
        if let Some(unknown) =
            chosen.iter().find(|chosen| numbers.iter().all(|(key, ..)| !covers(chosen, key)))
        {
            let help = suggest(unknown, numbers.iter().map(|it| it.0.as_str()));
            return Err(Diagnostic::new(format!("`{unknown}` is not a number or a table of numbers"))
                .help(help)
                .into());
        }
        let own_player = join_key("players", variant.player());
        let wanted = |(key, value, _): &(String, f64, bool)| match chosen {
            [] => !covers("players", key) && (*value != 0.0 || !SWITCHES.contains(&key.as_str())),
            _ => {
                chosen.iter().any(|it| covers(it, key))
                    && (!covers("players", key) || covers(&own_player, key))
            }
        };
        let (origin, base, mut layers) = (played.len(), watches.len(), Layers::default());
        played.push(variant.clone());
        watches.push(Watch::new(metric.clone(), origin, None));
        layers.text("resolved data.json", &data.to_string());
        for (key, value, real) in numbers.into_iter().filter(wanted) {
            crate::experiment::check_size(
                &experiment.kind,
                &experiment.seeds,
                played.len().max(nudges.len()) + 2,
            )
            .map_err(|error| error.within("counting each nudge (choose fewer with --keys)"))?;
            let change = if real { value * step } else { (value.abs() * step).round().max(1.0) };
            let tried = [value - change, value + change].map(|nudged| {
                let mut layers = layers.clone();
                layers.set(&format!("{key}={}", decimal(nudged)));
                let other = layers
                    .resolve()
                    .ok()
                    .and_then(|it| variant.altered(it.sharing(&variant.balance), variant.start.clone()).ok());
                let effect = match other.filter(|other| other.check_bounded(careers).is_ok()) {
                    None => Effect::Refused,
                    Some(other) if other.plays_like(variant, careers) => Effect::Nothing,
                    Some(other) => {
                        watches.push(Watch::difference(metric.clone(), played.len(), origin));
                        played.push(other);
                        Effect::Watched(watches.len() - 1)
                    }
                };
                (nudged, effect)
            });
            nudges.push(Nudge { variant: index, base, key, value, tried });
        }
    }
    Ok(nudges)
}

pub(crate) fn table(experiment: &Experiment, metric: &str, nudges: &[Nudge], watches: &[Watch]) -> Rows {
    let difference = |effect: Effect| match effect {
        Effect::Refused => Estimate::UNKNOWN,
        Effect::Nothing => Estimate { value: 0.0, low: 0.0, high: 0.0 },
        Effect::Watched(index) => watches[index].estimate(),
    };
    let p_value = |(_, effect): (f64, Effect)| {
        if let Effect::Watched(index) = effect { watches[index].p_value() } else { f64::NAN }
    };
    let changed = holm(&nudges.iter().flat_map(|nudge| nudge.tried.map(p_value)).collect::<Vec<_>>());
    let size = |nudge: &Nudge| {
        nudge.tried.iter().map(|&(_, effect)| difference(effect).value.abs()).fold(0.0, f64::max)
    };
    let mut ranked: Vec<_> = nudges
        .iter()
        .zip(changed.chunks(2))
        .map(|(nudge, changed)| (nudge, size(nudge), changed.contains(&true)))
        .collect();
    ranked.sort_by(|a, b| a.0.variant.cmp(&b.0.variant).then(b.1.total_cmp(&a.1)));

    let sides = ["down", "up"]
        .into_iter()
        .flat_map(|side| ["value", "diff", "diff_ci_low", "diff_ci_high"].map(|it| format!("{side}_{it}")));
    let mut rows = experiment.header(
        ["rank", "key", "value", "metric", "base", "effect", "changed"]
            .map(String::from)
            .into_iter()
            .chain(sides),
    );
    for variant in ranked.chunk_by(|a, b| a.0.variant == b.0.variant) {
        for (rank, &(nudge, size, changed)) in (1..).zip(variant) {
            rows.cells(&experiment.variants[nudge.variant].prefix)
                .whole(rank)
                .text(&nudge.key)
                .number(nudge.value)
                .text(metric);
            rows.number(watches[nudge.base].estimate().value).number(size).word(if changed {
                "true"
            } else {
                "false"
            });
            for (value, effect) in nudge.tried {
                difference(effect).write(rows.number((!matches!(effect, Effect::Refused)).then_some(value)));
            }
            rows.end();
        }
    }
    rows
}
