//! The keys that take a piece to a placement.

use bottomwell_core::{Board, Input, Orientation, Placement};

use crate::shapes::Spot;

/// The keys that bring a piece from `from` to the cells of `to` and lock it there, if no time passes
/// between them. The last is a hard drop.
pub fn keys_to(board: &Board, from: Placement, to: Placement) -> Option<Vec<Input>> {
    let mut keys = Vec::new();
    (board.fits(from) && board.fits(to) && searched(board, from, Spot::of(to), &mut keys)).then_some(keys)
}

/// Turn, slide and drop, without looking at what is in the way.
#[inline]
pub(crate) fn straight(from: Placement, to: Placement, keys: &mut Vec<Input>) {
    match Orientation::ALL[(to.orientation as usize + 4 - from.orientation as usize) % 4] {
        Orientation::Spawn => {}
        Orientation::Right => keys.push(Input::Cw),
        Orientation::Reverse => keys.push(Input::Flip),
        Orientation::Left => keys.push(Input::Ccw),
    }
    let slide = if to.x < from.x { Input::Left } else { Input::Right };
    keys.extend(std::iter::repeat_n(slide, to.x.abs_diff(from.x).into()));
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
    use Input::{Ccw, Cw, HardDrop, Left, Right, SoftDrop};
    [HardDrop, SoftDrop].into_iter().any(|down| search(board, from, goal, [Left, Right, Cw, Ccw, down], keys))
}

fn search(board: &Board, from: Placement, goal: Spot, moves: [Input; 5], keys: &mut Vec<Input>) -> bool {
    // Boxes lie from two cells outside the board; each array entry holds a column of them.
    let mut seen = [[0u64; 16]; 4];
    let mut is_new = |at: Placement| {
        let (column, bit) =
            (&mut seen[at.orientation as usize][(at.x + 2) as usize], 1u64.unbounded_shl((at.y + 2) as u32));
        std::mem::replace(column, *column | bit) & bit != bit
    };
    is_new(from);
    let mut found = Vec::with_capacity(128);
    found.push((from, 0, Input::HardDrop));
    let mut next = 0;
    while let Some(&(at, ..)) = found.get(next) {
        let here = Spot::of(at);
        if (here.orientation, here.x) == (goal.orientation, goal.x) && Spot::of(board.dropped(at)) == goal {
            let start = keys.len();
            keys.push(Input::HardDrop);
            while next != 0 {
                let (to, parent, input) = found[next];
                let rows = found[parent].0.y.abs_diff(to.y).into();
                keys.extend(if input == Input::HardDrop {
                    std::iter::repeat_n(Input::SoftDrop, rows)
                } else {
                    std::iter::repeat_n(input, 1)
                });
                next = parent;
            }
            keys[start..].reverse();
            return true;
        }
        found.extend(
            moves
                .into_iter()
                .filter_map(|input| Some((step(board, at, input).filter(|&to| is_new(to))?, next, input))),
        );
        next += 1;
    }
    false
}
