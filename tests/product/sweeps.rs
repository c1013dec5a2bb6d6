use crate::harness::*;

#[test]
fn the_overview_writes_every_table_with_its_promised_columns() {
    let desk = Desk::new();
    let said = desk.ok("run --games 60 --campaigns 10");
    assert_says(&said.err, &["data: built-in data"]);
    assert!(!(said.out + &said.err).contains('\x1b'), "colour is for terminals");
    let promised = [
        (
            "sweep/games",
            "seed end duration_ms pieces lines ground_lines score depth ore coins bonus_ore bonus_coins walls_broken money repeat_money money_score money_lines money_depth money_ore money_coins money_walls singles doubles triples quads",
        ),
        (
            "sweep/walls",
            "seed wall archetype reached_ms outcome clear_ms clear_pieces hp_left blocked_hits healed timeouts",
        ),
        ("sweep/summary", "metric n mean ci_low ci_high p10 p50 p90 diff diff_ci_low diff_ci_high"),
        (
            "sweep/wall_summary",
            "wall archetype n reached broken topped_out break_rate break_rate_if_reached median_clear_ms median_clear_pieces break_rate_diff",
        ),
        ("sweep/depth", "row revealed_rate mined_rate ore_per_row coins_per_row holes_per_row continuity"),
        ("campaign/games", "policy campaign run bought"),
        (
            "campaign/economy",
            "run money_mean money_p10 money_p50 money_p90 wallet_mean earned_mean skills_owned_mean depth_mean walls_broken_mean money_ore_mean",
        ),
        ("campaign/milestones", "kind id reached_rate run_p10 run_p50 run_p90 minutes_p50"),
    ];
    for (table, columns) in promised {
        let text = desk.read(&format!("out/{table}.csv"));
        let header: Vec<_> = text.lines().next().unwrap().split(',').collect();
        assert!(
            text.starts_with("variant,player,skills,") && text.lines().count() > 1 && !text.contains("NaN"),
            "{table}"
        );
        columns.split(' ').for_each(|column| assert!(header.contains(&column), "{table} lacks {column}"));
    }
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
    assert_says(&said.out, &["“today” to “pay” raises money a run", "“today” to “looks” moves nothing"]);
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
fn rows_are_those_of_an_independent_implementation() {
    let desk = Desk::new();
    for skills in ["none", "all", "guideRails1"] {
        let expected =
            std::fs::read_to_string(project(&format!("tests/vectors/rows-seed-42-skills-{skills}.txt")))
                .unwrap();
        assert!(
            desk.ok(&format!("rows --seed 42 --count 40 --skills {skills}")).out.lines().eq(expected.lines())
        );
        assert!(
            desk.ok(&format!("rows --seed 42 --from 33 --count 7 --skills {skills}"))
                .out
                .lines()
                .eq(expected.lines().skip(33))
        );
    }
}

#[test]
fn the_statistics_of_rows_match_their_chances() {
    let desk = Desk::new();
    desk.write("stats.csv", desk.ok("rows --stats --csv --from 31 --count 50000 --skills backfill1").out);
    // Half of rows have a second hole, and 35% of those are patched. 15% of other cells are ore.
    for (metric, expected) in
        [("holes_per_row", 1.325), ("patched_rate", 0.175), ("ore_per_row", 8.675 * 0.15)]
    {
        assert!(
            (desk.row("stats.csv", &[&format!("metric={metric}")]).number("mean") - expected).abs() < 0.015,
            "{metric}"
        );
    }
}
