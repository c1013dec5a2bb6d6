use crate::harness::*;

fn recorded() -> Desk {
    let desk = Desk::new();
    desk.ok("replay record --seed 42 --boards --out games/a.json");
    desk
}

/// The first lock of a replay after which a number of its checks is above 0.
fn first_lock_with(desk: &Desk, name: &str, field: usize) -> usize {
    1 + desk.json(name)["checks"].as_array().unwrap().iter().position(|check| check[field] != 0).unwrap()
}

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
fn current_catches_a_balance_edit_and_rerun_refreshes_the_goldens() {
    let desk = recorded();
    desk.ok("replay verify games --current");
    desk.write("balance/edit.toml", "score.hard_drop = 3");
    desk.ok("replay verify games");
    assert_says(&desk.exits(1, "replay verify games --current").out, &["lock 1,", "score.hard_drop: 2 -> 3"]);
    assert_says(&desk.ok("replay rerun games --current --in-place").out, &["1 of 1 replays rewritten"]);
    desk.ok("replay verify games --current");
}

#[test]
fn rerun_prices_the_same_play_and_diff_finds_where_two_runs_part() {
    let desk = recorded();
    let before = desk.json("games/a.json")["result"].clone();
    assert_says(
        &desk.ok("replay rerun games/a.json --set money.per_depth=10 --out b.json").out,
        &["make sense throughout"],
    );
    assert_eq!(
        desk.json("b.json")["result"]["money"],
        before["money"].as_u64().unwrap() + 10 * before["depth"].as_u64().unwrap()
    );

    assert_says(
        &desk.ok("replay rerun games/a.json --set walls.hardpan.depth=1 --out c.json").out,
        &["stop making sense at lock"],
    );
    desk.ok("replay rerun games/a.json --set score.ore=0 --out d.json");
    let parts = format!("play parts at lock {},", first_lock_with(&desk, "games/a.json", 4));
    assert_says(&desk.exits(1, "replay diff games/a.json d.json").out, &["score.ore: 50 -> 0", &parts]);
    desk.ok("replay diff d.json d.json");
}

#[test]
fn any_row_of_a_result_has_a_replay_that_verifies_and_is_that_row() {
    let desk = Desk::new();
    desk.ok("campaign --campaigns 2 --runs 6 --policy cheapest,random");
    let row = desk.row("out/games.csv", &["policy=random", "seed=10005"]);
    let line = "replay record --from-result out --label policy=random --seed 10005 --out row.json";
    desk.ok(line);
    desk.ok("replay verify row.json");
    for column in ["score", "money", "pieces", "duration_ms"] {
        assert_eq!(desk.json("row.json")["result"][column].to_string(), row.text(column));
    }
    let start = format!(",10005,{},{},", row.text("end"), row.text("duration_ms"));
    desk.write("out/games.csv", desk.read("out/games.csv").replace(&start, &format!("{start}9")));
    desk.refuses(line, &["no longer gives that row: pieces"]);
}

#[test]
fn a_sweep_keeps_the_replays_asked_for_and_they_are_what_record_gives() {
    let desk = Desk::new();
    desk.ok("sweep --games 20 --keep-replays best:1");
    let best = desk
        .rows("out/games.csv", &[])
        .into_iter()
        .rev()
        .max_by_key(|row| row.number("money") as u64)
        .unwrap();
    let kept = files(&desk.path("out/replays"));
    assert_eq!(kept.keys().collect::<Vec<_>>(), [&format!("1-crowd-seed-{}.json", best.text("seed"))]);
    desk.ok(&format!("replay record --seed {} --out best.json", best.text("seed")));
    desk.ok(&format!("replay diff best.json out/replays/{}", kept.keys().next().unwrap()));

    desk.ok("sweep --games 20 --broken all --skills all --keep-replays block_out");
    assert_eq!(files(&desk.path("out/replays")).len(), desk.rows("out/games.csv", &["end=block_out"]).len());
}

#[test]
fn show_picks_locks() {
    let desk = recorded();
    let locks = |flags: &str| {
        let timeline = desk.ok(&format!("replay show games/a.json {flags}")).out;
        timeline
            .lines()
            .filter_map(|line| line.strip_prefix("lock ")?.split(' ').next()?.parse().ok())
            .collect::<Vec<usize>>()
    };
    assert_eq!((locks("--locks 3..5"), locks("--every 10 --locks ..35")), (vec![3, 4, 5], vec![10, 20, 30]));
    assert_eq!(locks("--only clears")[0], first_lock_with(&desk, "games/a.json", 2));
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
fn a_seed_above_what_json_keeps_exact_is_written_as_text() {
    let desk = Desk::new();
    desk.ok("replay record --seed 9007199254740993 --out big.json");
    assert_eq!(desk.json("big.json")["seed"], "9007199254740993");
    desk.ok("replay verify big.json");
}

/// Seed 42 deals a J. The second key goes nowhere, since there is no drill.
const BY_HAND: &str =
    r#"[[310, "left"], [350, "drill"], [395, "hard_drop"], [500, "cw"], [600, "hard_drop"]]"#;

fn by_hand(desk: &Desk) -> serde_json::Value {
    desk.ok("replay record --seed 42 --set tools.bomb.charges=1 --out bot.json");
    let mut replay = desk.json("bot.json");
    replay.as_object_mut().unwrap().retain(|key, _| !["checks", "result", "end_ms"].contains(&key.as_str()));
    replay["inputs"] = serde_json::from_str(BY_HAND).unwrap();
    desk.write("bare.json", replay.to_string());
    desk.ok("replay rerun bare.json --out ours.json");
    desk.json("ours.json")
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
fn diff_compares_what_two_implementations_recorded() {
    let desk = Desk::new();
    let mut replay = by_hand(&desk);
    replay["checks"][1][8] = "0123456789abcdef".into();
    replay["result"]["score"] = 7.into();
    desk.write("theirs.json", replay.to_string());
    let said = desk.exits(1, "replay diff ours.json theirs.json").out;
    assert_says(
        &said,
        &[
            "B does not play here as it was recorded, at lock 2",
            "what they recorded parts at lock 2, at 600 ms",
            ", B 0123456789abcdef",
            "appeared at 395 ms; cw at 500, hard_drop at 600",
            "B recorded only the hash of its board",
            " -> 7",
        ],
    );
    assert!(!said.contains("play is the same") && !said.contains("A does not"), "{said}");
    assert_says(
        &desk.ok("replay diff theirs.json theirs.json").out,
        &["A does not", "what they recorded is the same"],
    );
    desk.ok("replay diff bare.json ours.json");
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
                said.contains("today's balance differs at effects.line_score: 90 -> 0"),
                status == 1,
                "{said}"
            );
        }
    }
}

#[test]
fn rerun_gives_a_walls_buff_the_value_that_it_has_today() {
    let desk = Desk::new();
    let buff =
        |bonus: u32| format!("walls.roots.reward.buff = [{{ type = 'add_score_bonus', bonus = {bonus} }}]");
    desk.write("balance/buff.toml", buff(7));
    desk.write("save.json", r#"{"buffs": [{"type": "add_score_bonus", "bonus": 7}]}"#);
    desk.ok("replay record --save save.json --out game.json");
    desk.write("balance/buff.toml", buff(8));
    assert_says(&desk.exits(1, "replay verify game.json --current").out, &["effects.line_score: 7 -> 8"]);
    desk.ok("replay rerun game.json --current --in-place");
    desk.ok("replay verify game.json --current");
}

#[test]
fn rows_are_timed_against_their_blocks() {
    let desk = Desk::new();
    let bench = "rows --bench --count 1000 --preset frontier --skills all --max-ratio";
    assert_says(&desk.ok(&format!("{bench} 1000000")).out, &["a bare ChaCha8 block", "that is within"]);
    assert_says(&desk.exits(1, &format!("{bench} 0.000001")).out, &["that is above"]);
    desk.refuses("rows --bench --count 5", &["from 1000 to"]);
    desk.refuses("rows --bench --max-ratio NaN", &["a number above 0"]);
    desk.refuses("rows --max-ratio 2", &["--bench"]);
}
