//! A crowd's runs, member by member.

use bottomwell_results::{
    Figures,
    rows::{OfMember, SkillLimits},
};

use super::{CareerTally, MetricTally, SkillTally, Spread, WallTally};
use crate::{
    measure::VariantRuns,
    play::{Study, Variant},
};

/// What is kept of a whole variant's runs, and also of each member's.
pub(super) struct SummaryTallies {
    pub(super) metrics: MetricTally,
    pub(super) walls: Vec<WallTally>,
    pub(super) careers: CareerTally,
    pub(super) skills: SkillTally,
    pub(super) spread: Spread,
}

impl SummaryTallies {
    pub(super) fn new(study: &Study<'_>, variant: usize) -> Self {
        Self {
            metrics: MetricTally::new(study.unit),
            walls: WallTally::of_each_wall(study, variant),
            careers: CareerTally::new(&study.variants[variant], study.unit),
            skills: SkillTally::new(&study.variants[variant]),
            spread: Spread::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        own: VariantRuns<'_>,
        baseline: Option<VariantRuns<'_>>,
        campaign: Option<u64>,
    ) {
        self.metrics.add(own, baseline);
        for wall in &mut self.walls {
            wall.add(own, baseline, campaign);
        }
        self.careers.add(own, baseline);
        self.skills.add(own, baseline);
        self.spread.add(own.runs);
    }

    /// Adds its rows to a variant's figures, as those of the member with this name.
    pub(super) fn add_as_member(&self, name: &str, variant: &Variant, figures: &mut Figures) {
        fn of<R>(name: &str, rows: Vec<R>) -> impl Iterator<Item = OfMember<R>> {
            rows.into_iter().map(|row| OfMember { member: name.into(), row })
        }
        figures.members.extend(of(name, self.metrics.rows(&self.spread)));
        figures.member_walls.extend(of(name, self.walls.iter().map(|wall| wall.summary(variant)).collect()));
        figures.member_milestones.extend(of(name, self.careers.milestones()));
        figures.member_economy.extend(of(name, self.careers.economy()));
        figures.member_skills.extend(of(name, self.skills.rows(variant, SkillLimits::USUAL)));
    }
}
