use bottomwell_core::{DeepShaft, Earth, Input::*, Reveal};

use super::*;

/// Two rows of pieces for an O to clear, over a floor that stays.
const OVER_THE_FLOOR: &str = "JJJJ..JJJJ JJJJ..JJJJ .######### .######### .#########";

fn dig(reveal: Reveal, board: &str) -> Game {
    let mut game =
        Puzzle::new(board).pieces("O").start(setup(|rules| rules.earth.reveal = reveal, &[])).unwrap();
    drop_piece(&mut game);
    game
}

#[test]
fn deep_shaft_adds_headroom_or_earth() {
    let size = |edit: fn(&mut Rules), rows| {
        let game = Game::new(setup(edit, &[Effect::AddDeepShaftRows { rows }]));
        (game.board().height(), game.board().ground_rows())
    };
    assert_eq!([size(|_| (), 0), size(|_| (), 2)], [(23, 3), (25, 3)]);
    assert_eq!(size(|rules| rules.earth.deep_shaft = DeepShaft::Earth, 2), (25, 5));
    assert_eq!(size(|rules| rules.earth.enabled = false, 2), (20, 0));
}

#[test]
fn a_run_starts_with_row_zero_on_top() {
    assert_eq!(stack(&Game::new(setup(|_| (), &[]))), ["#%##*##.##", "%.####*##%", "####%###%."]);
}

#[test]
fn clears_of_each_size_score_from_the_table() {
    for (lines, score) in [(1, 100), (2, 300), (3, 500), (4, 800)] {
        let mut game = plain(|rules| rules.score.hard_drop = 0, &"JJJJJ.JJJJ ".repeat(lines), "I");
        press(&mut game, &[Cw, HardDrop]);
        assert_eq!(
            (game.stats().lines, game.stats().score, game.stats().clears[lines - 1]),
            (lines as u64, score, 1)
        );
    }
}

#[test]
fn ore_and_coins_score_and_pay_with_their_bonuses() {
    let effects = [
        Effect::AddScoreBonus { bonus: 7 },
        Effect::AddOreScoreValue { points: 25 },
        Effect::AddCoinScoreValue { points: 60 },
        Effect::AddOreMoneyValue { points: 1 },
        Effect::AddCoinMoneyValue { points: 3 },
    ];
    let setup =
        setup(|rules| (rules.money.per_depth, rules.money.ore, rules.money.coin) = (4, 2, 10), &effects);
    let mut game = Puzzle::new("**#%..###$ *###..#### .########*").pieces("O").start(setup).unwrap();
    drop_piece(&mut game);
    // 20 rows of drop, a double, two line bonuses, three ore and a coin.
    assert_eq!(game.stats().score, 40 + 300 + 14 + 3 * 75 + 260);
    let pay = game.payout();
    assert_eq!([pay.score, pay.lines, pay.depth, pay.ore, pay.coins, pay.walls], [8, 2, 8, 9, 13, 0]);
    assert_eq!(pay.total(), 40);
}

#[test]
fn every_clear_reveals_even_for_rows_that_were_not_ground() {
    let game = dig(Reveal::EveryClear, OVER_THE_FLOOR);
    assert_eq!((game.stats().depth, game.stats().ground_lines, game.board().ground_rows()), (2, 0, 5));
    let rows: Vec<_> = Earth::from_row(game.setup(), 3).take(2).map(|row| row.to_string()).collect();
    assert_eq!(stack(&game)[3..], rows);
}

#[test]
fn earth_clears_reveals_only_for_ground() {
    let state = |board| {
        let game = dig(Reveal::EarthClears, board);
        (game.stats().lines, game.stats().depth, game.board().ground_rows())
    };
    assert_eq!(state(OVER_THE_FLOOR), (2, 0, 3));
    assert_eq!(state("JJJJ..JJJJ ####..#### .######### .#########"), (2, 1, 3));
}

#[test]
fn with_the_earth_off_nothing_is_revealed_and_no_wall_activates() {
    let mut game =
        plain(|rules| rules.walls.push(Wall::new("w", 1, 5, Archetype::Standard)), "JJJJ..JJJJ", "O");
    drop_piece(&mut game);
    assert_eq!((game.stats().depth, game.next_wall()), (0, None));
    assert_eq!(stack(&game), ["....OO...."]);
}

#[test]
fn rubble_holds_the_floor_up_at_a_wall_and_has_nothing_to_mine() {
    let mut game = at_wall(1000, Archetype::Standard, &[Effect::AddOreWeight { points: 6 }]);
    let rubble = [(); 4].map(|()| (drop_piece(&mut game), game.stats().rubble_rows).1);
    assert_eq!((rubble, game.board().ground_rows(), game.stats().depth), ([0, 0, 1, 3], 3, 5));
    assert_eq!(game.board().loot(!0), (0, 0));
}
