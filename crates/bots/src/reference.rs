//! Move generation and evaluation done cell by cell, and the tests that hold the fast paths to them.

use std::collections::BTreeSet;

use bottomwell_core::{
    Board, Cell, Game, Input, Loadout, Noise, Piece, Placement, Puzzle, Reveal, Rules, Setup, Turn,
};
use fearless_simd::Simd;

use crate::{
    Bot, Driver, Profile, Vectors, View, Weights,
    evaluate::BIAS,
    keys_to,
    outlook::{Outlook, Prices, clear_called_for},
    perft_with, placements,
    search::{Reach, Search},
    vectors::at_level,
};

type Cells = BTreeSet<(i8, i8)>;
type Grid = Vec<[bool; 10]>;

fn fits(board: &Board, at: Placement) -> bool {
    at.cells()
        .iter()
        .all(|&(x, y)| (0..10).contains(&x) && y >= 0 && board.cell(x as usize, y as usize) == Cell::Empty)
}

fn plain_placements(board: &Board, piece: Piece) -> BTreeSet<Cells> {
    let mut seen: Vec<_> =
        Some(Placement::spawn(piece, board.height())).into_iter().filter(|&at| fits(board, at)).collect();
    let mut next = 0;
    while let Some(&at) = seen.get(next) {
        let turned = [Turn::Clockwise, Turn::Anticlockwise].map(|turn| {
            let turned = Placement { orientation: at.orientation.turned(turn), ..at };
            piece
                .kicks(at.orientation, turn)
                .iter()
                .map(|&(dx, dy)| turned.shifted(dx, dy))
                .find(|&to| fits(board, to))
        });
        for to in [at.shifted(-1, 0), at.shifted(1, 0), at.shifted(0, -1)]
            .into_iter()
            .chain(turned.into_iter().flatten())
        {
            if fits(board, to) && !seen.contains(&to) {
                seen.push(to);
            }
        }
        next += 1;
    }
    let locks = |at: &&Placement| {
        !fits(board, at.shifted(0, -1)) && at.cells().iter().all(|cell| cell.1 < board.height() as i8)
    };
    seen.iter().filter(locks).map(|at| at.cells().into()).collect()
}

fn plain_board_worth(grid: &Grid, ground: usize, room: i32, called_for: i32, w: &Weights) -> i32 {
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

fn plain_score(outlook: &Outlook<'_>, at: Placement) -> i32 {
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
    let revealed = if view.wall().is_some() { 0 } else { revealed };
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

/// Ragged boards of every height, full of overhangs and caves.
fn ragged(seed: u64) -> String {
    let mut noise = Noise::new(seed, 1);
    let [rows, density, ..] = noise.rolls(0, [20, 45, 1, 1]);
    let row = |y: u32| {
        let gap = noise.rolls(1000 + u64::from(y), [10; 4])[0];
        let cell = |x| {
            if x != gap && noise.rolls(u64::from(1 + y * 10 + x), [100; 4])[0] < 12 + density {
                'J'
            } else {
                '.'
            }
        };
        (0..10).map(cell).chain(['\n']).collect::<String>()
    };
    (0..=rows).map(row).collect()
}

fn plain_game(board: &str, piece: Piece) -> Game {
    let mut rules = Rules::default();
    (rules.earth.enabled, rules.board.open_rows, rules.money.score_divisor) = (false, 20, 100);
    let setup = Setup::new(&rules.check().unwrap(), Loadout::default(), 0);
    Puzzle::new(board).pieces(&piece.to_string()).start(setup).unwrap()
}

#[test]
fn perft_matches_the_counts_of_cobra_movegen_at_every_level() {
    let queue: Vec<_> = "IOLJSZ".chars().filter_map(Piece::from_symbol).collect();
    for vectors in Vectors::available() {
        let counts = [1, 2, 3, 4, 5, 6]
            .map(|depth| perft_with(vectors, &Board::from_text(24, "").unwrap(), &queue[..depth]));
        assert_eq!(counts, [17, 153, 5_266, 188_374, 3_497_187, 67_002_200], "{}", vectors.name());
    }
}

#[test]
fn the_flood_finds_what_a_plain_search_finds_and_the_keys_reach_it_in_the_real_game() {
    let mut tucks = 0;
    for (seed, piece) in (0..250).flat_map(|seed| Piece::ALL.map(|piece| (seed, piece))) {
        let game = plain_game(&ragged(seed), piece);
        let (board, found) = (game.board(), placements(game.board(), piece));
        let plain = plain_placements(board, piece);
        assert_eq!(
            found.iter().map(|at| at.cells().into()).collect::<BTreeSet<Cells>>(),
            plain,
            "{piece} on {board:?}"
        );
        for vectors in Vectors::available() {
            assert_eq!(perft_with(vectors, board, &[piece]), plain.len() as u64);
        }
        for at in found {
            let keys = keys_to(board, game.piece().unwrap(), at).unwrap();
            let (mut game, mut events) = (game.clone(), Vec::new());
            assert!(keys.iter().all(|&key| game.apply_with(0, key, &mut events).unwrap()));
            let locked = events.iter().find_map(|event| match event {
                bottomwell_core::Event::Locked { at, .. } => Some(Cells::from(at.cells())),
                _ => None,
            });
            assert_eq!(locked, Some(at.cells().into()));
            tucks += usize::from(keys.contains(&Input::SoftDrop));
        }
    }
    assert!(tucks > 5000, "only {tucks} placements needed a tuck");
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
        let (mut driver, mut bot, mut noise) =
            (Driver::new(&game), Bot::new(&profile).unwrap(), Noise::new(seed, 2));
        let mut weights = Weights::default();
        weights
            .each_mut()
            .zip(0..)
            .for_each(|((_, weight), i)| *weight = noise.rolls(i, [20_001; 4])[0] as i32 - 10_000);
        // Some features are skipped when their weights are 0.
        if seed % 4 == 3 {
            (weights.bumpiness, weights.danger, weights.ready_rows) = (0, 0, 0);
        }
        while let Some(view) = View::of(&game) {
            let wall = view.wall().map(|(wall, _)| wall);
            let called_for = wall.map_or(1, |wall| clear_called_for(&view, wall));
            let outlook =
                Outlook { view: &view, weights: &weights, prices: &Prices::of(&view), wall, called_for };
            let ranked = Vectors::available().into_iter().map(|vectors| {
                let (mut search, reach) = (Search::default(), Reach { hold: true, tucks: true, lookahead: 0, beam: 1 });
                at_level!(vectors, simd => {
                    search.run(simd, &outlook, reach);
                    (0..).map_while(|rank| search.choice(simd, rank)).map(|it| (it.spot, it.score)).collect::<Vec<_>>()
                })
            });
            let ranked: Vec<_> = ranked.collect();
            assert!(ranked.iter().all(|level| *level == ranked[0]));
            assert!(ranked[0].is_sorted_by(|a, b| a.1 >= b.1));
            for &(spot, score) in &ranked[0] {
                assert_eq!(
                    score.wrapping_sub(BIAS) as i32,
                    plain_score(&outlook, spot.placement()),
                    "{spot:?} on {:?}",
                    view.board()
                );
            }
            (compared, at_walls) = (compared + ranked[0].len(), at_walls + usize::from(wall.is_some()));
            driver.step(&mut game, &mut bot, &mut ());
        }
    }
    assert!(compared > 20_000 && at_walls > 100, "{compared} placements, {at_walls} positions at walls");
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

/// A line of play in a game with no earth and no walls, where nothing is hidden but the queue's end.
#[derive(Clone)]
struct Line {
    first: Placement,
    board: String,
    /// The worth of its clears and landings, and that with the worth of its last board.
    gain: i32,
    score: i32,
}

/// Each way to drop a piece straight at the end of a line, scored cell by cell.
fn plain_steps(from: Option<&Line>, board: &str, piece: Piece, weights: &Weights) -> Vec<Line> {
    let game = plain_game(board, piece);
    let view = View::of(&game).unwrap();
    let outlook = Outlook { view: &view, weights, prices: &Prices::of(&view), wall: None, called_for: 1 };
    let is_straight = |at: &Placement| (at.y..20).all(|y| fits(game.board(), Placement { y, ..*at }));
    let step = |at: Placement| {
        let is_filled = |x: usize, y: usize| {
            game.board().cell(x, y) != Cell::Empty || at.cells().contains(&(x as i8, y as i8))
        };
        let rows = (0..20).map(|y| std::array::from_fn(|x| is_filled(x, y)));
        let grid: Grid = rows.filter(|row| *row != [true; 10]).collect();
        let draw = |row: &[bool; 10]| String::from_iter(row.map(|it| if it { 'J' } else { '.' })) + "\n";
        let score = from.map_or(0, |line| line.gain) + plain_score(&outlook, at);
        let gain = score - plain_board_worth(&grid, 0, game.board().height().into(), 0, weights);
        Line {
            first: from.map_or(at, |line| line.first),
            board: grid.iter().rev().map(draw).collect(),
            gain,
            score,
        }
    };
    placements(game.board(), piece).into_iter().filter(is_straight).map(step).collect()
}

#[test]
fn the_beam_plays_the_first_move_of_the_line_that_a_plain_beam_finds() {
    let (mut compared, mut changed_by_looking) = (0, 0);
    for (seed, lookahead, beam) in [(0, 1, 4), (1, 2, 3), (2, 3, 2)] {
        let mut profile = Profile { hold: false, lookahead, beam, mistake_bp: 2000, ..Profile::default() };
        // Uneven weights make ties rare.
        profile.weights.each_mut().zip(1..).for_each(|((_, weight), i)| *weight += 7 * i);
        let mut game = Game::new(plain_game("", Piece::T).setup().with_seed(seed));
        let (mut driver, mut bot) = (Driver::new(&game), Bot::new(&profile).unwrap());
        while game.stats().pieces < 20 {
            if let Some(view) = View::of(&game) {
                let mut lines =
                    plain_steps(None, &view.board().to_string(), view.piece().piece, &profile.weights);
                lines.sort_by_key(|line| -line.score);
                let (greedy, mut is_tied) =
                    (lines[0].first, lines[beam as usize - 1].score == lines[beam as usize].score);
                for piece in view.queue().take(lookahead as usize) {
                    let kept = lines.iter().take(beam as usize);
                    lines = kept
                        .flat_map(|line| plain_steps(Some(line), &line.board, piece, &profile.weights))
                        .collect();
                    lines.sort_by_key(|line| -line.score);
                    is_tied |=
                        lines.windows(2).take(beam as usize).any(|pair| pair[0].score == pair[1].score);
                }
                if !is_tied {
                    assert_eq!(
                        Cells::from(bot.rank(&view)[0].at.cells()),
                        lines[0].first.cells().into(),
                        "{:?}",
                        view.board()
                    );
                    compared += 1;
                    changed_by_looking += usize::from(lines[0].first != greedy);
                }
            }
            driver.step(&mut game, &mut bot, &mut ());
        }
    }
    assert!(compared > 30 && changed_by_looking > 5, "{compared} positions, {changed_by_looking} changed");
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
