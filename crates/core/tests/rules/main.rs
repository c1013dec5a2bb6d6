//! Every rule of the game against a hand-worked value, and its invariants as seeded properties.

mod checks;
mod controls;
mod digging;
mod earth;
mod hud;
mod locks;
mod pieces;
mod properties;
mod puzzles;
mod reference;
mod skills;
mod snapshots;
mod timers;
mod walls;

use bottomwell_core::{Archetype, Effect, Event, Game, Input, Loadout, Puzzle, Rules, Setup, Wall};

/// The design's fixed numbers, with the tunable ones pinned: attacks of 2, 5, 8 and 12, and no walls.
fn rules() -> Rules {
    let mut rules = Rules::default();
    let money = &mut rules.money;
    (money.score_divisor, money.per_line, money.per_depth, money.ore, money.coin) = (100, 1, 0, 0, 0);
    (rules.attack.per_line, rules.attack.multi_clear_bonus) = (2, [0, 1, 2, 4]);
    rules.walls.clear();
    rules
}

fn setup(edit: impl FnOnce(&mut Rules), effects: &[Effect]) -> Setup {
    let (mut rules, mut loadout) = (rules(), Loadout::default());
    edit(&mut rules);
    loadout.effects = effects.into();
    Setup::new(&rules.check().unwrap(), loadout, 42)
}

/// A game of 20 rows with no earth.
fn plain(edit: impl FnOnce(&mut Rules), board: &str, pieces: &str) -> Game {
    let no_earth = |rules: &mut Rules| {
        rules.earth.enabled = false;
        edit(rules);
    };
    Puzzle::new(board).pieces(pieces).start(setup(no_earth, &[])).unwrap()
}

/// A game at a wall of depth 5, over eight rows in which each O clears two.
fn at_wall(hp: u64, archetype: Archetype, effects: &[Effect]) -> Game {
    let setup = setup(|rules| rules.walls.push(Wall::new("gate", 5, hp, archetype)), effects);
    Puzzle::new(&"####..####\n".repeat(8)).pieces(&"O".repeat(20)).depth(5).start(setup).unwrap()
}

/// Presses keys without letting time pass, once a piece is in play, and gives what happened.
fn press(game: &mut Game, keys: &[Input]) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(spawn) = game.next_timer().filter(|_| game.piece().is_none()) {
        game.advance(spawn).unwrap();
    }
    for &key in keys {
        game.apply_with(game.now(), key, &mut events).unwrap();
    }
    events
}

/// Drops the piece where it spawns.
fn drop_piece(game: &mut Game) -> Vec<Event> {
    press(game, &[Input::HardDrop])
}

/// Drops an O at the left side, where it clears nothing.
fn waste(game: &mut Game) -> Vec<Event> {
    press(game, &[Input::Left, Input::Left, Input::Left, Input::Left, Input::HardDrop])
}

/// The stack's rows, top first.
fn stack(game: &Game) -> Vec<String> {
    (0..game.board().stack_height()).rev().map(|y| game.board().row_text(y.into())).collect()
}
