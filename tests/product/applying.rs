//! `balance apply`.

use crate::harness::*;

fn applied(name: &str, before: &str, change: &str) -> String {
    let desk = Desk::new();
    desk.write(name, before);
    desk.write("change.toml", change);
    desk.ok(&format!("balance apply change.toml --to {name}"));
    desk.read(name)
}

#[test]
fn toml_keeps_its_comments_order_spelling_and_line_ends() {
    let before = "\u{feff}# mine\r\n[walls.roots]\r\nhp   = 9 # soft\r\n\r\n[money]\r\nperLine = 2\r\n";
    assert_eq!(
        applied("a.toml", before, "walls.roots.hp = 21\nmoney = { per_line = 3, per_run = 4 }"),
        before.replace("= 9", "= 21").replace("perLine = 2\r\n", "perLine = 3\r\nperRun = 4\r\n")
    );
}

#[test]
fn each_line_keeps_its_own_end_or_its_lack_of_one() {
    let before = "# mine\n[walls.roots]\r\nhp = 9\r\n\n[money]\nper_line = 2";
    for (change, old, new) in [
        ("walls.roots.hp = 21", "hp = 9", "hp = 21"),
        ("walls.roots.depth = 11", "hp = 9", "hp = 9\r\ndepth = 11"),
        ("money.per_line = 3", "per_line = 2", "per_line = 3"),
        ("money.per_run = 4", "per_line = 2", "per_line = 2\nper_run = 4"),
    ] {
        assert_eq!(applied("a.toml", before, change), before.replace(old, new));
    }
    let json = "{\n\"money\": {\r\n\"per_line\": 2 }\n}";
    assert_eq!(applied("a.json", json, "money.per_line = 3"), json.replace('2', "3"));
}

#[test]
fn a_games_own_tree_keeps_all_that_is_not_ours() {
    let before = r#"{
  // drawn by the editor
  "nodes": [
    { "id": "magnet", "cost": 25, "pos": [120, 8], "color": "red",
      "effect": { "type": "AddOreWeight", "points": 2 } },
    { "id": "seams", "cost": 30, "requires": ["magnet"] }
  ]
}"#;
    assert_eq!(
        applied("skilltree.json", before, "[skills.magnet]\ncost = 40\neffects.0.points = 3"),
        before.replace("25", "40").replace("\"points\": 2", "\"points\": 3")
    );
}

#[test]
fn each_change_goes_to_the_file_that_sets_it_and_gives_what_the_overlay_gave() {
    let desk = Desk::new();
    desk.ok("balance init");
    desk.write("change.toml", std::fs::read(project("balance/presets/frontier.toml")).unwrap());
    let players = desk.read("balance/players.toml");
    desk.ok("balance apply change.toml --dry-run");
    desk.exits(1, "balance diff balance change.toml");
    desk.ok("balance apply change.toml");
    desk.ok("balance diff balance change.toml");
    assert!(desk.read("balance/players.toml") == players);
    assert_eq!(desk.ok("balance apply change.toml").out, "nothing to change\n");
}

#[test]
fn a_change_that_cannot_be_made_whole_writes_nothing() {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "money.per_line = 2\n");
    desk.write("balance/sheet.csv", "key,value\nwalls.roots.hp,9\n");
    let before = files(&desk.path("balance"));
    desk.write("change.toml", "money.per_line = 3\nwalls.roots.hp = 30");
    desk.refuses("balance apply change.toml", &["nothing was written", "sheet.csv"]);
    desk.write("change.toml", "money.per_line = 3\nwalls.roots.hp = 0");
    desk.refuses("balance apply change.toml", &["change.toml:2"]);
    assert!(files(&desk.path("balance")) == before);
    desk.refuses("balance apply change.toml --to nowhere", &["balance init"]);
}
