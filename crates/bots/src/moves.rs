//! Move generation for callers outside the crate.

use bottomwell_core::{Board, Piece, Placement};
use fearless_simd::Simd;

use crate::{Vectors, field::Field, flood::Landings, shapes::Spot, vectors::at_level};

/// Every placement, distinct by its cells, that a piece can reach from its spawn and lock in without
/// a lock-out. Half turns are not used. [`keys_to`](crate::keys_to) gives the keys for one.
pub fn placements(board: &Board, piece: Piece) -> Vec<Placement> {
    let spots = at_level!(Vectors::detect(), simd => Landings::of(simd, &Field::of(simd, board), piece, board.height()).all());
    spots.map(Spot::placement).collect()
}

/// Counts the ways to place every piece of a queue in turn, with no hold. Full rows clear.
///
/// ```
/// use bottomwell_core::{Board, Piece};
///
/// let board = Board::from_text(24, "")?;
/// assert_eq!(bottomwell_bots::perft(&board, &[Piece::I, Piece::O, Piece::L]), 5_266);
/// # Ok::<(), bottomwell_core::Invalid>(())
/// ```
pub fn perft(board: &Board, queue: &[Piece]) -> u64 {
    perft_with(Vectors::detect(), board, queue)
}

/// [`perft`] at a given level of vector instructions.
pub fn perft_with(vectors: Vectors, board: &Board, queue: &[Piece]) -> u64 {
    at_level!(vectors, simd => count(simd, &Field::of(simd, board), queue, board.height()))
}

fn count<S: Simd>(simd: S, field: &Field, queue: &[Piece], ceiling: u8) -> u64 {
    simd.vectorize(
        #[inline(always)]
        || {
            let [piece, rest @ ..] = queue else { return 1 };
            let mut total = 0;
            for spot in Landings::of(simd, field, *piece, ceiling).all() {
                let mut next = *field;
                next.place(simd, spot);
                total += match rest {
                    [last] => Landings::of(simd, &next, *last, ceiling).count().into(),
                    _ => count(simd, &next, rest, ceiling),
                };
            }
            total
        },
    )
}
