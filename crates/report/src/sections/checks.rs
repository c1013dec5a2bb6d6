//! The verdicts.

use bottomwell_results::rows::Checked;
use maud::{Markup, html};

use crate::{
    data::Figure,
    words::{check_bounds, check_subject, precise, shortened},
};

const MOST_CHECKS: usize = 200;
const LONGEST_TEXT: usize = 300;

pub(crate) fn checks(checks: &[Checked]) -> Markup {
    if checks.is_empty() {
        return Markup::default();
    }
    let mut worst_first: Vec<_> = checks.iter().collect();
    worst_first.sort_by_key(|check| check.verdict);
    html! {
        section #checks {
            h2 { "Checks" }
            div.scroll { table.checks {
                thead { tr { th { "Verdict" } th { "Check" } th { "Value" } th { "Must be" } } }
                tbody { @for check in worst_first.iter().take(MOST_CHECKS) { (row(check)) } }
            } }
            @if checks.len() > MOST_CHECKS {
                p.note { (checks.len() - MOST_CHECKS) " more are in checks.csv." }
            }
        }
    }
}

fn row(check: &Checked) -> Markup {
    let verdict = check.verdict.name();
    let value = Figure::of(check.value).map_or("none".into(), |value| value.spelt(precise));
    html! {
        tr {
            td { span class={ "tag " (verdict) } { (verdict) } }
            th {
                (shortened(&check.check, LONGEST_TEXT))
                small { (shortened(&check_subject(check), LONGEST_TEXT)) }
            }
            td { (value) small { (check.note) } }
            td { (check_bounds(check)) }
        }
    }
}
