//! `replay stats`: careers as people send them back, and what the lab makes of them.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::harness::*;

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A model's career under another name, with these pauses in seconds. It has one run more than pauses.
fn career(desk: &Desk, name: &str, flags: &str, pauses: &[u64]) -> Json {
    let mut career: Json =
        serde_json::from_str(&desk.ok(&format!("replay record --runs {} {flags}", pauses.len() + 1)).out)
            .unwrap();
    (career["id"], career["player"]) = (name.into(), name.into());
    for (run, seconds) in career["runs"].as_array_mut().unwrap().iter_mut().zip(pauses.iter().chain([&0])) {
        run["pause_ms"] = (1000 * seconds).into();
    }
    career
}

#[test]
fn zipped_renamed_and_repeated_files_give_the_tables_of_clean_ones() {
    let desk = Desk::new();
    let ann = career(&desk, "Ann", "--player regular --seed 1", &[5, 5, 5]);
    let mut shorter = career(&desk, "Ann", "--player regular --seed 1", &[5]);
    shorter["runs"][1]["bought"] = json!([]);
    shorter["remark"] = "Only in the <b>first</b> copy".into();
    let [bo, cy] = ["Bo", "Cy"].map(|name| career(&desk, name, "--player keen --seed 2", &[9]).to_string());
    for (name, text) in [("ann", &ann.to_string()), ("bo", &bo), ("cy", &cy)] {
        desk.write(&format!("clean/{name}.json"), text);
    }
    desk.write("inbox/a first try.JSON", shorter.to_string());
    let inner =
        zipped(&[("from ann/career", ann.to_string().as_bytes()), ("__MACOSX/._career.json", b"\0\x05")]);
    desk.write("inbox/all attachments.dat", zipped(&[("ann.zip", &inner), ("hello.txt", b"hello")]));
    desk.write("inbox/bo.json.txt", bo.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.write("inbox/cy.zip", &cy);
    desk.write("inbox/cy (1).json", &cy);
    desk.write("inbox/notes.docx", zipped(&[("word/document.xml", b"<w/>")]));

    let clean = desk.ok("replay stats clean --out a");
    let said = desk.ok("replay stats inbox --out b --strict");
    assert_eq!(said.out, clean.out);
    assert_says(
        &said.err,
        &[
            "inbox/a first try.JSON is a shorter copy of inbox/all attachments.dat/ann.zip/from ann/career",
            "inbox/cy.zip is another copy of inbox/cy (1).json",
            "passed over 2 files with no replay or career: inbox/notes.docx and inbox/all attachments.dat/hello.txt\n",
        ],
    );
    for table in ["economy.csv", "milestones.csv", "clock.csv", "habits.csv"] {
        assert_eq!(desk.read(&format!("a/{table}")), desk.read(&format!("b/{table}")));
    }
    assert_says(&desk.read("b/report.html"), &["Only in the &lt;b&gt;first&lt;/b&gt; copy"]);
    assert_says(&desk.ok("replay verify inbox").out, &["5 files", "5 ok"]);
    assert_says(&desk.ok("fit 'inbox/all attachments.dat'").out, &["Ann: 4 games"]);
    desk.ok("replay view 'inbox/all attachments.dat' --run 4");
}

#[test]
fn a_bad_zip_file_is_named_with_its_cause_and_one_past_a_limit_is_not_unpacked() {
    let desk = Desk::new();
    let text = career(&desk, "Ann", "", &[]).to_string();
    let whole = zipped(&[("ann.json", text.as_bytes())]);
    desk.write("inbox/ann.zip", &whole);
    desk.write("inbox/cut.zip", &whole[..whole.len() / 2]);
    assert_says(&desk.ok("replay stats inbox").err, &["inbox/cut.zip is left out", "cut short"]);
    desk.refuses("replay verify inbox", &["cannot unpack inbox/cut.zip"]);

    desk.write("photos.zip", zipped(&[("a.png", b"\x89PNG")]));
    desk.refuses("fit photos.zip", &["photos.zip has no replays or careers"]);
    desk.write("two.zip", zipped(&[("a.json", text.as_bytes()), ("b.json", text.as_bytes())]));
    desk.refuses("replay show two.zip --run 1", &["holds 2 replays and careers"]);
    desk.write("deep.zip", (0..3).fold(whole.clone(), |inner, _| zipped(&[("in.zip", &inner)])));
    desk.refuses("replay stats deep.zip", &["limit of 3 zip files"]);

    // An entry's unpacked size is 24 bytes into its record in the central directory.
    let size_at = whole.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap() + 24;
    for (size, why) in [(300u32 << 20, "limit of 256 MiB"), (10, "lying.zip/ann.json")] {
        let mut lying = whole.clone();
        lying[size_at..size_at + 4].copy_from_slice(&size.to_le_bytes());
        desk.write("lying.zip", lying);
        desk.refuses("replay stats lying.zip", &[why]);
    }
}

#[test]
fn the_tables_of_recorded_careers_are_those_of_the_campaign_that_played_them() {
    let desk = Desk::new();
    let flags = "--preset frontier --player regular --runs 6 --set career.between_runs_ms=25000";
    desk.ok(&format!("campaign --campaigns 3 {flags}"));
    for seed in desk.column("out/games.csv", &["run=1"], "seed") {
        desk.ok(&format!("replay record --seed {seed} --out inbox/{seed}.json {flags}"));
    }
    assert_says(&desk.ok("replay stats inbox").err, &["the 3 careers of `regular` count as one person's"]);
    for table in ["economy.csv", "milestones.csv", "clock.csv"] {
        let [mut played, recorded] =
            ["out", "stats"].map(|folder| desk.rows(&format!("{folder}/{table}"), &[]));
        played.iter_mut().for_each(|row| drop(row.0.remove("policy")));
        assert!(recorded.len() > 5);
        assert_eq!(recorded, played, "{table}");
    }
}

#[test]
fn the_band_is_that_of_a_campaign_and_only_those_outside_it_are_named() {
    let desk = Desk::new();
    desk.ok("campaign --runs 5");
    let games = desk.rows("out/games.csv", &[]);
    let mut earned: Vec<_> = games.chunks(5).map(|career| total(career, "money") as u64).collect();
    let typical =
        games.chunks(5).zip(&earned).min_by_key(|(_, own)| own.abs_diff(earned.iter().sum::<u64>() / 200));
    let typical = typical.unwrap().0[0].text("seed").to_owned();
    earned.sort_unstable();
    let [low, middle, high] = [earned[4], earned[99], earned[195]];

    let people = [
        ("Usual", format!("--seed {typical}")),
        ("Strong", "--player expert".into()),
        ("Weak", "--player novice --seed 3".into()),
    ];
    for (name, flags) in people {
        desk.write(&format!("inbox/{name}.json"), career(&desk, name, &flags, &[10; 4]).to_string());
    }
    let said = desk.ok("replay stats inbox").out;
    let last = |name: &str| desk.row("stats/careers.csv", &[&format!("player={name}"), "run=5"]);
    let band = ["crowd_earned_low", "crowd_earned_p50", "crowd_earned_high"]
        .map(|it| last("Weak").number(it) as u64);
    assert_eq!(band, [low, middle, high]);
    for name in ["Strong", "Weak"] {
        assert_says(
            &said,
            &[&format!("In 5 runs, {name} earned {} (models: {low} to {high})", last(name).text("earned"))],
        );
    }
    assert_says(&said, &["2 of the 3 careers fall outside", "broke Bedrock in run 1 (models: "]);
    assert!(!said.contains(", Usual "));
}

#[test]
fn the_suggested_pause_is_the_middle_persons_mean_and_a_break_is_no_pause() {
    let desk = Desk::new();
    let rules = "--set timing.round_ms=20000 --set money.per_run=60 --set money.per_line=0 --set walls=[] --policy none";
    for (name, pauses) in [("Ann", &[4, 8][..]), ("Bo", &[10, 86_400, 15, 5]), ("Cy", &[170]), ("Dee", &[])] {
        desk.write(
            &format!("inbox/{name}.json"),
            career(&desk, name, &format!("--player casual {rules}"), pauses).to_string(),
        );
    }
    let said = desk.ok("replay stats inbox").out;
    let sentence = "about 10 s. That is from 6 pauses of 3 people, whose own means run from 6 s to 2.8 min. It leaves out 1 break";
    assert_says(&said, &[sentence, "`--set career.between_runs_ms=10000`", "made 0 purchases"]);
    // Bo's five runs take 100 s, and with the break as a usual pause of 10 s, the pauses take 40 s.
    assert_eq!(desk.column("stats/clock.csv", &["player=Bo"], "minute"), ["1", "2"]);
    assert_says(
        &desk.read("stats/report.html"),
        &["Stopped after 5 runs and 2.3 min", "A break of 24 h after run 2", "nobody bought Deep Shaft I"],
    );
    assert_says(&desk.ok("replay stats inbox/Dee.json").out, &["nothing is suggested"]);
}

#[test]
fn designs_that_differ_only_in_a_price_are_kept_apart_and_one_that_no_model_can_play_says_so() {
    let desk = Desk::new();
    desk.write("inbox/a.json", career(&desk, "Ann", "--seed 1", &[5]).to_string());
    desk.write(
        "inbox/b.json",
        career(&desk, "Ann", "--seed 7 --set skills.refinery2.cost=999", &[5]).to_string(),
    );
    let mut endless = career(&desk, "Bo", "--player novice --set timing.round_ms=900000", &[]);
    endless["rules"]["timing"]["round_ms"] = 0.into();
    desk.write("inbox/c.json", endless.to_string());
    let said = desk.ok("replay stats inbox").out;
    assert_says(
        &said,
        &["careers that could be compared", "In design 3, the careers are not compared with the crowd"],
    );
    assert_eq!(desk.column("stats/economy.csv", &["run=1"], "variant"), ["Ann_design1", "Ann_design2", "Bo"]);
    assert_says(&desk.read("stats/report.html"), &["It differs from the first in skills.refinery2.cost"]);
}

#[test]
fn the_tables_of_recorded_games_are_those_of_the_sweep_that_played_them() {
    let desk = Desk::new();
    desk.ok("sweep --games 6 --player regular --keep-replays all");
    desk.ok("replay stats out/replays");
    for table in ["games.csv", "walls.csv"] {
        let mut rows = desk.rows(&format!("stats/{table}"), &[]);
        assert!(rows.iter_mut().all(|row| row.0.remove("file").is_some()));
        assert_eq!(rows, desk.rows(&format!("out/{table}"), &[]));
    }
    desk.refuses("replay stats out/replays --out out", &["an input of this command"]);
}

#[test]
fn the_result_is_drawn_again_without_the_files_that_were_sent() {
    let desk = Desk::new();
    let mut ann = career(&desk, "Ann", "--player expert", &[5, 7]);
    ann["remark"] = "Too easy".into();
    desk.write("inbox/ann.json", ann.to_string());
    desk.ok("replay record --player casual --seed 5 --out inbox/single.json");
    desk.ok("replay stats inbox");
    let page = desk.read("stats/report.html");
    assert_says(&page, &["Too easy", "Ann earned"]);

    std::fs::remove_dir_all(desk.path("inbox")).unwrap();
    std::fs::remove_file(desk.path("stats/report.html")).unwrap();
    desk.ok("report stats");
    assert!(desk.read("stats/report.html") == page);
}

#[test]
fn the_crowd_is_the_designers_own() {
    let desk = Desk::new();
    desk.write("inbox/ann.json", career(&desk, "Ann", "--player regular", &[5]).to_string());
    let median = |line: &str| {
        desk.ok(line);
        desk.row("stats/careers.csv", &["run=1"]).number("crowd_earned_p50")
    };
    let built_in = median("replay stats inbox");

    let slow = "players = { casual.pps = 0.2, regular.pps = 0.2, keen.pps = 0.2 }";
    desk.write("slow.toml", slow);
    desk.ok("campaign --runs 2 --balance slow.toml");
    let mut first_runs: Vec<_> =
        desk.rows("out/games.csv", &["run=1"]).iter().map(|it| it.number("money")).collect();
    first_runs.sort_by(f64::total_cmp);
    assert!(first_runs[99] < built_in / 2.0);
    assert_eq!(median("replay stats inbox --balance slow.toml"), first_runs[99]);
    desk.write("balance/players.toml", slow);
    assert_eq!(median("replay stats inbox"), first_runs[99]);
}

#[test]
fn every_entry_of_a_zip_file_is_read_whatever_its_name() {
    let desk = Desk::new();
    let [ann, bo, cy] = ["Ann", "Bo", "Cy"]
        .map(|name| career(&desk, name, &format!("--seed {}", name.as_bytes()[0]), &[]).to_string());
    let entries = [
        ("twin-1.json", ann.as_bytes()),
        ("twin-2.json", bo.as_bytes()),
        ("HYOU", cy.as_bytes()),
        ("notes.txt", b"PK is my name"),
    ];
    let mut bytes = zipped(&entries);
    // The writer refuses such names. The second is in CP932, and ends in the byte of a backslash.
    for (old, new) in [(&b"twin-2"[..], &b"twin-1"[..]), (b"HYOU", b"\x88\xea\x95\x5c")] {
        while let Some(at) = bytes.windows(old.len()).position(|it| it == old) {
            bytes[at..at + old.len()].copy_from_slice(new);
        }
    }
    desk.write("sent.zip", bytes);
    assert_says(
        &desk.ok("replay stats sent.zip --strict").err,
        &["passed over 1 file with no replay or career: sent.zip/notes.txt"],
    );
    let mut players = desk.column("stats/habits.csv", &[], "player");
    players.sort();
    assert_eq!(players, ["Ann", "Bo", "Cy"]);
}

#[test]
fn archives_that_cannot_be_opened_and_earlier_results_are_named_and_a_long_remark_is_cut() {
    let desk = Desk::new();
    let mut ann = career(&desk, "Ann", "", &[]);
    ann["remark"] = "Too <long>.\n".repeat(40_000).into();
    desk.write("in/ann.json", ann.to_string());
    ["in/bo.7z", "in/cy.tgz", "in/dee.zip.part"]
        .iter()
        .for_each(|name| desk.write(name, b"7z\xbc\xaf\x27\x1c"));
    desk.ok("sweep --games 2 --out in/out");
    for command in ["replay stats in", "fit in"] {
        let said = desk.ok(command).err;
        assert_says(
            &said,
            &[
                "3 archives that cannot be opened here; unpack it first",
                "1 result of an earlier command: in/out",
            ],
        );
    }
    assert_eq!(desk.column("stats/habits.csv", &[], "player"), ["Ann"]);
    let page = desk.read("stats/report.html");
    assert!(page.len() < 400_000 && page.contains("The whole remark is in remarks.csv."));
    assert_says(&desk.ok("replay verify in").out, &["3 passed over"]);
    desk.refuses("replay verify in/bo.7z", &["unpack it"]);
}

#[test]
#[cfg(unix)]
fn a_forged_career_behind_a_link_is_found() {
    let desk = Desk::new();
    let mut forged = career(&desk, "Ann", "", &[]);
    desk.write("in/honest.json", forged.to_string());
    forged["runs"][0]["result"]["money"] = 99_999.into();
    desk.write("elsewhere/forged.json", forged.to_string());
    std::os::unix::fs::symlink(desk.path("elsewhere"), desk.path("in/linked")).unwrap();
    assert_says(&desk.exits(1, "replay verify in").out, &["in/linked/forged.json", "2 files"]);
}

#[test]
fn a_zip_file_in_deflate64_is_read() {
    let desk = Desk::new();
    let mut bytes = zipped(&[(
        "ann.json",
        career(&desk, "Ann", "--set timing.round_ms=3000", &[]).to_string().as_bytes(),
    )]);
    // Deflate with no repeat of 258 bytes is Deflate64 too. Each header has the method at its own offset.
    for (mark, offset) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
        let method = bytes.windows(4).position(|it| it == mark).unwrap() + offset;
        assert_eq!(std::mem::replace(&mut bytes[method], 9), 8);
    }
    desk.write("sent.zip", bytes);
    assert_says(&desk.ok("replay verify sent.zip").out, &["1 ok"]);
}
