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
