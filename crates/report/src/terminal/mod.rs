//! The short summary that a command prints.

mod audit;
mod changes;
mod figures;
mod probes;
mod table;

use anstyle::{AnsiColor, Style};
use bottomwell_document::printable;
use bottomwell_results::{Outcome, rows::Verdict};
pub use table::text_table;

use crate::{
    checks::{CheckGroup, tally},
    comparison::{Move, moves_in_words},
    conclusion::Conclusion,
    data::ExperimentView,
    findings::{Fact, Finding, MOST_LEADING, Weight, findings},
    review::{self, Table},
    rhythm::Rhythm,
    words::counted,
};

/// The most variants or keys that are listed; the files have the rest.
const MOST_ROWS: usize = 20;
/// The most checks of one name that are listed.
const MOST_CASES: usize = 5;

/// The summary, with terminal codes for emphasis that the caller may strip.
pub fn summary_text(outcome: &Outcome) -> String {
    let all = ExperimentView::all(outcome);
    let mut text = conclusion(outcome, &all) + &listing(&findings(outcome, &all));
    if !text.is_empty() {
        text += "\n";
    }
    if outcome.manifest.is_comparison {
        return text + &comparison(outcome, &all);
    }
    let rhythm = Rhythm::of(outcome);
    text.extend(all.iter().map(|data| experiment(data, &outcome.manifest.title, rhythm.is_none())));
    text.extend(rhythm.map(|it| titled(&it.table())));
    text + &checks(&CheckGroup::all(outcome, &all))
}

fn color_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Fail => AnsiColor::Red.on_default(),
        Verdict::Unclear => AnsiColor::Yellow.on_default(),
        Verdict::Pass => AnsiColor::Green.on_default(),
    }
}

fn conclusion<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> String {
    let moves = Move::all(outcome, all);
    let Some(Conclusion { verdict, headline, details }) = Conclusion::of(outcome, all, &moves) else {
        return String::new();
    };
    let style = verdict.map(color_of).unwrap_or_default().bold();
    let mut text = format!("{style}{}{style:#}\n", printable(&headline));
    for detail in moves_in_words(&moves).into_iter().chain(details) {
        text += &format!("  {}\n", printable(&detail));
    }
    text
}

/// The leading findings that no table under them repeats, each on a line. An exploit has the command that shows it too.
fn listing(findings: &[Finding<'_>]) -> String {
    let is_news = |it: &&Finding<'_>| {
        it.is_of_an_audit()
            || it.weight() == Weight::Concern
            || matches!(it.fact, Fact::Halfway { .. } | Fact::StrongestKeys { .. })
    };
    let news: Vec<_> = findings.iter().filter(is_news).collect();
    let mut text = String::new();
    for finding in news.iter().take(MOST_LEADING) {
        let (mark, style) = match finding.weight() {
            Weight::Flaw => ("!", color_of(Verdict::Fail)),
            Weight::Concern => ("*", color_of(Verdict::Unclear)),
            _ => ("-", Style::new()),
        };
        text += &format!("{style}{mark}{style:#} {}\n", printable(&finding.text()));
        let example = finding.example.as_ref().filter(|_| finding.weight() == Weight::Flaw);
        if let Some(command) = example.and_then(|it| it.command()) {
            text.extend(command.lines().map(|line| format!("    {}\n", printable(line))));
        }
    }
    if news.len() > MOST_LEADING {
        text +=
            &format!("  The report has {} as well.\n", counted(news.len() - MOST_LEADING, "lesser finding"));
    }
    text
}

fn titled(table: &Table) -> String {
    let bold = Style::new().bold();
    let header: Vec<_> = table.header.iter().map(String::as_str).collect();
    let note = if table.note.is_empty() { String::new() } else { format!("  {}\n", table.note) };
    format!("{bold}{}{bold:#}\n{}{note}\n", printable(&table.title), text_table(&header, &table.rows))
}

fn comparison<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> String {
    let tables = review::changed_keys(outcome).into_iter().chain(all.iter().flat_map(review::shifts));
    let mut text: String = tables.chain(review::checks(outcome, all)).map(|table| titled(&table)).collect();
    text.extend(all.iter().filter(|data| !data.has_summary()).map(|data| experiment(data, "", true)));
    format!("{text}{}\n", review::KEY_TO_SHIFTS)
}

/// `has_skills` is whether the values of its skills are wanted.
fn experiment(data: &ExperimentView<'_>, title: &str, has_skills: bool) -> String {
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
        if has_skills { probes::skills(data) } else { String::new() },
        probes::sensitivity(data),
        changes::changes(data),
    ];
    for part in parts.iter().filter(|part| !part.is_empty()) {
        text += &format!("{part}\n");
    }
    text
}

fn checks(groups: &[CheckGroup<'_>]) -> String {
    let mut text = String::new();
    for group in groups {
        let style = color_of(group.verdict());
        let counts = if group.0.len() > 1 { format!(" ({})", tally(&group.0)) } else { String::new() };
        text +=
            &format!("{style}{:<8}{style:#}{}{counts}\n", group.verdict().name(), printable(group.name()));
        for check in &group.0[..group.open().clamp(1, MOST_CASES)] {
            let which = if group.open() == 0 && group.0.len() > 1 { "nearest to a bound: " } else { "" };
            text += &format!("        {which}{}\n", printable(&check.in_plans_words()));
        }
        if group.open() > MOST_CASES {
            text += &format!("        those are the worst {MOST_CASES}; checks.csv has all\n");
        }
    }
    if !groups.is_empty() {
        let count =
            |verdict| groups.iter().flat_map(|it| &it.0).filter(|check| check.row.verdict == verdict).count();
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
