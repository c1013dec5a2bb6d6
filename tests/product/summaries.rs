//! What each command prints, as terminal text and as Markdown. Read a changed snapshot before accepting it.

use crate::harness::*;

const TWEAK: &str = "[walls.roots]\nhp = 30\n\n[money]\nper_line = 3\n\n[skills.oreMagnet1]\ncost = 60\n";

const PLAN: &str = r#"
title = "Living Roots is a real obstacle"

[[sweep]]
player = ["regular"]
games = 100

[[check]]
name = "some first runs break it, but not most"
metric = "walls.roots.break_rate"
min = 0.1
max = 0.5

[[check]]
name = "a run pays something"
metric = "money"
min = 20

[tune]
"walls.roots.hp" = "14..62:8"
"#;

const ROWS_PLAN: &str = "[[rows]]\nplayer = ['average']\nskills = ['none', 'all']\ncount = 2000\n";

fn desk() -> Desk {
    let desk = Desk::pinned();
    for (name, bytes) in files(&desk.path("pinned")) {
        desk.write(&format!("changed/{name}"), bytes);
    }
    desk.write("changed/tweak.toml", TWEAK);
    desk.write("plan.toml", PLAN);
    desk.write("rows.toml", ROWS_PLAN);
    desk
}

/// Some output without the quotes in its commands, which differ from one platform to another.
fn unquoted(text: &str) -> String {
    let unquoted = |line: &str| {
        if line.trim_start().starts_with("bottomwell ") { line.replace(['"', '\''], "") } else { line.into() }
    };
    text.split_inclusive('\n').map(unquoted).collect()
}

/// Snapshots what a command prints in both formats.
fn assert_summaries(desk: &Desk, name: &str, exit_status: i32, command: &str) {
    for format in ["text", "md"] {
        let said = desk.exits(exit_status, &format!("{command} --format {format}"));
        insta::assert_snapshot!(format!("{name}_{format}"), unquoted(&said.out), command);
    }
}

macro_rules! summaries {
    ($($name:ident: $exit_status:literal, $command:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_summaries(&desk(), stringify!($name), $exit_status, $command);
        }
    )*};
}

summaries! {
    overview: 0, "run --balance pinned --games 200 --campaigns 20";
    plan: 1, "run plan.toml --balance pinned";
    earth: 0, "run rows.toml --balance pinned";
    one_variant: 0, "sweep --balance pinned --player average --games 100";
    varied_key: 0, "sweep --balance pinned --player crowd --vary walls.roots.hp=10..42:8 --games 150";
    campaign: 0, "campaign --balance pinned --player crowd --policy cheapest,extraction --campaigns 20";
    audit: 1, "audit --balance pinned --player regular --set money.per_run=40 --set timing.round_ms=8000 --runs 2 --campaigns 4";
    hazards: 0, "sweep --preset frontier --skills all --player regular --games 60";
    skills: 0, "skills --balance pinned --player regular --games 40";
    sensitivity: 0, "sensitivity --balance pinned --player regular --keys money,attack --games 40";
    price: 0, "price --every 2 --balance pinned --player regular --campaigns 20";
    tune: 0, "tune plan.toml --balance pinned";
    compare: 0, "compare pinned changed --player crowd --games 150 --campaigns 12 --runs 12";
    compare_with_checks: 0, "compare pinned changed --plan plan.toml";
}

#[test]
fn merge() {
    let desk = desk();
    for shard in [1, 2] {
        desk.ok(&format!("run plan.toml {PINNED} --shard {shard}/2 --out {shard}"));
    }
    assert_summaries(&desk, "merge", 1, "merge 1 2");
}

#[test]
fn commands_that_have_no_markdown() {
    let desk = desk();
    desk.ok(&format!("sweep {PINNED} --player regular --games 6 --keep-replays all"));
    for (name, exit_status, command) in [
        (
            "train",
            0,
            "train --balance pinned --player regular --generations 2 --population 6 --games 8 --test-games 40",
        ),
        ("fit", 0, "fit out/replays"),
        ("replay_stats", 0, "replay stats out/replays"),
        ("rows", 0, "rows --balance pinned --stats"),
        ("balance_diff", 1, "balance diff pinned changed"),
    ] {
        insta::assert_snapshot!(name, unquoted(&desk.exits(exit_status, command).out), command);
    }
}
