//! The markup and the colours of the well, which `well.js` draws into.

use bottomwell_core::{Cell, Piece, Tool};
use bottomwell_document::capitalised;
use maud::{Markup, html};

/// What a page needs to draw a well, in this order.
pub(crate) const SCRIPTS: [&str; 2] = [include_str!("../web/dom.js"), include_str!("../web/well.js")];

/// A colour as CSS spells it.
pub fn hex(rgb: [u8; 3]) -> String {
    format!("#{}", rgb.map(|channel| format!("{channel:02x}")).concat())
}

pub(crate) fn styles() -> String {
    let mut css = format!(":root {{ --earth: {}; }}\n", hex(Cell::Garbage.color()));
    for cell in Cell::ALL {
        css += &format!("[data-cell=\"{}\"] {{ --color: {}; }}\n", cell.symbol(), hex(cell.color()));
    }
    for piece in Piece::ALL {
        css += &format!("[data-piece=\"{piece}\"] {{ --piece: {}; }}\n", hex(Cell::from(piece).color()));
    }
    css + include_str!("../web/well.css")
}

/// The well, with whatever a page has to say `beside` it.
pub(crate) fn well(beside: &Markup) -> Markup {
    let total = |name: &str, is_of_earth: bool| {
        html! { div data-earth[is_of_earth] { dt { (capitalised(name)) } dd class=(name) {} } }
    };
    html! {
        div.well-box { div.pit {
            div.rock {}
            div.hourglass { div {} span {} }
            div.side.left {
                div.hold data-input="hold" { h5 { "Hold" } div {} }
                @for tool in Tool::ALL { div.tool data-input=(tool) hidden { (capitalised(tool.name())) small {} } }
                dl.totals {
                    div.purse hidden { dt { "Purse" } dd {} }
                    (total("money", false)) (total("score", false)) (total("lines", false))
                    (total("ore", true)) (total("coins", true))
                }
                (beside)
            }
            div.shaft {
                div.cells role="img" aria-label="The board" {}
                div.flashes {}
                ul.callouts {}
                p.ending hidden {}
            }
            div.side.right {
                div.queue { h5 { "Next" } div {} }
                div.depth data-earth { h5 { "Depth" } strong {} small {} div.gauge {} }
            }
            div.slab { strong {} div.health { div {} span {} } p {} ul.blows {} }
        } }
    }
}
