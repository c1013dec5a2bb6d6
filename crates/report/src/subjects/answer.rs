//! What a command asked, and the answer to that.

use bottomwell_results::{
    Axis, Question, decimal,
    rows::{TacticVerdict, Verdict},
};
use itertools::Itertools;

use super::{
    changes::{NamedChange, changes_in_words, edits_of_varied_keys},
    checks::{self, CheckView},
    prices,
};
use crate::{
    blocks::{Chapter, Claim, Weight},
    moves::Move,
    view::{ExperimentView, ResultView},
    words::{counted, listed, shortened},
};

/// A plan's own title, or else the question that the flags asked. There is a chapter for each experiment.
pub(super) fn title(result: &ResultView<'_>, chapters: &[Chapter]) -> String {
    let title = match (&result.experiments[..], chapters) {
        ([only], [chapter])
            if only.stored.name.is_empty()
                && !result.is_comparison()
                && result.manifest.changes.is_empty() =>
        {
            let own = chapter.sections.iter().find_map(|section| section.question.clone());
            own.unwrap_or_else(|| what_happens(only))
        }
        _ => result.manifest.title.clone(),
    };
    shortened(&title, 200)
}

/// `the crowd and the keen player`.
pub(super) fn players(experiment: &ExperimentView<'_>) -> String {
    listed(experiment.variants.iter().map(|variant| variant.who()).unique(), 3)
}

fn what_happens(experiment: &ExperimentView<'_>) -> String {
    let values =
        |axis: &Axis| experiment.variants.iter().map(|variant| variant.value_on(axis)).unique().collect_vec();
    let span = |key: &Axis| {
        let numbers = experiment.variants.iter().filter_map(|variant| variant.number_on(key));
        let range = match numbers.minmax_by(f64::total_cmp).into_option() {
            Some((least, most)) if experiment.is_numeric(key) && values(key).len() > 3 => {
                format!(
                    "{} to {}",
                    decimal(least),
                    experiment.naming.key_parts(key.name()).value(&decimal(most))
                )
            }
            _ => values(key).join(", "),
        };
        format!("{} ({range})", experiment.naming.key(key.name()))
    };
    let axes = experiment.naming.axes.iter().copied().filter(|axis| **axis != Axis::Player).collect_vec();
    let keys = axes.iter().copied().filter(|axis| matches!(axis, Axis::Key(_))).map(span).collect_vec();
    let unit = if experiment.has_careers() { "a career" } else { "a run" };
    let who = players(experiment);
    match (&keys[..], &axes[..]) {
        ([key], _) => format!("What does {key} do to {unit} of {who}?"),
        ([_, ..], _) => format!("What do {} do to {unit} of {who}?", listed(&keys, 3)),
        (_, [axis]) => {
            format!("How does {unit} of {who} differ by {}: {}?", axis.name(), listed(values(axis), 3))
        }
        (_, [_, ..]) => {
            format!("How does {unit} of {who} differ by {}?", listed(axes.iter().map(|it| it.name()), 3))
        }
        _ => format!("How does {unit} go for {who}?"),
    }
}

/// None if the command asks only what happens, which its findings tell.
pub(super) fn conclusion<'a>(
    result: &'a ResultView<'a>,
    checks: &[CheckView<'_>],
    chapters: &[Chapter],
) -> Option<Claim> {
    if let Some(shard) = result.manifest.shard {
        let text =
            format!("This is only shard {shard}. Merge all the shards for verdicts and whole figures.");
        return Some(Claim::new(Weight::Unclear, text));
    }
    let mut claim = match (&result.manifest.question, chapters) {
        (Question::Price { .. }, _) => prices::conclusion(result)?,
        (Question::Tune { met, trials, account, .. }, _) => {
            let is_met = *met && result.outcome.passed();
            let mut text = tuning_verdict(is_met, *trials, &NamedChange::all(result));
            if !is_met {
                text += " All the figures here are of that.";
            }
            let details = checks::news(checks).into_iter().chain(account.iter().map(Claim::note));
            Claim::new(if is_met { Weight::Pass } else { Weight::Fail }, text).with_details(details)
        }
        (Question::Comparison, _) => compared(result, checks),
        _ if !checks.is_empty() => checks::verdict(checks).with_details(checks::news(checks)),
        (_, [only]) => return only.sections.iter().find_map(|section| section.conclusion.clone()),
        _ => return None,
    };
    // Nothing may look like a pass while players can break it.
    if let Some(flaws) = flaws(&result.experiments) {
        let place = if result.is_comparison() {
            format!(" in the {} design", result.sides()[1])
        } else {
            String::new()
        };
        claim.text += &format!(" The audit finds {flaws}{place}.");
        claim.weight = claim.weight.min(Weight::Note);
    }
    Some(claim)
}

/// `2 exploits and 1 dead end`, if there are any.
pub(super) fn flaws(experiments: &[ExperimentView<'_>]) -> Option<String> {
    let (mut exploits, mut dead_ends) = (0, 0);
    for variant in experiments.iter().flat_map(ExperimentView::judged) {
        exploits +=
            variant.figures.exploits.iter().filter(|row| row.verdict == TacticVerdict::Exploit).count();
        dead_ends += variant.figures.dead_ends.len();
    }
    let found = [(exploits, "exploit"), (dead_ends, "dead end")].into_iter().filter(|(count, _)| *count > 0);
    (exploits + dead_ends > 0).then(|| listed(found.map(|(count, noun)| counted(count, noun)), 2))
}

/// Whether a search of `trials` found `changes` that meet every check.
pub fn tuning_verdict(is_met: bool, trials: usize, changes: &[NamedChange]) -> String {
    let failed =
        format!("Tuning failed: no values that meet every check were found in {}.", counted(trials, "trial"));
    match (is_met, changes_in_words(changes).as_str()) {
        (true, "") => "Today’s numbers already meet every check, so nothing was changed.".into(),
        (true, changes) => format!("Every check is met by changing {changes}."),
        (false, "") => format!("{failed} The nearest miss is today’s numbers."),
        (false, changes) => format!("{failed} The nearest miss changes {changes}."),
    }
}

fn compared<'a>(result: &'a ResultView<'a>, checks: &[CheckView<'_>]) -> Claim {
    let mut text = match changes_in_words(&NamedChange::all(result)).as_str() {
        "" => "The two designs have the same values.".into(),
        changes => format!("The {} design changes {changes}.", result.sides()[1]),
    };
    let pairs =
        || result.experiments.iter().flat_map(|it| it.pairs().into_iter().map(move |[_, new]| (it, new)));
    if pairs().next().is_some() && !Move::ranked(&result.experiments).iter().any(Move::is_sure) {
        text += if pairs().any(|(experiment, new)| experiment.first_unsettled(new).is_some()) {
            " There are too few games to tell whether anything moves."
        } else {
            " No figure moves by more than noise."
        };
    }
    let mut weight = Weight::Note;
    if !checks.is_empty() {
        let count = |is_it: fn(&Verdict, &Verdict) -> bool| {
            checks.iter().filter(|it| is_it(&it.row.verdict, &it.verdict_before())).count()
        };
        let (worse, better) = (count(Verdict::lt), count(Verdict::gt));
        let counts = [(worse, "worse"), (better, "better")].into_iter().filter(|(count, _)| *count > 0);
        let got = listed(counts.map(|(count, how)| format!("{} got {how}", counted(count, "check"))), 2);
        let now = checks::verdict(checks);
        text += &format!(" {}. {}", if got.is_empty() { "No check flipped" } else { &got }, now.text);
        weight = if worse > 0 { Weight::Fail } else { now.weight.max(Weight::Note) };
    }
    Claim::new(weight, text)
        .with_details(edits_of_varied_keys(result).into_iter().chain(checks::news(checks)))
}
