//! Careers that outlast changes of design and gifts of money.

use bottomwell::{
    balance::Balance,
    bots::{Bot, play},
    core::{BuyError, Progress},
    replay::{Career, CareerRecorder, Tape},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::harness::*;

fn balance(sets: &[&str]) -> Balance {
    let mut layers = bottomwell::layers();
    layers.set("timing.round_ms=8000");
    sets.iter().for_each(|set| layers.set(set));
    layers.resolve().unwrap()
}

fn begun(balance: &Balance) -> CareerRecorder {
    let mut career = Career::new(balance.rules(), balance.tree(), Progress::default(), 9);
    (career.id, career.player) = ("one".into(), "tester".into());
    CareerRecorder::new(career).unwrap()
}

fn add_run(career: &mut CareerRecorder) {
    let mut tape = Tape::new();
    let game = play(career.next_setup(), &mut Bot::new(&Default::default()).unwrap(), &mut tape).unwrap();
    career.add_run(&tape.finish(game)).unwrap();
}

/// Two runs; a gift, and a purchase at the old price; a patch, and a purchase at the new price; two more runs.
fn patched() -> CareerRecorder {
    let mut career = begun(&balance(&["skills.oreMagnet1.cost=400", "skills.deepShaft1.cost=9000"]));
    (0..2).for_each(|_| add_run(&mut career));
    let earned = career.progress().money;
    career.grant(500, "an apology");
    career.buy("oreMagnet1").unwrap();
    let patch = balance(&["skills.oreMagnet1.cost=9000", "skills.deepShaft1.cost=100", "money.per_run=3"]);
    career.rebalance(patch.rules(), patch.tree());
    career.buy("deepShaft1").unwrap();
    assert_eq!(career.progress().money, earned);
    (0..2).for_each(|_| add_run(&mut career));
    career
}

#[test]
fn verify_prints_each_change_and_grant_and_judges_the_last_rules() {
    let desk = Desk::new();
    patched().career().save(desk.path("career.json")).unwrap();
    let file = desk.json("career.json");
    assert_eq!((&file["version"], &file["runs"][2]["rules"]["money"]["per_run"]), (&json!(2), &json!(3)));
    assert_eq!(file["runs"][1]["granted"], json!([{ "money": 500, "reason": "an apology" }]));
    assert_says(
        &desk.ok("replay verify career.json --sync-test").out,
        &[
            "the design changed after run 2, in 3 keys",
            "money.per_run: 0 -> 3",
            "500 money was granted after run 2: an apology",
        ],
    );
    let sets =
        "--set timing.round_ms=8000 --set skills.oreMagnet1.cost=9000 --set skills.deepShaft1.cost=100";
    desk.ok(&format!("replay verify career.json {sets} --set money.per_run=3"));
    desk.exits(1, &format!("replay verify career.json {sets}"));

    desk.ok("replay rerun career.json --in-place --set money.per_run=5");
    let paid = |file: &Value| -> Vec<_> {
        (0..4).map(|run| file["runs"][run]["result"]["money"].as_u64().unwrap()).collect()
    };
    let raises: Vec<_> =
        paid(&desk.json("career.json")).iter().zip(paid(&file)).map(|(new, old)| new - old).collect();
    assert_eq!(raises, [0, 0, 2, 2], "only the runs under its last rules are paid again");
}

#[test]
fn a_change_or_a_grant_cannot_be_moved_or_dropped_unseen() {
    let desk = Desk::new();
    let file: Value = serde_json::from_str(&patched().career().to_json().unwrap()).unwrap();
    let edited = |status: i32, edit: &dyn Fn(&mut Value)| {
        let mut file = file.clone();
        edit(&mut file);
        desk.write("edited.json", format!("{file:#}"));
        let said = desk.exits(status, "replay verify edited.json");
        said.out + &said.err
    };
    assert_says(
        &edited(1, &|it| it["runs"][1]["granted"] = json!([])),
        &["`oreMagnet1` could not have been bought"],
    );
    assert_says(&edited(1, &|it| it["runs"][2]["after_purchases"] = 0.into()), &["`oreMagnet1` could not"]);
    assert_says(&edited(1, &|it| it["runs"][2]["after_purchases"] = 2.into()), &["`deepShaft1` could not"]);
    assert_says(&edited(1, &|it| it["runs"][2]["rules"] = Value::Null), &["the payout of run 3"]);
    assert_says(
        &edited(2, &|it| it["runs"][2]["after_purchases"] = 3.into()),
        &["must be from 0 to 2", "edited.json:"],
    );
    assert_says(&edited(2, &|it| it["version"] = 1.into()), &["belongs to version 2"]);
    assert_says(&edited(2, &|it| it["runs"][0]["tree"] = it["tree"].clone()), &["the first run cannot"]);
    assert_says(
        &edited(2, &|it| it["runs"][2]["rules"]["money"]["score_divisor"] = 0.into()),
        &["in run 3", "score_divisor"],
    );
}

#[test]
fn stats_keeps_the_parts_apart() {
    let desk = Desk::new();
    let career = patched();
    career.career().save(desk.path("sent/career.json")).unwrap();
    let said = desk.ok("replay stats sent --out out").err;
    assert_says(&said, &["changes its design before run 3", "500 money was granted after run 2"]);
    assert_eq!(
        desk.column("out/games.csv", &[], "variant"),
        ["tester_balance1", "tester_balance1", "tester_balance2", "tester_balance2"]
    );
    assert_eq!(desk.column("out/careers.csv", &[], "run"), ["1", "2", "1", "2"]);
    assert_eq!(desk.column("out/careers.csv", &[], "bought"), ["", "oreMagnet1", "", ""]);
    let wallets = desk.column("out/careers.csv", &[], "wallet");
    let earned: u64 = career.career().runs()[..2].iter().map(|run| run.result.money).sum();
    assert_eq!(
        [&wallets[1], &wallets[3]],
        [&(earned + 100).to_string(), &career.progress().money.to_string()]
    );
}

#[test]
fn a_refused_purchase_keeps_its_reason() {
    let mut career = begun(&balance(&["skills.oreMagnet1.cost=400"]));
    assert_eq!(career.buy("oreMagnet1").unwrap_err().buy_error(), Some(&BuyError::Short(400)));
    assert_eq!(career.buy("nothing").unwrap_err().buy_error(), Some(&BuyError::Unknown));
}

#[test]
fn a_career_can_be_saved_and_resumed_after_any_step() {
    let designs = [
        &[][..],
        &["money.per_run=9"],
        &["skills.oreMagnet1.cost=1"],
        &["skills.deepShaft1.cost=2", "score.ore=1"],
    ]
    .map(balance);
    let skills = ["oreMagnet1", "deepShaft1", "oreMagnet2"];
    let versions = std::cell::Cell::new([0; 2]);
    proptest!(config(60), |(steps in prop::collection::vec((0..4usize, 0..4usize), 1..12))| {
        let (mut career, mut is_amended) = (begun(&designs[0]), false);
        for (kind, which) in steps {
            let (rules, tree) = (designs[which].rules(), designs[which].tree());
            match kind {
                0 => add_run(&mut career),
                1 => drop(career.buy(skills[which % 3])),
                2 => {
                    is_amended |= !career.career().runs().is_empty() && career.career().latest_design() != (rules, tree);
                    career.rebalance(rules, tree);
                }
                _ => {
                    is_amended = true;
                    career.grant(30, "a \"gift\"\n");
                }
            }
            let text = career.career().to_json().unwrap();
            let resumed = CareerRecorder::new(Career::from_json(&text).unwrap()).unwrap();
            prop_assert_eq!(resumed.career(), career.career());
            prop_assert_eq!((resumed.progress(), resumed.next_setup()), (career.progress(), career.next_setup()));
            prop_assert_eq!(text.contains("\n  \"version\": 2"), is_amended);
            let parts = career.career().parts().unwrap();
            prop_assert!(parts.iter().all(|(_, part)| part.verify().is_ok() && part.rebalancings().is_empty()));
            prop_assert_eq!(parts.iter().map(|(_, part)| part.runs().len()).sum::<usize>(), career.career().runs().len());
        }
        versions.set(std::array::from_fn(|i| versions.get()[i] + usize::from(i == usize::from(is_amended))));
    });
    assert!(versions.get().iter().all(|&count| count > 3), "{:?}", versions.get());
}
