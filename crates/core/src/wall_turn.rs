//! What a lock did at a wall, and how the wall stands, in terms that the HUD can show.

use serde::{Deserialize, Serialize};

use crate::Clock;

/// One clear's blow against a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attack {
    /// Its strength, before any carry.
    pub strength: u64,
    /// What it did.
    pub outcome: AttackOutcome,
}

/// What one clear did to the active wall, in terms that the HUD can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum AttackOutcome {
    /// It landed.
    #[non_exhaustive]
    Applied {
        /// The HP that it removed.
        damage: u64,
    },
    /// It was too weak for a combo wall.
    #[non_exhaustive]
    BlockedByComboGate {
        /// The attack with any carry.
        attack: u64,
        /// The gate.
        required: u64,
    },
    /// A timed wall's penalty was running.
    #[non_exhaustive]
    BlockedByLock {
        /// Locks for which the wall still cannot be hurt, after this one.
        locks_left: u64,
    },
}

/// What a timed wall did when its timer ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Penalty {
    /// It got HP back.
    #[non_exhaustive]
    Restored {
        /// How much.
        hp: u64,
    },
    /// It deactivated, and the depth fell.
    #[non_exhaustive]
    RolledBack {
        /// By how many rows.
        rows: u64,
    },
    /// It cannot be hurt for a while.
    #[non_exhaustive]
    Sealed {
        /// For how many locks.
        locks: u64,
    },
}

/// Everything that one lock did at a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallTurn {
    /// The attack, if the lock cleared lines.
    pub attack: Option<Attack>,
    /// Whether the wall broke.
    pub broke: bool,
    /// HP that it regenerated.
    pub healed: u64,
    /// What happened if its timer ran out.
    pub penalty: Option<Penalty>,
    /// Carry that expired.
    pub carry_lost: u64,
}

/// The counters of an active wall, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum WallStatus {
    /// It has only HP.
    Standard,
    /// It heals.
    #[non_exhaustive]
    Regen {
        /// HP healed each time.
        heals: u64,
        /// Ticks until it next heals.
        ticks_left: u64,
        /// Locks for which healing is paused.
        grace: u64,
        /// What counts as a tick.
        clock: Clock,
    },
    /// It has a timer.
    #[non_exhaustive]
    Timed {
        /// Ticks until the timer runs out.
        timer: u64,
        /// Locks for which it cannot be hurt.
        penalty: u64,
        /// What counts as a tick.
        clock: Clock,
    },
    /// It has a gate.
    #[non_exhaustive]
    Combo {
        /// The least attack that hurts.
        gate: u64,
        /// Blocked attack that counts towards the next.
        carry: u64,
        /// Locks without a clear until the carry is lost.
        carry_left: u64,
    },
}
