//! Walls, hazards and tools: each test is a drawn board, a line of keys and its timeline. Work a changed snapshot out
//! from `docs/rules.md` before accepting it.

use bottomwell_core::{Archetype, FailMode, Loadout, Piece, Puzzle, Reveal, Rules, Setup, Wall};
use bottomwell_replay::Replay;
use insta::assert_snapshot;

/// The timeline under rules with one row of floor, no points for drops, and attacks of 2, 5, 8 and 12. The replay must
/// also be the same once it has been saved.
fn timeline(edit: impl FnOnce(&mut Rules), puzzle: Puzzle, keys: &str) -> String {
    let mut rules = Rules::default();
    (rules.earth.reveal, rules.earth.floor_rows, rules.score.hard_drop) = (Reveal::EarthClears, 1, 0);
    (rules.attack.per_line, rules.attack.multi_clear_bonus) = (2, [0, 1, 2, 4]);
    (rules.money.score_divisor, rules.money.per_line) = (100, 1);
    rules.walls.clear();
    edit(&mut rules);
    let game = puzzle.start(Setup::new(&rules.check().unwrap(), Loadout::default(), 42)).unwrap();
    let replay = Replay::from_keys(game, keys).unwrap();
    let saved = Replay::from_json(&replay.to_readable_json().unwrap()).unwrap();
    assert!(saved == replay && saved.verify().is_ok() && saved.sync_test().is_ok());
    saved.timeline().to_string()
}

fn wall(depth: u64, archetype: Archetype) -> impl FnOnce(&mut Rules) {
    move |rules| rules.walls.push(Wall::new("gate", depth, 20, archetype))
}

/// Rows of which each O clears two.
fn shaft(rows: usize) -> Puzzle {
    Puzzle::new(&"####..#### ".repeat(rows)).pieces("OOO")
}

#[test]
fn a_wall_stops_the_reveals_of_the_lock_that_reaches_it_and_is_not_attacked_by_it() {
    let shown = timeline(wall(1, Archetype::timed(3, FailMode::ResetHp)), shaft(2), "drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |####..####|
      |####..####|
      > DEPTH 0 (surface)
      > NEXT WALL: gate at depth 1

    lock 1 at 0 ms: O at column 4, row 0
      |%.####*##%|
      - cleared 2 lines (2 of ground), 0 ore, 0 coins: +300 score
      - earth row 1 %.####*##%
      - gate activated
      > DEPTH 1 (surface)
      > DEPTH LOCKED: gate 20/20 HP
      > TIMER: 3 pieces left
      > WALL REACHED: gate

    stopped at 0 ms: pieces 1, lines 2, score 300, depth 1, ore 0, coins 0, money 5
    ");
}

#[test]
fn a_carry_gets_a_weak_attack_through_the_gate() {
    let puzzle = shaft(3).depth(5).wall_hp(7).wall_counter("carry", 2).wall_counter("carry_left", 1);
    let shown = timeline(wall(5, Archetype::combo(6, 2)), puzzle, "drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |####..####|
      |####..####|
      |####..####|
      > DEPTH 5 (surface)
      > DEPTH LOCKED: gate 7/20 HP
      > COMBO GATE: needs an attack of 6
      > CARRY: 2, kept for 1 piece

    lock 1 at 0 ms: O at column 4, row 0
      |####..####|
      - cleared 2 lines (2 of ground), 0 ore, 0 coins: +300 score
      - gate attacked. HIT: attack 5 with the carry took 7 HP
      - gate broke
      > DEPTH 5
      > WALL BROKEN: gate pays nothing

    stopped at 0 ms: pieces 1, lines 2, score 300, depth 5, ore 0, coins 0, money 5
    ");
}

#[test]
fn a_held_piece_that_misses_lets_the_wall_heal() {
    let puzzle = shaft(1).depth(5).held(Piece::T).wall_hp(4).wall_counter("counter", 1);
    let shown = timeline(wall(5, Archetype::regen(3, 2, 0)), puzzle, "hold cw left*4 drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play, T held
      |####..####|
      > DEPTH 5 (surface)
      > DEPTH LOCKED: gate 4/20 HP
      > REGENERATING: +3 HP in 1 piece

    lock 1 at 0 ms: T at column 0, row 1
      |T.........|
      |TT........|
      |T.........|
      |####..####|
      - held O
      - gate healed 3 HP
      > DEPTH 5 (surface)
      > DEPTH LOCKED: gate 7/20 HP
      > REGENERATING: +3 HP in 2 pieces
      > PULSE: the wall healed 3 HP

    stopped at 0 ms: pieces 1, lines 0, score 0, depth 5, ore 0, coins 0, money 0
    ");
}

#[test]
fn a_rollback_gives_rubble_until_the_wall_is_met_afresh() {
    let rollback = Archetype::timed(9, FailMode::DepthRollback { rows: 2 });
    let shown = timeline(wall(5, rollback), shaft(5).depth(5).wall_counter("timer", 1), "drop*2");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |####..####|
      |####..####|
      |####..####|
      |####..####|
      |####..####|
      > DEPTH 5 (surface)
      > DEPTH LOCKED: gate 20/20 HP
      > TIMER: 1 piece left

    lock 1 at 0 ms: O at column 4, row 0
      |####..####|
      |####..####|
      |####..####|
      - cleared 2 lines (2 of ground), 0 ore, 0 coins: +300 score
      - gate attacked. HIT: attack 5 took 5 HP
      - gate timed out: depth fell by 2
      > DEPTH 3 (surface)
      > NEXT WALL: gate at depth 5
      > TIMER RAN OUT: depth fell by 2

    lock 2 at 180 ms: O at column 4, row 0
      |####..####|
      |##.##%%#.#|
      |%#%#%##%.#|
      - cleared 2 lines (2 of ground), 0 ore, 0 coins: +300 score
      - rubble ##.##%%#.#
      - rubble %#%#%##%.#
      - gate activated
      > DEPTH 5 (surface)
      > DEPTH LOCKED: gate 20/20 HP
      > TIMER: 9 pieces left
      > WALL REACHED: gate

    stopped at 180 ms: pieces 2, lines 4, score 600, depth 5, ore 0, coins 0, money 10
    ");
}

#[test]
fn a_rock_row_cracks_and_must_be_filled_again() {
    let shown = timeline(|_| (), Puzzle::new("@*#J..####").pieces("O"), "drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |@*#J..####|
      > DEPTH 0 (surface)

    lock 1 at 0 ms: O at column 4, row 0
      |....OO....|
      |%*#...####|
      - row 0 held rock, and cracked
      > DEPTH 0 (surface)
      > CRACKED: rock held 1 full row back, to be filled again

    stopped at 0 ms: pieces 1, lines 0, score 0, depth 0, ore 0, coins 0, money 0
    ");
}

#[test]
fn lava_burns_only_its_own_row() {
    let shown = timeline(|_| (), Puzzle::new("~**$..#### #*##..####").pieces("O"), "drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |~**$..####|
      |#*##..####|
      > DEPTH 0 (surface)

    lock 1 at 0 ms: O at column 4, row 0
      |%.####*##%|
      |####%###%.|
      - lava in row 1 burnt 2 ore, 1 coin
      - cleared 2 lines (2 of ground), 1 ore, 0 coins: +350 score
      - earth row 1 %.####*##%
      - earth row 2 ####%###%.
      > DEPTH 2 (surface)
      > BURNT: lava took 2 ore and 1 coin

    stopped at 0 ms: pieces 1, lines 2, score 350, depth 2, ore 1, coins 0, money 5
    ");
}

#[test]
fn a_double_vents_gas() {
    let shown = timeline(|_| (), Puzzle::new("&###..#### ####..####").pieces("O"), "drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |&###..####|
      |####..####|
      > DEPTH 0 (surface)

    lock 1 at 0 ms: O at column 4, row 0
      |%.####*##%|
      |####%###%.|
      - gas in row 1 was vented
      - cleared 2 lines (2 of ground), 0 ore, 0 coins: +300 score
      - earth row 1 %.####*##%
      - earth row 2 ####%###%.
      > DEPTH 2 (surface)
      > VENTED: the gas in 1 row did no harm

    stopped at 0 ms: pieces 1, lines 2, score 300, depth 2, ore 0, coins 0, money 5
    ");
}

#[test]
fn gas_explodes_under_a_single() {
    let shown = timeline(|rules| rules.hazards.gas_rubble = 2, Puzzle::new("&###..####").pieces("O"), "drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |&###..####|
      > DEPTH 0 (surface)

    lock 1 at 0 ms: O at column 4, row 0
      |....OO....|
      |%.####*##%|
      |##.##%%#.#|
      |%#%#%##%.#|
      - gas in row 0 exploded
      - cleared 1 line (1 of ground), 0 ore, 0 coins: +100 score
      - earth row 1 %.####*##%
      - rubble ##.##%%#.#
      - rubble %#%#%##%.#
      > DEPTH 1 (surface)
      > EXPLOSION: gas in 1 row, and a clear of under 2 lines

    stopped at 0 ms: pieces 1, lines 1, score 100, depth 1, ore 0, coins 0, money 2
    ");
}

#[test]
fn a_drill_sinks_each_cell_as_far_as_it_reaches_and_uses_its_charge() {
    let puzzle = Puzzle::new("....JJ.... ....J..... .###.#####").pieces("OO");
    let one_drill = |rules: &mut Rules| (rules.tools.drill.charges, rules.tools.drill.reach) = (1, 2);
    let shown = timeline(one_drill, puzzle, "drill drop drill left*4 drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |....JJ....|
      |....J.....|
      |.###.#####|
      > DEPTH 0 (surface)
      > DRILL: 1 charge

    lock 1 at 0 ms: O at column 4, row 3
      |....O.....|
      |....OO....|
      |....JJ....|
      |....JO....|
      |.###.#####|
      - used a charge of the drill
      > DEPTH 0 (surface)
      > DRILL: 0 charges
      > DRILL USED

    lock 2 at 0 ms: O at column 0, row 1
      |....O.....|
      |....OO....|
      |OO..JJ....|
      |OO..JO....|
      |.###.#####|
      > DEPTH 0 (surface)
      > DRILL: 0 charges

    stopped at 0 ms: pieces 2, lines 0, score 0, depth 0, ore 0, coins 0, money 0
    ");
}

#[test]
fn a_bomb_mines_and_defuses_what_it_touches() {
    let puzzle = Puzzle::new(".#**~J*@*#").pieces("O");
    let shown = timeline(|rules| rules.tools.bomb.charges = 1, puzzle, "bomb drop");
    assert_snapshot!(shown, @r"
    seed 42, 21 rows, 1 of floor

    start at 0 ms, O in play
      |.#**~J*@*#|
      > DEPTH 0 (surface)
      > BOMB: 1 charge

    lock 1 at 0 ms: O at column 4, row 1
      |.#*%%.%@*#|
      - used a charge of the bomb
      - blasted 1 piece cell and 1 hazard, 2 ore, 0 coins: +100 score
      > DEPTH 0 (surface)
      > BOMB: 0 charges
      > BOMB USED

    stopped at 0 ms: pieces 1, lines 0, score 100, depth 0, ore 2, coins 0, money 1
    ");
}
