//! The likeliest weight preset and parameters for some decisions.

use std::ops::Range;

use bottomwell_bots::Profile;
use rayon::prelude::*;

use super::{
    Decision, FittedParameter, Parameter, Parameters, decisions::WeightPreset, likelihood::Likelihood,
    parameters::Scored, weights::Adapted,
};

/// The nearest player's weight preset is given this head start, as a log chance.
const HEAD_START: f64 = 2.0;
/// A 95% interval holds the values whose log chance is within this of the best.
const REACH_OF_95: f64 = 1.92;
/// Weights and parameters are fitted in turn this many times.
const ROUNDS: usize = 3;
/// Every weight preset is fitted in long strides, and this many of the best then in short ones.
const LONG_STRIDES: &[usize] = &[12];
const SHORT_STRIDES: &[usize] = &[6, 2, 1];
const FINALISTS: usize = 4;

/// What is believed before any decision is seen.
pub(super) struct Prior<'a> {
    usual: Parameters,
    /// The parameters that matter to a player with these hands.
    free: Vec<Parameter>,
    presets: &'a [WeightPreset<'a>],
    nearest_preset: usize,
}

impl<'a> Prior<'a> {
    /// `nearest` is a built-in player, given the person's hands.
    pub(super) fn new(nearest: &Profile, presets: &'a [WeightPreset<'a>]) -> Self {
        let matters = |parameter: &Parameter| match parameter {
            Parameter::HoldCost => nearest.hold,
            Parameter::Overlook => nearest.tucks,
            _ => true,
        };
        Self {
            usual: Parameters::of(nearest),
            free: Parameter::ALL.into_iter().filter(matters).collect(),
            presets,
            nearest_preset: presets.iter().position(|it| it.is_of(nearest)).unwrap_or(0),
        }
    }

    fn merit(&self, settings: &Parameters, all: &mut Likelihood) -> f64 {
        let surprise: f64 = self
            .free
            .iter()
            .map(|&parameter| parameter.surprise(settings[parameter], self.usual[parameter]))
            .sum();
        all.log(settings) - surprise
    }

    /// Turns one parameter at a time, for as long as that helps. Gives the merit that it reaches.
    fn climb(&self, settings: &mut Parameters, all: &mut Likelihood, strides: &[usize]) -> f64 {
        let mut best = self.merit(settings, all);
        for &stride in strides {
            let mut before = f64::NEG_INFINITY;
            while best > before {
                before = best;
                for &parameter in &self.free {
                    let notches = parameter.notches();
                    let here =
                        notches.partition_point(|&notch| notch < settings[parameter]).min(notches.len() - 1);
                    for there in [here.saturating_sub(stride), (here + stride).min(notches.len() - 1)] {
                        let mut tried = *settings;
                        tried[parameter] = notches[there];
                        let merit = self.merit(&tried, all);
                        if merit > best {
                            (*settings, best) = (tried, merit);
                        }
                    }
                }
            }
        }
        best
    }

    /// The nearest values of one parameter that fit clearly worse, while the others stay as they are.
    fn interval(&self, settings: Parameters, parameter: Parameter, all: &mut Likelihood) -> (f64, f64) {
        let least = self.merit(&settings, all) - REACH_OF_95;
        let mut is_worse = |notch: &f64| {
            let mut tried = settings;
            tried[parameter] = *notch;
            self.merit(&tried, all) < least
        };
        let (lower, higher): (Vec<_>, Vec<_>) =
            parameter.notches().into_iter().partition(|&notch| notch < settings[parameter]);
        let most = higher.last().copied().unwrap_or(settings[parameter]);
        (
            lower.into_iter().rev().find(&mut is_worse).unwrap_or(0.0),
            higher.into_iter().find(is_worse).unwrap_or(most),
        )
    }
}

#[derive(Clone)]
pub(super) struct Model {
    pub(super) preset: usize,
    /// The person's own weights, if they are better than the weight preset's.
    pub(super) adapted: Option<Adapted>,
    settings: Parameters,
    merit: f64,
}

impl Model {
    /// The nearest player's weight preset with these parameters.
    pub(super) fn unfitted(prior: &Prior<'_>, settings: Parameters) -> Self {
        Self { preset: prior.nearest_preset, adapted: None, settings, merit: f64::NEG_INFINITY }
    }

    /// For each of some parts of the decisions, the model that best fits all the rest.
    pub(super) fn fit_without_each(
        held_out: &[Range<usize>],
        all: &[&Decision],
        prior: &Prior<'_>,
    ) -> Vec<Self> {
        // With no wavering at all, a little more would explain nothing, and the climb would not start.
        let mut start = prior.usual;
        start[Parameter::Waver] = 1000.0;
        // The climbs in long strides go mostly the same way whatever is held out, so they share one likelihood.
        let fit_roughly = |preset: usize| -> Vec<Self> {
            let model = Self { preset, ..Self::unfitted(prior, start) };
            let mut likelihood = Likelihood::of(&model.scored(all));
            let without = |part: &Range<usize>| {
                likelihood.held_out = part.clone();
                model.clone().climbed(&mut likelihood, prior, LONG_STRIDES)
            };
            held_out.iter().map(without).collect()
        };
        let rough: Vec<_> = (0..prior.presets.len()).into_par_iter().map(fit_roughly).collect();
        let finish = |(nth, part): (usize, &Range<usize>)| {
            let models = rough.iter().map(|of_preset| of_preset[nth].clone()).collect();
            Self::best_of(models, &[&all[..part.start], &all[part.end..]].concat(), prior)
        };
        held_out.par_iter().enumerate().map(finish).collect()
    }

    fn climbed(mut self, likelihood: &mut Likelihood, prior: &Prior<'_>, strides: &[usize]) -> Self {
        self.merit = prior.climb(&mut self.settings, likelihood, strides) + self.head_start(prior);
        self
    }

    /// The best of some rough fits, once the most promising have been fitted closely.
    fn best_of(mut models: Vec<Self>, decisions: &[&Decision], prior: &Prior<'_>) -> Self {
        models.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        for model in models.iter_mut().take(FINALISTS) {
            *model =
                model.clone().climbed(&mut Likelihood::of(&model.scored(decisions)), prior, SHORT_STRIDES);
        }
        models.sort_by(|a, b| b.merit.total_cmp(&a.merit));

        // Scores that come from looking ahead are no sum of one move's features.
        let one_move = models.iter().find(|model| prior.presets[model.preset].lookahead == 0);
        let adapted = one_move.map(|model| model.with_own_weights(decisions, prior));
        adapted.filter(|adapted| adapted.merit > models[0].merit).unwrap_or_else(|| models.swap_remove(0))
    }

    fn head_start(&self, prior: &Prior<'_>) -> f64 {
        if self.preset == prior.nearest_preset { HEAD_START } else { 0.0 }
    }

    fn with_own_weights(&self, decisions: &[&Decision], prior: &Prior<'_>) -> Self {
        let mut adapted = Adapted::starting_at(prior.presets[self.preset].of.profile.weights);
        let (mut settings, mut merit) = (self.settings, 0.0);
        for _ in 0..ROUNDS {
            adapted.improve(decisions, &settings);
            merit =
                prior.climb(&mut settings, &mut Likelihood::of(&adapted.scored(decisions)), SHORT_STRIDES);
        }
        Self { preset: self.preset, merit: merit - adapted.price(), adapted: Some(adapted), settings }
    }

    fn scored<'a>(&self, decisions: &[&'a Decision]) -> Vec<Scored<'a>> {
        match &self.adapted {
            Some(adapted) => adapted.scored(decisions),
            None => decisions.iter().map(|it| Scored::new(it, it.scores[self.preset].clone())).collect(),
        }
    }

    /// The chance that it gives each placement, and whether it gives no move more.
    pub(super) fn predict(&self, decisions: &[&Decision]) -> Vec<(f64, bool)> {
        let outcome = |scored: &Scored<'_>| {
            let chances = self.settings.chances(scored);
            let likeliest = (0..chances.len()).rev().max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
            (chances[scored.decision.played], likeliest == Some(scored.decision.played))
        };
        self.scored(decisions).iter().map(outcome).collect()
    }

    /// Puts it into a profile, and says how sure each value is.
    pub(super) fn apply(
        &self,
        decisions: &[&Decision],
        prior: &Prior<'_>,
        profile: &mut Profile,
    ) -> Vec<FittedParameter> {
        prior.presets[self.preset].give_to(profile);
        let scored = self.scored(decisions);
        let for_wild_moves = self.settings[Parameter::Wild] * misdrops_per_wild_move(&scored);
        let mut likelihood = Likelihood::of(&scored);
        let mut parameters = Vec::new();
        for (parameter, key, field) in [
            (Parameter::Waver, "waver", &mut profile.waver),
            (Parameter::HoldCost, "hold_cost", &mut profile.hold_cost),
            (Parameter::SealCost, "seal_cost", &mut profile.seal_cost),
            (Parameter::Overlook, "overlook_bp", &mut profile.overlook_bp),
            (Parameter::Mistake, "mistake_bp", &mut profile.mistake_bp),
            (Parameter::Misdrop, "misdrop_bp", &mut profile.misdrop_bp),
        ] {
            if !prior.free.contains(&parameter) {
                *field = 0;
                continue;
            }
            let added = if parameter == Parameter::Misdrop { for_wild_moves } else { 0.0 };
            let written = |value: f64| {
                if key.ends_with("_bp") {
                    (10_000.0 * (value + added).min(1.0)).round()
                } else {
                    value.round()
                }
            };
            *field = written(self.settings[parameter]) as u64;
            let (low, high) = prior.interval(self.settings, parameter, &mut likelihood);
            parameters.push(FittedParameter {
                remark: (added > 0.0).then_some("raised to stand for stray moves that no habit explains"),
                ..FittedParameter::new(key, *field as f64, (written(low), written(high)))
            });
        }
        if let Some(adapted) = &self.adapted {
            parameters.extend(adapted.apply(&mut profile.weights));
        }
        parameters
    }
}

/// How many misdrops lose as much score as one move made at random.
fn misdrops_per_wild_move(all: &[Scored<'_>]) -> f64 {
    let (mut by_wild_moves, mut by_misdrops) = (0.0, 0.0);
    for scored in all {
        let loss = |index: usize| scored.scores[scored.best()] - scored.scores[index];
        by_wild_moves += (0..scored.scores.len()).map(loss).sum::<f64>() / scored.scores.len() as f64;
        by_misdrops += scored.decision.moves[scored.best()].misdrops.map(loss).iter().sum::<f64>() / 2.0;
    }
    if by_misdrops > 0.0 { by_wild_moves / by_misdrops } else { 1.0 }
}
