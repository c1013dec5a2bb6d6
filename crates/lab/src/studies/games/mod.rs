//! Sweeps and campaigns: the variants play as they are, and everything about their runs is tallied.

mod warnings;

use bottomwell_document::Result;
use bottomwell_results::{Figures, Kind, Metric, Number, Table, rows::Fallback};
use rayon::prelude::*;

use crate::{
    design::{Analysis, Detail, Experiment, Remarks, Request, Study, Terms},
    measure::{Tally, figures_of},
    play::{Batch, Harness, Lineup, Policy, SampleUnit, Variant},
};

/// The study of single games, or of careers.
#[derive(Debug)]
pub(super) struct Games(pub(super) SampleUnit);

impl Study for Games {
    fn kind(&self) -> Kind {
        if self.0.is_career() { Kind::Campaign } else { Kind::Sweep }
    }

    fn terms(&self) -> Terms {
        Terms { lists_games: true, ..Terms::of(self.0) }
    }

    fn tables(&self, experiment: &Experiment) -> Vec<Table> {
        use Table::*;
        let (careers, skills) = (experiment.unit.is_career(), experiment.values_skills);
        let crowd = experiment.variants.iter().any(|variant| variant.mix.is_crowd);
        let biomes = experiment.variants.iter().any(|variant| !variant.balance.rules().biomes.is_empty());
        let groups: [(bool, &[Table]); 9] = [
            (true, &[Summary, Earth, WallSummary, WallCurves, Depth, Endings, Distributions, Picks]),
            (biomes, &[Biomes]),
            (careers, &[Milestones, Economy, Clock]),
            (experiment.variants.iter().any(|it| careers && it.list_makers().next().is_some()), &[Fallbacks]),
            (careers && experiment.variants.iter().any(Variant::has_quitters), &[Quits]),
            (skills, &[Skills]),
            (crowd, &[Members, MemberWalls]),
            (crowd && careers, &[MemberMilestones, MemberEconomy]),
            (crowd && skills, &[MemberSkills]),
        ];
        groups.into_iter().filter(|(has_it, _)| *has_it).flat_map(|(_, tables)| tables).copied().collect()
    }

    fn headlines(&self, variant: &Variant, figures: &Figures) -> Vec<(Metric, f64)> {
        let mut metrics = Vec::new();
        if self.0.is_career() {
            metrics.extend(["all_skills", "all_walls", "first_skill"].map(Metric::median_minutes));
            metrics.push(Metric::Income);
            metrics.extend(variant.has_quitters().then_some(Metric::QuitRate));
        }
        metrics.extend([Metric::Mean(Number::Money), Metric::Mean(Number::Depth), Metric::TopOutRate]);
        let with_its_value =
            |metric: Metric| Some((metric.clone(), figures.estimate(&metric.to_string())?.value));
        metrics.into_iter().filter_map(with_its_value).collect()
    }

    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>> {
        Ok(Tallies::boxed(request))
    }
}

/// A tally of each variant, unless only checks are wanted.
pub(super) struct Tallies<'a> {
    request: Request<'a>,
    tallies: Vec<Tally>,
}

impl<'a> Tallies<'a> {
    pub(super) fn boxed(request: Request<'a>) -> Box<Self> {
        let lineup = request.experiment.lineup();
        let count = if matches!(request.detail, Detail::Checks(_)) { 0 } else { lineup.variants.len() };
        Box::new(Self { request, tallies: (0..count).map(|variant| Tally::new(&lineup, variant)).collect() })
    }
}

impl Analysis for Tallies<'_> {
    fn variants(&self) -> &[Variant] {
        &self.request.experiment.variants
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        self.tallies.par_iter_mut().for_each(|tally| tally.add(lineup, batch));
    }

    fn figures(&self) -> Vec<Figures> {
        let mut figures = figures_of(&self.request.experiment.lineup(), &self.tallies);
        figures.resize_with(self.variants().len(), Figures::default);
        figures
    }

    fn finish(&self, harness: &Harness<'_>, remarks: &mut Remarks) -> Result<Vec<Figures>> {
        let Request { experiment, detail, .. } = self.request;
        let mut figures = self.figures();
        for ((figures, tally), variant) in figures.iter_mut().zip(&self.tallies).zip(&experiment.variants) {
            if experiment.unit.is_career() {
                figures.fallbacks = fallbacks(variant, harness)?;
            }
            figures.picks = tally.picks(&experiment.lineup());
            if detail == Detail::Whole {
                figures.samples = tally.samples(&experiment.lineup())?;
            }
        }
        warnings::about_games(experiment, &self.tallies, &figures)
            .into_iter()
            .for_each(|it| remarks.warn(it));
        Ok(figures)
    }
}

/// The players of a variant who were to buy by `best_payback`, and whose order lost its race.
fn fallbacks(variant: &Variant, harness: &Harness<'_>) -> Result<Vec<Fallback>> {
    let mut rows = Vec::new();
    for member in variant.list_makers() {
        if *variant.policy_of(member, &harness.cache)? == Policy::Cheapest {
            rows.push(Fallback { member: variant.mix.members[member].name.clone() });
        }
    }
    Ok(rows)
}
