//! Whatever looks like an edit is applied or refused: never skipped, and never cut short.

use crate::harness::*;

#[test]
fn a_sheet_that_could_be_misread_is_refused_with_its_line() {
    let sheets = [
        ("key,value,notes\ntiming.round_ms,45,000", "a.csv:2", "45000"),
        ("key,value,notes\nplayers.average.pps,1,35", "a.csv:2", "1.35"),
        ("key,value,notes\nwalls.roots.hp,18,\"too soft\nscore.ore,1,", "a.csv:2", "quote"),
        ("key,value\nscore.ore,1\ntiming.round_ms = 30000", "a.csv:3", "timing.round_ms"),
        ("score.ore,1\nkey,value\nscore.coin,2", "a.csv:1", "score.ore"),
        ("key,value,,key,value\nscore.ore,1,,score.coin,2", "a.csv:", "key"),
        ("key;value\nscore.ore;1\n#REF!;20", "a.csv:3", "#REF!"),
    ];
    for (text, place, words) in sheets {
        let desk = Desk::new();
        desk.write("a.csv", text);
        desk.refuses("balance validate a.csv", &[place, words]);
    }
}

#[test]
fn a_note_beside_a_number_is_still_a_note() {
    let desk = Desk::new();
    desk.write(
        "a.csv",
        "key,value,notes\ntiming.round_ms,45000,\"was 60,000\"\n# a comment,,\nscore.ore,7,2 more",
    );
    assert_says(&desk.ok("balance show --origins a.csv").out, &["round_ms = 45000 ", "score.ore = 7 "]);
}

#[test]
fn a_table_that_a_spreadsheet_saved_again_gives_the_same_report_or_is_named() {
    let desk = Desk::new();
    desk.ok("sweep --games 300 --vary money.per_line=1,2");
    let (table, report) = (desk.read("out/summary.csv"), desk.read("out/report.html"));
    desk.write("out/summary.csv", table.replace("true", "TRUE").replace("false", "FALSE"));
    desk.ok("report out");
    assert!(desk.read("out/report.html") == report);
    let without_last_row = table.trim_end().rsplit_once('\n').unwrap().0;
    for damaged in [&table.replace(',', ";"), &table.replacen("diff_ci_low", "low", 1), without_last_row] {
        desk.write("out/summary.csv", damaged);
        desk.refuses("report out", &["summary.csv"]);
    }
}

#[test]
fn a_workbook_is_told_to_be_saved_as_csv() {
    let desk = Desk::new();
    desk.write("x.xlsx", b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00\xff\xfe");
    desk.refuses("balance validate x.xlsx", &["x.xlsx", "CSV"]);
}

#[test]
fn an_almost_certain_slip_is_a_warning() {
    let desk = Desk::new();
    desk.write("slip.toml", "[players.avarage]\npps = 2");
    desk.write("dots.json", "{\"timing\": {\"round_ms\": 60.000}}");
    for (data, words) in [
        ("slip.toml", "did you mean `average`?"),
        ("dots.json", "60.000 means 60 here"),
        ("--set timing.round_ms=60.000", "60.000 means 60 here"),
    ] {
        assert_says(&desk.ok(&format!("balance validate {data}")).err, &["warning", words]);
        desk.refuses(&format!("balance validate --strict {data}"), &[words]);
    }
}

#[test]
fn what_may_be_meant_is_a_note_that_passes_strict() {
    let desk = Desk::new();
    desk.write("two/rules.toml", "score.ore = 1");
    desk.write("two/tweak.toml", "score.ore = 2");
    desk.write("one.toml", "[[walls]]\nid = 'only'\ndepth = 1\nhp = 1\narchetype.type = 'standard'");
    let sweep = "sweep --strict --games 40 --set earth.enabled=false";
    for (line, words) in [
        ("balance validate --strict two", "tweak.toml both set `score.ore`"),
        ("balance validate --strict one.toml", "drops hardpan, roots"),
        (&format!("{sweep} --vary money.per_line=10..21:4"), "21"),
        (&format!("{sweep} --seed 20261227"), "too long for R"),
    ] {
        assert_says(&desk.ok(line).err, &["note", words]);
    }

    desk.write("balance/mine.toml", "money.score_divisor = 100");
    assert_says(
        &desk.ok("sweep --games 2 --variant a=two --variant b=balance").err,
        &["lies under every variant"],
    );
}

#[test]
fn schemas_allow_what_the_readers_do() {
    let desk = Desk::new();
    for kind in ["balance", "plan", "save", "replay"] {
        desk.write("schema.json", desk.ok(&format!("balance schema {kind}")).out);
        assert!(desk.json("schema.json")["properties"]["$schema"].is_object(), "{kind}");
    }
    assert_says(&desk.ok("balance schema balance").out, &["addOreWeight", "roundMs"]);
}

#[test]
fn a_branch_with_a_stray_space_is_still_that_branch() {
    let desk = Desk::new();
    for (name, branch) in [("clean", "extraction"), ("typed", " Extraction ")] {
        desk.write("tweak.toml", format!("skills.refinery2.branch = '{branch}'"));
        desk.ok(&format!(
            "campaign --balance tweak.toml --policy extraction --campaigns 2 --runs 25 --out {name}"
        ));
    }
    assert_eq!(desk.read("typed/games.csv"), desk.read("clean/games.csv"));
}
