//! The keys that take a piece to a placement.

use std::hint::select_unpredictable;

use bottomwell_core::{Board, Input, Orientation, Piece, Placement, StraightDrop, Turn};

use crate::shapes::{SHAPES, Spot, distinct};

/// The keys that bring a piece from `from` to the cells of `to` and lock it there, if no time passes
/// between them. The last is a hard drop.
pub fn keys_to(board: &Board, from: Placement, to: Placement) -> Option<Vec<Input>> {
    let mut keys = Vec::new();
    (board.fits(from) && board.fits(to) && searched(board, from, Spot::of(to), &mut keys)).then_some(keys)
}

/// The keys before a straight drop, chosen without looking at what is in the way: the hold key or a tool's, a turn,
/// and some shifts.
#[derive(Clone, Copy)]
pub(crate) struct Straight {
    /// The first three. All the rest are the same as the third.
    inputs: [Input; 3],
    len: u8,
    first: Option<Input>,
    to: Placement,
}

impl Straight {
    /// There are no more than this many for a piece that starts where it spawned.
    pub(crate) const USUAL: usize = 7;

    #[inline(always)]
    pub(crate) fn new(first: Option<Input>, from: Placement, to: Placement) -> Self {
        let quarters = (to.orientation as usize + 4 - from.orientation as usize) % 4;
        let shift = select_unpredictable(to.x < from.x, Input::Left, Input::Right);
        let turn = [shift, Input::Cw, Input::Flip, Input::Ccw][quarters];
        Self {
            inputs: [first.unwrap_or(turn), select_unpredictable(first.is_some(), turn, shift), shift],
            len: u8::from(first.is_some()) + u8::from(quarters > 0) + to.x.abs_diff(from.x),
            first,
            to,
        }
    }

    /// The whole drop, given when its first key and its hard drop are pressed.
    #[inline(always)]
    pub(crate) fn at(self, first_at: u64, last_at: u64) -> StraightDrop {
        StraightDrop { first: self.first, orientation: self.to.orientation, x: self.to.x, first_at, last_at }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.len.into()
    }

    #[inline(always)]
    pub(crate) fn input(self, nth: usize) -> Input {
        self.inputs[nth.min(2)]
    }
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
    let goals = room.dropping_to(goal);
    [Input::HardDrop, Input::SoftDrop].into_iter().any(|down| search(&room, from, &goals, down, keys))
}

/// A placement as one number, so that a step is an addition. From the high bits down it has the orientation, the box's
/// column in four bits, and the box's row in eight. Both are counted from [`Node::MARGIN`] cells outside the board.
#[derive(Clone, Copy)]
struct Node(u16);

impl Node {
    const MARGIN: i8 = 4;

    fn of(at: Placement) -> Self {
        Self(Self::step(at.orientation as i16, at.x + Self::MARGIN, Self::MARGIN))
            .after(Self::step(0, 0, at.y))
    }

    /// What a turn by some quarters and a shift add to a node.
    const fn step(quarters: i16, dx: i8, dy: i8) -> u16 {
        ((quarters << 12) + ((dx as i16) << 8) + dy as i16) as u16
    }

    #[inline]
    fn after(self, step: u16) -> Self {
        Self(self.0.wrapping_add(step))
    }

    /// Its orientation and column together.
    #[inline]
    fn column(self) -> usize {
        usize::from(self.0 >> 8) % 64
    }

    #[inline]
    fn row(self) -> u8 {
        self.0 as u8
    }

    /// Its own bit in a column of a [`Room`]. The last bit stands for all that are higher.
    #[inline]
    fn bit(self) -> u64 {
        1 << self.row().min(63)
    }
}

/// The steps that a clockwise and an anticlockwise turn try, for each piece and orientation.
static KICKS: [[[[u16; 5]; 2]; 4]; 7] = {
    let mut table = [[[[0; 5]; 2]; 4]; 7];
    let mut i = 0;
    while i < 7 * 4 * 2 * 5 {
        let (piece, from, way, test) = (i / 40, i / 10 % 4, i / 5 % 2, i % 5);
        let turn = [Turn::Clockwise, Turn::Anticlockwise][way];
        let kicks = Piece::ALL[piece].kicks(Orientation::ALL[from], turn);
        let (dx, dy) = kicks[test % kicks.len()];
        table[piece][from][way][test] = Node::step(turn as i16, dx, dy);
        i += 1;
    }
    table
};

/// A set of one piece's placements, with an entry for each [column](Node::column).
#[derive(Clone)]
struct Room([u64; 64]);

impl Room {
    /// Wherever the piece fits.
    fn of(board: &Board, piece: Piece) -> Self {
        let (mut room, columns) = (Self([0; 64]), board.columns());
        for (boxes, shape) in room.0.chunks_exact_mut(16).zip(&SHAPES[piece as usize]) {
            let (left, bottom) = (Node::MARGIN - shape.corner.0, Node::MARGIN - shape.corner.1);
            for x in 0..=Board::WIDTH - usize::from(shape.width) {
                let hits = shape.cells.iter().fold(0, |all, &(dx, dy)| all | columns[x + dx as usize] >> dy);
                boxes[x + left as usize] = !u64::from(hits) << bottom;
            }
        }
        room
    }

    /// The placements from which a hard drop ends on a spot's cells.
    fn dropping_to(&self, goal: Spot) -> Self {
        let mut goals = Self([0; 64]);
        let alike =
            Orientation::ALL.into_iter().skip(goal.orientation as usize).step_by(distinct(goal.piece));
        for orientation in alike {
            let node = Node::of(Spot { orientation, ..goal }.placement());
            let free = self.0[node.column()];
            if free & node.bit() >> 1 == 0 {
                // The carry runs up through the free rows over the node.
                goals.0[node.column()] =
                    free & (free ^ free.wrapping_add(node.bit())) & node.bit().wrapping_neg();
            }
        }
        goals
    }

    #[inline]
    fn has(&self, node: Node) -> bool {
        self.0[node.column()] & node.bit() != 0
    }

    /// Says whether it was there.
    #[inline]
    fn remove(&mut self, node: Node) -> bool {
        let was_there = self.has(node);
        self.0[node.column()] &= !node.bit();
        was_there
    }

    #[inline]
    fn dropped(&self, node: Node) -> Node {
        let blocked = !self.0[node.column()] & (node.bit() - 1);
        Node(node.0 & !0xff | (64 - blocked.leading_zeros()) as u16)
    }

    /// The first of some steps that fits. A piece that cannot turn stays put.
    #[inline]
    fn turned(&self, node: Node, kicks: &[u16; 5]) -> Node {
        if self.has(node.after(kicks[0])) {
            return node.after(kicks[0]);
        }
        let tried = kicks[1..].iter().rev().map(|&kick| node.after(kick));
        tried.fold(node, |later, to| select_unpredictable(self.has(to), to, later))
    }
}

/// A placement that a search has come to, with the index of the one before it and the key between them.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Visit {
    node: Node,
    before: u16,
    input: Input,
}

fn search(room: &Room, from: Placement, goals: &Room, down: Input, keys: &mut Vec<Input>) -> bool {
    let (start, mut unseen) = (Node::of(from), room.clone());
    unseen.remove(start);
    let mut visits = Vec::with_capacity(256);
    visits.push(Visit { node: start, before: 0, input: Input::HardDrop });
    if goals.has(start) {
        trace_back(&visits, keys);
        return true;
    }
    let mut next = 0;
    while let Some(&Visit { node, .. }) = visits.get(next) {
        let [clockwise, anticlockwise] = &KICKS[from.piece as usize][node.column() / 16];
        let steps = [
            (node.after(Node::step(0, -1, 0)), Input::Left),
            (node.after(Node::step(0, 1, 0)), Input::Right),
            (room.turned(node, clockwise), Input::Cw),
            (room.turned(node, anticlockwise), Input::Ccw),
            (
                if down == Input::HardDrop { room.dropped(node) } else { node.after(Node::step(0, 0, -1)) },
                down,
            ),
        ];
        for (node, input) in steps {
            // Pushing every visit and cutting off the old ones takes no branch, which the processor could not guess.
            let count = visits.len() + usize::from(unseen.remove(node));
            visits.push(Visit { node, before: next as u16, input });
            if goals.has(node) {
                trace_back(&visits, keys);
                return true;
            }
            visits.truncate(count);
        }
        next += 1;
    }
    false
}

/// Adds the keys that led to the last of some visits, and a hard drop.
fn trace_back(visits: &[Visit], keys: &mut Vec<Input>) {
    let (start, mut last) = (keys.len(), visits.len() - 1);
    keys.push(Input::HardDrop);
    while last != 0 {
        let Visit { node, before, input } = visits[last];
        last = before.into();
        keys.extend(if input == Input::HardDrop {
            std::iter::repeat_n(Input::SoftDrop, visits[last].node.row().abs_diff(node.row()).into())
        } else {
            std::iter::repeat_n(input, 1)
        });
    }
    keys[start..].reverse();
}
