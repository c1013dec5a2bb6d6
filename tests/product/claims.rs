//! What a command says is true, and the commands that it prints work.

use crate::harness::*;

/// The one line of some output that is a command, without the program's name. A finding's game is passed over.
#[track_caller]
pub(crate) fn printed_command(text: &str) -> String {
    let commands = text.lines().filter_map(|line| line.trim().strip_prefix("bottomwell "));
    let commands: Vec<_> = commands.filter(|command| !command.starts_with("replay view ")).collect();
    assert_eq!(commands.len(), 1, "{text}");
    commands[0].into()
}

#[test]
fn equal_values_do_not_prove_a_small_mean() {
    let desk = Desk::new();
    // With no time to play there are no quads. Of n zeros, 3/n of one step may be hidden.
    let plan = |games, bound: &str| {
        let sweep = format!("[[sweep]]\ngames = {games}\nset = {{ 'timing.round_ms' = 100 }}");
        desk.write("plan.toml", format!("{sweep}\n[[check]]\nmetric = 'quads'\n{bound}"));
        desk.judges("run plan.toml");
        desk.column("out/checks.csv", &[], "verdict").remove(0)
    };
    assert_eq!(plan(20, "max = 0.01"), "unclear");
    assert_eq!(plan(20, "max = 0.2"), "pass");
    assert_eq!(plan(400, "max = 0.01"), "pass");
    assert_eq!(plan(20, "max = 0\nevery = true"), "pass");
    assert_eq!(desk.row("out/sweep/summary.csv", &["metric=quads"]).text("ci_high"), "0");
}

#[test]
fn what_tune_says_passes_does_pass_even_under_a_preset_and_local_data() {
    let desk = Desk::new();
    desk.write("balance/slow.toml", "players.average.pps = 0.9");
    desk.write(
        "my plan.toml",
        "preset = 'arcade'\nsweep = [{ games = 40, player = 'average' }]\ncheck = [{ metric = 'pieces', min = 40 }]\n\
         [tune]\n'timing.round_ms' = '20000..60000:10000'",
    );
    let command = printed_command(&desk.ok("tune 'my plan.toml'").out);
    assert_says(&desk.ok(&command).out, &["The check passes."]);
    assert_says(&desk.read("out/tuned.toml"), &["50000"]);
}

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
fn junit_names_are_unique_and_a_failed_run_replaces_a_pass() {
    let desk = Desk::new();
    let check = "{ metric = 'lines', min = 0 }";
    desk.write("plan.toml", format!("sweep = [{{ games = 5 }}]\ncheck = [{check}, {check}, {check}]"));
    desk.ok("run plan.toml --junit checks.xml");
    let xml = desk.read("checks.xml");
    let cases: std::collections::BTreeSet<_> =
        xml.split("<testcase name=\"").skip(1).map(|case| case.split('"').next().unwrap()).collect();
    assert_eq!(cases.len(), 3);
    assert!(xml.lines().filter(|line| line.contains("<testcase")).all(|line| line.contains(" time=\"")));

    desk.refuses("run plan.toml --junit checks.xml --set nonsense=1", &[]);
    assert_says(&desk.read("checks.xml"), &["<error", "the run failed"]);
}

#[test]
fn a_replay_that_does_not_verify_is_viewed_with_a_warning() {
    let desk = Desk::new();
    desk.ok("replay record --out a.json");
    assert!(!desk.ok("replay view a.json --out a.html").err.contains("warning"));
    let mut replay = desk.json("a.json");
    replay["seed"] = 99.into();
    desk.write("b.json", replay.to_string());
    assert_says(&desk.ok("replay view b.json --out b.html").err, &["warning", "does not verify"]);
    assert_says(&desk.read("b.html"), &["does not verify"]);
}

#[test]
fn a_divergence_at_a_wall_names_the_counter() {
    let desk = Desk::new();
    desk.ok("replay record --seed 1 --out a.json");
    let said =
        desk.exits(1, "replay verify a.json --current --set walls.roots.archetype.damage_grace_events=9");
    assert_says(&said.out, &["wall: recorded [hp ", "grace 9"]);
}

#[test]
fn pace_is_locks_over_the_time_of_the_last_one() {
    let desk = Desk::new();
    desk.ok("sweep --seeds 4 --keep-replays all");
    let name = files(&desk.path("out/replays")).into_keys().next().unwrap();
    let replay = desk.json(&format!("out/replays/{name}"));
    let locks = replay["checks"].as_array().unwrap();
    let last_ms = locks.last().unwrap()[0].as_f64().unwrap();
    assert_close(
        desk.row("out/summary.csv", &["metric=pps"]).number("mean"),
        locks.len() as f64 * 1000.0 / last_ms,
    );
}
