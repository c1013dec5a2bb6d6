//! The run that is being played.

use bottomwell_core::{Controls, Game, Input, KeyRepeat, Setup, TimeError};
use bottomwell_replay::{Replay, Tape};
use serde::Serialize;

use crate::{Narrator, Scene, Story};

/// A game at a person's keys, which is taped and narrated.
pub struct LiveRun {
    /// Its keys and its clock.
    pub controls: Controls,
    game: Game,
    listeners: (Tape, Narrator),
}

/// How a run stands, and what has happened since the frame before.
#[derive(Serialize)]
pub struct Frame {
    scene: Scene,
    stories: Vec<Story>,
}

impl LiveRun {
    /// A run at its beginning, paused.
    pub fn new(setup: Setup) -> Self {
        let mut listeners = Default::default();
        let game = Game::new_with(setup, &mut listeners);
        Self { controls: paused_controls(&game), game, listeners }
    }

    /// A run that has had these inputs and has come to `now_ms`, paused.
    pub fn restored(setup: Setup, inputs: &[(u64, Input)], now_ms: u64) -> Result<Self, TimeError> {
        let Self { mut game, mut listeners, .. } = Self::new(setup);
        for &(at, input) in inputs {
            game.apply_with(at, input, &mut listeners)?;
        }
        game.advance_with(now_ms, &mut listeners)?;
        listeners.1.take_stories();
        Ok(Self { controls: paused_controls(&game), game, listeners })
    }

    /// Its game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Its inputs so far.
    pub fn inputs(&self) -> &[(u64, Input)] {
        self.listeners.0.inputs()
    }

    /// Plays on to a time on the front end's clock.
    pub fn play_to(&mut self, now: u64) -> Frame {
        self.controls.update(now, &mut self.game, &mut self.listeners);
        Frame { scene: Scene::of(&self.game), stories: self.listeners.1.take_stories() }
    }

    /// Ends it early, unless it has ended.
    pub fn stop(&mut self) {
        self.game.stop_with(&mut self.listeners);
    }

    pub(super) fn replay(&self) -> Replay {
        self.listeners.0.so_far(&self.game)
    }
}

fn paused_controls(game: &Game) -> Controls {
    let mut controls = Controls::new(game, 0, KeyRepeat::default());
    controls.pause(0);
    controls
}
