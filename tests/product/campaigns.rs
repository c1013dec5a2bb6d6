use crate::harness::*;

/// Every run pays exactly 60, for the first row of depth.
const FLAT_PAY: &str = r#"
money = { score_divisor = 1000000000, per_line = 0, per_depth = 60, ore = 0, coin = 0 }
caps = { ore_money = 0, coin_money = 0 }
walls = [{ id = "floor", depth = 1, hp = 1000000, archetype = "standard" }]
"#;

fn flat_pay(flags: &str) -> Desk {
    let desk = Desk::pinned();
    desk.write("flat.toml", FLAT_PAY);
    desk.ok(&format!("campaign {PINNED} --balance flat.toml {flags}"));
    desk
}

#[test]
fn each_policy_buys_what_it_should() {
    let desk =
        flat_pay("--campaigns 1 --runs 4 --policy cheapest,deep_shaft,excavation,oreMagnet3+backfill1,none");
    let bought = |policy: &str| desk.column("out/games.csv", &[&format!("policy={policy}")], "bought");
    // 25 + 25, leaving 10; 30 + 35, leaving 5; then 55 twice.
    assert_eq!(
        bought("cheapest"),
        ["oreMagnet1+coinSeams1", "deepShaft1+backfill1", "oreMagnet2", "coinSeams2"]
    );
    assert_eq!(bought("deep_shaft"), ["deepShaft1", "deepShaft2", "", "deepShaft3+oreMagnet1+coinSeams1"]);
    assert_eq!(bought("excavation"), ["backfill1", "backfill2", "guideRails1", "guideRails2"]);
    assert_eq!(bought("oreMagnet3+backfill1"), ["oreMagnet1", "oreMagnet2", "oreMagnet3", "backfill1"]);
    assert_eq!(bought("none"), [""; 4]);
}

#[test]
fn the_economy_and_milestones_follow_the_wallet() {
    let desk = flat_pay("--campaigns 3 --runs 3");
    let by_run = |column| desk.column("out/economy.csv", &[], column);
    assert_eq!(
        ["wallet_mean", "earned_mean", "skills_owned_mean"].map(by_run),
        [["10", "5", "10"], ["60", "120", "180"], ["2", "4", "5"]]
    );
    let milestone = |id: &str| {
        let row = desk.row("out/milestones.csv", &[&format!("id={id}")]);
        ["reached_rate", "run_p50", "minutes_p50"].map(|column| row.text(column).to_owned())
    };
    assert_eq!(
        // A run and its pause take 70 s.
        ["first_skill", "backfill1", "all_walls"].map(milestone),
        [["1", "1", "1.166667"], ["1", "2", "2.333333"], ["0", "", ""]]
    );
}

#[test]
fn the_random_policy_differs_between_careers_and_buys_only_what_it_can_pay_for() {
    let mut bought =
        flat_pay("--campaigns 30 --runs 1 --policy random").column("out/games.csv", &[], "bought");
    bought.sort();
    bought.dedup();
    assert!(
        bought.len() > 4 && bought.iter().all(|ids| ids.split('+').count() <= 2 && !ids.contains('2')),
        "{bought:?}"
    );
}

#[test]
fn runs_have_their_own_seeds_and_a_wall_is_broken_once_in_a_career() {
    let desk = Desk::pinned();
    desk.ok(&format!("campaign {PINNED} --campaigns 2 --runs 3 --seed 1 --policy cheapest,none"));
    for policy in ["policy=cheapest", "policy=none"] {
        let seeds = ["1000000000", "1000000001", "1000000002", "1000010000", "1000010001", "1000010002"];
        assert_eq!(desk.column("out/games.csv", &[policy], "seed"), seeds);
        assert_eq!(
            desk.column("out/walls.csv", &[policy, "wall=hardpan", "outcome=broken"], "campaign"),
            ["0", "1"]
        );
    }
}

#[test]
fn intervals_count_campaigns_and_not_runs() {
    let desk = Desk::pinned();
    desk.ok(&format!("campaign {PINNED} --campaigns 10 --runs 8"));
    let means: Vec<_> =
        desk.rows("out/games.csv", &[]).chunks(8).map(|career| total(career, "money") / 8.0).collect();
    let ((mean, margin), money) =
        (mean_and_margin(&means, 2.262157), desk.row("out/summary.csv", &["metric=money"]));
    assert_eq!(money.text("n"), "10");
    assert_close(money.number("ci_low"), mean - margin);
}
