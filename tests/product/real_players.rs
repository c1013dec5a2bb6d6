//! Players who quit, learn and shop in their own ways.

use crate::{
    designs::{bonus, steady_desk},
    harness::*,
};

const PAIR: &str =
    "[players.calm]\n[players.hasty]\npatience_min = 2\n[crowds.pair]\nmembers = { calm = 1, hasty = 1 }";

/// A career earns 120 a minute. It buys `a` after half a minute, and `b` five minutes later.
fn desk() -> Desk {
    let desk = steady_desk(&[bonus("a", 60, "", 0), bonus("b", 600, "", 0)]);
    desk.write("balance/pair.toml", PAIR);
    desk
}

#[test]
fn a_player_quits_when_its_patience_ends_and_earns_nothing_from_then_on() {
    let desk = desk();
    let said = desk.ok("campaign --player hasty --campaigns 3 --minutes 5").out;
    assert_eq!(desk.rows("out/games.csv", &["campaign=0"]).len(), 10);
    let quit = desk.row("out/quits.csv", &[]);
    let cells = ["member", "skill", "price", "wall", "careers", "share", "minutes_p50", "wallet_p50"];
    assert_eq!(cells.map(|it| quit.text(it)), ["hasty", "b", "600", "", "3", "1", "2.5", "240"]);
    let clock = |column| desk.column("out/clock.csv", &["n=3"], column);
    assert_eq!(clock("playing_rate"), ["1", "1", "0", "0", "0"]);
    assert_eq!(clock("income_per_min"), ["120", "120", "60", "0", "0"]);
    assert_eq!(clock("earned_mean"), ["120", "240", "300", "300", "300"]);
    let summary = |metric: &str| desk.row("out/summary.csv", &[&format!("metric={metric}")]).number("mean");
    assert_eq!(["career.quit_rate", "income_per_min", "money"].map(summary), [1.0, 60.0, 30.0]);
    assert_says(
        &said,
        &[
            "100% quit. The commonest way, in 3 of them: hasty leaves after about 2.5 min, saving 600 for b.",
            "these are the designer’s assumptions, and not measurements: hasty quits after 2 min without progress.",
        ],
    );
    assert_says(&desk.read("out/report.html"), &["Who is still playing"]);
}

#[test]
fn nobody_quits_once_nothing_is_left_and_a_wall_that_falls_renews_patience() {
    let desk = desk();
    desk.ok("campaign --player hasty --campaigns 2 --runs 40 --set skills.b.cost=60");
    assert_eq!(desk.rows("out/games.csv", &[]).len(), 80);
    assert!(desk.rows("out/quits.csv", &[]).is_empty());

    // The first wall falls in the first run, of 40 s with its pause, and the second never.
    desk.write(
        "walls.toml",
        "timing.round_ms = 30000\nskills = []\nwalls = [{ id = 'crust', depth = 1, hp = 1, archetype = 'standard' }, \
         { id = 'iron', depth = 3, hp = 9999, archetype = 'standard' }]",
    );
    let said =
        desk.ok("campaign --player hasty --campaigns 2 --runs 40 --balance balance --balance walls.toml").out;
    assert_eq!(desk.rows("out/games.csv", &["campaign=0"]).len(), 4);
    assert_says(&said, &["wanting no skill that is on sale, with iron unbroken"]);
}

#[test]
fn those_who_quit_make_the_rest_look_neither_rich_nor_quick() {
    let desk = desk();
    for length in ["--minutes 8", "--runs 32"] {
        desk.ok(&format!(
            "campaign --player pair --campaigns 40 {length} --vary players.hasty.patience_min=0,2"
        ));
        let of = |table: &str, wanted: &str| desk.rows(&format!("out/{table}.csv"), &[wanted]).pop().unwrap();
        let quit = of("summary", "metric=career.quit_rate").number("mean");
        assert!((0.45..=0.55).contains(&quit));
        for (table, row) in [("clock", "minute=8"), ("economy", "run=32")] {
            assert_close(of(table, row).number("earned_mean"), 300.0 * quit + 960.0 * (1.0 - quit));
            assert_close(of(table, row).number("income_per_min"), 120.0 * (1.0 - quit));
        }
        // Who quits has not bought it by the end, which is 2.5 minutes after the rest do.
        assert_close(of("milestones", "id=b").number("reached_rate"), 1.0 - quit);
        assert_close(of("milestones", "id=b").number("minutes_diff"), 2.5 * quit);
    }

    desk.write("patient.toml", "players.hasty.patience_min = 0");
    let said = desk.ok("compare patient.toml balance --player pair --games 2 --campaigns 40").out;
    let moved = said.lines().find(|line| line.contains("Careers that are given up")).unwrap();
    assert!(moved.ends_with("worse"), "{moved}");

    let checks = [
        "milestones.b.by_minute_7', min = 0.8",
        "clock.7.playing_rate', max = 0.8",
        "career.quit_rate', min = 0.2",
    ];
    let checks = checks.map(|it| format!("{{ metric = '{it} }}")).join(",");
    desk.write(
        "plan.toml",
        format!("campaign = [{{ player = 'pair', campaigns = 40, minutes = 8 }}]\ncheck = [{checks}]"),
    );
    desk.exits(1, "run plan.toml");
    assert_eq!(desk.column("out/checks.csv", &[], "verdict"), ["fail", "pass", "pass"]);
}

const LEARNER: &str = "[players.model]\npps = 3\nreact_ms = 100\n[players.half]\npps = 2\nreact_ms = 200\n\
    [players.pupil]\npps = 1\nreact_ms = 300\nlearns = { towards = 'model', halfway_min = 1 }";

#[test]
fn a_learner_starts_as_itself_and_plays_half_way_to_its_model_in_time() {
    let desk = steady_desk(&[]);
    desk.write("balance/pupil.toml", LEARNER);
    let said = desk.ok("campaign --player pupil --campaigns 1 --runs 5 --keep-replays all");
    assert_says(&said.out, &["pupil gets half way to model in 1 min"]);
    assert!(!said.err.contains("pieces a second"), "a learner is not off its pace: {}", said.err);
    // The fifth run starts after one minute.
    for (run, player) in [(1, "pupil"), (5, "half")] {
        let learnt = desk.row("out/games.csv", &[&format!("run={run}")]);
        desk.ok(&format!("sweep --player {player} --seeds {} --out single", learnt.text("seed")));
        let fixed = desk.row("single/games.csv", &[]);
        ["pieces", "score", "lines"]
            .into_iter()
            .for_each(|it| assert_eq!(learnt.text(it), fixed.text(it), "{run}"));
    }
    let pieces = desk.column("out/games.csv", &[], "pieces");
    assert!(pieces[4].parse::<u64>().unwrap() > pieces[0].parse::<u64>().unwrap() + 3, "{pieces:?}");

    // Kept replays, and a recorded career, are those very games.
    let kept = files(&desk.path("out/replays"))
        .into_values()
        .map(|it| serde_json::from_slice::<serde_json::Value>(&it).unwrap());
    let mut of_kept: Vec<_> = kept.map(|it| it["result"]["pieces"].to_string()).collect();
    let mut sorted = pieces.clone();
    [&mut of_kept, &mut sorted].into_iter().for_each(|it| it.sort());
    assert_eq!(of_kept, sorted);
    let seed = desk.row("out/games.csv", &["run=1"]).text("seed").to_owned();
    desk.ok(&format!("replay record --player pupil --runs 5 --seed {seed} --out career.json"));
    let runs = desk.json("career.json")["runs"].as_array().unwrap().clone();
    assert_eq!(runs.iter().map(|it| it["result"]["pieces"].to_string()).collect::<Vec<_>>(), pieces);
}

#[test]
fn each_member_shops_in_its_own_way_unless_a_policy_is_given() {
    let desk = desk();
    let campaign = "campaign --player pair --campaigns 6 --runs 24 --set players.hasty.patience_min=0 --set players.hasty.policy=b+a";
    let first_buys = |member: &str| {
        let runs = desk.rows("out/games.csv", &[&format!("member={member}")]);
        runs.iter()
            .find(|row| !row.text("bought").is_empty())
            .map(|row| [row.text("run"), row.text("bought")].join(" "))
    };
    assert_says(&desk.ok(campaign).out, &["hasty shops by `b+a`"]);
    assert_eq!(["calm", "hasty"].map(first_buys), [Some("2 a".into()), Some("20 b".into())]);
    assert_eq!(desk.column("out/summary.csv", &["metric=money"], "policy"), ["own"]);
    assert!(!desk.ok(&format!("{campaign} --policy cheapest")).out.contains("assumptions"));
    assert_eq!(first_buys("hasty"), Some("2 a".into()));
}

#[test]
fn such_players_are_the_same_in_shards_in_any_format_and_read_back() {
    let desk = Desk::new();
    desk.write(
        "ways.toml",
        "[players.casual]\npatience_min = 2.5\npolicy = 'extraction'\nlearns = { towards = 'keen', halfway_min = 20 }\n\
         [players.average]\npatience_min = 1\npolicy = 'none'\nlearns = { towards = 'expert', halfway_min = 9 }",
    );
    let campaign = "campaign --campaigns 16 --runs 10 --value-skills --robustness --balance";
    desk.ok(&format!("{campaign} ways.toml --threads 1 --out whole"));
    assert!(!desk.rows("whole/quits.csv", &["member=casual"]).is_empty());
    for part in [1, 2] {
        desk.ok(&format!("{campaign} ways.toml --shard {part}/2 --out part{part}"));
    }
    desk.ok("merge part1 part2");
    desk.assert_same_results("whole", "out");
    let report = desk.read("out/report.html");
    desk.ok("report out");
    assert!(desk.read("out/report.html") == report);

    // Other players take nothing over from `average`, which they would if their habits were merely left out.
    let shown = desk.ok("balance show ways.toml --format json").out;
    for format in ["toml", "csv", "json"] {
        desk.write(
            &format!("shown.{format}"),
            desk.ok(&format!("balance show ways.toml --format {format}")).out,
        );
        assert_eq!(desk.ok(&format!("balance show shown.{format} --format json")).out, shown);
    }
}

#[test]
fn every_command_that_plays_careers_copes_with_players_who_all_quit() {
    let desk = Desk::new();
    desk.ok("replay record --runs 8 --player regular --out inbox/career.json");
    desk.ok("replay stats inbox --out patient");
    let keys = "patience_min = 0.5\npolicy = 'none'\n";
    desk.write(
        "balance/a.toml",
        ["casual", "regular", "keen"].map(|it| format!("[players.{it}]\n{keys}")).concat(),
    );
    desk.ok("replay stats inbox --out out");
    assert_eq!(desk.read("out/careers.csv"), desk.read("patient/careers.csv"));

    desk.write("edit.toml", "money.per_line = 2");
    desk.write(
        "plan.toml",
        "campaign = [{ campaigns = 4, runs = 8 }]\ntune = { 'money.per_line' = '1..3' }\n\
         check = [{ metric = 'economy.1..8.income_growth', max = 2 }, { metric = 'economy.8.money_mean', max = 1 }]",
    );
    for command in [
        "run --games 4 --campaigns 4",
        "run plan.toml",
        "tune plan.toml",
        "compare balance edit.toml --games 4 --campaigns 4",
        "price --every 2 --campaigns 4 --policy cheapest",
        "skills --games 5 --runs 4 --policy cheapest",
        "sensitivity --metric economy.8.wallet_mean --keys money.per_line --campaigns 4 --runs 8",
        "campaign --campaigns 4 --minutes 9 --value-skills --keep-replays worst:2",
    ] {
        desk.judges(command);
    }
    assert_eq!(desk.rows("out/games.csv", &[]).len(), desk.rows("out/games.csv", &["bought="]).len());
}

#[test]
fn mistakes_in_them_are_refused() {
    let desk = Desk::new();
    let refuses = |keys: &str, phrases: &[&str]| {
        desk.write("a.toml", format!("[players.casual]\n{keys}"));
        desk.refuses("campaign --balance a.toml", phrases);
    };
    refuses(
        "learns = { towards = 'kean', halfway_min = 5 }",
        &["a.toml:2", "no player has the name \"kean\"", "`keen`"],
    );
    refuses("learns = { towards = 'crowd', halfway_min = 5 }", &["no player has the name \"crowd\""]);
    refuses("learns = { towards = 'keen' }", &["a.toml:2", "halfway_min", "must be from 0.01"]);
    refuses("learns = { halfway_min = 5 }", &["a.toml:2", "towards"]);
    refuses("patience_min = -1", &["a.toml:2", "must be from 0 to"]);
    refuses("policy = 'extracton'", &["a.toml:2", "players.casual.policy", "`extraction`"]);
    desk.refuses("balance validate a.toml", &["a.toml:2", "players.casual.policy", "`extraction`"]);
}
