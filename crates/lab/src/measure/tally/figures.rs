//! Tallies, turned into the figures of a result.

use bottomwell_results::{
    Figures,
    rows::{Comparison, EarthRow, Milestone},
};
use rayon::prelude::*;

use super::{CareerTally, ClockTally, SummaryTallies, Tally, members::add_member, spread::Bins};
use crate::{
    limits::MAX_MINUTES,
    measure::VariantRuns,
    play::{EarthRows, Lineup, Number, Run, SampleUnit, Variant},
    stats::holm,
};

const CROSS_SECTION_ROWS: usize = 36;

/// The figures of each variant, from the runs that it has had so far.
pub(crate) fn figures_of(lineup: &Lineup<'_>, tallies: &[Tally]) -> Vec<Figures> {
    let bins = |number| Bins::across(tallies.iter().map(|tally| &tally.whole.spread), number);
    let bins: Vec<_> = [Number::Money, Number::Score, Number::Depth].into_iter().filter_map(bins).collect();
    let mut all: Vec<_> = tallies.par_iter().map(|tally| tally.figures(lineup, &bins)).collect();
    mark_changes(all.iter_mut().flat_map(comparisons).collect());
    mark_changes(all.iter_mut().flat_map(comparisons_by_member).collect());
    mark_changes(all.iter_mut().flat_map(comparisons_of_careers).collect());
    mark_changes(all.iter_mut().flat_map(comparisons_of_members_careers).collect());
    mark_milestones(all.iter_mut().flat_map(|it| &mut it.milestones).collect());
    mark_milestones(all.iter_mut().flat_map(|it| &mut it.member_milestones).map(|it| &mut it.row).collect());
    all
}

/// The economy, the clock and the milestones of some careers, which may differ in length.
pub(crate) fn figures_of_careers<'a>(variant: &Variant, careers: impl Iterator<Item = &'a [Run]>) -> Figures {
    let mut tally = CareerTally::new(variant, SampleUnit::CAREER);
    let mut clock = ClockTally::up_to(MAX_MINUTES);
    for runs in careers {
        tally.add(VariantRuns::of_career(variant, runs), None);
        clock.add(VariantRuns::of_career(variant, runs));
    }
    Figures {
        economy: tally.economy(),
        clock: clock.rows(),
        milestones: tally.milestones(),
        ..Figures::default()
    }
}

impl Tally {
    fn figures(&self, lineup: &Lineup<'_>, bins: &[Bins]) -> Figures {
        let variant = &lineup.variants[self.index];
        let SummaryTallies { metrics, walls, skills, spread, .. } = &self.whole;
        let earth = cross_section(lineup, variant);
        if !lineup.unit.is_played() {
            return Figures { summary: metrics.rows(spread), earth, ..Figures::default() };
        }
        let of_members = || self.members.par_iter().map(|member| member.figures(variant)).collect::<Vec<_>>();
        let curves = || walls.par_iter().flat_map_iter(|wall| wall.curve(variant)).collect();
        let (of_all, (of_members, wall_curves)) =
            rayon::join(|| self.whole.figures(variant), || rayon::join(of_members, curves));
        let mut figures = Figures {
            earth,
            wall_curves,
            depth: self.depth.rows(spread, lineup.unit),
            biomes: self.biomes.rows(variant),
            endings: spread.endings(),
            distributions: bins.iter().flat_map(|bins| bins.rows(spread)).collect(),
            clock: self.clock.rows(),
            quits: self.quits.rows(variant),
            ranks: skills.ranks(variant),
            ..of_all
        };
        for (member, own) in variant.mix.crowd().iter().zip(of_members) {
            add_member(&mut figures, &member.name, own);
        }
        figures
    }
}

fn comparisons(figures: &mut Figures) -> impl Iterator<Item = &mut Comparison> {
    let metrics = figures.summary.iter_mut().map(|row| &mut row.against_baseline);
    metrics.chain(figures.wall_summary.iter_mut().map(|row| &mut row.against_baseline))
}

/// These are corrected apart, so that having members makes no change of the whole harder to see.
fn comparisons_by_member(figures: &mut Figures) -> impl Iterator<Item = &mut Comparison> {
    let metrics = figures.members.iter_mut().map(|it| &mut it.row.against_baseline);
    metrics.chain(figures.member_walls.iter_mut().map(|it| &mut it.row.against_baseline))
}

fn comparisons_of_careers(figures: &mut Figures) -> impl Iterator<Item = &mut Comparison> {
    let milestones = figures.milestones.iter_mut().map(|row| &mut row.against_baseline);
    milestones.chain(figures.skills.iter_mut().map(|row| &mut row.against_baseline))
}

fn comparisons_of_members_careers(figures: &mut Figures) -> impl Iterator<Item = &mut Comparison> {
    let milestones = figures.member_milestones.iter_mut().map(|it| &mut it.row.against_baseline);
    milestones.chain(figures.member_skills.iter_mut().map(|it| &mut it.row.against_baseline))
}

/// A milestone's minutes and its share tell much the same as its run, so they make no change in that harder to see.
fn mark_milestones(mut rows: Vec<&mut Milestone>) {
    mark_changes(rows.iter_mut().map(|row| &mut row.minutes).collect());
    mark(rows.into_iter().map(|row| (row.reached_rate_p_value, &mut row.reached_rate_changed)));
}

fn mark_changes(comparisons: Vec<&mut Comparison>) {
    mark(comparisons.into_iter().map(|it| (it.p_value, &mut it.changed)));
}

/// Sets the flag beside each p-value to whether that survives the correction for their number.
fn mark<'a>(tests: impl Iterator<Item = (f64, &'a mut Option<bool>)>) {
    let (p_values, flags): (Vec<_>, Vec<_>) = tests.unzip();
    for ((flag, survives), p_value) in flags.into_iter().zip(holm(&p_values)).zip(p_values) {
        *flag = (!p_value.is_nan()).then_some(survives);
    }
}

fn cross_section(lineup: &Lineup<'_>, variant: &Variant) -> Vec<EarthRow> {
    if !variant.balance.rules().earth.enabled {
        return Vec::new();
    }
    let seed = lineup.first_seed(0);
    let from = if let SampleUnit::Row { from } = lineup.unit { from } else { 0 };
    let rows = (from..=u64::MAX).zip(EarthRows::from_row(&variant.setup(seed), from));
    rows.take(CROSS_SECTION_ROWS)
        .map(|(row, (cells, _))| EarthRow { seed, row, cells: cells.to_string() })
        .collect()
}
