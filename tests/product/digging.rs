//! Biomes, hazards, tools and ranks, from files and flags to tables.

use bottomwell_bots::{Bot, Driver, Profile};
use bottomwell_core::{Loadout, Puzzle, Rules, Setup};
use serde_json::json;

use crate::harness::*;

const BARE: &str = "--set earth.reveal=earth_clears --set walls=[]";

fn gain(desk: &Desk, flags: &str, metric: &str) -> Row {
    desk.ok(&format!("sweep --games 200 {flags}"));
    desk.rows("out/summary.csv", &[&format!("metric={metric}")]).pop().unwrap()
}

#[test]
fn the_average_player_digs_deeper_with_three_of_either_tool() {
    let desk = Desk::new();
    for (flags, least) in [
        ("--vary tools.drill.charges=0,3", 3.5),
        ("--vary tools.bomb.charges=0,3 --set tools.bomb.radius=2", 2.5),
    ] {
        let row = gain(&desk, &format!("{BARE} --player average {flags}"), "depth");
        assert!(row.number("diff_ci_low") > least, "{row:?}");
    }
}

#[test]
fn a_tool_is_bought_only_where_it_pays() {
    let desk = Desk::new();
    let rich = format!("{BARE} --skills refinery2,oreMagnet3");
    assert!(
        gain(&desk, &format!("{rich} --vary tools.drill.price=0,1"), "money").number("diff_ci_low") > 0.0
    );
    assert_eq!(gain(&desk, &format!("{rich} --vary tools.drill.price=0,40"), "spent").number("mean"), 0.0);
}

#[test]
fn a_player_foresees_a_crack() {
    // Standing in the well, the I clears four rows. With rocks in them it clears none, so this
    // player, who otherwise likes height, keeps out of the well.
    let lines_or_cracks = |first_cell: char| {
        let mut rules = Rules::default();
        (rules.earth.enabled, rules.board.hold) = (false, false);
        let setup = Setup::new(&rules.check().unwrap(), Loadout::default(), 0);
        let mut game =
            Puzzle::new(&format!("{first_cell}########.\n").repeat(4)).pieces("I").start(setup).unwrap();
        let mut profile = Profile::default();
        profile.weights = Default::default();
        (profile.weights.eroded_cells, profile.weights.landing_height) = (100, 10);
        Driver::new(&game).step(&mut game, &mut Bot::new(&profile).unwrap(), &mut ());
        game.stats().lines + game.stats().rocks_cracked
    };
    assert_eq!(['#', '@'].map(lines_or_cracks), [4, 0]);
}

#[test]
fn the_frontier_adds_up_by_source_and_by_biome_and_its_games_replay() {
    let desk = Desk::new();
    let flags = "--preset frontier --set biomes.topsoil.rock_bp=1000 --set hazards.gas_safe_lines=4 --skills all \
        --broken all --games 40 --player crowd,skilled";
    desk.ok(&format!("sweep {flags} --keep-replays best:1"));
    let games = desk.rows("out/games.csv", &["player=skilled"]);
    let sources = ["score", "lines", "depth", "ore", "coins", "walls", "per_run", "bonus"];
    let earned: f64 = sources.iter().map(|source| total(&games, &format!("money_{source}"))).sum();
    assert_eq!(total(&games, "money"), earned - total(&games, "spent"));
    for column in ["ore", "coins", "rocks_cracked", "explosions", "ore_burnt"] {
        assert!(total(&games, column) > 0.0, "{column}");
        assert_close(
            total(&desk.rows("out/biomes.csv", &["player=skilled"]), column),
            total(&games, column) / 40.0,
        );
    }
    assert!(total(&games, "spent") > 0.0);
    desk.ok("replay verify out/replays out/samples --sync-test");
    let report = desk.read("out/report.html");
    desk.ok("report out");
    assert!(desk.read("out/report.html") == report && report.contains("Magma Vents"));
}

#[test]
fn a_replay_has_the_version_that_it_needs_and_version_1_holds_nothing_newer() {
    let desk = Desk::new();
    desk.ok("replay record --out a.json --set walls.hardpan.returns=true");
    assert!(desk.json("a.json")["version"] == 1 && !desk.read("a.json").contains("returns"));
    desk.ok("replay rerun a.json --set money.per_run=5 --out b.json");
    assert_eq!(desk.json("b.json")["version"], 2);
    assert_says(&desk.exits(1, "replay diff a.json b.json").out, &["money.per_run: 0 -> 5"]);
    desk.ok("replay rerun b.json --set money.per_run=0 --out c.json");
    assert!(desk.read("c.json") == desk.read("a.json"));

    for (pointer, key, value, words) in [
        ("/rules/money", "per_run", json!(0), "`rules.money.per_run`"),
        ("/rules/caps", "drill_reach", json!(9), "`rules.caps.drill_reach`"),
        ("", "effects", json!([{"type": "add_money_bonus", "percent": 0}]), "the effect"),
        ("", "inputs", json!([[1, "bomb"]]), "the input `bomb`"),
    ] {
        let mut replay = desk.json("a.json");
        replay.pointer_mut(pointer).unwrap()[key] = value;
        desk.write("d.json", replay.to_string());
        desk.refuses("replay verify d.json", &[words, "belongs to version 2"]);
    }
}

#[test]
fn a_whole_entry_is_added_and_any_other_new_id_is_a_slip() {
    let desk = Desk::new();
    desk.write("a.toml", "[biomes.deep]\nfrom_row = 30\n[biomes.top]\nfrom_row = 2\n[walls.gate]\ndepth = 40\nhp = 5\narchetype = 'standard'");
    desk.write("b.csv", "key,value\nbiomes.mid.gas_bp,100\nbiomes.mid.from_row,9\nskills.x.cost,3\nskills.x.requires,[]\nskills.x.effects,[]");
    desk.write("all.json", desk.ok("balance show a.toml b.csv --format json").out);
    let data = desk.json("all.json");
    assert_eq!([0, 1, 2].map(|i| &data["biomes"][i]["id"]), ["top", "mid", "deep"]);
    assert_eq!(
        (&data["walls"][4]["id"], &data["skills"].as_array().unwrap().last().unwrap()["id"]),
        (&json!("gate"), &json!("x"))
    );

    desk.refuses(
        "balance validate --set walls.rots.hp=3",
        &["did you mean `roots`?", "`depth`, `hp`, `archetype`"],
    );
    desk.refuses(
        "balance validate --set skills.refinery1.requires_walls=[\\\"rots\\\"]",
        &["did you mean `roots`?"],
    );
    for format in ["toml", "json", "csv"] {
        desk.write(
            &format!("f.{format}"),
            desk.ok(&format!("balance show --strict --preset frontier --format {format}")).out,
        );
        assert!(
            desk.ok(&format!("balance show f.{format}")).out == desk.ok("balance show --preset frontier").out,
            "{format}"
        );
    }
}

#[test]
fn presets_stack_and_what_can_never_happen_is_a_warning() {
    let desk = Desk::new();
    let both = desk.ok("balance show --origins --preset frontier --preset arcade").out;
    assert_says(&both, &["timing.round_ms = 20000 ", "tools.bomb.radius = 2 "]);
    desk.write("bare.json", r#"{"nodes": []}"#);
    assert_says(
        &desk.ok("balance validate bare.json --set tools.drill.price=5").err,
        &["nothing fills the purse"],
    );
    let said = desk.ok("sweep --games 3 --set biomes.far.from_row=900");
    assert_says(&said.err, &["no run reached the biome `far`"]);
}

#[test]
fn careers_buy_ranks_and_meet_a_returning_wall_in_every_run() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "money = { score_divisor = 1000000000, per_line = 0, per_run = 30 }\n\
         walls = [{ id = 'gate', depth = 1, hp = 1, archetype = 'standard', returns = true }]\n\
         skills = [{ id = 'x', cost = 20, ranks = 3, cost_growth_percent = 50 }]",
    );
    desk.ok("campaign --balance a.toml --campaigns 2 --runs 4 --policy cheapest,x+x");
    // 20, 30 and 45, out of 30 a run.
    let of = |policy: &str, column| desk.column("out/economy.csv", &[&format!("policy={policy}")], column);
    assert_eq!(
        [of("cheapest", "wallet_mean"), of("x+x", "skills_owned_mean")],
        [["10", "10", "40", "25"], ["1", "2", "2", "2"]]
    );
    assert_eq!(of("cheapest", "walls_broken_mean"), ["1"; 4]);
    assert_eq!(desk.column("out/games.csv", &[], "walls_broken"), ["1"; 16]);
    assert_eq!(desk.row("out/milestones.csv", &["policy=cheapest", "id=all_skills"]).text("run_p50"), "4");
}

#[test]
fn a_key_that_only_a_preset_has_can_be_tuned() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "preset = 'frontier'\nrows = [{ count = 400, from = 25 }]\ncheck = [{ metric = 'lava_rate', max = 0.15 }]\n\
         tune = { 'biomes.magma.lava_bp' = [500, 2500] }",
    );
    let command = printed_command(&desk.ok("tune plan.toml").out);
    assert_says(&desk.read("out/tuned.toml"), &["biomes.magma.lava_bp = 500"]);
    desk.ok(&command);
}
