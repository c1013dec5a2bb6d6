//! `train`.

use crate::harness::*;

#[test]
fn the_command_that_train_prints_keeps_the_local_data() {
    let desk = Desk::new();
    desk.write("balance/short.toml", "timing.round_ms = 9000");
    let said =
        desk.ok("train --generations 1 --population 4 --games 1 --test-games 2 --out 'new player.toml'");
    desk.ok(&format!("{} --games 2", printed_command(&said.out)));
    assert_eq!(desk.column("out/games.csv", &["player=trained"], "duration_ms"), ["9000"; 2]);
}

#[test]
fn training_mends_a_bad_player_and_gives_the_same_file_on_any_threads() {
    let desk = Desk::new();
    desk.write(
        "bad.toml",
        "[players.bad.weights]\nholes = 3000\nrows_with_holes = 0\ncolumn_transitions = 0",
    );
    let train = "train --balance bad.toml --player bad --metric lines --generations 6 --population 16 --games 4 --test-games 50";
    let judged = desk.ok(&format!("{train} --threads 1 --out one.toml")).out;
    let lines = judged.lines().find(|line| line.contains("lines")).unwrap();
    assert!(lines.contains(" (+") && !lines.contains("may be noise"), "{judged}");
    desk.ok(&format!("{train} --threads 3 --out three.toml"));
    assert_eq!(desk.read("one.toml"), desk.read("three.toml"));
    desk.ok("sweep --balance bad.toml --balance one.toml --player bad,trained --games 50 --seed 99");
    assert!(desk.row("out/summary.csv", &["player=trained", "metric=lines"]).number("diff_ci_low") > 1.0);
}
