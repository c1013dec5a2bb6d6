//! A game as the data that `viewer.js` describes as a `Frames`.

use std::ops::{ControlFlow, RangeInclusive};

use bottomwell_core::{
    Board, Cell, End, Event, Game, Hud, Orientation, Piece, Placement, Tone, WallHud, WallStatus,
};
use bottomwell_replay::{Replay, describe};
use serde_json::{Value as Json, json};

use crate::chart::hex;

/// A piece that is only waggled could fill a page with frames, so its later moves are left out.
const FRAMES_A_LOCK: usize = 40;
/// How long play stands still to show each thing, in milliseconds.
const ON_FULL_ROWS: u64 = 220;
const ON_A_HIT: u64 = 450;
const ON_A_BREAK: u64 = 1100;

/// Which part of a game a page holds, and where it opens.
#[derive(Clone, Debug)]
pub struct Showing {
    /// From 1.
    pub locks: RangeInclusive<u64>,
    /// A lock, or one past the last for the end.
    pub at: Option<u64>,
}

impl Showing {
    /// A page holds no more locks than this.
    pub const MOST_LOCKS: u64 = 5000;
}

impl Default for Showing {
    fn default() -> Self {
        Self { locks: 1..=Self::MOST_LOCKS, at: None }
    }
}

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

#[derive(Default)]
struct FrameRecorder {
    boards: Series,
    huds: Series,
    scenes: Series,
    frames: Vec<Json>,
    marks: Vec<Json>,
    /// Each biome's name, with the depth at which it was first seen.
    biomes: Vec<(String, u64)>,
    /// The board of the last frame, as its cells' symbols from the bottom up.
    board: Vec<u8>,
    frames_of_lock: usize,
    has_skipped: bool,
}

pub(crate) fn film(replay: &Replay, title: &str, showing: &Showing) -> Json {
    let mut recorder = FrameRecorder::default();
    let mut last = None;
    let _ = replay.watch(|game, events| {
        let lock = game.stats().pieces;
        if lock > *showing.locks.end() {
            return ControlFlow::Break(());
        }
        if lock.saturating_add(1) >= *showing.locks.start() {
            recorder.add_frame(game, if recorder.frames.is_empty() { &[] } else { events });
            last = Some((lock, game.end(), game.stats().max_depth));
        }
        ControlFlow::Continue(())
    });

    let (locks, end, depth) = last.unwrap_or_default();
    let first = *showing.locks.start();
    let end = if replay.note("cut").is_some() { None } else { end };
    let mut note = match (end, first) {
        (Some(end), ..=1) => format!("How it ends: {}.", ending(end).to_lowercase()),
        (Some(end), _) => {
            format!("This is the game from lock {first} on. How it ends: {}.", ending(end).to_lowercase())
        }
        (None, ..=1) => format!("This is only the start of a longer game: its first {locks} locks."),
        (None, _) => format!("This is only a part of a longer game: locks {first} to {locks}."),
    };
    if recorder.has_skipped {
        note += &format!(" Only the first {FRAMES_A_LOCK} moves of a piece are shown.");
    }
    let setup = replay.setup();
    let rules = setup.rules();
    let standing = rules
        .walls
        .iter()
        .filter(|wall| rules.earth.enabled && !setup.loadout().broken_walls.contains(&wall.id));
    let mut walls: Vec<_> = standing.map(|wall| (wall.depth, &wall.name, wall.archetype.name())).collect();
    walls.sort_unstable();
    let beyond = walls.iter().map(|wall| wall.0).find(|&at| at > depth).unwrap_or(depth);
    let deepest = beyond.min(2 * depth + 10).max(10);
    walls.retain(|wall| wall.0 <= deepest);
    let color = |cell: &Cell| (cell.symbol().to_string(), hex(cell.color()));
    let shape = |piece: &Piece| (piece.to_string(), json!(piece.cells(Orientation::Spawn)));
    json!({
        "title": title,
        "note": format!("Seed {}. {note}", setup.seed()),
        "opensAt": showing.at,
        "height": setup.height(),
        "deadline": setup.deadline(),
        "deepest": deepest,
        "walls": walls,
        "biomes": recorder.biomes,
        "effects": setup.active_effects().map(|effect| effect.to_string()).collect::<Vec<_>>(),
        "colors": Cell::ALL.iter().map(color).collect::<Json>(),
        "shapes": Piece::ALL.iter().map(shape).collect::<Json>(),
        "boards": recorder.boards.0, "huds": recorder.huds.0, "scenes": recorder.scenes.0, "frames": recorder.frames, "marks": recorder.marks,
    })
}

impl FrameRecorder {
    fn add_frame(&mut self, game: &Game, events: &[Event]) {
        let locks = events.iter().any(|event| matches!(event, Event::Locked { .. }));
        self.frames_of_lock = if locks { 0 } else { self.frames_of_lock + 1 };
        if self.frames_of_lock > FRAMES_A_LOCK && game.end().is_none() {
            self.has_skipped = true;
            return;
        }
        self.add_frame_of_full_rows(game, events);

        let hud = game.hud();
        let stats = game.stats();
        self.board =
            (0..game.board().height().into()).flat_map(|y| game.board().row_text(y).into_bytes()).collect();
        let board = self.boards.index(board_text(&self.board));
        let totals = [stats.score, stats.lines, stats.ore, stats.coins, game.payout().total()]
            .map(|it| it.to_string());
        let place = json!([game.rows_inserted(), stats.depth, self.biome(&hud)]);
        let held = game.held().map(Piece::symbol);
        let queue: String = game.queue().map(Piece::symbol).collect();
        let scene =
            json!([board, self.huds.index(hud_data(game, &hud)), held, queue, stats.pieces, totals, place]);
        let piece = game.piece().map(|at| at.piece.symbol());
        let mut frame = vec![
            json!(game.now()),
            json!(self.scenes.index(scene)),
            json!(piece),
            json!(cells(game.piece())),
            json!(cells(game.ghost())),
        ];
        frame.extend(moment(game, &hud, locks));
        self.frames.push(frame.into());
        self.mark(game, &hud, events);
    }

    /// The board as it was in the moment between a lock and its clear.
    fn add_frame_of_full_rows(&mut self, game: &Game, events: &[Event]) {
        let mut board = self.board.clone();
        let has_tool = events.iter().any(|event| matches!(event, Event::ToolUsed { .. }));
        for event in events {
            match event {
                Event::Locked { at, .. } if !has_tool => {
                    for cell in cells(Some(*at)) {
                        board[cell as usize] = at.piece.symbol() as u8;
                    }
                }
                Event::Cleared { rows, cells, .. } => {
                    let full: Vec<_> = (0..32).filter(|y| rows >> y & 1 == 1).collect();
                    for (y, row) in full.iter().zip(cells) {
                        board[y * Board::WIDTH..][..Board::WIDTH]
                            .copy_from_slice(&row.map(|cell| cell.symbol() as u8));
                    }
                    let mut scene = self.scenes.0.last().cloned().unwrap_or_default();
                    scene[0] = self.boards.index(board_text(&board)).into();
                    let pause = json!({ "kind": "full", "hold": ON_FULL_ROWS, "rows": full });
                    self.frames.push(json!([game.now(), self.scenes.index(scene), null, [], [], pause]));
                }
                _ => {}
            }
        }
    }

    fn biome(&mut self, hud: &Hud<'_>) -> usize {
        let name = hud.biome.unwrap_or("surface");
        self.biomes.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.biomes.push((name.into(), hud.depth));
            self.biomes.len() - 1
        })
    }

    fn mark(&mut self, game: &Game, hud: &Hud<'_>, events: &[Event]) {
        let rules = game.setup().rules();
        for event in events {
            let name = event.wall().map(|wall| rules.walls[wall].name.as_str()).unwrap_or_default();
            let (kind, text) = match event {
                Event::Cleared { .. } => ("clear", describe(event, rules)),
                Event::WallActivated { .. } => ("wall", Some(format!("reached {name}"))),
                Event::WallAttacked { .. } => ("wall", hud.blow.map(|blow| blow.to_string())),
                Event::WallHealed { hp, .. } => ("wall", Some(format!("{name} healed {hp} HP"))),
                Event::WallTimedOut { penalty, .. } => ("wall", Some(format!("time ran out: {penalty}"))),
                Event::CarryLost { carry, .. } => ("wall", Some(format!("a carry of {carry} was lost"))),
                Event::WallBroken { .. } => ("broken", Some(format!("broke {name}"))),
                Event::ToolUsed { .. }
                | Event::Cracked { .. }
                | Event::Burnt { .. }
                | Event::Exploded { .. } => ("dig", describe(event, rules)),
                Event::Ended { end, .. } if end.is_top_out() => ("dig", Some(ending(*end).into())),
                _ => continue,
            };
            self.marks.push(json!([self.frames.len() - 1, kind, text]));
        }
    }
}

fn board_text(cells: &[u8]) -> Json {
    String::from_utf8_lossy(cells).trim_end_matches('.').into()
}

fn cells(at: Option<Placement>) -> Vec<i32> {
    let index = |(x, y): (i8, i8)| i32::from(y) * Board::WIDTH as i32 + i32::from(x);
    at.into_iter().flat_map(Placement::cells).map(index).collect()
}

fn ending(end: End) -> &'static str {
    match end {
        End::TimeUp => "Time is up",
        End::PieceLimit => "The last piece is played",
        End::BlockOut => "Topped out: the next piece has no room",
        End::LockOut => "Topped out: a piece locked above the well",
        End::Buried => "Topped out: buried by an explosion",
        _ => "The run was stopped",
    }
}

/// What a frame is to dwell on, if anything.
fn moment(game: &Game, hud: &Hud<'_>, locks: bool) -> Option<Json> {
    if let Some(end) = game.end().filter(|end| *end != End::Stopped) {
        let kind = if end.is_top_out() { "topped" } else { "ended" };
        return Some(json!({ "kind": kind, "hold": 0, "text": ending(end) }));
    }
    let blow = if locks { hud.blow? } else { return None };
    Some(match game.walls_broken().next_back() {
        Some(wall) if blow.broke => {
            json!({ "kind": "broken", "hold": ON_A_BREAK, "text": format!("{} breaks", wall.name) })
        }
        _ => {
            json!({ "kind": if blow.tone() == Tone::Good { "hit" } else { "blocked" }, "hold": ON_A_HIT, "text": blow.to_string() })
        }
    })
}

fn hud_data(game: &Game, hud: &Hud<'_>) -> Json {
    let tone = |tone| match tone {
        Tone::Warning => "warning",
        Tone::Bad => "bad",
        Tone::Good => "good",
        _ => "plain",
    };
    let lines: Vec<_> =
        hud.explained().iter().map(|line| json!([line.text, tone(line.tone), line.cue])).collect();
    let below = match (hud.wall, game.next_wall()) {
        (Some(active), _) => slab(active),
        (None, Some(next)) => json!(["ahead", next.name, null, format!("{} down", next.depth - hud.depth)]),
        (None, None) => json!(["none", "", null, ""]),
    };
    json!([below, lines])
}

/// The active wall: its look, its name and HP, the share of that which is left, and its counter.
fn slab(WallHud { wall, hp, status, .. }: WallHud<'_>) -> Json {
    let (look, counter) = match status {
        WallStatus::Regen { grace: 1.., .. } => ("regen", "healing paused".into()),
        WallStatus::Regen { heals, ticks_left, .. } => ("regen", format!("+{heals} HP in {ticks_left}")),
        WallStatus::Timed { penalty: penalty @ 1.., .. } => ("timed sealed", format!("sealed for {penalty}")),
        WallStatus::Timed { timer, .. } => ("timed", format!("timer {timer}")),
        WallStatus::Combo { gate, carry: 0, .. } => ("combo", format!("gate {gate}")),
        WallStatus::Combo { gate, carry, .. } => ("combo", format!("gate {gate}, carry {carry}")),
        _ => ("standard", String::new()),
    };
    json!([look, format!("{} {hp}/{}", wall.name, wall.hp), hp as f64 / wall.hp as f64, counter])
}
