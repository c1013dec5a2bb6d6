//! How one metric stands against the baseline, and every way of saying so.

use bottomwell_results::{
    Figures, Metric, Unit, milestone_name,
    rows::{Comparison, Milestone},
};
use serde_json::Value as Json;

use crate::{
    data::{arrival, arrivals, horizon},
    headlines::rank,
    standing::Standing,
    words::{Measured, known, signed, spelling_of},
};

/// A metric's value in words. That of a goal may be that the median career never gets there.
pub(crate) fn value_in_words(metric: &Metric, figures: &Figures) -> Option<String> {
    let never =
        metric.is_arrival().then(|| format!("beyond {}", spelling_of(metric)(horizon(metric, figures))));
    known(figures.compared(metric)?.0.value).map(spelling_of(metric)).or(never)
}

/// `old → new`, or just one of them if they read alike.
pub(crate) fn from_to(old: &str, new: &str) -> String {
    if old == new { new.into() } else { format!("{old} → {new}") }
}

/// `old → new` for a table, with a star if that is a change and a question mark if it is too soon to tell.
pub(crate) fn marked(old: &str, new: &str, standing: Standing) -> String {
    match standing {
        Standing::Changed => format!("{old} → {new} *"),
        Standing::Steady => from_to(old, new),
        Standing::Unsettled => format!("{} ?", from_to(old, new)),
    }
}

/// One metric of a variant, or of one member of its crowd, paired with the baseline's.
#[derive(Clone, Debug)]
pub(crate) struct Shift {
    pub(crate) metric: Metric,
    pub(crate) value: f64,
    pub(crate) comparison: Comparison,
    pub(crate) standing: Standing,
}

impl Shift {
    pub(crate) fn of(metric: &Metric, figures: &Figures) -> Option<Self> {
        let (estimate, comparison) = figures.compared(metric)?;
        Some(Self::new(metric.clone(), estimate.value, comparison, figures))
    }

    /// That of a milestone's median arrival, which is compared by its mean.
    pub(crate) fn of_milestone(row: &Milestone, figures: &Figures) -> Self {
        let metric = arrival(&row.id, figures);
        let comparison = if metric.unit() == Unit::Minute { row.minutes } else { row.against_baseline };
        Self::new(metric, arrivals(row, figures)[1].value, comparison, figures)
    }

    fn new(metric: Metric, value: f64, comparison: Comparison, figures: &Figures) -> Self {
        let scale = match metric.unit() {
            Unit::Share => 1.0,
            // A difference of under one run, or one minute, is never large.
            Unit::Run | Unit::Minute => {
                known(value).unwrap_or(horizon(&metric, figures)).max(1.0 / Standing::LARGE)
            }
            Unit::Amount => value - comparison.difference.value,
        };
        let standing = Standing::of(comparison.is_change(), comparison.difference, scale, figures.units());
        Self { metric, value, comparison, standing }
    }

    /// The first of some metrics whose change the sample can neither show nor rule out.
    pub(crate) fn first_unsettled(metrics: &[Metric], figures: &Figures) -> Option<Self> {
        let mut shifts = metrics.iter().filter_map(|metric| Self::of(metric, figures));
        shifts.find(|shift| shift.standing == Standing::Unsettled)
    }

    /// ` (money may have moved by -12% to +31%)`, with this for the metric's name. Empty if not even that is known.
    pub(crate) fn doubt(&self, name: &str) -> String {
        match self.difference().and_then(|it| it.interval).filter(|(low, high)| low < high) {
            Some((low, high)) => {
                format!(" ({name} may have moved by {} to {})", self.size_of(low), self.size_of(high))
            }
            None => String::new(),
        }
    }

    /// Every metric of the summary and of the walls that surely moved. The headlines are first.
    pub(crate) fn all_sure(figures: &Figures) -> Vec<Self> {
        let of_walls = figures.wall_summary.iter().map(|row| Metric::break_rate(&row.wall));
        let moved = figures.summary.iter().filter(|row| row.against_baseline.is_change());
        let metrics = of_walls.chain(moved.filter_map(|row| row.metric.parse().ok()));
        let mut shifts: Vec<_> = metrics.filter_map(|metric| Self::of(&metric, figures)).collect();
        shifts.retain(|shift| shift.comparison.is_change() && shift.difference().is_some());
        shifts.sort_by_key(|shift| rank(&shift.metric));
        shifts
    }

    pub(crate) fn difference(&self) -> Option<Measured> {
        Measured::of(self.comparison.difference)
    }

    pub(crate) fn is_rise(&self) -> bool {
        self.comparison.difference.value > 0.0
    }

    /// An amount as a percent of the baseline's, unless that is as good as 0.
    fn percent_of(&self, by: f64) -> Option<f64> {
        let base = self.value - self.comparison.difference.value;
        (self.metric.unit() == Unit::Amount && base.abs() > 1e-5 * by.abs()).then(|| 100.0 * (by / base))
    }

    fn percent(&self) -> Option<f64> {
        self.percent_of(self.comparison.difference.value)
    }

    fn size_of(&self, by: f64) -> String {
        match self.percent_of(by) {
            Some(percent) => format!("{}%", signed(percent)),
            None if self.metric.is_share() => format!("{} points", signed(100.0 * by)),
            None => signed(by),
        }
    }

    /// `+25%`, or for a share `+3 points`.
    pub(crate) fn size(&self) -> String {
        self.size_of(self.comparison.difference.value)
    }

    /// `152 → 190 (+25%) *`, for a table. `old` is the baseline's value.
    pub(crate) fn cell(&self, old: Option<f64>) -> String {
        let [old, mut new] = [old, Some(self.value)]
            .map(|it| it.and_then(known).map_or("-".into(), spelling_of(&self.metric)));
        if let Some(percent) = self.percent().filter(|percent| *percent != 0.0) {
            new += &format!(" ({}%)", signed((percent * 10.0).round() / 10.0));
        }
        marked(&old, &new, self.standing)
    }

    /// `raises money a run from 80 to 100`, for a sentence. `names` is a balance.
    pub(crate) fn clause(&self, names: &Json, [old, new]: [&Figures; 2]) -> String {
        let ends = value_in_words(&self.metric, old).zip(value_in_words(&self.metric, new));
        let verb = if self.is_rise() { "raises" } else { "lowers" };
        match (&self.metric, ends.filter(|(old, new)| old != new)) {
            (metric, Some((old, new))) if metric.is_arrival() => {
                format!("moves {} from {old} to {new}", metric.subject(names))
            }
            (metric, Some((old, new))) => format!("{verb} {} from {old} to {new}", metric.subject(names)),
            (Metric::Milestone(id, _), None) => {
                format!("{verb} the average wait for {}", milestone_name(names, id))
            }
            (metric, None) => format!("{verb} {} slightly ({})", metric.subject(names), self.size()),
        }
    }
}
