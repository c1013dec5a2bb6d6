//! The first screen of a report: what was asked, and what came of it.

use bottomwell_results::{
    Kind, Metric, Outcome, key_name,
    rows::{Exploit, Order, TacticVerdict, Verdict},
};
use itertools::Itertools;
use maud::{Markup, html};

use crate::{
    data::{ExperimentView, VariantView},
    findings::{Finding, Weight},
    sections::command,
    shift::{Shift, from_to, value_in_words},
    standing::Standing,
    words::{capitalised, known, listed, plain, shortened, spelling_of},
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
    let values =
        |axis: &str| data.variants.iter().map(|variant| variant.value_on(axis)).unique().collect_vec();
    let who = listed(values("player"), 3);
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
        (Kind::Audit { .. }, ..) => format!("How would {who} break this design?"),
        (Kind::Skills { .. }, ..) => format!("What is each skill worth to {who}?"),
        (Kind::Sensitivity { metric, .. }, ..) => {
            format!("Which numbers move {} for {who}?", data.variants[0].label_of_named(metric))
        }
        (_, [key], _) => format!("What does {key} do to {unit} of {who}?"),
        (_, [_, ..], _) => format!("What do {} do to {unit} of {who}?", listed(&keys, 3)),
        (_, _, [axis]) => format!("How does {unit} of {who} differ by {axis}: {}?", listed(values(axis), 3)),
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

/// What an audit found, over all its variants.
fn audit_tiles(data: &ExperimentView<'_>) -> Markup {
    let all = || data.variants.iter().filter(|variant| !variant.is_old_side()).map(|variant| variant.figures);
    let tactics = all().flat_map(|figures| figures.exploits.iter().cloned()).collect_vec();
    let Some(best) = Exploit::best_of(&tactics) else { return Markup::default() };
    let count = |verdict| tactics.iter().filter(|row| row.verdict == verdict).count();
    let class = match best.verdict {
        TacticVerdict::Exploit => Verdict::Fail,
        TacticVerdict::Unclear => Verdict::Unclear,
        TacticVerdict::Fine => Verdict::Pass,
    };
    let times = |advantage: f64| known(advantage).map_or("endless".into(), |it| format!("{}×", plain(it)));
    let best_order =
        all().filter_map(|figures| known(figures.order(Order::BEST)?.advantage.value)).reduce(f64::max);
    let dead_ends: usize = all().map(|figures| figures.dead_ends.len()).sum();
    let tried = format!("of {} tried; {} unclear", tactics.len(), count(TacticVerdict::Unclear));
    html! {
        (tile(class.name(), &count(TacticVerdict::Exploit).to_string(), "Exploits", &tried))
        (tile("", &times(best.advantage_or_endless().value), "The best tactic", "against honest play"))
        @if let Some(advantage) = best_order { (tile("", &times(advantage), "The best order of purchases", "against cheapest")) }
        @if !data.experiment.kind.is_quick_audit() {
            (tile(if dead_ends == 0 { "pass" } else { "fail" }, &dead_ends.to_string(), "Dead ends", "walls and skills out of reach"))
        }
    }
}

/// A metric in the only variant, in both of two that are compared, or else at its extremes.
pub(crate) fn metric_tile(metric: &Metric, variants: &[&VariantView<'_>]) -> Option<Markup> {
    let words = |variant: &VariantView<'_>| value_in_words(metric, variant.figures);
    let value = |variant: &VariantView<'_>| variant.figure(metric).map_or(f64::INFINITY, |it| it.value);
    let (shown, detail) = match variants {
        [only] => {
            let interval = only.figure(metric).and_then(|it| it.interval);
            (
                words(only)?,
                interval
                    .map(|ends| <[f64; 2]>::from(ends).map(spelling_of(metric)).join(" to "))
                    .unwrap_or_default(),
            )
        }
        [old, new] if new.stored.baseline.is_some() => {
            let sides = new.value_on("edits").is_empty().then(|| from_to(&old.name, &new.name));
            let noise = match Shift::of(metric, new.figures)?.standing {
                Standing::Changed => None,
                Standing::Steady => Some("within noise".into()),
                Standing::Unsettled => Some("too few to tell".into()),
            };
            (from_to(&words(old)?, &words(new)?), sides.into_iter().chain(noise).join("; "))
        }
        _ => {
            let (least, most) =
                variants.iter().minmax_by(|a, b| value(a).total_cmp(&value(b))).into_option()?;
            (
                [words(least)?, words(most)?].iter().dedup().join(" to "),
                format!("over {} variants", variants.len()),
            )
        }
    };
    Some(tile("", &shown, &capitalised(&metric.label(variants[0].names())), &shortened(&detail, 80)))
}

pub(crate) fn answer<'a>(
    outcome: &Outcome,
    data: Option<&'a ExperimentView<'a>>,
    findings: &[Finding<'_>],
    chart: &Markup,
) -> Markup {
    let tiles = data.filter(|data| !data.is_audit()).into_iter().flat_map(|data| {
        let variants: Vec<_> = data.variants.iter().collect();
        let metrics =
            data.moved().into_iter().take(2).chain(data.usual_headlines()).unique().take(MOST_TILES);
        metrics.filter_map(move |metric| metric_tile(&metric, &variants))
    });
    html! {
        section #findings aria-label="The answer" {
            div.tiles { (checks_tile(outcome)) @for tile in tiles { (tile) } @if let Some(data) = data { (audit_tiles(data)) } }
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

/// A finding's words, with what they put between backticks as code.
pub(crate) fn sentence(finding: &Finding<'_>) -> Markup {
    let text = shortened(&finding.text(), 1000);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! { @for (nth, part) in text.split(|symbol| is_paired && symbol == '`').enumerate() {
        @if nth % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

fn item(finding: &Finding<'_>) -> Markup {
    let (weight, part) = finding.fact.place();
    let anchor = finding.experiment.map_or(part.into(), |data| data.anchor(part));
    let (class, tag) = match weight {
        Weight::Flaw => ("failure", "Flaw"),
        Weight::Failure => ("failure", "Check"),
        Weight::Change => ("change", "Effect"),
        Weight::Concern => ("concern", "Look at"),
        Weight::Note => ("fact", "In short"),
    };
    html! {
        li class=(class) {
            span.tag { (tag) }
            div {
                a href={ "#" (anchor) } { (sentence(finding)) }
                @if let Some(line) = finding.command() { details.game { summary { "A game that shows it" } (command(&line)) } }
            }
        }
    }
}
