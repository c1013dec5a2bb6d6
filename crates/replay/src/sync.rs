//! The sync test of rollback netcode: a saved and restored game must carry on identically.

use std::ops::ControlFlow;

use bottomwell_core::{End, Event, Game};

use crate::{Divergence, Mismatch, Replay, VerifyError};

impl Replay {
    /// At the start and at every lock, saves the game as JSON, restores it, plays the copy on to the
    /// next lock, and compares its events and state with the original's. Gives the number of restores.
    pub fn sync_test(&self) -> Result<u64, VerifyError> {
        self.sync_test_with(|game| {
            let saved = serde_json::to_string(&game.snapshot()).and_then(|text| serde_json::from_str(&text));
            Game::restore(saved.map_err(|error| error.to_string())?).map_err(|invalid| invalid.to_string())
        })
    }

    fn sync_test_with(&self, round_trip: impl Fn(&Game) -> Result<Game, String>) -> Result<u64, VerifyError> {
        self.check_flawless()?;
        let (mut copy, mut restores) = (None::<Game>, 0);
        let flow = self.watch(|game, events| {
            let fail = |field, recorded: String, played: String| {
                ControlFlow::Break(Divergence::at(
                    game,
                    Some(game.stats().pieces),
                    vec![Mismatch { field, recorded, played }],
                ))
            };
            if let Some(copy) = &mut copy {
                let echoed = follow(copy, game, events);
                if echoed != events {
                    return fail("events after a restore", format!("{events:?}"), format!("{echoed:?}"));
                }
                if game.end().is_none() && !events.iter().any(|event| matches!(event, Event::Locked { .. })) {
                    return ControlFlow::Continue(());
                }
                if copy.snapshot() != game.snapshot() {
                    return fail(
                        "state after a restore",
                        format!("{:?}", game.snapshot()),
                        format!("{:?}", copy.snapshot()),
                    );
                }
            }
            match round_trip(game) {
                Ok(restored) => (copy, restores) = (Some(restored), restores + 1),
                Err(why) => return fail("restore", "a sound game".into(), why),
            }
            ControlFlow::Continue(())
        });
        flow.break_value().map_or(Ok(restores), |divergence| Err(self.diverged(divergence)))
    }
}

/// Does to the copy what has just been done to the original.
fn follow(copy: &mut Game, original: &Game, events: &[Event]) -> Vec<Event> {
    let mut echoed = Vec::new();
    // A copy whose clock has run ahead refuses these calls, and is caught by its silence.
    let _ = copy.advance_with(original.now(), &mut echoed);
    for event in events {
        match *event {
            Event::Pressed { input, .. } => drop(copy.apply_with(original.now(), input, &mut echoed)),
            Event::Ended { end: End::Stopped, .. } => copy.stop_with(&mut echoed),
            _ => {}
        }
    }
    echoed
}

#[cfg(test)]
mod tests {
    use bottomwell_core::{Input, Loadout, Rules, Setup};

    use super::*;
    use crate::Recorder;

    #[test]
    fn a_restore_that_changes_the_game_is_caught_at_the_next_lock() {
        let mut recorder =
            Recorder::new(Setup::new(&Rules::default().check().unwrap(), Loadout::default(), 3));
        (1..=4).for_each(|n| assert_eq!(recorder.apply(n * 100, Input::HardDrop), Ok(true)));
        let replay = recorder.finish();
        assert_eq!(replay.sync_test(), Ok(6)); // the start, four locks and the end

        let nudged = replay.sync_test_with(|game| {
            let mut copy = game.clone();
            if game.stats().pieces == 2 {
                copy.apply(game.now(), Input::Left).unwrap();
            }
            Ok(copy)
        });
        assert!(matches!(nudged, Err(VerifyError::Diverged(found)) if found.lock == Some(3)));
    }
}
