//! `replay`, with a file for each subcommand.

mod careers;
mod cut;
mod diff;
mod patches;
mod record;
mod refresh;
mod rerun;
mod show;
mod stats;
mod verify;
mod view;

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
