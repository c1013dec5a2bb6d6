//! The short summary that a command prints.

mod changes;
mod figures;
mod prices;
mod probes;
mod table;

use anstyle::{AnsiColor, Style};
use bottomwell_document::printable;
use bottomwell_results::{
    Outcome,
    rows::{Checked, Verdict},
};
pub use prices::prices_text;
pub use table::text_table;

use crate::{
    checks::{check_detail, check_families},
    data::ExperimentView,
    findings::{Weight, findings},
    review,
};

/// The most variants, keys or findings that are listed; the files have the rest.
const MOST_ROWS: usize = 20;

/// The summary, with terminal codes for emphasis that the caller may strip.
pub fn summary_text(outcome: &Outcome) -> String {
    let all = ExperimentView::all(outcome);
    if outcome.manifest.is_comparison {
        return comparison(outcome, &all);
    }
    let mut text: String = all.iter().map(|data| experiment(data, &outcome.manifest.title)).collect();

    let mut concerns = findings(outcome, &all);
    concerns.retain(|finding| finding.fact.place().0 == Weight::Concern);
    let yellow = AnsiColor::Yellow.on_default();
    for concern in concerns.iter().take(MOST_ROWS) {
        text += &format!("{yellow}*{yellow:#} {}\n", printable(&concern.text()));
    }
    if concerns.len() > MOST_ROWS {
        text += &format!("… and {} more such findings\n", concerns.len() - MOST_ROWS);
    }
    text + &checks(&all, &outcome.checks)
}

fn comparison(outcome: &Outcome, all: &[ExperimentView<'_>]) -> String {
    let tables = review::changed_keys(outcome).into_iter().chain(all.iter().flat_map(review::shifts));
    let bold = Style::new().bold();
    let mut text = String::new();
    for table in tables.chain(review::checks(outcome)) {
        let header: Vec<_> = table.header.iter().map(String::as_str).collect();
        text += &format!("{bold}{}{bold:#}\n{}", printable(&table.title), text_table(&header, &table.rows));
        text += &if table.note.is_empty() { "\n".into() } else { format!("  {}\n\n", table.note) };
    }
    let skills: String =
        all.iter().filter(|data| !data.has_summary()).map(|data| experiment(data, "")).collect();
    format!("{text}{skills}{}\n", review::KEY_TO_SHIFTS)
}

fn experiment(data: &ExperimentView<'_>, title: &str) -> String {
    let name = if data.experiment.name.is_empty() { title } else { &data.experiment.name };
    let bold = Style::new().bold();
    let mut text = format!("{bold}{}{bold:#}: {}\n", printable(name), data.size());
    let parts = [
        figures::means(data),
        figures::walls(data),
        figures::digging(data),
        figures::milestones(data),
        probes::skills(data),
        probes::sensitivity(data),
        changes::changes(data),
    ];
    for part in parts.iter().filter(|part| !part.is_empty()) {
        text += &format!("{part}\n");
    }
    text
}

fn checks(all: &[ExperimentView<'_>], checks: &[Checked]) -> String {
    let mut text = String::new();
    for family in check_families(checks) {
        let check = family[0];
        let color = match check.verdict {
            Verdict::Fail => AnsiColor::Red,
            Verdict::Unclear => AnsiColor::Yellow,
            Verdict::Pass => AnsiColor::Green,
        };
        let style = color.on_default();
        text += &format!("{style}{:<8}{style:#}{}\n", check.verdict.name(), printable(&check.check));
        text += &format!("        {}\n", printable(&check_detail(all, check)));
        if family.len() > 1 {
            let which =
                if check.verdict == Verdict::Pass { "the nearest to a bound" } else { "the furthest out" };
            text += &format!(
                "        that is {which} of {} with this verdict; checks.csv has all\n",
                family.len()
            );
        }
    }
    if !checks.is_empty() {
        let count = |verdict| checks.iter().filter(|check| check.verdict == verdict).count();
        let [pass, fail, unclear] = [Verdict::Pass, Verdict::Fail, Verdict::Unclear].map(count);
        text += &format!("checks: {pass} pass, {fail} fail, {unclear} unclear\n");
    }
    text
}

/// The line that says how many of `count` rows are not listed, if any are not.
fn left_out(count: usize, listed: usize) -> String {
    if count > listed {
        format!("  … and {} more in the CSV files\n", count - listed)
    } else {
        String::new()
    }
}
