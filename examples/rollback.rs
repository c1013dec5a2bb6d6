//! A recorded game with held keys, under the sync test of the rollback library `ggrs`. That test goes back seven frames
//! at every frame, plays them again, and compares the checksums.
//!
//! Run it with `cargo run --example rollback`.

use std::{
    error::Error,
    hash::{DefaultHasher, Hash, Hasher},
};

use bottomwell_core::{Controls, Game, Input, KeyRepeat, Loadout, Rules, Setup};
use bottomwell_replay::{Mark, Recorder, Replay};
use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};

const FRAME_MS: u64 = 16;

/// One bit for each of [`Input::ALL`] that is down.
type KeysDown = u16;

struct Netcode;

impl Config for Netcode {
    type Input = KeysDown;
    type InputPredictor = PredictRepeatLast;
    type State = Saved;
    type Address = ();
}

/// All that a rollback must put back. The game alone is not enough.
#[derive(Clone)]
struct Saved {
    frame: u64,
    game: Game,
    controls: Controls,
    mark: Mark,
}

struct World {
    frame: u64,
    recorder: Recorder,
    controls: Controls,
}

impl World {
    fn new() -> Result<Self, Box<dyn Error>> {
        let recorder = Recorder::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
        Ok(Self { frame: 0, controls: Controls::new(recorder.game(), 0, KeyRepeat::default()), recorder })
    }

    fn advance(&mut self, keys: KeysDown) {
        self.frame += 1;
        let now = self.frame * FRAME_MS;
        for (bit, &input) in Input::ALL.iter().enumerate() {
            if keys >> bit & 1 == 1 {
                self.controls.press(now, input);
            } else {
                self.controls.release(now, input);
            }
        }
        self.recorder.update(&mut self.controls, now, &mut ());
    }

    fn save(&self) -> Saved {
        let Self { frame, recorder, controls } = self;
        Saved {
            frame: *frame,
            game: recorder.game().clone(),
            controls: controls.clone(),
            mark: recorder.mark(),
        }
    }

    fn load(&mut self, saved: Saved) {
        (self.frame, self.controls) = (saved.frame, saved.controls);
        self.recorder.rewind(saved.game, saved.mark);
    }

    /// Peers on different platforms would give `Controls` a hasher that is the same on all of them.
    fn checksum(&self) -> u128 {
        let mut hasher = DefaultHasher::new();
        self.controls.hash(&mut hasher);
        u128::from(self.recorder.game().checksum()) << 64 | u128::from(hasher.finish())
    }
}

/// Stands in for a keyboard. Each piece is turned, carried to one side by a held key, and dropped.
fn keys_at(frame: u64) -> KeysDown {
    let (piece, within) = (frame / 50, frame % 50);
    let key = match within {
        2..=4 if piece % 3 == 0 => Input::Cw,
        6..40 if within < 6 + piece * 7 % 34 => [Input::Left, Input::Right][piece as usize % 2],
        44..47 => Input::HardDrop,
        _ => return 0,
    };
    1 << key as usize
}

/// Plays until the run ends. `load` is how a saved state is put back.
fn play_under_the_sync_test(load: fn(&mut World, Saved)) -> Result<Replay, Box<dyn Error>> {
    let builder = SessionBuilder::<Netcode>::new().with_num_players(1)?.with_check_distance(7);
    let mut session = builder.start_synctest_session()?;
    let mut world = World::new()?;
    while world.recorder.game().end().is_none() {
        session.add_local_input(0, keys_at(world.frame))?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(world.save()), Some(world.checksum()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    load(&mut world, cell.load().ok_or("nothing was saved")?)
                }
                GgrsRequest::AdvanceFrame { inputs } => world.advance(inputs[0].0),
            }
        }
    }
    Ok(world.recorder.finish())
}

fn main() -> Result<(), Box<dyn Error>> {
    let replay = play_under_the_sync_test(World::load)?;
    println!("{} ms in sync, and the replay verifies at {} locks", replay.end_ms(), replay.verify()?);
    Ok(())
}

#[test]
fn rolling_back_records_the_game_that_is_played_without_it() -> Result<(), Box<dyn Error>> {
    let mut straight = World::new()?;
    while straight.recorder.game().end().is_none() {
        straight.advance(keys_at(straight.frame));
    }
    let replay = play_under_the_sync_test(World::load)?;
    assert!(replay.verify()? > 15);
    assert_eq!(replay, straight.recorder.finish());
    Ok(())
}

#[test]
fn the_sync_test_catches_a_rollback_that_forgets_the_controls() {
    let forgetful =
        |world: &mut World, saved: Saved| world.load(Saved { controls: world.controls.clone(), ..saved });
    let error = play_under_the_sync_test(forgetful).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })), "{error}");
}
