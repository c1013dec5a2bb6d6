//! The keys of a balance, as a designer would say them.

use bottomwell_document::{fold, printable, split_key};
use serde_json::Value as Json;

const BASIS_POINTS: &str = "in 10,000";
const OUT_OF_100: &str = "in 100";
const CLEARS: [&str; 4] = ["a single", "a double", "a triple", "a quad"];

/// A key's name and unit. Those of walls, skills, biomes and players are given without their list and id.
const KEYS: &[(&str, &str, &str)] = &[
    ("board.open_rows", "height of the board", "rows"),
    ("board.next_queue", "pieces shown ahead", ""),
    ("board.hold", "hold slot", ""),
    ("timing.round_ms", "length of a round", "ms"),
    ("timing.piece_limit", "piece limit", ""),
    ("timing.gravity_ms", "time to fall a row", "ms"),
    ("timing.min_gravity_ms", "least time to fall a row", "ms"),
    ("timing.lock_delay_ms", "lock delay", "ms"),
    ("timing.max_lock_delay_ms", "longest lock delay", "ms"),
    ("timing.line_clear_ms", "pause after a clear", "ms"),
    ("earth.enabled", "earth and walls", ""),
    ("earth.floor_rows", "depth of the floor", "rows"),
    ("earth.reveal", "what reveals earth", ""),
    ("earth.deep_shaft", "what Deep Shaft adds", ""),
    ("earth.two_hole_bp", "chance of a second hole", BASIS_POINTS),
    ("earth.stone", "chance of stone", OUT_OF_100),
    ("earth.max_ore", "greatest chance of ore", OUT_OF_100),
    ("earth.max_coin", "greatest chance of a coin", OUT_OF_100),
    ("score.soft_drop", "score for a row of soft drop", ""),
    ("score.hard_drop", "score for a row of hard drop", ""),
    ("score.ore", "score for ore", ""),
    ("score.coin", "score for a coin", ""),
    ("money.score_divisor", "score that pays 1", ""),
    ("money.per_line", "pay for a line", ""),
    ("money.per_depth", "pay for a row of depth", ""),
    ("money.ore", "pay for ore", ""),
    ("money.coin", "pay for a coin", ""),
    ("money.per_run", "pay for a run", ""),
    ("attack.per_line", "damage for a line", "HP"),
    ("hazards.gas_safe_lines", "clear that vents gas", "lines"),
    ("hazards.gas_rubble", "rubble from an explosion", "rows"),
    ("tools.drill.charges", "drill charges", ""),
    ("tools.drill.price", "price of a drill", ""),
    ("tools.drill.reach", "reach of the drill", "rows"),
    ("tools.bomb.charges", "bomb charges", ""),
    ("tools.bomb.price", "price of a bomb", ""),
    ("tools.bomb.radius", "radius of the bomb", "cells"),
    ("career.between_runs_ms", "pause between runs", "ms"),
    ("career.least_between_runs_ms", "quickest restart", "ms"),
    ("hp", "HP", ""),
    ("depth", "depth", "rows"),
    ("biome", "name of what lies below", ""),
    ("returns", "returns in every run", ""),
    ("archetype", "type", ""),
    ("archetype.regen_per_tick", "healing", "HP"),
    ("archetype.tick_interval", "time between heals", "ticks"),
    ("archetype.damage_grace_events", "pause in healing after a hit", "locks"),
    ("archetype.clock", "what counts as a tick", ""),
    ("archetype.timer_events", "timer", "ticks"),
    ("archetype.fail_mode", "on a timeout", ""),
    ("archetype.fail_mode.percent", "HP regained on a timeout", "%"),
    ("archetype.fail_mode.rows", "depth lost on a timeout", "rows"),
    ("archetype.fail_mode.events", "immunity after a timeout", "locks"),
    ("archetype.combo_gate_damage", "least attack that hurts", "HP"),
    ("archetype.carry_events", "time that blocked attacks are kept", "locks"),
    ("reward.score", "reward in score", ""),
    ("reward.money", "reward in money", ""),
    ("reward.ore", "reward in ore", ""),
    ("reward.coins", "reward in coins", ""),
    ("reward.buff", "buffs", ""),
    ("from_row", "first row", ""),
    ("two_hole_bp", "chance of a second hole", BASIS_POINTS),
    ("ore_worth", "worth of ore", "%"),
    ("coin_worth", "worth of a coin", "%"),
    ("rock_bp", "chance of rock", BASIS_POINTS),
    ("gas_bp", "chance of gas", BASIS_POINTS),
    ("lava_bp", "chance of lava", BASIS_POINTS),
    ("requires", "skills needed", ""),
    ("requires_walls", "walls needed", ""),
    ("cost_growth_percent", "rise in cost for each rank", "%"),
    ("pps", "pace", "pieces a second"),
    ("react_ms", "reaction time", "ms"),
    ("key_ms", "time between keys", "ms"),
    ("hold", "use of the hold slot", ""),
    ("tucks", "use of tucks", ""),
    ("lookahead", "lookahead", "pieces"),
    ("beam", "lines of play in mind", ""),
    ("mistake_bp", "chance of a worse move", BASIS_POINTS),
    ("misdrop_bp", "chance of a misdrop", BASIS_POINTS),
    ("gap_spread", "spread of time between pieces", ""),
    ("day_spread", "spread of pace between games", ""),
    ("hold_cost", "reluctance to hold", ""),
    ("seal_cost", "reluctance to seal a hole", ""),
    ("overlook_bp", "chance to overlook a tuck", BASIS_POINTS),
    ("weigh_tools_bp", "chance to consider a tool", BASIS_POINTS),
    ("bomb_doubt", "doubt about bombs", "%"),
    ("learns.towards", "model to learn from", ""),
    ("learns.halfway_min", "time to learn half", "min"),
    ("patience_min", "patience", "min"),
    ("policy", "way of shopping", ""),
];

/// What effects add up to: the type of the effect, the key of its cap, its name and its unit.
const BOOSTS: &[(&str, &str, &str, &str)] = &[
    ("add_deep_shaft_rows", "deep_shaft_rows", "extra height", "rows"),
    ("add_ore_weight", "ore_weight", "extra chance of ore", OUT_OF_100),
    ("add_coin_weight", "coin_weight", "extra chance of a coin", OUT_OF_100),
    ("add_ore_score_value", "ore_score", "extra score for ore", ""),
    ("add_coin_score_value", "coin_score", "extra score for a coin", ""),
    ("add_ore_money_value", "ore_money", "extra pay for ore", ""),
    ("add_coin_money_value", "coin_money", "extra pay for a coin", ""),
    ("add_hole_patch_chance_bp", "hole_patch_bp", "chance to patch a hole", BASIS_POINTS),
    ("add_hole_align_chance_bp", "hole_align_bp", "chance to align a hole", BASIS_POINTS),
    ("add_score_bonus", "line_score", "extra score for a line", ""),
    ("add_round_time_seconds", "round_seconds", "extra time", "s"),
    ("faster_gravity", "gravity_percent", "faster fall", "%"),
    ("add_wall_damage", "wall_damage", "extra damage", "HP"),
    ("add_hazard_ward_bp", "hazard_ward_bp", "ward against hazards", BASIS_POINTS),
    ("add_drill_charges", "drill_charges", "extra drill charges", ""),
    ("add_bomb_charges", "bomb_charges", "extra bomb charges", ""),
    ("add_drill_reach", "drill_reach", "extra reach of the drill", "rows"),
    ("add_money_bonus", "money_bonus", "bonus to pay", "%"),
];

/// A dotted key, in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyName {
    /// The name of the wall, skill, biome, player or crowd that it belongs to. It may be empty.
    pub owner: String,
    /// What it is of that. It is empty if the key is the whole wall, skill or biome.
    pub name: String,
    /// What its value counts. It is empty if the name says that already.
    pub unit: &'static str,
}

impl KeyName {
    /// That of a key in any spelling. `data` is a balance, which has the names of entries and the types of effects.
    pub fn of(data: &Json, key: &str) -> Self {
        let path = split_key(key);
        let parts: Vec<_> = path.iter().map(String::as_str).collect();
        let (owner, rest, within) = match (fold(parts[0]).as_str(), &parts[1..]) {
            (list @ ("walls" | "skills" | "biomes"), [id, rest @ ..]) => {
                (entry_name(data, list, id), rest, entry(data, list, id))
            }
            ("players" | "crowds", [name, rest @ ..]) if !rest.is_empty() => {
                (format!("{}’s", printable(name)), rest, &Json::Null)
            }
            _ => (String::new(), &parts[..], data),
        };
        let (name, unit) = named(rest.strip_suffix(&["type"]).unwrap_or(rest), within);
        Self { owner, name: printable(&name).into(), unit }
    }

    /// A value of the key, with its unit.
    pub fn value(&self, value: &str) -> String {
        Self::with_unit(value, self.unit)
    }

    /// A value of a key that has this unit.
    pub fn with_unit(value: &str, unit: &str) -> String {
        match unit {
            _ if value.parse::<f64>().is_err() => value.into(),
            "" | "%" => format!("{value}{unit}"),
            "rows" | "lines" | "cells" | "ticks" | "locks" | "pieces" if value == "1" => {
                format!("1 {}", unit.trim_end_matches('s'))
            }
            _ => format!("{value} {unit}"),
        }
    }
}

/// `Sinkhole HP`, for `walls.sinkhole.hp`.
pub fn key_name(data: &Json, key: &str) -> String {
    let KeyName { owner, name, .. } = KeyName::of(data, key);
    format!("{owner} {name}").trim().into()
}

/// What the HUD calls the entry with this id in one of a balance's lists.
pub fn entry_name(data: &Json, list: &str, id: &str) -> String {
    let name = entry(data, list, id.trim_matches('"'))["name"].as_str().filter(|name| !name.is_empty());
    printable(name.unwrap_or(id)).into()
}

/// One of the words that a key may have as its value, such as the type of a wall or of an effect.
pub fn choice_name(choice: &str) -> String {
    BOOSTS
        .iter()
        .find(|(kind, ..)| *kind == choice)
        .map_or(spaced(&[choice]), |(_, _, name, _)| (*name).into())
}

fn entry<'a>(data: &'a Json, list: &str, id: &str) -> &'a Json {
    data[list].as_array().into_iter().flatten().find(|item| item["id"] == id).unwrap_or(&Json::Null)
}

fn spaced(parts: &[&str]) -> String {
    parts.join(" ").replace('_', " ").replace("reset hp", "reset HP")
}

/// The name and the unit of what lies at some `parts` of a key, counted from `within`.
fn named(parts: &[&str], within: &Json) -> (String, &'static str) {
    let folded: Vec<_> = parts.iter().map(|part| fold(part)).collect();
    let is_it = |key: &str| key.split('.').map(fold).eq(folded.iter().cloned());
    if let Some((_, name, unit)) = KEYS.iter().find(|(key, ..)| is_it(key)) {
        return ((*name).into(), unit);
    }
    let index = parts.iter().find_map(|part| part.parse::<usize>().ok()).unwrap_or(0);
    let number = index.saturating_add(1);
    let clear = CLEARS.get(index).unwrap_or(&"a clear");
    let effect = |list: &Json, what: &str| match BOOSTS.iter().find(|(kind, ..)| list[index]["type"] == *kind)
    {
        Some((_, _, name, unit)) => ((*name).into(), *unit),
        None => (format!("size of {what} {number}"), ""),
    };
    match folded.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["score", "lines", _] => (format!("score for {clear}"), ""),
        ["attack", "multiclearbonus", _] => (format!("bonus damage for {clear}"), "HP"),
        ["earth", "bands", _, "fromrow"] => (format!("first row of band {number}"), ""),
        ["earth", "bands", _, "ore"] => (format!("chance of ore in band {number}"), OUT_OF_100),
        ["earth", "bands", _, "coin"] => (format!("chance of a coin in band {number}"), OUT_OF_100),
        ["caps", cap] => match BOOSTS.iter().find(|(_, key, ..)| fold(key) == cap) {
            Some((_, _, name, unit)) => (format!("cap on {name}"), *unit),
            None => (spaced(parts), ""),
        },
        ["effects", _] => (format!("effect {number}"), ""),
        ["effects", _, _] => effect(&within["effects"], "effect"),
        ["reward", "buff", _] => (format!("buff {number}"), ""),
        ["reward", "buff", _, _] => effect(&within["reward"]["buff"], "buff"),
        ["requires", _] => (format!("needed skill {number}"), ""),
        ["requireswalls", _] => (format!("needed wall {number}"), ""),
        ["weights", _] => (format!("weight on {}", spaced(&parts[1..])), ""),
        ["members", _] => (format!("weight of {}", parts[1]), ""),
        _ => (spaced(parts), ""),
    }
}
