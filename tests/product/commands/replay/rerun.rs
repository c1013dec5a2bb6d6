//! `replay rerun`.

use super::{first_lock_with, recorded};
use crate::harness::*;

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
fn an_effect_that_no_skill_gives_is_listed_by_verify_and_kept_by_rerun() {
    use bottomwell_core::{Effect, Loadout, Setup};
    let (desk, balance) = (Desk::new(), bottomwell::layers().resolve().unwrap());
    let mut loadout = Loadout::default();
    loadout.effects.push(Effect::AddRoundTimeSeconds { seconds: 7 });
    let mut tape = bottomwell_replay::Tape::new();
    let mut bot = bottomwell_bots::Bot::new(balance.player("average").unwrap()).unwrap();
    let game = bottomwell_bots::play(Setup::new(balance.rules(), loadout, 1), &mut bot, &mut tape).unwrap();
    tape.finish(game).save(desk.path("a.json")).unwrap();

    assert_says(&desk.exits(1, "replay verify --current a.json").out, &["effects.round_seconds: 7 -> 0"]);
    desk.ok("replay rerun --current a.json --out b.json");
    desk.ok("replay diff a.json b.json");
}
