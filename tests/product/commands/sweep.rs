//! `sweep`.

use crate::harness::*;

#[test]
fn pace_is_locks_over_the_time_of_the_last_one() {
    let desk = Desk::new();
    desk.ok("sweep --seeds 4 --keep-replays all");
    let name = files(&desk.path("out/replays")).into_keys().next().unwrap();
    let replay = desk.json(&format!("out/replays/{name}"));
    let locks = replay["checks"].as_array().unwrap();
    let last_ms = locks.last().unwrap()[0].as_f64().unwrap();
    assert_close(
        desk.row("out/summary.csv", &["metric=pps"]).number("mean"),
        locks.len() as f64 * 1000.0 / last_ms,
    );
}

#[test]
fn precision_chooses_one_number_of_games_that_is_enough_for_every_variant() {
    let desk = Desk::new();
    desk.ok("sweep --precision money=2% --player novice,average");
    let rows = desk.rows("out/summary.csv", &["metric=money"]);
    let widths: Vec<_> = rows.iter().map(|row| row.number("ci_high") / row.number("mean") - 1.0).collect();
    assert_eq!(rows[0].text("n"), rows[1].text("n"));
    assert!(widths.iter().all(|&it| it < 0.021) && widths.iter().any(|&it| it > 0.015), "{widths:?}");
}

#[test]
fn a_pilot_of_all_zeros_plays_the_maximum_and_says_so() {
    let desk = Desk::new();
    assert_says(
        &desk.ok("sweep --precision money_ore=5% --max-games 300").err,
        &["the pilot saw no `money_ore`"],
    );
    assert_eq!(desk.rows("out/games.csv", &[]).len(), 300);
    desk.refuses("sweep --precision money=1% --shard 1/2", &["cannot go with --shard"]);
}

#[test]
fn a_precision_is_read_through_spaces_and_met_or_its_miss_is_said() {
    let desk = Desk::new();
    let planned = |width: &str| desk.ok(&format!("sweep --dry-run --precision '{width}'")).out;
    let games = |text: String| {
        text.lines().find(|line| line.contains(" games")).unwrap().split(',').next().unwrap().to_owned()
    };
    assert_eq!(games(planned("ore=3% ")), games(planned("ore=3%")));
    assert_ne!(games(planned("ore=3% ")), games(planned("ore=3")));

    for seed in 5..9 {
        let said = desk.ok(&format!("sweep --precision money=2% --seed {seed}"));
        let money = desk.row("out/summary.csv", &["metric=money"]);
        let is_met = money.number("ci_high") / money.number("mean") - 1.0 <= 0.02;
        assert_eq!(is_met, !said.err.contains("the precision was missed"), "{money:?}\n{}", said.err);
    }
}

#[test]
fn a_varied_table_does_not_repeat_a_column() {
    let desk = Desk::new();
    desk.ok("sweep --games 2 --vary 'money={per_line=1},{per_line=2}'");
    let table = desk.read("out/games.csv");
    let header: Vec<_> = table.lines().next().unwrap().split(',').collect();
    assert_eq!(header.iter().collect::<std::collections::BTreeSet<_>>().len(), header.len());
    assert!(header.contains(&"vary_money") && header.contains(&"money"));
    desk.ok("report out");
}

#[test]
fn any_valid_skill_and_any_label_in_a_table_can_be_named() {
    let desk = Desk::new();
    desk.write(
        "odd.json",
        r#"{"nodes": [{"id": "start"}, {"id": "ore+1", "cost": 1, "requires": ["start"]},
            {"id": "a,b", "cost": 1, "requires": ["start"]}]}"#,
    );
    for id in ["ore+1", "a,b"] {
        desk.ok(&format!("campaign --balance odd.json --campaigns 1 --runs 1 --policy {id}"));
        assert!(desk.column("out/games.csv", &[], "bought")[0].starts_with(id));
        desk.ok(&format!("sweep --balance odd.json --games 1 --skills {id}"));
    }

    desk.write("plan.toml", "[[sweep]]\ngames = 1\nvariant = [{ name = '+20% hp' }, { name = 'b' }]");
    desk.ok("run plan.toml");
    let label = &desk.column("out/sweep/games.csv", &[], "variant")[0];
    assert_eq!(label, "'+20% hp");
    desk.ok(&format!("replay record --from-result out/sweep --label \"{label}\" --seed 0 --out a.json"));
}

#[test]
fn threads_and_vector_levels_change_no_byte() {
    let desk = Desk::new();
    // More runs than one batch holds.
    let line = "run --games 2100 --campaigns 20 --set timing.round_ms=15000";
    desk.ok(&format!("{line} --threads 1 --out one"));
    let mut command = desk.command(&format!("{line} --threads 5 --out five"));
    assert!(command.env("BOTTOMWELL_VECTORS", "portable").output().unwrap().status.success());
    desk.assert_same_results("one", "five");
}

#[test]
fn the_summary_is_what_the_games_add_up_to() {
    let desk = Desk::new();
    desk.ok("sweep --games 10 --skills none --skills all");
    let [bare, skilled] = ["skills=none", "skills=all"].map(|it| desk.rows("out/games.csv", &[it]));
    let summary = |metric: &str| desk.row("out/summary.csv", &["skills=all", &format!("metric={metric}")]);

    let mut money: Vec<_> = skilled.iter().map(|row| row.number("money")).collect();
    let gains: Vec<_> = money.iter().zip(&bare).map(|(money, row)| money - row.number("money")).collect();
    for (values, centre, high) in [(&money, "mean", "ci_high"), (&gains, "diff", "diff_ci_high")] {
        let (mean, margin) = mean_and_margin(values, 2.262157);
        assert_close(summary("money").number(centre), mean);
        assert_close(summary("money").number(high), mean + margin);
    }
    money.sort_by(f64::total_cmp);
    assert_eq!(["p10", "p50", "p90"].map(|it| summary("money").number(it)), [money[0], money[4], money[8]]);
    assert_close(
        summary("ore_per_min").number("mean"),
        60_000.0 * total(&skilled, "ore") / total(&skilled, "duration_ms"),
    );

    let sources = ["score", "lines", "depth", "ore", "coins", "walls"];
    assert_eq!(
        sources.iter().map(|it| total(&skilled, &format!("money_{it}"))).sum::<f64>(),
        total(&skilled, "money")
    );
    assert_eq!(
        desk.rows("out/walls.csv", &["skills=all", "outcome=broken"]).len() as f64,
        total(&skilled, "walls_broken")
    );
    assert_close(
        10.0 * total(&desk.rows("out/depth.csv", &["skills=none"]), "revealed_rate"),
        total(&bare, "depth") + 30.0,
    );
}

#[test]
fn with_no_walls_every_row_of_ground_that_is_cleared_counts_as_mined() {
    let desk = Desk::new();
    desk.ok("sweep --games 10 --preset classic");
    assert_close(
        10.0 * total(&desk.rows("out/depth.csv", &[]), "mined_rate"),
        total(&desk.rows("out/games.csv", &[]), "ground_lines"),
    );
}

#[test]
fn one_game_has_a_mean_and_no_interval() {
    let desk = Desk::new();
    desk.ok("sweep --games 1");
    let money = desk.row("out/summary.csv", &["metric=money"]);
    assert_eq!(
        [money.text("mean"), money.text("ci_low"), money.text("diff")],
        [desk.row("out/games.csv", &[]).text("money"), "", ""]
    );
}

#[test]
fn seeds_are_numbered_within_a_sample_or_named_outright() {
    let desk = Desk::new();
    desk.ok("sweep --games 2 --seed 3");
    assert_eq!(desk.column("out/games.csv", &[], "seed"), ["3000000000", "3000000001"]);
    desk.ok("sweep --seeds 7,100..101");
    assert_eq!(desk.column("out/games.csv", &[], "seed"), ["7", "100", "101"]);
}

#[test]
fn axes_multiply_in_order_and_the_baseline_can_be_chosen() {
    let desk = Desk::new();
    desk.write("rich.toml", "[score]\nore = 500");
    desk.ok("sweep --games 3 --variant today --variant rich=rich.toml --vary 'score.lines=[1,2,3,4],[5,6,7,8]' --baseline design=rich");
    let money = desk.rows("out/summary.csv", &["metric=money"]);
    let cells: Vec<_> = money
        .iter()
        .map(|row| (row.text("score.lines"), row.text("design"), row.text("diff").is_empty()))
        .collect();
    assert_eq!(
        cells,
        [
            ("[1,2,3,4]", "today", false),
            ("[1,2,3,4]", "rich", true),
            ("[5,6,7,8]", "today", false),
            ("[5,6,7,8]", "rich", true)
        ]
    );
}

#[test]
fn a_variants_games_do_not_depend_on_the_others() {
    let desk = Desk::new();
    desk.ok("sweep --games 30 --player average --set walls.roots.hp=9 --out alone");
    desk.ok("sweep --games 30 --player novice,average --vary walls.roots.hp=5..9:2");
    assert_eq!(
        desk.column("alone/games.csv", &[], "score"),
        desk.column("out/games.csv", &["player=average", "walls.roots.hp=9"], "score")
    );
}

#[test]
fn the_terminal_lists_what_an_edit_moved_and_not_what_it_cannot() {
    let desk = Desk::new();
    desk.write("pay.toml", "money.per_depth = 2");
    desk.write("looks.toml", "earth.stone = 10");
    let said = desk.ok("sweep --games 50 --variant today --variant pay=pay.toml --variant looks=looks.toml");
    assert_says(&said.out, &["“today” to “pay” raises money a run", "“today” to “looks” moves no figure"]);
    assert_eq!(
        desk.column("out/summary.csv", &["changed=true"], "metric"),
        ["money", "repeat_money", "money_depth", "money_per_min", "income_per_min"]
    );
}

#[test]
fn what_is_surely_unmeant_earns_a_warning_that_strict_makes_an_error() {
    let desk = Desk::new();
    let cases = [
        ("--vary earth.stone=10,20", "varying `earth.stone` changed nothing"),
        ("--set caps.wall_damage=9", "setting `caps.wall_damage` changes nothing"),
        ("--set caps.ore_weight=5", "the cap swallows 1"),
        ("--set walls.roots.archetype.regen_per_tick=0", "can never heal"),
        ("--set walls.bedrock.depth=500", "reached the wall `bedrock`: too few"),
        ("--player average --set players.average.pps=9", "was asked for 9 pieces a second"),
    ];
    for (flags, warning) in cases {
        assert_says(&desk.ok(&format!("sweep --games 40 {flags}")).err, &["warning", warning]);
        desk.refuses(&format!("sweep --games 40 --strict {flags}"), &[warning]);
        assert_eq!(desk.ok(&format!("sweep --games 40 --quiet {flags}")).err, "");
    }
}

#[test]
fn a_save_gives_skills_and_walls_and_unknown_ids_are_warned_about() {
    let desk = Desk::new();
    desk.write("save.json", r#"{"unlocked": ["oreMagnet1", "jetpack"], "brokenWalls": ["hardpan"]}"#);
    assert_says(&desk.ok("sweep --games 20 --save save.json --out saved").err, &["`jetpack`"]);
    desk.ok("sweep --games 20 --skills oreMagnet1 --broken hardpan");
    assert_eq!(desk.column("saved/games.csv", &[], "score"), desk.column("out/games.csv", &[], "score"));
    assert_eq!(desk.rows("out/walls.csv", &["wall=hardpan"]), []);
}

#[test]
fn a_list_of_skills_cannot_have_all_or_none() {
    Desk::new()
        .refuses("sweep --skills none,all", &["cannot be part of a list", "--skills none --skills all"]);
}
