//! One variant of an experiment.

use std::rc::Rc;

use bottomwell_balance::Balance;
use bottomwell_document::printable;
use bottomwell_results::{
    Axis, Figures, Manifest, Metric, StoredExperiment, StoredVariant, rows::SkillLimits, skill_name,
    wall_name,
};

use crate::words::{Measured, Named, known};

/// One member of a crowd.
pub(crate) struct Member {
    /// As the tables spell it.
    pub(crate) name: String,
    pub(crate) share: f64,
    pub(crate) figures: Figures,
}

impl Member {
    /// There are none for a single player, or where figures are not kept by member.
    pub(super) fn all(stored: &StoredVariant, figures: &Figures) -> Vec<Self> {
        if figures.members.is_empty() {
            return Vec::new();
        }
        let total: f64 = stored.members.iter().map(|(_, weight)| *weight as f64).sum();
        let member = |(name, weight): &(String, u64)| {
            let name = String::from(printable(name));
            Self { share: *weight as f64 / total, figures: figures.of_member(&name), name }
        };
        stored.members.iter().map(member).collect()
    }
}

pub(crate) struct VariantView<'a> {
    /// As the tables spell it.
    pub(crate) label: String,
    /// Its label as the terminal prints it.
    pub(crate) brief: String,
    /// What tells it apart, in words.
    pub(crate) name: String,
    /// The class that gives it its colour in charts.
    pub(crate) class: String,
    /// The position of its experiment, and its own.
    pub(crate) place: (usize, usize),
    pub(crate) stored: &'a StoredVariant,
    pub(crate) design: &'a Balance,
    pub(crate) figures: &'a Figures,
    pub(crate) members: Vec<Member>,
    pub(super) experiment: &'a StoredExperiment,
    pub(super) manifest: &'a Manifest,
    pub(super) result_id: Rc<str>,
}

impl VariantView<'_> {
    /// Its value on an axis, as the tables spell it.
    pub(crate) fn value_on(&self, axis: &Axis) -> String {
        printable(self.experiment.value_on(axis, self.stored).unwrap_or_default()).into()
    }

    pub(crate) fn number_on(&self, axis: &Axis) -> Option<f64> {
        self.value_on(axis).parse().ok().and_then(known)
    }

    pub(crate) fn player(&self) -> String {
        self.value_on(&Axis::Player)
    }

    /// `the crowd`, or `the keen player`.
    pub(crate) fn who(&self) -> String {
        match self.player().as_str() {
            "" | "crowd" => "the crowd".into(),
            name if self.stored.members.is_empty() => format!("the {name} player"),
            name => format!("the {name} crowd"),
        }
    }

    pub(crate) fn wall(&self, id: &str) -> Named {
        Named { id: id.into(), name: wall_name(self.design, id) }
    }

    pub(crate) fn skill(&self, id: &str) -> Named {
        Named { id: id.into(), name: skill_name(self.design, id) }
    }

    /// Where a skill's worth gets out of line.
    pub(crate) fn skill_limits(&self) -> SkillLimits {
        self.experiment.kind.skill_limits()
    }

    /// Whether its games start with this wall unbroken, in earth that leads to it.
    pub(crate) fn has_standing(&self, wall: &str) -> bool {
        self.design.rules().earth.enabled && !self.stored.start.broken_walls.iter().any(|id| id == wall)
    }

    pub(crate) fn figure(&self, metric: &Metric) -> Option<Measured> {
        Measured::of(self.figures.compared(metric)?.0)
    }
}
