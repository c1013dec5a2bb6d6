//! A game as the data that `viewer.js` describes as a `Film`.

use std::ops::{ControlFlow, RangeInclusive};

use bottomwell_core::{End, Game};
use bottomwell_frontend::{Backdrop, Narrator, Payslip, Scene, Story};
use bottomwell_replay::Replay;
use serde_json::{Map, Value as Json, json};

/// A piece that is only waggled could fill a page with frames, so its later moves are left out.
const FRAMES_A_LOCK: usize = 40;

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
    pub const MAX_LOCKS: u64 = 5000;
}

impl Default for Showing {
    fn default() -> Self {
        Self { locks: 1..=Self::MAX_LOCKS, at: None }
    }
}

#[derive(Default)]
struct FrameRecorder {
    /// Each has the keys in which its scene differs from the one before, and any `stories`.
    frames: Vec<Map<String, Json>>,
    latest_scene: Map<String, Json>,
    frames_of_lock: usize,
    has_skipped: bool,
    locks: u64,
    /// How it ended, if it has.
    payslip: Option<Payslip>,
}

impl FrameRecorder {
    fn add(&mut self, game: &Game, mut stories: Vec<Story>) {
        self.frames_of_lock = if stories.is_empty() { self.frames_of_lock + 1 } else { 0 };
        if self.frames_of_lock > FRAMES_A_LOCK && game.end().is_none() {
            self.has_skipped = true;
            return;
        }
        self.locks = game.stats().pieces;
        self.payslip = game.end().map(|_| Payslip::of(game));
        let Json::Object(scene) = json!(Scene::of(game)) else { return };
        let changed = scene.iter().filter(|&(key, value)| self.latest_scene.get(key) != Some(value));
        let mut frame: Map<_, _> = changed.map(|(key, value)| (key.clone(), value.clone())).collect();
        self.latest_scene = scene;
        stories.retain(|story| !story.told.is_empty());
        if !stories.is_empty() && !self.frames.is_empty() {
            frame.insert("stories".into(), json!(stories));
        }
        self.frames.push(frame);
    }
}

/// Some locks of a game, as the data that a [`player`](crate::player) plays.
pub fn film(replay: &Replay, title: &str, showing: &Showing) -> Json {
    let first = *showing.locks.start();
    let mut recorder = FrameRecorder::default();
    let mut backdrop = None;
    let _ = replay.watch_with(&mut Narrator::default(), |game, narrator| {
        backdrop.get_or_insert_with(|| Backdrop::of(game));
        let stories = narrator.take_stories();
        let lock = game.stats().pieces;
        if lock > *showing.locks.end() && !recorder.frames.is_empty() {
            return ControlFlow::Break(());
        }
        // A recording that was cut short did not end there.
        let is_cut_here = game.end() == Some(End::Stopped) && replay.note("cut").is_some();
        if lock.saturating_add(1) >= first && !is_cut_here {
            recorder.add(game, stories);
        }
        ControlFlow::Continue(())
    });

    let FrameRecorder { locks, payslip, has_skipped, frames, .. } = recorder;
    let mut note = match (payslip.as_ref().map(end_in_words), first) {
        (Some(end), ..=1) => end,
        (Some(end), _) => format!("This is the game from lock {first} on. {end}"),
        (None, ..=1) => format!("This is only the start of a longer game: its first {locks} locks."),
        (None, _) => format!("This is only a part of a longer game: locks {first} to {locks}."),
    };
    if has_skipped {
        note += &format!(" Only the first {FRAMES_A_LOCK} moves of a piece are shown.");
    }
    let mut film = json!({
        "title": title,
        "note": format!("Seed {}. {note}", replay.setup().seed()),
        "opensAt": showing.at,
        "backdrop": backdrop,
    });
    film["frames"] = frames.into();
    film
}

/// How a game ends, and where its money comes from.
fn end_in_words(Payslip { ending, items, total, .. }: &Payslip) -> String {
    let paid =
        items.iter().filter(|(_, money)| money != "0").map(|(source, money)| format!(" {source}: {money}."));
    format!("How it ends: {}. It pays {total}.{}", ending.to_lowercase(), paid.collect::<String>())
}
