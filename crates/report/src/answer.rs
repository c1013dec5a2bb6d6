//! The first screen of a report: what was asked, and what came of it.

use bottomwell_results::{Kind, Outcome, rows::Verdict};
use maud::{Markup, html};

use crate::{
    data::{ExperimentView, VariantView, distinct},
    findings::{Finding, Weight},
    names::{capitalised, key_name, metric_name},
    sections::command,
    subject::Subject,
    words::{listed, shortened},
};

const MOST_FINDINGS: usize = 30;
const MOST_TILES: usize = 4;

/// A plan's own title, or else the question that the flags asked.
pub(crate) fn title(outcome: &Outcome, all: &[ExperimentView<'_>]) -> String {
    let manifest = &outcome.manifest;
    let question = match all {
        [data]
            if data.experiment.name.is_empty() && !manifest.is_comparison && manifest.changes.is_empty() =>
        {
            question(data)
        }
        _ => manifest.title.clone(),
    };
    shortened(&question, 200)
}

fn question(data: &ExperimentView<'_>) -> String {
    let values = |axis: &str| distinct(data.variants.iter().map(|variant| variant.value_on(axis)));
    let who = listed(&values("player"), 3);
    let span = |key: &&str| {
        let name = key_name(&data.experiment.data, key);
        match &values(key)[..] {
            [first, _, _, .., last] if data.is_numeric(key) => format!("{name} ({first} to {last})"),
            all => format!("{name} ({})", all.join(", ")),
        }
    };
    let keys: Vec<_> = data.varied_keys().iter().map(span).collect();
    let unit = if data.is_campaign() { "a career" } else { "a run" };
    let others: Vec<_> = data.changing_axes().into_iter().filter(|axis| *axis != "player").collect();
    match (&data.experiment.kind, &keys[..], &others[..]) {
        (Kind::Skills { .. }, ..) => format!("What is each skill worth to {who}?"),
        (Kind::Sensitivity { metric, .. }, ..) => {
            format!("Which numbers move {} for {who}?", metric_name(&data.experiment.data, metric))
        }
        (_, [key], _) => format!("What does {key} do to {unit} of {who}?"),
        (_, [_, ..], _) => format!("What do {} do to {unit} of {who}?", listed(&keys, 3)),
        (_, _, [axis]) => format!("How does {unit} of {who} differ by {axis}: {}?", listed(&values(axis), 3)),
        (_, _, [_, ..]) => format!("How does {unit} of {who} differ by {}?", listed(&others, 3)),
        _ => format!("How does {unit} go for {who}?"),
    }
}

/// The experiment that a result is most about: one that varies a key, or else has careers.
pub(crate) fn leading<'a>(all: &'a [ExperimentView<'a>]) -> Option<usize> {
    let first = |is_it: fn(&ExperimentView<'_>) -> bool| all.iter().position(is_it);
    first(|data| !data.varied_keys().is_empty()).or(first(|data| data.is_campaign())).or(first(|_| true))
}

pub(crate) fn tile(class: &str, value: &str, name: &str, detail: &str) -> Markup {
    html! { div class={ "tile " (class) } { strong { (value) } span { (name) } small { (detail) } } }
}

pub(crate) fn checks_tile(outcome: &Outcome) -> Markup {
    let checks = outcome.judged_checks();
    let count = |verdict| checks.iter().filter(|check| check.verdict == verdict).count();
    let worst = checks.iter().map(|check| check.verdict).min();
    html! { @if let Some(worst) = worst {
        @let rest = format!("{} fail, {} unclear", count(Verdict::Fail), count(Verdict::Unclear));
        (tile(worst.name(), &format!("{} of {}", count(Verdict::Pass), checks.len()), "checks pass", &rest))
    } }
}

/// A subject in the only variant, in both of two that are compared, or else at its extremes.
pub(crate) fn subject_tile(
    data: &ExperimentView<'_>,
    subject: Subject<'_>,
    variants: &[&VariantView<'_>],
) -> Option<Markup> {
    let name = capitalised(&subject.name(data));
    let words = |variant: &VariantView<'_>| subject.in_words(variant.figures);
    let value =
        |variant: &VariantView<'_>| subject.figure(variant.figures).map_or(f64::INFINITY, |it| it.value);
    let (shown, detail) = match variants {
        [only] => {
            let interval = subject.figure(only.figures).and_then(|it| it.interval);
            let spell = subject.spell();
            (
                words(only)?,
                interval.map_or(String::new(), |(low, high)| format!("{} to {}", spell(low), spell(high))),
            )
        }
        [old, new] if new.stored.baseline.is_some() => {
            let sides = (new.value_on("edits").is_empty()).then(|| format!("{} → {}", old.name, new.name));
            let noise = (!subject.comparison(new.figures).is_change()).then(|| "within noise".into());
            let shown = distinct([words(old)?, words(new)?].into_iter()).join(" → ");
            (shown, sides.into_iter().chain(noise).collect::<Vec<_>>().join("; "))
        }
        _ => {
            let least = variants.iter().min_by(|a, b| value(a).total_cmp(&value(b)))?;
            let most = variants.iter().max_by(|a, b| value(a).total_cmp(&value(b)))?;
            (
                distinct([words(least)?, words(most)?].into_iter()).join(" to "),
                format!("over {} variants", variants.len()),
            )
        }
    };
    Some(tile("", &shown, &name, &shortened(&detail, 80)))
}

/// What is always asked.
pub(crate) fn usual_subjects<'a>(data: &ExperimentView<'a>) -> Vec<Subject<'a>> {
    let is_usual = |subject: &Subject<'_>| match subject {
        Subject::Metric("depth") => !data.is_campaign(),
        Subject::Metric(name) => data.is_rows() || ["money", "top_out_rate"].contains(name),
        Subject::Goal(id) => *id != "first_skill",
        Subject::Wall(_) => false,
    };
    data.subjects().into_iter().filter(is_usual).collect()
}

/// What moves, and then those.
fn headline_subjects<'a>(data: &'a ExperimentView<'a>) -> Vec<Subject<'a>> {
    let mut subjects: Vec<_> = data.moved().into_iter().take(2).collect();
    for subject in usual_subjects(data) {
        subjects.extend((!subjects.contains(&subject)).then_some(subject));
    }
    subjects.truncate(MOST_TILES);
    subjects
}

pub(crate) fn answer<'a>(
    outcome: &Outcome,
    data: Option<&'a ExperimentView<'a>>,
    findings: &[Finding],
    chart: &Markup,
) -> Markup {
    let tiles = data.into_iter().flat_map(|data| {
        let variants: Vec<_> = data.variants.iter().collect();
        headline_subjects(data).into_iter().filter_map(move |subject| subject_tile(data, subject, &variants))
    });
    html! {
        section #findings aria-label="The answer" {
            div.tiles { (checks_tile(outcome)) @for tile in tiles { (tile) } }
            div.answer {
                div.lead { (chart) }
                div {
                    ul.findings { @for finding in findings.iter().take(MOST_FINDINGS) { (item(finding)) } }
                    @if findings.is_empty() { p { "Nothing stands out." } }
                    @if findings.len() > MOST_FINDINGS {
                        p.note { (findings.len() - MOST_FINDINGS) " lesser findings are left out." }
                    }
                }
            }
        }
    }
}

fn item(finding: &Finding) -> Markup {
    let (class, tag) = match finding.weight {
        Weight::Failure => ("failure", "Check"),
        Weight::Change => ("change", "Effect"),
        Weight::Concern => ("concern", "Look at"),
        Weight::Note => ("fact", "In short"),
    };
    html! {
        li class=(class) {
            span.tag { (tag) }
            div {
                a href={ "#" (finding.anchor) } { (shortened(&finding.text, 1000)) }
                @if let Some(line) = &finding.game { details.game { summary { "A game that shows it" } (command(line)) } }
            }
        }
    }
}
