//! The filled cells of a board, and the holes among them.

use bottomwell_core::{Board, Placement};

/// Bit `y` of a column is row `y`. There is always sky above.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FilledCells([u64; Board::WIDTH]);

fn under_top(column: u64) -> u64 {
    u64::MAX.unbounded_shr(column.leading_zeros())
}

impl FilledCells {
    pub(crate) fn of(board: &Board) -> Self {
        Self(board.columns().map(u64::from))
    }

    /// With a piece added, and full rows removed.
    pub(crate) fn after(mut self, piece: Placement) -> Self {
        for (x, y) in piece.cells() {
            self.0[x as usize] |= 1 << y;
        }
        while let full @ 1.. = self.0.iter().fold(u64::MAX, |all, column| all & column) {
            let below = (1 << full.trailing_zeros()) - 1;
            self.0 = self.0.map(|column| column & below | column >> 1 & !below);
        }
        self
    }

    /// Whether a cell of the piece lies under a filled cell.
    pub(crate) fn overhangs(&self, piece: Placement) -> bool {
        piece.cells().into_iter().any(|(x, y)| self.0[x as usize] >> y != 0)
    }

    /// Empty cells that have a filled cell above them.
    pub(crate) fn covered(&self) -> u32 {
        self.0.iter().map(|&column| (under_top(column) & !column).count_ones()).sum()
    }

    /// Empty cells with no way to the sky.
    pub(crate) fn sealed(&self) -> u32 {
        let mut open = self.0.map(|column| !under_top(column));
        loop {
            let grown = std::array::from_fn(|x| {
                let beside = open[x.saturating_sub(1)] | open[(x + 1).min(Board::WIDTH - 1)];
                (open[x] | open[x] << 1 | open[x] >> 1 | beside) & !self.0[x]
            });
            if grown == open {
                return self.0.iter().zip(open).map(|(column, open)| (column | open).count_zeros()).sum();
            }
            open = grown;
        }
    }
}

#[cfg(test)]
mod tests {
    use bottomwell_bots::{Bot, Driver, Profile, Vectors, View};
    use bottomwell_core::{Game, Loadout, Orientation, Piece, Rules, Setup};

    use super::*;

    #[test]
    fn bots_see_the_same_seals_at_every_vector_level() {
        let mut profile = Profile::default();
        (profile.tucks, profile.waver) = (true, 4000);
        let mut counts = [0; 2];
        for (vectors, seed) in Vectors::available().into_iter().zip(0..) {
            let mut game =
                Game::new(Setup::new(&Rules::default().check().unwrap(), Loadout::default(), seed));
            let (mut driver, mut bot) =
                (Driver::new(&game), Bot::new(&profile).unwrap().with_vectors(vectors));
            while game.end().is_none() {
                if let Some(view) = View::of(&game) {
                    let stack = FilledCells::of(view.board());
                    for next in bot.rank(&view) {
                        let seals = bot.seals(&view, next.at);
                        assert_eq!(seals, stack.after(next.at).sealed() > stack.sealed());
                        counts[usize::from(seals)] += 1;
                    }
                }
                driver.step(&mut game, &mut bot, &mut ());
            }
        }
        assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
    }

    #[test]
    fn a_cave_with_a_side_door_is_covered_but_not_sealed_until_the_door_is_shut() {
        let board = Board::from_text(24, "JJJ..JJJJJ\nJ....JJJ.J\nJJJJJJJJJ.").unwrap();
        let stack = FilledCells::of(&board);
        assert_eq!((stack.covered(), stack.sealed()), (4, 2));

        let spawned = Placement { orientation: Orientation::Spawn, ..Placement::spawn(Piece::O, 24) };
        let left = spawned.cells().iter().map(|cell| cell.0).min().unwrap();
        let door = board.dropped(spawned.shifted(3 - left, 0));
        assert!(!stack.overhangs(door) && stack.overhangs(door.shifted(-1, -1)));
        // The top row clears, which opens the cave and the hole beside it. Only the corner stays shut.
        assert_eq!((stack.after(door).covered(), stack.after(door).sealed()), (1, 1));
    }
}
