//! A person's own weights, held near those of a built-in player.

use std::{array::from_fn, f64::consts::LN_2};

use bottomwell_bots::Weights;

use super::{
    Decision, FittedParameter, Parameters, decisions::FEATURES, likelihood::Likelihood, parameters::Scored,
};

type Vector = [f64; FEATURES];
type Matrix = [Vector; FEATURES];

/// Beforehand, a weight's standard deviation is this share of the built-in one, and this much more.
const LEEWAY: (f64, f64) = (0.35, 300.0);
const NEWTON_STEPS: usize = 3;

#[derive(Clone)]
pub(super) struct Adapted {
    usual: Vector,
    leeway: Vector,
    /// How far each weight is from the usual one, in its leeways.
    moved: Vector,
    /// The inverse of the curvature at `moved`, and the log of that curvature's determinant.
    covariance: Matrix,
    log_determinant: f64,
}

fn identity() -> Matrix {
    from_fn(|row| from_fn(|column| f64::from(row == column)))
}

fn dot(a: &Vector, b: &Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The inverse of a positive definite matrix by Gauss-Jordan, and the log of its determinant.
fn inverted(mut matrix: Matrix) -> (Matrix, f64) {
    let (mut inverse, mut log_determinant) = (identity(), 0.0);
    for pivot in 0..FEATURES {
        let size = matrix[pivot][pivot];
        log_determinant += size.ln();
        (matrix[pivot], inverse[pivot]) =
            (matrix[pivot].map(|it| it / size), inverse[pivot].map(|it| it / size));
        for row in (0..FEATURES).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot];
            matrix[row] = from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
            inverse[row] = from_fn(|column| inverse[row][column] - factor * inverse[pivot][column]);
        }
    }
    (inverse, log_determinant)
}

impl Adapted {
    pub(super) fn starting_at(mut weights: Weights) -> Self {
        let values: Vec<_> = weights.each_mut().map(|(_, weight)| f64::from(*weight)).collect();
        let usual: Vector = from_fn(|nth| values[nth]);
        let leeway = usual.map(|weight| LEEWAY.0 * weight.abs() + LEEWAY.1);
        Self { usual, leeway, moved: [0.0; FEATURES], covariance: identity(), log_determinant: 0.0 }
    }

    fn weights(&self) -> Vector {
        let limit = f64::from(Weights::LIMIT);
        from_fn(|nth| (self.usual[nth] + self.moved[nth] * self.leeway[nth]).clamp(-limit, limit))
    }

    pub(super) fn scored<'a>(&self, decisions: &[&'a Decision]) -> Vec<Scored<'a>> {
        let weights = self.weights();
        let scores = |decision: &Decision| {
            decision.moves.iter().map(|it| dot(&weights, &it.features.map(f64::from))).collect()
        };
        decisions.iter().map(|decision| Scored::new(decision, scores(decision))).collect()
    }

    fn surprise(&self) -> f64 {
        dot(&self.moved, &self.moved) / 2.0
    }

    /// What its freedom costs, as a log chance, by Laplace's approximation. Free weights always fit
    /// better, and are worth having only if they do so by more than this.
    pub(super) fn price(&self) -> f64 {
        self.surprise() + self.log_determinant / 2.0
    }

    /// Takes some steps of Newton's method, shortening any that would not help.
    pub(super) fn improve(&mut self, decisions: &[&Decision], settings: &Parameters) {
        let judged = |it: Self| {
            let scored = it.scored(decisions);
            (Likelihood::of(&scored).log(settings) - it.surprise(), scored, it)
        };
        let (mut merit, mut scored, _) = judged(self.clone());
        for _ in 0..NEWTON_STEPS {
            let (slope, curvature) = self.shape(&scored, settings);
            (self.covariance, self.log_determinant) = inverted(curvature);
            let step: Vec<_> = self.covariance.iter().map(|row| dot(row, &slope)).collect();
            let mut tried = [1.0, 0.5, 0.2].into_iter().map(|share| judged(self.stepped(&step, share)));
            let Some(better) = tried.find(|(new_merit, ..)| *new_merit > merit) else { break };
            (merit, scored, *self) = better;
        }
    }

    fn stepped(&self, step: &[f64], share: f64) -> Self {
        let mut stepped = self.clone();
        for (moved, step) in stepped.moved.iter_mut().zip(step) {
            *moved += share * step;
        }
        stepped
    }

    /// The slope and the curvature of the merit. A placement counts as far as it looks meant.
    fn shape(&self, all: &[Scored<'_>], settings: &Parameters) -> (Vector, Matrix) {
        let (mut slope, mut curvature) = (self.moved.map(|moved| -moved), identity());
        for scored in all {
            let Decision { moves, played, .. } = scored.decision;
            let wavering = settings.wavering(scored, moves[*played].tucked);
            let Some((_, if_meant)) = wavering.iter().find(|(index, _)| index == played) else { continue };
            let meant = (settings.steadiness() * if_meant / settings.chances(scored)[*played]).min(1.0);

            let pull = |index: usize| -> Vector {
                from_fn(|nth| {
                    f64::from(moves[index].features[nth]) * self.leeway[nth] * LN_2 / settings.halving()
                })
            };
            let pulls: Vec<_> = wavering.iter().map(|&(index, chance)| (pull(index), chance)).collect();
            let expected: Vector = from_fn(|nth| pulls.iter().map(|(pull, chance)| pull[nth] * chance).sum());
            let own = pull(*played);
            slope = from_fn(|nth| slope[nth] + meant * (own[nth] - expected[nth]));
            for (pull, chance) in &pulls {
                let apart: Vector = from_fn(|nth| pull[nth] - expected[nth]);
                for (row, far) in curvature.iter_mut().zip(apart) {
                    *row = from_fn(|column| row[column] + meant * chance * far * apart[column]);
                }
            }
        }
        (slope, curvature)
    }

    /// Puts them into a player's weights, and says how sure each is.
    pub(super) fn apply(&self, weights: &mut Weights) -> Vec<FittedParameter> {
        let mut parameters = Vec::new();
        for (nth, ((key, weight), value)) in weights.each_mut().zip(self.weights()).enumerate() {
            *weight = value.round() as i32;
            let variance = self.covariance[nth][nth];
            let margin = 1.96 * variance.sqrt() * self.leeway[nth];
            parameters.push(FittedParameter {
                remark: (variance > 0.8).then_some("the games say little of it"),
                ..FittedParameter::new(
                    &format!("weights.{key}"),
                    value.round(),
                    (value - margin, value + margin),
                )
            });
        }
        parameters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_is_inverted_as_by_hand() {
        // [[4, 2], [2, 3]] has the determinant 8, and the inverse [[3, -2], [-2, 4]] / 8.
        let mut matrix = identity();
        let mut expected = identity();
        for (row, column, value, inverse) in
            [(1, 1, 4.0, 3.0), (1, 5, 2.0, -2.0), (5, 1, 2.0, -2.0), (5, 5, 3.0, 4.0)]
        {
            matrix[row][column] = value;
            expected[row][column] = inverse / 8.0;
        }
        let (inverse, log_determinant) = inverted(matrix);
        assert_eq!(inverse, expected);
        assert!((log_determinant - 8f64.ln()).abs() < 1e-12);
    }
}
