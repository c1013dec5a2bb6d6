//! One run: keys and the wall clock in, frames out.

use std::{io, time::Instant};

use bottomwell_core::Input;
use bottomwell_frontend::LiveRun;
use crossterm::event::KeyCode;

use super::{
    draw,
    screen::{Key, Screen},
};

/// Plays until the run ends. Gives the key with which the player cut it short, if they did.
pub(super) fn play(screen: &mut Screen, run: &mut LiveRun) -> io::Result<Option<Key>> {
    let began = Instant::now();
    let mut now = 0;
    run.controls.resume(now);
    while run.game().end().is_none() {
        screen.show(draw::game(run.game(), run.controls.is_paused(), screen.color, screen.rows()))?;
        let controls = &mut run.controls;
        let key = screen.key()?;
        if key == Some(Key::Away) {
            // The time since the last frame may be all the time that the process was stopped for.
            controls.pause(now);
        }
        now = began.elapsed().as_millis() as u64;
        let input = match key {
            Some(Key::Other(code) | Key::Released(code)) => input(code),
            _ => None,
        };
        match (key, input) {
            (Some(Key::Other(KeyCode::Char('p'))), _) if controls.is_paused() => controls.resume(now),
            (Some(Key::Other(KeyCode::Char('p'))), _) => controls.pause(now),
            (Some(Key::Other(code)), Some(input)) => {
                controls.press(now, input);
                if !screen.tells_release_of(code) {
                    controls.release(now, input);
                }
            }
            (Some(Key::Released(_)), Some(input)) => controls.release(now, input),
            _ => {}
        }
        run.play_to(now);
        if let Some(Key::Quit | Key::Interrupt(_)) = key {
            return Ok(key);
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
