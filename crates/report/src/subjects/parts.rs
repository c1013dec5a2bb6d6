//! What several subjects build their charts from.

use bottomwell_results::{Estimate, Figures};

use crate::{
    blocks::{Block, Chart},
    chart::{Dot, Line},
    view::{ExperimentView, VariantView},
    words::Measured,
};

/// Charts that hold one variant each are drawn for this many.
const MAX_ALONE: usize = 12;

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
