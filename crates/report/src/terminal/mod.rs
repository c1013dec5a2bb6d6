//! The short summary that a command prints.

mod audit;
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
    findings::{Finding, Weight, findings},
    review,
};

/// The most variants, keys or findings that are listed; the files have the rest.
const MOST_ROWS: usize = 20;

/// The summary, with terminal codes for emphasis that the caller may strip.
pub fn summary_text(outcome: &Outcome) -> String {
    let all = ExperimentView::all(outcome);
    let found = findings(outcome, &all);
    let is_comparison = outcome.manifest.is_comparison;
    let (flaws, rest): (Vec<_>, Vec<_>) = found.iter().partition(|it| it.fact.place().0 == Weight::Flaw);
    let is_told =
        |it: &&Finding<'_>| it.is_of_an_audit() || !is_comparison && it.fact.place().0 == Weight::Concern;
    let rest = listing(&rest.into_iter().filter(is_told).collect::<Vec<_>>());

    let flaws = if flaws.is_empty() { String::new() } else { listing(&flaws) + "\n" };
    if is_comparison {
        return flaws + &comparison(outcome, &all) + &rest;
    }
    let experiments: String = all.iter().map(|data| experiment(data, &outcome.manifest.title)).collect();
    flaws + &experiments + &rest + &checks(&all, &outcome.checks)
}

/// Some findings, each on a line. An exploit has the command that shows it too.
fn listing(findings: &[&Finding<'_>]) -> String {
    let mut text = String::new();
    for finding in findings.iter().take(MOST_ROWS) {
        let weight = finding.fact.place().0;
        let (mark, style) = match weight {
            Weight::Flaw => ("!", AnsiColor::Red.on_default()),
            Weight::Concern => ("*", AnsiColor::Yellow.on_default()),
            _ => ("-", Style::new()),
        };
        text += &format!("{style}{mark}{style:#} {}\n", printable(&finding.text()));
        if let Some(command) = finding.command().filter(|_| weight == Weight::Flaw) {
            text += &format!("    {}\n", printable(&command));
        }
    }
    if findings.len() > MOST_ROWS {
        text += &format!("… and {} more such findings\n", findings.len() - MOST_ROWS);
    }
    text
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
    // Its findings say all that a quick audit has to say.
    if data.experiment.kind.is_quick_audit() {
        return String::new();
    }
    let name = if data.experiment.name.is_empty() { title } else { &data.experiment.name };
    let bold = Style::new().bold();
    let mut text = format!("{bold}{}{bold:#}: {}\n", printable(name), data.size());
    let parts = [
        figures::means(data),
        figures::walls(data),
        figures::digging(data),
        figures::milestones(data),
        audit::tactics(data),
        audit::orders(data),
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
