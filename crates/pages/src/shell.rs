//! What every page has around its body: its styles, its scripts and its policy.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value as Json;

use crate::well;

pub(crate) const NO_REQUESTS: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Every page that Bottomwell has ever written has this in it.
pub const PAGE_MARK: &str = r#"<p class="brand">Bottomwell "#;

/// What a page has besides its title and its body.
pub struct Assets {
    /// Its content security policy.
    pub policy: String,
    pub(crate) styles: String,
    /// Each is a module of its own.
    pub(crate) scripts: Vec<String>,
}

impl Assets {
    /// The styles and the script of charts and tables, and then some of a page's own.
    pub fn with_charts(style: &str, script: String) -> Self {
        Self {
            policy: NO_REQUESTS.into(),
            styles: [include_str!("../web/page.css"), style].concat(),
            scripts: vec![include_str!("../web/page.js").into(), script],
        }
    }

    /// The whole page.
    pub fn around(&self, title: &str, body: &Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(self.policy);
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (PreEscaped(&self.styles)) }
                }
                body {
                    (body)
                    div #tip role="tooltip" aria-live="polite" hidden {}
                    @for script in &self.scripts { script type="module" { (PreEscaped(script)) } }
                }
            }
        };
        page.into_string()
    }
}

/// A page that can show charts and replays.
pub fn shell(title: &str, body: &Markup) -> String {
    let styles = well::styles() + include_str!("../web/viewer.css");
    Assets::with_charts(&styles, bundle(well::SCRIPTS.into_iter().chain([include_str!("../web/viewer.js")])))
        .around(title, body)
}

/// Several modules as one. Each must come after those that it imports from, and have each import on one line.
pub fn bundle<'a>(modules: impl IntoIterator<Item = &'a str>) -> String {
    let lines = modules.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Data for a page's script to read.
pub(crate) fn data_element(data: &Json) -> Markup {
    // With no `<` in it, nothing in the data can end the element.
    html! { script type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) } }
}
