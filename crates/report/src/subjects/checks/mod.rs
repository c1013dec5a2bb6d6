//! The verdicts of a plan's checks.

mod case;

use bottomwell_results::{
    AuditMeasure, Check, Metric, MilestoneMeasure, Outcome, Reading, Relation, WallMeasure,
    rows::{Checked, Exploit, PickKind, Verdict},
};
use itertools::Itertools;
use serde::Serialize;

use self::case::{Case, verb};
use crate::{
    blocks::Chart,
    chart::{Dot, Ruler, dots},
    claims::{Claim, ClaimKind, Scope, Statement, Weight, at_most},
    view::{ExperimentView, Game, ResultView, Room, VariantView},
    words::{Measured, counted, known, listed, shortened},
};

const MAX_NAMES: usize = 200;
const MAX_CASES: usize = 30;
const MAX_IN_CONCLUSION: usize = 10;
const MAX_DOTS: usize = 16;

/// One check of one variant.
pub(crate) struct CheckView<'a> {
    pub(crate) row: &'a Checked,
    pub(crate) asked: &'a Check,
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
    fn verdict_before(&self) -> Verdict {
        self.before.map_or(Verdict::Pass, |before| before.verdict)
    }

    /// How far inside its bounds its value lies; below 0 if it is outside them, and least of all if there is none.
    fn margin(&self) -> f64 {
        let Checked { value, min, max, .. } = self.row;
        known((value.value - min).min(max - value.value)).unwrap_or(f64::NEG_INFINITY)
    }

    /// What it measures, and against which other variant.
    fn measure(&self) -> String {
        let metric = self.asked.metric.metric.subject(self.variant.design);
        let Some((other, relation)) = self.asked.against else { return metric };
        let other = self.experiment.name_on_both_sides(&self.experiment.variants[other]);
        format!("{metric} ({} “{other}”)", relation.words())
    }

    fn case(&self) -> Case<'a> {
        let (Checked { check, value, min, max, verdict, note, .. }, metric) =
            (self.row, &self.asked.metric.metric);
        let reached_rate = match metric {
            Metric::Milestone(id, _)
                if metric.is_arrival() && value.value.is_nan() && self.asked.against.is_none() =>
            {
                self.variant.figure(&Metric::reached_rate(id)).map(|share| share.value)
            }
            _ => None,
        };
        Case {
            name: check,
            is_named: false,
            metric: metric.clone(),
            measure: self.measure(),
            relation: self.asked.against.map(|(_, relation)| relation),
            every: self.asked.every,
            value: value.value,
            low: value.low,
            high: value.high,
            reached_rate,
            min: *min,
            max: *max,
            verdict: *verdict,
            // The share says why a wait that fails has no value, which is all that its note does.
            note: if reached_rate.is_some() && *verdict == Verdict::Fail { "" } else { note },
            before: self.before,
        }
    }

    fn scope(&self) -> Scope {
        let is_a_search = matches!(self.asked.metric.metric, Metric::Audit(_))
            || self.experiment.stored.kind.chooses_loadouts();
        if is_a_search {
            Scope::of_search(self.experiment, self.variant)
        } else {
            Scope::of(self.experiment, self.variant)
        }
    }

    /// All that it came to, and what it came to before.
    pub(crate) fn claim(&self) -> Claim {
        Claim::new(self.row.verdict, self.scope(), &self.case()).shown_by(self.game())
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

/// For each of an outcome's checks, a sentence that has its name, its verdict, its figures and its bounds.
pub fn sentences_of_checks(outcome: &Outcome) -> Vec<String> {
    let result = ResultView::new(outcome, Room::TEXT);
    let sentence = |check: &CheckView<'_>| {
        let case = Case { is_named: true, ..check.case() };
        Claim::new(check.row.verdict, check.scope(), &case).text().to_owned()
    };
    CheckView::all(&result).iter().map(sentence).collect()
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

#[derive(Serialize)]
struct Tally<'a> {
    /// That of the one check whose cases are counted. With none, all are.
    name: Option<&'a str>,
    fail: usize,
    unclear: usize,
    pass: usize,
}

impl<'a> Tally<'a> {
    fn of(name: Option<&'a str>, verdicts: impl Iterator<Item = Verdict>) -> Self {
        let counts = verdicts.counts();
        let count = |verdict| counts.get(&verdict).copied().unwrap_or(0);
        Self {
            name,
            fail: count(Verdict::Fail),
            unclear: count(Verdict::Unclear),
            pass: count(Verdict::Pass),
        }
    }

    /// Each verdict that some have, from the worst.
    fn counts(&self) -> impl Iterator<Item = (Verdict, usize)> {
        Verdict::ALL.iter().copied().zip([self.fail, self.unclear, self.pass]).filter(|(_, count)| *count > 0)
    }

    fn worst(&self) -> (Verdict, usize) {
        self.counts().next().unwrap_or((Verdict::Pass, 0))
    }
}

impl Statement for Tally<'_> {
    const KIND: ClaimKind = ClaimKind::CheckTally;

    fn words(&self) -> String {
        let ((worst, count), all) = (self.worst(), self.fail + self.unclear + self.pass);
        let each = |(verdict, count)| format!("{count} {}", verb(verdict, count));
        match self.name {
            Some(name) if all == 1 => name.into(),
            Some(name) => format!("{name} ({})", listed(self.counts().map(each), 3)),
            None if all == 1 => format!("The check {}.", verb(worst, 1)),
            None if count == all => format!("All {all} checks {}.", verb(worst, all)),
            None if worst == Verdict::Fail && self.unclear > 0 => {
                format!(
                    "{count} of {all} checks {}, and {}.",
                    verb(worst, count),
                    each((Verdict::Unclear, self.unclear))
                )
            }
            None => format!("{count} of {all} checks {}.", verb(worst, count)),
        }
    }
}

/// A claim for each name, with its cases.
pub(super) fn claims(checks: &[CheckView<'_>]) -> Vec<Claim> {
    let claim = |group: Vec<&CheckView<'_>>| {
        let tally = Tally::of(Some(&group[0].row.check), group.iter().map(|check| check.row.verdict));
        let cases =
            at_most(group.iter().map(|check| check.claim()).collect(), MAX_CASES, "cases", "checks.csv");
        let mut claim = Claim::of_the_result(tally.worst().0, &tally).with_details(cases);
        claim.unmet_check = (tally.worst().0 != Verdict::Pass).then(|| group[0].row.check.clone());
        claim
    };
    at_most(by_name(checks).into_iter().map(claim).collect(), MAX_NAMES, "names", "checks.csv")
}

/// `1 of 2 checks fails.`
pub(super) fn tally(checks: &[CheckView<'_>]) -> Claim {
    let tally = Tally::of(None, checks.iter().map(|check| check.row.verdict));
    Claim::of_the_result(tally.worst().0, &tally)
}

#[derive(Serialize)]
struct Flipped {
    worse: usize,
    better: usize,
}

impl Statement for Flipped {
    const KIND: ClaimKind = ClaimKind::ChecksFlipped;

    fn words(&self) -> String {
        let counts =
            [(self.worse, "worse"), (self.better, "better")].into_iter().filter(|(count, _)| *count > 0);
        match listed(counts.map(|(count, how)| format!("{} got {how}", counted(count, "check"))), 2).as_str()
        {
            "" => "No check flipped.".into(),
            flips => format!("{flips}."),
        }
    }
}

/// How many have a worse verdict than before, and how many a better one.
pub(super) fn flipped(checks: &[CheckView<'_>]) -> Claim {
    let count = |is_it: fn(&Verdict, &Verdict) -> bool| {
        checks.iter().filter(|it| is_it(&it.row.verdict, &it.verdict_before())).count()
    };
    let flipped = Flipped { worse: count(Verdict::lt), better: count(Verdict::gt) };
    Claim::of_the_result(if flipped.worse > 0 { Weight::Fail } else { Weight::Note }, &flipped)
}

/// A case of each name that does not pass, or did not before: one that got worse, or else the worst. Those that got
/// worse come first, and those that pass last.
pub(super) fn news(checks: &[CheckView<'_>]) -> Vec<Claim> {
    let is_worse =
        |check: &CheckView<'_>| check.before.is_some() && check.row.verdict < check.verdict_before();
    let is_news = |check: &CheckView<'_>| check.row.verdict.min(check.verdict_before()) != Verdict::Pass;
    let worst = by_name(checks).into_iter().filter_map(|group| {
        let cases = || group.iter().copied();
        cases().find(|check| is_worse(check)).or_else(|| cases().find(|check| is_news(check)))
    });
    let claim = |check: &CheckView<'_>| {
        Claim::new(Weight::Note, check.scope(), &Case { is_named: true, ..check.case() })
            .shown_by(check.game())
    };
    let claims = worst.sorted_by_key(|check| (!is_worse(check), check.row.verdict)).map(claim).collect();
    at_most(claims, MAX_IN_CONCLUSION, "like these", "the list of checks")
}

/// The cases of the first name that does not pass, against their bounds.
pub(super) fn chart(checks: &[CheckView<'_>]) -> Option<Chart> {
    let group = by_name(checks).into_iter().find(|group| {
        group[0].row.verdict != Verdict::Pass && group.iter().any(|it| it.row.value.value.is_finite())
    })?;
    let (worst, case) = (group[0], group[0].case());
    let shown =
        group.iter().filter(|check| check.case().bounds() == case.bounds()).take(MAX_DOTS).collect_vec();
    let has_one_measure = shown.iter().map(|check| check.measure()).all_equal();
    let dot = |check: &&&CheckView<'_>| {
        let name = &check.variant.name;
        let label = if has_one_measure { name.clone() } else { format!("{}, {name}", check.measure()) };
        let dot =
            Dot::new(&label, &check.variant.label, check.row.verdict.name(), Measured::of(check.row.value)?);
        Some(Dot { before: check.before.and_then(|before| before.value), ..dot })
    };
    let all = shown.iter().filter_map(dot).collect_vec();

    let mut note = format!("It must be {}, which is shaded.", case.bounds());
    if worst.before.is_some() {
        note += " A ring is where it was before.";
    }
    if all.len() < group.len() {
        note += &format!(" These are {} of its {} cases.", all.len(), group.len());
    }
    let title = if has_one_measure { shortened(&worst.measure(), 60) } else { String::new() };
    let ruler = Ruler::of(&title, case.unit()).tight();
    let ruler = if case.relation == Some(Relation::Difference) { ruler.signed() } else { ruler };
    let drawing = dots(Ruler { bounds: Some([worst.row.min, worst.row.max]), ..ruler }, &all);
    Some(Chart::new(&shortened(&worst.row.check, 300), &note, "checks.csv:value:".into(), drawing))
}
