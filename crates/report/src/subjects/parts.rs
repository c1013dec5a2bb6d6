//! What several subjects build their claims and charts from.

use bottomwell_results::{Estimate, Figures};
use itertools::Itertools;

use crate::{
    blocks::{Block, Chart, Claim, Weight},
    chart::{Dot, Line},
    view::{ExperimentView, VariantView},
    words::{Measured, listed},
};

/// Charts that hold one variant each are drawn for this many.
const MAX_ALONE: usize = 12;
const MAX_OTHERS: usize = 3;

/// A claim as it holds of one variant.
pub(super) struct Instance {
    pub(super) claim: Claim,
    /// What tells it from the same claim of another variant, such as `60%`. It may be empty.
    pub(super) gist: String,
    pub(super) severity: f64,
}

impl Instance {
    fn gist_in_brackets(&self) -> String {
        if self.gist.is_empty() { String::new() } else { format!(" ({})", self.gist) }
    }

    /// Its claim, and whether the old design of a comparison has it too.
    pub(super) fn beside_the_old(&self, old: Option<&Self>, experiment: &ExperimentView<'_>) -> Claim {
        let [name, _] = experiment.sides();
        let remark = match old {
            _ if experiment.naming.side.is_none() => String::new(),
            Some(old) => format!(" The {name} design has this too{}.", old.gist_in_brackets()),
            None => format!(" This was not found in the {name} design."),
        };
        Claim { text: self.claim.text.clone() + &remark, ..self.claim.clone() }
    }
}

/// The claim of the variant in which `find` finds the most severe instance, with the names of the others that have one.
/// Of a comparison, it looks at the new design, and what the old one has too is no news.
pub(super) fn worst_case<'a>(
    experiment: &'a ExperimentView<'a>,
    find: impl Fn(&'a VariantView<'a>) -> Option<Instance>,
) -> Option<Claim> {
    let with_the_old =
        |variant| Some((variant, find(variant)?, experiment.old_side_of(variant).and_then(&find)));
    let mut found = experiment.judged().filter_map(with_the_old).collect_vec();
    found.sort_by(|(_, a, old_a), (_, b, old_b)| {
        old_a.is_some().cmp(&old_b.is_some()).then(b.severity.total_cmp(&a.severity))
    });
    let ((variant, worst, old), others) = found.split_first()?;

    let mut claim = worst.beside_the_old(old.as_ref(), experiment);
    if old.is_some() && claim.weight != Weight::Flaw {
        claim.weight = Weight::Note;
    }
    if !others.is_empty() {
        let names = others.iter().map(|(other, instance, _)| {
            format!(
                "“{}”{}",
                experiment.naming.name_beside(other.stored, variant.stored),
                instance.gist_in_brackets()
            )
        });
        claim.text += &format!(" It also holds for {}.", listed(names, MAX_OTHERS));
    }
    Some(claim)
}

impl VariantView<'_> {
    pub(super) fn dot(&self, label: &str, figure: Measured) -> Dot {
        Dot::new(label, &self.label, &self.class, figure)
    }
}

impl<'a> ExperimentView<'a> {
    /// A line for each variant, through those of its rows that give a point.
    pub(super) fn lines<R>(
        &self,
        rows: fn(&Figures) -> &[R],
        point: impl Fn(&R) -> Option<(f64, Estimate)>,
    ) -> Vec<Line> {
        let known_point = |row: &R| point(row).and_then(|(x, y)| Some((x, Measured::of(y)?)));
        let line = |variant: &VariantView<'_>| Line {
            name: variant.label.clone(),
            title: variant.name.clone(),
            class: variant.class.clone(),
            points: rows(variant.figures).iter().filter_map(known_point).collect(),
        };
        self.charted().iter().map(line).collect()
    }

    /// One chart for each variant that is judged.
    pub(super) fn chart_each(&self, chart: impl Fn(&VariantView<'a>) -> Option<Chart>) -> Vec<Chart> {
        self.charted().iter().filter(|variant| self.is_judged(variant)).filter_map(chart).collect()
    }

    /// Blocks that hold one variant each: the first variant's in view, and the others' under folds.
    pub(super) fn each_alone(&self, blocks_of: impl Fn(&VariantView<'a>) -> Vec<Block>) -> Vec<Block> {
        let Some((first, others)) = self.charted().split_first() else { return Vec::new() };
        let mut blocks = blocks_of(first);
        let fold = |variant: &VariantView<'a>| {
            Block::Fold(format!("The same for {}", variant.name), blocks_of(variant))
        };
        blocks.extend(others.iter().take(MAX_ALONE - 1).map(fold));
        let is_cut = others.len() >= MAX_ALONE && !blocks.iter().all(Block::is_empty);
        blocks.push(Block::note_if(
            is_cut,
            format!("Charts of one variant are drawn for the first {MAX_ALONE}."),
        ));
        blocks
    }
}
