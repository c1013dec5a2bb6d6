//! A player of one's own, beside the built-in one on the same seeds.
//!
//! Run it with `cargo run --example own_bot`.

use bottomwell_bots::{Bot, Keys, Player, Profile, View, keys_to, placements, play};
use bottomwell_core::{Cell, Loadout, Noise, Placement, Rules, Setup};

/// Puts each piece as low as it goes without leaving gaps under it.
struct Low;

impl Player for Low {
    fn play(&mut self, view: &View<'_>, _: &mut Noise, keys: &mut Keys) {
        let (board, piece) = (view.board(), view.piece());
        let cost = |at: &Placement| {
            let empty = |x: i8, y: i8| {
                y >= 0 && board.cell(x as usize, y as usize) == Cell::Empty && !at.cells().contains(&(x, y))
            };
            at.cells().iter().map(|&(x, y)| i32::from(y) + 8 * i32::from(empty(x, y - 1))).sum::<i32>()
        };
        let best = placements(board, piece.piece).into_iter().min_by_key(cost);
        for key in best.and_then(|to| keys_to(board, piece, to)).into_iter().flatten() {
            keys.press(view.now() + 450, key);
        }
    }
}

fn mean_depth(setup: &Setup, player: &mut impl Player) -> Result<f64, Box<dyn std::error::Error>> {
    let mut total = 0;
    for seed in 0..100 {
        total += play(setup.with_seed(seed), player, &mut ())?.stats().max_depth;
    }
    Ok(total as f64 / 100.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 0);
    println!("mean depth of Low: {}", mean_depth(&setup, &mut Low)?);
    println!("mean depth of Bot: {}", mean_depth(&setup, &mut Bot::new(&Profile::default())?)?);
    Ok(())
}
