//! What stays the same through a run.

use std::collections::BTreeMap;

use bottomwell_core::{Biome, Cell, Game, Hud, Orientation, Piece, Rules, Tool};
use bottomwell_document::counted;
use serde::Serialize;

use super::cells;

/// The size of a run's well, the earth under it, and the meanings of what it can show.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Backdrop {
    height: u8,
    /// How many of those rows its skills add.
    extra_rows: u64,
    deadline: Option<u64>,
    piece_limit: Option<u64>,
    has_hold: bool,
    has_earth: bool,
    /// The cells of each piece as it spawns.
    shapes: BTreeMap<char, [(i8, i8); 4]>,
    /// The walls that stand at the start, from the top down.
    walls: Vec<Landmark>,
    biomes: Vec<Landmark>,
    /// The symbol and the meaning of each special cell that can come up.
    legend: Vec<(char, String)>,
    /// What each tool that the run has does.
    tools: Vec<(Tool, String)>,
    /// What its skills and buffs do.
    effects: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Landmark {
    pub(crate) name: String,
    depth: u64,
}

/// The stretches of earth that the HUD can name, from the top down. A page gives each a look by its place here.
pub(crate) fn biomes(rules: &Rules) -> Vec<Landmark> {
    let landmark = |name: &str, depth| Landmark { name: name.into(), depth };
    let mut all: Vec<_> = if rules.biomes.is_empty() {
        rules.walls.iter().map(|wall| landmark(&wall.biome, wall.depth)).collect()
    } else {
        rules.biomes.iter().map(|biome| landmark(biome.label(), biome.from_row)).collect()
    };
    all.sort_by_key(|it| it.depth);
    if all.first().is_none_or(|first| first.depth > 0) {
        all.insert(0, landmark("surface", 0));
    }
    all
}

/// The place among the [`biomes`] of the one that a HUD names. Of several with that name, it is the deepest so far.
pub(crate) fn biome_index(hud: &Hud<'_>, rules: &Rules) -> usize {
    let all = biomes(rules);
    let is_named = |it: &Landmark| Some(it.name.as_str()) == hud.biome;
    let passed = all.iter().rposition(|it| is_named(it) && it.depth <= hud.depth);
    passed.or_else(|| all.iter().position(is_named)).unwrap_or(0)
}

impl Backdrop {
    /// That of a game, as it stands when it is first shown.
    pub fn of(game: &Game) -> Self {
        let setup = game.setup();
        let rules = setup.rules();
        let mut walls = Vec::new();
        for wall in &rules.walls {
            if rules.earth.enabled && !setup.loadout().broken_walls.contains(&wall.id) {
                walls.push(Landmark { name: wall.name.clone(), depth: wall.depth });
            }
        }
        walls.sort_by_key(|it| it.depth);
        let special = [Cell::Ore, Cell::Coin].into_iter().chain(cells::HAZARDS);
        Self {
            height: setup.height(),
            extra_rows: setup.modifiers().deep_shaft_rows,
            deadline: setup.deadline(),
            piece_limit: Some(rules.timing.piece_limit).filter(|&limit| limit > 0),
            has_hold: rules.board.hold,
            has_earth: rules.earth.enabled,
            shapes: Piece::ALL
                .iter()
                .map(|piece| (piece.symbol(), piece.cells(Orientation::Spawn)))
                .collect(),
            walls,
            biomes: biomes(rules),
            legend: special
                .filter(|&cell| can_come_up(cell, game))
                .map(|cell| (cell.symbol(), cells::meaning(cell, rules)))
                .collect(),
            tools: game.hud().tools.iter().map(|it| (it.tool, tool_meaning(it.tool, game))).collect(),
            effects: setup.active_effects().map(|effect| effect.to_string()).collect(),
        }
    }
}

fn can_come_up(cell: Cell, game: &Game) -> bool {
    let rules = game.setup().rules();
    let in_a_biome = |chance: fn(&Biome) -> u64| rules.biomes.iter().any(|biome| chance(biome) > 0);
    let is_in_the_earth = match cell {
        Cell::Rock => in_a_biome(|biome| biome.rock_bp),
        Cell::Gas => in_a_biome(|biome| biome.gas_bp),
        Cell::Lava => in_a_biome(|biome| biome.lava_bp),
        _ => true,
    };
    rules.earth.enabled && is_in_the_earth || game.board().rows_with(cell) != 0
}

pub(super) fn tool_meaning(tool: Tool, game: &Game) -> String {
    let setup = game.setup();
    let deed = match tool {
        Tool::Drill => format!(
            "A drill sinks each cell of the piece into a hole up to {} below it.",
            counted(setup.drill_reach(), "row")
        ),
        _ => "A bomb blows up the piece and the blocks around it, mines ore and coins, and defuses hazards."
            .into(),
    };
    match setup.rules().tools.price(tool) {
        0 => deed,
        price => {
            format!("{deed} Without a charge it costs {price} from the purse, which ore and coins fill.")
        }
    }
}
