//! The replay viewer. The page only draws frames that the core made here.

use std::ops::ControlFlow;

use bottomwell_core::{Board, Cell, Event, Game, Orientation, Piece, Placement, Tone};
use bottomwell_replay::{Replay, describe};
use maud::{Markup, PreEscaped, html};
use serde_json::{Value as Json, json};

use crate::{chart::hex, page::shell};

/// How much of a game a page of its own shows.
const MOST_LOCKS: u64 = 5000;
/// A piece that is only waggled could fill a page with frames.
const FRAMES_A_LOCK: usize = 40;

/// Values that frames refer to by index, each stored only when it differs from the one before.
#[derive(Default)]
struct Series(Vec<Json>);

impl Series {
    fn index(&mut self, value: Json) -> usize {
        if self.0.last() != Some(&value) {
            self.0.push(value);
        }
        self.0.len() - 1
    }
}

fn cells(at: Option<Placement>) -> Vec<i32> {
    at.into_iter()
        .flat_map(Placement::cells)
        .map(|(x, y)| i32::from(y) * Board::WIDTH as i32 + i32::from(x))
        .collect()
}

fn hud(game: &Game) -> Json {
    let tone = |tone| match tone {
        Tone::Warning => "warning",
        Tone::Bad => "bad",
        Tone::Good => "good",
        _ => "plain",
    };
    let health = game.active_wall().map(|(wall, state)| state.hp() as f64 / wall.hp as f64);
    json!([
        health,
        game.hud()
            .lines()
            .iter()
            .map(|line| json!([line.text, tone(line.tone), line.cue]))
            .collect::<Vec<_>>()
    ])
}

/// A game as the data that `viewer.js` describes as a `Film`.
pub(crate) fn film(replay: &Replay, title: &str, most_locks: u64) -> Json {
    let [mut boards, mut huds, mut scenes]: [Series; 3] = Default::default();
    let mut frames = Vec::new();
    let mut marks = Vec::new();
    let mut locks = 0;
    let mut end = None;
    let _ = replay.watch(|game, events| {
        let stats = game.stats();
        let board = game.board();
        let board = boards
            .index((0..board.stack_height().into()).map(|y| board.row_text(y)).collect::<String>().into());
        let held = game.held().map(|piece| piece.to_string());
        let queue: String = game.queue().map(Piece::symbol).collect();
        let totals = [stats.score, stats.lines, stats.ore, stats.coins, game.payout().total()]
            .map(|total| total.to_string());
        let scene = scenes.index(json!([board, huds.index(hud(game)), held, queue, stats.pieces, totals]));
        frames.push(json!([
            game.now(),
            scene,
            game.piece().map(|at| at.piece.to_string()),
            cells(game.piece()),
            cells(game.ghost())
        ]));
        for event in events {
            let kind = match event {
                Event::Cleared { .. } => "clear",
                Event::WallBroken { .. } => "broken",
                Event::ToolUsed { .. }
                | Event::Cracked { .. }
                | Event::Burnt { .. }
                | Event::Exploded { .. } => "dig",
                _ if event.wall().is_some() => "wall",
                _ => continue,
            };
            marks.push(json!([frames.len() - 1, kind, describe(event, game.setup().rules())]));
        }
        locks = stats.pieces;
        end = game.end();
        let enough = locks >= most_locks || frames.len() > most_locks as usize * FRAMES_A_LOCK;
        if enough && end.is_none() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let ending = match (end, replay.note("cut")) {
        (Some(end), None) => format!("The run ends as {end}."),
        _ => format!("This is only the start of a longer game: its first {locks} locks."),
    };
    let setup = replay.setup();
    let color = |cell: &Cell| (cell.symbol().to_string(), hex(cell.color()));
    let shape = |piece: &Piece| (piece.to_string(), json!(piece.cells(Orientation::Spawn)));
    json!({
        "title": title,
        "note": format!("Seed {}. {ending}", setup.seed()),
        "height": setup.height(),
        "deadline": setup.deadline(),
        "effects": setup.active_effects().map(|effect| effect.to_string()).collect::<Vec<_>>(),
        "colors": Cell::ALL.iter().map(color).collect::<Json>(),
        "shapes": Piece::ALL.iter().map(shape).collect::<Json>(),
        "boards": boards.0, "huds": huds.0, "scenes": scenes.0, "frames": frames, "marks": marks,
    })
}

/// A player for some films, with a button for each if there are several.
pub(crate) fn player(id: &str, films: &[Json]) -> Markup {
    // With no `<` in it, nothing in the data can end the script element.
    let data = Json::from(films).to_string().replace('<', "\\u003c");
    html! {
        div.viewer id=(id) tabindex="0" aria-label="Replay viewer" {
            script type="application/json" { (PreEscaped(data)) }
            div.films hidden[films.len() < 2] {
                @for (i, film) in films.iter().enumerate() {
                    button type="button" data-film=(i) { (film["title"].as_str().unwrap_or_default()) }
                }
            }
            div.stage {
                div.tray { h5 { "Hold" } div.hold {} }
                div.well role="img" aria-label="The board" {}
                div.tray { h5 { "Next" } div.queue {} }
                div.status {
                    dl.totals {}
                    div.health hidden { div {} }
                    ul.hud {}
                    ul.effects {}
                }
            }
            div.timeline {
                div.marks {}
                input.scrub type="range" min="0" value="0" step="1" aria-label="Time";
            }
            div.controls {
                button type="button" data-act="back" title="Previous lock (Left)" { "‹ Lock" }
                button.primary type="button" data-act="play" title="Play or pause (Space)" { "Play" }
                button type="button" data-act="on" title="Next lock (Right)" { "Lock ›" }
                select.speed aria-label="Speed" {
                    @for speed in ["0.25", "0.5", "1", "2", "4", "8"] {
                        option value=(speed) selected[speed == "1"] { (speed) "×" }
                    }
                }
                output.clock {}
            }
            p.note.about {}
            p.note {
                "Marks: " span.mark.clear {} " a clear, " span.mark.wall {} " a wall event, "
                span.mark.broken {} " a wall broken, " span.mark.dig {} " a tool or a hazard. "
                "Keys: Space plays; ← → step a lock, or with Shift a move; ↑ ↓ change speed; "
                "Page Up and Page Down jump 5 s; Home and End."
            }
        }
    }
}

/// A page that plays one replay, under some warnings about it.
pub fn viewer_html(replay: &Replay, title: &str, warnings: &[String]) -> String {
    let body = html! {
        header { p.brand { "Bottomwell replay" } h1 { (title) } }
        main.alone {
            @for warning in warnings { pre.warning role="alert" { (warning) } }
            (player("replay", &[film(replay, title, MOST_LOCKS)]))
        }
    };
    shell(title, &body)
}
