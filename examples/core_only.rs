//! The least that a front end does: feed the clock and the keys, react to events, draw, pay out.
//!
//! Run it with `cargo run --example core_only`.

use bottomwell_core::{Event, Game, Input, Loadout, Progress, Rules, Setup};

const FRAME_MS: u64 = 16;

/// Stands in for a keyboard.
fn key_at(frame: u64) -> Option<Input> {
    const KEYS: [Input; 8] = {
        use Input::*;
        [Left, Left, Left, HardDrop, Right, Right, Cw, HardDrop]
    };
    frame.is_multiple_of(10).then(|| KEYS[(frame / 10) as usize % KEYS.len()])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
    let mut events = Vec::new();

    for frame in 0..300 {
        let now = frame * FRAME_MS;
        game.advance_with(now, &mut events)?;
        if let Some(key) = key_at(frame) {
            game.apply_with(now, key, &mut events)?;
        }
        for event in events.drain(..) {
            if let Event::Locked { at, .. } = event {
                println!("{now} ms: {} locks", at.piece);
            }
        }
    }

    print!("{}", game.board());
    game.hud().explained().iter().for_each(|line| println!("{}", line.text));
    println!("score {}", game.stats().score);
    println!("paid {}", Progress::default().settle(game).total());
    Ok(())
}
