//! Checks, as people read them.

use bottomwell_results::{
    AuditMeasure, Check, Estimate, Metric, MilestoneMeasure, Outcome, Reading, Relation, Search, Unit,
    WallMeasure, decimal,
    rows::{Checked, Exploit, PickKind, Verdict},
};
use itertools::Itertools;

use crate::{
    data::{ExperimentView, VariantView},
    example::Example,
    words::{Measured, known, listed, plain},
};

/// One check of one variant.
pub(crate) struct CheckView<'a> {
    pub(crate) row: &'a Checked,
    pub(crate) data: Option<&'a ExperimentView<'a>>,
    pub(crate) variant: Option<&'a VariantView<'a>>,
    /// What it came to in the old design of a comparison, or before tuning.
    pub(crate) before: Option<Reading>,
    metric: Option<Metric>,
}

/// The checks that have one name, from the worst.
pub(crate) struct CheckGroup<'a>(pub(crate) Vec<CheckView<'a>>);

impl<'a> CheckGroup<'a> {
    /// Those of a result or, in a comparison, of its new design. The groups that fail are first.
    pub(crate) fn all(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Self> {
        let reading = |old: &Checked| Reading { value: known(old.value.value), verdict: old.verdict };
        let checks = match &outcome.manifest.search {
            _ if outcome.manifest.is_comparison => {
                outcome.check_pairs().into_iter().map(|(old, new)| (new, old.map(reading))).collect_vec()
            }
            Some(Search::Tune { before, .. }) => {
                outcome.checks.iter().enumerate().map(|(nth, row)| (row, before.get(nth).copied())).collect()
            }
            _ => outcome.checks.iter().map(|row| (row, None)).collect(),
        };
        let views = checks.iter().map(|&(row, before)| CheckView { before, ..CheckView::new(row, all) });
        let mut by_name = views.into_group_map_by(|view| view.row.check.as_str());
        let mut groups =
            checks.iter().filter_map(|(row, _)| by_name.remove(&*row.check)).map(Self).collect_vec();
        for Self(checks) in &mut groups {
            checks.sort_by(|a, b| a.row.verdict.cmp(&b.row.verdict).then(a.margin().total_cmp(&b.margin())));
        }
        groups.sort_by_key(Self::verdict);
        groups
    }

    pub(crate) fn worst(&self) -> &CheckView<'a> {
        &self.0[0]
    }

    pub(crate) fn name(&self) -> &'a str {
        &self.worst().row.check
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.worst().row.verdict
    }

    /// How many of its checks do not pass. They are its first.
    pub(crate) fn open(&self) -> usize {
        self.0.partition_point(|check| check.row.verdict != Verdict::Pass)
    }
}

/// `2 fail and 7 pass`.
pub(crate) fn tally(checks: &[CheckView<'_>]) -> String {
    let words = [
        (Verdict::Fail, "fails", "fail"),
        (Verdict::Unclear, "is unclear", "are unclear"),
        (Verdict::Pass, "passes", "pass"),
    ];
    let part = |(verdict, one, many)| match checks.iter().filter(|check| check.row.verdict == verdict).count()
    {
        0 => None,
        1 => Some(format!("1 {one}")),
        count => Some(format!("{count} {many}")),
    };
    listed(words.into_iter().filter_map(part), 3)
}

impl<'a> CheckView<'a> {
    pub(crate) fn new(row: &'a Checked, all: &'a [ExperimentView<'a>]) -> Self {
        let data = all.iter().find(|data| data.experiment.name == row.experiment);
        let variant = data.and_then(|data| data.variants.iter().find(|variant| variant.label == row.variant));
        Self { row, data, variant, before: None, metric: row.metric.parse().ok() }
    }

    /// How far inside its bounds its value lies; below 0 if it is outside them, and least of all if there is none.
    fn margin(&self) -> f64 {
        let Checked { value, min, max, .. } = self.row;
        known((value.value - min).min(max - value.value)).unwrap_or(f64::NEG_INFINITY)
    }

    /// The variant that it is set against, and how.
    fn other(&self) -> Option<(Relation, Option<&'a VariantView<'a>>)> {
        let (relation, label) = self.row.relation()?;
        Some((relation, self.data.and_then(|data| data.variants.iter().find(|it| it.stored.label == label))))
    }

    pub(crate) fn is_a_difference(&self) -> bool {
        matches!(self.row.relation(), Some((Relation::Difference, _)))
    }

    /// Whether its value is a share, or a difference of two.
    pub(crate) fn is_of_shares(&self) -> bool {
        self.unit() == Unit::Share
    }

    fn unit(&self) -> Unit {
        match self.row.relation() {
            Some((Relation::Ratio, _)) => Unit::Amount,
            _ => self.metric.as_ref().map_or(Unit::Amount, Metric::unit),
        }
    }

    /// What it measures.
    pub(crate) fn measure(&self) -> String {
        match (&self.metric, self.variant) {
            (Some(metric), Some(variant)) => metric.subject(variant.names()),
            _ => self.row.metric.clone(),
        }
    }

    /// `, relative to “no skills”,` if it is set against another variant.
    pub(crate) fn against(&self) -> String {
        match (self.other(), self.data) {
            (Some((relation, Some(other))), Some(data)) => {
                format!(", {} “{}”,", relation.words(), data.name_on_both_sides(other))
            }
            (Some(_), _) => format!(", {},", self.row.against),
            (None, _) => String::new(),
        }
    }

    /// `for the keen player, the share of runs that break Sinkhole`.
    pub(crate) fn subject(&self) -> String {
        let place =
            self.data.filter(|data| data.has_a_twin).map(|data| format!(" in “{}”", data.experiment.name));
        let whom = self.variant.map_or(format!("“{}”", self.row.variant), VariantView::whom);
        format!("for {whom}{}, {}{}", place.unwrap_or_default(), self.measure(), self.against())
    }

    /// A value or a bound, with its unit. `number` spells the number.
    fn spell(&self, value: f64, number: fn(f64) -> String) -> String {
        let sign = if self.is_a_difference() && value > 0.0 { "+" } else { "" };
        match self.unit() {
            Unit::Share if self.is_a_difference() => format!("{sign}{} points", number(100.0 * value)),
            Unit::Share => format!("{}%", number(100.0 * value)),
            Unit::Minute => format!("{sign}{} min", number(value)),
            _ if self.other().is_some() && !self.is_a_difference() => format!("{}×", number(value)),
            _ => format!("{sign}{}", number(value)),
        }
    }

    /// A value, with as many digits as it takes to tell it from the bounds.
    pub(crate) fn value_in_words(&self, value: f64) -> String {
        let short = self.spell(value, plain);
        let is_like_a_bound =
            [self.row.min, self.row.max].iter().any(|&it| it != value && self.spell(it, plain) == short);
        if is_like_a_bound { self.spell(value, decimal) } else { short }
    }

    /// `at least 80%`.
    pub(crate) fn bounds(&self) -> String {
        bounds(self.row, |bound| self.spell(bound, decimal))
    }

    /// `is 67% (62% to 72%)`.
    pub(crate) fn reading(&self) -> String {
        let is_it =
            |check: &Check| check.every && check.name == self.row.check && check.metric == self.row.metric;
        let is_of_every_game = self.variant.is_some_and(|variant| variant.manifest.checks.iter().any(is_it));
        let worst = if is_of_every_game && self.row.value.value.is_finite() { " at worst" } else { "" };
        reading(self.row.value, |value| self.value_in_words(value)) + worst
    }

    /// All that it came to, in a designer's words.
    pub(crate) fn sentence(&self) -> String {
        format!("{} {}, and must be {}{}", self.subject(), self.reading(), self.bounds(), self.note())
    }

    /// The same in its plan's words and numbers.
    pub(crate) fn in_plans_words(&self) -> String {
        let variant = self.variant.map_or(&self.row.variant, |it| &it.brief);
        let against = match self.other() {
            Some((relation, Some(other))) => format!("{} {}", relation.words(), other.brief),
            _ => self.row.against.clone(),
        };
        let subject = format!("{} in {variant} {against}", self.row.metric);
        let reading = reading(self.row.value, precise);
        format!("{} {reading}, and must be {}{}", subject.trim_end(), bounds(self.row, decimal), self.note())
    }

    fn note(&self) -> String {
        if self.row.note.is_empty() { String::new() } else { format!("; {}", self.row.note) }
    }

    /// Whether its verdict is not what it was. One that was not measured before counts as having passed.
    pub(crate) fn has_flipped(&self) -> bool {
        self.verdict_before() != self.row.verdict
    }

    /// A check that was not measured before counts as having passed.
    pub(crate) fn verdict_before(&self) -> Verdict {
        self.before.map_or(Verdict::Pass, |before| before.verdict)
    }

    /// `pass: 92%`, for what it came to before.
    pub(crate) fn before_in_words(&self) -> String {
        self.before.map_or("not measured".into(), |Reading { value, verdict }| {
            format!("{}: {}", verdict.name(), value.map_or("no value".into(), |it| self.value_in_words(it)))
        })
    }

    /// A game of the kind that puts it outside a bound, or towards the nearer one, if there is such a kind.
    pub(crate) fn example(&self) -> Option<Example<'a>> {
        let variant = self.variant?;
        if self.row.seed.is_some() {
            return variant.example_of_failure(self.row);
        }
        let Checked { value, min, max, .. } = self.row;
        let is_low = max.is_nan() || value.value - min < max - value.value;
        match self.metric.as_ref()? {
            Metric::Wall(id, WallMeasure::BreakRate | WallMeasure::BreakRateIfReached)
            | Metric::Milestone(id, MilestoneMeasure::ReachedRate) => {
                variant.example(if is_low { PickKind::Stall } else { PickKind::Break }, id)
            }
            Metric::TopOutRate if !is_low => variant.example(PickKind::TopOut, ""),
            Metric::Audit(AuditMeasure::Advantage) => {
                variant.example_of_exploit(Exploit::best_of(&variant.figures.exploits)?)
            }
            _ => None,
        }
    }

    /// That or, failing it, any game of its wall or of its variant.
    pub(crate) fn nearest_example(&self) -> Option<Example<'a>> {
        let variant = self.variant?;
        let of_its_wall = || match self.metric.as_ref()?.inner() {
            Metric::Wall(id, _) | Metric::Milestone(id, _) => variant.example_where(|pick| pick.wall == *id),
            _ => None,
        };
        self.example().or_else(of_its_wall).or_else(|| variant.example(PickKind::Typical, ""))
    }
}

fn bounds(check: &Checked, spell: impl Fn(f64) -> String) -> String {
    match [check.min, check.max].map(|bound| known(bound).map(&spell)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, Some(max)] => format!("at most {max}"),
        [None, None] => "anything".into(),
    }
}

/// A value, with as much of its interval as is known.
fn reading(value: Estimate, spell: impl Fn(f64) -> String) -> String {
    match (Measured::of(value), known(value.low)) {
        (None, _) => "has no value".into(),
        (Some(Measured { value, interval: None }), Some(low)) => {
            format!("is {} ({} or more)", spell(value), spell(low))
        }
        (Some(Measured { value, interval: Some((low, high)) }), _) if low == high => {
            format!("is {}", spell(value))
        }
        (Some(figure), _) => format!("is {}", figure.spelt(spell)),
    }
}

/// One more digit than [`plain`], for values that are read against a bound.
fn precise(value: f64) -> String {
    if (1.0..100.0).contains(&value.abs()) {
        decimal((value * 1000.0).round() / 1000.0)
    } else {
        plain(value)
    }
}
