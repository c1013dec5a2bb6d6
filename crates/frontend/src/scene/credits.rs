//! What a player's skills do in a run, under their own names.

use bottomwell_core::{
    AttackOutcome, Board, Cell, Earth, EarthRow, Effect, Event, Game, Modifier, Setup, SkillTree, Tone,
};
use bottomwell_document::{capitalised, counted, grouped, listed};

use super::cells::HAZARDS;
use crate::{Told, Topic};

/// One modifier of a run, and what it has done so far.
#[derive(Clone, Debug)]
pub(crate) struct Credit {
    modifier: Modifier,
    value: u64,
    /// The skills that give it.
    givers: String,
    /// What it gives.
    effect: String,
    /// The run as it would be without it.
    without: Setup,
    /// How many cells, attacks or points.
    total: u64,
}

impl Credit {
    /// One for each modifier of a run whose skills are in some tree.
    pub(crate) fn all_of(setup: &Setup, tree: &SkillTree) -> Vec<Self> {
        let credits = setup.active_effects().map(|active| {
            let adds_to_it = |effect: &Effect| effect.adds().is_some_and(|(it, _)| it == active.modifier);
            let mut loadout = setup.loadout().clone();
            let skills = tree.skills().iter().filter(|skill| loadout.skills.contains(&skill.id));
            let skills =
                skills.filter(|skill| skill.effects.iter().any(adds_to_it)).map(|skill| &*skill.name);
            let givers =
                listed(skills.chain(loadout.buffs.iter().any(adds_to_it).then_some("a wall’s reward")), 3);
            loadout.effects.retain(|effect| !adds_to_it(effect));
            loadout.buffs.retain(|effect| !adds_to_it(effect));
            Self {
                modifier: active.modifier,
                value: active.value,
                givers: capitalised(&givers),
                effect: active.to_string(),
                without: Setup::new(setup.rules(), loadout, setup.seed()),
                total: 0,
            }
        });
        credits.collect()
    }

    /// What it is, and which skills give it.
    pub(crate) fn promise(&self) -> String {
        format!("{}: {}.", self.givers, self.effect)
    }

    /// What it has done in the whole run, if that can be counted.
    pub(crate) fn record(&self) -> Option<String> {
        self.in_words(self.total)
    }

    /// Takes in the events of the lock that a game has just settled, and tells what it did there. Adds each cell that it
    /// changed to some `marks`.
    pub(crate) fn hear(&mut self, events: &[Event], game: &Game, marks: &mut Vec<usize>) -> Option<Told> {
        let stats = game.stats();
        let of_worth = |hundredths: u64| hundredths.saturating_mul(self.value) / 100;
        let has_hit = |event: &&Event| matches!(event, Event::WallAttacked { attack, .. } if matches!(attack.outcome, AttackOutcome::Applied { .. }));
        let cells = self.changed_cells(events);
        let total = match self.modifier {
            Modifier::OreScore => of_worth(stats.ore_worth),
            Modifier::CoinScore => of_worth(stats.coin_worth),
            Modifier::OreMoney => of_worth(stats.ore_worth + 100 * stats.bonus_ore),
            Modifier::CoinMoney => of_worth(stats.coin_worth + 100 * stats.bonus_coins),
            Modifier::LineScore => stats.lines * self.value,
            Modifier::WallDamage if self.value > 0 => {
                self.total + events.iter().filter(has_hit).count() as u64
            }
            _ => self.total + cells.len() as u64,
        };
        let amount = total - std::mem::replace(&mut self.total, total);
        marks.extend(cells);
        let told = Told::new(Topic::Skill, Tone::Good, self.in_words(amount)?);
        Some(match self.modifier {
            Modifier::HolePatchBp => told.calling("Hole patched"),
            Modifier::HoleAlignBp => told.calling("Holes lined up"),
            Modifier::HazardWardBp => told.calling("Hazard kept off"),
            _ => told,
        })
    }

    /// The cells that came up in a lock, and that are better than they would have been without it.
    fn changed_cells(&self, events: &[Event]) -> Vec<usize> {
        let is_better = |row: EarthRow, cell: Cell, otherwise: Cell| match self.modifier {
            Modifier::HolePatchBp => otherwise == Cell::Empty,
            Modifier::HoleAlignBp => cell == Cell::Empty && row.aligned(),
            Modifier::OreWeight => cell == Cell::Ore,
            Modifier::CoinWeight => cell == Cell::Coin,
            Modifier::HazardWardBp => HAZARDS.contains(&otherwise) && !row.has_hazard(otherwise),
            _ => false,
        };
        let from_the_bottom = events.iter().rev().filter_map(|event| match *event {
            Event::RowInserted { row, index, .. } => Some((row, index)),
            _ => None,
        });
        let mut cells = Vec::new();
        for (y, (row, index)) in from_the_bottom.enumerate() {
            let Some(plain) = index.and_then(|index| Earth::from_row(&self.without, index).next()) else {
                continue;
            };
            for (x, (cell, otherwise)) in row.cells().into_iter().zip(plain.cells()).enumerate() {
                if cell != otherwise && is_better(row, cell, otherwise) {
                    cells.push(y * Board::WIDTH + x);
                }
            }
        }
        cells
    }

    fn in_words(&self, amount: u64) -> Option<String> {
        // The rules round each cell's score, and the whole of the purse.
        let about = |unit: &str, loot: &str| format!("added about {} {unit} for {loot}", grouped(amount));
        let deed = match self.modifier {
            Modifier::HolePatchBp => format!("patched {}", counted(amount, "hole")),
            Modifier::HoleAlignBp => format!("lined up {}", counted(amount, "hole")),
            Modifier::OreWeight => format!("added {} to the ground", counted(amount, "ore")),
            Modifier::CoinWeight => format!("added {} to the ground", counted(amount, "coin")),
            Modifier::HazardWardBp => format!("kept {} out of the ground", counted(amount, "hazard")),
            Modifier::OreScore => about("score", "ore"),
            Modifier::CoinScore => about("score", "coins"),
            Modifier::OreMoney => about("money", "ore"),
            Modifier::CoinMoney => about("money", "coins"),
            Modifier::LineScore => format!("added {} score for lines", grouped(amount)),
            Modifier::WallDamage => format!("added {} to {}", grouped(self.value), counted(amount, "hit")),
            _ => return None,
        };
        (amount > 0).then(|| format!("{} {deed}.", self.givers))
    }
}
