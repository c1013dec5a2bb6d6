//! Results are whole or absent, and users' text stays text.

use std::process::Stdio;

use crate::harness::*;

#[test]
fn a_new_result_leaves_no_stale_table_and_touches_nothing_else() {
    let desk = Desk::new();
    desk.write("out/notes.csv", "mine");
    desk.ok("campaign --campaigns 2 --runs 2 --keep-replays all");
    desk.ok("sweep --games 2");
    assert!(!desk.path("out/economy.csv").exists() && !desk.path("out/replays").exists());
    assert_eq!(desk.read("out/notes.csv"), "mine");

    desk.write("theirs/games.csv", "mine");
    desk.refuses("sweep --games 2 --out theirs", &["games.csv is in the way"]);
    assert_eq!(desk.read("theirs/games.csv"), "mine");
}

#[cfg(unix)]
#[test]
fn an_interrupt_a_kill_or_a_second_run_leaves_the_earlier_result_whole() {
    for (name, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let desk = Desk::new();
        desk.ok("sweep --games 3 --out out");
        desk.ok("sweep --games 3 --out copy");
        let mut long = desk.command("sweep --games 1000000 --threads 1 --quiet").spawn().unwrap();
        while !desk.path("out/.bottomwell-draft/games.csv").exists() {
            assert_eq!(long.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let second = desk.command("sweep --games 4").output().unwrap();
        signal(name, long.id());
        assert_eq!(long.wait().unwrap().code(), code);
        assert_says(&String::from_utf8_lossy(&second.stderr), &["another run is writing"]);
        assert_eq!(desk.read("out/games.csv"), desk.read("copy/games.csv"));

        desk.ok("sweep --games 3");
        std::fs::remove_file(desk.path("out/.bottomwell-journal")).unwrap();
        desk.assert_same_results("out", "copy");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_earlier_result_whole() {
    let desk = Desk::new();
    desk.ok("sweep --games 3");
    let before = files(&desk.path("out"));
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 20; exec \"$0\" sweep --games 500";
    let output = std::process::Command::new("sh")
        .args(["-c", script, &binary()])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), &["cannot write"]);
    assert!(output.status.code() == Some(2) && files(&desk.path("out")) == before);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut child = desk
        .command("rows --quiet --count 100000000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn names_cannot_run_as_formulas_colour_a_terminal_or_leave_the_folder() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        r#"
        title = "\u001b[31mred"
        [[sweep]]
        games = 2
        keep_replays = "all"
        set = { "walls.hardpan.id" = "@x\u001b]0;title\u0007" }
        variant = [{ name = "=1+1" }, { name = "../../escape" }, { name = "\u001b[2J" }]"#,
    );
    let said = desk.exits_with(0, "run plan.toml --out deep/out", "CLICOLOR_FORCE", "1");
    let printed = said.out + &said.err;
    assert!(["\x1b[2J", "\x1b]0", "\x1b[31mred"].iter().all(|code| !printed.contains(code)), "{printed}");
    assert_eq!(
        desk.column("deep/out/sweep/games.csv", &["seed=0"], "design"),
        ["'=1+1", "../../escape", "\\u{1b}[2J"]
    );
    assert!(desk.column("deep/out/sweep/walls.csv", &[], "wall")[0].starts_with("'@x"));
    assert!(files(&desk.path("")).keys().all(|name| name == "plan.toml" || name.starts_with("deep/out/")));

    desk.write("plan.toml", "[[sweep]]\nname = '../up'");
    desk.refuses("run plan.toml", &["cannot be a folder's"]);
}

#[test]
fn a_table_that_is_read_only_is_not_replaced() {
    let desk = Desk::new();
    desk.ok("sweep --games 2");
    let mut permissions = std::fs::metadata(desk.path("out/games.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("out/games.csv"), permissions).unwrap();
    let before = files(&desk.path("out"));
    desk.refuses("sweep --games 3", &["games.csv", "read-only"]);
    assert!(files(&desk.path("out")) == before);
}

#[test]
fn a_comment_is_never_dropped_from_a_replay_and_changes_nothing_in_a_career() {
    let desk = Desk::new();
    let commented = |flags: &str| format!("// Mine.\n{}", desk.ok(&format!("replay record {flags}")).out);
    desk.write("game.json", commented(""));
    desk.write("career.json", commented("--runs 2"));
    assert_says(&desk.ok("replay verify game.json career.json").out, &["2 ok"]);
    desk.refuses("replay rerun game.json --set score.ore=1 --in-place", &["this comment would be lost"]);
    assert_eq!(desk.read("game.json"), commented(""));
}
