//! `replay record`.

use crate::harness::*;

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
fn a_seed_above_what_json_keeps_exact_is_written_as_text() {
    let desk = Desk::new();
    desk.ok("replay record --seed 9007199254740993 --out big.json");
    assert_eq!(desk.json("big.json")["seed"], "9007199254740993");
    desk.ok("replay verify big.json");
}
