//! The verdicts.

use bottomwell_results::{
    Outcome,
    rows::{Checked, Verdict},
};
use maud::{Markup, html};

use super::{fold, grid};
use crate::{
    chart::{Axis, Dot, dots, figure},
    data::{ExperimentView, Measured, distinct},
    names::metric_name,
    words::{check_bounds, check_families, check_margin, check_value, margin_in_words, shortened},
};

const MOST_CHECKS: usize = 200;
const MOST_CHARTS: usize = 24;
const MOST_DOTS: usize = 24;
const LONGEST_TEXT: usize = 300;

/// What a check measures and in which variant, by their names.
fn names(all: &[ExperimentView<'_>], check: &Checked) -> [String; 2] {
    let Some(data) = all.iter().find(|data| data.experiment.name == check.experiment) else {
        return [check.metric.clone(), check.variant.clone()];
    };
    let variant = data.variants.iter().find(|variant| variant.label == check.variant);
    [metric_name(&data.experiment.data, &check.metric), variant.map_or(&check.variant, |it| &it.name).clone()]
}

pub(crate) fn check_named(all: &[ExperimentView<'_>], check: &Checked) -> String {
    let [metric, variant] = names(all, check);
    format!("{metric} in “{variant}” {}", check.against).trim_end().into()
}

pub(crate) fn checks(outcome: &Outcome, all: &[ExperimentView<'_>]) -> Markup {
    if outcome.checks.is_empty() {
        return Markup::default();
    }
    let mut families = check_families(&outcome.checks);
    families.sort_by_key(|family| family[0].verdict);
    let charts = check_charts(&outcome.checks.iter().collect::<Vec<_>>(), all);
    let drawn = |passing: bool| {
        grid(charts.iter().take(MOST_CHARTS).filter(|it| it.0 == passing).map(|it| it.1.clone()))
    };
    html! {
        section #checks {
            h2 { "Checks" }
            div.scroll { table.checks {
                thead { tr { th { "Verdict" } th { "Check" } th { "Value" } th { "Must be" } th { "Margin" } } }
                tbody { @for family in families.iter().take(MOST_CHECKS) { (row(all, family)) } }
            } }
            @if families.len() > MOST_CHECKS { p.note { (families.len() - MOST_CHECKS) " more are in checks.csv." } }
            (drawn(false))
            (fold("Charts of the checks that pass", false, &drawn(true)))
            @if charts.len() > MOST_CHARTS { p.note { "The first " (MOST_CHARTS) " of " (charts.len()) " checks have a chart." } }
        }
    }
}

fn row(all: &[ExperimentView<'_>], family: &[&Checked]) -> Markup {
    let check = family[0];
    let verdict = check.verdict.name();
    html! {
        tr {
            td { span class={ "tag " (verdict) } { (verdict) } }
            th {
                (shortened(&check.check, LONGEST_TEXT))
                small {
                    (shortened(&check_named(all, check), LONGEST_TEXT))
                    @if family.len() > 1 { ": the worst of " (family.len()) " with this verdict" }
                }
            }
            td { (check_value(check)) small { (check.note) } }
            td { (check_bounds(check)) }
            td { (margin_in_words(check)) }
        }
    }
}

/// A chart for each check as its plan has it, with whether it passes. Those that do not are first.
pub(crate) fn check_charts(checks: &[&Checked], all: &[ExperimentView<'_>]) -> Vec<(bool, Markup)> {
    let is_same = |a: &&Checked, b: &&Checked| {
        (&a.check, &a.experiment, check_bounds(a)) == (&b.check, &b.experiment, check_bounds(b))
    };
    let passes = |kin: &[&Checked]| kin.iter().all(|check| check.verdict == Verdict::Pass);
    let mut kins: Vec<_> = checks.chunk_by(is_same).collect();
    kins.sort_by_key(|kin| passes(kin));
    let drawn = |(nth, kin): (usize, &&[&Checked])| {
        (passes(kin), if nth < MOST_CHARTS { chart(kin, all) } else { Markup::default() })
    };
    kins.iter().enumerate().map(drawn).collect()
}

fn chart(kin: &[&Checked], all: &[ExperimentView<'_>]) -> Markup {
    let first = kin[0];
    let mut shown = kin.to_vec();
    let mut note = format!("It must be {}, which is shaded.", check_bounds(first));
    if shown.len() > MOST_DOTS {
        shown.sort_by(|a, b| check_margin(a).total_cmp(&check_margin(b)));
        shown.truncate(MOST_DOTS);
        note += &format!(" These are the {MOST_DOTS} of {} with the least margin.", kin.len());
    }
    let varies = [0, 1].map(|nth| distinct(shown.iter().map(|it| names(all, it)[nth].clone())).len() > 1);
    let dot = |check: &&Checked| {
        let [metric, variant] = names(all, check);
        let label = match varies {
            [true, true] => format!("{metric}, {variant}"),
            [true, false] => metric,
            [false, _] => variant,
        };
        let class = check.verdict.name().into();
        let figure = Measured::of(check.value)?;
        Some(Dot { label, variant: check.variant.clone(), class, figure, faint: false, before: None })
    };
    let drawn: Vec<_> = shown.iter().filter_map(dot).collect();
    if drawn.len() < shown.len() {
        note += &format!(" {} with no value are left out.", shown.len() - drawn.len());
    }
    let [metric, _] = names(all, first);
    let title = if varies[0] { first.against.clone() } else { format!("{metric} {}", first.against) };
    let title = shortened(title.trim(), 60);
    let axis = Axis { bounds: Some([first.min, first.max]), ..Axis::new(&title).tight() };
    figure(&shortened(&first.check, LONGEST_TEXT), &note, "checks.csv:value:", dots(axis, &drawn))
}
