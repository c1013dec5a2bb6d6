//! Drawing a report's blocks, with a file for each output.

mod html;
mod json;
mod junit;
mod listing;
mod markdown;
mod page;
mod panel;
mod text;

pub use self::{
    html::prose,
    json::summary_json,
    junit::{Case, CaseOutcome, checks_as_cases, junit},
    listing::{Listing, ListingTable},
    markdown::summary_markdown,
    page::report_html,
    panel::{Panel, panel},
    text::{summary_text, text_table},
};
use crate::{
    blocks::Cell,
    claims::{Claim, Weight, split_cases},
    words::{Measured, counted, percent, plain, to_places},
};

/// A cell as one line of text.
fn cell_text(cell: &Cell) -> String {
    match cell {
        Cell::Missing | Cell::Films(..) | Cell::Link(..) => "-".into(),
        Cell::Text(text) | Cell::Named { name: text, .. } | Cell::Variant { name: text, .. } => text.clone(),
        Cell::Remarked(text, remark) => format!("{text} ({remark})"),
        Cell::Amount(figure) => with_margin(*figure),
        Cell::Share(figure) => percent(figure.value),
        Cell::Tag(word, _) => (*word).into(),
        Cell::Member { name, .. } => format!("  {name}"),
    }
}

/// `152.3 ±2.1`, to two digits of the margin.
fn with_margin(figure: Measured) -> String {
    let Some((low, high)) = figure.interval.filter(|_| figure.value.abs() < 1e12) else {
        return plain(figure.value);
    };
    let half = (high - low) / 2.0;
    if half == 0.0 {
        return format!("{} ±0", plain(figure.value));
    }
    let places = (1.0 - half.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{} ±{}", to_places(figure.value, places), to_places(half, places))
}

/// The word that stands before a claim.
fn tag(weight: Weight) -> &'static str {
    match weight {
        Weight::Flaw => "flaw",
        Weight::Fail => "fail",
        Weight::Unclear => "unclear",
        Weight::Effect => "effect",
        Weight::Concern | Weight::LesserConcern => "look at",
        Weight::Note => "in short",
        Weight::Old => "not new",
        Weight::Pass => "pass",
    }
}

/// Some cases, for an output that cannot fold them. Those that pass are counted elsewhere.
fn case_lines(cases: &[Claim]) -> impl Iterator<Item = String> {
    let (in_view, rest) = split_cases(cases);
    let count = rest.iter().filter(|case| case.weight != Weight::Pass).count();
    let more = (count > 0).then(|| format!("The report has {} as well.", counted(count, "more case")));
    in_view.iter().map(|case| case.text().into()).chain(more)
}
