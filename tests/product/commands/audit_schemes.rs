//! `audit` against a player who hurries, and one who thinks past one run.

use bottomwell_replay::Replay;

use crate::{
    designs::{bonus, steady_desk},
    harness::*,
};

const AUDIT: &str = "audit --runs 4 --campaigns 2 --player regular";

#[test]
fn a_tactic_is_judged_at_the_quickest_restart_too() {
    // Both get 30: honest play in 5 s and quitting in `regular`'s 130 ms, each with the pause.
    let desk = steady_desk(&[]);
    let quit_with = |exit, least: u64| {
        let pauses =
            format!("--set career.between_runs_ms=100000 --set career.least_between_runs_ms={least}");
        let said = desk.exits(exit, &format!("{AUDIT} {pauses}")).out;
        (desk.row("out/exploits.csv", &["tactic=quit"]), said)
    };
    let (row, said) = quit_with(1, 2000);
    assert_eq!([row.text("pause_ms"), row.text("verdict")], ["2000", "exploit"]);
    assert_close(row.number("advantage"), 7.0 / 2.13);
    assert_close(row.number("honest_per_min"), 30.0 * 60.0 / 7.0);
    assert_says(&said, &["quitting at once in run 1, with 2 s between runs, earns 3.29 times"]);

    // A least pause that is longer than the usual one counts as that.
    let (row, said) = quit_with(0, 900_000);
    assert_eq!(row.text("pause_ms"), "100000");
    assert_close(row.number("advantage"), 105.0 / 100.13);
    assert_says(
        &said,
        &[
            "The nearest: quitting at once in run 1 earns 1.05 times what honest play earns. The limit is 1.1.",
        ],
    );
}

#[test]
fn a_tactic_that_makes_runs_longer_does_best_at_the_usual_pause() {
    let desk = Desk::new();
    desk.write("balance/a.toml", LAMP);
    desk.judges(AUDIT);
    assert_eq!(desk.row("out/exploits.csv", &["tactic=spare_wall"]).text("pause_ms"), "30000");
    assert!(desk.column("out/exploits.csv", &["tactic=leave_at_time"], "pause_ms").contains(&"2000".into()));
}

/// Past the boss the earth rises and ends a long run early, while at the boss it stands still.
const LAMP: &str = "money.per_line = 10
board.open_rows = 14
timing.round_ms = 25000
career.between_runs_ms = 30000
skills = [{ id = 'lamp', cost = 50, effects = [{ type = 'add_round_time_seconds', seconds = 120 }] }]
walls = [{ id = 'boss', depth = 1, hp = 6, archetype = { type = 'combo', combo_gate_damage = 5 } }]";

#[test]
fn a_wall_that_is_worth_more_standing_is_found_and_its_replay_never_breaks_it() {
    let desk = Desk::new();
    desk.write("balance/a.toml", LAMP);
    assert_says(&desk.exits(1, AUDIT).out, &["never breaking boss but clearing lines at it in run"]);
    let row = desk.row("out/exploits.csv", &["tactic=spare_wall"]);
    assert_eq!(["verdict", "spared_wall", "walls_broken"].map(|it| row.text(it)), ["exploit", "boss", "1"]);
    let game = Replay::load(desk.path(&format!("out/{}", row.text("replay")))).unwrap().play(&mut ());
    assert!(game.active_wall().is_some() && game.walls_broken().next().is_none());
    let income = game.payout().total() as f64 * 60_000.0 / (game.now() + 30_000) as f64;
    assert!(
        income >= row.number("income_per_min") && income < 1.1 * row.number("income_per_min"),
        "{income}"
    );

    // Honest play is that of a career which has broken it.
    desk.ok("sweep --player regular --skills lamp --broken boss --games 1000 --out honest");
    let honest = desk.row("honest/summary.csv", &["metric=income_per_min"]).number("mean");
    assert!((row.number("honest_per_min") / honest - 1.0).abs() < 0.08, "{row:?} against {honest}");
}

#[test]
fn whoever_spares_a_wall_lacks_the_skills_behind_it_and_cannot_spare_what_was_broken_before() {
    let desk = Desk::new();
    desk.write("balance/a.toml", LAMP.replace("cost = 50,", "cost = 50, requires_walls = ['boss'],"));
    desk.ok(AUDIT);
    assert!(
        desk.row("out/exploits.csv", &["tactic=spare_wall", "skills_owned=1"]).number("advantage") < 1.05
    );
    desk.write("balance/a.toml", LAMP);
    desk.ok(&format!("{AUDIT} --broken boss"));
    assert!(desk.rows("out/exploits.csv", &["tactic=spare_wall"]).is_empty());
}

#[test]
fn a_buff_that_lowers_the_next_runs_income_is_a_trap() {
    // A run pays 30 in 30 s and its pause. With 5 s more, that is 40 a minute in place of 45.
    let desk = steady_desk(&[]);
    let wall = |returns: bool, effect: &str| {
        format!(
            "timing.round_ms = 30000\nearth.reveal = 'earth_clears'\nwalls = [{{ id = 'shrine', depth = 1, hp = 1, archetype = 'standard', returns = {returns}, \
             reward = {{ buff = [{effect}] }} }}]"
        )
    };
    desk.write("plan.toml", "audit = [{ runs = 2, campaigns = 2, player = 'average' }]\ncheck = [{ metric = 'audit.traps', max = 0 }]");
    for returns in [true, false] {
        desk.write("balance/wall.toml", wall(returns, "{ type = 'add_round_time_seconds', seconds = 5 }"));
        let said = desk.exits(1, "run plan.toml").out;
        assert_says(
            &said,
            &[
                "the reward of shrine is a trap",
                "earns 11% less, 40 a minute against 45",
                "`walls.shrine.reward.buff`",
            ],
        );
        let check = desk.row("out/checks.csv", &[]);
        assert_eq!([check.text("value"), check.text("note")], ["1", "`walls.shrine.reward`"]);
    }
    desk.write("balance/wall.toml", wall(true, "{ type = 'add_money_bonus', percent = 100 }"));
    desk.ok("run plan.toml");
    assert_eq!(
        ["ratio", "trap"].map(|it| desk.row("out/audit/rewards.csv", &[]).text(it).to_owned()),
        ["2", "false"]
    );
}

#[test]
fn a_grind_leads_the_findings() {
    // A career earns 120 a minute, so `b` takes 30 minutes, `c` 50, and the second rank of `d` more than 1,000 runs.
    let ranked = "{ id = 'd', cost = 7200, ranks = 2, cost_growth_percent = 900 }".into();
    let desk =
        steady_desk(&[bonus("a", 30, "", 0), bonus("b", 3600, "", 0), bonus("c", 6000, "", 0), ranked]);
    let said = desk.judges(AUDIT).out;
    let cells = |row: &Row| ["id", "rank", "price", "minutes", "at_least"].map(|it| row.text(it)).join(" ");
    let grinds: Vec<_> = desk.rows("out/grinds.csv", &[]).iter().map(cells).collect();
    // The career is stopped after 250 minutes, and its last purchase was after 140.25.
    assert_eq!(grinds, ["d 2 72000 109.75 true", "d 1 7200 60 false", "c 1 6000 50 false"]);
    assert_says(
        &said,
        &[
            "It also finds 3 grinds.",
            "! For the regular player, there is a grind: the median career spends at least 110 min saving 72,000 for rank 2 of d",
            "It has 2 more lulls of over 30 min.",
        ],
    );
}

#[test]
fn an_audit_follows_whole_careers_although_its_player_would_quit() {
    let desk = steady_desk(&[bonus("a", 300, "", 100)]);
    let audit = "audit --runs 12 --campaigns 2 --player regular";
    desk.exits(1, &format!("{audit} --out patient"));
    desk.exits(1, &format!("{audit} --set players.regular.patience_min=0.5"));
    for table in ["exploits", "skills", "orders"] {
        assert_eq!(desk.read(&format!("out/{table}.csv")), desk.read(&format!("patient/{table}.csv")));
    }
}
