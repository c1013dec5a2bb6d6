//! A crowd's runs, member by member.

use bottomwell_results::{
    Figures,
    rows::{OfMember, SkillLimits},
};
use rayon::prelude::*;

use super::{CareerTally, MetricTally, SkillTally, Spread, Unit, WallTally};
use crate::{
    measure::VariantRuns,
    play::{Lineup, Variant},
    stats::Stratum,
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
    pub(super) fn new(lineup: &Lineup<'_>, variant: usize) -> Self {
        Self {
            metrics: MetricTally::new(lineup.unit),
            walls: WallTally::of_each_wall(lineup, variant),
            careers: CareerTally::new(&lineup.variants[variant], lineup.unit),
            skills: SkillTally::new(&lineup.variants[variant]),
            spread: Spread::new(),
        }
    }

    /// Each part takes the units in order, on a thread of its own.
    pub(super) fn add<'a, I: Iterator<Item = Unit<'a>>>(&mut self, units: impl Fn() -> I + Sync) {
        let Self { metrics, walls, careers, skills, spread } = self;
        rayon::scope(|threads| {
            threads.spawn(|_| units().for_each(|unit| metrics.add(unit.own, unit.baseline)));
            threads.spawn(|_| units().for_each(|unit| careers.add(unit.own, unit.baseline)));
            threads.spawn(|_| units().for_each(|unit| skills.add(unit.own, unit.baseline)));
            threads.spawn(|_| units().for_each(|unit| spread.add(unit.own.runs)));
            for wall in walls {
                threads.spawn(|_| units().for_each(|unit| wall.add(unit.own, unit.baseline, unit.campaign)));
            }
        });
    }

    /// Its rows of the tables that members have too.
    pub(super) fn figures(&self, variant: &Variant) -> Figures {
        Figures {
            summary: self.metrics.rows(&self.spread),
            wall_summary: self.walls.par_iter().map(|wall| wall.summary(variant)).collect(),
            milestones: self.careers.milestones(),
            economy: self.careers.economy(),
            skills: self.skills.rows(variant, SkillLimits::USUAL),
            ..Figures::default()
        }
    }
}

/// What is kept of one member's runs.
pub(super) struct MemberTally {
    all: SummaryTallies,
    /// If the baseline is another crowd: only the units that this member played there too.
    in_both: Option<SummaryTallies>,
}

impl MemberTally {
    pub(super) fn new(lineup: &Lineup<'_>, index: usize) -> Self {
        let variant = &lineup.variants[index];
        let draws_otherwise = |baseline: usize| {
            let other = &lineup.variants[baseline].mix;
            other.is_crowd && !other.shares().eq(variant.mix.shares())
        };
        let in_both =
            variant.baseline.is_some_and(draws_otherwise).then(|| SummaryTallies::new(lineup, index));
        Self { all: SummaryTallies::new(lineup, index), in_both }
    }

    /// Takes those of some units that the member with this index played.
    pub(super) fn add(&mut self, member: usize, units: &[Unit<'_>]) {
        let own: Vec<_> = units.iter().filter(|unit| unit.own.member == member).collect();
        let own = || {
            own.iter().map(|unit| Unit { own: VariantRuns { stratum: Stratum::ALL, ..unit.own }, ..**unit })
        };
        let Some(in_both) = &mut self.in_both else { return self.all.add(own) };
        let is_in_both =
            |unit: &Unit<'_>| unit.baseline.is_some_and(|it| it.member_name() == unit.own.member_name());
        self.all.add(|| own().map(|unit| Unit { baseline: None, ..unit }));
        in_both.add(|| own().filter(is_in_both));
    }

    /// Its rows of the tables that members have.
    pub(super) fn figures(&self, variant: &Variant) -> Figures {
        let mut own = self.all.figures(variant);
        if let Some(in_both) = &self.in_both {
            take_comparisons(&mut own, &in_both.figures(variant));
        }
        own
    }
}

/// Adds the rows of the member with this name to its crowd's figures.
pub(super) fn add_member(crowd: &mut Figures, name: &str, own: Figures) {
    fn of<R>(name: &str, rows: Vec<R>) -> impl Iterator<Item = OfMember<R>> {
        rows.into_iter().map(|row| OfMember { member: name.into(), row })
    }
    crowd.members.extend(of(name, own.summary));
    crowd.member_walls.extend(of(name, own.wall_summary));
    crowd.member_milestones.extend(of(name, own.milestones));
    crowd.member_economy.extend(of(name, own.economy));
    crowd.member_skills.extend(of(name, own.skills));
}

fn take_comparisons(own: &mut Figures, paired: &Figures) {
    for (row, paired) in own.summary.iter_mut().zip(&paired.summary) {
        row.against_baseline = paired.against_baseline;
    }
    for (row, paired) in own.wall_summary.iter_mut().zip(&paired.wall_summary) {
        row.against_baseline = paired.against_baseline;
    }
    for (row, paired) in own.milestones.iter_mut().zip(&paired.milestones) {
        row.against_baseline = paired.against_baseline;
        row.minutes = paired.minutes;
        row.reached_rate_diff = paired.reached_rate_diff;
        row.reached_rate_p_value = paired.reached_rate_p_value;
        row.paired_run_mean = paired.paired_run_mean;
        row.paired_minutes_mean = paired.paired_minutes_mean;
    }
    for (row, paired) in own.economy.iter_mut().zip(&paired.economy) {
        row.differences = paired.differences;
    }
    for (row, paired) in own.skills.iter_mut().zip(&paired.skills) {
        row.against_baseline = paired.against_baseline;
    }
}
