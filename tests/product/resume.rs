//! A run that is stopped can be finished.

use std::{
    process::{Child, Command, Stdio},
    time::Duration,
};

use crate::harness::*;

/// Long enough to stop half-way in any build.
const SWEEP: &str = "sweep --games 1500 --player skilled --vary money.per_line=1,2 --keep-replays best:1";

/// Starts a command, and waits until its journal holds some play.
fn under_way(desk: &Desk, mut command: Command) -> Child {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let is_second = desk.path("out/.bottomwell-journal").exists();
    let journal = desk.path(if is_second { "out/.bottomwell-journal-2" } else { "out/.bottomwell-journal" });
    let size = || std::fs::metadata(&journal).map_or(0, |it| it.len());
    let mut first = 0;
    while first == 0 || size() < first + 2000 {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
        if first == 0 {
            first = size();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
#[cfg(unix)]
fn an_interrupted_or_killed_run_finishes_to_the_bytes_of_an_unbroken_one() {
    let desk = Desk::new();
    desk.ok(&format!("{SWEEP} --out whole"));
    for (name, code) in [("-INT", Some(130)), ("-TERM", Some(143)), ("-KILL", None)] {
        let _ = std::fs::remove_dir_all(desk.path("out"));
        let child = under_way(&desk, desk.command(&format!("{SWEEP} --threads 1")));
        signal(name, child.id());
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), code);
        if code.is_some() {
            assert_says(&String::from_utf8_lossy(&output.stderr), &["--resume"]);
        }
        desk.refuses("report out", &["--resume"]);

        let journal = std::fs::read(desk.path("out/.bottomwell-journal")).unwrap();
        desk.refuses(&format!("{SWEEP} --resume --seed 1"), &["seeds"]);
        desk.refuses(&format!("{SWEEP} --resume --set score.ore=1"), &["score.ore"]);
        assert!(std::fs::read(desk.path("out/.bottomwell-journal")).unwrap() == journal);

        assert_says(&desk.ok(&format!("{SWEEP} --resume")).err, &["resuming"]);
        desk.assert_same_results("whole", "out");
    }
}

#[test]
fn a_journal_that_was_cut_in_mid_write_loses_only_its_end() {
    let desk = Desk::new();
    desk.ok(&format!("{SWEEP} --out whole"));
    let mut child = under_way(&desk, desk.command(&format!("{SWEEP} --threads 1")));
    child.kill().and_then(|()| child.wait()).unwrap();
    let journal = std::fs::read(desk.path("out/.bottomwell-journal")).unwrap();
    desk.write("out/.bottomwell-journal", &journal[..journal.len() - 7]);
    desk.ok(&format!("{SWEEP} --resume"));
    desk.assert_same_results("whole", "out");
}

#[test]
fn with_nothing_to_finish_a_run_starts_afresh() {
    let desk = Desk::new();
    desk.ok("sweep --games 5 --out whole");
    assert!(!desk.ok("sweep --games 5 --resume").err.contains("resuming"));
    desk.assert_same_results("whole", "out");
}

#[test]
#[cfg(unix)]
fn an_ignored_signal_stays_ignored() {
    let desk = Desk::new();
    let mut command = Command::new("sh");
    command.current_dir(desk.path(""));
    command.args(["-c", &format!("trap '' HUP; exec \"$0\" {SWEEP} --threads 1"), &binary()]);
    let mut child = under_way(&desk, command);
    signal("-HUP", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
#[cfg(unix)]
fn the_same_command_resumes_by_itself_and_others_leave_its_journal_until_there_is_a_newer() {
    let desk = Desk::new();
    let interrupt = |command: &str| {
        let mut child = under_way(&desk, desk.command(&format!("{command} --threads 1")));
        signal("-INT", child.id());
        child.wait().unwrap();
    };
    let resumes = |command: &str| desk.ok(command).err.contains("resuming");
    interrupt(SWEEP);
    assert!(!resumes("sweep --games 2") && resumes(SWEEP) && !desk.path("out/.bottomwell-journal").exists());

    let newer = format!("{SWEEP} --seed 1");
    interrupt(SWEEP);
    interrupt(&newer);
    assert!(!resumes("sweep --games 2") && resumes(&newer) && !desk.path("out/.bottomwell-journal").exists());
}

#[test]
fn an_audit_that_is_killed_in_its_searches_finishes_to_the_bytes_of_an_unbroken_one() {
    // Its own careers are too few to fill a journal, so what that gains is steps of the searches.
    let audit = "audit --runs 3 --campaigns 2 --set money.per_run=40 --set timing.round_ms=8000";
    let desk = Desk::new();
    desk.exits(1, &format!("{audit} --out whole"));
    let mut child = under_way(&desk, desk.command(&format!("{audit} --threads 1")));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_says(&desk.exits(1, audit).err, &["resuming"]);
    desk.assert_same_results("whole", "out");
}

#[test]
fn a_tune_that_is_killed_finishes_to_the_bytes_of_an_unbroken_one() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "sweep = [{ games = 60, player = 'skilled' }]\ncheck = [{ metric = 'money', min = 300, max = 500 }]\n\
         tune = { 'money.per_line' = '0..9', 'walls.roots.hp' = '5..40:5' }",
    );
    desk.ok("tune plan.toml --out whole");
    let mut child = under_way(&desk, desk.command("tune plan.toml --threads 1"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_says(&desk.ok("tune plan.toml").err, &["resuming"]);
    desk.assert_same_results("whole", "out");
}

#[test]
fn a_run_that_fails_at_its_end_is_resumed_and_is_said_to_be_running_until_then() {
    let desk = Desk::new();
    desk.write("same.toml", "money.per_depth = 1");
    let mut child = under_way(&desk, desk.command(&format!("{SWEEP} --threads 1 --balance same.toml")));
    desk.refuses("report out", &["still running"]);
    desk.write("out/games.csv/mine.txt", "in the way");
    assert_eq!(child.wait().unwrap().code(), Some(2));

    std::fs::remove_dir_all(desk.path("out/games.csv")).unwrap();
    assert_says(&desk.ok(&format!("{SWEEP} --set money.per_depth=1")).err, &["resuming"]);
    assert_says(&desk.json("out/manifest.json")["command"].to_string(), &["--set"]);
}

#[test]
#[cfg(unix)]
fn an_outside_bots_games_are_resumed_only_on_request() {
    let desk = Desk::new();
    let answer = r#"*'"suggest"'*) echo '{"type":"suggestion","moves":[]}';;"#;
    let bot = format!(
        "echo '{{\"type\":\"info\"}}'; read rules; echo '{{\"type\":\"ready\"}}'\nwhile read -r line; do case $line in {answer} esac; done"
    );
    desk.write("bot.sh", bot);
    let sweep = "sweep --outside 'mine=sh bot.sh' --player mine --games 1000 --threads 1";
    let said = |flags: &str| {
        let mut child = desk.command(&format!("{sweep} {flags}")).stderr(Stdio::piped()).spawn().unwrap();
        let lines = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap()));
        let said = lines.map(Result::unwrap).find(|line| line.contains("the run in out"));
        child.kill().and_then(|()| child.wait()).unwrap();
        said.unwrap_or_default()
    };
    let mut child = under_way(&desk, desk.command(sweep));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_says(&said("--resume"), &["resuming"]);
    assert_says(&said(""), &["afresh", "only --resume keeps its games"]);
}
