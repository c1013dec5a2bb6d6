//! How the game is controlled. `inputs.js` gives the keys their meanings.

use maud::{Markup, html};

/// Some keys, what they do, and what a run must have for them to do it.
const KEYS: [(&[&str], &str, Option<&str>); 11] = [
    (&["←", "→"], "Move", None),
    (&["↑", "X"], "Turn", None),
    (&["↓"], "Fall faster", None),
    (&["Z"], "Turn back", None),
    (&["Space"], "Drop", None),
    (&["A"], "Half turn", None),
    (&["C"], "Hold for later", Some("hold")),
    (&["D"], "Arm a drill, or disarm it", Some("drill")),
    (&["B"], "Arm a bomb, or disarm it", Some("bomb")),
    (&["P"], "Pause", None),
    (&["M"], "Sound on or off", None),
];

pub(super) fn keys() -> Markup {
    html! {
        dl.keys { @for (keys, meaning, needs) in KEYS {
            div data-needs=[needs] { dt { @for key in keys { " " kbd { (key) } } } dd { (meaning) } }
        } }
    }
}

pub(super) fn touch_help() -> Markup {
    html! {
        p.for-touch {
            "The arrows move the piece, and keep moving it while you press them. ↺ and ↻ turn it, and Drop lands it at once. "
            span data-needs="hold" { "Hold keeps it for later. " }
            span data-needs="drill" { "Tap Drill, beside the well, to arm it with a drill. " }
            span data-needs="bomb" { "Tap Bomb, beside the well, to arm it with a bomb." }
        }
    }
}

/// The buttons of a touch screen, some for each thumb.
pub(super) fn pads() -> Markup {
    let pad = |input: &str, label: &str, face: &str| {
        let needs = (input == "hold").then_some(input);
        html! { div data-input=(input) data-needs=[needs] role="button" aria-label=(label) { (face) } }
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
