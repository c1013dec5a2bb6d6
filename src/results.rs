//! What an experiment came to.

use bottomwell_document::unknown;
use bottomwell_results::{self as stored, Figures, Manifest, Metric, Outcome, rows::Comparison};

use crate::Error;

/// A value and its 95% interval. The ends are NaN if it has none, as with a count, or with too few games.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

pub(crate) fn if_known(stored::Estimate { value, low, high }: stored::Estimate) -> Option<Estimate> {
    value.is_finite().then_some(Estimate { value, low, high })
}

/// The figures of each variant: the same as the command's tables have.
#[derive(Clone, Debug)]
pub struct Results {
    variants: Vec<Variant>,
    warnings: Vec<String>,
}

impl Results {
    /// Those of the experiment with an index.
    pub(crate) fn of(outcome: &Outcome, experiment: usize) -> Self {
        Self::new(&outcome.manifest, experiment, outcome.figures[experiment].clone())
    }

    pub(crate) fn new(manifest: &Manifest, experiment: usize, figures: Vec<Figures>) -> Self {
        let labels = manifest.experiments[experiment].variants.iter().map(|it| it.label.clone());
        let variants = labels.zip(figures).map(|(label, figures)| Variant { label, figures }).collect();
        Self { variants, warnings: manifest.warnings.iter().map(ToString::to_string).collect() }
    }

    /// Every combination of the axes; the last axis changes fastest.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The variant with this [label](Variant::label).
    pub fn variant(&self, label: &str) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.label == label)
    }

    /// The number of games, or of careers, that each variant has played.
    pub fn count(&self) -> u64 {
        self.variants.first().and_then(|variant| variant.figures.summary.first()).map_or(0, |row| row.n)
    }

    /// Every name that [`Variant::estimate`] takes for any of its variants.
    pub fn metrics(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let all = self.variants.iter().flat_map(|variant| variant.figures.metrics());
        all.filter(|name| seen.insert(name.clone())).collect()
    }

    /// What looked unmeant.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// One variant's figures.
#[derive(Clone, Debug)]
pub struct Variant {
    label: String,
    figures: Figures,
}

impl Variant {
    /// Its values on the axes that have more than one, such as `novice walls.roots.hp=28`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// A metric such as `money`, or a column of the tables: `walls.ID.COLUMN`, `milestones.ID.COLUMN`,
    /// `economy.RUN.COLUMN` or `clock.MINUTE.COLUMN`. None if there is no such metric, or it has no value:
    /// [`Variant::try_estimate`] tells which.
    pub fn estimate(&self, metric: &str) -> Option<Estimate> {
        if_known(self.figures.estimate(metric)?)
    }

    /// [`Variant::estimate`], but a name that its tables do not have is an error, which suggests the nearest.
    pub fn try_estimate(&self, metric: &str) -> Result<Option<Estimate>, Error> {
        match self.figures.estimate(metric) {
            Some(estimate) => Ok(if_known(estimate)),
            None => Err(Error(unknown("metric", metric, self.figures.metrics().iter().map(String::as_str)))),
        }
    }

    /// Its paired difference from the baseline, in a metric such as `money` or in `walls.ID.break_rate`.
    /// None for the baseline itself.
    pub fn difference(&self, metric: &str) -> Option<Estimate> {
        if_known(self.comparison(metric)?.difference)
    }

    /// Whether that difference is more than noise, allowing for the number of comparisons.
    pub fn changed(&self, metric: &str) -> Option<bool> {
        self.comparison(metric)?.changed
    }

    fn comparison(&self, metric: &str) -> Option<Comparison> {
        // A milestone is compared by its mean, which is not the metric that was named.
        let metric = metric.parse::<Metric>().ok().filter(|metric| !metric.is_arrival())?;
        Some(self.figures.compared(&metric)?.1)
    }
}
