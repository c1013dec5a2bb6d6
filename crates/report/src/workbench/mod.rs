//! The workbench's page, and the parts of it that change.

mod numbers;
mod panel;

use maud::html;
pub use numbers::numbers_html;
pub use panel::{Panel, panel};

use crate::shell::Assets;

/// The latest run of a career from which the design can be played.
pub const LATEST_STAGE: u64 = 200;

/// The page, which asks its server for all that it shows.
pub fn workbench_html() -> String {
    let body = html! {
        header.bar {
            div { p.brand { "Bottomwell workbench" } h1 #title {} }
            label { "Player " select #player { option value="" { "the plan’s own" } } }
            button #play type="button" { "Play…" }
            button #price type="button" { "Price…" }
            button #tune type="button" { "Tune" }
            a.button #report download="report.html" { "Report" }
            button #command type="button" { "Command" }
            button.primary #save type="button" disabled { "Save…" }
        }
        p #lost role="alert" hidden {
            "The server is not answering, so nothing here is up to date. Your edits are kept in this tab; "
            "Command shows them. If it was stopped, start it again and open the new address."
        }
        main.bench {
            section.numbers aria-label="The numbers" {
                div.find {
                    input #find type="search" placeholder="Find a number" aria-label="Find a number";
                    label { input #only-changed type="checkbox"; " changed " span #count {} }
                }
                p.note #sources {}
                div #orphans {}
                div #numbers {}
            }
            section.result aria-label="The answer" tabindex="0" {
                p #status role="status" {}
                pre #problem hidden {}
                div #answer {}
            }
        }
        dialog #dialog aria-labelledby="heading" {
            h2 #heading {}
            label #pace hidden { "A purchase every " input #every type="number" value="2" min="0.1" max="1000" step="any";
                " " select #every-unit aria-label="Unit" { option value="min" { "minutes" } option value="runs" { "runs" } } }
            div #stage hidden {
                label { "Start from run " input #stage-run type="number" value="1" min="1" max=(LATEST_STAGE) required; }
                p.note {
                    "You play the design with your edits, in a new tab. From a later run than the first, you have the skills, "
                    "the broken walls and the money of a typical modelled career at that point."
                }
            }
            progress #progress hidden {}
            pre #details tabindex="0" {}
            div.actions { button #dismiss type="button" { "Close" } button.primary #confirm type="button" {} }
        }
    };
    let script = include_str!("../../web/workbench.js").into();
    let mut assets = Assets::with_charts(include_str!("../../web/workbench.css"), script);
    assets.policy += "; connect-src 'self'";
    assets.around("Bottomwell workbench", &body)
}
