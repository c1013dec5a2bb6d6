//! One experiment of a result.

use std::{collections::HashMap, mem::discriminant, rc::Rc};

use bottomwell_balance::Balance;
use bottomwell_document::printable;
use bottomwell_results::{Axis, Metric, Outcome, Question, SampleUnit, StoredExperiment, Table};
use itertools::Itertools;

use super::{Member, Room, VariantView, naming::Naming};
use crate::{
    chart::{ordered_class, series_class},
    words::{Measured, listed, plain},
};

pub(crate) struct ExperimentView<'a> {
    /// Its position in the result.
    pub(crate) index: usize,
    pub(crate) outcome: &'a Outcome,
    pub(crate) stored: &'a StoredExperiment,
    pub(crate) naming: Naming<'a>,
    pub(crate) variants: Vec<VariantView<'a>>,
    pub(crate) room: Room,
}

/// Variants that differ only in the varied keys.
pub(crate) struct Group<'a> {
    pub(crate) name: String,
    pub(crate) variants: Vec<&'a VariantView<'a>>,
}

impl Group<'_> {
    /// A metric against a key whose values are numbers, in their order.
    pub(crate) fn points(&self, key: &Axis, metric: &Metric) -> Vec<(f64, Measured)> {
        let points =
            self.variants.iter().filter_map(|variant| variant.number_on(key).zip(variant.figure(metric)));
        points.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect()
    }
}

impl<'a> ExperimentView<'a> {
    /// A label has one colour throughout a result. `colours` has the slot of each label that has been met.
    pub(super) fn new(
        outcome: &'a Outcome,
        index: usize,
        room: Room,
        result_id: &Rc<str>,
        colours: &mut HashMap<&'a str, usize>,
    ) -> Self {
        let manifest = &outcome.manifest;
        let experiment = &manifest.experiments[index];
        let naming = Naming::new(experiment, manifest.question == Question::Comparison);
        let mut variants = Vec::new();
        for (stored, figures) in experiment.variants.iter().zip(&outcome.figures[index]) {
            let next_slot = colours.len();
            variants.push(VariantView {
                label: printable(&stored.label).into(),
                brief: naming.brief(stored),
                name: naming.name(stored, |_| true),
                class: series_class(*colours.entry(&stored.label).or_insert(next_slot)),
                place: (index, variants.len()),
                stored,
                design: &stored.balance,
                figures,
                members: Member::all(stored, figures),
                experiment,
                manifest,
                result_id: Rc::clone(result_id),
            });
        }
        let mut view = Self { index, outcome, stored: experiment, naming, variants, room };
        view.colour_by_value();
        view
    }

    /// If one key with numbers for values is varied, gives each value a colour, and each group a dash.
    fn colour_by_value(&mut self) {
        let Some(key) = self.numeric_key() else { return };
        let mut classes = Vec::new();
        for (nth, Group { mut variants, .. }) in self.groups().into_iter().enumerate() {
            variants
                .sort_by(|a, b| a.number_on(key).unwrap_or(0.0).total_cmp(&b.number_on(key).unwrap_or(0.0)));
            for (rank, variant) in variants.iter().enumerate() {
                classes.push((variant.place.1, ordered_class(rank, variants.len(), nth)));
            }
        }
        for (index, class) in classes {
            self.variants[index].class = class;
        }
    }

    /// Its name, unless it has none, or only the one that a plan gives to any of its kind.
    pub(crate) fn title(&self) -> &'a str {
        match self.stored.name.as_str() {
            "" => &self.outcome.manifest.title,
            "sweep" => "Single runs",
            "campaign" => "Careers",
            "audit" => "Audit",
            name => name,
        }
    }

    /// `the crowd and the keen player`.
    pub(crate) fn players(&self) -> String {
        listed(self.variants.iter().map(VariantView::who).unique(), 3)
    }

    /// The id of one of its parts of the page.
    pub(crate) fn anchor(&self, part: &str) -> String {
        format!("e{}-{part}", self.index + 1)
    }

    /// Where a chart's values stand. `only` is the `COLUMN=TEXT` that picks the rows.
    pub(crate) fn source(&self, table: &str, column: &str, only: &str) -> String {
        format!("{}:{column}:{only}", self.stored.file(&format!("{table}.csv")))
    }

    /// Whether another experiment is of the same kind, so that a sentence must say which it is about.
    pub(crate) fn has_a_twin(&self) -> bool {
        let is_alike =
            |other: &&StoredExperiment| discriminant(&other.kind) == discriminant(&self.stored.kind);
        self.outcome.manifest.experiments.iter().filter(is_alike).count() > 1 && !self.stored.name.is_empty()
    }

    pub(crate) fn has_careers(&self) -> bool {
        self.stored.unit.is_career()
    }

    /// Whether it sums up its own variants, rather than probing them.
    pub(crate) fn has_summary(&self) -> bool {
        self.stored.has(Table::Summary)
    }

    /// `2 variants, 1,000 games each`.
    pub(crate) fn size(&self) -> String {
        let count = plain(self.stored.seeds.count() as f64);
        let units = match self.stored.unit {
            SampleUnit::Career(length) => format!("careers of {length}"),
            unit => unit.plural().into(),
        };
        match self.variants.len() {
            1 => format!("{count} {units}"),
            variants => format!("{variants} variants, {count} {units} each"),
        }
    }

    /// The variants that tables have room for.
    pub(crate) fn listed(&self) -> &[VariantView<'a>] {
        &self.variants[..self.variants.len().min(self.room.listed)]
    }

    /// The variants that charts have room for.
    pub(crate) fn charted(&self) -> &[VariantView<'a>] {
        &self.variants[..self.variants.len().min(self.room.charted)]
    }

    /// Whether a variant is of the design that is judged. In a comparison, that is the new one.
    pub(crate) fn is_judged(&self, variant: &VariantView<'_>) -> bool {
        self.naming.side.is_none() || variant.stored.baseline.is_some()
    }

    pub(crate) fn judged(&self) -> impl Iterator<Item = &VariantView<'a>> {
        self.variants.iter().filter(|variant| self.is_judged(variant))
    }

    /// The design that has the names of its walls and skills.
    pub(crate) fn design(&self) -> &'a Balance {
        self.judged().next().unwrap_or(&self.variants[0]).design
    }

    pub(crate) fn baseline_of(&self, variant: &VariantView<'_>) -> Option<&VariantView<'a>> {
        variant.stored.baseline.map(|index| &self.variants[index])
    }

    /// In a comparison, the variant of the old design that one of the new is set against.
    pub(crate) fn old_side_of(&self, variant: &VariantView<'_>) -> Option<&VariantView<'a>> {
        self.naming.side.and(self.baseline_of(variant))
    }

    /// What the two designs of a comparison are called.
    pub(crate) fn sides(&self) -> [&'static str; 2] {
        if self.naming.side == Some(&Axis::Edits) { ["saved", "edited"] } else { ["old", "new"] }
    }

    /// A variant's name without its side of a comparison.
    pub(crate) fn name_on_both_sides(&self, variant: &VariantView<'a>) -> String {
        self.naming.name(variant.stored, |axis| Some(axis) != self.naming.side)
    }

    /// Each baseline, with a variant that is compared with it.
    pub(crate) fn pairs(&self) -> Vec<[&VariantView<'a>; 2]> {
        if !self.has_summary() {
            return Vec::new();
        }
        self.variants.iter().filter_map(|variant| Some([self.baseline_of(variant)?, variant])).collect()
    }

    /// The first two keys of the data on which its variants differ.
    pub(crate) fn varied_keys(&self) -> Vec<&'a Axis> {
        let is_a_key = |axis: &&Axis| matches!(axis, Axis::Key(_)) && self.has_summary();
        self.naming.axes.iter().copied().filter(is_a_key).take(2).collect()
    }

    pub(crate) fn is_numeric(&self, axis: &Axis) -> bool {
        self.variants.iter().all(|variant| variant.number_on(axis).is_some())
    }

    /// The only key that is varied, if its values are numbers.
    pub(crate) fn numeric_key(&self) -> Option<&'a Axis> {
        self.varied_keys().into_iter().exactly_one().ok().filter(|key| self.is_numeric(key))
    }

    /// The variants, by their values on every axis but the varied keys.
    pub(crate) fn groups(&self) -> Vec<Group<'_>> {
        let keys = self.varied_keys();
        let name =
            |variant: &&VariantView<'a>| self.naming.name(variant.stored, |axis| !keys.contains(&axis));
        let mut by_name = self.variants.iter().into_group_map_by(name);
        let group = |name: String| Some(Group { variants: by_name.remove(&name)?, name });
        self.variants.iter().map(|variant| name(&variant)).filter_map(group).collect()
    }

    /// The ids of the walls that some run has reached.
    pub(crate) fn walls_met(&self) -> Vec<&'a str> {
        let rows = self.variants.iter().flat_map(|variant| &variant.figures.wall_summary);
        rows.filter(|row| row.reached > 0).map(|row| row.wall.as_str()).unique().collect()
    }
}
