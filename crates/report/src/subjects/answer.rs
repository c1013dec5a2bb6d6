//! What a command asked, and the answer to that.

use bottomwell_results::{Axis, Question, decimal};
use itertools::Itertools;
use serde::Serialize;

use super::{
    audit::Flaws,
    changes::{Changes, hidden_edits},
    checks::{self, CheckView},
    moved, prices, tuning,
};
use crate::{
    blocks::Chapter,
    claims::{Claim, ClaimKind, Conclusion, Statement, Weight},
    view::{ExperimentView, ResultView},
    words::{listed, shortened},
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
    let who = experiment.players();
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

#[derive(Serialize)]
struct OnlyAShard {
    shard: String,
}

impl Statement for OnlyAShard {
    const KIND: ClaimKind = ClaimKind::Shard;

    fn words(&self) -> String {
        format!("This is only shard {}. Merge all the shards for verdicts and whole figures.", self.shard)
    }
}

/// None if the command asks only what happens, which its findings tell.
pub(super) fn conclusion<'a>(
    result: &'a ResultView<'a>,
    checks: &[CheckView<'_>],
    chapters: &[Chapter],
) -> Option<Conclusion> {
    if let Some(shard) = result.manifest.shard {
        return Some(Conclusion::of(Claim::of_the_result(
            Weight::Unclear,
            &OnlyAShard { shard: shard.to_string() },
        )));
    }
    let mut conclusion = match (&result.manifest.question, chapters) {
        (Question::Price { .. }, _) => prices::conclusion(result)?,
        (Question::Tune { .. }, _) => tuning::conclusion(result, checks)?,
        (Question::Comparison, _) => compared(result, checks),
        _ if !checks.is_empty() => {
            Conclusion { sentences: vec![checks::tally(checks)], details: checks::news(checks) }
        }
        (_, [only]) => return only.sections.iter().find_map(|section| section.conclusion.clone()),
        _ => return None,
    };
    // Nothing may look like a pass while players can break it.
    conclusion
        .sentences
        .extend(Flaws::if_any(&result.experiments).map(|it| Claim::of_the_result(Weight::Note, &it)));
    Some(conclusion)
}

fn compared<'a>(result: &'a ResultView<'a>, checks: &[CheckView<'_>]) -> Conclusion {
    let mut sentences = vec![Claim::of_the_result(Weight::Note, &Changes::of(result))];
    sentences.extend(moved::if_nothing_moves(result));
    if !checks.is_empty() {
        // A failure that the old design had too is not what the reader came for.
        let mut tally = checks::tally(checks);
        tally.weight = tally.weight.max(Weight::Note);
        sentences.extend([checks::flipped(checks), tally]);
    }
    Conclusion { sentences, details: hidden_edits(result).into_iter().chain(checks::news(checks)).collect() }
}
