//! What a run paid, and for what.

use bottomwell_core::Game;
use bottomwell_document::{counted, grouped};
use serde::Serialize;

use crate::ending;

/// What a run paid, and for what.
#[derive(Serialize)]
pub struct Payslip {
    /// How the run ended.
    pub ending: &'static str,
    /// Each source of money and what it came to. They add up to the total.
    pub items: Vec<(String, String)>,
    /// The payout.
    pub total: String,
    notes: Vec<String>,
}

impl Payslip {
    /// That of a game that has ended.
    pub fn of(game: &Game) -> Self {
        let payout = game.payout();
        let stats = game.stats();
        let rates = &game.setup().rules().money;
        let walls: Vec<_> = game.walls_broken().map(|wall| wall.name.as_str()).collect();
        let skills = game.setup().modifiers();
        let ore = Loot { unit: "ore", mined: stats.ore, worth: stats.ore_worth, from_walls: stats.bonus_ore };
        let coins =
            Loot { unit: "coin", mined: stats.coins, worth: stats.coin_worth, from_walls: stats.bonus_coins };
        let for_score =
            format!("A score of {}, at 1 for each {}", grouped(stats.score), grouped(rates.score_divisor));
        let sources = [
            ("For the run".into(), payout.per_run),
            (format!("{} at {} each", counted(stats.lines, "line"), grouped(rates.per_line)), payout.lines),
            (format!("A depth of {}, at {} a row", stats.max_depth, grouped(rates.per_depth)), payout.depth),
            (ore.at_rate(rates.ore + skills.ore_money), payout.ore),
            (coins.at_rate(rates.coin + skills.coin_money), payout.coins),
        ];
        let paid = |(source, money): (String, u64)| (money > 0).then(|| (source, grouped(money)));
        let mut items = vec![(for_score, grouped(payout.score))];
        items.extend(sources.into_iter().filter_map(paid));
        if payout.spent > 0 {
            items.push(("Tools that you bought".into(), format!("−{}", grouped(payout.spent))));
        }
        items.extend(paid((format!("A bonus of {}% on that", skills.money_bonus), payout.bonus)));
        items.extend(paid((format!("For breaking {}", walls.join(", ")), payout.walls)));
        Self {
            ending: game.end().map_or("", ending),
            items,
            total: grouped(payout.total()),
            notes: notes(game),
        }
    }
}

/// A run's ore, or its coins.
struct Loot {
    unit: &'static str,
    mined: u64,
    /// The sum of the mined cells' worths, in percent.
    worth: u64,
    from_walls: u64,
}

impl Loot {
    fn at_rate(&self, rate: u64) -> String {
        let mut text = format!("{} at {} each", counted(self.mined, self.unit), grouped(rate));
        if self.worth != 100 * self.mined {
            text += &format!(", times about {}% for their biomes", self.worth / self.mined.max(1));
        }
        if self.from_walls > 0 {
            text += &format!(", and {} more from walls", self.from_walls);
        }
        text
    }
}

fn notes(game: &Game) -> Vec<String> {
    let stats = game.stats();
    let payout = game.payout();
    let mut notes = Vec::new();
    if game.setup().rules().earth.enabled {
        notes.push(match game.active_wall() {
            Some((wall, state)) => format!(
                "You got to {} at depth {}, and left it with {} of its {} HP. It starts each run whole.",
                wall.name,
                wall.depth,
                grouped(state.hp()),
                grouped(wall.hp)
            ),
            None => format!("You got to depth {}.", stats.max_depth),
        });
    }
    for wall in game.walls_broken() {
        let fate = if wall.returns { "stands again in each run" } else { "is gone for good" };
        notes.push(format!("{} {fate}.", wall.name));
    }
    let scores = game.setup().clear_score(1, 1, 1) > game.setup().clear_score(1, 0, 0);
    if scores && stats.ore + stats.coins > 0 && payout.ore + payout.coins == 0 {
        notes.push("Your ore and coins counted towards the score, and paid no money of their own.".into());
    }
    notes
}
