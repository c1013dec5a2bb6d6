//! Which rules are refused, and which earn a warning.

use alloc::{collections::BTreeSet, format, sync::Arc, vec::Vec};

use super::{Rules, Ruleset};
use crate::{Board, Effect, Invalid, Modifier, Problem, bag::Dealer, effect::BASIS_POINTS};

/// Collects every problem rather than stopping at the first.
#[derive(Default)]
pub(crate) struct Checker(pub(crate) Vec<Problem>);

impl Checker {
    pub(crate) fn refuse(&mut self, key: &str, message: impl Into<alloc::string::String>) {
        self.0.push(Problem::new(key, message));
    }

    pub(crate) fn range(&mut self, table: &str, key: &str, value: u64, min: u64, max: u64) {
        if value < min {
            self.refuse(&format!("{table}.{key}"), format!("is {value}; it must be at least {min}"));
        } else if value > max {
            self.refuse(&format!("{table}.{key}"), format!("is {value}; it must be at most {max}"));
        }
    }

    /// Numbers of at least `min`, and at most the limit on all numbers.
    pub(crate) fn numbers(&mut self, table: &str, min: u64, values: &[(&str, u64)]) {
        values.iter().for_each(|&(key, value)| self.range(table, key, value, min, Rules::MAX_NUMBER));
    }

    pub(crate) fn effects(&mut self, list: &str, effects: &[Effect]) {
        for (i, effect) in effects.iter().enumerate() {
            if let Some((modifier, amount)) = effect.adds() {
                self.range(&format!("{list}.{i}"), modifier.effect_field(), amount, 0, modifier.limit());
            }
        }
    }

    fn by_lines(&mut self, list: &str, [a, b, c, d]: [u64; 4]) {
        self.numbers(list, 0, &[("0", a), ("1", b), ("2", c), ("3", d)]);
    }
}

impl Rules {
    /// The most that any number in the rules may be.
    pub const MAX_NUMBER: u64 = 1_000_000_000;
    /// The most walls that the rules may have.
    pub const MAX_WALLS: usize = 256;

    /// Accepts the rules, or lists everything that is wrong with them.
    pub fn check(mut self) -> Result<Ruleset, Invalid> {
        for biome in &mut self.biomes {
            biome.name.get_or_insert_with(|| biome.id.clone());
        }
        let mut checker = Checker::default();
        self.check_numbers(&mut checker);
        self.check_earth(&mut checker);
        self.check_walls(&mut checker);
        self.check_digging(&mut checker);
        Invalid::unless_empty(checker.0).map(|()| Ruleset(Arc::new(self)))
    }

    fn check_numbers(&self, c: &mut Checker) {
        let Self { board, timing, score, money, attack, caps, .. } = self;
        c.numbers("board", 4, &[("open_rows", board.open_rows)]);
        c.range("board", "next_queue", board.next_queue, 0, Dealer::AHEAD as u64);
        c.numbers("timing", 1, &[("min_gravity_ms", timing.min_gravity_ms)]);
        c.numbers("timing", 0, &[("round_ms", timing.round_ms), ("piece_limit", timing.piece_limit)]);
        c.numbers("timing", 0, &[("gravity_ms", timing.gravity_ms), ("line_clear_ms", timing.line_clear_ms)]);
        c.numbers(
            "timing",
            0,
            &[("lock_delay_ms", timing.lock_delay_ms), ("max_lock_delay_ms", timing.max_lock_delay_ms)],
        );
        c.by_lines("score.lines", score.lines);
        c.numbers("score", 0, &[("soft_drop", score.soft_drop), ("hard_drop", score.hard_drop)]);
        c.numbers("score", 0, &[("ore", score.ore), ("coin", score.coin)]);
        c.numbers("money", 1, &[("score_divisor", money.score_divisor)]);
        c.numbers("money", 0, &[("per_line", money.per_line), ("per_depth", money.per_depth)]);
        c.numbers("money", 0, &[("ore", money.ore), ("coin", money.coin)]);
        c.numbers("attack", 0, &[("per_line", attack.per_line)]);
        c.by_lines("attack.multi_clear_bonus", attack.multi_clear_bonus);
        for &modifier in Modifier::ALL {
            c.range("caps", modifier.key(), caps.get(modifier), 0, modifier.limit());
        }
    }

    fn check_earth(&self, c: &mut Checker) {
        let earth = &self.earth;
        c.numbers("earth", 1, &[("floor_rows", earth.floor_rows), ("stone", earth.stone)]);
        c.range("earth", "two_hole_bp", earth.two_hole_bp, 0, BASIS_POINTS);
        let below_open =
            if earth.enabled { earth.floor_rows.saturating_add(self.caps.deep_shaft_rows) } else { 0 };
        let height = self.board.open_rows.saturating_add(below_open);
        if height > Board::MAX_HEIGHT.into() {
            let sum = "board.open_rows + earth.floor_rows + caps.deep_shaft_rows";
            c.refuse(
                "board.open_rows",
                format!("the height, {sum}, is {height}; it must be at most {}", Board::MAX_HEIGHT),
            );
        }
        let weights = earth.max_ore.saturating_add(earth.max_coin).saturating_add(earth.stone);
        if weights > 99 {
            let sum = "earth.max_ore + earth.max_coin + earth.stone";
            c.refuse(
                "earth.stone",
                format!("{sum} is {weights}; it must be at most 99, so that garbage remains"),
            );
        }
        if earth.bands.first().is_none_or(|band| band.from_row != 0) {
            c.refuse("earth.bands", "the first band must have `from_row = 0`");
        }
        for (i, band) in earth.bands.iter().enumerate() {
            let key = format!("earth.bands.{i}");
            let first = i.checked_sub(1).map_or(0, |before| earth.bands[before].from_row.saturating_add(1));
            c.numbers(&key, first, &[("from_row", band.from_row)]);
            c.numbers(&key, 0, &[("ore", band.ore), ("coin", band.coin)]);
        }
    }

    fn check_walls(&self, c: &mut Checker) {
        if self.walls.len() > Self::MAX_WALLS {
            return c.refuse(
                "walls",
                format!("there are {}; the limit is {}", self.walls.len(), Self::MAX_WALLS),
            );
        }
        let strongest = self.attack.all(self.caps.wall_damage).into_iter().max().unwrap_or(0);
        let (mut ids, mut depths) = (BTreeSet::new(), BTreeSet::new());
        for (i, wall) in self.walls.iter().enumerate() {
            let key = format!("walls.{i}");
            if !ids.insert(&wall.id) {
                c.refuse(
                    &format!("{key}.id"),
                    format!("another wall has the id {:?}; each needs its own", wall.id),
                );
            }
            if !depths.insert(wall.depth) {
                c.refuse(
                    &format!("{key}.depth"),
                    format!("another wall is at depth {}; each needs its own", wall.depth),
                );
            }
            wall.check(&key, strongest, c);
        }
    }
}

impl Ruleset {
    /// What is legal but looks unmeant, for a player who can have at most this `wall_damage`.
    pub fn warnings(&self, wall_damage: u64) -> Vec<Problem> {
        let attacks = self.attack.all(wall_damage.min(self.caps.wall_damage));
        let walls = self.walls.iter().enumerate().filter(|_| self.earth.enabled);
        walls
            .filter_map(|(i, wall)| Some(Problem::new(&format!("walls.{i}"), wall.doubt(attacks)?)))
            .collect()
    }
}
