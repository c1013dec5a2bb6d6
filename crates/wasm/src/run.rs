//! The run that is being played.

use bottomwell_core::{Controls, Game, KeyRepeat, Setup};
use bottomwell_replay::{Replay, Tape};
use bottomwell_scene::{Narrator, Scene, Story};
use serde::Serialize;

use crate::stored::StoredRun;

pub(crate) struct Run {
    pub(crate) game: Game,
    pub(crate) controls: Controls,
    listeners: (Tape, Narrator),
}

/// How a run stands, and what has happened since the frame before.
#[derive(Serialize)]
pub(crate) struct Frame {
    scene: Scene,
    stories: Vec<Story>,
}

impl Run {
    /// A run at its beginning, paused.
    pub(crate) fn new(setup: Setup) -> Self {
        let mut listeners = Default::default();
        let game = Game::new_with(setup, &mut listeners);
        Self { controls: paused_controls(&game), game, listeners }
    }

    /// A run where it was stored, paused.
    pub(crate) fn restored(setup: Setup, stored: &StoredRun) -> Result<Self, String> {
        let Self { mut game, mut listeners, .. } = Self::new(setup);
        for &(at, input) in &stored.inputs {
            game.apply_with(at, input, &mut listeners).map_err(|why| why.to_string())?;
        }
        game.advance_with(stored.end_ms, &mut listeners).map_err(|why| why.to_string())?;
        listeners.1.take_stories();
        Ok(Self { controls: paused_controls(&game), game, listeners })
    }

    pub(crate) fn frame(&mut self, now: u64) -> Frame {
        self.controls.update(now, &mut self.game, &mut self.listeners);
        Frame { scene: Scene::of(&self.game), stories: self.listeners.1.take_stories() }
    }

    pub(crate) fn stop(&mut self) {
        self.game.stop_with(&mut self.listeners);
    }

    pub(crate) fn stored(&self, number: usize) -> StoredRun {
        let inputs = self.listeners.0.inputs().into();
        StoredRun { number, inputs, end_ms: self.game.now(), bought: Vec::new(), pause_ms: 0 }
    }

    pub(crate) fn replay(&self) -> Replay {
        self.listeners.0.so_far(&self.game)
    }
}

fn paused_controls(game: &Game) -> Controls {
    let mut controls = Controls::new(game, 0, KeyRepeat::default());
    controls.pause(0);
    controls
}
