//! A result, arranged for reading.

mod experiment;
mod game;
mod naming;
mod variant;

use std::{collections::HashMap, rc::Rc};

use bottomwell_results::{Manifest, Outcome, Question};

pub(crate) use self::{
    experiment::{ExperimentView, Group},
    game::Game,
    variant::{Member, VariantView},
};

/// How much of each experiment an output has room for.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// The variants that have rows in tables, and those that are in charts.
    pub(crate) listed: usize,
    pub(crate) charted: usize,
    /// The variants whose sample games are played.
    pub(crate) sampled: usize,
}

impl Room {
    /// That of an output with no charts.
    pub(crate) const TEXT: Self = Self { listed: 20, charted: 0, sampled: 0 };

    pub(crate) const fn page(variants: usize, sampled: usize) -> Self {
        Self { listed: variants, charted: variants, sampled }
    }
}

pub(crate) struct ResultView<'a> {
    pub(crate) outcome: &'a Outcome,
    pub(crate) manifest: &'a Manifest,
    pub(crate) experiments: Vec<ExperimentView<'a>>,
}

impl<'a> ResultView<'a> {
    pub(crate) fn new(outcome: &'a Outcome, room: Room) -> Self {
        let id: Rc<str> = outcome.manifest.id().into();
        let mut colours = HashMap::new();
        let view = |index| ExperimentView::new(outcome, index, room, &id, &mut colours);
        Self {
            outcome,
            manifest: &outcome.manifest,
            experiments: (0..outcome.figures.len()).map(view).collect(),
        }
    }

    pub(crate) fn is_comparison(&self) -> bool {
        self.manifest.question == Question::Comparison
    }

    /// What the two designs of a comparison are called.
    pub(crate) fn sides(&self) -> [&'static str; 2] {
        self.experiments.first().map_or(["old", "new"], ExperimentView::sides)
    }
}
