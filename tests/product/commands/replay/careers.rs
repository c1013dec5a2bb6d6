//! Careers as files: recording them, and what verifying one catches.

use bottomwell_core::{Effect, Progress, Setup};
use bottomwell_replay::{Career, CareerRecorder, Recorder};
use serde_json::{Value, json};

use crate::harness::*;

/// A career of eight runs, in `career.json`.
fn recorded() -> Desk {
    let desk = Desk::pinned();
    desk.ok("replay record --balance pinned --player regular --seed 7 --runs 8 --out career.json");
    desk
}

/// Verifies a copy of the career with an edit, with its checks and without. Gives what is said with them.
#[track_caller]
fn caught(desk: &Desk, edit: impl Fn(&mut Value), words: &str) -> String {
    let mut career = desk.json("career.json");
    edit(&mut career);
    desk.write("forged.json", career.to_string());
    let said = desk.exits(1, "replay verify forged.json").out;
    assert_says(&said, &[words]);
    for run in career["runs"].as_array_mut().unwrap() {
        run.as_object_mut().unwrap().remove("checks");
    }
    desk.write("unchecked.json", career.to_string());
    desk.exits(1, "replay verify unchecked.json");
    said
}

#[test]
fn a_bots_career_is_the_one_that_a_campaign_plays() {
    let desk = Desk::new();
    for (flags, policy) in [
        ("--preset frontier", "cheapest"),
        ("--player keen", "random"),
        ("--skills oreMagnet1", "extraction"),
    ] {
        desk.ok(&format!("campaign {flags} --policy {policy} --campaigns 2 --runs 12"));
        desk.ok(&format!("replay record {flags} --policy {policy} --seed 10000 --runs 12 --out career.json"));
        let career = Career::load(desk.path("career.json")).unwrap();
        let told = |run: &bottomwell_replay::CareerRun| [run.result.money.to_string(), run.bought.join("+")];
        let rows = desk.rows("out/games.csv", &["campaign=1"]);
        let expected: Vec<_> =
            rows.iter().map(|row| ["money", "bought"].map(|it| row.text(it).to_owned())).collect();
        assert_eq!(career.runs().iter().map(told).collect::<Vec<_>>(), expected);
        assert!(career.runs().iter().all(|run| run.pause_ms == 10_000));
        let said = desk.ok("replay verify career.json --sync-test").out;
        assert_says(&said, &[&format!("1 file, {} locks compared: 1 ok", total(&rows, "pieces"))]);
        assert_eq!(said.contains("taken on trust: 0 money; the skills oreMagnet1"), flags.contains("skills"));
    }
}

#[test]
fn a_purchase_that_was_not_paid_for_is_named() {
    let desk = recorded();
    let add = |id: &'static str| {
        move |career: &mut Value| career["runs"][7]["bought"].as_array_mut().unwrap().push(id.into())
    };
    caught(&desk, add("jetpack"), "`jetpack` could not have been bought after run 8: there is no such skill");
    caught(&desk, add("refinery2"), "that skill needs refinery1 first");
    caught(&desk, add("deepShaft3"), " more money");

    // The first run's last purchase is struck out, but the second is still played with it.
    let struck = desk.json("career.json")["runs"][0]["bought"].as_array().unwrap().last().unwrap().clone();
    let strike = |career: &mut Value| drop(career["runs"][0]["bought"].as_array_mut().unwrap().pop());
    caught(
        &desk,
        strike,
        &format!("plays as recorded with a rank of `{}` that was not paid for", struck.as_str().unwrap()),
    );
}

#[test]
fn a_changed_payout_and_a_run_out_of_its_place_are_named() {
    let desk = recorded();
    let said = caught(
        &desk,
        |career| career["runs"][2]["result"]["money"] = 999.into(),
        "the payout of run 3 is not what it earned",
    );
    assert_says(&said, &["money: recorded 999"]);
    for left_out in 0..7 {
        let words = format!(
            "run {} was played on the seed of run {}, so a run before it is left out",
            left_out + 1,
            left_out + 2
        );
        let remove = |career: &mut Value| drop(career["runs"].as_array_mut().unwrap().remove(left_out));
        // Where the run that is left out bought several skills, even the first lock of the next is unlike any guess.
        let is_traceable = desk.json("career.json")["runs"][left_out]["bought"].as_array().unwrap().len() < 2;
        caught(&desk, remove, if is_traceable { &words } else { "left out" });
    }
    caught(
        &desk,
        |career| career["runs"][4] = career["runs"][3].clone(),
        "run 5 was played on an earlier seed",
    );
}

#[test]
fn an_invented_effect_is_caught_wherever_it_is_put() {
    let desk = recorded();
    let mut career = desk.json("career.json");
    let effect = json!({ "type": "add_score_bonus", "bonus": 90 });

    // In a run's own record, which has no place for it.
    let mut in_a_run = career.clone();
    in_a_run["runs"][1]["effects"] = json!([effect]);
    desk.write("forged.json", format!("{in_a_run:#}"));
    desk.refuses("replay verify forged.json", &["in run 2: unknown key `effects`"]);

    // In the play of a run.
    desk.ok("replay cut career.json --run 8 --out run.json");
    let mut run = desk.json("run.json");
    run["buffs"] = json!([effect]);
    desk.write("run.json", run.to_string());
    desk.ok("replay rerun run.json --in-place");
    let richer = desk.json("run.json");
    let swap = |career: &mut Value| {
        ["checks", "result"].into_iter().for_each(|key| career["runs"][7][key] = richer[key].clone())
    };
    caught(&desk, swap, "run 8 does not follow: it was played with other effects");

    // In the tree, on a skill that no run has. Only today's design can show that.
    desk.ok("replay verify career.json --current --balance pinned");
    let nodes = career["tree"]["nodes"].as_array_mut().unwrap();
    nodes.iter_mut().find(|node| node["id"] == "refinery2").unwrap()["effects"]
        .as_array_mut()
        .unwrap()
        .push(effect);
    desk.write("forged.json", career.to_string());
    desk.ok("replay verify forged.json");
    let said = desk.exits(1, "replay verify forged.json --current --balance pinned").out;
    assert_says(&said, &["not a career of today's design", "differs at skills.refinery2.effects."]);
    assert_says(
        &desk.exits(1, "replay verify career.json --balance pinned --set walls.bedrock.returns=true").out,
        &["walls.bedrock.returns"],
    );
}

#[test]
fn the_library_records_only_what_follows() {
    let mut layers = bottomwell::layers();
    layers.set("money.per_run=30");
    let balance = layers.resolve().unwrap();
    let mut career =
        CareerRecorder::new(Career::new(balance.rules(), balance.tree(), Progress::default(), u64::MAX))
            .unwrap();
    let run = |setup: Setup| {
        let mut recorder = Recorder::new(setup);
        recorder.play_keys("drop*3").unwrap();
        recorder.finish()
    };
    let first = run(career.next_setup());
    let mut buffed = first.setup().loadout().clone();
    buffed.buffs.push(Effect::AddMoneyBonus { percent: 50 });
    for (wrong, why) in [
        (run(Setup::new(balance.rules(), buffed, u64::MAX)), "effects.money_bonus: 0 -> 50"),
        (first.cut(2..).unwrap(), "from its beginning"),
    ] {
        assert_says(&career.add_run(&wrong).unwrap_err().to_string(), &[why]);
    }
    assert_eq!(career.add_run(&first).unwrap().total(), 30);
    assert_says(&career.add_run(&first).unwrap_err().to_string(), &["seed: 0 -> "]);
    assert_says(&career.buy("backfill1").unwrap_err().to_string(), &["5 more money"]);
    career.buy("oreMagnet1").unwrap();

    let mut career =
        CareerRecorder::new(Career::from_json(&career.career().to_json().unwrap()).unwrap()).unwrap();
    assert_eq!((career.progress().money, career.next_setup().modifiers().ore_weight), (5, 2));
    career.add_run(&run(career.next_setup())).unwrap();
    assert_eq!(career.career().verify(), Ok(6));
}

#[test]
fn each_command_takes_a_career_or_says_what_it_needs() {
    let desk = recorded();
    let third = desk.json("career.json")["runs"][2]["result"].clone();
    assert_says(
        &desk.ok("replay show career.json --run 3").out,
        &["seed 9,", &format!("money {}\n", third["money"])],
    );
    desk.ok("replay view career.json --run 3");
    assert!(desk.path("career-run-3.html").exists());
    desk.ok("replay cut career.json --run 3 --out third.json");
    desk.ok("replay verify third.json --current --balance pinned");
    desk.refuses("replay show career.json", &["a career, with 8 runs", "--run"]);
    desk.refuses("replay show career.json --run 9", &["there is no run 9"]);
    desk.refuses("replay show third.json --run 1", &["--run is for a career"]);
    desk.refuses("replay diff career.json third.json", &["this is a career", "replay cut --run"]);
    desk.refuses("replay record --out career.json", &["is not a replay"]);

    desk.ok("replay record --balance pinned --player regular --seed 7 --runs 10 --out longer.json");
    assert_eq!(desk.json("longer.json")["id"], desk.json("career.json")["id"]);
    let said = desk.ok("replay stats career.json longer.json third.json").err;
    assert_says(
        &said,
        &["career.json is a shorter copy of longer.json", "it is the same game as longer.json run 3"],
    );
    assert_eq!(
        desk.column("stats/games.csv", &[], "file")[7..],
        ["longer.json run 8", "longer.json run 9", "longer.json run 10"]
    );
}

#[test]
fn a_bad_career_is_refused_with_its_line() {
    let desk = recorded();
    let text = desk.read("career.json");
    let last_end = text.rfind("\"end_ms\"").unwrap();
    let line = text[..last_end].lines().count();
    let with_runs = |runs: Value| {
        let mut career = desk.json("career.json");
        career["runs"] = runs;
        career.to_string()
    };
    let idle = json!({ "inputs": [], "end_ms": 0, "result": desk.json("career.json")["runs"][0]["result"] });
    let mut shopping = idle.clone();
    shopping["bought"] = json!(vec!["a"; 5_001]);
    for (text, words) in [
        (format!("{}\"end\"{}", &text[..last_end], &text[last_end + 8..]), format!("bad.json:{line}:")),
        (text.replacen("\"version\": 1", "\"version\": 3", 1), "newer than this release".into()),
        (
            text.replacen("\"inputs\": [", "\"inputs\": [[59000, \"left\"], ", 1),
            "in run 1: the input at".into(),
        ),
        (
            text.replacen("\"requires\": [\"start\"]", "\"requires\": [\"strat\"]", 1),
            "no skill has the id".into(),
        ),
        (text[..last_end].into(), "ends too soon".into()),
        (with_runs(json!([])), "has no runs".into()),
        (with_runs(json!(vec![idle; 10_001])), "at most 10000 runs".into()),
        (with_runs(json!([shopping])), "at most 5000 purchases".into()),
    ] {
        desk.write("bad.json", text);
        desk.refuses("replay verify bad.json", &["bad.json", &words]);
    }
    let one_line = desk.json("career.json").to_string();
    let column = one_line.rfind("\"end_ms\"").unwrap() + 1;
    desk.write("bad.json", format!("{}\"x{}", &one_line[..column - 1], &one_line[column..]));
    desk.refuses("replay verify bad.json", &[&format!("bad.json:1:{column}")]);
    desk.write("saved.json", format!("\u{feff}// mine\r\n{}", text.replace('\n', "\r\n")));
    assert_eq!(Career::load(desk.path("saved.json")).unwrap(), Career::from_json(&text).unwrap());
}
