//! What a player must know of a game as it stands. A front end teaches each topic when it first comes up.

use bottomwell_core::{Archetype, Cell, Game, Reveal, Wall};
use bottomwell_document::{counted, grouped};
use serde::Serialize;

use super::{backdrop::tool_meaning, cells, narrator::worths, slab::threat};

/// One thing to be learnt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lesson {
    /// What tells it from other lessons. That of a tool is the tool's name.
    pub topic: &'static str,
    /// The symbol of the cell that it is about, if it is about one.
    pub symbol: Option<char>,
    /// A sentence, or a few.
    pub text: String,
}

impl Lesson {
    /// Those of the rules that every run meets, and of whatever is on the board, in hand or in the way now.
    pub fn all_of(game: &Game) -> Vec<Self> {
        let rules = game.setup().rules();
        let plain = |topic, text: String| Self { topic, symbol: None, text };
        let of_cell = |topic, cell: Cell| Self {
            topic,
            symbol: Some(cell.symbol()),
            text: cells::meaning(cell, rules),
        };
        let mut lessons = vec![plain("digging", digging(game).into()), plain("limits", limits(game))];
        if rules.earth.enabled {
            lessons.extend([of_cell("ore", Cell::Ore), of_cell("coin", Cell::Coin)]);
            lessons.extend(worth_here(game).map(|text| plain("worth", text)));
        }
        let hazards = ["rock", "gas", "lava"].into_iter().zip(cells::HAZARDS);
        let on_the_board = hazards.filter(|(_, hazard)| game.board().rows_with(*hazard) != 0);
        lessons.extend(on_the_board.map(|(topic, hazard)| of_cell(topic, hazard)));
        let in_hand = game.hud().tools.into_iter().filter(|it| it.available);
        lessons.extend(in_hand.map(|it| plain(it.tool.name(), tool_meaning(it.tool, game))));
        if let Some((wall, _)) = game.active_wall() {
            let text = "While a wall is in your way, each clear attacks it and digs nothing. Its card shows what each size \
                of clear would do. It starts each run whole.";
            lessons.push(plain("wall", text.into()));
            lessons.extend(trick(wall).map(|text| plain(wall.archetype.name(), text)));
        }
        lessons
    }
}

fn digging(game: &Game) -> &'static str {
    let earth = &game.setup().rules().earth;
    match earth.reveal {
        _ if !earth.enabled => "Fill a row to clear it.",
        Reveal::EveryClear => "Fill a row to clear it. Each row that you clear digs one row deeper.",
        _ => {
            "Only rows of ground dig deeper, so fill their holes. A row of your own pieces clears, but digs nothing."
        }
    }
}

fn limits(game: &Game) -> String {
    let seconds = game.setup().deadline().map(|ms| counted(ms.div_ceil(1000), "second"));
    let pieces = Some(game.setup().rules().timing.piece_limit).filter(|&limit| limit > 0);
    let limits: Vec<_> = seconds.into_iter().chain(pieces.map(|limit| counted(limit, "piece"))).collect();
    let after = if limits.is_empty() { String::new() } else { format!("after {}, or ", limits.join(" or ")) };
    format!("A run ends {after}when the stack reaches the top. You keep what it has earned, however it ends.")
}

/// What loot is worth at this depth, if that is not what it usually is.
fn worth_here(game: &Game) -> Option<String> {
    let biomes = &game.setup().rules().biomes;
    let (passed, deeper) = biomes.split_at(biomes.partition_point(|it| it.from_row <= game.stats().depth));
    let here = passed.last()?;
    let gets_richer =
        deeper.iter().any(|it| it.ore_worth > here.ore_worth && it.coin_worth > here.coin_worth);
    let hope = if gets_richer { " Both are worth more further down." } else { "" };
    Some(format!("In {}, {}.{hope}", here.label(), worths(here)?))
}

/// What a wall does that a standard one does not.
fn trick(wall: &Wall) -> Option<String> {
    let name = &wall.name;
    Some(match wall.archetype {
        Archetype::Regen { regen_per_tick: 1.., .. } => format!("{name} heals, so hit it hard and often."),
        Archetype::Timed { .. } => format!("{name} has a timer. If that runs out, {}.", threat(wall)),
        Archetype::Combo { combo_gate_damage, carry_events, .. } => {
            let saving = if carry_events > 0 {
                " Weaker ones add up, if they come soon after one another."
            } else {
                ""
            };
            format!("No attack below {} hurts {name}.{saving}", grouped(combo_gate_damage))
        }
        _ => return None,
    })
}
