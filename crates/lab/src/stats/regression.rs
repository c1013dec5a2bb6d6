//! A mean that is a product of factors, one for each feature, fitted to observed means.
//!
//! This is a generalised linear model with a log link and a constant coefficient of variation, with a ridge
//! penalty, fitted by coordinate descent.

/// The features that are not 0, each as its index and its value. Feature 0 is the constant 1.
pub(crate) type Features = Vec<(usize, f64)>;

/// The mean of some values, which is above 0.
pub(crate) struct Observed<'a> {
    pub(crate) features: &'a Features,
    pub(crate) mean: f64,
    pub(crate) count: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LogLinear {
    coefficients: Vec<f64>,
}

const STEPS: usize = 12;
const SWEEPS_A_STEP: usize = 40;
/// A mean that is more than this many times its prediction pulls no harder for it.
const MAX_TIMES: f64 = 20.0;

impl LogLinear {
    /// Each feature's penalty is the count of values that it would take to outweigh a guess of no effect.
    pub(crate) fn fit(observed: &[Observed<'_>], penalties: &[f64]) -> Self {
        let size = penalties.len();
        let mut products = vec![vec![0.0; size]; size];
        for it in observed {
            for &(i, x) in it.features {
                for &(j, y) in it.features {
                    products[i][j] += it.count * x * y;
                }
            }
        }
        for (i, penalty) in penalties.iter().enumerate() {
            products[i][i] += penalty;
        }
        let mut model = Self { coefficients: vec![0.0; size] };
        // Least squares on the logarithms come near. They fall short of the means, which the later steps mend.
        model.step(observed, &products, penalties, |times| times.ln(), 5 * SWEEPS_A_STEP);
        for _ in 0..STEPS {
            let pull = |times: f64| times.min(MAX_TIMES) - 1.0;
            let before = model.coefficients.clone();
            model.step(observed, &products, penalties, pull, SWEEPS_A_STEP);
            // A whole step can overshoot where the values are very skewed.
            model.coefficients.iter_mut().zip(before).for_each(|(now, before)| *now = now.midpoint(before));
        }
        model
    }

    /// Moves towards the observed means. `pull` is given how many times its prediction each one is.
    fn step(
        &mut self,
        observed: &[Observed<'_>],
        products: &[Vec<f64>],
        penalties: &[f64],
        pull: fn(f64) -> f64,
        sweeps: usize,
    ) {
        let mut slopes: Vec<_> =
            self.coefficients.iter().zip(penalties).map(|(it, penalty)| -it * penalty).collect();
        for it in observed {
            let pull = it.count * pull(it.mean / self.predict(it.features));
            it.features.iter().for_each(|&(i, x)| slopes[i] += pull * x);
        }
        for _ in 0..sweeps {
            for (i, row) in products.iter().enumerate().filter(|(i, row)| row[*i] > 0.0) {
                let change = slopes[i] / row[i];
                self.coefficients[i] += change;
                slopes.iter_mut().zip(row).for_each(|(slope, product)| *slope -= change * product);
            }
        }
    }

    pub(crate) fn predict(&self, features: &Features) -> f64 {
        features.iter().map(|&(i, x)| self.coefficients[i] * x).sum::<f64>().exp()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_factors_of_a_product_and_predicts_what_it_has_not_seen() {
        let features = [vec![(0, 1.0)], vec![(0, 1.0), (1, 1.0)], vec![(0, 1.0), (2, 1.0)]];
        let observed: Vec<_> = features
            .iter()
            .zip([10.0, 20.0, 30.0])
            .map(|(features, mean)| Observed { features, mean, count: 1.0 })
            .collect();
        let both = LogLinear::fit(&observed, &[0.0; 3]).predict(&vec![(0, 1.0), (1, 1.0), (2, 1.0)]);
        assert!((both - 60.0).abs() < 0.01, "{both}");
    }

    #[test]
    fn it_predicts_the_mean_of_skewed_values_and_not_their_geometric_mean() {
        let features = vec![(0, 1.0)];
        let observed = [1.0, 1.0, 1.0, 13.0].map(|mean| Observed { features: &features, mean, count: 1.0 });
        let mean = LogLinear::fit(&observed, &[0.0]).predict(&features);
        assert!((mean - 4.0).abs() < 0.01, "{mean}");
    }
}
