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

/// Gives the replay even if the terminal fails, and whether the player interrupted.
pub(super) fn play(screen: &mut Screen, setup: Setup) -> (Replay, io::Result<bool>) {
    let mut recorder = Recorder::new(setup);
    let interrupted = run(screen, &mut recorder);
    (recorder.finish(), interrupted)
}

fn run(screen: &mut Screen, recorder: &mut Recorder) -> io::Result<bool> {
    let (mut played, mut last_frame, mut paused) = (Duration::ZERO, Instant::now(), false);
    while recorder.game().end().is_none() {
        screen.show(draw::game(recorder.game(), paused, screen.color, screen.rows()))?;
        let key = screen.key()?;
        let since = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        played += if paused { Duration::ZERO } else { since };
        let now = played.as_millis() as u64;
        recorder.advance(now).map_err(io::Error::other)?;
        match key {
            Some(Key::Quit | Key::Interrupt) => return Ok(key == Some(Key::Interrupt)),
            Some(Key::Other(KeyCode::Char('p'))) => paused = !paused,
            Some(Key::Other(code)) if !paused => {
                input(code).map(|input| recorder.apply(now, input)).transpose().map_err(io::Error::other)?;
            }
            _ => {}
        }
    }
    Ok(false)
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
        _ => return None,
    })
}
