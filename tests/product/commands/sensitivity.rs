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
