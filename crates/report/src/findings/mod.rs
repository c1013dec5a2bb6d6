//! What a result says, in plain sentences.

mod careers;
mod effects;
mod members;
mod runs;
mod skills;

use bottomwell_results::{Outcome, Topic, rows::Verdict};

use crate::{data::Data, words::check_detail};

const MOST_CHECKS: usize = 10;
const MOST_CAPS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Failure,
    Concern,
    Change,
    Note,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) weight: Weight,
    pub(crate) text: String,
    /// The id of the part of the page that shows it.
    pub(crate) anchor: String,
}

impl Finding {
    fn new(weight: Weight, anchor: &str, text: String) -> Self {
        Self { weight, text, anchor: anchor.into() }
    }
}

/// Every finding, the weightiest first.
pub(crate) fn findings(outcome: &Outcome, all: &[Data<'_>]) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Some(shard) = outcome.manifest.shard {
        let text =
            format!("This is only shard {shard}. Merge all the shards for verdicts and whole figures.");
        found.push(Finding::new(Weight::Concern, "method", text));
    }
    found.extend(about_checks(outcome));
    let swallowed = outcome.manifest.typed_warnings().filter(|warning| warning.topic == Topic::CapSwallows);
    for warning in swallowed.take(MOST_CAPS) {
        let text =
            format!("An effect is lost to a cap. {}.", warning.text.lines().next().unwrap_or_default());
        found.push(Finding::new(Weight::Concern, "method", text));
    }
    for data in all {
        let context = if all.len() > 1 { format!("{}: ", data.experiment.name) } else { String::new() };
        for (weight, part, texts) in about_experiment(data) {
            found.extend(
                texts.iter().map(|text| Finding::new(weight, &data.anchor(part), format!("{context}{text}"))),
            );
        }
    }
    found.sort_by_key(|finding| finding.weight);
    found
}

fn about_checks(outcome: &Outcome) -> Vec<Finding> {
    let mut open: Vec<_> = outcome.checks.iter().filter(|check| check.verdict != Verdict::Pass).collect();
    open.sort_by_key(|check| check.verdict);
    let mut found = Vec::new();
    for check in open.iter().take(MOST_CHECKS) {
        let verdict = if check.verdict == Verdict::Fail { "fails" } else { "is unclear" };
        let text = format!("The check “{}” {verdict}: {}.", check.check, check_detail(check));
        found.push(Finding::new(Weight::Failure, "checks", text));
    }
    if open.len() > MOST_CHECKS {
        let text = format!("In all, {} checks do not pass.", open.len());
        found.push(Finding::new(Weight::Failure, "checks", text));
    }
    if open.is_empty() && !outcome.checks.is_empty() {
        let text = format!("Every check passes ({} of them).", outcome.checks.len());
        found.push(Finding::new(Weight::Note, "checks", text));
    }
    found
}

/// Sentences, with their weight and the part of the page that shows them.
fn about_experiment(data: &Data<'_>) -> Vec<(Weight, &'static str, Vec<String>)> {
    let overview = match careers::overview(data) {
        Some(text) => (Weight::Note, "careers", vec![text]),
        None => (Weight::Note, "runs", Vec::from_iter(runs::overview(data))),
    };
    vec![
        (Weight::Concern, if data.is_campaign() { "careers" } else { "walls" }, runs::stalls(data)),
        (Weight::Concern, "members", members::disagreements(data)),
        (Weight::Concern, "members", members::never_past(data)),
        (Weight::Concern, "runs", Vec::from_iter(runs::top_outs(data))),
        (Weight::Concern, "careers", Vec::from_iter(careers::idle_stretch(data))),
        (Weight::Concern, "skills", skills::out_of_line(data)),
        (Weight::Change, "compare", effects::changes(data)),
        (Weight::Change, "sensitivity", effects::strongest_keys(data)),
        overview,
        (Weight::Note, "members", Vec::from_iter(members::span(data))),
    ]
}

/// The end of a sentence about the worst of some cases.
fn and_others(cases: usize) -> String {
    match cases {
        0 | 1 => String::new(),
        2 => " One other variant is like it.".into(),
        _ => format!(" {} other variants are like it.", cases - 1),
    }
}
