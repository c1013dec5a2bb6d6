//! What the variants, or the nudges, changed.

use bottomwell_results::rows::PickKind;

use super::Said;
use crate::{
    change::{Change, changes_of},
    data::{ExperimentView, VariantView},
    names::{key_name, metric_name},
    subject::{Subject, wait_shift},
    words::listed,
};

/// Of more comparisons than this, only the weightiest few have a sentence.
const MOST_COMPARED: usize = 6;
const WEIGHTIEST: usize = 2;
const MOST_GROUPS: usize = 6;
const MOST_NUDGED: usize = 4;

/// Where half of the runs break the wall that a key moves most.
pub(super) fn halfway<'a>(data: &'a ExperimentView<'a>) -> Option<Said> {
    let ([key], Some(&subject @ Subject::Wall(wall))) = (&data.varied_keys()[..], data.moved().first())
    else {
        return None;
    };
    let (mut crossed, mut never) = (Vec::new(), Vec::new());
    for group in &data.groups() {
        match group.halfway(key, subject) {
            Ok(at) => crossed.push(format!("{at} for {}", group.name)),
            Err(share) => never.push(format!("{share} for {}", group.name)),
        }
    }
    let (name, varied) = (data.name_of("walls", wall), key_name(&data.experiment.data, key));
    let mut sentences = Vec::new();
    if !crossed.is_empty() {
        let places = listed(&crossed, MOST_GROUPS);
        sentences.push(format!("Half of all runs break {name} when {varied} is {places}."));
    }
    if !never.is_empty() {
        let shares = listed(&never, MOST_GROUPS);
        sentences.push(format!("At every value played, the share that breaks {name} is {shares}."));
    }
    let text = sentences.join(" ");
    let distance =
        |variant: &VariantView<'_>| subject.figure(variant.figures).map_or(1.0, |it| (it.value - 0.5).abs());
    let nearest = data.variants.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    data.is_numeric(key).then(|| Said { text, game: data.watch_command(nearest, PickKind::Stall, wall) })
}

/// What is said of the variants that differ from their baselines, and then of the rest.
pub(super) fn changes(data: &ExperimentView<'_>) -> [Vec<Said>; 2] {
    let sentence = |(variant, baseline): (&VariantView<'_>, &VariantView<'_>)| {
        let shifts = data.shifts(variant, baseline);
        let weight = shifts.first().map(|(weight, _)| *weight);
        let mut moved: Vec<_> = shifts.into_iter().map(|(_, words)| words).collect();
        if moved.is_empty() {
            moved = lesser_changes(data, variant);
        }
        let words = if moved.is_empty() { "nothing by more than noise".into() } else { listed(&moved, 3) };
        let text = format!("Against “{}”, “{}” changes {words}.", baseline.name, variant.name);
        let game = data.watch_command(variant, PickKind::Typical, "");
        (weight.unwrap_or(if moved.is_empty() { -1.0 } else { 0.0 }), Said { text, game })
    };
    let mut all: Vec<_> = data.compared().into_iter().map(sentence).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let count = all.len();
    let moved = all.iter().filter(|(weight, _)| *weight >= 0.0).count();
    let mut said: Vec<_> = all.into_iter().map(|(_, said)| said).collect();
    let mut rest = said.split_off(moved);
    if count > MOST_COMPARED {
        said.truncate(WEIGHTIEST);
        let which = if moved > WEIGHTIEST { "; those above differ most" } else { "" };
        rest = vec![
            format!("{moved} of {count} variants differ from their baseline by more than noise{which}.")
                .into(),
        ];
    }
    [said, rest]
}

/// What moved, in a variant where none of the usual subjects did.
fn lesser_changes(data: &ExperimentView<'_>, variant: &VariantView<'_>) -> Vec<String> {
    let milestones = variant.figures.milestones.iter().filter(|row| row.against_baseline.is_change());
    let waits = milestones.map(|row| wait_shift(data, &row.id, row.against_baseline));
    let named = |it: &Change| format!("{} {}", metric_name(&data.experiment.data, &it.metric), it.size());
    waits.chain(changes_of(variant.figures).iter().map(named)).collect()
}

pub(super) fn strongest_keys(data: &ExperimentView<'_>) -> Vec<Said> {
    let names = &data.experiment.data;
    let sentence = |variant: &VariantView<'_>| {
        let rows = &variant.figures.sensitivity;
        let metric = metric_name(names, &rows.first()?.metric);
        let name = &variant.name;
        let sure = rows.iter().filter(|row| row.changed == Some(true));
        let keys: Vec<_> = sure.map(|row| key_name(names, &row.key)).take(3).collect();
        Some(if keys.is_empty() {
            format!("No nudge moves {metric} by more than noise for “{name}”.")
        } else {
            format!("The numbers that move {metric} most for “{name}” are {}.", listed(&keys, 3))
        })
    };
    let all = data.variants.iter().filter_map(sentence).map(Said::from).collect();
    super::at_most(all, MOST_NUDGED, "variants are in sensitivity.csv")
}
