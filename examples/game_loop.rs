//! All that a real front end does, frame by frame: load a save, play with animations and a descending
//! camera, suspend and resume a recording, pay out, and run a shop. A bot stands in for the keyboard, as it
//! would in an attract mode.
//!
//! Run it with `cargo run --example game_loop`. `core_only.rs` is the least that a front end can do.

use std::{error::Error, ops::Range, path::Path};

use bottomwell_balance::{Balance, ErrorKind, load_progress, save_progress};
use bottomwell_bots::{Bot, Driver};
use bottomwell_core::{Event, EventLog, Game, Progress, Setup};
use bottomwell_replay::{Replay, Tape};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAME_MS: u64 = 16;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [save, suspended] = ["save.json", "suspended.json"].map(|name| folder.path().join(name));
    let balance = bottomwell::layers().resolve()?;
    let mut progress = open_save(&save)?;
    let mut bot = Bot::new(balance.player("regular").ok_or("no such player")?)?;

    let mut tape = Tape::new();
    let mut game =
        Game::new_with(Setup::new(balance.rules(), progress.loadout(balance.tree()), 42), &mut tape);
    let hint = Driver::new(&game).plan(&game, &mut bot.clone());
    println!("hint: {:?}", hint.presses());
    play(&mut game, &mut tape, &mut bot, 0..1000)?;

    // The player leaves in mid-run. The replay so far is all that has to be stored.
    tape.so_far(&game).save(&suspended)?;
    let (mut game, mut tape) = Tape::resume(&Replay::load(&suspended)?)?;
    play(&mut game, &mut tape, &mut bot, 1000..4000)?;
    println!("{}the replay verifies: {} locks", game.board(), tape.so_far(&game).verify()?);

    println!("paid {}", serde_json::to_string(&progress.settle(game))?);
    shop(&mut progress, &balance)?;
    Ok(save_progress(&save, &progress)?)
}

fn open_save(path: &Path) -> Result<Progress> {
    match load_progress(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Progress::default()),
        // Anything else is a save that must not be overwritten. `error.mistakes()` has each file and line.
        loaded => Ok(loaded?),
    }
}

fn play(game: &mut Game, tape: &mut Tape, bot: &mut Bot, frames: Range<u64>) -> Result<()> {
    let mut driver = Driver::new(game);
    let mut log = EventLog::default();
    // In rows. Draw the board lower by what the camera has yet to descend, and the world stands still.
    let mut camera = game.rows_inserted() as f64;
    for frame in frames {
        // With a keyboard, this is `Controls::update`.
        driver.advance(game, frame * FRAME_MS, bot, &mut (&mut *tape, &mut log))?;
        camera += (game.rows_inserted() as f64 - camera) / 8.0;
        for (at, event) in log.0.drain(..) {
            animate(game, at, event, camera);
        }
    }
    Ok(())
}

fn animate(game: &Game, at: u64, event: Event, camera: f64) {
    match event {
        Event::Moved { from, to, kicked: true, .. } => {
            println!("{at} ms: kicked from x {} to {}", from.x, to.x)
        }
        Event::Cleared { lines, cells, .. } => {
            for row in &cells[..lines.into()] {
                let row: String = row.iter().map(|cell| cell.symbol()).collect();
                println!("{at} ms: {row} crumbles, {camera:.1} rows down");
            }
        }
        Event::WallAttacked { .. } => {
            for line in game.hud().explained().iter().filter(|line| line.cue) {
                println!("{at} ms: {}", line.text);
            }
        }
        _ => {}
    }
}

fn shop(progress: &mut Progress, balance: &Balance) -> Result<()> {
    for skill in balance.tree().skills() {
        let about = skill.description.as_deref().unwrap_or(&skill.name);
        match progress.can_buy(balance.tree(), &skill.id) {
            Ok(price) => {
                progress.buy(balance.tree(), &skill.id)?;
                println!("{about}: bought for {price}");
            }
            Err(why) => println!("{about}: {why}"),
        }
    }
    Ok(())
}
