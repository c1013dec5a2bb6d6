//! A player fitted to one person's games. `docs/methods.md` has the method.

mod decisions;
mod likelihood;
mod model;
mod parameters;
mod timing;
mod weights;

use bottomwell_bots::Profile;
use bottomwell_replay::Replay;
use bottomwell_results::rows::Habits;

use self::{
    decisions::{Decision, Decisions},
    model::{Model, Prior},
    parameters::{Parameter, Parameters},
};
use crate::{Yardstick, habits_of};

/// A person with fewer placements than this is not fitted.
pub const LEAST_PLACEMENTS: u64 = 50;
/// The placements are predicted in this many parts, each by a fit to the others.
const FOLDS: usize = 4;

/// One fitted value.
#[derive(Clone, Debug)]
pub struct FittedParameter {
    /// Its key in a profile.
    pub key: String,
    /// What the profile has.
    pub value: f64,
    /// Its 95% interval, if the games give one.
    pub interval: Option<(f64, f64)>,
    /// What else a reader should know of it.
    pub remark: Option<&'static str>,
}

impl FittedParameter {
    fn new(key: &str, value: f64, (low, high): (f64, f64)) -> Self {
        let interval = (low.is_finite() && high.is_finite()).then_some((low, high));
        Self { key: key.into(), value, interval, remark: None }
    }
}

/// How well some model foresees a person's placements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prediction {
    /// The share that were the move it thought likeliest.
    pub first_choice: f64,
    /// The geometric mean of the chances that it gave them.
    pub chance: f64,
}

impl Prediction {
    /// From each placement's chance, and whether that was the greatest.
    fn of(outcomes: &[(f64, bool)]) -> Self {
        let count = outcomes.len() as f64;
        Self {
            first_choice: outcomes.iter().filter(|(_, was_first)| *was_first).count() as f64 / count,
            chance: (outcomes.iter().map(|(chance, _)| chance.ln()).sum::<f64>() / count).exp(),
        }
    }
}

/// A person's model.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The player.
    pub profile: Profile,
    /// The person's habits.
    pub habits: Habits,
    /// The built-in player that it leans on where the games say little.
    pub nearest: String,
    /// The built-in player whose weights it starts from.
    pub weights_of: String,
    /// Whether the games showed better weights than those, which are then among the parameters.
    pub has_own_weights: bool,
    /// What was fitted.
    pub parameters: Vec<FittedParameter>,
    /// How many placements its choices were fitted to.
    pub decisions: usize,
    /// Whether that is only the first of them, for want of memory.
    pub is_capped: bool,
    /// How it does on placements that it was not fitted on.
    pub held_out: Prediction,
    /// How the nearest built-in player does on them.
    pub by_nearest: Prediction,
    /// The share that a blind guess would get right.
    pub by_guessing: f64,
}

/// Fits a player to some games. None if they have too few placements.
pub fn fit(replays: &[&Replay], yardstick: &Yardstick) -> Option<Fitted> {
    let games: Vec<_> = replays.iter().map(|replay| yardstick.observe(replay)).collect();
    let habits = habits_of(&games);
    let nearest = yardstick.nearest(&habits).filter(|_| habits.pieces >= LEAST_PLACEMENTS)?;

    let mut profile = nearest.profile.clone();
    if replays.iter().any(|replay| replay.setup().rules().board.hold) {
        profile.hold = habits.holds_per_piece > 0.0;
    }
    profile.tucks = habits.tuck_rate > 0.0;
    let decisions = Decisions::of(replays, &profile, &yardstick.players)?;
    let all: Vec<_> = decisions.all.iter().collect();
    if all.len() < FOLDS {
        return None;
    }
    let prior = Prior::new(&profile, &decisions.presets);
    let mut folds: Vec<_> =
        (0..FOLDS).map(|nth| all.len() * nth / FOLDS..all.len() * (nth + 1) / FOLDS).collect();
    // The person's own model holds nothing out.
    folds.push(0..0);
    let mut models = Model::fit_without_each(&folds, &all, &prior);
    let model = models.pop()?;
    let predictions = models.iter().zip(folds).flat_map(|(model, fold)| model.predict(&all[fold]));
    let held_out = Prediction::of(&predictions.collect::<Vec<_>>());

    let mut parameters = timing::fit(&games, &mut profile);
    parameters.extend(model.apply(&all, &prior, &mut profile));
    let as_built_in = Model::unfitted(&prior, Parameters::of(&nearest.profile));
    Some(Fitted {
        profile,
        habits,
        nearest: nearest.name.clone(),
        weights_of: decisions.presets[model.preset].of.name.clone(),
        has_own_weights: model.adapted.is_some(),
        parameters,
        decisions: all.len(),
        is_capped: decisions.is_capped,
        held_out,
        by_nearest: Prediction::of(&as_built_in.predict(&all)),
        by_guessing: all.iter().map(|decision| 1.0 / decision.moves.len() as f64).sum::<f64>()
            / all.len() as f64,
    })
}
