//! What a player is told, as data with default wording.

mod blow;
mod digging;

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use serde::Serialize;

pub(crate) use self::digging::Dug;
use self::digging::counted;
pub use self::{blow::Blow, digging::ToolHud};
use crate::{Attack, AttackOutcome, Clock, Game, Penalty, Reward, Tool, Wall, WallStatus, board::Stratum};

/// What a front end shows beside the board. Draw [`Hud::explained`], or word the fields yourself.
///
/// It can be serialised, for a front end in another language. It borrows from the rules, so it cannot be read back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hud<'a> {
    /// The depth now.
    pub depth: u64,
    /// The biome of the highest earth row on the board or, under rules with no biomes, the label of the
    /// deepest wall passed. None at the surface.
    pub biome: Option<&'a str>,
    /// Time left in the round, if it has a limit.
    pub time_left_ms: Option<u64>,
    /// The wall that locks the depth.
    pub wall: Option<WallHud<'a>>,
    /// The next wall ahead, below any active one.
    pub next_wall: Option<&'a Wall>,
    /// What the latest lock set off. They stay until the next lock.
    pub cues: Vec<Cue<'a>>,
    /// The tools that the run has, or can buy.
    pub tools: Vec<ToolHud>,
    /// The money that can be spent, if a tool is for sale.
    pub purse: Option<u64>,
    /// What the latest lock's clear did to a wall, even if it broke it. None if that lock made no attack.
    pub blow: Option<Blow>,
}

/// The active wall, as the HUD shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WallHud<'a> {
    /// Its name and full HP are here.
    pub wall: &'a Wall,
    /// The HP that is left.
    pub hp: u64,
    /// Its healing, timer or gate.
    pub status: WallStatus,
    /// The latest attack on it, which may be from an earlier lock. [`Hud::blow`] is that of the latest.
    pub last_attack: Option<Attack>,
}

/// Something to flash or sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", content = "detail", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cue<'a> {
    /// This wall has just locked the depth.
    Reached(&'a Wall),
    /// The wall regenerated this much HP.
    Pulse(u64),
    /// The timer ran out.
    TimedOut(Penalty),
    /// This much carry expired.
    CarryLost(u64),
    /// This wall broke and paid its reward.
    Broken(&'a Wall),
    /// The piece was armed with this tool.
    ToolUsed(Tool),
    /// This many full rows held rock, and cracked.
    Cracked(u8),
    /// Lava burnt what cleared rows held.
    #[non_exhaustive]
    Burnt {
        /// Ore cells.
        ore: u8,
        /// Coins.
        coins: u8,
    },
    /// A small clear set gas off.
    #[non_exhaustive]
    Exploded {
        /// In how many rows.
        rows: u8,
        /// The least clear that would have been safe.
        safe_lines: u64,
    },
    /// The gas of this many rows was let out safely.
    Vented(u8),
}

/// How a line of the HUD should feel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// Background information.
    Plain,
    /// A wall is in the way.
    Warning,
    /// Something went against the player.
    Bad,
    /// Something went the player's way.
    Good,
}

/// One line of the HUD in the default wording.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HudLine {
    /// The words.
    pub text: String,
    /// How they should feel.
    pub tone: Tone,
    /// Whether it is a [`Cue`].
    pub cue: bool,
}

impl Game {
    /// The HUD as it stands.
    pub fn hud(&self) -> Hud<'_> {
        let (depth, broken) = (self.stats().depth, self.walls_broken().len());
        let rules = self.setup().rules();
        let next = self.next_wall();
        let passed = rules
            .walls
            .iter()
            .filter(|wall| wall.depth <= depth && next.is_none_or(|next| next.id != wall.id));
        let wall = self.active_wall().map(|(wall, state)| WallHud {
            wall,
            hp: state.hp(),
            status: state.status(wall),
            last_attack: self.recent.attack,
        });
        let turn = self.recent.turn.unwrap_or_default();
        let cues = [
            next.filter(|_| self.recent.activated).map(Cue::Reached),
            (turn.healed > 0).then_some(Cue::Pulse(turn.healed)),
            turn.penalty.map(Cue::TimedOut),
            (turn.carry_lost > 0).then_some(Cue::CarryLost(turn.carry_lost)),
            self.walls_broken().next_back().filter(|_| turn.broke).map(Cue::Broken),
        ];
        let biome = if rules.biomes.is_empty() {
            passed.max_by_key(|wall| wall.depth).map(|wall| wall.biome.as_str())
        } else {
            // With only rubble on the board, it is that of the row that the depth has come to.
            let highest = self.board().strata.0.iter().rfind(|&&stratum| stratum != Stratum::NONE);
            let index =
                highest.map_or(rules.biome_of_row(depth).filter(|_| rules.earth.enabled), |it| it.biome());
            index.map(|index| rules.biomes[index].label())
        };
        let tools = self.tools_hud();
        Hud {
            depth,
            biome,
            blow: self.blow(),
            purse: tools.iter().any(|tool| tool.price > 0).then(|| self.purse()),
            tools,
            time_left_ms: self.setup().deadline().map(|deadline| deadline.saturating_sub(self.now())),
            next_wall: self.standing_wall(broken + usize::from(wall.is_some())),
            wall,
            cues: self
                .recent
                .dug
                .cues(rules.hazards.gas_safe_lines)
                .into_iter()
                .chain(cues)
                .flatten()
                .collect(),
        }
    }
}

impl Hud<'_> {
    /// Its [lines](Hud::lines), with one more before the cues if the latest lock made an attack.
    pub fn explained(&self) -> Vec<HudLine> {
        let mut lines = self.lines();
        if let Some(blow) = self.blow {
            lines.insert(
                lines.len() - self.cues.len(),
                HudLine { text: format!("{blow}"), tone: blow.tone(), cue: true },
            );
        }
        lines
    }

    /// The HUD in words, top line first. The cues come last.
    pub fn lines(&self) -> Vec<HudLine> {
        let mut lines = Vec::new();
        let mut say = |tone, text| lines.push(HudLine { text, tone, cue: false });
        match self.biome.unwrap_or("surface") {
            "" => say(Tone::Plain, format!("DEPTH {}", self.depth)),
            biome => say(Tone::Plain, format!("DEPTH {} ({biome})", self.depth)),
        }
        if let Some(WallHud { wall, hp, status, .. }) = self.wall {
            say(Tone::Warning, format!("DEPTH LOCKED: {} {hp}/{} HP", wall.name, wall.hp));
            status_lines(status).into_iter().flatten().for_each(|text| say(Tone::Warning, text));
        }
        if let Some(next) = self.next_wall {
            say(Tone::Plain, format!("NEXT WALL: {} at depth {}", next.name, next.depth));
        }
        for tool in &self.tools {
            say(Tone::Plain, tool.stock());
        }
        if let Some(purse) = self.purse {
            say(Tone::Plain, format!("PURSE: {purse}"));
        }
        for tool in self.tools.iter().filter(|tool| tool.armed) {
            say(Tone::Warning, format!("ARMED: {}", tool.forecast()));
        }
        lines.extend(self.cues.iter().map(|cue| HudLine {
            text: format!("{cue}"),
            tone: cue.tone(),
            cue: true,
        }));
        lines
    }
}

impl Clock {
    /// A number of its `ticks`, in words: `3 pieces`, `1 clear` or `2 lines`.
    pub fn counted(self, ticks: u64) -> String {
        let unit = match self {
            Self::Locks => "piece",
            Self::Clears => "clear",
            Self::Rows => "line",
        };
        counted(ticks, unit)
    }
}

fn pieces(n: u64) -> String {
    Clock::Locks.counted(n)
}

fn status_lines(status: WallStatus) -> [Option<String>; 2] {
    match status {
        WallStatus::Standard => [None, None],
        WallStatus::Regen { grace: grace @ 1.., .. } => {
            [Some(format!("REGENERATING: paused for {}", pieces(grace))), None]
        }
        WallStatus::Regen { heals, ticks_left, clock, .. } => {
            [Some(format!("REGENERATING: +{heals} HP in {}", clock.counted(ticks_left))), None]
        }
        WallStatus::Timed { timer, penalty, clock } => [
            Some(format!("TIMER: {} left", clock.counted(timer))),
            (penalty > 0).then(|| format!("SEALED: no damage for {}", pieces(penalty))),
        ],
        WallStatus::Combo { gate, carry, carry_left } => [
            Some(format!("COMBO GATE: needs an attack of {gate}")),
            (carry > 0).then(|| format!("CARRY: {carry}, kept for {}", pieces(carry_left))),
        ],
    }
}

impl Cue<'_> {
    /// How it should feel.
    pub fn tone(&self) -> Tone {
        match self {
            Self::Reached(_) | Self::Cracked(_) => Tone::Warning,
            Self::Pulse(_)
            | Self::TimedOut(_)
            | Self::CarryLost(_)
            | Self::Burnt { .. }
            | Self::Exploded { .. } => Tone::Bad,
            Self::Broken(_) | Self::ToolUsed(_) | Self::Vented(_) => Tone::Good,
        }
    }
}

impl fmt::Display for Cue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reached(wall) => write!(f, "WALL REACHED: {}", wall.name),
            Self::Pulse(hp) => write!(f, "PULSE: the wall healed {hp} HP"),
            Self::TimedOut(penalty) => write!(f, "TIMER RAN OUT: {penalty}"),
            Self::CarryLost(carry) => write!(f, "CARRY LOST: {carry}"),
            Self::Broken(wall) => write!(f, "WALL BROKEN: {} pays {}", wall.name, wall.reward),
            Self::ToolUsed(tool) => write!(f, "{} USED", tool.name().to_uppercase()),
            Self::Cracked(rows) => {
                write!(f, "CRACKED: rock held {} back, to be filled again", counted(*rows, "full row"))
            }
            Self::Burnt { ore, coins } => {
                write!(f, "BURNT: lava took {ore} ore and {}", counted(*coins, "coin"))
            }
            Self::Exploded { rows, safe_lines } => {
                write!(
                    f,
                    "EXPLOSION: gas in {}, and a clear of under {}",
                    counted(*rows, "row"),
                    counted(*safe_lines, "line")
                )
            }
            Self::Vented(rows) => write!(f, "VENTED: the gas in {} did no harm", counted(*rows, "row")),
        }
    }
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strength = self.strength;
        match self.outcome {
            AttackOutcome::Applied { damage } if damage > strength => {
                write!(f, "HIT: attack {strength} with the carry took {damage} HP")
            }
            AttackOutcome::Applied { damage } => write!(f, "HIT: attack {strength} took {damage} HP"),
            AttackOutcome::BlockedByComboGate { attack, required } => {
                write!(f, "COMBO TOO WEAK: attack {attack}, needs {required}")
            }
            AttackOutcome::BlockedByLock { .. } => write!(f, "BLOCKED: attack {strength} hit a sealed wall"),
        }
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Restored { hp: 0 } => f.write_str("the wall got no HP back"),
            Self::Restored { hp } => write!(f, "the wall got {hp} HP back"),
            Self::RolledBack { rows } => write!(f, "depth fell by {rows}"),
            Self::Sealed { locks } => write!(f, "the wall is sealed for {}", pieces(locks)),
        }
    }
}

impl fmt::Display for Reward {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let coins = if self.coins == 1 { "coin" } else { "coins" };
        let amounts = [(self.score, "score"), (self.money, "money"), (self.ore, "ore"), (self.coins, coins)];
        let amounts = amounts.into_iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}"));
        let parts: Vec<_> =
            amounts.chain(self.buff.iter().map(|effect| format!("next run {effect}"))).collect();
        if parts.is_empty() { f.write_str("nothing") } else { f.write_str(&parts.join(", ")) }
    }
}
