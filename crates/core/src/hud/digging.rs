//! What a player is told of tools and hazards.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::Cue;
use crate::{Game, Resolved, Tool};

/// A tool that a run has, or can buy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ToolHud {
    /// Which.
    pub tool: Tool,
    /// The charges that are left.
    pub charges: u64,
    /// What one more use costs; 0 if it is not for sale.
    pub price: u64,
    /// Whether its key would arm the piece.
    pub available: bool,
    /// Whether the piece in play is armed with it.
    pub armed: bool,
    /// If so, what a hard drop would do, unless it would lock out.
    pub preview: Option<Resolved>,
}

/// What tools and hazards did at the latest lock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dug {
    pub(crate) tool: Option<Tool>,
    cracked: u8,
    ore_burnt: u8,
    coins_burnt: u8,
    explosions: u8,
    vented: u8,
}

impl Dug {
    #[inline]
    pub(crate) fn of(tool: Option<Tool>, resolved: &Resolved) -> Self {
        let Resolved { cracked, ore_burnt, coins_burnt, explosions, vented, .. } = *resolved;
        Self { tool, cracked, ore_burnt, coins_burnt, explosions, vented }
    }

    pub(super) fn cues<'a>(self, safe_lines: u64) -> [Option<Cue<'a>>; 5] {
        let Self { tool, cracked, ore_burnt: ore, coins_burnt: coins, explosions, vented } = self;
        [
            tool.map(Cue::ToolUsed),
            (cracked > 0).then_some(Cue::Cracked(cracked)),
            (ore > 0 || coins > 0).then_some(Cue::Burnt { ore, coins }),
            (explosions > 0).then_some(Cue::Exploded { rows: explosions, safe_lines }),
            (vented > 0).then_some(Cue::Vented(vented)),
        ]
    }
}

impl Game {
    pub(super) fn tools_hud(&self) -> Vec<ToolHud> {
        let of = |&tool: &Tool| {
            let armed = self.armed() == Some(tool);
            let preview = self
                .ghost()
                .filter(|_| armed)
                .and_then(|at| self.board().after(at, Some(tool), self.setup()));
            ToolHud {
                tool,
                charges: self.charges(tool),
                price: self.setup().rules().tools.price(tool),
                available: self.is_available(tool),
                armed,
                preview: preview.map(|(_, resolved)| resolved),
            }
        };
        Tool::ALL.iter().map(of).filter(|it| it.price > 0 || self.setup().charges(it.tool) > 0).collect()
    }
}

/// A number with its unit: `1 line`, `2 lines`, `2 ore`.
pub(super) fn counted(count: impl Into<u64>, unit: &str) -> String {
    let count = count.into();
    format!("{count} {unit}{}", if count == 1 || unit == "ore" { "" } else { "s" })
}

impl ToolHud {
    /// `DRILL: 2 charges, then 10 each`.
    pub(super) fn stock(&self) -> String {
        let name = self.tool.name().to_uppercase();
        match (self.charges, self.price) {
            (charges, 0) => format!("{name}: {}", counted(charges, "charge")),
            (0, price) if self.available => format!("{name}: costs {price}"),
            (0, price) => format!("{name}: costs {price}, more than the purse"),
            (charges, price) => format!("{name}: {}, then {price} each", counted(charges, "charge")),
        }
    }

    /// Its [preview](Self::preview) in words: `a drill here would clear 2 lines`.
    pub fn forecast(&self) -> String {
        let Some(it) = self.preview else { return format!("a {} here would lock out", self.tool) };
        let deeds = [
            ("clear", it.lines, "line"),
            ("crack", it.cracked, "row"),
            ("blast", it.cells_blasted, "cell"),
            ("defuse", it.defused, "hazard"),
            ("mine", it.cleared.ore + it.blasted.ore, "ore"),
            ("mine", it.cleared.coins + it.blasted.coins, "coin"),
            ("burn", it.ore_burnt, "ore"),
            ("burn", it.coins_burnt, "coin"),
            ("set off", it.explosions, "explosion"),
        ];
        let done = deeds.into_iter().filter(|(_, count, _)| *count > 0);
        let deeds: Vec<_> =
            done.map(|(verb, count, unit)| format!("{verb} {}", counted(count, unit))).collect();
        let deeds = if deeds.is_empty() { "clear nothing".into() } else { deeds.join(", ") };
        format!("a {} here would {deeds}", self.tool)
    }
}
