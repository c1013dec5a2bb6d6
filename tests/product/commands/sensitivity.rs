//! `sensitivity`.

use crate::harness::*;

#[test]
fn sensitivity_ranks_keys_by_their_paired_effect() {
    let desk = Desk::new();
    desk.ok("sensitivity --games 40 --keys earth.stone,walls.hardpan.reward.money,timing.round_ms --set walls.hardpan.reward.money=50");
    assert_eq!(
        desk.column("out/sensitivity.csv", &[], "key"),
        ["timing.round_ms", "walls.hardpan.reward.money", "earth.stone"]
    );
    assert_eq!(desk.column("out/sensitivity.csv", &[], "changed"), ["true", "true", "false"]);
    let reward = desk.row("out/sensitivity.csv", &["rank=2"]);
    assert_eq!(
        ["down_value", "down_diff", "up_value", "up_diff"].map(|it| reward.text(it)),
        ["45", "-5", "55", "5"]
    );
}

#[test]
fn rounding_is_no_effect_and_pairs_that_are_all_alike_leave_no_doubt() {
    let desk = Desk::new();
    // Pay for a run is the same with a skill and without it, so it cancels from the skill's worth.
    desk.ok("sensitivity --metric skills.oreMagnet1.payback_min --player regular --campaigns 8 --runs 3 --keys money.per_run");
    let row = desk.row("out/sensitivity.csv", &[]);
    assert_eq!([row.text("effect"), row.text("changed")], ["0", "false"]);

    // The reward of the last wall comes only when it has fallen.
    let metric = "--metric milestones.all_walls.minutes_p50 --set walls.bedrock.hp=4";
    let said = desk
        .ok(&format!(
            "sensitivity {metric} --player keen --minutes 12 --campaigns 30 --keys walls.bedrock.reward.money"
        ))
        .out;
    let row = desk.row("out/sensitivity.csv", &[]);
    assert_eq!(["up_diff", "up_diff_ci_low", "up_diff_ci_high"].map(|it| row.text(it)), ["0"; 3]);
    assert_says(&said, &["no nudge moves"]);
}

#[test]
fn a_switch_and_a_limit_that_is_off_are_tried_at_their_other_settings() {
    let desk = Desk::new();
    let flags = "--player keen --games 40 --set walls=[]";
    let said = desk
        .ok(&format!(
            "sensitivity {flags} --metric top_out_rate --keys earth.reveal,timing.piece_limit,earth.stone"
        ))
        .out;
    assert_says(&said, &["every_clear", "earth_clears"]);
    let [switch, limit] = ["earth.reveal", "timing.piece_limit"]
        .map(|key| desk.row("out/sensitivity.csv", &[&format!("key={key}")]));
    assert_eq!(
        ["setting", "switched_to", "changed"].map(|it| switch.text(it)),
        ["every_clear", "earth_clears", "true"]
    );
    // At 1.62 pieces a second a round has 97, and half of that is 50 in round numbers.
    assert_eq!(["setting", "switched_to"].map(|it| limit.text(it)), ["0", "50"]);

    desk.ok(&format!("sweep {flags} --vary earth.reveal=every_clear,earth_clears --out both"));
    let rates = desk.rows("both/summary.csv", &["metric=top_out_rate"]);
    assert_close(switch.number("up_diff"), rates[1].number("mean") - rates[0].number("mean"));
}
