//! The default rules. A test keeps them equal to `balance/rules.toml`.

use alloc::{vec, vec::Vec};

use super::{
    AttackRules, Band, BoardRules, DeepShaft, EarthRules, HazardRules, MoneyRules, Reveal, Rules, ScoreRules,
    TimingRules, ToolRules,
};
use crate::{Archetype, Effect, FailMode, Modifiers, Reward, Wall};

impl Default for Rules {
    fn default() -> Self {
        let bands = [(0, 5, 2), (11, 10, 2), (16, 10, 4), (21, 15, 4), (31, 15, 8)];
        Self {
            board: BoardRules { open_rows: 20, next_queue: 5, hold: true },
            timing: TimingRules {
                round_ms: 60_000,
                piece_limit: 0,
                gravity_ms: 500,
                min_gravity_ms: 25,
                lock_delay_ms: 500,
                max_lock_delay_ms: 2000,
                line_clear_ms: 180,
            },
            earth: EarthRules {
                enabled: true,
                floor_rows: 3,
                reveal: Reveal::EveryClear,
                deep_shaft: DeepShaft::Headroom,
                two_hole_bp: 5000,
                stone: 30,
                max_ore: 35,
                max_coin: 20,
                bands: bands.map(|(from_row, ore, coin)| Band { from_row, ore, coin }).into(),
            },
            score: ScoreRules { lines: [100, 300, 500, 800], soft_drop: 1, hard_drop: 2, ore: 50, coin: 200 },
            money: MoneyRules { score_divisor: 500, per_line: 1, per_depth: 0, ore: 0, coin: 0, per_run: 0 },
            attack: AttackRules { per_line: 2, multi_clear_bonus: [0, 1, 2, 4] },
            caps: Modifiers {
                deep_shaft_rows: 3,
                ore_weight: 6,
                coin_weight: 3,
                ore_score: 50,
                coin_score: 120,
                ore_money: 2,
                coin_money: 6,
                hole_patch_bp: 10_000,
                hole_align_bp: 10_000,
                line_score: 1000,
                round_seconds: 120,
                gravity_percent: 95,
                wall_damage: 10,
                hazard_ward_bp: 10_000,
                drill_charges: 9,
                bomb_charges: 9,
                drill_reach: 9,
                money_bonus: 1000,
            },
            walls: walls(),
            biomes: Vec::new(),
            hazards: HazardRules::default(),
            tools: ToolRules::default(),
        }
    }
}

fn walls() -> Vec<Wall> {
    let wall = |[id, name, biome]: [&str; 3], depth, hp, archetype, reward| Wall {
        name: name.into(),
        biome: biome.into(),
        reward,
        ..Wall::new(id, depth, hp, archetype)
    };
    let pays = |score, money, ore, coins| Reward { score, money, ore, coins, buff: Vec::new() };
    let prize = Reward { buff: vec![Effect::AddRoundTimeSeconds { seconds: 10 }], ..pays(2500, 80, 10, 5) };
    vec![
        wall(["hardpan", "Hardpan", "clay"], 5, 12, Archetype::Standard, pays(500, 20, 0, 0)),
        wall(["roots", "Living Roots", "shale"], 10, 14, Archetype::regen(1, 2, 2), pays(1000, 35, 5, 0)),
        wall(
            ["sinkhole", "Sinkhole", "granite"],
            16,
            14,
            Archetype::timed(16, FailMode::ResetHp),
            pays(1500, 50, 0, 3),
        ),
        wall(["bedrock", "Bedrock", "magma"], 22, 28, Archetype::combo(6, 0), prize),
    ]
}
