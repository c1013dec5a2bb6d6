use bottomwell_core::{Band, Clock, FailMode};

use super::*;

fn wall(rules: &mut Rules, hp: u64, archetype: Archetype) {
    rules.walls.push(Wall::new("w", 5, hp, archetype));
}

#[test]
fn each_limit_takes_its_last_good_value_and_names_the_key_of_the_first_bad_one() {
    type Edit = fn(&mut Rules, u64);
    let limits: [(&str, u64, u64, Edit); 20] = [
        ("score.ore", 1_000_000_000, 1_000_000_001, |r, n| r.score.ore = n),
        ("earth.two_hole_bp", 10_000, 10_001, |r, n| r.earth.two_hole_bp = n),
        ("caps.gravity_percent", 100, 101, |r, n| r.caps.gravity_percent = n),
        ("board.open_rows", 4, 3, |r, n| r.board.open_rows = n),
        ("board.open_rows", 26, 27, |r, n| r.board.open_rows = n),
        ("earth.floor_rows", 1, 0, |r, n| r.earth.floor_rows = n),
        ("board.next_queue", 14, 15, |r, n| r.board.next_queue = n),
        ("earth.bands", 0, 1, |r, n| r.earth.bands = vec![Band::new(n, 1, 1)]),
        ("earth.bands.2.from_row", 12, 11, |r, n| r.earth.bands[2].from_row = n),
        ("earth.stone", 1, 0, |r, n| r.earth.stone = n),
        ("earth.stone", 44, 45, |r, n| r.earth.stone = n),
        ("timing.min_gravity_ms", 1, 0, |r, n| r.timing.min_gravity_ms = n),
        ("money.score_divisor", 1, 0, |r, n| r.money.score_divisor = n),
        ("walls.0.hp", 1, 0, |r, n| wall(r, n, Archetype::Standard)),
        ("walls.0.depth", 1, 0, |r, n| r.walls.push(Wall::new("w", n, 1, Archetype::Standard))),
        ("walls.1.depth", 6, 5, |r, n| {
            r.walls =
                [("a", 5), ("b", n)].map(|(id, depth)| Wall::new(id, depth, 1, Archetype::Standard)).into()
        }),
        ("walls.0.archetype.tick_interval", 1, 0, |r, n| wall(r, 1, Archetype::regen(1, n, 0))),
        ("walls.0.archetype.timer_events", 1, 0, |r, n| wall(r, 1, Archetype::timed(n, FailMode::ResetHp))),
        ("walls.0.archetype.fail_mode.rows", 1, 0, |r, rows| {
            wall(r, 1, Archetype::timed(1, FailMode::DepthRollback { rows }))
        }),
        // Four lines attack for 12, and wall damage is capped at 10.
        ("walls.0.archetype.combo_gate_damage", 22, 23, |r, n| wall(r, 1, Archetype::combo(n, 0))),
    ];
    for (key, good, bad, edit) in limits {
        let refused = |value| {
            let mut rules = rules();
            edit(&mut rules, value);
            rules.check().err().map(|invalid| invalid.problems()[0].path.join("."))
        };
        assert_eq!([refused(good), refused(bad)], [None, Some(key.into())]);
    }
}

#[test]
fn a_wall_that_no_attack_can_hurt_is_refused_but_a_high_gate_with_a_carry_is_not() {
    let mut rules = rules();
    wall(&mut rules, 1, Archetype::combo(500, 1));
    assert!(rules.clone().check().is_ok());
    (rules.attack.per_line, rules.attack.multi_clear_bonus, rules.caps.wall_damage) = (0, [0; 4], 0);
    assert!(rules.check().unwrap_err().to_string().contains("soft lock"));
}

#[test]
fn a_wall_that_only_looks_wrong_earns_a_warning() {
    let cases = [
        (20, Archetype::combo(13, 0), Some("strongest attack is 12")),
        (20, Archetype::combo(12, 0), None),
        (20, Archetype::regen(12, 1, 0), Some("heals faster")),
        (20, Archetype::regen(11, 1, 0), None),
        (20, Archetype::regen(1, 1, 1).with_clock(Clock::Clears), Some("can never heal")),
        (25, Archetype::timed(2, FailMode::ResetHp), Some("resets before")),
        (24, Archetype::timed(2, FailMode::ResetHp), None),
    ];
    for (hp, archetype, words) in cases {
        let warnings = setup(|rules| wall(rules, hp, archetype), &[]).rules().warnings(0);
        assert_eq!(
            warnings.first().map(|it| it.message.contains(words.unwrap())),
            words.map(|_| true),
            "{archetype:?}"
        );
    }
}
