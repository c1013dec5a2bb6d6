//! How much rests on the model of the players.

use crate::harness::*;

/// `regular`, and the same with a tenth less or more pace and a quarter more or less wavering.
const PLAYERS: &str = "[players.own]\nlike = 'regular'\npps = 1.25\nwaver = 3000\n\
    [players.weaker]\nlike = 'regular'\npps = 1.125\nwaver = 3750\n\
    [players.stronger]\nlike = 'regular'\npps = 1.375\nwaver = 2250";

#[test]
fn each_figure_is_what_weaker_and_stronger_players_give_on_the_same_seeds() {
    let desk = Desk::new();
    desk.write("balance/players.toml", PLAYERS);
    desk.ok("sweep --player weaker,own,stronger --games 200 --out each");
    let money: Vec<_> =
        desk.rows("each/summary.csv", &["metric=money"]).iter().map(|row| row.number("mean")).collect();
    let bound = money[0].midpoint(money[1]);
    desk.write(
        "plan.toml",
        format!(
            "robustness = true\nsweep = [{{ player = 'own', games = 200 }}]\n\
             check = [{{ name = 'pays', metric = 'money', min = {bound} }}, {{ name = 'digs', metric = 'depth', min = 1 }}]"
        ),
    );
    // Only the design's own players set the exit status.
    let said = desk.ok("run plan.toml").out;
    let rows = desk.rows("out/sweep/robustness.csv", &["metric=money"]);
    for row in &rows {
        assert_eq!(
            ["weaker", "value", "stronger", "low", "high"].map(|it| row.number(it)),
            [0, 1, 2, 0, 2].map(|it| money[it])
        );
    }
    let verdicts = |row: &Row| {
        ["check", "weaker_verdict", "verdict", "stronger_verdict"].map(|it| row.text(it)).join(" ")
    };
    assert_eq!(rows.iter().map(verdicts).collect::<Vec<_>>(), ["   ", "pays fail pass pass"]);
    assert_says(&said, &["some verdicts rest on the model", "they change for “pays”."]);
}

#[test]
fn a_milestone_that_weaker_players_get_to_late_is_followed_for_longer() {
    let desk = Desk::new();
    desk.write("balance/players.toml", PLAYERS);
    desk.ok("campaign --player weaker --campaigns 20 --runs 60 --out long");
    desk.ok("campaign --player own --campaigns 20 --runs 30 --robustness");
    let late = desk.row("long/milestones.csv", &["id=all_skills"]);
    assert!(late.number("run_p50") > 30.0, "{late:?}");
    let row = desk.row("out/robustness.csv", &["metric=milestones.all_skills.minutes_p50"]);
    assert_eq!([row.text("weaker"), row.text("high")], [late.text("minutes_p50"); 2]);
}

#[test]
fn the_overview_gives_the_range_of_a_careers_length() {
    let desk = Desk::new();
    let said = desk.ok("run --games 20 --campaigns 30").out;
    assert_says(&said, &["The median time to buy the whole tree is", "min for the weaker and"]);
    assert!(!desk.path("out/sweep/robustness.csv").exists());
}
