//! What a result says, in plain sentences.

mod careers;
mod effects;
mod members;
mod runs;
mod skills;

use bottomwell_results::{
    Outcome, Topic,
    rows::{Checked, KeyChange, PickKind, Verdict},
};

use crate::{
    data::ExperimentView,
    names::key_name,
    sections::check_named,
    words::{check_families, detail_of, listed},
};

const MOST_CHECKS: usize = 5;
const MOST_CAPS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Failure,
    Change,
    Concern,
    Note,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) weight: Weight,
    pub(crate) text: String,
    /// The id of the part of the page that shows it.
    pub(crate) anchor: String,
    /// The commands that make a game which shows it.
    pub(crate) game: Option<String>,
}

/// A finding that is yet to be weighed.
struct Said {
    text: String,
    game: Option<String>,
}

impl From<String> for Said {
    fn from(text: String) -> Self {
        Self { text, game: None }
    }
}

/// The first few, and how many more there are.
fn at_most(mut all: Vec<Said>, most: usize, rest: &str) -> Vec<Said> {
    if all.len() > most + 1 {
        let more = all.split_off(most).len();
        all.push(format!("{more} more {rest}.").into());
    }
    all
}

impl Finding {
    fn new(weight: Weight, anchor: &str, said: impl Into<Said>) -> Self {
        let Said { text, game } = said.into();
        Self { weight, text, anchor: anchor.into(), game }
    }
}

/// Every finding, the weightiest first.
pub(crate) fn findings<'a>(outcome: &Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Some(shard) = outcome.manifest.shard {
        let text =
            format!("This is only shard {shard}. Merge all the shards for verdicts and whole figures.");
        found.push(Finding::new(Weight::Concern, "method", text));
    }
    found.extend(about_checks(outcome, all));
    found.extend(about_changes(outcome));

    let swallowed = outcome.manifest.typed_warnings().filter(|warning| warning.topic == Topic::CapSwallows);
    let lost = |text: &str| {
        format!("An effect is lost to a cap. {}.", text.lines().next().unwrap_or_default()).into()
    };
    let caps = at_most(
        swallowed.map(|warning| lost(&warning.text)).collect(),
        MOST_CAPS,
        "effects are lost to caps",
    );
    found.extend(caps.into_iter().map(|said| Finding::new(Weight::Concern, "method", said)));

    let mut of_experiments = Vec::new();
    for data in all {
        let context = if all.len() > 1 { format!("{}: ", data.experiment.name) } else { String::new() };
        for (rank, (weight, part, said)) in about_experiment(data).into_iter().enumerate() {
            let placed = said.into_iter().map(|it| Said { text: format!("{context}{}", it.text), ..it });
            of_experiments.extend(placed.map(|said| (rank, Finding::new(weight, &data.anchor(part), said))));
        }
    }
    of_experiments.sort_by_key(|(rank, _)| *rank);
    found.extend(of_experiments.into_iter().map(|(_, finding)| finding));
    found.sort_by_key(|finding| finding.weight);
    found
}

/// What `tune`, `price` or a comparison changed.
fn about_changes(outcome: &Outcome) -> Option<Finding> {
    let manifest = &outcome.manifest;
    let data = &manifest.experiments.first()?.data;
    let in_words = |change: &KeyChange| {
        let [old, new] = change.values();
        format!("{} from {old} to {new}", key_name(data, &change.key))
    };
    let changes: Vec<_> = manifest.changes.iter().map(in_words).collect();
    let what =
        if manifest.is_comparison { "The designs differ in" } else { "All here is played with new values:" };
    (!changes.is_empty())
        .then(|| Finding::new(Weight::Change, "changes", format!("{what} {}.", listed(&changes, 3))))
}

fn about_checks(outcome: &Outcome, all: &[ExperimentView<'_>]) -> Vec<Finding> {
    let judged = outcome.judged_checks();
    let open = judged.iter().filter(|check| check.verdict != Verdict::Pass).count();
    if open == 0 {
        let with = if outcome.manifest.changes.is_empty() { "" } else { ", with the new values" };
        let text = format!("Every check passes ({} of them){with}.", judged.len());
        return Vec::from_iter((!judged.is_empty()).then(|| Finding::new(Weight::Note, "checks", text)));
    }
    let mut families = check_families(judged.iter().copied());
    families.retain(|family| family[0].verdict != Verdict::Pass);
    families.sort_by_key(|family| family[0].verdict);
    let sentence = |family: &Vec<&Checked>| {
        let check = family[0];
        let verdict = if check.verdict == Verdict::Fail { "fails" } else { "is unclear" };
        let others =
            if family.len() > 1 { format!(" That is the worst of {}.", family.len()) } else { String::new() };
        let text = format!(
            "The check “{}” {verdict}: {}.{others}",
            check.check,
            detail_of(&check_named(all, check), check)
        );
        Finding::new(Weight::Failure, "checks", Said { text, game: game_for(all, check) })
    };
    let mut found: Vec<_> = families.iter().take(MOST_CHECKS).map(sentence).collect();
    if families.len() > MOST_CHECKS {
        let more: usize = families[MOST_CHECKS..].iter().map(Vec::len).sum();
        found.push(Finding::new(
            Weight::Failure,
            "checks",
            format!("{more} more checks do not pass: {open} in all."),
        ));
    }
    found
}

fn game_for(all: &[ExperimentView<'_>], check: &Checked) -> Option<String> {
    let data = all.iter().find(|data| data.experiment.name == check.experiment)?;
    let variant = data.variants.iter().find(|variant| variant.label == check.variant)?;
    let particular = match check.metric.split('.').collect::<Vec<_>>()[..] {
        ["walls", id, _] => data.watch_command(variant, PickKind::Stall, id),
        [.., "top_out_rate"] => data.watch_command(variant, PickKind::TopOut, ""),
        _ => None,
    };
    particular.or_else(|| data.watch_command(variant, PickKind::Typical, ""))
}

/// Sentences, with their weight and the part of the page that shows them, in the order in which a designer
/// would want to hear them.
fn about_experiment<'a>(data: &'a ExperimentView<'a>) -> Vec<(Weight, &'static str, Vec<Said>)> {
    let overview = match careers::overview(data) {
        Some(said) => (Weight::Note, "careers", vec![said]),
        None => (Weight::Note, "runs", Vec::from_iter(runs::overview(data))),
    };
    let plain = |texts: Vec<String>| texts.into_iter().map(Said::from).collect();
    let [moved, unmoved] = effects::changes(data);
    vec![
        (Weight::Change, "compare", Vec::from_iter(effects::halfway(data))),
        (Weight::Change, "compare", moved),
        (Weight::Change, "compare", unmoved),
        (Weight::Change, "sensitivity", effects::strongest_keys(data)),
        (Weight::Concern, "careers", careers::unfinished(data)),
        (Weight::Concern, "careers", Vec::from_iter(careers::plateau(data))),
        (Weight::Concern, "runs", Vec::from_iter(runs::top_outs(data))),
        (Weight::Concern, if data.is_campaign() { "careers" } else { "walls" }, runs::stalls(data)),
        (Weight::Concern, "members", plain(members::disagreements(data))),
        (Weight::Concern, "careers", careers::idle_stretches(data)),
        (Weight::Concern, "skills", plain(skills::out_of_line(data))),
        (Weight::Concern, "members", members::never_past(data)),
        overview,
        (Weight::Note, "members", plain(Vec::from_iter(members::span(data)))),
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
