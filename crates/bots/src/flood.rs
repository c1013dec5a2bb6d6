//! Every place where a piece can come to rest, by flood fill over bitboards.
//!
//! A set of positions is one vector for each orientation: lane `x`, bit `31 - y` stands for the
//! bounding box's corner at (x, y). Positions above row 31 are not explored.

use bottomwell_core::{Board, Orientation, Piece, Placement};
use fearless_simd::{Simd, prelude::*, u32x16};

use crate::{
    field::Field,
    shapes::{SHAPES, Spot, distinct, kick},
};

type Positions<S> = [u32x16<S>; 4];

/// The resting places of a piece, distinct by their cells, that lie wholly inside the board.
pub(crate) struct Landings<S: Simd> {
    piece: Piece,
    all: Positions<S>,
    /// Those under an overhang, which a straight drop cannot reach.
    tucked: Positions<S>,
}

impl<S: Simd> Landings<S> {
    /// Floods from the spawn position of a board with `ceiling` rows, without half turns.
    #[inline(always)]
    pub(crate) fn of(simd: S, field: &Field, piece: Piece, ceiling: u8) -> Self {
        match piece {
            Piece::I => Self::flood::<0>(simd, field, ceiling),
            Piece::O => Self::flood::<1>(simd, field, ceiling),
            Piece::T => Self::flood::<2>(simd, field, ceiling),
            Piece::S => Self::flood::<3>(simd, field, ceiling),
            Piece::Z => Self::flood::<4>(simd, field, ceiling),
            Piece::J => Self::flood::<5>(simd, field, ceiling),
            Piece::L => Self::flood::<6>(simd, field, ceiling),
        }
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        let [a, b, c, d] = self.all;
        (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()).reduce_sum()
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> Spots {
        Spots::new(self.piece, self.all)
    }

    #[inline(always)]
    pub(crate) fn tucked(&self) -> Spots {
        Spots::new(self.piece, self.tucked)
    }

    // One copy for each piece: inlining these into every caller takes minutes to compile.
    #[inline(never)]
    fn flood<const P: usize>(simd: S, field: &Field, ceiling: u8) -> Self {
        simd.vectorize(
            #[inline(always)]
            || Self::fill::<P>(simd, field, ceiling),
        )
    }

    #[inline(always)]
    fn fill<const P: usize>(simd: S, field: &Field, ceiling: u8) -> Self {
        let (piece, columns, none) = (Piece::ALL[P], field.vector(simd), u32x16::splat(simd, 0));
        let free = [
            fits::<S, P, 0>(columns),
            fits::<S, P, 1>(columns),
            fits::<S, P, 2>(columns),
            fits::<S, P, 3>(columns),
        ];
        let (mut open, mut rests) = ([none; 4], [none; 4]);
        for o in 0..4 {
            open[o] = free[o] & !(free[o] + 1);
            rests[o] = free[o] & !(free[o] >> 1);
        }

        // With room to turn above the stack, every straight drop is known to be reachable.
        let roomy = ceiling >= 6 && field.is_within(simd, ceiling - 6);
        let mut reached = open;
        if !roomy {
            reached = [spawn(simd, piece, ceiling) & free[0], none, none, none];
            for o in 0..4 {
                let top = ceiling.saturating_sub(SHAPES[P][o].height - 1);
                rests[o] &= !u32::MAX.unbounded_shr(top.into());
            }
        }

        while missing::<S, P>(&rests, &reached) {
            let before = reached;
            for o in 0..4 {
                let slid = reached[o] | (sideways(reached[o], 1) | sideways(reached[o], -1)) & free[o];
                reached[o] = fall(slid | (sideways(slid, 1) | sideways(slid, -1)) & free[o], free[o]);
            }
            if !missing::<S, P>(&rests, &reached) {
                break;
            }
            if distinct(piece) > 1 {
                turn_all::<S, P>(&mut reached, &free);
            }
            let grown = (reached[0] ^ before[0])
                | (reached[1] ^ before[1])
                | (reached[2] ^ before[2])
                | (reached[3] ^ before[3]);
            if grown.simd_eq(0).all_true() {
                break;
            }
        }

        let (mut all, mut tucked) = ([none; 4], [none; 4]);
        for o in 0..distinct(piece) {
            all[o] = rests[o] & same_cells::<S, P>(&reached, o);
            tucked[o] = all[o] & !open[o];
        }
        Self { piece, all, tucked }
    }
}

#[inline(always)]
fn spawn<S: Simd>(simd: S, piece: Piece, ceiling: u8) -> u32x16<S> {
    let mut lanes = [0; 16];
    if ceiling >= 4 {
        let spot = Spot::of(Placement::spawn(piece, ceiling));
        lanes[usize::from(spot.x)] = 1 << 31 >> spot.y;
    }
    u32x16::load_array(simd, lanes)
}

/// Moves positions `dx` columns to the right. What wraps round lands in the lanes of wall.
#[inline(always)]
fn sideways<S: Simd>(positions: u32x16<S>, dx: i8) -> u32x16<S> {
    match dx {
        -3 => positions.rotate_elements_left::<3>(),
        -2 => positions.rotate_elements_left::<2>(),
        -1 => positions.rotate_elements_left::<1>(),
        0 => positions,
        1 => positions.rotate_elements_right::<1>(),
        2 => positions.rotate_elements_right::<2>(),
        3 => positions.rotate_elements_right::<3>(),
        _ => unreachable!("no cell or kick is more than three columns away"),
    }
}

#[inline(always)]
fn moved<S: Simd>(positions: u32x16<S>, (dx, dy): (i8, i8)) -> u32x16<S> {
    let positions = sideways(positions, dx);
    if dy >= 0 { positions >> dy as u32 } else { positions << -dy as u32 }
}

/// Adds every position that lies straight below, by letting a carry run down each free stretch.
#[inline(always)]
fn fall<S: Simd>(reached: u32x16<S>, free: u32x16<S>) -> u32x16<S> {
    reached | ((free + reached) ^ free) & free
}

#[inline(always)]
fn fits<S: Simd, const P: usize, const O: usize>(columns: u32x16<S>) -> u32x16<S> {
    let [a, b, c, d] = const { SHAPES[P][O].cells };
    let outside = const {
        let (mut lanes, mut x) = ([!0; 16], 0);
        while x + SHAPES[P][O].width as usize <= Board::WIDTH {
            lanes[x] = 0;
            x += 1;
        }
        lanes
    };
    let blocked = moved(columns, (-a.0, -a.1)) | moved(columns, (-b.0, -b.1)) | moved(columns, (-c.0, -c.1));
    !(blocked | moved(columns, (-d.0, -d.1)) | u32x16::load_array(columns.simd, outside))
}

#[inline(always)]
fn same_cells<S: Simd, const P: usize>(positions: &Positions<S>, o: usize) -> u32x16<S> {
    if distinct(Piece::ALL[P]) == 2 { positions[o] | positions[o + 2] } else { positions[o] }
}

/// Whether some resting place has not been reached. Once none is, the flood can stop.
#[inline(always)]
fn missing<S: Simd, const P: usize>(rests: &Positions<S>, reached: &Positions<S>) -> bool {
    let mut left = rests[0] & !same_cells::<S, P>(reached, 0);
    for (o, &rests) in rests.iter().enumerate().take(distinct(Piece::ALL[P])).skip(1) {
        left |= rests & !same_cells::<S, P>(reached, o);
    }
    left.simd_ne(0).any_true()
}

#[inline(always)]
fn turn_all<S: Simd, const P: usize>(reached: &mut Positions<S>, free: &Positions<S>) {
    turn::<S, P, 0, 1>(reached, free);
    turn::<S, P, 0, 3>(reached, free);
    turn::<S, P, 1, 2>(reached, free);
    turn::<S, P, 3, 2>(reached, free);
    turn::<S, P, 2, 1>(reached, free);
    turn::<S, P, 2, 3>(reached, free);
    turn::<S, P, 1, 0>(reached, free);
    turn::<S, P, 3, 0>(reached, free);
}

#[inline(always)]
fn turn<S: Simd, const P: usize, const FROM: usize, const TO: usize>(
    reached: &mut Positions<S>,
    free: &Positions<S>,
) {
    let (mut waiting, mut arrived) = (reached[FROM], reached[TO]);
    macro_rules! test {
        ($($test:literal)*) => {$(
            let (dx, dy) = const { kick(P, FROM, TO, $test) };
            arrived |= moved(waiting, (dx, dy));
            // Above row 31 counts as fitting, and below the floor as blocked.
            waiting &= if dy > 0 { moved(!free[TO], (-dx, -dy)) } else { !moved(free[TO], (-dx, -dy)) };
        )*};
    }
    test!(0 1 2 3 4);
    let _ = waiting;
    reached[TO] = arrived & free[TO];
}

/// The spots in a set of positions.
pub(crate) struct Spots {
    piece: Piece,
    rows: [[u32; 16]; 4],
    /// Bit `16 * orientation + x` is set for each lane that is not yet empty.
    lanes: u64,
}

impl Spots {
    #[inline(always)]
    fn new<S: Simd>(piece: Piece, positions: Positions<S>) -> Self {
        let mut spots = Self { piece, rows: [[0; 16]; 4], lanes: 0 };
        for (o, rows) in positions.into_iter().enumerate() {
            spots.rows[o] = rows.to_array();
            spots.lanes |= rows.simd_ne(0).to_bitmask() << (16 * o);
        }
        spots
    }
}

impl Iterator for Spots {
    type Item = Spot;

    #[inline(always)]
    fn next(&mut self) -> Option<Spot> {
        let lane = (self.lanes != 0).then(|| self.lanes.trailing_zeros() as usize)?;
        let rows = &mut self.rows[lane / 16][lane % 16];
        let y = 31 - rows.trailing_zeros() as u8;
        *rows &= *rows - 1;
        self.lanes ^= u64::from(*rows == 0) << lane;
        Some(Spot { piece: self.piece, orientation: Orientation::ALL[lane / 16], x: (lane % 16) as u8, y })
    }
}
