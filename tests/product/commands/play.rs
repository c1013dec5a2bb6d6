//! `bottomwell play`, through a pseudo-terminal.

use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};
use std::{
    io::{Read, Write},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use crate::harness::*;

struct Terminal {
    screen: vt100::Parser,
    output: Receiver<Vec<u8>>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
}

impl Terminal {
    fn open(desk: &Desk, line: &str) -> Self {
        Self::sized(desk, line, 40, 110)
    }

    fn sized(desk: &Desk, line: &str, rows: u16, cols: u16) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(binary());
        command.args(shlex::split(line).unwrap());
        command.env("TERM", "xterm-256color");
        ["NO_COLOR", "CLICOLOR"].into_iter().for_each(|name| command.env_remove(name));
        command.cwd(desk.path(""));
        let (child, mut reader, (sender, output)) =
            (pty.slave.spawn_command(command).unwrap(), pty.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        Self {
            screen: vt100::Parser::new(rows, cols, 0),
            output,
            keys: pty.master.take_writer().unwrap(),
            child,
        }
    }

    /// Types some keys, and waits until the screen shows a text.
    #[track_caller]
    fn types(&mut self, keys: &str, shown: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
        while !self.screen.screen().contents().contains(shown) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("{shown:?} never showed in:\n{}", self.screen.screen().contents())
            };
            self.screen.process(&bytes);
        }
    }

    fn exit_code(&mut self) -> u32 {
        assert!(!self.screen.screen().alternate_screen() && !self.screen.screen().hide_cursor());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

/// Pieces stay put, so that nothing depends on how fast the test runs.
const STILL: &str = "--balance pinned --seed 42 --set timing.gravity_ms=1000000 --set timing.round_ms=0";

#[test]
fn a_run_shows_the_hud_pauses_and_is_saved_as_a_replay() {
    let desk = Desk::pinned();
    let mut terminal = Terminal::open(
        &desk,
        &format!("play {STILL} --skills oreMagnet1 --broken hardpan --name Ana --out run.json"),
    );
    terminal.types("", "NEXT WALL: Living Roots at depth 10");
    terminal.types("", "+2% of cells are ore");
    terminal.types("\x1b[D ", "SCORE 36");
    terminal.types("p", "PAUSED");
    terminal.types("  pc", "HOLD Z");
    terminal.types("q", "replay saved to run.json");
    assert_eq!(terminal.exit_code(), 0);
    desk.ok("replay verify run.json");
    assert_eq!(desk.json("run.json")["meta"]["player"], "Ana");
    let inputs = desk.json("run.json")["inputs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it[1].clone())
        .collect::<Vec<_>>();
    assert_eq!(inputs, ["left", "hard_drop", "hold"]);
}

#[test]
fn a_career_is_paid_shops_and_is_saved_even_when_interrupted() {
    let desk = Desk::pinned();
    desk.write("career.json", r#"{"unlocked": ["jetpack"]}"#);
    let mut terminal =
        Terminal::open(&desk, &format!("play {STILL} --set money.score_divisor=1 --save career.json"));
    terminal.types("", "SCORE 0");
    terminal.types(" q", "You have 36 money");
    terminal.types("\r", "Bought Deep Shaft I.");
    terminal.types("\r", "needs 54 more money");
    terminal.types("n", "+1 to the board's height");
    terminal.types("\x03", "replay saved to out/play-43.json");
    assert_eq!(terminal.exit_code(), 130);
    let save = desk.json("career.json");
    assert_eq!((&save["money"], &save["unlocked"]), (&6.into(), &["jetpack", "deepShaft1"].into()));
}

#[test]
fn a_career_goes_on_over_sittings_until_the_balance_or_the_save_changes() {
    let desk = Desk::pinned();
    let sitting = |flags: &str, keys: &[(&str, &str)], last_words: &str| {
        let flags = format!(
            "{} --set money.score_divisor=1 --save save.json {flags}",
            STILL.replace("--seed 42", "")
        );
        let mut terminal = Terminal::open(&desk, &format!("play {flags}"));
        terminal.types("", "SCORE 0");
        keys.iter().for_each(|(keys, shown)| terminal.types(keys, shown));
        terminal.types("q", last_words);
        assert_eq!(terminal.child.wait().unwrap().exit_code(), 0);
    };
    let one_run = [(" q", "You have")];
    let bought = |name: &str| {
        desk.json(name)["runs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|run| run["bought"].to_string())
            .collect::<Vec<_>>()
    };

    sitting("--seed 42", &[one_run[0], ("\r", "Bought Deep Shaft I.")], "the career is in save.career.json");
    sitting("", &one_run, "the career is in");
    assert_eq!(bought("save.career.json"), [r#"["deepShaft1"]"#, "[]"]);
    assert!(
        desk.path("out/play-43.json").exists() && desk.json("save.career.json")["runs"][0]["pause_ms"] != 0
    );
    assert_eq!(
        desk.ok("replay verify save.career.json").out,
        "1 file, 2 locks compared: 1 ok, 0 diverged, 0 unreadable\n"
    );

    sitting(
        "--set score.ore=1",
        &one_run,
        "changed at score.ore: 50 -> 1; the old one is save.career.1.json",
    );
    sitting("--set score.ore=1 --skills all", &one_run, "the career is not recorded: --skills");
    sitting("--set score.ore=1", &one_run, "the save is not what the old one left");
    assert_eq!(
        ["1.json", "2.json", "json"].map(|end| bought(&format!("save.career.{end}")).len()),
        [2, 1, 1]
    );
    assert_says(&desk.ok("replay verify save.career.json").out, &["taken on trust"]);
}

#[test]
fn an_arrow_repeats_in_a_terminal_that_tells_of_releases_and_lost_focus_pauses() {
    let desk = Desk::pinned();
    let mut terminal = Terminal::open(&desk, &format!("play {STILL} --out a.json"));
    terminal.types("", "SCORE 0");
    // Left is pressed and released, and then down is only pressed. Each row of a soft drop scores 1.
    terminal.types("\x1b[D\x1b[1;1:3D\x1b[B", "SCORE 18");
    terminal.types("\x1b[O", "PAUSED");
    terminal.types("q", "replay saved");
    let inputs = desk.json("a.json")["inputs"].clone();
    assert_eq!(inputs[18][0].as_u64().unwrap() - inputs[1][0].as_u64().unwrap(), 17 * 40);
}

#[test]
fn a_terminal_gets_colour() {
    let desk = Desk::pinned();
    desk.ok("replay record --out game.json");
    let mut terminal = Terminal::open(&desk, "replay show game.json --locks 1");
    terminal.types("", "money");
    assert!(String::from_utf8(terminal.screen.screen().contents_formatted()).unwrap().contains("48;2;"));
}

#[test]
fn a_signal_costs_neither_the_replay_nor_the_pay() {
    for (name, code) in [("-TERM", 143), ("-HUP", 129)] {
        let desk = Desk::pinned();
        let mut terminal = Terminal::open(
            &desk,
            &format!("play {STILL} --set money.score_divisor=1 --save c.json --out a.json"),
        );
        terminal.types("", "SCORE 0");
        terminal.types(" ", "SCORE 36");
        signal(name, terminal.child.process_id().unwrap());
        assert_eq!(terminal.child.wait().unwrap().exit_code(), code);
        desk.ok("replay verify a.json");
        assert_eq!(desk.json("c.json")["money"], 36);
    }
}

#[test]
fn a_save_is_no_other_output_and_is_played_by_one_at_a_time() {
    let desk = Desk::pinned();
    Terminal::open(&desk, "play --save c.json --out c.json").types("", "writes something else there");
    let mut first = Terminal::open(&desk, &format!("play {STILL} --save c.json"));
    first.types("", "SCORE 0");
    let mut second = Terminal::open(&desk, &format!("play {STILL} --save c.json"));
    second.types("", "another");
    assert_eq!(second.exit_code(), 2);
}

#[test]
fn a_small_terminal_shows_the_piece_and_ctrl_z_does_not_turn_it() {
    let desk = Desk::pinned();
    let mut terminal = Terminal::sized(&desk, &format!("play {STILL} --skills all --out a.json"), 24, 80);
    terminal.types("", "SCORE 0");
    let screen = terminal.screen.screen().clone();
    let is_painted = |(row, column)| screen.cell(row, column).unwrap().bgcolor() != vt100::Color::Default;
    assert!(
        (0..3).flat_map(|row| (7..15).map(move |column| (row, column))).any(is_painted),
        "{}",
        screen.contents()
    );

    // With no shell to stop it for, the game only pauses.
    terminal.types("\x1a", "PAUSED");
    terminal.types("p q", "replay saved");
    assert_eq!(desk.json("a.json")["inputs"].as_array().unwrap().len(), 1);
}

#[test]
fn a_tool_is_armed_with_its_key_and_says_what_it_would_do() {
    let desk = Desk::pinned();
    let mut terminal =
        Terminal::open(&desk, &format!("play {STILL} --set tools.bomb.charges=1 --out a.json"));
    terminal.types("", "BOMB: 1 charge");
    terminal.types("db", "ARMED: a bomb here would");
    terminal.types(" ", "BOMB USED");
    terminal.types("q", "replay saved");
    desk.ok("replay verify a.json");
    assert_eq!(desk.json("a.json")["version"], 2);
}
