//! What every page has around its body: its styles, its scripts and its policy.

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(crate) const NO_REQUESTS: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Every page that Bottomwell has ever written has this in it.
pub const PAGE_MARK: &str = r#"<p class="brand">Bottomwell "#;

pub(crate) fn shell(title: &str, body: &Markup) -> String {
    shell_with(
        title,
        body,
        NO_REQUESTS,
        [include_str!("../web/viewer.css"), include_str!("../web/viewer.js")],
    )
}

/// A page with the styles and the script of charts, and a `style` and a `script` of its own.
pub(crate) fn shell_with(title: &str, body: &Markup, policy: &str, [style, script]: [&str; 2]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("../web/page.css"))) (PreEscaped(style)) }
            }
            body {
                (body)
                div #tip role="tooltip" aria-live="polite" hidden {}
                script type="module" { (PreEscaped(include_str!("../web/page.js"))) }
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    page.into_string()
}
