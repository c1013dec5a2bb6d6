//! A whole test is a drawn board, a line of keys and an insta snapshot. A changed rule shows as a small diff.
//!
//! Run it with `cargo test --example timeline_test`.

#[test]
fn a_double_breaks_the_last_of_the_second_wall() -> Result<(), Box<dyn std::error::Error>> {
    use bottomwell_core::{Loadout, Puzzle, Setup};
    use bottomwell_replay::Replay;

    // A game of your own would use `bottomwell::load("balance")`.
    let balance = bottomwell::layers().resolve()?;
    let game = Puzzle::new(
        "..########
         ..##*#####
         #.########",
    )
    .pieces("O")
    .depth(10)
    .wall_hp(5)
    .skills(balance.tree(), &["oreMagnet1"])
    .start(Setup::new(balance.rules(), Loadout::default(), 42))?;

    let replay = Replay::from_keys(game, "left*4 drop")?;
    insta::assert_snapshot!(replay.timeline(), @r"
    seed 42, 23 rows, 3 of floor
    effect: +2% of cells are ore

    start at 0 ms, O in play
      |..########|
      |..##*#####|
      |#.########|
      > DEPTH 10 (clay)
      > DEPTH LOCKED: Living Roots 5/14 HP
      > REGENERATING: +1 HP in 2 pieces
      > NEXT WALL: Sinkhole at depth 16

    lock 1 at 0 ms: O at column 0, row 1
      |#.########|
      |##.##%%#.#|
      |%#%#%##%.#|
      - cleared 2 lines (2 of ground), 1 ore, 0 coins: +350 score
      - roots attacked. HIT: attack 5 took 5 HP
      - roots broke
      - rubble ##.##%%#.#
      - rubble %#%#%##%.#
      > DEPTH 10 (shale)
      > NEXT WALL: Sinkhole at depth 16
      > WALL BROKEN: Living Roots pays 1000 score, 35 money, 5 ore

    stopped at 0 ms: pieces 1, lines 2, score 1390, depth 10, ore 1, coins 0, money 39
    ");
    Ok(())
}
