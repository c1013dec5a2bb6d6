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

fn applied_with_removal(name: &str, before: &str, change: &str) -> String {
    let desk = Desk::new();
    desk.write(name, before);
    desk.write("change.toml", change);
    desk.ok(&format!("balance apply change.toml --to {name} --remove"));
    desk.read(name)
}

#[test]
fn comments_stay_with_what_they_describe() {
    let bands = "[earth]\nbands = [\n  # top\n  { from_row = 0, ore = 5, coin = 2 }, # poor\n  # deep\n  { from_row = 2_000, ore = 9, coin = 2 } # rich\n]\n";
    let with_bands = |rows: &[u64]| {
        let band =
            |row: &u64| format!("{{ from_row = {row}, ore = {}, coin = 2 }}", if *row == 0 { 5 } else { 9 });
        format!("earth.bands = [{}]", rows.iter().map(band).collect::<Vec<_>>().join(", "))
    };
    let walls = "# my walls\nwalls = [\n  # first\n  { id = 'a', depth = 5, hp = 9, archetype = 'standard' }, # soft\n  { id = 'b', depth = 9, hp = 9, archetype = 'standard' }, # hard\n]\n";
    let tables = "# my walls\n[[walls]]\nid = 'a' # soft\ndepth = 5\nhp = 9\narchetype = 'standard'\n\n# second\n[[walls]]\nid = 'b'\ndepth = 9\nhp = 9\narchetype = 'standard'\n";
    let regen = "[walls.roots.archetype] # heals\ntype = 'regen' # kind\nregen_per_tick = 1 # slowly\n";
    let skill = "[skills.refinery2]\nrequires = [\n  \"refinery1\", # first\n]\n";
    let cases = [
        (
            "timing.round_ms = 30_000\nmoney.per_line = 2\ntiming.gravity_ms = 400\n",
            "money.per_line = 3".into(),
            "= 2",
            "= 3",
        ),
        (
            "timing.round_ms = 30_000\nmoney.per_line = 2\n",
            "timing.round_ms = 90000".into(),
            "30_000",
            "90_000",
        ),
        (
            "timing.round_ms = 30000\nmoney.ore = 2\n",
            "timing.gravity_ms = 9000".into(),
            "money",
            "timing.gravity_ms = 9000\nmoney",
        ),
        ("money = { ore = 2 } # pay\n", "money.coin = 3".into(), "2 }", "2, coin = 3 }"),
        ("# heading\n", "money.coin = 3".into(), "\n", "\n\n[money]\ncoin = 3\n"),
        (bands, with_bands(&[0, 10, 2000]), "poor\n", "poor\n  { from_row = 10, ore = 9, coin = 2 },\n"),
        (
            bands,
            with_bands(&[0, 2000, 3000]),
            " # rich\n",
            ", # rich\n  { from_row = 3000, ore = 9, coin = 2 }\n",
        ),
        (bands, with_bands(&[0]), "  # deep\n  { from_row = 2_000, ore = 9, coin = 2 } # rich\n", ""),
        (
            walls,
            "walls = [{ id = 'b', depth = 9, hp = 9, archetype = 'standard' }]".into(),
            "  # first\n  { id = 'a', depth = 5, hp = 9, archetype = 'standard' }, # soft\n",
            "",
        ),
        (
            tables,
            "walls = [{ id = 'b', depth = 9, hp = 9, archetype = 'standard' }]".into(),
            "[[walls]]\nid = 'a' # soft\ndepth = 5\nhp = 9\narchetype = 'standard'\n",
            "",
        ),
        (
            tables,
            "walls = [{ id = 'a', depth = 5, hp = 9, archetype = 'standard' }]".into(),
            "\n# second\n[[walls]]\nid = 'b'\ndepth = 9\nhp = 9\narchetype = 'standard'\n",
            "",
        ),
        (
            regen,
            "walls.roots.archetype = { type = 'standard' }".into(),
            "'regen' # kind\nregen_per_tick = 1 # slowly",
            "'standard' # kind",
        ),
        (
            skill,
            "skills.refinery2.requires = ['backfill1', 'refinery1']".into(),
            "[\n",
            "[\n  \"backfill1\",\n",
        ),
    ];
    for (before, change, old, new) in cases {
        assert_eq!(applied_with_removal("a.toml", before, &change), before.replacen(old, new, 1), "{change}");
    }
    let json = "{ \"walls\": [\n  // first\n  { \"id\": \"a\", \"depth\": 5, \"hp\": 9, \"archetype\": \"standard\" }, // soft\n  // second\n  { \"id\": \"b\", \"depth\": 9, \"hp\": 9, \"archetype\": \"standard\" }\n] }";
    assert_eq!(
        applied_with_removal(
            "a.json",
            json,
            "walls = [{ id = 'b', depth = 9, hp = 9, archetype = 'standard' }]"
        ),
        "{ \"walls\": [\n  // second\n  { \"id\": \"b\", \"depth\": 9, \"hp\": 9, \"archetype\": \"standard\" }\n] }"
    );
}

#[test]
fn a_player_that_is_like_another_is_written_so() {
    let change = "[players.child]\nlike = \"casual\"\npps = 0.5\n";
    assert_eq!(applied("a.toml", "# mine\n", change), format!("# mine\n\n{change}"));
}
