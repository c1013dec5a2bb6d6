//! What a variant is called, in a label and in a sentence.

use bottomwell_document::printable;
use bottomwell_results::{KeyName, StoredExperiment, StoredVariant, brief_label, key_name};
use itertools::Itertools;

use crate::words::{listed, shortened};

/// The axes that are not keys of the data.
pub(crate) const FIXED_AXES: [&str; 5] = ["player", "skills", "policy", "design", "edits"];
const LONGEST_POLICY: usize = 60;

/// Names the variants of one experiment by what tells them apart.
pub(crate) struct Naming<'a> {
    experiment: &'a StoredExperiment,
    loadouts: Vec<&'a str>,
    /// The axes on which its variants differ.
    pub(crate) axes: Vec<&'a str>,
    /// In a comparison, the one of those that has the old design and the new.
    pub(crate) side: Option<&'a str>,
}

impl<'a> Naming<'a> {
    pub(crate) fn new(experiment: &'a StoredExperiment, is_comparison: bool) -> Self {
        let values =
            |axis: &'a str| experiment.variants.iter().filter_map(move |it| experiment.value_on(axis, it));
        let axes =
            experiment.axes.iter().map(String::as_str).filter(|axis| !values(axis).all_equal()).collect_vec();
        let side = axes.iter().copied().rfind(|axis| is_comparison && ["design", "edits"].contains(axis));
        Self { experiment, loadouts: values("skills").unique().collect(), axes, side }
    }

    fn value(&self, axis: &str, variant: &'a StoredVariant) -> &'a str {
        self.experiment.value_on(axis, variant).unwrap_or_default()
    }

    /// Its label as the terminal prints it.
    pub(crate) fn brief(&self, variant: &'a StoredVariant) -> String {
        printable(&brief_label(&variant.label, self.value("skills", variant), &self.loadouts)).into()
    }

    /// `keen, no skills, Sinkhole HP 22`, from those of its axes that are wanted. With none, it is its player's name.
    pub(crate) fn name(&self, variant: &'a StoredVariant, is_wanted: impl Fn(&str) -> bool) -> String {
        let parts = self.axes.iter().filter(|axis| is_wanted(axis)).map(|axis| self.part(axis, variant, " "));
        match parts.collect_vec().join(", ") {
            name if !name.is_empty() => name,
            _ => printable(self.experiment.value_on("player", variant).unwrap_or(&variant.label)).into(),
        }
    }

    /// ` with no skills and Sinkhole HP at 22`: those of its axes that are wanted, but for its player and its side. It may be empty.
    pub(crate) fn setting(&self, variant: &'a StoredVariant, is_wanted: impl Fn(&str) -> bool) -> String {
        let axes = self.axes.iter().copied().filter(|axis| is_wanted(axis)).collect_vec();
        let is_had = |axis: &&&str| **axis == "skills" || !FIXED_AXES.contains(axis);
        let had = listed(axes.iter().filter(is_had).map(|axis| self.part(axis, variant, " at ")), 8);
        let mut words = if had.is_empty() { had } else { format!(" with {had}") };
        if axes.contains(&"policy") {
            words += &format!(" when {}", self.part("policy", variant, ""));
        }
        if axes.contains(&"design") && self.side != Some("design") {
            words += &format!(" in “{}”", self.part("design", variant, ""));
        }
        words
    }

    /// Whether two variants differ on an axis.
    pub(crate) fn differ(&self, axis: &str, [a, b]: [&'a StoredVariant; 2]) -> bool {
        self.value(axis, a) != self.value(axis, b)
    }

    /// Its value on one axis. `link` stands between a key and its value.
    fn part(&self, axis: &str, variant: &'a StoredVariant, link: &str) -> String {
        let names = &self.experiment.data;
        let words = match (axis, self.value(axis, variant)) {
            ("skills", "none") => "no skills".into(),
            ("skills", "all") => "all skills".into(),
            ("skills", list) => {
                brief_label(&format!("skills={list}"), list, &self.loadouts).replacen('=', " ", 1)
            }
            ("policy", "none") => "buying nothing".into(),
            ("policy", "random") => "buying at random".into(),
            ("policy", policy) => {
                format!("buying {} first", shortened(&policy.replace('_', " "), LONGEST_POLICY))
            }
            (_, value) if FIXED_AXES.contains(&axis) => value.into(),
            (key, value) => format!("{}{link}{}", key_name(names, key), KeyName::of(names, key).value(value)),
        };
        printable(&words).into()
    }
}
