//! Walls. This is the only file that plays by an archetype.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{
    Attack, AttackOutcome, Effect, Invalid, Penalty, WallStatus, WallTurn, effect::PERCENT,
    rules::check::Checker,
};

/// A barrier that locks the depth until it is broken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Wall {
    /// What saves, flags and tables call it.
    pub id: String,
    /// What the HUD calls it.
    pub name: String,
    /// The HUD's name for what lies below it.
    pub biome: String,
    /// The depth at which it activates.
    pub depth: u64,
    /// The damage that breaks it.
    pub hp: u64,
    /// How it defends itself.
    pub archetype: Archetype,
    /// What breaking it pays, once.
    #[serde(default)]
    pub reward: Reward,
    /// Whether it stands again, with its reward, in each run of a career. No replay says so.
    #[serde(default, skip_serializing_if = "crate::game::is_default")]
    pub returns: bool,
}

/// How a wall defends itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Archetype {
    /// It only has HP.
    Standard,
    /// It heals.
    #[non_exhaustive]
    Regen {
        /// HP healed each time.
        regen_per_tick: u64,
        /// Ticks between heals.
        tick_interval: u64,
        /// Locks after a hit in which it does not heal.
        #[serde(default)]
        damage_grace_events: u64,
        /// What counts as a tick.
        #[serde(default)]
        clock: Clock,
    },
    /// It must be broken before a timer runs out.
    #[non_exhaustive]
    Timed {
        /// Ticks on the timer.
        timer_events: u64,
        /// What counts as a tick.
        #[serde(default)]
        clock: Clock,
        /// What happens when the timer runs out.
        #[serde(default)]
        fail_mode: FailMode,
    },
    /// Only strong attacks hurt it.
    #[non_exhaustive]
    Combo {
        /// The least attack that hurts.
        combo_gate_damage: u64,
        /// Locks without a clear for which blocked attacks are kept towards the gate; 0 for none.
        #[serde(default)]
        carry_events: u64,
    },
}

/// How many ticks a lock gives a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clock {
    /// One for every lock.
    #[default]
    Locks,
    /// One for a lock that clears.
    Clears,
    /// One for each row cleared.
    Rows,
}

/// What a timed wall does when its timer runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum FailMode {
    /// It returns to full HP.
    #[default]
    ResetHp,
    /// It heals a share of its full HP.
    PartialReset {
        /// The share, out of 100.
        percent: u64,
    },
    /// It deactivates and the player is pushed back up.
    DepthRollback {
        /// The depth that is lost.
        rows: u64,
    },
    /// It cannot be hurt for a while.
    ExtendLock {
        /// For how many locks.
        events: u64,
    },
}

/// What breaking a wall pays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Reward {
    /// Added to the score.
    pub score: u64,
    /// Added to the payout.
    pub money: u64,
    /// Ore that pays money but no score.
    pub ore: u64,
    /// Coins that pay money but no score.
    pub coins: u64,
    /// Effects for the player's next run only.
    pub buff: Vec<Effect>,
}

impl Archetype {
    /// A wall that heals, counting locks.
    pub const fn regen(regen_per_tick: u64, tick_interval: u64, damage_grace_events: u64) -> Self {
        Self::Regen { regen_per_tick, tick_interval, damage_grace_events, clock: Clock::Locks }
    }

    /// A wall with a timer, counting locks.
    pub const fn timed(timer_events: u64, fail_mode: FailMode) -> Self {
        Self::Timed { timer_events, clock: Clock::Locks, fail_mode }
    }

    /// A wall with a gate.
    pub const fn combo(combo_gate_damage: u64, carry_events: u64) -> Self {
        Self::Combo { combo_gate_damage, carry_events }
    }

    /// The same archetype on another clock, if it has one.
    #[must_use]
    pub fn with_clock(mut self, new: Clock) -> Self {
        if let Self::Regen { clock, .. } | Self::Timed { clock, .. } = &mut self {
            *clock = new;
        }
        self
    }

    /// What [`WallState::counters`] are called under it.
    pub const fn counter_names(self) -> &'static [&'static str] {
        match self {
            Self::Standard => &[],
            Self::Regen { .. } => &["grace", "counter"],
            Self::Timed { .. } => &["timer", "penalty"],
            Self::Combo { .. } => &["carry", "carry_left"],
        }
    }

    /// Its `type` in the data.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Regen { .. } => "regen",
            Self::Timed { .. } => "timed",
            Self::Combo { .. } => "combo",
        }
    }
}

impl Clock {
    fn ticks(self, lines: u8) -> u64 {
        match self {
            Self::Locks => 1,
            Self::Clears => lines.min(1).into(),
            Self::Rows => lines.into(),
        }
    }
}

impl Wall {
    /// A wall named after its id, with no biome and no reward.
    pub fn new(id: &str, depth: u64, hp: u64, archetype: Archetype) -> Self {
        Self {
            id: id.into(),
            name: id.into(),
            biome: String::new(),
            depth,
            hp,
            archetype,
            reward: Reward::default(),
            returns: false,
        }
    }

    pub(crate) fn check(&self, key: &str, strongest: u64, c: &mut Checker) {
        let Reward { score, money, ore, coins, ref buff } = self.reward;
        c.numbers(key, 1, &[("depth", self.depth), ("hp", self.hp)]);
        c.numbers(
            &format!("{key}.reward"),
            0,
            &[("score", score), ("money", money), ("ore", ore), ("coins", coins)],
        );
        c.effects(&format!("{key}.reward.buff"), buff);
        if strongest == 0 {
            c.refuse(key, "soft lock: every attack is 0; raise `attack.per_line`");
        }
        let key = &format!("{key}.archetype");
        match self.archetype {
            Archetype::Standard => {}
            Archetype::Regen { regen_per_tick, tick_interval, damage_grace_events, .. } => {
                c.numbers(
                    key,
                    0,
                    &[("regen_per_tick", regen_per_tick), ("damage_grace_events", damage_grace_events)],
                );
                c.numbers(key, 1, &[("tick_interval", tick_interval)]);
            }
            Archetype::Timed { timer_events, fail_mode, .. } => {
                c.numbers(key, 1, &[("timer_events", timer_events)]);
                match fail_mode {
                    FailMode::ResetHp => {}
                    FailMode::PartialReset { percent } => {
                        c.range(key, "fail_mode.percent", percent, 0, PERCENT)
                    }
                    FailMode::DepthRollback { rows } => c.numbers(key, 1, &[("fail_mode.rows", rows)]),
                    FailMode::ExtendLock { events } => c.numbers(key, 0, &[("fail_mode.events", events)]),
                }
            }
            Archetype::Combo { combo_gate_damage: gate, carry_events } => {
                c.numbers(key, 0, &[("combo_gate_damage", gate), ("carry_events", carry_events)]);
                if carry_events == 0 && gate > strongest {
                    let why =
                        format!("soft lock: the gate is {gate}, but no attack can be above {strongest}");
                    c.refuse(&format!("{key}.combo_gate_damage"), why + "; lower it or set `carry_events`");
                }
            }
        }
    }

    /// Why this legal wall looks like a mistake, given the attacks of clears of 1 to 4 lines.
    pub(crate) fn doubt(&self, attacks: [u64; 4]) -> Option<String> {
        let why =
            self.why_unbreakable(attacks).or_else(|| self.why_it_never_heals(attacks).map(String::from))?;
        Some(format!("the wall {:?} {why}", self.id))
    }

    fn why_it_never_heals(&self, attacks: [u64; 4]) -> Option<&'static str> {
        match self.archetype {
            Archetype::Regen { regen_per_tick: 0, .. } => Some("can never heal: `regen_per_tick` is 0"),
            Archetype::Regen { damage_grace_events: 1.., clock: Clock::Clears | Clock::Rows, .. }
                if !attacks.contains(&0) =>
            {
                Some("can never heal: its clock ticks only on clears, and each clear starts its grace")
            }
            _ => None,
        }
    }

    /// Why clears of 1 to 4 lines with these attacks cannot break it, if its numbers alone show that.
    #[doc(hidden)]
    pub fn why_unbreakable(&self, attacks: [u64; 4]) -> Option<String> {
        let strongest = attacks.into_iter().max().unwrap_or(0);
        let by_lines = || (1..=4).zip(attacks);
        Some(match self.archetype {
            _ if strongest == 0 => "cannot be hurt without more wall damage than the player can have".into(),
            Archetype::Regen { regen_per_tick, tick_interval, damage_grace_events: 0, clock }
                if self.hp > strongest
                    && by_lines()
                        .all(|(n, attack)| attack * tick_interval <= regen_per_tick * clock.ticks(n)) =>
            {
                format!("heals faster than any attack hurts it (the strongest is {strongest})")
            }
            Archetype::Timed {
                timer_events,
                clock,
                fail_mode:
                    FailMode::ResetHp | FailMode::DepthRollback { .. } | FailMode::PartialReset { percent: 100 },
            } => {
                // An upper bound: the best rate for all but the last tick, then the strongest blow.
                let early = by_lines().map(|(n, attack)| attack * (timer_events - 1) / clock.ticks(n)).max();
                let most = early.unwrap_or(0) + strongest;
                (most < self.hp)
                    .then(|| format!("resets before its {} HP can be dealt (at most {most})", self.hp))?
            }
            Archetype::Combo { combo_gate_damage: gate, carry_events: 0 } if gate > strongest => {
                format!("has a gate of {gate}, but the player's strongest attack is {strongest}")
            }
            _ => return None,
        })
    }
}

/// The HP and counters of an active wall. It is `Copy`, so a bot can try turns on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallState {
    hp: u64,
    counters: [u64; 2],
}

impl WallState {
    /// A wall as it activates.
    pub fn fresh(wall: &Wall) -> Self {
        let timer = if let Archetype::Timed { timer_events, .. } = wall.archetype { timer_events } else { 0 };
        Self { hp: wall.hp, counters: [timer, 0] }
    }

    /// The HP that is left.
    #[inline]
    pub fn hp(&self) -> u64 {
        self.hp
    }

    /// The counters as a replay's check lists them: none, `[grace, counter]`, `[timer, penalty]`
    /// or `[carry, carry_left]`.
    pub fn counters(&self, wall: &Wall) -> &[u64] {
        &self.counters[..wall.archetype.counter_names().len()]
    }

    /// The counters by name.
    pub fn status(&self, wall: &Wall) -> WallStatus {
        let [first, second] = self.counters;
        match wall.archetype {
            Archetype::Standard => WallStatus::Standard,
            Archetype::Regen { regen_per_tick: heals, tick_interval, clock, .. } => WallStatus::Regen {
                heals,
                ticks_left: tick_interval.saturating_sub(second),
                grace: first,
                clock,
            },
            Archetype::Timed { clock, .. } => WallStatus::Timed { timer: first, penalty: second, clock },
            Archetype::Combo { combo_gate_damage: gate, .. } => {
                WallStatus::Combo { gate, carry: first, carry_left: second }
            }
        }
    }

    /// This state with other HP, and with some counters set by name.
    pub(crate) fn edited(
        mut self,
        wall: &Wall,
        hp: Option<u64>,
        counters: &[(String, u64)],
    ) -> Result<Self, Invalid> {
        self.hp = hp.unwrap_or(self.hp);
        Invalid::unless(
            (1..=wall.hp).contains(&self.hp),
            "wall_hp",
            &format!("must be from 1 to {}", wall.hp),
        )?;
        let names = wall.archetype.counter_names();
        for (name, value) in counters {
            let unknown =
                || Invalid::new("wall_counter", format!("{name:?} is not one of this wall's, {names:?}"));
            let index = names.iter().position(|known| known == name).ok_or_else(unknown)?;
            let most = Self::greatest_counters(wall)[index];
            Invalid::unless(*value <= most, "wall_counter", &format!("{name:?} must be at most {most}"))?;
            self.counters[index] = *value;
        }
        Ok(self)
    }

    /// Whether play could have brought the wall to this state.
    pub(crate) fn is_possible(&self, wall: &Wall) -> bool {
        let most = Self::greatest_counters(wall);
        (1..=wall.hp).contains(&self.hp) && self.counters[0] <= most[0] && self.counters[1] <= most[1]
    }

    fn greatest_counters(wall: &Wall) -> [u64; 2] {
        match wall.archetype {
            Archetype::Standard => [0, 0],
            Archetype::Regen { damage_grace_events, tick_interval, .. } => {
                [damage_grace_events, tick_interval - 1]
            }
            Archetype::Timed { timer_events, fail_mode: FailMode::ExtendLock { events }, .. } => {
                [timer_events, events]
            }
            Archetype::Timed { timer_events, .. } => [timer_events, 0],
            Archetype::Combo { combo_gate_damage, carry_events } => [combo_gate_damage, carry_events],
        }
    }

    /// The wall's turn at a lock that cleared `lines` with an attack of `strength`: the attack, if
    /// there were lines, and then, unless it broke, its upkeep.
    #[inline]
    pub fn take_turn(&mut self, wall: &Wall, lines: u8, strength: u64) -> WallTurn {
        let attack = (lines > 0).then(|| Attack { strength, outcome: self.suffer(wall, strength) });
        let mut turn = WallTurn { attack, broke: self.hp == 0, ..WallTurn::default() };
        if !turn.broke {
            self.upkeep(wall, lines, &mut turn);
        }
        turn
    }

    #[inline]
    fn suffer(&mut self, wall: &Wall, mut attack: u64) -> AttackOutcome {
        match (wall.archetype, &mut self.counters) {
            (Archetype::Timed { .. }, [_, penalty]) if *penalty > 0 => {
                return AttackOutcome::BlockedByLock { locks_left: *penalty - 1 };
            }
            (Archetype::Combo { combo_gate_damage: required, carry_events }, [carry, carry_left]) => {
                attack = attack.saturating_add(*carry);
                if attack < required {
                    if carry_events > 0 {
                        (*carry, *carry_left) = (attack, carry_events);
                    }
                    return AttackOutcome::BlockedByComboGate { attack, required };
                }
                (*carry, *carry_left) = (0, 0);
            }
            _ => {}
        }
        let damage = attack.min(self.hp);
        self.hp -= damage;
        AttackOutcome::Applied { damage }
    }

    #[inline]
    fn upkeep(&mut self, wall: &Wall, lines: u8, turn: &mut WallTurn) {
        match (wall.archetype, &mut self.counters) {
            (Archetype::Standard, _) => {}
            (
                Archetype::Regen { regen_per_tick, tick_interval, damage_grace_events, clock },
                [grace, counter],
            ) => {
                let hurt = matches!(
                    turn.attack,
                    Some(Attack { outcome: AttackOutcome::Applied { damage: 1.. }, .. })
                );
                if hurt && damage_grace_events > 0 {
                    *grace = damage_grace_events;
                } else if *grace > 0 {
                    *grace -= 1;
                } else {
                    let (ticks, interval) =
                        (counter.saturating_add(clock.ticks(lines)), tick_interval.max(1));
                    *counter = ticks % interval;
                    turn.healed = self.heal(wall, regen_per_tick.saturating_mul(ticks / interval));
                }
            }
            (Archetype::Timed { .. }, [_, penalty]) if *penalty > 0 => *penalty -= 1,
            (Archetype::Timed { timer_events, clock, fail_mode }, [timer, _]) => {
                *timer = timer.saturating_sub(clock.ticks(lines));
                if *timer == 0 {
                    *timer = timer_events;
                    turn.penalty = Some(self.fail(wall, fail_mode));
                }
            }
            (Archetype::Combo { .. }, [carry, carry_left]) => {
                if lines == 0 && *carry_left > 0 {
                    *carry_left -= 1;
                    if *carry_left == 0 {
                        turn.carry_lost = core::mem::take(carry);
                    }
                }
            }
        }
    }

    fn fail(&mut self, wall: &Wall, mode: FailMode) -> Penalty {
        match mode {
            FailMode::ResetHp => Penalty::Restored { hp: self.heal(wall, wall.hp) },
            FailMode::PartialReset { percent } => {
                Penalty::Restored { hp: self.heal(wall, wall.hp.saturating_mul(percent) / 100) }
            }
            FailMode::DepthRollback { rows } => Penalty::RolledBack { rows: rows.min(wall.depth) },
            FailMode::ExtendLock { events } => {
                self.counters[1] = events;
                Penalty::Sealed { locks: events }
            }
        }
    }

    fn heal(&mut self, wall: &Wall, amount: u64) -> u64 {
        let healed = amount.min(wall.hp.saturating_sub(self.hp));
        self.hp += healed;
        healed
    }
}
