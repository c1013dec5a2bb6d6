//! Checks, as people read them.

use bottomwell_results::{
    decimal,
    rows::{Checked, Verdict},
};

use crate::{
    data::{ExperimentView, VariantView},
    words::{Measured, known, plain},
};

/// The variant that a check is of.
pub(crate) fn checked_variant<'a>(
    all: &'a [ExperimentView<'a>],
    check: &Checked,
) -> Option<&'a VariantView<'a>> {
    let data = all.iter().find(|data| data.experiment.name == check.experiment)?;
    data.variants.iter().find(|variant| variant.label == check.variant)
}

/// What a check measures and in which variant, by their names.
pub(crate) fn check_names(variant: Option<&VariantView<'_>>, check: &Checked) -> [String; 2] {
    match variant {
        Some(variant) => [variant.label_of_named(&check.metric), variant.name.clone()],
        None => [check.metric.clone(), check.variant.clone()],
    }
}

/// What a check measures, in a designer's words.
pub(crate) fn check_named(variant: Option<&VariantView<'_>>, check: &Checked) -> String {
    let [metric, variant] = check_names(variant, check);
    format!("{metric} in “{variant}” {}", check.against).trim_end().into()
}

/// What a check's value must be.
pub(crate) fn check_bounds(check: &Checked) -> String {
    match [check.min, check.max].map(|bound| known(bound).map(decimal)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, Some(max)] => format!("at most {max}"),
        [None, None] => "anything".into(),
    }
}

/// How far inside its bounds a check's value lies; below 0 if it is outside them.
pub(crate) fn check_margin(check: &Checked) -> f64 {
    (check.value.value - check.min).min(check.max - check.value.value)
}

/// A check's margin, in words.
pub(crate) fn margin_in_words(check: &Checked) -> String {
    let value = check.value.value;
    let Some(margin) = known(check_margin(check)) else { return String::new() };
    let is_near_min = check.max.is_nan() || value - check.min < check.max - value;
    let size = plain(margin.abs());
    let words = match (margin < 0.0, is_near_min) {
        _ if margin == 0.0 => "on the bound".into(),
        (true, true) => format!("{size} too low"),
        (true, false) => format!("{size} too high"),
        (false, true) => format!("{size} above the least"),
        (false, false) => format!("{size} below the most"),
    };
    words + if check.verdict == Verdict::Unclear { ", which is within noise" } else { "" }
}

/// Checks in groups that one `*` or range made, and that came out alike. The worst of each is first.
pub(crate) fn check_families<'a>(checks: impl IntoIterator<Item = &'a Checked>) -> Vec<Vec<&'a Checked>> {
    /// So many that do not pass are still told one by one.
    const FEW: usize = 5;
    let is_kin =
        |a: &&Checked, b: &&Checked| a.check == b.check && a.variant == b.variant && a.metric != b.metric;
    let mut families = Vec::new();
    for kin in Vec::from_iter(checks).chunk_by(is_kin) {
        for &verdict in Verdict::ALL {
            let mut alike: Vec<_> = kin.iter().copied().filter(|check| check.verdict == verdict).collect();
            if verdict != Verdict::Pass && alike.len() <= FEW {
                families.extend(alike.into_iter().map(|check| vec![check]));
            } else if !alike.is_empty() {
                alike.sort_by(|a, b| check_margin(a).total_cmp(&check_margin(b)));
                families.push(alike);
            }
        }
    }
    families
}

/// What a check measures, in its plan's words.
pub(crate) fn check_subject(all: &[ExperimentView<'_>], check: &Checked) -> String {
    let variant = checked_variant(all, check).map_or(&check.variant, |it| &it.brief);
    format!("{} in {variant} {}", check.metric, against(all, check)).trim_end().into()
}

/// What a check sets its variant against, with the other's label in brief.
fn against(all: &[ExperimentView<'_>], check: &Checked) -> String {
    let variants =
        all.iter().filter(|data| data.experiment.name == check.experiment).flat_map(|it| &it.variants);
    let mut long = variants.filter(|it| it.brief != it.label);
    let brief =
        long.find_map(|other| Some(check.against.strip_suffix(&other.label)?.to_owned() + &other.brief));
    brief.unwrap_or_else(|| check.against.clone())
}

/// What a check measured, with as much of its interval as is known.
pub(crate) fn check_value(check: &Checked) -> String {
    match (Measured::of(check.value), known(check.value.low)) {
        (None, _) => "no value".into(),
        (Some(Measured { value, interval: None }), Some(low)) => {
            format!("{} ({} or more)", precise(value), precise(low))
        }
        (Some(figure), _) => figure.spelt(precise),
    }
}

/// What a check measured, against what was needed.
pub(crate) fn check_detail(all: &[ExperimentView<'_>], check: &Checked) -> String {
    detail_of(&check_subject(all, check), check)
}

/// What a check measured, against what was needed, with these words for its `subject`.
pub(crate) fn detail_of(subject: &str, check: &Checked) -> String {
    let value = check_value(check);
    let note = if check.note.is_empty() { String::new() } else { format!("; {}", check.note) };
    format!("{subject} is {value}, and must be {}{note}", check_bounds(check))
}

/// One more digit than [`plain`], for values that are read against a bound.
fn precise(value: f64) -> String {
    if (1.0..100.0).contains(&value.abs()) {
        decimal((value * 1000.0).round() / 1000.0)
    } else {
        plain(value)
    }
}
