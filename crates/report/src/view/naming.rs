//! What a variant is called, in a label and in a sentence.

use bottomwell_core::SkillTree;
use bottomwell_document::printable;
use bottomwell_results::{Axis, KeyName, StoredExperiment, StoredVariant, brief_label, key_name, wall_name};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::words::{Named, listed, shortened};

const LONGEST_POLICY: usize = 60;

/// Names the variants of one experiment by what tells them apart.
pub(crate) struct Naming<'a> {
    experiment: &'a StoredExperiment,
    /// The data of its first variant, from which keys take their names.
    data: Json,
    loadouts: Vec<&'a str>,
    /// The axes on which its variants differ.
    pub(crate) axes: Vec<&'a Axis>,
    /// In a comparison, the one of those that has the old design and the new.
    pub(crate) side: Option<&'a Axis>,
}

impl<'a> Naming<'a> {
    pub(super) fn new(experiment: &'a StoredExperiment, is_comparison: bool) -> Self {
        let values =
            |axis| experiment.variants.iter().filter_map(move |variant| experiment.value_on(axis, variant));
        let axes = experiment.axes.iter().filter(|axis| !values(axis).all_equal()).collect_vec();
        let side =
            axes.iter().copied().rfind(|axis| is_comparison && matches!(axis, Axis::Design | Axis::Edits));
        let data = experiment.variants[0].balance.data();
        Self { experiment, data, loadouts: values(&Axis::Skills).unique().collect(), axes, side }
    }

    /// `Sinkhole HP`, for `walls.sinkhole.hp`.
    pub(crate) fn key(&self, key: &str) -> String {
        key_name(&self.data, key)
    }

    pub(crate) fn named_key(&self, key: &str) -> Named {
        Named { id: key.into(), name: self.key(key) }
    }

    /// A key's name in parts, with the unit of its values.
    pub(crate) fn key_parts(&self, key: &str) -> KeyName {
        KeyName::of(&self.data, key)
    }

    fn value(&self, axis: &Axis, variant: &'a StoredVariant) -> &'a str {
        self.experiment.value_on(axis, variant).unwrap_or_default()
    }

    /// Its label as the terminal prints it.
    pub(super) fn brief(&self, variant: &'a StoredVariant) -> String {
        printable(&brief_label(&variant.label, self.value(&Axis::Skills, variant), &self.loadouts)).into()
    }

    /// `keen, no skills, Sinkhole HP 22`, from those of its axes that are wanted. With none, it is its player's name.
    pub(crate) fn name(&self, variant: &'a StoredVariant, is_wanted: impl Fn(&Axis) -> bool) -> String {
        let wanted = self.axes.iter().filter(|axis| is_wanted(axis));
        match wanted.map(|axis| self.part(axis, variant, " ")).join(", ") {
            name if !name.is_empty() => name,
            _ => printable(self.experiment.value_on(&Axis::Player, variant).unwrap_or(&variant.label)).into(),
        }
    }

    /// The name of a variant, from the axes on which it differs from `other`.
    pub(crate) fn name_beside(&self, variant: &'a StoredVariant, other: &'a StoredVariant) -> String {
        self.name(variant, |axis| self.differ(axis, [variant, other]))
    }

    /// ` with no skills and Sinkhole HP at 22`: all that is wanted of how a variant starts and plays, but for its player
    /// and its side. It may be empty. That every variant starts with no skills is told only if `tells_no_skills`.
    pub(crate) fn setting(
        &self,
        variant: &'a StoredVariant,
        tells_no_skills: bool,
        is_wanted: impl Fn(&Axis) -> bool,
    ) -> String {
        let is_told = |axis: &Axis| self.axes.contains(&axis) && is_wanted(axis);
        let mut had = Vec::new();
        let owned = variant.start.unlocked.iter().filter(|id| *id != SkillTree::START).count();
        match self.value(&Axis::Skills, variant) {
            _ if !is_wanted(&Axis::Skills) => {}
            "" | "none" if owned > 0 => had.push("the skills of a save".into()),
            "" | "none" if !tells_no_skills && !is_told(&Axis::Skills) => {}
            "" => had.push("no skills".into()),
            _ => had.push(self.part(&Axis::Skills, variant, "")),
        }
        if !variant.start.broken_walls.is_empty() {
            let walls = variant.start.broken_walls.iter().map(|id| wall_name(&variant.balance, id));
            had.push(format!("{} already broken", listed(walls, 3)));
        }
        let keys = self.axes.iter().filter(|axis| matches!(axis, Axis::Key(_)) && is_wanted(axis));
        had.extend(keys.map(|axis| self.part(axis, variant, " at ")));

        let mut words = if had.is_empty() { String::new() } else { format!(" with {}", listed(had, 8)) };
        let is_usual = ["", "cheapest", "own"].contains(&self.value(&Axis::Policy, variant));
        if is_told(&Axis::Policy) || !is_usual && is_wanted(&Axis::Policy) {
            words += &format!(" when {}", self.part(&Axis::Policy, variant, ""));
        }
        if is_told(&Axis::Design) && self.side != Some(&Axis::Design) {
            words += &format!(" in “{}”", self.part(&Axis::Design, variant, ""));
        }
        words
    }

    /// Whether two variants differ on an axis.
    pub(crate) fn differ(&self, axis: &Axis, [one, other]: [&'a StoredVariant; 2]) -> bool {
        self.value(axis, one) != self.value(axis, other)
    }

    /// Its value on one axis. `link` stands between a key and its value.
    fn part(&self, axis: &Axis, variant: &'a StoredVariant, link: &str) -> String {
        let words = match (axis, self.value(axis, variant)) {
            (Axis::Skills, "none") => "no skills".into(),
            (Axis::Skills, "all") => "all skills".into(),
            (Axis::Skills, list) => {
                brief_label(&format!("skills={list}"), list, &self.loadouts).replacen('=', " ", 1)
            }
            (Axis::Policy, "none") => "buying nothing".into(),
            (Axis::Policy, "own") => "shopping by the players’ own policies".into(),
            (Axis::Policy, "random") => "buying at random".into(),
            (Axis::Policy, policy) => {
                format!("buying {} first", shortened(&policy.replace('_', " "), LONGEST_POLICY))
            }
            (Axis::Key(key), value) => format!("{}{link}{}", self.key(key), self.key_parts(key).value(value)),
            (_, value) => value.into(),
        };
        printable(&words).into()
    }
}
