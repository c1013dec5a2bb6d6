//! One run: keys and the wall clock in, frames out.

use std::{
    io,
    time::{Duration, Instant},
};

use bottomwell_core::{Input, Setup};
use bottomwell_replay::{Recorder, Replay};
use crossterm::event::KeyCode;

use super::{
    draw,
    screen::{Key, Screen},
};

/// Gives the replay even if the terminal fails, and the key with which the player cut the run short.
pub(super) fn play(screen: &mut Screen, setup: Setup) -> (Replay, io::Result<Option<Key>>) {
    let mut recorder = Recorder::new(setup);
    let left_with = run(screen, &mut recorder);
    (recorder.finish(), left_with)
}

fn run(screen: &mut Screen, recorder: &mut Recorder) -> io::Result<Option<Key>> {
    let mut played = Duration::ZERO;
    let mut last_frame = Instant::now();
    let mut paused = false;
    while recorder.game().end().is_none() {
        screen.show(draw::game(recorder.game(), paused, screen.color, screen.rows()))?;
        let key = screen.key()?;
        paused |= key == Some(Key::Resumed);
        let since = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        if !paused {
            played += since;
        }
        let now = played.as_millis() as u64;
        recorder.advance(now).map_err(io::Error::other)?;
        match key {
            Some(Key::Quit | Key::Interrupt(_)) => return Ok(key),
            Some(Key::Other(KeyCode::Char('p'))) => paused = !paused,
            Some(Key::Other(code)) if !paused => {
                if let Some(input) = input(code) {
                    recorder.apply(now, input).map_err(io::Error::other)?;
                }
            }
            _ => {}
        }
    }
    Ok(None)
}

fn input(key: KeyCode) -> Option<Input> {
    Some(match key {
        KeyCode::Left => Input::Left,
        KeyCode::Right => Input::Right,
        KeyCode::Up | KeyCode::Char('x') => Input::Cw,
        KeyCode::Char('z') => Input::Ccw,
        KeyCode::Char('a') => Input::Flip,
        KeyCode::Down => Input::SoftDrop,
        KeyCode::Char(' ') => Input::HardDrop,
        KeyCode::Char('c') => Input::Hold,
        KeyCode::Char('d') => Input::Drill,
        KeyCode::Char('b') => Input::Bomb,
        _ => return None,
    })
}
