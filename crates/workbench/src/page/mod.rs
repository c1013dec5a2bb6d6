//! The workbench's page, and the parts of it that change.

mod numbers;
mod schema;

use bottomwell_document::counted;
use bottomwell_pages::{Assets, bundle};
use bottomwell_report::NamedChange;
use maud::html;
pub(crate) use numbers::{ENTRIES, Shown, numbers_html};

/// The latest run of a career from which the design can be played.
pub(crate) const LATEST_STAGE: u64 = 200;

/// The page, which asks its server for all that it shows.
pub(crate) fn workbench_html() -> String {
    let body = html! {
        header.bar {
            div { p.brand { "Bottomwell workbench" } h1 #title {} }
            label { "Preset " select #preset { option value="" { "as started" } } }
            label { "Player " select #player { option value="" { "the plan’s own" } } }
            button #play type="button" { "Play…" }
            button #price type="button" { "Price…" }
            button #tune type="button" { "Tune" }
            a.button #report download="report.html" { "Report" }
            button #command type="button" { "Command" }
            button.primary #save type="button" disabled { "Save…" }
        }
        p #lost role="alert" hidden {
            "The server is not answering, so nothing here is up to date. If it was stopped, start it again in the same "
            "folder and open the new address: your edits will be there."
        }
        p #unkept role="alert" hidden {}
        main.bench {
            section.numbers aria-label="The numbers" {
                div.find {
                    input #find type="search" placeholder="Find a number" aria-label="Find a number";
                    label { input #only-changed type="checkbox"; " changed " span #count {} }
                    button #discard type="button" disabled { "Discard…" }
                }
                p.note #sources {}
                p #restored role="status" hidden {}
                p #dropped role="alert" hidden {}
                div #unplaced {}
                div #numbers {}
                p.note #unmatched hidden { "No field matches." }
            }
            section.result aria-label="The answer" tabindex="0" {
                p #status role="status" {}
                pre #problem hidden {}
                div #answer {}
            }
        }
        dialog #dialog aria-labelledby="heading" {
            h2 #heading {}
            div #addition data-asks hidden {
                label { "Name " input #new-name required maxlength="60"; } " "
                label { span #new-asked {} " " input #new-number type="number" min="0" required; }
            }
            label #pace data-asks hidden { "A purchase every " input #every type="number" value="2" min="0.1" max="1000" step="any" required;
                " " select #every-unit aria-label="Unit" { option value="min" { "minutes" } option value="runs" { "runs" } } }
            div #stage data-asks hidden {
                label { "Start from run " input #stage-run type="number" value="1" min="1" max=(LATEST_STAGE) required; }
                p.note {
                    "You play the design with your edits, in a new tab. From a later run than the first, you have the skills, "
                    "the broken walls and the money of a typical modelled career at that point."
                }
            }
            p #refusal role="alert" {}
            progress #progress hidden {}
            div #details tabindex="0" { pre #account {} div #table {} }
            div.actions { button #dismiss type="button" { "Close" } button.primary #confirm type="button" {} }
        }
    };
    let script = bundle([
        include_str!("../../web/server.js"),
        include_str!("../../web/edits.js"),
        include_str!("../../web/fields.js"),
        include_str!("../../web/answer.js"),
        include_str!("../../web/dialogs.js"),
        include_str!("../../web/main.js"),
    ]);
    let mut assets = Assets::with_charts(include_str!("../../web/workbench.css"), script);
    assets.policy += "; connect-src 'self'";
    assets.around("Bottomwell workbench", &body)
}

/// Some changes as a table. With `files`, one for each change, it says where each is written. `diff` is folded under it.
pub(crate) fn changes_html(changes: &[NamedChange], files: &[String], diff: &str) -> String {
    let page = html! {
        @if !changes.is_empty() { table.edits {
            caption { (counted(changes.len(), "change")) }
            thead { tr { td { "Name" } td { "Old" } td { "New" } @if !files.is_empty() { td { "File" } } } }
            tbody { @for (nth, change) in changes.iter().enumerate() {
                @let [name, old, new] = change.cells();
                tr { th title=(change.key) { (name) } td { (old) } td { strong { (new) } } @if let Some(file) = files.get(nth) { td { (file) } } }
            } }
        } }
        @if !diff.is_empty() { details.fold { summary { "The lines that change" } pre { (diff) } } }
    };
    page.into_string()
}

/// Some levers as a table. Each comes with the name of its check, and has a button that takes it.
pub(crate) fn levers_html(levers: &[(String, [String; 3])]) -> String {
    let page = html! {
        @if !levers.is_empty() { table.edits.levers {
            thead { tr { td { "Change" } td { "Gives" } td { "Breaks" } td {} } }
            tbody { @for (nth, (check, [change, gives, breaks])) in levers.iter().enumerate() {
                @if nth == 0 || levers[nth - 1].0 != *check { tr { th colspan="4" { (check) } } }
                tr {
                    td { (change) } td { (gives) } td { (breaks) }
                    td { button type="button" data-offer=(nth) aria-label={ "Take: " (change) } { "Take" } }
                }
            } }
        } }
    };
    page.into_string()
}
