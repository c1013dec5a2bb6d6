//! What a run paid, and for what.

use bottomwell_core::Game;
use bottomwell_document::{counted, grouped};
use serde::Serialize;

use crate::ending;

/// What a run paid, and for what.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Payslip {
    /// How the run ended.
    pub ending: &'static str,
    /// Each source of money and what it came to. They add up to the total.
    pub items: Vec<(String, String)>,
    /// The payout.
    pub total: String,
    pub(super) notes: Vec<String>,
    /// What the player's skills did in the run.
    pub(super) skills_at_work: Vec<String>,
}

impl Payslip {
    /// That of a game that has ended.
    pub fn of(game: &Game) -> Self {
        let payout = game.payout();
        let stats = game.stats();
        let rates = &game.setup().rules().money;
        let walls: Vec<_> = game.walls_broken().map(|wall| wall.name.as_str()).collect();
        let skills = game.setup().modifiers();
        let for_score =
            format!("A score of {}, at 1 for each {}", grouped(stats.score), grouped(rates.score_divisor));
        let sources = [
            ("For the run".into(), payout.per_run),
            (format!("{} at {} each", counted(stats.lines, "line"), grouped(rates.per_line)), payout.lines),
            (format!("A depth of {}, at {} a row", stats.max_depth, grouped(rates.per_depth)), payout.depth),
        ];
        let paid = |(source, money): (String, u64)| (money > 0).then(|| (source, grouped(money)));
        let mut items = vec![(for_score, grouped(payout.score))];
        items.extend(sources.into_iter().filter_map(paid));
        // Loot that has a price is listed even if it comes to nothing, so that the player sees why.
        let priced = Loot::of(game).into_iter().filter(|loot| loot.count() > 0 && loot.rate > 0);
        items.extend(priced.map(|loot| (loot.in_words(), grouped(loot.paid))));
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
            skills_at_work: Vec::new(),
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
    /// The money for one that is worth what it usually is.
    rate: u64,
    paid: u64,
}

impl Loot {
    fn of(game: &Game) -> [Self; 2] {
        let (stats, payout) = (game.stats(), game.payout());
        let (rates, skills) = (&game.setup().rules().money, game.setup().modifiers());
        let ore = Self {
            unit: "ore",
            mined: stats.ore,
            worth: stats.ore_worth,
            from_walls: stats.bonus_ore,
            rate: rates.ore + skills.ore_money,
            paid: payout.ore,
        };
        let coins = Self {
            unit: "coin",
            mined: stats.coins,
            worth: stats.coin_worth,
            from_walls: stats.bonus_coins,
            rate: rates.coin + skills.coin_money,
            paid: payout.coins,
        };
        [ore, coins]
    }

    fn count(&self) -> u64 {
        self.mined + self.from_walls
    }

    fn in_words(&self) -> String {
        let mut text = format!("{} at {} each", counted(self.mined, self.unit), grouped(self.rate));
        if self.worth != 100 * self.mined {
            let about = if self.worth.is_multiple_of(self.mined) { "" } else { "about " };
            text += &format!(", times {about}{}% for the depth", self.worth / self.mined.max(1));
        }
        if self.paid == 0 && self.worth > 0 {
            text += ", rounded down";
        }
        if self.from_walls > 0 {
            text += &format!(", and {} more from walls", self.from_walls);
        }
        text
    }
}

fn notes(game: &Game) -> Vec<String> {
    let stats = game.stats();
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
    let [ore, coins] = Loot::of(game);
    let scores = |ore, coins| game.setup().clear_score(1, ore, coins) > game.setup().clear_score(1, 0, 0);
    let kinds = [("Ore", ore, scores(1, 0)), ("A coin", coins, scores(0, 1))];
    let only_scoring = kinds.iter().filter(|(_, loot, scores)| *scores && loot.mined > 0 && loot.rate == 0);
    notes.extend(
        only_scoring
            .map(|(name, ..)| format!("{name} counts towards the score, and pays no money of its own.")),
    );
    notes
}
