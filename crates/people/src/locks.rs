//! A replay, piece by piece.

use std::ops::ControlFlow;

use bottomwell_bots::{Ranked, View};
use bottomwell_core::{Event, Game, Input, Placement};
use bottomwell_replay::Replay;

/// One piece, from its spawn to its lock.
pub(crate) struct Lock<'a> {
    /// What the player saw when it appeared. None if it locked in that same instant, or was armed.
    pub(crate) view: Option<View<'a>>,
    pub(crate) at: Placement,
    pub(crate) time: u64,
    pub(crate) keys: &'a [(u64, Input)],
}

impl Lock<'_> {
    /// Whether a move leaves the same cells.
    pub(crate) fn is(&self, other: &Ranked) -> bool {
        let cells = self.at.cells();
        other.at.piece == self.at.piece && other.at.cells().iter().all(|cell| cells.contains(cell))
    }
}

pub(crate) fn each_lock(replay: &Replay, mut visit: impl FnMut(&Lock<'_>)) {
    let mut at_spawn: Option<Game> = None;
    let mut unused = replay.inputs();
    let _ = replay.watch(|game, events| {
        for event in events {
            let &Event::Locked { at, .. } = event else { continue };
            let is_armed = events.iter().any(|event| matches!(event, Event::ToolUsed { .. }));
            let before = at_spawn.take().filter(|_| !is_armed);
            let (keys, rest) = unused.split_at(unused.partition_point(|(time, _)| *time <= game.now()));
            let spawned = before.as_ref().map_or(game.now(), Game::now);
            let keys = &keys[keys.partition_point(|(time, _)| *time < spawned)..];
            visit(&Lock { view: before.as_ref().and_then(View::of), at, time: game.now(), keys });
            unused = rest;
        }
        if at_spawn.is_none() && game.piece().is_some() {
            at_spawn = Some(game.clone());
        }
        ControlFlow::<()>::Continue(())
    });
}
