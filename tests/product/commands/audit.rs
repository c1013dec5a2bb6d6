//! `audit` on designs with a hole planted in them, and on sound ones.

use bottomwell_core::Input;
use bottomwell_replay::Replay;

use crate::{
    designs::{bonus, steady_desk},
    harness::*,
};

/// One stage, and no order to look for.
const AUDIT: &str = "audit --runs 1 --campaigns 2 --player regular";
const OF_THE_CROWD: &str = "audit --runs 1 --campaigns 2";

/// It pays for lines and score, in rounds short enough for a test.
const SOUND: &str = "walls = []\nskills = []\ntiming.round_ms = 30000\nmoney.per_line = 5";

fn desk_with(hole: &str) -> Desk {
    let desk = Desk::new();
    desk.write("balance/a.toml", SOUND);
    desk.write("balance/b.toml", hole);
    desk
}

/// Audits a design in which a tactic must be an exploit through a key, with a replay that shows it.
#[track_caller]
fn assert_found(hole: &str, tactic: &str, key: &str) -> (Row, Replay) {
    let desk = desk_with(hole);
    assert_says(&desk.exits(1, AUDIT).out, &[&format!("`{key}`")]);
    let row = desk.row("out/exploits.csv", &[&format!("tactic={tactic}")]);
    assert_eq!((row.text("verdict"), row.text("keys").split(", ").next()), ("exploit", Some(key)), "{row:?}");
    assert!(row.number("advantage_ci_low") > 1.1);

    let path = format!("out/{}", row.text("replay"));
    desk.ok(&format!("replay verify {path} --current --sync-test"));
    let replay = Replay::load(desk.path(&path)).unwrap();
    let game = replay.play(&mut ());
    // Only walls that return have a reward here, and a replay does not say which those are.
    let income = game.payout().total() as f64 * 60_000.0 / (game.now() as f64 + row.number("pause_ms"));
    assert!(income > 1.1 * row.number("honest_per_min"), "its replay earns {income}: {row:?}");
    (row, replay)
}

#[test]
fn a_sound_design_raises_no_alarm() {
    let desk = desk_with("");
    let said = desk.ok(&format!("{OF_THE_CROWD} --junit audit.xml")).out;
    assert_says(&said, &["no tactic that was tried is an exploit"]);
    assert!(!said.contains("order"), "there is nothing to buy: {said}");
    let mut players = desk.column("out/exploits.csv", &["verdict=fine"], "player");
    assert_eq!(players.len(), desk.rows("out/exploits.csv", &[]).len());
    players.dedup();
    assert_eq!(players, ["casual", "regular", "keen"]);
    assert!(desk.rows("out/dead_ends.csv", &[]).is_empty() && !desk.path("out/exploits").exists());
    assert_says(&desk.read("audit.xml"), &["tests=\"6\"", "failures=\"0\""]);
}

#[test]
fn quitting_takes_a_reaction_and_a_pause() {
    let desk = steady_desk(&[]);
    let said = desk.exits(1, &format!("{AUDIT} --junit audit.xml")).out;
    // Both get 30: honest play in 15 s, and quitting in `regular`'s 130 ms and the pause.
    let row = desk.row("out/exploits.csv", &["tactic=quit"]);
    assert_close(row.number("income_per_min"), 30.0 * 60.0 / 10.13);
    assert_close(row.number("advantage"), 15.0 / 10.13);
    assert_eq!([row.text("honest_per_min"), row.text("cured_at_ms")], ["120", ""]);
    assert!(said.lines().nth(1).unwrap().starts_with(
        "! For the regular player, quitting at once in run 1 earns 1.48 times what honest play does: 178 a minute against 120. \
         It is paid through `money.per_run`."
    ));
    assert_eq!(desk.row("out/exploits.csv", &["tactic=idle"]).text("advantage"), "1");
    assert_says(&desk.read("audit.xml"), &["exploit: `quit` in run 1"]);
}

#[test]
fn the_pause_that_cures_an_exploit_does() {
    let (row, _) = assert_found("money.per_run = 60", "quit", "money.per_run");
    let desk = desk_with(&format!(
        "money.per_run = 60\ncareer = {{ between_runs_ms = {0}, least_between_runs_ms = {0} }}",
        row.text("cured_at_ms")
    ));
    desk.judges(AUDIT);
    let cured = desk.row("out/exploits.csv", &["tactic=quit"]);
    assert!((cured.number("advantage") - 1.0).abs() < 0.03 && cured.text("verdict") == "fine", "{cured:?}");
}

#[test]
fn topping_out_on_purpose_keeps_to_the_players_hands() {
    let (_, replay) = assert_found("money.per_run = 100", "top_out", "money.per_run");
    assert!(replay.play(&mut ()).end().unwrap().is_top_out());
    let drops: Vec<_> =
        replay.inputs().iter().filter(|(_, key)| *key == Input::HardDrop).map(|(at, _)| *at).collect();
    assert!(drops.iter().zip(1..).all(|(at, nth)| *at == 130 * nth), "{drops:?}");
}

#[test]
fn drop_points_are_found() {
    assert_found("score.hard_drop = 500", "hard_drops", "score.hard_drop");
    assert_found("score.soft_drop = 500", "soft_drops", "score.soft_drop");
    assert_found("score.soft_drop = 100", "soft_drops_in_play", "score.soft_drop");
}

#[test]
fn overpaid_quads_are_found() {
    assert_found("score.lines = [100, 300, 500, 200000]", "big_clears", "score.lines");
}

#[test]
fn leaving_is_found_at_a_wall_that_returns_and_where_the_ore_runs_out() {
    let wall = "walls = [{ id = 'crust', depth = 1, hp = 1, archetype = 'standard', returns = true, reward = { money = 500 } }]";
    let (row, _) = assert_found(wall, "leave_at_wall", "walls.crust.reward");
    assert_eq!([row.text("leaves"), row.text("leaves_at")], ["wall_broken", "crust"]);

    let shallow = "timing.round_ms = 90000\nmoney.ore = 50\n[earth]\nreveal = 'earth_clears'\n\
        bands = [{ from_row = 0, ore = 35, coin = 0 }, { from_row = 2, ore = 0, coin = 0 }]";
    assert_found(shallow, "leave_at_time", "money.ore");
    assert_found(shallow, "leave_at_depth", "money.ore");
}

#[test]
fn using_up_the_charges_and_leaving_is_found() {
    let desk = desk_with(
        "skills = [{ id = 'bits', cost = 1, effects = [{ type = 'add_drill_charges', charges = 5 }] }]\n\
         timing.round_ms = 60000\nearth.reveal = 'earth_clears'\nmoney = { ore = 50, coin = 50 }",
    );
    desk.exits(1, &format!("{AUDIT} --skills all"));
    let row = desk.row("out/exploits.csv", &["tactic=charges"]);
    assert_eq!([row.text("verdict"), row.text("leaves")], ["exploit", "time"]);
}

#[test]
fn stalling_is_found_where_a_wall_is_the_only_rest() {
    // Past the wall the stack only rises, and each top-out costs a long pause.
    let hole = "career.between_runs_ms = 120000\ntiming.round_ms = 120000\n\
        walls = [{ id = 'gate', depth = 1, hp = 9, archetype = { type = 'combo', combo_gate_damage = 9 } }]";
    assert_found(hole, "stall_at_wall", "money.per_line");
}

#[test]
fn a_tactic_gets_only_the_buffs_that_it_wins() {
    // Honest play wins the buff in nearly every run, which makes its pay of 30 into 330. Quitting never does.
    let desk = desk_with(
        "money = { per_run = 30, per_line = 0, score_divisor = 1000000000 }\n[[walls]]\nid = 'w'\ndepth = 1\nhp = 1\n\
         archetype = 'standard'\nreturns = true\nreward.buff = [{ type = 'add_money_bonus', percent = 1000 }]",
    );
    desk.exits(1, &format!("{AUDIT} --set career.least_between_runs_ms=10000"));
    let verdict = |tactic: &str| desk.column("out/exploits.csv", &[tactic], "verdict");
    assert_eq!([verdict("tactic=quit"), verdict("tactic=leave_at_wall")], [["fine"], ["exploit"]]);
    let honest = desk.row("out/exploits.csv", &["tactic=quit"]).number("honest_per_min");
    assert!((honest / (330.0 * 1.5) - 1.0).abs() < 0.01, "{honest}");
}

#[test]
fn where_honest_play_earns_nothing_the_difference_is_judged() {
    let nothing = "money.per_line = 0\nscore = { lines = [0, 0, 0, 0], hard_drop = 0, ore = 0, coin = 0, soft_drop = 0 }";
    desk_with(nothing).ok(&format!("{OF_THE_CROWD} --player average"));
    let desk = desk_with(&nothing.replace("soft_drop = 0", "soft_drop = 100"));
    assert_says(
        &desk.exits(1, &format!("{OF_THE_CROWD} --player average")).out,
        &["where honest play earns nothing"],
    );
    let row = desk.row("out/exploits.csv", &["tactic=soft_drops"]);
    assert_eq!(
        ["honest_per_min", "advantage", "verdict"].map(|column| row.text(column)),
        ["0", "", "exploit"]
    );
    desk.write("plan.toml", "audit = [{ runs = 1, campaigns = 2, player = 'average' }]\ncheck = [{ metric = 'audit.advantage', max = 1.1 }]");
    desk.exits(1, "run plan.toml");
    assert_eq!(desk.column("out/checks.csv", &[], "verdict"), ["fail"]);
}

#[test]
fn an_exploit_that_opens_after_the_usual_career_is_found() {
    // The skill makes a round so long that leaving pays. It is bought after run 40.
    let desk = steady_desk(&[
        "{ id = 'long', cost = 1200, effects = [{ type = 'add_round_time_seconds', seconds = 20 }] }".into(),
    ]);
    desk.exits(1, "audit --player regular --campaigns 2 --set career.between_runs_ms=100000");
    let quits = |column| desk.column("out/exploits.csv", &["tactic=quit"], column);
    assert_eq!([quits("run"), quits("verdict")], [["1", "41"], ["fine", "exploit"]]);
}

#[test]
fn an_exploit_that_opens_after_hundreds_of_runs_is_found() {
    let desk = steady_desk(&[
        "{ id = 'long', cost = 9000, effects = [{ type = 'add_round_time_seconds', seconds = 20 }] }".into(),
    ]);
    desk.exits(1, "audit --player regular --campaigns 2 --set career.between_runs_ms=100000");
    assert_eq!(desk.column("out/exploits.csv", &["tactic=quit", "verdict=exploit"], "run"), ["301"]);
}

#[test]
fn the_stages_go_on_to_the_end_of_a_long_career() {
    // A run pays 30, so these are bought after runs 40 and 109. The stages after run 30 are ten runs apart.
    let desk = steady_desk(&[bonus("a", 1200, "", 0), bonus("b", 2070, "", 0)]);
    desk.ok("audit --player regular --campaigns 2 --set career.between_runs_ms=100000");
    assert_eq!(desk.column("out/exploits.csv", &["tactic=quit"], "run"), ["1", "50", "110"]);
}

#[test]
fn each_dead_end_has_its_cause() {
    let desk = Desk::new();
    let gated = |id: &str, wall: &str| format!("{{ id = '{id}', cost = 1, requires_walls = ['{wall}'] }}");
    let skills = [
        bonus("slow", 900, "", 0),
        bonus("dear", 99999, "", 0),
        bonus("next", 1, "'dear'", 0),
        gated("past", "iron"),
        gated("again", "crust"),
    ];
    desk.write(
        "balance/dead.toml",
        format!(
            "timing.piece_limit = 12\ncareer.between_runs_ms = 1000000\n\
             money = {{ score_divisor = 1000000000, per_line = 0, per_run = 2 }}\nskills = [{}]\n\
             walls = [{{ id = 'crust', depth = 1, hp = 1, archetype = 'standard', returns = true }},\n\
             {{ id = 'iron', depth = 2, hp = 99, archetype = {{ type = 'timed', timer_events = 2 }} }},\n\
             {{ id = 'deep', depth = 9, hp = 1, archetype = 'standard' }}]",
            skills.join(", ")
        ),
    );
    let said = desk.exits(1, "audit --runs 2 --campaigns 2 --player average").out;
    assert_says(
        &said,
        &[
            "For the average player, iron is out of reach: it resets before its 99 HP can be dealt (at most 24).",
        ],
    );
    let rows = desk.rows("out/dead_ends.csv", &["player=average"]);
    let causes: Vec<_> =
        rows.iter().map(|row| format!("{}: {}", row.text("id"), row.text("cause"))).collect();
    // `slow` takes 450 runs, which is long but no dead end.
    assert_eq!(
        causes[1..],
        [
            "deep: it lies behind the wall `iron`",
            "dear: it was not seen in 8 careers of 1000 runs: it costs 99999, and no career had more than 2000 in all",
            "next: it needs the skill `dear`, and that is a dead end",
            "past: it needs the wall `iron`, and that is a dead end",
            "again: it needs the wall `crust`, and that returns in every run, so it never counts as broken",
        ]
    );
}

#[test]
fn a_wall_that_no_run_gets_to_is_a_dead_end_unless_there_is_no_earth() {
    let desk = desk_with(
        "timing.piece_limit = 1\nwalls = [{ id = 'far', depth = 500, hp = 1, archetype = 'standard' }]",
    );
    desk.exits(1, AUDIT);
    assert_says(
        desk.row("out/dead_ends.csv", &[]).text("cause"),
        &["its depth is 500, and no run got below"],
    );
    desk.ok(&format!("{AUDIT} --set earth.enabled=false"));
}

#[test]
fn a_plan_checks_an_audit_and_only_its_checks_set_the_status() {
    let desk = steady_desk(&[bonus("a", 30, "", 100)]);
    let plan = "audit = [{ runs = 3, campaigns = 2, player = 'regular' }]\n";
    desk.write("plan.toml", plan);
    assert!(desk.ok("run plan.toml").out.starts_with("This design can be broken: the audit finds "));
    let checks =
        ["advantage', max = 1.1", "order_advantage', max = 1.1", "dead_ends', max = 0", "traps', max = 0"];
    desk.write(
        "plan.toml",
        format!("{plan}check = [{}]", checks.map(|it| format!("{{ metric = 'audit.{it} }}")).join(",")),
    );
    desk.exits(1, "run plan.toml");
    assert_eq!(desk.column("out/checks.csv", &[], "verdict"), ["fail", "pass", "pass", "pass"]);

    desk.write(
        "plan.toml",
        format!("{}\ntune = {{ 'career.between_runs_ms' = '10000..90000:20000' }}", desk.read("plan.toml")),
    );
    desk.ok("tune plan.toml --out tuned");
    // (5 + 50) / (0.13 + 50) is the first that is under 1.1, but only just, so the next will do too.
    assert!(["= 50000", "= 70000"].iter().any(|pause| desk.read("tuned/tuned.toml").contains(pause)));

    desk.write(
        "plan.toml",
        "audit = [{ quick = true }]\ncheck = [{ metric = 'audit.advantage', max = 1.1 }]",
    );
    desk.refuses("run plan.toml", &["a quick audit plays too few games for a verdict"]);
    desk.refuses("audit --goal walls", &["unknown goal `walls`"]);
    desk.refuses("audit --keep-replays all", &["no effect on this command"]);
}

#[test]
fn the_overview_price_and_compare_lead_with_an_exploit_unasked() {
    let desk = steady_desk(&[bonus("a", 30, "", 100)]);
    desk.write(
        "cured.toml",
        format!("{}\ncareer.between_runs_ms = 100000", desk.read("balance/steady.toml")),
    );
    for command in ["run --games 2", "price --every 2", "compare cured.toml balance --games 2"] {
        let said = desk.ok(&format!("{command} --campaigns 2")).out;
        let mut findings = said.lines().skip_while(|line| !line.starts_with(['!', '*', '-']));
        assert!(
            findings.next().unwrap().starts_with("! For the keen player, quitting at once in run 1 earns"),
            "{said}"
        );
        let watch = findings.next().unwrap().trim();
        desk.ok(&watch.strip_prefix("bottomwell ").unwrap().replace(" --open", ""));
        let page = desk.read("out/report.html");
        assert!(page.split("<ul class=\"findings\">").nth(1).unwrap()[..200].contains("quitting at once"));
    }
    let worse = desk.ok("compare cured.toml balance --games 2 --campaigns 2 --format md").out;
    assert_says(&worse, &["This is new: it was not found in the old design"]);
    let better = desk.ok("compare balance cured.toml --games 2 --campaigns 2").out;
    assert_says(&better, &["no exploit in the new design, though the other has one"]);
}

#[test]
fn an_audit_is_the_same_on_any_threads_in_shards_and_read_back() {
    let desk = desk_with(&format!(
        "money.per_run = 40\ntiming.round_ms = 8000\nskills = [{}, {}]",
        bonus("a", 50, "", 50),
        bonus("b", 60, "", 90)
    ));
    let audit = "audit --player regular --runs 4 --campaigns 4";
    desk.exits(1, &format!("{audit} --threads 1 --out one"));
    desk.exits(1, &format!("{audit} --threads 3 --out three"));
    desk.assert_same_results("one", "three");
    desk.ok(&format!("{audit} --shard 1/2 --out first"));
    desk.ok(&format!("{audit} --shard 2/2 --out second"));
    desk.exits(1, "merge first second");
    desk.assert_same_results("one", "out");
    let report = desk.read("out/report.html");
    desk.ok("report out");
    assert!(
        desk.read("out/report.html") == report
            && report.contains("How would the regular player break this design?")
    );
}

#[test]
fn a_users_file_among_the_exploits_is_kept() {
    let desk = steady_desk(&[]);
    desk.write("out/exploits/1-run-1-quit.json", "mine");
    desk.refuses(AUDIT, &["1-run-1-quit.json"]);
    assert_eq!(desk.read("out/exploits/1-run-1-quit.json"), "mine");
}

#[test]
#[ignore = "slow: whole audits"]
fn the_frontier_is_sound_and_its_old_pay_for_a_run_is_not() {
    let desk = Desk::new();
    desk.ok("audit --preset frontier");
    assert_says(
        &desk.exits(1, "audit --preset frontier --set money.per_run=15 --runs 2").out,
        &["`money.per_run`"],
    );
}

#[test]
fn the_command_that_shows_an_exploit_is_refused_once_its_folder_holds_another_result() {
    let desk = steady_desk(&[]);
    let said = desk.exits(1, AUDIT).out;
    let watch = said
        .lines()
        .find_map(|line| line.trim().strip_prefix("bottomwell "))
        .unwrap()
        .replace("--open", "--out page.html");
    desk.ok(&watch);
    assert_says(
        &desk.read("page.html"),
        &["<h1>The tactic “quit”, played by regular</h1>", "It pays 30. For the run: 30."],
    );
    desk.exits(1, &format!("{AUDIT} --set money.per_run=31"));
    desk.refuses(&watch, &["now holds another result"]);
}
