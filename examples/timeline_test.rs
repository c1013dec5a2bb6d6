//! A board timeline as an insta snapshot: a changed rule shows as a small diff.
//!
//! Run it with `cargo test --example timeline_test`.

#[test]
fn the_opening_of_seed_42() -> Result<(), Box<dyn std::error::Error>> {
    use bottomwell_core::{Input, Loadout, Rules, Setup};
    use bottomwell_replay::Recorder;

    let mut rules = Rules::default();
    rules.walls.clear();
    let mut recorder = Recorder::new(Setup::new(&rules.check()?, Loadout::default(), 42));
    recorder.apply(310, Input::Left)?;
    recorder.apply(395, Input::HardDrop)?;

    insta::assert_snapshot!(recorder.finish().timeline(), @r"
    seed 42, 23 rows, 3 of floor

    lock 1 at 395 ms: J at column 2, row 3
      |..J.......|
      |..JJJ.....|
      |#%##*##.##|
      |%.####*##%|
      |####%###%.|
      > DEPTH 0 (surface)

    stopped at 395 ms: pieces 1, lines 0, score 36, depth 0, ore 0, coins 0, money 0
    ");
    Ok(())
}
