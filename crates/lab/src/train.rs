//! Fitting a player's weights by the noisy cross-entropy method (Szita and Lőrincz, 2006).

use bottomwell_bots::Weights;
use bottomwell_core::Noise;
use bottomwell_document::{Error, Result, join_key, toml_text};
use bottomwell_results::Seeds;
use serde_json::json;

use crate::{
    Experiment, Variant,
    metric::{Metric, Ratio},
    seeds,
    stats::Estimate,
    study::{Progress, Study, Unit},
    watch::Watch,
};

/// The spread of each weight at the start, and the noise that is added back while training is young.
const FIRST_SPREAD: f64 = 700.0;
const ADDED_NOISE: f64 = 200.0;

/// How to train.
#[derive(Clone, Debug)]
pub struct Training {
    /// What to fit the player to. With several, or several variants, each counts equally.
    pub metrics: Vec<String>,
    /// Whether less is better.
    pub minimize: bool,
    /// Rounds of selection.
    pub generations: u64,
    /// Candidates in each.
    pub population: u64,
    /// Games for the final judgement, in each variant.
    pub test_games: u64,
    /// The trained player's name.
    pub name: String,
}

/// A trained player.
#[derive(Clone, Debug)]
pub struct Trained {
    /// A players file.
    pub toml: String,
    /// For each variant and metric, on seeds that training never saw: its name, the value before
    /// training, and the paired gain.
    pub judgement: Vec<(String, f64, Estimate)>,
}

fn to_weights(values: &[f64]) -> Weights {
    let mut weights = Weights::default();
    weights.each_mut().zip(values).for_each(|((_, weight), value)| {
        *weight = (value.round() as i32).clamp(-Weights::LIMIT, Weights::LIMIT)
    });
    weights
}

/// A standard normal value, as the sum of twelve uniform ones: no library's logarithm can vary it.
fn normal(noise: &mut Noise, next: &mut u64) -> f64 {
    const RANGE: u32 = 1 << 24;
    *next += 3;
    (*next - 3..*next).flat_map(|index| noise.rolls(index, [RANGE; 4])).map(f64::from).sum::<f64>()
        / f64::from(RANGE)
        - 6.0
}

impl Training {
    /// The number of games that it will play.
    pub fn games(&self, experiment: &Experiment) -> u64 {
        let each =
            self.generations.saturating_mul(self.population + 1).saturating_mul(experiment.seeds.count());
        each.saturating_add(2 * self.test_games).saturating_mul(experiment.variants.len() as u64)
    }

    /// Trains the experiment's one player. Each candidate plays the experiment's number of games.
    pub fn run(&self, experiment: &Experiment, progress: Progress<'_>) -> Result<Trained> {
        let (bases, games) = (&experiment.variants, experiment.seeds.count());
        if bases.iter().any(|base| base.profile != bases[0].profile || base.player() != bases[0].player()) {
            return Err(Error::new("training starts from one player, who must be the same in every variant"));
        }
        Unit::Game.check_bounded(bases)?;
        crate::experiment::check_size(
            &experiment.kind,
            &experiment.seeds,
            bases.len() * (self.population as usize + 1),
        )
        .map_err(|error| error.within("counting each candidate"))?;
        let goal = |(i, base)| {
            self.metrics.iter().map(move |name| Ok((i, Metric::parse_ratio(name, base, Unit::Game)?)))
        };
        let goals: Vec<(usize, Ratio)> = bases.iter().enumerate().flat_map(goal).collect::<Result<_>>()?;

        let mut first = bases[0].profile.weights;
        let mut mean: Vec<_> = first.each_mut().map(|(_, weight)| f64::from(*weight)).collect();
        let mut spread = vec![FIRST_SPREAD; mean.len()];
        let (mut noise, mut next) = (Noise::new(seeds::sample_number(&experiment.seeds), 3), 0);
        for generation in 0..self.generations {
            let mut draw = |_| {
                mean.iter()
                    .zip(&spread)
                    .map(|(mean, spread)| mean + spread * normal(&mut noise, &mut next))
                    .collect::<Vec<_>>()
            };
            let candidates: Vec<_> = (0..self.population).map(&mut draw).collect();
            let sample = seeds::another(&experiment.seeds, 1 + generation, games);
            let scores = self.scores(bases, &goals, &candidates, &sample, progress)?;
            let mut ranked: Vec<_> = scores.into_iter().zip(&candidates).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let elite = &ranked[..(ranked.len() / 5).max(2)];
            let added = ADDED_NOISE * (1.0 - generation as f64 / (0.8 * self.generations as f64)).max(0.0);
            for (i, (mean, spread)) in mean.iter_mut().zip(&mut spread).enumerate() {
                let limit = f64::from(Weights::LIMIT);
                *mean =
                    (elite.iter().map(|it| it.1[i]).sum::<f64>() / elite.len() as f64).clamp(-limit, limit);
                *spread = (elite.iter().map(|it| (it.1[i] - *mean).powi(2)).sum::<f64>()
                    / elite.len() as f64
                    + added * added)
                    .sqrt();
            }
        }
        let weights = to_weights(&mean);
        let mut watches: Vec<_> = goals
            .iter()
            .map(|(i, ratio)| Watch::difference(Metric::Ratio(ratio.clone()), bases.len() + i, *i))
            .collect();
        play(
            bases,
            &[weights],
            &seeds::another(&experiment.seeds, 0, self.test_games),
            &mut watches,
            progress,
        )?;
        let names = bases
            .iter()
            .flat_map(|base| self.metrics.iter().map(move |metric| format!("{metric} in `{}`", base.label)));
        let judgement =
            names.zip(&watches).map(|(name, watch)| (name, watch.sums.partner(), watch.estimate())).collect();
        Ok(Trained { toml: self.players_file(&bases[0], weights), judgement })
    }

    /// Each candidate's results as multiples of the untrained player's on the same seeds, summed.
    fn scores(
        &self,
        bases: &[Variant],
        goals: &[(usize, Ratio)],
        candidates: &[Vec<f64>],
        seeds: &Seeds,
        progress: Progress<'_>,
    ) -> Result<Vec<f64>> {
        let watches =
            |nth: usize| goals.iter().map(move |(i, ratio)| Watch::of(ratio.clone(), nth * bases.len() + i));
        let mut watches: Vec<_> = (0..=candidates.len()).flat_map(watches).collect();
        play(
            bases,
            &candidates.iter().map(|it| to_weights(it)).collect::<Vec<_>>(),
            seeds,
            &mut watches,
            progress,
        )?;
        let values: Vec<_> = watches
            .iter()
            .map(|watch| watch.sums.totals())
            .map(|[a, b]| if b > 0.0 { a / b } else { 0.0 })
            .collect();
        let (untrained, tried) = values.split_at(goals.len());
        let score = |values: &[f64]| {
            values
                .iter()
                .zip(untrained)
                .map(|(value, base)| if *base > 0.0 { value / base } else { *value })
                .sum::<f64>()
        };
        Ok(tried
            .chunks(goals.len())
            .map(|values| if self.minimize { -score(values) } else { score(values) })
            .collect())
    }

    fn players_file(&self, base: &Variant, weights: Weights) -> String {
        let mut profile = base.profile.clone();
        profile.weights = weights;
        let (profile, table) = (json!(profile), join_key("players", &self.name));
        let lines = |table: &serde_json::Value| {
            let plain = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_object());
            plain.map(|(key, value)| format!("{key} = {}\n", toml_text(value))).collect::<String>()
        };
        let aim = format!(
            "{} {}, starting from {}",
            if self.minimize { "lower" } else { "raise" },
            self.metrics.join(" and "),
            base.player()
        );
        let aim = bottomwell_document::printable(&aim);
        format!(
            "# A model trained to {aim}.\n[{table}]\n{}\n[{table}.weights]\n{}",
            lines(&profile),
            lines(&profile["weights"])
        )
    }
}

/// Plays the untrained variants, and after them the same with each set of weights.
fn play(
    bases: &[Variant],
    weights: &[Weights],
    seeds: &Seeds,
    watches: &mut [Watch],
    progress: Progress<'_>,
) -> Result<()> {
    let mut variants = bases.to_vec();
    for &weights in weights {
        variants.extend(bases.iter().cloned().map(|mut variant| {
            variant.profile.weights = weights;
            variant
        }));
    }
    Study { variants: &variants, unit: Unit::Game, seeds }.measure(watches, progress)
}
