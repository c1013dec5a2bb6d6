//! What the variants, or the nudges, changed.

use crate::{
    change::{Change, changes_of},
    data::{Data, Variant},
    words::{listed, plain},
};

/// More comparisons than this are summed up in one sentence.
const MOST_COMPARED: usize = 6;
const MOST_NUDGED: usize = 4;

pub(super) fn changes(data: &Data<'_>) -> Vec<String> {
    let compared = data.compared();
    if compared.len() > MOST_COMPARED {
        let moved = compared.iter().filter(|(variant, _)| !changes_of(variant.figures).is_empty()).count();
        let span = span(data).unwrap_or_default();
        return vec![format!(
            "{moved} of {} variants differ from their baseline by more than noise.{span}",
            compared.len()
        )];
    }
    let sentence = |(variant, baseline): (&Variant<'_>, &Variant<'_>)| {
        let moved: Vec<_> = changes_of(variant.figures).iter().map(Change::in_words).collect();
        let moved = if moved.is_empty() { "nothing by more than noise".into() } else { listed(&moved, 4) };
        format!("Against “{}”, “{}” changes {moved}.", baseline.label, variant.label)
    };
    compared.into_iter().map(sentence).collect()
}

/// The variants with the least and the most of the main metric.
fn span(data: &Data<'_>) -> Option<String> {
    let metric = if data.is_rows() { "ore_per_row" } else { "money" };
    let mut means: Vec<_> =
        data.variants.iter().filter_map(|it| Some((it.mean(metric)?.value, &it.label))).collect();
    means.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (least, lowest) = means.first()?;
    let (most, highest) = means.last()?;
    Some(format!(
        " Mean {metric} runs from {} in “{lowest}” to {} in “{highest}”.",
        plain(*least),
        plain(*most)
    ))
}

pub(super) fn strongest_keys(data: &Data<'_>) -> Vec<String> {
    let sentence = |variant: &Variant<'_>| {
        let rows = &variant.figures.sensitivity;
        let metric = &rows.first()?.metric;
        let label = &variant.label;
        let keys: Vec<_> =
            rows.iter().filter(|row| row.changed == Some(true)).map(|row| &row.key).take(3).collect();
        Some(if keys.is_empty() {
            format!("No nudge moves {metric} by more than noise for “{label}”.")
        } else {
            format!("The numbers that move {metric} most for “{label}” are {}.", listed(&keys, 3))
        })
    };
    data.variants.iter().filter_map(sentence).take(MOST_NUDGED).collect()
}
