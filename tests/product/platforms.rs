//! What differs between Windows and the rest: shells, paths and names.

use crate::harness::*;

#[test]
fn wildcards_name_plans_and_shards_but_no_value_is_taken_for_one() {
    let desk = Desk::new();
    for name in ["a", "b"] {
        desk.write(&format!("plans/{name}.toml"), format!("[[sweep]]\nname = '{name}'\ngames = 4"));
    }
    desk.write("tweak.toml", "money.per_line = 2");
    for part in [1, 2] {
        desk.pastes(0, &format!("run plans/*.toml --shard {part}/2 --out shards/{part}"));
    }
    desk.pastes(0, "merge shards/*");
    desk.pastes(0, "balance validate pl?ns/../*.toml");
    desk.ok("run plans/a.toml plans/b.toml --out whole");
    desk.assert_same_results("whole", "out");

    desk.write("walls.roots.name=Roots", "");
    assert_says(&desk.pastes(0, "balance show --set \"walls.roots.name=R*\"").out, &["\"R*\""]);
}

#[test]
fn a_printed_command_can_be_pasted_into_the_shell() {
    let desk = Desk::new();
    let train = "train --generations 1 --population 4 --games 2 --test-games 2";
    let said =
        desk.ok(&format!("{train} --set \"walls.roots.name=Ann's a & b\" --out 'my people/(new).toml'"));
    desk.pastes(0, &format!("{} --games 2", printed_command(&said.out)));
    assert_says(&desk.read("out/manifest.json"), &["Ann's a & b", "my people/(new).toml"]);
}

#[test]
fn an_outside_bot_gets_a_quoted_path_and_a_quoted_argument_whole() {
    let desk = Desk::new();
    desk.write("my bots/bot.cmd", "@echo %~1>heard\r\n");
    desk.write("my bots/bot.sh", "echo \"$1\" > heard");
    let program = if cfg!(windows) { r#""my bots\bot.cmd""# } else { r#"sh "my bots/bot.sh""# };
    desk.refuses(
        &format!("sweep --outside 'mine={program} \"two words\"' --player mine"),
        &["`info` was due"],
    );
    assert_eq!(desk.read("heard").trim(), "two words");
}

#[test]
fn a_table_has_slashes_in_its_paths() {
    let desk = Desk::new();
    desk.ok("replay record --out inbox/ann/game.json");
    desk.ok("replay stats inbox");
    assert_eq!(desk.column("stats/games.csv", &[], "file"), ["inbox/ann/game.json"]);
}

#[test]
fn the_name_of_a_device_is_refused_only_on_windows() {
    let desk = Desk::new();
    desk.write("plan.toml", "[[sweep]]\nname = 'Aux'\ngames = 2");
    for line in ["run plan.toml", "sweep --games 2 --out com1/x", "replay record --out nul.json"] {
        let said = desk.exits(if cfg!(windows) { 2 } else { 0 }, line);
        assert_eq!(said.err.contains("for a device"), cfg!(windows), "{}", said.err);
    }
    desk.ok("sweep --games 2 --out console");
}
