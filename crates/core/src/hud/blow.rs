//! Why a clear did or did not hurt a wall.

use core::fmt;

use serde::Serialize;

use super::{Tone, counted};
use crate::{Archetype, Attack, AttackOutcome, Game};

/// The attack that the latest lock made. As text it reads `2 lines: attack 5, needs 6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blow {
    /// The size of the clear. It is unknown only just after a restore, if several sizes attack alike.
    pub lines: Option<u8>,
    /// Its attack, and what that did.
    pub attack: Attack,
    /// Whether it broke the wall.
    pub broke: bool,
    /// Whether it is sure to have landed with the help of a carry.
    carried: bool,
}

impl Game {
    pub(super) fn blow(&self) -> Option<Blow> {
        let turn = self.recent.turn?;
        let attack = turn.attack?;
        let mut fitting = (1..=4).filter(|&lines| self.setup().attack(lines) == attack.strength);
        let only_fitting = fitting.next().filter(|_| fitting.next().is_none());
        let wall = if turn.broke { self.walls_broken().next_back() } else { self.next_wall() };
        let is_under_gate = matches!(
            wall?.archetype,
            Archetype::Combo { combo_gate_damage, .. } if attack.strength < combo_gate_damage
        );
        let carried = matches!(
            attack.outcome,
            AttackOutcome::Applied { damage } if is_under_gate || damage > attack.strength
        );
        Some(Blow { lines: self.attacking_lines.or(only_fitting), attack, broke: turn.broke, carried })
    }
}

impl Blow {
    /// How it should feel.
    pub fn tone(&self) -> Tone {
        if matches!(self.attack.outcome, AttackOutcome::Applied { .. }) { Tone::Good } else { Tone::Bad }
    }
}

impl fmt::Display for Blow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strength = self.attack.strength;
        write!(
            f,
            "{}: attack {strength}",
            self.lines.map_or("A clear".into(), |lines| counted(lines, "line"))
        )?;
        match self.attack.outcome {
            AttackOutcome::Applied { damage } => {
                let with = if self.carried { " with the carry" } else { "" };
                write!(f, "{with} took {}{damage} HP", if self.broke { "the last " } else { "" })
            }
            AttackOutcome::BlockedByComboGate { attack, required } if attack > strength => {
                write!(f, ", or {attack} with the carry, needs {required}")
            }
            AttackOutcome::BlockedByComboGate { required, .. } => write!(f, ", needs {required}"),
            AttackOutcome::BlockedByLock { .. } => f.write_str(", but the wall was sealed"),
        }
    }
}
