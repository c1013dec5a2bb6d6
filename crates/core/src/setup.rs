//! Everything that decides a run, apart from its inputs.

use alloc::{string::String, sync::Arc, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{ActiveEffect, DeepShaft, Effect, Modifier, Modifiers, Ruleset, Tool};

/// What a player brings to a run. [`Progress::loadout`](crate::Progress::loadout) makes one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Loadout {
    /// The ids of the skills owned. They are a label: the run uses `effects`.
    pub skills: Vec<String>,
    /// The effects of those skills.
    pub effects: Vec<Effect>,
    /// Effects for this run only.
    pub buffs: Vec<Effect>,
    /// The ids of walls broken in earlier runs.
    pub broken_walls: Vec<String>,
}

impl Loadout {
    /// The sums of its effects and buffs, before any cap.
    pub fn uncapped(&self) -> Modifiers {
        Modifiers::sum(self.effects.iter().chain(&self.buffs).copied())
    }
}

/// Rules, loadout and seed. Cheap to clone and to reseed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    shared: Arc<Shared>,
    seed: u64,
}

#[derive(Debug, PartialEq, Eq)]
struct Shared {
    rules: Ruleset,
    loadout: Loadout,
    modifiers: Modifiers,
    height: u8,
    floor: u8,
    gravity_ms: u64,
    deadline: Option<u64>,
    is_first_version: bool,
    /// The walls that can activate, shallowest first. A run breaks them in this order.
    standing: Vec<usize>,
}

impl Setup {
    /// The setup of one run.
    pub fn new(rules: &Ruleset, loadout: Loadout, seed: u64) -> Self {
        let (earth, timing) = (&rules.earth, &rules.timing);
        let modifiers = loadout.uncapped().capped(&rules.caps);
        let deep = earth.floor_rows + modifiers.deep_shaft_rows;
        let (extra_rows, floor) = match (earth.enabled, earth.deep_shaft) {
            (false, _) => (0, 0),
            (true, DeepShaft::Headroom) => (deep, earth.floor_rows),
            (true, DeepShaft::Earth) => (deep, deep),
        };
        let stands = |&i: &usize| earth.enabled && !loadout.broken_walls.contains(&rules.walls[i].id);
        let mut standing: Vec<_> = (0..rules.walls.len()).filter(stands).collect();
        standing.sort_by_key(|&i| rules.walls[i].depth);
        let shared = Shared {
            height: (rules.board.open_rows + extra_rows) as u8,
            floor: floor as u8,
            gravity_ms: timing
                .min_gravity_ms
                .max(timing.gravity_ms * (100 - modifiers.gravity_percent) / 100),
            deadline: (timing.round_ms > 0).then_some(timing.round_ms + 1000 * modifiers.round_seconds),
            is_first_version: rules.is_first_version()
                && loadout.effects.iter().chain(&loadout.buffs).all(|it| it.is_first_version()),
            rules: rules.clone(),
            loadout,
            modifiers,
            standing,
        };
        Self { shared: Arc::new(shared), seed }
    }

    /// The same rules and loadout on another seed.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { shared: self.shared.clone(), seed }
    }

    /// The seed of every roll.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Ruleset {
        &self.shared.rules
    }

    /// What the player brought.
    pub fn loadout(&self) -> &Loadout {
        &self.shared.loadout
    }

    /// The sums of the loadout's effects, after caps.
    #[inline]
    pub fn modifiers(&self) -> &Modifiers {
        &self.shared.modifiers
    }

    /// Each modifier that the loadout adds to, ready to be listed in words.
    pub fn active_effects(&self) -> impl Iterator<Item = ActiveEffect> {
        let (sums, capped) = (self.loadout().uncapped(), *self.modifiers());
        let effect = move |&modifier| ActiveEffect {
            modifier,
            value: capped.get(modifier),
            uncapped: sums.get(modifier),
        };
        Modifier::ALL.iter().map(effect).filter(|effect| effect.uncapped > 0)
    }

    /// The board's number of rows.
    #[inline]
    #[doc(alias = "effective_board_height")]
    pub fn height(&self) -> u8 {
        self.shared.height
    }

    /// The fewest rows of ground on the board.
    #[inline]
    #[doc(alias = "bottomwell_rows")]
    pub fn floor(&self) -> u8 {
        self.shared.floor
    }

    /// How long a piece takes to fall one row.
    #[inline]
    pub fn gravity_ms(&self) -> u64 {
        self.shared.gravity_ms
    }

    /// When the round's clock runs out, if it does.
    #[inline]
    pub fn deadline(&self) -> Option<u64> {
        self.shared.deadline
    }

    /// The charges of a tool that a run starts with.
    #[inline]
    pub fn charges(&self, tool: Tool) -> u64 {
        self.rules().tools.charges(tool, self.modifiers())
    }

    /// The most rows that the drill sinks a cell.
    #[inline]
    pub fn drill_reach(&self) -> u64 {
        self.rules().tools.drill.reach + self.modifiers().drill_reach
    }

    /// Whether its rules and its effects are all of version 1.
    #[inline]
    pub fn is_first_version(&self) -> bool {
        self.shared.is_first_version
    }

    /// The attack of a clear; 0 unless `lines` is 1 to 4.
    #[inline]
    #[doc(alias = "wall_attack_damage")]
    pub fn attack(&self, lines: u8) -> u64 {
        if (1..=4).contains(&lines) { self.rules().attack.of(lines, self.modifiers().wall_damage) } else { 0 }
    }

    /// What a clear of 1 to 4 lines with this many ore cells and coins, of the usual worth, scores.
    #[inline]
    pub fn clear_score(&self, lines: u8, ore: u8, coins: u8) -> u64 {
        let (score, bonus) = (&self.rules().score, self.modifiers());
        score.lines.get(usize::from(lines).wrapping_sub(1)).unwrap_or(&0)
            + u64::from(lines) * bonus.line_score
            + u64::from(ore) * (score.ore + bonus.ore_score)
            + u64::from(coins) * (score.coin + bonus.coin_score)
    }

    /// The index in the rules of each wall that a run can meet, from the shallowest.
    #[inline]
    pub fn standing(&self) -> &[usize] {
        &self.shared.standing
    }
}
