//! Nothing that a user made or waited for is replaced or deleted unasked.

use std::fs;

use crate::harness::*;

const PRICE: &str = "price --every 1 --player novice --campaigns 2 --policy oreMagnet1";

#[test]
fn what_a_search_proposed_outlasts_other_commands_and_its_edits_outlast_the_search() {
    let desk = Desk::new();
    desk.ok(PRICE);
    let priced = desk.read("out/priced.toml");
    desk.ok("sweep --games 2");
    desk.ok("sweep --games 2 --balance out/priced.toml");
    assert!(desk.read("out/priced.toml") == priced && !desk.path("out/prices.csv").exists());
    desk.ok(&PRICE.replace("every 1", "every 3"));
    assert!(desk.read("out/priced.toml") != priced);
    desk.refuses(&format!("{PRICE} --balance out/priced.toml"), &["an input of this command"]);
    desk.write("out/priced.toml", priced + "# mine\n");
    desk.refuses(PRICE, &["priced.toml has been edited"]);
}

#[test]
fn fitted_and_trained_players_are_replaced_only_while_unedited() {
    let desk = Desk::new();
    desk.ok("replay record --player regular --out game.json");
    for command in [
        "fit game.json --out players.toml",
        "train --generations 1 --population 4 --games 2 --test-games 2 --out players.toml",
    ] {
        desk.ok(command);
        desk.write("players.toml", desk.read("players.toml").replace('\n', "\r\n"));
        desk.ok(command);
        let edited = desk.read("players.toml").replace("beam = ", "beam = 1");
        desk.write("players.toml", &edited);
        desk.refuses(command, &["edited"]);
        assert_eq!(desk.read("players.toml"), edited);
        fs::remove_file(desk.path("players.toml")).unwrap();
    }
}

#[test]
fn a_copied_report_gives_its_own_game_or_a_refusal() {
    let desk = Desk::new();
    desk.ok("sweep --games 3");
    files(&desk.path("out")).into_iter().for_each(|(name, bytes)| desk.write(&format!("kept/{name}"), bytes));
    let command = || {
        let page = desk.read("kept/report.html");
        page.split("bottomwell replay record")
            .nth(1)
            .unwrap()
            .split_inclusive("--out=game.json")
            .next()
            .unwrap()
            .to_owned()
    };
    desk.ok(&format!("replay record {}", command()));
    let game = desk.read("game.json");
    desk.ok("sweep --games 3 --set money.per_run=9");
    desk.refuses(&format!("replay record {}", command()), &["another result"]);
    desk.ok("report kept");
    desk.ok(&format!("replay record {}", command()));
    assert_eq!(desk.read("game.json"), game);
}

#[test]
fn a_stray_copy_in_a_folder_is_refused_and_a_tweak_is_not() {
    let desk = Desk::new();
    desk.ok("balance init");
    let copy = desk.read("balance/rules.toml").replace("round_ms = 60000", "round_ms = 30000");
    for name in
        ["rules (1).toml", "rules copy.toml", "rules_BASE_123.toml", "Copy of Rules.toml", "rules.old.toml"]
    {
        desk.write(&format!("balance/{name}"), &copy);
        desk.refuses("sweep --games 1", &[name, "rules.toml", "timing.round_ms"]);
        fs::remove_file(desk.path(&format!("balance/{name}"))).unwrap();
    }
    desk.write("balance/rules_fast.toml", "timing.round_ms = 30000");
    desk.write("balance/tweak.toml", copy);
    desk.ok("sweep --games 1");
}

#[test]
fn apply_removes_nothing_unless_asked_and_refuses_in_a_dry_run_what_it_would_for_real() {
    let desk = Desk::new();
    desk.ok("balance init");
    let before = files(&desk.path("balance"));
    desk.write("wall.toml", "[[walls]]\nid = 'roots'\ndepth = 9\nhp = 5\narchetype = 'standard'");
    desk.refuses("balance apply wall.toml", &["hardpan, sinkhole, bedrock", "--remove"]);
    desk.write("tree.json", r#"{"nodes": [{"id": "start", "cost": 0}]}"#);
    desk.refuses("balance apply tree.json --dry-run", &["deepShaft1", "guideRails3"]);
    desk.write("dots.toml", "timing.round_ms = 60.000");
    desk.refuses("balance apply dots.toml --strict", &["not 60 thousand"]);
    assert!(files(&desk.path("balance")) == before);
    desk.ok("balance apply wall.toml --remove");
    desk.ok("balance diff balance wall.toml");

    desk.write(
        "wide.toml",
        "\u{feff}money.ore = 1".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    desk.refuses("balance apply dots.toml --to wide.toml --dry-run", &["not UTF-8"]);
}

#[test]
#[cfg(unix)]
fn a_file_keeps_its_links_and_owner_and_one_that_is_read_only_is_refused() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let desk = Desk::new();
    desk.write("change.toml", "money.ore = 2");
    for name in ["linked.toml", "theirs.toml", "locked.toml"] {
        desk.write(name, "money.ore = 1000");
    }
    fs::hard_link(desk.path("linked.toml"), desk.path("twin.toml")).unwrap();
    desk.ok("balance apply change.toml --to linked.toml");
    assert_eq!(desk.read("twin.toml"), "money.ore = 2");

    // Only root may give a file away; for anyone else the owner is their own all along.
    let _ = chown(desk.path("theirs.toml"), Some(1234), Some(1234));
    let owner = || fs::metadata(desk.path("theirs.toml")).map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    desk.ok("balance apply change.toml --to theirs.toml");
    assert_eq!(owner(), before);

    desk.ok("replay record --out game.json");
    for name in ["locked.toml", "game.json"] {
        fs::set_permissions(desk.path(name), fs::Permissions::from_mode(0o444)).unwrap();
    }
    desk.refuses("balance apply change.toml --to locked.toml --dry-run", &["read-only"]);
    desk.refuses("replay record --out game.json", &["read-only"]);
}

#[test]
fn people_with_no_name_repeats_and_balances_are_told_apart() {
    let desk = Desk::new();
    let record = |flags: &str, name: &str, file: &str| {
        let game = desk.ok(&format!("replay record --player regular {flags}")).out;
        desk.write(file, game.replace("\"regular\"", &format!("\"{name}\"")));
    };
    record("--seed 1", "person", "games/ann/a.json");
    record("--seed 2", "person", "games/ann/b.json");
    record("--seed 3", "person", "games/bob/a.json");
    record("--seed 4", "cy", "games/cy/a.json");
    record("--seed 5 --set score.ore=60", "cy", "games/cy/b.json");
    desk.ok("replay rerun games/cy/a.json --set money.ore=1 --out games/cy/rerun.json");
    let said = desk.ok("replay stats games").err;
    assert_says(
        &said,
        &["rerun.json is left out: it is the same game as", "`person_2` is whoever played", "`score.ore`"],
    );
    assert_eq!(
        desk.column("stats/habits.csv", &[], "player"),
        ["cy_balance1", "cy_balance2", "person_1", "person_2"]
    );
    assert_eq!(desk.column("stats/habits.csv", &[], "games"), ["1", "1", "2", "1"]);
}

#[test]
fn a_rerun_of_a_file_with_no_result_speaks_of_no_before() {
    let desk = Desk::new();
    desk.ok("replay record --out game.json");
    let mut game = desk.json("game.json");
    game.as_object_mut().unwrap().retain(|key, _| key != "result" && key != "checks");
    desk.write("game.json", game.to_string());
    assert_says(&desk.ok("replay rerun game.json").out, &["the file had no result"]);
    assert_says(
        &desk.ok("replay rerun game.json --set walls.bedrock.hp=29").out,
        &["as under its own setup"],
    );
}
