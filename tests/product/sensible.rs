//! What must hold of any sensible player, over seeded random designs. `docs/methods.md` states it.

use bottomwell_core::Noise;

use crate::harness::*;

const PLAYERS: [&str; 5] = ["casual", "regular", "keen", "novice", "average"];

/// The flags of a design, and of who plays it.
fn design(nth: u64) -> String {
    let mut noise = Noise::new(nth, 0);
    let mut rolls = 0;
    let mut one_of = |choices: &[&str]| {
        rolls += 1;
        choices[noise.rolls(rolls, [choices.len() as u32; 4])[0] as usize].to_owned()
    };
    let preset = one_of(&["none", "frontier", "frontier"]);
    let start = [one_of(&["none", "all", "refinery2,backfill2"]), one_of(&["none", "all"])];
    let values = [
        ("earth.reveal", one_of(&["every_clear", "earth_clears"])),
        ("board.open_rows", one_of(&["14", "17", "20"])),
        ("board.next_queue", one_of(&["1", "5"])),
        ("timing.round_ms", one_of(&["20000", "45000", "60000"])),
        ("timing.gravity_ms", one_of(&["250", "500", "1000"])),
        ("timing.lock_delay_ms", one_of(&["200", "500"])),
        ("money.per_line", one_of(&["0", "2", "10"])),
        ("money.ore", one_of(&["0", "3", "20"])),
        ("tools.drill.price", one_of(&["0", "5", "40"])),
        ("tools.bomb.price", one_of(&["0", "10", "60"])),
    ];
    let sets: String = values.iter().map(|(key, value)| format!(" --set {key}={value}")).collect();
    let player = PLAYERS[nth as usize % PLAYERS.len()];
    format!("--player {player} --preset {preset} --skills {} --broken {}{sets}", start[0], start[1])
}

/// Each is an axis along which money must not fall.
const NEVER_WORSE: [&str; 11] = [
    "timing.round_ms=30000,40000",
    "board.hold=false,true",
    "tools.bomb.price=0,8",
    "tools.bomb.price=0,80",
    "tools.drill.price=0,3",
    "tools.drill.price=0,30",
    "money.ore=2,6",
    "money.coin=0,30",
    "timing.gravity_ms=25,500",
    "timing.gravity_ms=120,500",
    "timing.lock_delay_ms=100,500",
];

fn assert_sensible(designs: std::ops::Range<u64>, games: u64) {
    let desk = Desk::new();
    let mut faults = Vec::new();
    for flags in designs.map(design) {
        for axis in NEVER_WORSE {
            desk.ok(&format!("sweep {flags} --vary {axis} --games {games}"));
            let row = &desk.rows("out/summary.csv", &["metric=money"])[1];
            // Twice the interval's reach is beyond luck in this many comparisons.
            let (by, reach) = (row.number("diff"), row.number("diff_ci_high") - row.number("diff"));
            if by < -2.0 * reach {
                faults.push(format!("{by:.1} of {:.1} by {axis} under {flags}", row.number("mean")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn more_time_choice_or_pay_never_costs_a_player_money() {
    assert_sensible(0..3, 40);
}

#[test]
#[ignore = "slow: a hundred designs"]
fn more_time_choice_or_pay_never_costs_a_player_money_in_many_designs() {
    assert_sensible(3..103, 200);
}

fn gain(desk: &Desk) -> f64 {
    let row = &desk.rows("out/summary.csv", &["metric=money"])[1];
    row.number("diff") / (row.number("mean") - row.number("diff"))
}

#[test]
fn hurry_costs_a_flustered_player_and_pays_one_that_is_not() {
    let desk = Desk::new();
    let fast = "--set earth.reveal=earth_clears --set timing.min_gravity_ms=1 --set timing.lock_delay_ms=200";
    let sweep = format!("sweep --player casual {fast} --vary timing.gravity_ms=500,25 --games 100");
    desk.ok(&sweep);
    assert!(gain(&desk) < -0.2);
    desk.ok(&format!("{sweep} --set players.casual.fluster=0"));
    assert!(gain(&desk) > 0.2);
}

#[test]
fn bombs_for_sale_do_not_crowd_out_the_drill() {
    let desk = Desk::new();
    let sweep = "sweep --preset frontier --player regular --skills all --broken all --vary tools.bomb.price=0,50 --games 200";
    desk.ok(sweep);
    let mended = gain(&desk);
    desk.ok(&format!("{sweep} --set players.regular.weigh_tools_bp=0"));
    assert!(mended > -0.02 && gain(&desk) < -0.05, "{mended} and {}", gain(&desk));
}

#[test]
#[ignore = "slow: long careers"]
fn best_payback_is_never_behind_cheapest() {
    let desk = Desk::new();
    for flags in [
        "--preset frontier --player regular",
        "--preset frontier --player casual",
        "--player keen",
        "--preset arcade --player novice",
    ] {
        desk.ok(&format!("campaign {flags} --policy cheapest,best_payback --minutes 60 --campaigns 100"));
        let earned = |policy| desk.rows("out/clock.csv", &[policy]);
        for (cheapest, best) in earned("policy=cheapest").iter().zip(earned("policy=best_payback")) {
            assert!(
                best.number("earned_mean_ci_high") >= cheapest.number("earned_mean_ci_low"),
                "{flags}: {best:?}"
            );
        }
    }
}

#[test]
fn a_wall_that_returns_stands_whatever_is_said_to_be_broken() {
    let desk = Desk::new();
    let sweep = "sweep --preset frontier --player keen --games 10";
    for (broken, as_in_a_career) in [("all", "roots,sinkhole,bedrock"), ("hardpan", "none")] {
        assert_says(&desk.ok(&format!("{sweep} --broken {broken}")).err, &["`hardpan` returns in every run"]);
        desk.ok(&format!("{sweep} --broken {as_in_a_career} --out career"));
        assert_eq!(desk.read("out/games.csv"), desk.read("career/games.csv"));
    }
}

#[test]
fn a_circle_of_a_wall_and_its_skill_is_named_and_so_is_growth_that_rounds_to_nothing() {
    let desk = Desk::new();
    let design = |wall: &str| {
        format!(
            "walls.bedrock.archetype.combo_gate_damage = 14\n\
             skills.key = {{ cost = 5, effects = [], requires = ['start'], requires_walls = ['{wall}'] }}\n\
             skills.pick = {{ cost = 5, requires = ['key'], effects = [{{ type = 'add_wall_damage', points = 6 }}] }}"
        )
    };
    desk.write("a.toml", design("bedrock"));
    desk.refuses(
        "balance validate a.toml --strict",
        &["gate of 14", "`pick` is on sale only once `bedrock` is broken"],
    );
    desk.write("a.toml", design("sinkhole"));
    desk.ok("balance validate a.toml --strict");

    let ranked = |cost: u64| {
        format!(
            "skills.more = {{ cost = {cost}, ranks = 10, cost_growth_percent = 15, effects = [], requires = ['start'] }}"
        )
    };
    desk.write("a.toml", ranked(6));
    desk.refuses("balance validate a.toml --strict", &["all 10 ranks cost 6", "from a cost of 7"]);
    desk.write("a.toml", ranked(7));
    desk.ok("balance validate a.toml --strict");
}
