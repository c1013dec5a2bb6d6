//! What runs got from each biome.

use bottomwell_results::rows::BiomeSummary;

use crate::{
    measure::VariantRuns,
    play::{BiomeFact, Variant},
    stats::Sums,
};

/// For each biome: the share of runs that reached it, and then the mean of each fact.
pub(super) struct BiomeTally(Vec<(Sums, [Sums; BiomeFact::COUNT])>);

impl BiomeTally {
    pub(super) fn new(variant: &Variant) -> Self {
        Self(vec![Default::default(); variant.balance.rules().biomes.len()])
    }

    /// Takes in the runs of one unit.
    pub(super) fn add(&mut self, VariantRuns { runs, stratum, .. }: VariantRuns<'_>) {
        for (biome, (reached, means)) in self.0.iter_mut().enumerate() {
            let facts = || runs.iter().filter_map(|run| run.biomes.get(biome));
            let add = |sums: &mut Sums, total: u64| {
                sums.add_dealt(stratum, [total as f64, runs.len() as f64], [0.0; 2])
            };
            add(reached, facts().filter(|facts| facts[BiomeFact::Rows as usize] > 0).count() as u64);
            for (fact, sums) in means.iter_mut().enumerate() {
                add(sums, facts().map(|facts| facts[fact]).sum());
            }
        }
    }

    pub(super) fn rows(&self, variant: &Variant) -> Vec<BiomeSummary> {
        let biomes = variant.balance.rules().biomes.iter().zip(&self.0);
        biomes
            .map(|(biome, (reached, means))| BiomeSummary {
                biome: biome.id.clone(),
                from_row: biome.from_row,
                reached_rate: reached.estimate(true),
                means: means.each_ref().map(|sums| sums.estimate(false)),
            })
            .collect()
    }
}
