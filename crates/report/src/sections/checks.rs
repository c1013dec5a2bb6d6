//! The verdicts.

use bottomwell_results::{
    Outcome,
    rows::{Checked, Verdict},
};
use itertools::Itertools;
use maud::{Markup, html};

use super::{fold, grid};
use crate::{
    chart::{Axis, Dot, dots, figure},
    checks::{
        check_bounds, check_families, check_margin, check_named, check_names, check_value, checked_variant,
        margin_in_words,
    },
    data::ExperimentView,
    words::{Measured, shortened},
};

const MOST_CHECKS: usize = 200;
const MOST_CHARTS: usize = 24;
const MOST_DOTS: usize = 24;
const LONGEST_TEXT: usize = 300;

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
                    (shortened(&check_named(checked_variant(all, check), check), LONGEST_TEXT))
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
    let names = |check: &Checked| check_names(checked_variant(all, check), check);
    let first = kin[0];
    let mut shown = kin.to_vec();
    let mut note = format!("It must be {}, which is shaded.", check_bounds(first));
    if shown.len() > MOST_DOTS {
        shown.sort_by(|a, b| check_margin(a).total_cmp(&check_margin(b)));
        shown.truncate(MOST_DOTS);
        note += &format!(" These are the {MOST_DOTS} of {} with the least margin.", kin.len());
    }
    let varies = [0, 1].map(|nth| !shown.iter().map(|it| names(it)[nth].clone()).all_equal());
    let dot = |check: &&Checked| {
        let [metric, variant] = names(check);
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
    let [metric, _] = names(first);
    let title = if varies[0] { first.against.clone() } else { format!("{metric} {}", first.against) };
    let title = shortened(title.trim(), 60);
    let axis = Axis { bounds: Some([first.min, first.max]), ..Axis::new(&title).tight() };
    figure(&shortened(&first.check, LONGEST_TEXT), &note, "checks.csv:value:", dots(axis, &drawn))
}
