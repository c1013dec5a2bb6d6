//! The gate: an output can be written, is no input, and replaces only a file of its own kind.

use crate::harness::*;

/// So many games that a refusal after the work would never come.
const ENDLESS: &str = "--games 100000000";

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind() {
    let desk = Desk::new();
    desk.write("plan.toml", "[[sweep]]\ngames = 2");
    desk.write("bal/players.toml", "players.average.pps = 1.1");
    desk.write("notes.txt", "mine");
    desk.ok("replay record --out a.json");
    desk.ok("replay record --out b.json");
    let before = files(&desk.path(""));
    for (line, words) in [
        ("run plan.toml --junit plan.toml", "it is an input"),
        ("run --junit plan.toml", "is not JUnit XML"),
        ("replay verify --junit a.json b.json", "is not JUnit XML"),
        ("train --balance bal --out bal/players.toml", "it is an input"),
        ("train --out notes.txt", "is not a file that `train` wrote"),
        ("replay record --out notes.txt", "is not a replay"),
        ("replay view a.json --out b.json", "is not a page"),
        ("sweep --out notes.txt", "it is a file"),
    ] {
        desk.refuses(line, &[words]);
        assert!(files(&desk.path("")) == before, "{line}");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_any_work() {
    let desk = Desk::new();
    desk.write("f", "");
    desk.write("theirs/summary.csv", "mine");
    desk.refuses(&format!("sweep {ENDLESS} --out theirs"), &["summary.csv is in the way"]);
    desk.refuses(&format!("sweep {ENDLESS} --junit f/x"), &["f is not a folder"]);
    desk.refuses(&format!("sweep {ENDLESS} --out f/x"), &["f is not a folder"]);
    desk.refuses("train --generations 1000 --games 1000 --out f/x", &["f is not a folder"]);
}

#[test]
fn a_result_does_not_replace_the_file_that_it_was_made_from() {
    let desk = Desk::new();
    desk.write(
        "p.toml",
        "sweep = [{ games = 4 }]\ncheck = [{ metric = 'lines', min = 0 }]\ntune = { 'score.ore' = '1..3' }",
    );
    desk.ok("tune p.toml");
    desk.refuses("tune p.toml --balance out/tuned.toml", &["would replace out/tuned.toml"]);
    assert!(desk.path("out/tuned.toml").exists() && desk.path("out/trials.csv").exists());
}

#[cfg(unix)]
#[test]
fn a_limit_on_the_size_of_files_is_an_error_that_leaves_nothing() {
    let desk = Desk::new();
    let script = "ulimit -f 1; exec \"$0\" replay record --out a.json";
    let mut command = std::process::Command::new("sh");
    let output = command.args(["-c", script, &binary()]).current_dir(desk.path("")).output().unwrap();
    assert_eq!((output.status.code(), files(&desk.path("")).len()), (Some(2), 0));
}

#[test]
fn an_old_table_that_cannot_be_replaced_is_named_and_the_old_result_stays_whole() {
    let desk = Desk::new();
    desk.ok("sweep --games 3");
    std::fs::remove_file(desk.path("out/walls.csv")).unwrap();
    desk.write("out/walls.csv/held", "");
    let before = files(&desk.path("out"));
    desk.refuses("sweep --games 4", &["walls.csv"]);
    assert!(files(&desk.path("out")) == before);
}
