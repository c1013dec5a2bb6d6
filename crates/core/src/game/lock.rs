//! What a lock sets off: clears, the wall's turn, reveals and rubble.

use super::{Game, Phase};
use crate::{EarthRow, End, Event, Listener, Penalty, Placement, Reveal, WallState, board::Removed};

fn add(total: &mut u64, amount: impl Into<u64>) {
    *total = total.saturating_add(amount.into());
}

impl Game {
    pub(super) fn lock(&mut self, at: Placement, listener: &mut impl Listener) {
        if !self.board.holds(at) {
            return self.finish(End::LockOut, listener);
        }
        self.board.write(at);
        add(&mut self.stats.pieces, 1u8);
        self.hold_used = false;
        (self.recent.turn, self.recent.activated) = (None, false);
        listener.event(self.now, Event::Locked { at });

        let removed = self.board.remove_full_rows();
        if removed.lines > 0 {
            self.score_clear(removed, listener);
        }
        match self.wall {
            Some(state) => self.wall_turn(state, removed.lines, listener),
            None => self.reveal(removed, listener),
        }
        while self.board.ground_rows() < self.setup.floor() {
            self.insert_rubble(listener);
        }

        let timing = &self.setup.rules().timing;
        let (limit, pause) = (timing.piece_limit, if removed.lines > 0 { timing.line_clear_ms } else { 0 });
        self.phase = Phase::Spawning { due: self.now.saturating_add(pause) };
        listener.settled(self);
        if limit > 0 && self.stats.pieces >= limit {
            self.finish(End::PieceLimit, listener);
        } else if pause == 0 {
            self.spawn_next(listener);
        }
    }

    fn score_clear(&mut self, removed: Removed, listener: &mut impl Listener) {
        let Removed { rows, lines, ground_lines, ore, coins } = removed;
        let (stats, score) = (&mut self.stats, self.setup.clear_score(lines, ore, coins));
        add(&mut stats.lines, lines);
        add(&mut stats.ground_lines, ground_lines);
        add(&mut stats.clears[usize::from(lines) - 1], 1u8);
        add(&mut stats.ore, ore);
        add(&mut stats.coins, coins);
        add(&mut stats.score, score);
        listener.event(self.now, Event::Cleared { rows, lines, ground_lines, ore, coins, score });
    }

    fn wall_turn(&mut self, mut state: WallState, lines: u8, listener: &mut impl Listener) {
        let (now, wall) = (self.now, self.setup.standing()[self.broken]);
        let rules = &self.setup.rules().walls[wall];
        let turn = state.take_turn(rules, lines, self.setup.attack(lines));
        (self.wall, self.recent.turn) = (Some(state), Some(turn));
        if let Some(attack) = turn.attack {
            self.recent.attack = Some(attack);
            listener.event(now, Event::WallAttacked { wall, attack });
        }
        if turn.healed > 0 {
            listener.event(now, Event::WallHealed { wall, hp: turn.healed });
        }
        if turn.carry_lost > 0 {
            listener.event(now, Event::CarryLost { wall, carry: turn.carry_lost });
        }
        if let Some(penalty) = turn.penalty {
            listener.event(now, Event::WallTimedOut { wall, penalty });
            if let Penalty::RolledBack { rows } = penalty {
                self.wall = None;
                self.stats.depth -= rows;
                listener.event(now, Event::DepthChanged { depth: self.stats.depth });
            }
        }
        if turn.broke {
            let (stats, reward) = (&mut self.stats, &rules.reward);
            add(&mut stats.score, reward.score);
            add(&mut stats.wall_score, reward.score);
            add(&mut stats.wall_money, reward.money);
            add(&mut stats.bonus_ore, reward.ore);
            add(&mut stats.bonus_coins, reward.coins);
            self.wall = None;
            self.broken += 1;
            listener.event(now, Event::WallBroken { wall });
        }
    }

    fn reveal(&mut self, removed: Removed, listener: &mut impl Listener) {
        let earth = &self.setup.rules().earth;
        let reveals = match earth.reveal {
            _ if !earth.enabled => 0,
            Reveal::EveryClear => removed.lines,
            Reveal::EarthClears => removed.ground_lines,
        };
        for _ in 0..reveals {
            add(&mut self.stats.depth, 1u8);
            let depth = self.stats.depth;
            listener.event(self.now, Event::DepthChanged { depth });
            if depth > self.stats.max_depth {
                self.stats.max_depth = depth;
                self.insert_earth((depth - 1).saturating_add(self.setup.floor().into()), listener);
            } else {
                self.insert_rubble(listener);
            }
            if self.meet_wall(listener) {
                break;
            }
        }
    }

    /// Activates the next wall if it stands at exactly this depth.
    pub(super) fn meet_wall(&mut self, listener: &mut impl Listener) -> bool {
        self.wall = self.next_wall().filter(|wall| wall.depth == self.stats.depth).map(WallState::fresh);
        if self.wall.is_some() {
            (self.recent.activated, self.recent.attack) = (true, None);
            listener.event(self.now, Event::WallActivated { wall: self.setup.standing()[self.broken] });
        }
        self.wall.is_some()
    }

    pub(super) fn insert_earth(&mut self, index: u64, listener: &mut impl Listener) {
        let row = self.earth.dig();
        self.insert(row, Some(index), listener);
    }

    fn insert_rubble(&mut self, listener: &mut impl Listener) {
        let row = self.rubble.row(self.stats.rubble_rows, self.last_hole);
        add(&mut self.stats.rubble_rows, 1u8);
        self.insert(row, None, listener);
    }

    fn insert(&mut self, row: EarthRow, index: Option<u64>, listener: &mut impl Listener) {
        self.board.insert(row);
        self.last_hole = row.first_hole;
        add(&mut self.stats.rows_patched, row.patched());
        add(&mut self.stats.rows_aligned, row.aligned());
        listener.event(self.now, Event::RowInserted { row, index });
    }
}
