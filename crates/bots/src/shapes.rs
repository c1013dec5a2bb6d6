//! Tables of the pieces in the bots' terms, all worked out from the core's cells and kicks.

use bottomwell_core::{Orientation, Piece, Placement, Turn};

/// A piece in one orientation, cut to its bounding box.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) cells: [(i8, i8); 4],
    /// As [columns](crate::columns), with the piece on the floor.
    pub(crate) columns: [u32; 4],
    /// Where the bounding box lies in the piece's box.
    pub(crate) corner: (i8, i8),
    pub(crate) width: u8,
    pub(crate) height: u8,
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

    /// The row over its highest cell.
    #[inline(always)]
    pub(crate) fn top(self) -> u8 {
        self.y + self.shape().height
    }

    /// The height of its middle, in half rows.
    #[inline(always)]
    pub(crate) fn landing_height(self) -> i32 {
        2 * i32::from(self.y) + i32::from(self.shape().height)
    }
}
