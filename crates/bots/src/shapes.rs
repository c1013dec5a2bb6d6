//! Tables of the pieces in the bots' terms, all worked out from the core's cells and kicks.

use bottomwell_core::{Board, Orientation, Piece, Placement, Turn};

/// Room for the straight drops of a piece, in whole vectors.
pub(crate) const DROP_SLOTS: usize = 40;

/// A piece in one orientation, cut to its bounding box.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) cells: [(i8, i8); 4],
    /// As [`Field`](crate::field::Field) columns, with the piece on the floor.
    pub(crate) columns: [u32; 4],
    /// Where the bounding box lies in the piece's box.
    pub(crate) corner: (i8, i8),
    pub(crate) width: u8,
    pub(crate) height: u8,
}

impl Shape {
    /// The row of its lowest cell in one of its columns.
    #[inline(always)]
    pub(crate) const fn bottom(&self, column: isize) -> i16 {
        self.columns[column as usize].leading_zeros() as i16
    }

    /// The row above its highest cell there.
    #[inline(always)]
    pub(crate) const fn top(&self, column: isize) -> i16 {
        32 - self.columns[column as usize].trailing_zeros() as i16
    }

    #[inline(always)]
    pub(crate) const fn cells_in(&self, column: isize) -> i16 {
        self.top(column) - self.bottom(column)
    }

    /// The first and the last of its columns in one of its rows.
    #[inline(always)]
    pub(crate) const fn ends(&self, row: u32) -> (isize, isize) {
        let [a, b, c, d] = self.columns;
        let cells = a << row >> 31 | b << row >> 31 << 1 | c << row >> 31 << 2 | d << row >> 31 << 3;
        (cells.trailing_zeros() as isize, cells.ilog2() as isize)
    }

    /// Whether a column is one of its own, and no lower than another of its own beside it.
    #[inline(always)]
    pub(crate) const fn is_no_well(&self, column: isize) -> bool {
        let (at, width) = (column, self.width as isize);
        0 <= at
            && at < width
            && (at > 0 && self.top(at - 1) <= self.top(at)
                || at + 1 < width && self.top(at + 1) <= self.top(at))
    }
}

const fn shape(piece: Piece, orientation: Orientation) -> Shape {
    let mut shape =
        Shape { cells: piece.cells(orientation), columns: [0; 4], corner: (3, 3), width: 0, height: 0 };
    let mut i = 0;
    while i < 4 {
        let ((x, y), (left, bottom)) = (shape.cells[i], shape.corner);
        shape.corner = (if x < left { x } else { left }, if y < bottom { y } else { bottom });
        i += 1;
    }
    while i > 0 {
        i -= 1;
        let (x, y) = (shape.cells[i].0 - shape.corner.0, shape.cells[i].1 - shape.corner.1);
        shape.cells[i] = (x, y);
        shape.columns[x as usize] |= 1 << 31 >> y;
        shape.width = if shape.width > x as u8 { shape.width } else { x as u8 + 1 };
        shape.height = if shape.height > y as u8 { shape.height } else { y as u8 + 1 };
    }
    shape
}

pub(crate) static SHAPES: [[Shape; 4]; 7] = {
    let mut table = [[shape(Piece::I, Orientation::Spawn); 4]; 7];
    let mut i = 0;
    while i < 28 {
        table[i / 4][i % 4] = shape(Piece::ALL[i / 4], Orientation::ALL[i % 4]);
        i += 1;
    }
    table
};

/// How many of a piece's orientations cover different cells.
pub(crate) const fn distinct(piece: Piece) -> usize {
    match piece {
        Piece::O => 1,
        Piece::I | Piece::S | Piece::Z => 2,
        Piece::T | Piece::J | Piece::L => 4,
    }
}

/// How one test of a quarter turn moves the bounding box.
pub(crate) const fn kick(piece: usize, from: usize, to: usize, test: usize) -> (i8, i8) {
    let turn = if to == (from + 1) % 4 { Turn::Clockwise } else { Turn::Anticlockwise };
    let kicks = Piece::ALL[piece].kicks(Orientation::ALL[from], turn);
    let ((x, y), old, new) =
        (kicks[test % kicks.len()], SHAPES[piece][from].corner, SHAPES[piece][to].corner);
    (x + new.0 - old.0, y + new.1 - old.1)
}

/// A placement by the lower left corner of its bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) piece: Piece,
    pub(crate) orientation: Orientation,
    pub(crate) x: u8,
    pub(crate) y: u8,
}

impl Spot {
    #[inline(always)]
    pub(crate) const fn shape(self) -> &'static Shape {
        &SHAPES[self.piece as usize][self.orientation as usize]
    }

    #[inline]
    pub(crate) fn placement(self) -> Placement {
        let (left, bottom) = self.shape().corner;
        Placement {
            piece: self.piece,
            orientation: self.orientation,
            x: self.x as i8 - left,
            y: self.y as i8 - bottom,
        }
    }

    /// The spot of a placement that fits. Two placements cover the same cells if their spots are equal.
    #[inline]
    pub(crate) fn of(at: Placement) -> Self {
        let (left, bottom) = SHAPES[at.piece as usize][at.orientation as usize].corner;
        let orientation = Orientation::ALL[at.orientation as usize & (distinct(at.piece) - 1)];
        Self { piece: at.piece, orientation, x: (at.x + left) as u8, y: (at.y + bottom) as u8 }
    }

    /// The height of its middle, in half rows.
    #[inline(always)]
    pub(crate) fn landing_height(self) -> i32 {
        2 * i32::from(self.y) + i32::from(self.shape().height)
    }
}

/// How many straight drops a piece has.
#[inline(always)]
pub(crate) const fn drop_count(piece: Piece) -> usize {
    const COUNTS: &[u8; 7] = &[17, 9, 34, 17, 17, 34, 34];
    COUNTS[piece as usize] as usize
}

/// Every straight drop of each piece, as if it lay on the floor: orientation by orientation, and from
/// left to right.
pub(crate) static DROP_SPOTS: [[Spot; DROP_SLOTS]; 7] = {
    const NO_SPOT: Spot = Spot { piece: Piece::I, orientation: Orientation::Spawn, x: 0, y: 0 };
    let mut spots = [[NO_SPOT; DROP_SLOTS]; 7];
    let mut p = 0;
    while p < 7 {
        let (piece, mut i, mut slot) = (Piece::ALL[p], 0, 0);
        while i < distinct(piece) * Board::WIDTH {
            let spot = Spot {
                piece,
                orientation: Orientation::ALL[i / Board::WIDTH],
                x: (i % Board::WIDTH) as u8,
                y: 0,
            };
            if (spot.x + spot.shape().width) as usize <= Board::WIDTH {
                spots[p][slot] = spot;
                slot += 1;
            }
            i += 1;
        }
        assert!(slot == drop_count(piece));
        p += 1;
    }
    spots
};
