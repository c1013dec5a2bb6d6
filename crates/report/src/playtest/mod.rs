//! What `replay stats` prints, and its report.

mod page;
mod wording;

use bottomwell_document::printable;
use bottomwell_results::playtest::PlaytestOutcome;
use itertools::Itertools;

pub use self::page::playtest_html;
use crate::terminal::text_table;

/// The terminal tells of no more careers than this.
const MOST_SURPRISING: usize = 10;

/// A playtest's findings, and each player's habits.
pub fn playtest_text(outcome: &PlaytestOutcome) -> String {
    let surprising = wording::all_careers(outcome).filter_map(wording::surprises).collect_vec();
    let mut lines = Vec::from_iter(wording::verdict(outcome));
    lines.extend(surprising.iter().take(MOST_SURPRISING).map(|sentence| format!("  {sentence}")));
    if surprising.len() > MOST_SURPRISING {
        lines.push(format!("  The report has {} more.", surprising.len() - MOST_SURPRISING));
    }
    if !surprising.is_empty() {
        lines.push(format!("  {}", wording::key_to_ranges()));
    }
    for (nth, design) in (1..).zip(&outcome.designs) {
        let which = if outcome.designs.len() > 1 { format!("Design {nth}: ") } else { String::new() };
        lines.extend(wording::shortfall(design).map(|sentence| which + &sentence));
    }
    match &outcome.pauses {
        Some(pauses) => {
            lines.push(wording::pauses(pauses));
            lines.push(format!("  To give the models that pause: {}", wording::pause_setting(pauses)));
        }
        None if !outcome.designs.is_empty() => lines.push(wording::NO_PAUSES.into()),
        None => {}
    }
    let findings: String = lines.iter().map(|line| format!("{}\n", printable(line))).collect();
    let habits = wording::habits(&outcome.players);
    let table = text_table(&habits.header.iter().map(String::as_str).collect_vec(), &habits.rows);
    format!("{findings}{}{table}{}\n", if findings.is_empty() { "" } else { "\n" }, habits.note)
}
