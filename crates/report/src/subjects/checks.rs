//! The verdicts of a plan's checks.

use bottomwell_results::{
    AuditMeasure, Check, Metric, MilestoneMeasure, Reading, Relation, Unit, WallMeasure, decimal,
    rows::{Checked, Exploit, PickKind, Verdict},
};
use itertools::Itertools;

use crate::{
    blocks::{Chart, Claim, at_most},
    chart::{Dot, Ruler, dots},
    view::{ExperimentView, Game, ResultView, VariantView},
    words::{Measured, capitalised, known, listed, plain, shortened},
};

const MAX_NAMES: usize = 200;
const MAX_CASES: usize = 30;
const MAX_IN_CONCLUSION: usize = 3;
const MAX_DOTS: usize = 16;

/// One check of one variant.
pub(crate) struct CheckView<'a> {
    pub(crate) row: &'a Checked,
    asked: &'a Check,
    experiment: &'a ExperimentView<'a>,
    variant: &'a VariantView<'a>,
    /// What it came to in the old design of a comparison, or before tuning.
    before: Option<Reading>,
}

impl<'a> CheckView<'a> {
    /// Those of a result or, in a comparison, of its new design.
    pub(crate) fn all(result: &'a ResultView<'a>) -> Vec<Self> {
        let view = |(asked, row, before): (&'a Check, &'a Checked, Option<Reading>)| {
            let experiment = &result.experiments[asked.experiment];
            Self { row, asked, experiment, variant: &experiment.variants[asked.variant], before }
        };
        result.outcome.judged_checks().into_iter().map(view).collect()
    }

    /// One that was not measured before counts as having passed.
    pub(super) fn verdict_before(&self) -> Verdict {
        self.before.map_or(Verdict::Pass, |before| before.verdict)
    }

    /// How far inside its bounds its value lies; below 0 if it is outside them, and least of all if there is none.
    fn margin(&self) -> f64 {
        let Checked { value, min, max, .. } = self.row;
        known((value.value - min).min(max - value.value)).unwrap_or(f64::NEG_INFINITY)
    }

    fn relation(&self) -> Option<Relation> {
        self.asked.against.map(|(_, relation)| relation)
    }

    fn unit(&self) -> Unit {
        if self.relation() == Some(Relation::Ratio) { Unit::Amount } else { self.asked.metric.metric.unit() }
    }

    /// What it measures, and against which other variant.
    fn measure(&self) -> String {
        let metric = self.asked.metric.metric.subject(self.variant.design);
        let Some((other, relation)) = self.asked.against else { return metric };
        format!(
            "{metric} ({} “{}”)",
            relation.words(),
            self.experiment.name_on_both_sides(&self.experiment.variants[other])
        )
    }

    /// A value or a bound, with its unit. `number` spells the number.
    fn spell(&self, value: f64, number: fn(f64) -> String) -> String {
        let is_a_difference = self.relation() == Some(Relation::Difference);
        let sign = if is_a_difference && value > 0.0 { "+" } else { "" };
        match self.unit() {
            _ if self.relation() == Some(Relation::Ratio) => format!("{}×", number(value)),
            Unit::Share if is_a_difference => format!("{sign}{} points", number(100.0 * value)),
            Unit::Share => format!("{}%", number(100.0 * value)),
            Unit::Minute => format!("{sign}{} min", number(value)),
            _ => format!("{sign}{}", number(value)),
        }
    }

    /// A value, with as many digits as it takes to tell it from the bounds.
    fn value_in_words(&self, value: f64) -> String {
        let short = self.spell(value, plain);
        let is_like_a_bound =
            [self.row.min, self.row.max].iter().any(|&it| it != value && self.spell(it, plain) == short);
        if is_like_a_bound { self.spell(value, decimal) } else { short }
    }

    /// `at least 80%`.
    fn bounds(&self) -> String {
        match [self.row.min, self.row.max].map(|bound| known(bound).map(|bound| self.spell(bound, decimal))) {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, Some(max)] => format!("at most {max}"),
            [None, None] => "anything".into(),
        }
    }

    /// `is 67% (62% to 72%)`, with as much of the interval as is known.
    fn reading(&self) -> String {
        let Some(figure) = Measured::of(self.row.value) else { return "has no value".into() };
        let spell = |value| self.value_in_words(value);
        let words = match (figure.interval, known(self.row.value.low)) {
            (None, Some(low)) => format!("{} ({} or more)", spell(figure.value), spell(low)),
            (Some((low, high)), _) if low == high => spell(figure.value),
            _ => figure.spelt(spell),
        };
        format!("is {words}{}", if self.asked.every { " at worst" } else { "" })
    }

    /// All that it came to, and what it came to before.
    pub(crate) fn sentence(&self) -> String {
        let mut whom = self.variant.whom();
        if self.experiment.has_a_twin() {
            whom += &format!(" in “{}”", self.experiment.stored.name);
        }
        let mut text =
            format!("For {whom}, {} {}, and must be {}.", self.measure(), self.reading(), self.bounds());
        if !self.row.note.is_empty() {
            text += &format!(" {}.", capitalised(&self.row.note));
        }
        if let Some(Reading { value, verdict }) = self.before {
            let value = value.map_or("no value".into(), |value| self.value_in_words(value));
            text += &format!(" Before, {}: {value}.", verdict.name());
        }
        text
    }

    /// A game of the kind that puts it outside a bound, or towards the nearer one, if there is such a kind.
    fn game(&self) -> Option<Game> {
        let Checked { value, min, max, seed, .. } = self.row;
        let is_low = max.is_nan() || value.value - min < max - value.value;
        match &self.asked.metric.metric {
            _ if seed.is_some() => self.variant.game_of_failure(self.row),
            Metric::Wall(id, WallMeasure::BreakRate | WallMeasure::BreakRateIfReached)
            | Metric::Milestone(id, MilestoneMeasure::ReachedRate) => {
                self.variant.game(if is_low { PickKind::Stall } else { PickKind::Break }, id)
            }
            Metric::TopOutRate if !is_low => self.variant.game(PickKind::TopOut, ""),
            Metric::Audit(AuditMeasure::Advantage) => {
                self.variant.game_of_exploit(Exploit::best_of(&self.variant.figures.exploits)?)
            }
            _ => None,
        }
    }
}

/// The checks of each name, from the worst. The names that fail are first.
fn by_name<'a, 'b>(checks: &'b [CheckView<'a>]) -> Vec<Vec<&'b CheckView<'a>>> {
    let mut by_name = checks.iter().into_group_map_by(|check| &check.row.check);
    let mut groups = checks.iter().filter_map(|check| by_name.remove(&check.row.check)).collect_vec();
    for group in &mut groups {
        group.sort_by(|a, b| a.row.verdict.cmp(&b.row.verdict).then(a.margin().total_cmp(&b.margin())));
    }
    groups.sort_by_key(|group| group[0].row.verdict);
    groups
}

/// `fails`, or of several checks `fail`.
fn verb(verdict: Verdict, count: usize) -> &'static str {
    let [one, many] = match verdict {
        Verdict::Fail => ["fails", "fail"],
        Verdict::Unclear => ["is unclear", "are unclear"],
        Verdict::Pass => ["passes", "pass"],
    };
    if count == 1 { one } else { many }
}

/// A claim for each name, with its cases.
pub(super) fn claims(checks: &[CheckView<'_>]) -> Vec<Claim> {
    let claim = |group: Vec<&CheckView<'_>>| {
        let counts = group.iter().map(|check| check.row.verdict).dedup_with_count();
        let tally = listed(counts.map(|(count, verdict)| format!("{count} {}", verb(verdict, count))), 3);
        let name = &group[0].row.check;
        let cases =
            group.iter().map(|check| Claim::new(check.row.verdict, check.sentence()).shown_by(check.game()));
        let cases = at_most(cases.collect(), MAX_CASES, "cases", "checks.csv");
        let text = if group.len() > 1 { format!("{name} ({tally})") } else { name.clone() };
        Claim::new(group[0].row.verdict, text).with_details(cases)
    };
    at_most(by_name(checks).into_iter().map(claim).collect(), MAX_NAMES, "names", "checks.csv")
}

/// `1 of 2 checks fails.`
pub(super) fn verdict(checks: &[CheckView<'_>]) -> Claim {
    let count = |verdict| checks.iter().filter(|check| check.row.verdict == verdict).count();
    let worst = checks.iter().map(|check| check.row.verdict).min().unwrap_or(Verdict::Pass);
    let mut text = match (count(worst), checks.len()) {
        (_, 1) => format!("The check {}", verb(worst, 1)),
        (count, all) if count == all => format!("All {all} checks {}", verb(worst, all)),
        (count, all) => format!("{count} of {all} checks {}", verb(worst, count)),
    };
    if let (Verdict::Fail, unclear @ 1..) = (worst, count(Verdict::Unclear)) {
        text += &format!(", and {unclear} {}", verb(Verdict::Unclear, unclear));
    }
    Claim::new(worst, text + ".")
}

/// The worst case of the first few names that do not pass, or whose verdicts have changed.
pub(super) fn news(checks: &[CheckView<'_>]) -> Vec<Claim> {
    let is_news = |check: &&CheckView<'_>| {
        check.row.verdict != Verdict::Pass || check.verdict_before() != Verdict::Pass
    };
    let has_flipped =
        |check: &CheckView<'_>| check.before.is_some_and(|before| before.verdict != check.row.verdict);
    let worst = by_name(checks).into_iter().filter_map(|group| {
        let worse = group.iter().find(|check| check.row.verdict < check.verdict_before());
        worse.copied().or_else(|| group.into_iter().find(is_news))
    });
    let claim = |check: &CheckView<'_>| {
        let comes_to = match (has_flipped(check), check.row.verdict) {
            (true, Verdict::Unclear) => "is now unclear".into(),
            (true, verdict) => format!("now {}", verb(verdict, 1)),
            (false, verdict) => verb(verdict, 1).to_string(),
        };
        let text = format!("“{}” {comes_to}. {}", check.row.check, check.sentence());
        Claim::note(text).shown_by(check.game())
    };
    let claims = worst.sorted_by_key(|check| !has_flipped(check)).map(claim).collect();
    at_most(claims, MAX_IN_CONCLUSION, "like these", "the list of checks")
}

/// The cases of the first name that does not pass, against their bounds.
pub(super) fn chart(checks: &[CheckView<'_>]) -> Option<Chart> {
    let group = by_name(checks).into_iter().find(|group| {
        group[0].row.verdict != Verdict::Pass && group.iter().any(|it| it.row.value.value.is_finite())
    })?;
    let worst = group[0];
    let shown = group.iter().filter(|check| check.bounds() == worst.bounds()).take(MAX_DOTS).collect_vec();
    let has_one_measure = shown.iter().map(|check| check.measure()).all_equal();
    let dot = |check: &&&CheckView<'_>| {
        let name = &check.variant.name;
        let label = if has_one_measure { name.clone() } else { format!("{}, {name}", check.measure()) };
        let dot =
            Dot::new(&label, &check.variant.label, check.row.verdict.name(), Measured::of(check.row.value)?);
        Some(Dot { before: check.before.and_then(|before| before.value), ..dot })
    };
    let all = shown.iter().filter_map(dot).collect_vec();

    let mut note = format!("It must be {}, which is shaded.", worst.bounds());
    if worst.before.is_some() {
        note += " A ring is where it was before.";
    }
    if all.len() < group.len() {
        note += &format!(" These are {} of its {} cases.", all.len(), group.len());
    }
    let title = if has_one_measure { shortened(&worst.measure(), 60) } else { String::new() };
    let ruler = Ruler::of(&title, worst.unit()).tight();
    let ruler = if worst.relation() == Some(Relation::Difference) { ruler.signed() } else { ruler };
    let drawing = dots(Ruler { bounds: Some([worst.row.min, worst.row.max]), ..ruler }, &all);
    Some(Chart::new(&shortened(&worst.row.check, 300), &note, "checks.csv:value:".into(), drawing))
}
