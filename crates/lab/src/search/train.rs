//! Fitting a player's weights by the noisy cross-entropy method (Szita and Lőrincz, 2006).

use bottomwell_bots::Weights;
use bottomwell_core::Noise;
use bottomwell_document::{Result, bail, printable, toml_file};
use bottomwell_results::{Metric, Seeds};
use serde_json::json;

use crate::{
    design::Experiment,
    limits::check_size,
    measure::{Estimator, measure},
    play::{Harness, Lineup, RandomStream, SampleUnit, Variant, seeds},
    stats::Estimate,
};

/// The spread of each weight at the start, and the noise that is added back while training is young.
const FIRST_SPREAD: f64 = 700.0;
const ADDED_NOISE: f64 = 200.0;

/// How to train.
#[derive(Clone, Debug)]
pub struct TrainingOptions {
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

/// A search for the weights of an experiment's one player. Each candidate plays the experiment's games.
pub struct Training<'a> {
    options: TrainingOptions,
    experiment: &'a Experiment,
    goals: Vec<Goal>,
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

impl Trained {
    /// How its file begins.
    pub const HEADING: &str = "# A model trained to ";
}

/// One metric in one of the experiment's variants.
struct Goal {
    variant: usize,
    metric: Metric,
    name: String,
}

/// Where one weight's candidates are drawn from.
struct WeightDistribution {
    mean: f64,
    spread: f64,
}

impl WeightDistribution {
    fn fitted_to(values: &[f64], added_noise: f64) -> Self {
        let limit = f64::from(Weights::LIMIT);
        let count = values.len() as f64;
        let mean = (values.iter().sum::<f64>() / count).clamp(-limit, limit);
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        Self { mean, spread: (variance + added_noise * added_noise).sqrt() }
    }
}

/// Standard normal values, each the sum of twelve uniform ones: no library's logarithm can vary them.
struct Normals {
    noise: Noise,
    next: u64,
}

impl Normals {
    fn draw(&mut self) -> f64 {
        const RANGE: u32 = 1 << 24;
        let indices = self.next..self.next + 3;
        self.next = indices.end;
        let sum: f64 = indices.flat_map(|index| self.noise.rolls(index, [RANGE; 4])).map(f64::from).sum();
        sum / f64::from(RANGE) - 6.0
    }
}

fn to_weights(values: impl Iterator<Item = f64>) -> Weights {
    let mut weights = Weights::default();
    for ((_, weight), value) in weights.each_mut().zip(values) {
        *weight = (value.round() as i32).clamp(-Weights::LIMIT, Weights::LIMIT);
    }
    weights
}

impl Training<'_> {
    /// Trains.
    pub fn run(self, harness: &Harness<'_>) -> Result<Trained> {
        let experiment = self.experiment;
        let base = &experiment.variants[0];
        let mut first = base.mix.members[0].profile().weights;
        let mut distributions: Vec<_> = first
            .each_mut()
            .map(|(_, weight)| WeightDistribution { mean: f64::from(*weight), spread: FIRST_SPREAD })
            .collect();
        let mut normals =
            Normals { noise: RandomStream::Training.of(seeds::sample_number(&experiment.seeds)), next: 0 };
        for generation in 0..self.options.generations {
            harness.report(generation, self.options.generations, "generations");
            let draw = |_| {
                distributions
                    .iter()
                    .map(|distribution| distribution.mean + distribution.spread * normals.draw())
                    .collect()
            };
            let candidates: Vec<Vec<f64>> = (0..self.options.population).map(draw).collect();
            let sample = seeds::another(&experiment.seeds, 1 + generation, experiment.seeds.count());
            let scores = self.scores(&candidates, &sample, harness)?;
            distributions = self.selected(scores, &candidates, generation);
        }
        let weights = to_weights(distributions.iter().map(|distribution| distribution.mean));
        Ok(Trained { toml: self.players_file(base, weights), judgement: self.judge(weights, harness)? })
    }
}

impl<'a> Training<'a> {
    /// Refuses what cannot be trained.
    pub fn new(options: TrainingOptions, experiment: &'a Experiment) -> Result<Self> {
        let bases = &experiment.variants;
        if let Some(member) = bases.iter().find_map(|base| base.mix.crowd().first()) {
            let name = &member.name;
            bail!("training makes one player, so start from one member of the crowd, such as `{name}`");
        }
        if bases.iter().any(|base| base.mix != bases[0].mix) {
            bail!("training starts from one player, who must be the same in every variant");
        }
        if options.name.is_empty() || options.name.contains(',') || options.name.trim() != options.name {
            bail!("--player could not name `{}`; leave out commas and outer spaces", options.name);
        }
        experiment.lineup().check_bounded()?;
        let size = check_size(
            SampleUnit::Game,
            experiment.seeds.count(),
            bases.len() * (options.population as usize + 1),
        );
        size.map_err(|error| error.within("counting each candidate"))?;
        let mut goals = Vec::new();
        for (variant, base) in bases.iter().enumerate() {
            for name in &options.metrics {
                let metric = base.ratio_metric(name, SampleUnit::Game)?;
                goals.push(Goal { variant, metric, name: format!("{name} in `{}`", base.label) });
            }
        }
        Ok(Self { options, experiment, goals })
    }

    /// Each candidate's results as multiples of the untrained player's on the same seeds, summed.
    fn scores(&self, candidates: &[Vec<f64>], seeds: &Seeds, harness: &Harness<'_>) -> Result<Vec<f64>> {
        let Self { experiment, goals, .. } = self;
        let width = experiment.variants.len();
        let estimators_of = |nth: usize| {
            goals
                .iter()
                .map(move |goal| Estimator::new(goal.metric.clone(), nth * width + goal.variant, None))
        };
        let mut estimators: Vec<_> = (0..=candidates.len()).flat_map(estimators_of).collect();
        let weights: Vec<_> = candidates.iter().map(|values| to_weights(values.iter().copied())).collect();
        self.play(&weights, seeds, harness, &mut estimators)?;

        let value_or_zero =
            |estimator: &Estimator| Some(estimator.estimate().value).filter(|it| !it.is_nan()).unwrap_or(0.0);
        let values: Vec<_> = estimators.iter().map(value_or_zero).collect();
        let (untrained, tried) = values.split_at(goals.len());
        let multiple = |(value, base): (&f64, &f64)| if *base > 0.0 { value / base } else { *value };
        let sign = if self.options.minimize { -1.0 } else { 1.0 };
        Ok(tried
            .chunks(goals.len())
            .map(|values| sign * values.iter().zip(untrained).map(multiple).sum::<f64>())
            .collect())
    }

    /// The distributions of the best fifth of the candidates.
    fn selected(
        &self,
        scores: Vec<f64>,
        candidates: &[Vec<f64>],
        generation: u64,
    ) -> Vec<WeightDistribution> {
        let mut ranked: Vec<_> = scores.into_iter().zip(candidates).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate((candidates.len() / 5).max(2));
        let youth = (1.0 - generation as f64 / (0.8 * self.options.generations as f64)).max(0.0);
        let distribution = |weight: usize| {
            let values: Vec<_> = ranked.iter().map(|(_, candidate)| candidate[weight]).collect();
            WeightDistribution::fitted_to(&values, ADDED_NOISE * youth)
        };
        (0..candidates[0].len()).map(distribution).collect()
    }

    fn judge(&self, weights: Weights, harness: &Harness<'_>) -> Result<Vec<(String, f64, Estimate)>> {
        let Self { experiment, goals, .. } = self;
        let width = experiment.variants.len();
        let gain =
            |goal: &Goal| Estimator::difference(goal.metric.clone(), width + goal.variant, goal.variant);
        let mut estimators: Vec<_> = goals.iter().map(gain).collect();
        let unseen = seeds::another(&experiment.seeds, 0, self.options.test_games);
        self.play(&[weights], &unseen, harness, &mut estimators)?;
        Ok(goals
            .iter()
            .zip(&estimators)
            .map(|(goal, estimator)| (goal.name.clone(), estimator.partner(), estimator.estimate()))
            .collect())
    }

    fn players_file(&self, base: &Variant, weights: Weights) -> String {
        let mut profile = base.mix.members[0].profile().clone();
        profile.weights = weights;
        let direction = if self.options.minimize { "lower" } else { "raise" };
        let aim =
            format!("{direction} {}, starting from {}", self.options.metrics.join(" and "), base.player());
        let data = json!({ "players": { &self.options.name: profile } });
        format!("{}{}.\n{}", Trained::HEADING, printable(&aim), toml_file(&data))
    }

    /// Plays the untrained variants, and after them a copy of each with each set of weights.
    fn play(
        &self,
        weights: &[Weights],
        seeds: &Seeds,
        harness: &Harness<'_>,
        estimators: &mut [Estimator],
    ) -> Result<()> {
        let mut variants = self.experiment.variants.clone();
        for &weights in weights {
            variants.extend(self.experiment.variants.iter().map(|variant| variant.with_weights(weights)));
        }
        measure(&Lineup { variants: &variants, seeds, ..self.experiment.lineup() }, harness, estimators)
    }
}
