//! The keys of a design that a study or a search may try other values of, and the values that suit them.

use bottomwell_balance::allowed_at;
use bottomwell_document::{Allowed, Leaf, Part, fold, value_at};
use serde_json::Value as Json;

use crate::play::Variant;

/// Whether a value is one of the rules or the skills that bears on a variant's games. While biomes, hazards and tools are
/// all off, their keys are not. Nor is the switch that takes away the earth, and with it all that there is to measure.
pub(crate) fn is_design_key(variant: &Variant) -> impl Fn(&Leaf<'_>) -> bool {
    let rules = variant.balance.rules();
    let first_keys = rules.is_first_version().then(|| serde_json::json!(rules.first_version()));
    move |Leaf { key, path, .. }| match path.first().map(Part::name).as_deref() {
        Some("players" | "crowds" | "career") => false,
        Some("hazards" | "tools" | "caps") => {
            first_keys.as_ref().is_none_or(|keys| value_at(keys, path).is_some())
        }
        _ => key != "earth.enabled",
    }
}

const PIECE_LIMIT: &str = "timing.piece_limit";
const TIME_LIMIT: &str = "timing.round_ms";

/// Whether a key is a limit that 0 turns off.
pub(crate) fn is_limit(key: &str) -> bool {
    [PIECE_LIMIT, TIME_LIMIT].map(fold).contains(&fold(key))
}

/// If a value is a limit that is off: about the least value of it that would end none of a variant's games sooner.
pub(crate) fn idle_limit(leaf: &Leaf<'_>, variant: &Variant) -> Option<f64> {
    if !is_limit(&leaf.key) || *leaf.value != 0 {
        return None;
    }
    let pieces = variant.max_pieces(false) as f64;
    let pace = variant.mix.members.iter().map(|member| member.profile().pps).fold(f64::INFINITY, f64::min);
    Some(if leaf.key == PIECE_LIMIT { pieces } else { 1000.0 * pieces / pace })
}

/// If a value is a switch: its other settings. A limit that is off is switched on at half of what games now reach.
pub(crate) fn other_settings(data: &Json, leaf: &Leaf<'_>, variant: &Variant) -> Vec<Json> {
    if let Some(idle) = idle_limit(leaf, variant) {
        return vec![(round_number(idle / 2.0).max(1.0) as u64).into()];
    }
    let Allowed::OneOf(mut settings) = allowed_at(data, &leaf.path) else { return Vec::new() };
    settings.retain(|setting| setting != leaf.value);
    settings
}

/// A plain value as `--set` takes it.
pub(crate) fn value_label(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// The nearest number that a designer would write: two digits, and from 20 to 100 in fives.
pub(crate) fn round_number(value: f64) -> f64 {
    let unit = match value.abs() {
        0.0 => 1.0,
        20.0..100.0 => 5.0,
        size => 10f64.powf(size.log10().floor() - 1.0),
    };
    (value / unit).round() * unit
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_round_number_has_two_digits() {
        let rounded = [0.0, 7.04, 13.4, 23.0, 97.6, 134.0, 1251.0, -48.0].map(super::round_number);
        assert_eq!(rounded, [0.0, 7.0, 13.0, 25.0, 100.0, 130.0, 1300.0, -50.0]);
    }
}
