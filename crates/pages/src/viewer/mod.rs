//! The replay viewer. The page only draws frames that the core made.

mod film;

use bottomwell_replay::Replay;
use maud::{Markup, html};
use serde_json::Value as Json;

pub use self::film::{Showing, film};
use crate::{
    shell::{data_element, shell},
    well::well,
};

/// A player for some films, with a button for each if there are several. Its controls come first, so
/// that they stay where they are whatever is told under them.
pub fn player(id: &str, films: &[Json]) -> Markup {
    html! {
        div.viewer id=(id) tabindex="0" aria-label="Replay viewer" {
            (data_element(&films.into()))
            div.films hidden[films.len() < 2] {
                @for (i, film) in films.iter().enumerate() {
                    button type="button" data-film=(i) { (film["title"].as_str().unwrap_or_default()) }
                }
            }
            div.stage {
                (controls())
                (well(&html! {}))
                div.now {
                    div { h5 {} ul.sentences aria-live="polite" {} }
                    div.instant hidden { h5 { "As it locked" } div.cells {} }
                }
                div.history {
                    label { input.routine type="checkbox"; " Also list holds and new rows" }
                    ol.log aria-label="Events" {}
                }
            }
            p.note.about {}
            ul.meanings {}
            details.effects { summary { "What this run’s skills and buffs do" } ul {} }
            p.note {
                "Marks: " span.mark.clear {} " a clear, " span.mark.wall {} " a wall event, "
                span.mark.broken {} " a wall broken, " span.mark.tool {} " a tool, "
                span.mark.hazard {} " a hazard, " span.mark.biome {} " a biome. "
                "Keys: Space plays; ← → step a lock, or with Shift a move; [ ] step a wall event; + − change speed. "
                "The page’s address keeps the lock."
            }
        }
    }
}

fn controls() -> Markup {
    html! {
        div.controls {
            button type="button" data-act="back" title="Previous lock (Left)" { "‹ Lock" }
            button.primary type="button" data-act="play" title="Play or pause (Space)" { "Play" }
            button type="button" data-act="on" title="Next lock (Right)" { "Lock ›" }
            select.speed aria-label="Speed" {
                @for speed in ["0.25", "0.5", "1", "2", "4", "8"] { option value=(speed) selected[speed == "1"] { (speed) "×" } }
            }
            button type="button" data-act="wall" title="Next wall event (])" { "Next wall event" }
            label { "Go to lock " input.lock type="number" min="0"; }
            div.timeline { div.marks {} input.scrub type="range" min="0" value="0" step="1" aria-label="Time"; }
            p.absent.warning role="alert" hidden {}
        }
    }
}

/// A page that plays some locks of one replay, under some warnings about it.
pub fn viewer_html(replay: &Replay, title: &str, warnings: &[String], showing: &Showing) -> String {
    let body = html! {
        header.brief { p.brand { "Bottomwell replay" } h1 { (title) } }
        main.alone {
            @for warning in warnings { p.warning role="alert" { (warning) } }
            (player("replay", &[film(replay, title, showing)]))
        }
    };
    shell(title, &body)
}
