//! `replay rerun --in-place`: goldens stay the games that they were meant to be.

use serde_json::Value;

use crate::harness::*;

/// Every row of earth has its holes elsewhere, so no game's keys make sense for long.
const OTHER_HOLES: &str = "earth.two_hole_bp = 9000\nearth.floor_rows = 5";

fn edit(desk: &Desk, name: &str, change: impl FnOnce(&mut Value)) {
    let mut file = desk.json(name);
    change(&mut file);
    desk.write(name, file.to_string());
}

/// Makes a file as 0.3.0 wrote it.
fn forget_the_model(file: &mut Value) {
    let meta = file["meta"].as_object_mut().unwrap();
    meta.remove("model").unwrap();
    if meta.is_empty() {
        file.as_object_mut().unwrap().remove("meta");
    }
}

#[test]
fn a_models_game_or_career_comes_out_as_if_it_were_recorded_today() {
    let desk = Desk::new();
    let recordings = [
        ("crowd.json", "--seed 5"),
        ("skills.json", "--seed 6 --player keen --skills all --broken hardpan --boards"),
        ("career.json", "--seed 7 --runs 5 --policy extraction --skills oreMagnet1"),
    ];
    for change in [OTHER_HOLES, "timing.round_ms = 70000", "timing.round_ms = 30000"] {
        desk.write("balance/edit.toml", "# As it is built in.");
        for (name, flags) in recordings {
            desk.ok(&format!("replay record {flags} --out games/{name}"));
        }
        desk.write("balance/edit.toml", change);
        let said = desk.ok("replay rerun games --current --in-place").out;
        assert_says(&said, &["3 of 3 replays rewritten: 3 played again by a model."]);
        for (name, flags) in recordings {
            assert_eq!(
                desk.read(&format!("games/{name}")),
                desk.ok(&format!("replay record {flags}")).out,
                "{name}"
            );
        }
        desk.ok("replay verify games --current");
        assert_says(&desk.ok("replay rerun games --current --in-place").out, &["0 of 3 replays rewritten."]);
    }
}

#[test]
fn the_noted_profile_plays_whatever_has_become_of_its_name() {
    let desk = Desk::new();
    desk.ok("replay record --player regular --set players.regular.pps=3 --out games/a.json");
    edit(&desk, "games/a.json", |file| file["meta"]["why"] = "a quick start".into());
    desk.write("balance/edit.toml", OTHER_HOLES);
    desk.ok("replay rerun games --current --in-place");
    desk.ok("replay record --player regular --set players.regular.pps=3 --out fresh.json");
    desk.ok("replay diff games/a.json fresh.json");
    assert_eq!(desk.json("games/a.json")["meta"]["why"], "a quick start");
}

#[test]
fn keys_that_still_make_sense_are_kept_for_anyone() {
    let desk = Desk::new();
    desk.ok("replay record --seed 5 --out games/person.json");
    desk.ok("replay record --runs 3 --out games/career.json");
    let before = ["person", "career"].map(|name| {
        edit(&desk, &format!("games/{name}.json"), forget_the_model);
        desk.json(&format!("games/{name}.json"))
    });
    desk.write("balance/edit.toml", "money.per_run = 7");
    let said = desk.ok("replay rerun games --current --in-place").out;
    assert_says(&said, &["2 of 2 replays rewritten: 2 with the same keys.", "money.per_run"]);
    let after = ["person", "career"].map(|name| desk.json(&format!("games/{name}.json")));
    let last_run = |career: &Value| career["runs"][2].clone();
    for (old, new) in [(before[0].clone(), after[0].clone()), (last_run(&before[1]), last_run(&after[1]))] {
        assert_eq!(old["inputs"], new["inputs"]);
        assert_eq!(new["result"]["money"], old["result"]["money"].as_u64().unwrap() + 7);
    }
    desk.ok("replay verify games --current");
}

#[test]
fn what_no_model_played_whole_is_left_and_named() {
    let desk = Desk::new();
    desk.ok("replay record --seed 5 --player average --out games/model.json");
    desk.ok("replay cut games/model.json --locks 1..40 --out games/cut.json");
    desk.ok("replay record --runs 3 --player average --policy excavation --out games/career.json");
    desk.ok("replay cut games/career.json --run 2 --out games/run.json");
    for name in ["named", "tactic", "seated"] {
        desk.write(&format!("games/{name}.json"), desk.read("games/model.json"));
        edit(&desk, &format!("games/{name}.json"), forget_the_model);
    }
    edit(&desk, "games/tactic.json", |file| file["meta"]["tactic"] = "rush".into());
    edit(&desk, "games/seated.json", |file| file["meta"]["seat"] = "0a1b".into());
    edit(&desk, "games/career.json", forget_the_model);
    desk.write("balance/edit.toml", OTHER_HOLES);
    let changed_since = |before: &std::collections::BTreeMap<String, Vec<u8>>| -> Vec<String> {
        files(&desk.path("games"))
            .into_iter()
            .filter(|(name, now)| before[name] != *now)
            .map(|it| it.0)
            .collect()
    };

    let before = files(&desk.path("games"));
    assert_says(&desk.ok("replay rerun games --current").out, &["1 of 7 replays would be rewritten"]);
    assert!(changed_since(&before).is_empty());
    let said = desk.exits(1, "replay rerun games --current --in-place").out;
    assert_eq!(changed_since(&before), ["model.json"]);
    for (name, why) in [
        ("career", "say so with --player"),
        ("cut", "only a part of a game"),
        ("named", "if it is the model `average`, say so"),
        ("run", "no note of a model"),
        ("seated", "a person played it"),
        ("tactic", "it shows a tactic"),
    ] {
        let line =
            said.lines().find(|line| line.starts_with(&format!("! games/{name}.json is left as it is")));
        assert_says(line.unwrap(), &[why]);
    }

    let before = files(&desk.path("games"));
    desk.refuses("replay rerun games --current --in-place --player avrage", &["did you mean `average`?"]);
    desk.exits(1, "replay rerun games --current --in-place --player average");
    assert_eq!(changed_since(&before), ["career.json", "named.json", "run.json"]);
    assert_eq!(desk.read("games/named.json"), desk.read("games/model.json"));
    let fresh = desk.ok("replay record --runs 3 --player average --policy excavation").out;
    assert_eq!(desk.read("games/career.json"), fresh, "its policy is known from its purchases");
}

#[test]
fn same_keys_presses_the_old_keys_and_says_that_they_derail() {
    let desk = Desk::new();
    desk.ok("replay record --seed 5 --out games/a.json");
    let before = desk.json("games/a.json");
    desk.write("balance/edit.toml", OTHER_HOLES);
    assert_says(&desk.ok("replay rerun games --current --in-place --same-keys").out, &["no longer the game"]);
    let after = desk.json("games/a.json");
    assert!(before["inputs"] == after["inputs"] && before["checks"] != after["checks"]);
    assert!(after["meta"]["model"].is_null(), "no model played that");
}

#[test]
fn a_file_that_no_longer_plays_as_recorded_is_not_blessed() {
    let desk = Desk::new();
    desk.ok("replay record --seed 5 --out games/a.json");
    edit(&desk, "games/a.json", |file| {
        forget_the_model(file);
        file["seed"] = 6.into();
    });
    assert_says(
        &desk.exits(1, "replay rerun games --in-place").out,
        &["does not play as recorded from lock 1"],
    );
}

#[test]
fn a_purchase_that_can_no_longer_be_paid_derails_a_career() {
    let desk = Desk::new();
    desk.ok("replay record --runs 4 --out games/model.json");
    desk.write("games/person.json", desk.read("games/model.json"));
    edit(&desk, "games/person.json", forget_the_model);
    let bought = desk.json("games/model.json")["runs"][0]["bought"][0].as_str().unwrap().to_owned();
    let said = desk.exits(1, &format!("replay rerun games --in-place --set skills.{bought}.cost=9000")).out;
    assert_says(&said, &[&format!("person.json is left as it is: `{bought}` could not have been bought")]);
    let runs = desk.json("games/model.json")["runs"].as_array().unwrap().clone();
    assert!(runs.len() == 4 && runs.iter().all(|run| !run["bought"].to_string().contains(&bought)));
}

#[test]
fn the_review_adds_up_and_fits_a_pull_request() {
    let desk = Desk::new();
    desk.ok("sweep --games 12 --keep-replays all");
    let results = || -> Vec<Value> {
        let names = files(&desk.path("out/replays")).into_keys();
        names.map(|name| desk.json(&format!("out/replays/{name}"))["result"].clone()).collect()
    };
    let old = results();
    let said = desk.ok("replay rerun out/replays --set walls.roots.hp=40 --in-place --format md").out;
    let new = results();
    let broke =
        |all: &[Value]| all.iter().filter(|it| it["walls_broken"].to_string().contains("roots")).count();
    assert!(broke(&old) > broke(&new));
    assert_says(
        &said,
        &[&format!("| breaking roots | {} | {} |", broke(&old), broke(&new)), "| 14 | 40 | 12 |"],
    );
    let rows: Vec<_> = said.lines().filter(|line| line.starts_with("| out/replays/")).collect();
    assert_eq!(rows.len(), 12);
    for (old, new) in old.iter().zip(&new).filter(|(old, new)| old["money"] != new["money"]) {
        assert!(rows.iter().any(|row| row.ends_with(&format!("| {} -> {} |", old["money"], new["money"]))));
    }

    let short = desk.ok("replay record --set timing.piece_limit=1").out;
    let folder = format!("many/{}", "x".repeat(60));
    (0..700).for_each(|nth| desk.write(&format!("{folder}/{nth}.json"), &short));
    let said = desk.ok("replay rerun many --format md").out;
    assert!(said.len() < 65_536);
    assert_says(&said, &["| ending in piece_limit | 700 | 700 |", "of 700; the rest are in"]);
}
