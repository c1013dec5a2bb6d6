//! The keys that take a piece to a placement.

use bottomwell_core::{Board, Input, Piece, Placement, Turn};

use crate::shapes::{SHAPES, Spot};

/// The keys that bring a piece from `from` to the cells of `to` and lock it there, if no time passes
/// between them. The last is a hard drop.
pub fn keys_to(board: &Board, from: Placement, to: Placement) -> Option<Vec<Input>> {
    let mut keys = Vec::new();
    (board.fits(from) && board.fits(to) && searched(board, from, Spot::of(to), &mut keys)).then_some(keys)
}

/// Turn, slide and drop, without looking at what is in the way.
#[inline]
pub(crate) fn straight(from: Placement, to: Placement, keys: &mut Vec<Input>) {
    // Pushing too many and cutting back takes no branch, which the processor could not guess.
    let quarters = (to.orientation as usize + 4 - from.orientation as usize) % 4;
    let turned = keys.len() + usize::from(quarters > 0);
    keys.push([Input::Cw, Input::Cw, Input::Flip, Input::Ccw][quarters]);
    keys.truncate(turned);
    keys.extend_from_slice(&[if to.x < from.x { Input::Left } else { Input::Right }; 16]);
    keys.truncate(turned + usize::from(to.x.abs_diff(from.x)));
    keys.push(Input::HardDrop);
}

/// Where one key takes a piece.
#[inline]
pub(crate) fn step(board: &Board, at: Placement, input: Input) -> Option<Placement> {
    let to = match input {
        Input::Left => at.shifted(-1, 0),
        Input::Right => at.shifted(1, 0),
        Input::SoftDrop => at.shifted(0, -1),
        Input::HardDrop => board.dropped(at),
        _ => return board.turned(at, input.turn()?),
    };
    board.fits(to).then_some(to)
}

/// Searches breadth first. Routes that drop all the way before sliding come first, since gravity
/// cannot upset them; only if there is none may the piece stop in mid-air.
pub(crate) fn searched(board: &Board, from: Placement, goal: Spot, keys: &mut Vec<Input>) -> bool {
    let room = Room::of(board, from.piece);
    [Input::HardDrop, Input::SoftDrop].into_iter().any(|down| search(&room, from, goal, down, keys))
}

/// A set of one piece's placements. Boxes lie from [`Room::MARGIN`] cells outside the board; each entry
/// holds a column of them.
#[derive(Clone)]
struct Room([[u64; 16]; 4]);

impl Room {
    const MARGIN: i8 = 4;

    /// Wherever the piece fits.
    fn of(board: &Board, piece: Piece) -> Self {
        let (mut room, columns) = (Self([[0; 16]; 4]), board.columns());
        for (boxes, shape) in room.0.iter_mut().zip(&SHAPES[piece as usize]) {
            let (left, bottom) = (Self::MARGIN - shape.corner.0, Self::MARGIN - shape.corner.1);
            for x in 0..=Board::WIDTH - usize::from(shape.width) {
                let hits = shape.cells.iter().fold(0, |all, &(dx, dy)| all | columns[x + dx as usize] >> dy);
                boxes[x + left as usize] = !u64::from(hits) << bottom;
            }
        }
        room
    }

    /// A placement's column of boxes, and its own bit there. The last bit stands for all that are higher.
    #[inline]
    fn index(at: Placement) -> (usize, u64) {
        ((at.x + Self::MARGIN) as usize % 16, 1 << (at.y.saturating_add(Self::MARGIN) as u8).min(63))
    }

    #[inline]
    fn has(&self, at: Placement) -> bool {
        let (x, bit) = Self::index(at);
        self.0[at.orientation as usize][x] & bit != 0
    }

    /// Says whether it was there.
    #[inline]
    fn remove(&mut self, at: Placement) -> bool {
        let ((x, bit), was_there) = (Self::index(at), self.has(at));
        self.0[at.orientation as usize][x] &= !bit;
        was_there
    }

    #[inline]
    fn dropped(&self, at: Placement) -> Placement {
        let (x, bit) = Self::index(at);
        let blocked = !self.0[at.orientation as usize][x] & (bit - 1);
        Placement { y: (64 - blocked.leading_zeros()) as i8 - Self::MARGIN, ..at }
    }

    /// A piece that cannot turn stays put.
    #[inline]
    fn turned(&self, at: Placement, turn: Turn) -> Placement {
        let turned = Placement { orientation: at.orientation.turned(turn), ..at };
        let mut kicked = at.piece.kicks(at.orientation, turn).iter().map(|&(dx, dy)| turned.shifted(dx, dy));
        kicked.find(|&to| self.has(to)).unwrap_or(at)
    }
}

fn search(room: &Room, from: Placement, goal: Spot, down: Input, keys: &mut Vec<Input>) -> bool {
    let mut unseen = room.clone();
    unseen.remove(from);
    let mut found = Vec::with_capacity(128);
    found.push((from, 0, Input::HardDrop));
    let mut next = 0;
    while let Some(&(at, ..)) = found.get(next) {
        let landed = room.dropped(at);
        if Spot::of(landed) == goal {
            trace_back(&found, next, keys);
            return true;
        }
        let steps = [
            (at.shifted(-1, 0), Input::Left),
            (at.shifted(1, 0), Input::Right),
            (room.turned(at, Turn::Clockwise), Input::Cw),
            (room.turned(at, Turn::Anticlockwise), Input::Ccw),
            (if down == Input::HardDrop { landed } else { at.shifted(0, -1) }, down),
        ];
        for (to, input) in steps {
            // As in `straight`, this takes no branch.
            let count = found.len() + usize::from(unseen.remove(to));
            found.push((to, next as u16, input));
            found.truncate(count);
        }
        next += 1;
    }
    false
}

/// Adds the keys that led to one of the placements found, each with the one before it, and a hard drop.
fn trace_back(found: &[(Placement, u16, Input)], mut last: usize, keys: &mut Vec<Input>) {
    let start = keys.len();
    keys.push(Input::HardDrop);
    while last != 0 {
        let (to, before, input) = found[last];
        last = before.into();
        keys.extend(if input == Input::HardDrop {
            std::iter::repeat_n(Input::SoftDrop, found[last].0.y.abs_diff(to.y).into())
        } else {
            std::iter::repeat_n(input, 1)
        });
    }
    keys[start..].reverse();
}
