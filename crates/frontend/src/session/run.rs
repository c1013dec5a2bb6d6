//! The run that is being played.

use bottomwell_core::{Controls, Game, Input, KeyRepeat, Setup, SkillTree, TimeError};
use bottomwell_replay::{Replay, Tape};
use serde::Serialize;

use crate::{Lesson, Narrator, Scene, Story, scene::Credit};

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
    lessons: Vec<Lesson>,
}

impl LiveRun {
    /// A run at its beginning, paused. The `tree` has the names of its skills.
    pub fn new(setup: Setup, tree: &SkillTree) -> Self {
        let mut listeners = (Tape::default(), Narrator::giving(Credit::all_of(&setup, tree)));
        let game = Game::new_with(setup, &mut listeners);
        Self { controls: paused_controls(&game), game, listeners }
    }

    /// A new run once it has had these inputs and has come to `now_ms`, paused.
    pub fn restored(self, inputs: &[(u64, Input)], now_ms: u64) -> Result<Self, TimeError> {
        let Self { mut game, mut listeners, .. } = self;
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

    /// Whether anything has happened in it.
    pub fn has_begun(&self) -> bool {
        self.game.now() > 0 || !self.inputs().is_empty()
    }

    /// Each of its modifiers, with the skills that give it.
    pub fn skills(&self) -> Vec<String> {
        self.listeners.1.credits.iter().map(Credit::promise).collect()
    }

    /// What they have done.
    pub(super) fn skills_at_work(&self) -> Vec<String> {
        self.listeners.1.credits.iter().filter_map(Credit::record).collect()
    }

    /// Starts its clock, with no key down, at a time on the front end's own.
    pub fn resume(&mut self, now: u64, repeat: KeyRepeat) {
        self.controls = Controls::new(&self.game, now, repeat);
    }

    /// Plays on to a time on the front end's clock.
    pub fn play_to(&mut self, now: u64) -> Frame {
        self.controls.update(now, &mut self.game, &mut self.listeners);
        let stories = self.listeners.1.take_stories();
        Frame { scene: Scene::of(&self.game), stories, lessons: Lesson::all_of(&self.game) }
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
