//! How the game is controlled. `keys.js` has the keys, and fills them in.

use maud::{Markup, html};

pub(super) fn touch_help() -> Markup {
    html! {
        p.for-touch {
            span { "The arrows move the piece, and keep moving it while you press them. ↺ and ↻ turn it, and Drop lands it at once. " }
            span.hold { "Hold keeps it for later. " }
            span.drill { "Tap Drill, beside the well, to make the piece a drill. " }
            span.bomb { "Tap Bomb, beside the well, to make the piece a bomb." }
        }
    }
}

/// The buttons that open the player's settings.
pub(super) fn settings() -> Markup {
    html! {
        button.lesser.set-keys.for-keys type="button" { "Set your keys" }
        button.lesser.sound-switch type="button" {}
    }
}

pub(super) fn keyboard_dialog() -> Markup {
    let repeats =
        ["Left and right first repeat after", "and then once every", "Falling faster repeats every"];
    html! {
        dialog.card #keyboard aria-label="Your keys" {
            h2 { "Your keys" }
            div.slots {}
            h3 { "Held keys, in milliseconds" }
            div.repeats { @for repeat in repeats { label { (repeat) input type="number" min="1"; } } }
            p role="status" {}
            div.buttons {
                button #usual-keys type="button" { "Back to the usual" }
                button.primary #keys-done type="button" { "Done" }
            }
        }
    }
}

/// The buttons of a touch screen, some for each thumb.
pub(super) fn pads() -> Markup {
    let pad = |input: &str, label: &str, face: &str| {
        html! { div data-input=(input) role="button" aria-label=(label) { (face) } }
    };
    html! {
        div.pad.left {
            (pad("left", "Left", "←")) (pad("right", "Right", "→"))
            (pad("hold", "Hold", "Hold")) (pad("soft_drop", "Fall faster", "↓"))
        }
        div.pad.right {
            (pad("ccw", "Turn back", "↺")) (pad("cw", "Turn", "↻")) (pad("hard_drop", "Drop", "Drop"))
        }
    }
}
