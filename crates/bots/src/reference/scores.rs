//! What a move is worth.

use std::collections::BTreeSet;

use bottomwell_core::{Cell, Game, Loadout, Noise, Piece, Placement, Reveal, Rules, Setup};
use fearless_simd::Simd;

use super::{Cells, game_of_height, moves::plain_placements, plain_game, ragged};
use crate::{
    Bot, Driver, Profile, Vectors, View, Weights,
    evaluate::BIAS,
    outlook::{Outlook, Position, Prices, clear_called_for},
    trials::Trials,
    vectors::at_level,
    {expand::Reach, search::Search},
};

pub(super) type Grid = Vec<[bool; 10]>;

pub(super) fn plain_board_worth(grid: &Grid, ground: usize, room: i32, called_for: i32, w: &Weights) -> i32 {
    let filled = |x: i32, y: i32| {
        !(0..10).contains(&x) || y < 0 || grid.get(y as usize).is_some_and(|row| row[x as usize])
    };
    let height = |x: i32| (0..32).filter(|&y| filled(x, y)).map(|y| y + 1).max().unwrap_or(0);
    let hole = |x: i32, y: i32| !filled(x, y) && y < height(x);
    let over = |x: i32, row: i32| (row + 1..32).filter(|&y| filled(x, y)).count() as i32;
    let cells = |test: &dyn Fn(i32, i32) -> bool, width| {
        (0..32 * width).filter(|i| test(i % width, i / width)).count() as i32
    };
    let columns = |value: &dyn Fn(i32) -> i32| (0..10).map(value).sum::<i32>();
    let ground = ground as i32;
    let well = |x: i32| {
        ([x - 1, x + 1].into_iter().filter(|x| (0..10).contains(x)).map(height).min().unwrap() - height(x))
            .max(0)
    };
    let holed = |y: i32| (0..10).any(|x| hole(x, y));
    let ready =
        (0..32).filter(|&y| (0..10).filter(|&x| !filled(x, y)).count() == 1 && !holed(y)).count() as i32;
    let top = (0..10).map(|x| height(x) + if (3..7).contains(&x) { 2 } else { 0 }).max().unwrap();
    w.row_transitions * cells(&|x, y| filled(x, y) != filled(x - 1, y), 11)
        + w.column_transitions * cells(&|x, y| filled(x, y) != filled(x, y - 1), 10)
        + w.holes * cells(&hole, 10)
        + w.wells * columns(&|x| (1..=well(x)).sum())
        + w.hole_depth * columns(&|x| (ground..32).rev().find(|&y| hole(x, y)).map_or(0, |y| over(x, y)))
        + w.rows_with_holes * (0..32).filter(|&y| holed(y)).count() as i32
        + w.bumpiness * (1..10).map(|x| (height(x) - height(x - 1)).abs()).sum::<i32>()
        + w.cover * columns(&|x| if filled(x, ground - 1) { 0 } else { over(x, ground - 1) })
        + w.danger * (top + 10 - room).max(0).pow(2)
        + w.ready_rows * ready.min(4)
        + w.wall_rows * if called_for > 1 { ready.min(called_for) } else { 0 }
}

pub(super) fn plain_score(outlook: &Outlook<'_>, at: Placement) -> i32 {
    let (view, w) = (outlook.view, outlook.weights);
    let (board, ground) = (view.board(), usize::from(view.board().ground_rows()));
    let row = |y: usize| {
        std::array::from_fn(|x| board.cell(x, y) != Cell::Empty || at.cells().contains(&(x as i8, y as i8)))
    };
    let (full, kept): (Vec<usize>, Vec<usize>) = (0..32).partition(|&y| row(y) == [true; 10]);
    let (lines, ground_lines) = (full.len() as i64, full.iter().filter(|&&y| y < ground).count() as i64);
    let count =
        |kind| full.iter().flat_map(|&y| (0..10).filter(move |&x| board.cell(x, y) == kind)).count() as i64;
    let revealed = if view.rules().earth.reveal == Reveal::EveryClear { lines } else { ground_lines };
    let revealed = if view.wall().is_some() || !view.rules().earth.enabled { 0 } else { revealed };
    let inserted = revealed + (i64::from(view.floor()) - (ground as i64 - ground_lines + revealed)).max(0);

    let prices = outlook.prices;
    let pay = prices.lines[lines as usize] + prices.ore * count(Cell::Ore) + prices.coin * count(Cell::Coin);
    let mut hundredths = i64::from(w.pay) * pay;
    let mut whole = i64::from(w.eroded_cells) * lines * count(Cell::Empty)
        + i64::from(w.ground_lines) * ground_lines
        + i64::from(w.rows_inserted) * inserted;
    if let Some((wall, before)) = view.wall() {
        let mut after = before;
        let broke = after.take_turn(wall, lines as u8, view.attack(lines as u8)).broke;
        hundredths += i64::from(w.wall_damage)
            * ((before.hp() as i64 - after.hp() as i64) * 100 / view.attack(1) as i64);
        let small = if lines < outlook.called_for.into() { lines } else { 0 };
        whole += if broke { i64::from(w.wall_break) } else { i64::from(w.small_clears) * small };
    }
    let rows = at.cells().map(|cell| i32::from(cell.1));
    let called_for = view.wall().map_or(0, |_| outlook.called_for.into());
    let (grid, room) = (kept.into_iter().map(row).collect(), i32::from(board.height()) - inserted as i32);
    w.landing_height * (rows.iter().min().unwrap() + rows.iter().max().unwrap() + 1)
        + ((hundredths + 100 * whole) / 100) as i32
        + plain_board_worth(&grid, ground - ground_lines as usize, room, called_for, w)
}

pub(super) fn any_weights(seed: u64) -> Weights {
    let (mut weights, mut noise) = (Weights::default(), Noise::new(seed, 2));
    for ((_, weight), i) in weights.each_mut().zip(0..) {
        *weight = noise.rolls(i, [2 * Weights::LIMIT as u32 + 1; 4])[0] as i32 - Weights::LIMIT;
    }
    weights
}

/// Holds every level's ranking of the moves to their plain scores, and gives the moves.
fn assert_scored_plainly(view: &View<'_>, weights: &Weights) -> Vec<Placement> {
    let wall = view.wall().map(|(wall, _)| wall);
    let called_for = wall.map_or(1, |wall| clear_called_for(view, wall));
    let outlook = Outlook { view, weights, prices: &Prices::of(view), wall, called_for };
    let ranked = Vectors::available().into_iter().map(|vectors| {
        let (mut search, reach) = (Search::default(), Reach { hold: true, tucks: true, lookahead: 0, beam: 1 });
        at_level!(vectors, simd => {
            search.run(&mut Trials::new(simd, &outlook, &Position::of(simd, view)), reach);
            (0..).map_while(|rank| search.choice(simd, rank)).map(|it| (it.spot, it.score)).collect::<Vec<_>>()
        })
    });
    let ranked: Vec<_> = ranked.collect();
    assert!(ranked.iter().all(|level| *level == ranked[0]));
    assert!(ranked[0].is_sorted_by(|a, b| a.1 >= b.1));
    for &(spot, score) in &ranked[0] {
        let plain = plain_score(&outlook, spot.placement());
        assert_eq!(score.wrapping_sub(BIAS) as i32, plain, "{spot:?} on {:?}", view.board());
    }
    ranked[0].iter().map(|(spot, _)| spot.placement()).collect()
}

#[test]
fn lanes_score_every_placement_as_the_plain_evaluation_does_at_every_level() {
    let (mut compared, mut at_walls) = (0, 0);
    for seed in 0..12 {
        let mut rules = Rules::default();
        rules.earth.reveal = [Reveal::EveryClear, Reveal::EarthClears][seed as usize % 2];
        rules.board.open_rows = [20, 29, 12][seed as usize % 3];
        rules.caps.deep_shaft_rows = 0;
        rules.walls.iter_mut().zip(1..).for_each(|(wall, depth)| (wall.depth, wall.hp) = (depth, 7));
        let mut game = Game::new(Setup::new(&rules.check().unwrap(), Loadout::default(), seed));
        let profile = Profile { mistake_bp: 1500, ..Profile::default() };
        let (mut driver, mut bot) = (Driver::new(&game), Bot::new(&profile).unwrap());
        let mut weights = any_weights(seed);
        // A profile may switch features off.
        if seed % 4 == 3 {
            (weights.bumpiness, weights.danger, weights.ready_rows) = (0, 0, 0);
        }
        while let Some(view) = View::of(&game) {
            compared += assert_scored_plainly(&view, &weights).len();
            at_walls += usize::from(view.wall().is_some());
            driver.step(&mut game, &mut bot, &mut ());
        }
    }
    assert!(compared > 20_000 && at_walls > 100, "{compared} placements, {at_walls} positions at walls");
}

#[test]
fn on_a_ragged_board_of_any_height_no_move_is_missed_or_scored_otherwise() {
    let mut reachable = 0;
    for seed in 0..210 {
        // Low boards are those on which the search for tucks may be skipped.
        let (rows, piece) = ([3, 6, 32][seed as usize % 3], Piece::ALL[seed as usize % 7]);
        let game = game_of_height(32, &ragged(seed, rows), piece);
        let Some(view) = View::of(&game) else { continue };
        let scored = assert_scored_plainly(&view, &any_weights(seed));
        let scored: BTreeSet<Cells> = scored.iter().map(|at| at.cells().into()).collect();
        let plain = plain_placements(view.board(), piece);
        assert!(plain.is_subset(&scored), "{piece} on {:?}", view.board());
        reachable += plain.len();
    }
    assert!(reachable > 5000, "{reachable} placements");
}

#[test]
fn the_greatest_weights_score_towers_and_shafts_as_the_plain_evaluation_does() {
    for seed in 0..140 {
        // Each column is bare, or a tower as high as a byte lane allows or near it, with a hole or none.
        let mut noise = Noise::new(seed, 3);
        let columns: Vec<_> = (0..10).map(|x| noise.rolls(x, [5, 3, 1, 1])).collect();
        let cell =
            |&[kind, hole, ..]: &[u32; 4], y: u32| y < [0, 0, 11, 13, 15][kind as usize] && y + 1 != hole;
        let row =
            |y| columns[1..].iter().map(|column| if cell(column, y) { 'J' } else { '.' }).collect::<String>();
        let board: String = (0..15).rev().map(|y| format!(".{}\n", row(y))).collect();
        let game = game_of_height([18, 32][seed as usize % 2], &board, Piece::ALL[seed as usize % 7]);
        let mut weights = any_weights(seed);
        weights.each_mut().for_each(|(_, weight)| *weight = weight.signum() * Weights::LIMIT);
        assert!(!assert_scored_plainly(&View::of(&game).unwrap(), &weights).is_empty());
    }
}

#[test]
fn prices_follow_what_things_pay() {
    // A single pays 100 score and 1 money: 200 in score. Ore is 50 and a coin 200, with no money.
    let game = plain_game("", Piece::T);
    let prices = Prices::of(&View::of(&game).unwrap());
    assert_eq!((prices.lines, prices.ore, prices.coin), ([0, 100, 250, 400, 600], 25, 100));
}

#[test]
fn a_wall_calls_for_the_smallest_clear_that_can_break_it() {
    use bottomwell_core::{Archetype, FailMode, Wall};
    let game = plain_game("", Piece::T);
    let called_for =
        |hp, archetype| clear_called_for(&View::of(&game).unwrap(), &Wall::new("w", 1, hp, archetype));
    // Attacks are 2, 5, 8 and 12, and the plan allows two locks a line.
    assert_eq!(called_for(1000, Archetype::Standard), 1);
    assert_eq!([5, 6, 9].map(|gate| called_for(16, Archetype::combo(gate, 0))), [2, 3, 4]);
    assert_eq!(called_for(16, Archetype::combo(6, 3)), 1);
    assert_eq!([8, 10, 12].map(|hp| called_for(hp, Archetype::timed(8, FailMode::ResetHp))), [1, 2, 4]);
}

#[test]
fn a_bot_that_is_handed_another_game_half_way_sees_that_games_prices() {
    let game_paying = |coin: u64| {
        let mut rules = Rules::default();
        rules.score.coin = coin;
        rules.earth.bands.iter_mut().for_each(|band| band.coin = band.ore);
        let mut game = Game::new(Setup::new(&rules.check().unwrap(), Loadout::default(), 3));
        let (mut driver, mut bot) = (Driver::new(&game), Bot::new(&Profile::default()).unwrap());
        while game.stats().pieces < 5 || game.piece().is_none() {
            driver.step(&mut game, &mut bot, &mut ());
        }
        (game, bot)
    };
    let ((_, mut reused), (mut game, mut own)) = (game_paying(0), game_paying(100_000));
    let mut driver = Driver::new(&game);
    while game.end().is_none() {
        if let Some(view) = View::of(&game) {
            let [a, b] = [&mut reused, &mut own]
                .map(|bot| bot.rank(&view).iter().map(|it| it.score).collect::<Vec<_>>());
            assert_eq!(a, b);
        }
        driver.step(&mut game, &mut own, &mut ());
    }
}
