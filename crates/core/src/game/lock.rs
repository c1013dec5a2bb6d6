//! What a lock sets off: clears, the wall's turn, reveals, rubble and explosions.

use super::{Game, Phase, stats::add};
use crate::{
    EarthRow, End, Event, Listener, Penalty, Placement, Resolved, Reveal, Tool, WallState, hud::Dug,
};

impl Game {
    pub(super) fn lock(&mut self, at: Placement, tool: Option<Tool>, listener: &mut impl Listener) {
        if !self.board.holds(at) {
            return self.top_out(End::LockOut, at, listener);
        }
        let now = self.now;
        add(&mut self.stats.pieces, 1u8);
        self.hold_used = false;
        listener.event(now, Event::Locked { at });
        if let Some(tool) = tool {
            self.pay_for(tool, listener);
        }

        let resolved = self.board.resolve(at, tool, &self.setup, |event| listener.event(now, event));
        (self.recent.turn, self.recent.activated, self.recent.dug) = (None, false, Dug::of(tool, &resolved));
        add(&mut self.stats.rocks_cracked, resolved.cracked);
        if tool == Some(Tool::Bomb) {
            self.score_blast(&resolved, listener);
        }
        if resolved.lines > 0 {
            self.score_clear(&resolved, listener);
        }
        match self.wall {
            Some(state) => self.wall_turn(state, resolved.lines, listener),
            None => self.reveal(&resolved, listener),
        }
        while self.board.ground_rows() < self.setup.floor() {
            self.insert_rubble(listener);
        }
        let is_buried = resolved.explosions > 0 && !self.explode(resolved.explosions, listener);

        let timing = &self.setup.rules().timing;
        let (limit, pause) = (timing.piece_limit, if resolved.lines > 0 { timing.line_clear_ms } else { 0 });
        self.phase = Phase::Spawning { due: self.now.saturating_add(pause) };
        listener.settled(self);
        if is_buried {
            self.finish(End::Buried, listener);
        } else if limit > 0 && self.stats.pieces >= limit {
            self.finish(End::PieceLimit, listener);
        } else if pause == 0 {
            self.spawn_next(listener);
        }
    }

    #[cold]
    fn score_blast(&mut self, resolved: &Resolved, listener: &mut impl Listener) {
        let Resolved { blasted, cells_blasted: cells, defused, .. } = *resolved;
        self.stats.take(&blasted);
        let (ore, coins, score) = (blasted.ore, blasted.coins, blasted.score);
        listener.event(self.now, Event::Blasted { cells, defused, ore, coins, score });
    }

    fn score_clear(&mut self, resolved: &Resolved, listener: &mut impl Listener) {
        let Resolved { rows, lines, ground_lines, cleared, .. } = *resolved;
        let (stats, for_lines) = (&mut self.stats, self.setup.clear_score(lines, 0, 0));
        add(&mut stats.lines, lines);
        add(&mut stats.ground_lines, ground_lines);
        add(&mut stats.clears[usize::from(lines) - 1], 1u8);
        add(&mut stats.score, for_lines);
        add(&mut stats.ore_burnt, resolved.ore_burnt);
        add(&mut stats.coins_burnt, resolved.coins_burnt);
        stats.take(&cleared);
        let (ore, coins, score) = (cleared.ore, cleared.coins, for_lines + cleared.score);
        let cells = resolved.removed_cells();
        listener.event(self.now, Event::Cleared { rows, lines, ground_lines, ore, coins, score, cells });
    }

    /// Brings in the rubble of some explosions. Says whether there was room for all of it.
    #[cold]
    fn explode(&mut self, explosions: u8, listener: &mut impl Listener) -> bool {
        add(&mut self.stats.explosions, explosions);
        for _ in 0..u64::from(explosions) * self.setup.rules().hazards.gas_rubble {
            if self.board.stack_height() == self.board.height() {
                return false;
            }
            self.insert_rubble(listener);
        }
        true
    }

    fn wall_turn(&mut self, mut state: WallState, lines: u8, listener: &mut impl Listener) {
        let (now, wall) = (self.now, self.setup.standing()[self.broken]);
        let rules = &self.setup.rules().walls[wall];
        let turn = state.take_turn(rules, lines, self.setup.attack(lines));
        (self.wall, self.recent.turn) = (Some(state), Some(turn));
        if let Some(attack) = turn.attack {
            self.recent.attack = Some(attack);
            self.attacking_lines = Some(lines);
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
            self.stats.grant(&rules.reward);
            self.wall = None;
            self.broken += 1;
            listener.event(now, Event::WallBroken { wall, reward: (&rules.reward).into() });
        }
    }

    fn reveal(&mut self, resolved: &Resolved, listener: &mut impl Listener) {
        let earth = &self.setup.rules().earth;
        let reveals = match earth.reveal {
            _ if !earth.enabled => 0,
            Reveal::EveryClear => resolved.lines,
            // Only a puzzle of version 1 can have extra ground, and there it never held the depth back.
            Reveal::EarthClears if self.setup.is_first_version() && self.stats.explosions == 0 => {
                resolved.ground_lines
            }
            Reveal::EarthClears => {
                resolved.ground_lines.min(self.setup.floor().saturating_sub(self.board.ground_rows()))
            }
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
