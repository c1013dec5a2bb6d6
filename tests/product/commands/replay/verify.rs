//! `replay verify`.

use super::{by_hand, first_lock_with, recorded};
use crate::harness::*;

#[test]
fn the_replays_of_an_independent_implementation_agree() {
    let said = Desk::with(&["tests/vectors/replays"]).ok("replay verify tests --sync-test");
    assert_eq!(said.out, "36 files, 1393 locks compared: 36 ok, 0 diverged, 0 unreadable\n");
}

#[test]
fn verify_names_the_first_bad_lock_draws_it_and_goes_on() {
    let desk = recorded();
    desk.write("games/b.json", desk.read("games/a.json").replace("\"ore\": 50", "\"ore\": 51"));
    let lock = first_lock_with(&desk, "games/a.json", 4);
    let said = desk.exits(1, "replay verify games --junit out.xml");
    assert_says(
        &said.out,
        &[
            &format!("b.json: diverged at lock {lock}, at "),
            "score: recorded",
            "recorded       played",
            "2 files",
        ],
    );
    assert_says(&desk.read("out.xml"), &["tests=\"2\"", "failures=\"1\""]);

    desk.write("games/0.json", "");
    let json: serde_json::Value =
        serde_json::from_str(&desk.exits(2, "replay verify games --format json").out).unwrap();
    assert_eq!(
        [0, 1, 2].map(|i| json["replays"][i]["status"].as_str().unwrap()),
        ["error", "ok", "diverged"]
    );
    assert_eq!(json["replays"][2]["divergence"]["lock"], lock);
}

#[test]
fn a_file_that_cannot_be_verified_is_bad_input() {
    let desk = recorded();
    let (text, mut bare) = (desk.read("games/a.json"), desk.json("games/a.json"));
    bare.as_object_mut().unwrap().retain(|key, _| key != "checks" && key != "result");
    let cases = [
        (String::new(), "is empty"),
        (text[..text.find("\"checks\"").unwrap()].into(), "ends too soon"),
        (text.replace("\"version\": 1", "\"version\": 4, \"new\": 1"), "newer than this release"),
        (text.replace("\"gravity_ms\": 500, ", ""), "missing key `rules.timing.gravity_ms`"),
        (text.replace("\"inputs\": [", "\"inputs\": [[59000, \"left\"],"), "times must never decrease"),
        (text.replace("\"end_ms\": 60000", "\"end_ms\": 5"), "comes after `end_ms`"),
        (text.replace("\"result\": {\"end\": \"time_up\",", "\"result\": {"), "missing key `result.end`"),
        (bare.to_string(), "nothing to verify"),
    ];
    for (text, words) in cases {
        desk.write("bad.json", text);
        desk.refuses("replay verify bad.json", &["bad.json", words]);
    }
    desk.ok("replay show bad.json");
    desk.write("empty/notes.txt", "");
    desk.refuses("replay verify empty", &["has no replays"]);
}

#[test]
fn a_divergence_shows_how_its_piece_was_played() {
    let desk = Desk::new();
    let mut replay = by_hand(&desk);
    replay["checks"][0][1] = 1.into();
    desk.write("theirs.json", replay.to_string());
    assert_says(
        &desk.exits(1, "replay verify theirs.json").out,
        &[
            "appeared at 0 ms; left at 310, drill at 350 (did nothing), hard_drop at 395; J locked at column 2, row 3\n",
        ],
    );
    let said = desk.exits(1, "replay verify theirs.json --format json").out;
    let piece =
        &serde_json::from_str::<serde_json::Value>(&said).unwrap()["replays"][0]["divergence"]["piece"];
    assert_eq!(
        (&piece["keys"][1], &piece["landed"]["column"]),
        (&serde_json::json!([350, "drill", false]), &2.into())
    );
}

#[test]
fn current_lists_an_effect_or_a_buff_that_todays_balance_does_not_give() {
    let desk = Desk::new();
    let bonus = |points: u32| serde_json::json!([{ "type": "add_score_bonus", "bonus": points }]);
    desk.write(
        "balance/buff.json",
        serde_json::json!({ "walls": { "roots": { "reward": { "buff": bonus(7) } } } }).to_string(),
    );
    for skills in ["none", "all"] {
        desk.ok(&format!("replay record --skills {skills} --out honest.json"));
        for (key, points, status) in [("effects", 90, 1), ("buffs", 90, 1), ("buffs", 7, 0)] {
            let mut replay = desk.json("honest.json");
            replay[key].as_array_mut().unwrap().push(bonus(points)[0].clone());
            desk.write("forged.json", replay.to_string());
            desk.ok("replay rerun forged.json --in-place");
            desk.ok("replay verify forged.json");
            let said = desk.exits(status, "replay verify forged.json --current").out;
            assert_eq!(
                said.contains("today's design differs at effects.line_score: 90 -> 0"),
                status == 1,
                "{said}"
            );
        }
    }
}

#[test]
fn a_divergence_at_a_wall_names_the_counter() {
    let desk = Desk::new();
    desk.ok("replay record --seed 1 --out a.json");
    let said =
        desk.exits(1, "replay verify a.json --current --set walls.roots.archetype.damage_grace_events=9");
    assert_says(&said.out, &["wall: recorded [hp ", "grace 9"]);
}
