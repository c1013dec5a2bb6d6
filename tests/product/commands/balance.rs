//! `balance`: reading, laying, showing and validating files.

use serde_json::{Value, json};

use crate::harness::*;

fn shown(desk: &Desk, flags: &str) -> Value {
    serde_json::from_str(&desk.ok(&format!("balance show --format json {flags}")).out).unwrap()
}

fn laid(name: &str, text: impl AsRef<[u8]>) -> Value {
    let desk = Desk::pinned();
    desk.write(name, text);
    shown(&desk, &format!("pinned {name}"))
}

/// A text as other tools save it.
fn resaved(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    [
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(text, u16::to_le_bytes),
        marked.into(),
        text.trim_end().into(),
    ]
}

#[test]
fn the_cores_defaults_are_those_of_the_balance_folder() {
    assert_eq!(**bottomwell::layers().resolve().unwrap().rules(), bottomwell_core::Rules::default());
    Desk::new().ok("balance validate --strict");
}

#[test]
fn one_edit_reads_the_same_in_every_format_spelling_and_encoding() {
    let expected = shown(
        &Desk::pinned(),
        "pinned --set walls.roots.hp=20 --set earth.reveal=earth_clears --set players.average.pps=1.5",
    );
    assert_eq!(
        (&expected["walls"][1]["hp"], &expected["players"]["average"]["pps"]),
        (&json!(20), &json!(1.5))
    );
    let files = [
        (
            "a.toml",
            "[walls.roots]\nhp = 20.0\n[Earth]\nReveal = 'EarthClears'\n[players.average]\npps = 1.5\n",
        ),
        (
            "a.json",
            "{ // mine\n\"walls\": {\"roots\": {\"HP\": 20,}}, /* é */ \"earth\": {\"reveal\": \"earth-clears\"},\n\"players\": {\"average\": {\"pps\": 1.5}},}\n",
        ),
        ("a.csv", "key,value\nwalls.roots.hp,20\nearth.reveal,earth_clears\nplayers.average.pps,\"1,5\"\n"),
        (
            "a.csv",
            "My tweaks;;\n;;\nKey;Value;Notes\nwalls.roots.hp;20,0;tougher, a bit\n;;\nearth.reveal; EARTH_CLEARS ;\nplayers.average.pps;1,5;\n",
        ),
        (
            "a.tsv",
            "note\tvalue\tkey\nx\t20\twalls.roots.hp\n\tearthClears\tearth.reveal\n\t1.5\tplayers.average.pps\n",
        ),
    ];
    for (name, text) in files {
        resaved(text).into_iter().for_each(|bytes| assert!(laid(name, bytes) == expected, "{text}"));
    }
}

#[test]
fn saves_plans_and_replays_read_the_same_however_they_are_saved() {
    let desk = Desk::new();
    let files = [
        ("{\"Version\": 1.0, // mine\n\"unlocked\": [\"oreMagnet1\",],\n}\n".into(), "rows --save f"),
        ("[[Sweep]]\nGames = 2.0\nplayer = 'novice'\n".into(), "run f --format json"),
        (
            desk.ok("replay record")
                .out
                .replace("hard_drop", "HardDrop")
                .replace("\"end_ms\": 60000", "/* */ \"endMs\": 6e4"),
            "replay verify f",
        ),
    ];
    for (text, line) in files {
        desk.write("f", &text);
        let expected = desk.ok(line).out;
        for bytes in resaved(&text) {
            desk.write("f", bytes);
            assert_eq!(desk.ok(line).out, expected);
        }
    }
}

#[test]
fn what_show_writes_reads_back_equal() {
    let desk = Desk::new();
    let odd = r#"--set 'walls=[{id="a.b c",name="=1+1, \"é\"\n",depth=3,hp=1,archetype={type="timed",timer_events=2,fail_mode={type="extend_lock",events=1}}}]' --set players.novice.pps=1.125"#;
    for flags in ["", "--preset classic", "--set skills=[]", odd] {
        for format in ["toml", "json", "csv"] {
            let text = desk.ok(&format!("balance show --format {format} {flags}")).out;
            assert!(laid(&format!("all.{format}"), &text) == shown(&desk, flags), "{format} {flags}");
        }
    }
}

#[test]
fn a_games_own_skill_tree_loads_as_it_is() {
    let desk = Desk::new();
    desk.write("skilltree.json", r#"{"version": 1, "nodes": [
        {"id": "start", "name": "Start", "pos": {"x": 0, "y": 0}, "shape": [[0, 0]], "color": 3, "cost": 0, "effect": {"type": "none"}},
        {"id": "patch", "cost": 0, "requires": ["start"], "effect": {"type": "addHolePatchChanceBp", "basisPoints": 3500.0}},
        {"id": "island", "cost": 5, "requires": [], "effect": {"type": "AddOreWeight", "points": 1}}]}"#);
    assert_says(
        &desk.ok("balance validate skilltree.json").err,
        &["skills.island", "no path from `start`", "skilltree.json:4"],
    );
    assert_eq!(
        shown(&desk, "skilltree.json")["skills"][1]["effects"],
        json!([{"type": "add_hole_patch_chance_bp", "basis_points": 3500}])
    );
}

#[test]
fn tables_merge_lists_replace_and_a_new_type_drops_the_old_keys() {
    let edited = laid("a.toml", "[walls.roots.archetype]\ntype = 'combo'\ncombo_gate_damage = 3");
    assert_eq!(
        edited["walls"][1]["archetype"],
        json!({"type": "combo", "combo_gate_damage": 3, "carry_events": 0})
    );
    assert_eq!(edited["walls"].as_array().unwrap().len(), 4);
    let replaced = laid("a.toml", "[[walls]]\nid = 'only'\ndepth = 1\nhp = 1\narchetype.type = 'standard'");
    assert_eq!(replaced["walls"].as_array().unwrap().len(), 1);
}

#[test]
fn later_layers_win_and_show_says_which() {
    let desk = Desk::new();
    desk.write("balance/a.toml", "[timing]\nround_ms = 1\ngravity_ms = 2\nlock_delay_ms = 3");
    desk.write("balance/sub/ignored.toml", "nonsense");
    let said = desk.ok("balance show --origins --preset arcade --set timing.gravity_ms=9");
    let line = |key: &str| said.out.lines().find(|line| line.starts_with(key)).unwrap();
    assert_says(line("timing.lock_delay_ms = 3 "), &["a.toml:4"]);
    assert_says(line("timing.round_ms = 20000 "), &["preset arcade"]);
    assert_says(line("timing.gravity_ms = 9 "), &["--set"]);
    assert_says(&said.err, &["balance + preset arcade + timing.gravity_ms=9"]);
}

#[test]
fn validate_reports_all_mistakes_at_once_with_lines_and_fixes() {
    let desk = Desk::pinned();
    desk.write(
        "bad.toml",
        r#"[timing]
round_ms = "long"
[walls.roots.archetype]
regen_per_tik = 2
[walls.bedrock.archetype]
combo_gate_damage = 99
[skills.oreMagnet1]
requires = ["oreMagnet3"]
[skills.backfill1]
requires = ["strat"]
"#,
    );
    insta::assert_snapshot!(desk.exits(2, "balance validate pinned bad.toml").err);
}

#[test]
fn a_duplicate_or_an_ambiguous_number_is_an_error() {
    let files = [
        ("a.toml", "[score]\nore = 1\nore = 2", "a.toml:3", "duplicate key"),
        ("a.toml", "[timing]\nround_ms = 1\nroundMs = 2", "a.toml:3", "duplicate key"),
        ("a.json", "{\"score\": {\"ore\": 1,\n\"ore\": 2}}", "a.json:2", "duplicate key"),
        (
            "a.json",
            "{\"nodes\": [{\"id\": \"a\"},\n{\"id\": \"a\"}]}",
            "a.json:2",
            "another skill has the id",
        ),
        ("a.csv", "key,value\nscore.ore,1\nscore.ore,2", "a.csv:3", "duplicate key"),
        ("a.csv", "key,value\ntiming.round_ms,1\nTiming.roundMs,2", "a.csv:3", "duplicate key"),
        ("a.csv", "key;value\ntiming.round_ms;60.000", "a.csv:2", "ambiguous"),
        ("a.csv", "key,value\nplayers.average.pps,1,5", "a.csv:2", "a comma has split"),
        ("a.json", "{\"version\": 2, \"hovercraft\": 1}", "a.json:1", "newer than this release"),
    ];
    for (name, text, place, words) in files {
        let desk = Desk::new();
        desk.write(name, text);
        desk.refuses(&format!("balance validate {name}"), &[place, words]);
    }
}

#[test]
fn a_pasted_space_or_quote_that_breaks_toml_is_named() {
    let desk = Desk::new();
    for (line, code) in [("board.open_rows =\u{a0}20", "U+00A0"), ("earth.reveal = “earth_clears”", "U+201C")]
    {
        desk.write("pasted.toml", line);
        assert_says(&desk.exits(2, "balance validate pasted.toml").err, &["pasted.toml:1:", code]);
    }
}

#[test]
fn init_writes_a_copy_that_changes_nothing_and_never_overwrites() {
    let desk = Desk::new();
    let before = shown(&desk, "");
    desk.ok("balance init");
    assert!(shown(&desk, "") == before);
    desk.write("balance/rules.toml", "# mine");
    desk.refuses("balance init", &["already exists"]);
    assert_eq!(desk.read("balance/rules.toml"), "# mine");
}

#[test]
fn every_key_of_every_schema_is_described() {
    fn undescribed(schema: &Value) -> Vec<String> {
        let properties = schema["properties"].as_object().into_iter().flatten();
        let bare = properties
            .filter(|(key, it)| it["description"].is_null() && !["type", "$schema"].contains(&key.as_str()));
        let children = schema
            .as_object()
            .into_iter()
            .flat_map(|it| it.values())
            .chain(schema.as_array().into_iter().flatten());
        bare.map(|(key, _)| key.clone()).chain(children.flat_map(undescribed)).collect()
    }
    for kind in ["balance", "plan", "save", "replay"] {
        let schema: Value =
            serde_json::from_str(&Desk::new().ok(&format!("balance schema {kind}")).out).unwrap();
        assert!(schema["properties"].as_object().unwrap().len() > 4);
        assert_eq!(undescribed(&schema), [""; 0], "{kind}");
    }
}

#[test]
fn one_flag_adds_an_entry_and_one_word_removes_it() {
    let desk = Desk::new();
    let walls = |flags: &str| {
        let shown: serde_json::Value =
            serde_json::from_str(&desk.ok(&format!("balance show --format json {flags}")).out).unwrap();
        shown["walls"]
            .as_array()
            .unwrap()
            .iter()
            .map(|wall| wall["id"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    desk.write("less.toml", "walls.roots = 'removed'");
    assert_eq!(walls("less.toml --set walls.bedrock=removed"), ["hardpan", "sinkhole"]);
    assert!(
        walls("--set 'walls.ice={ depth = 7, hp = 3, archetype = \"standard\" }'").contains(&"ice".into())
    );
    desk.refuses("balance show --set walls.rots=removed", &["unknown id `rots`", "did you mean `roots`?"]);
}
