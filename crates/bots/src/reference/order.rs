//! The order in which moves are drawn, which decides between those that score alike.

use std::cmp::Reverse;

use bottomwell_core::{Noise, Piece};
use fearless_simd::Simd;

use crate::{
    Vectors,
    pool::{Pool, Source},
    shapes::{DROP_SPOTS, drop_count},
    vectors::at_level,
};

/// Two pieces' drops, each as which piece and which slot, in the order that breaks ties.
fn plain_precedence(pieces: [Piece; 2]) -> Vec<(usize, usize)> {
    let count = |nth: usize| drop_count(pieces[nth]);
    let in_sixteens = |nth: usize| if pieces[nth] == Piece::O { 9 } else { count(nth) / 16 * 16 };
    let later_first = if pieces[1] as u8 > pieces[0] as u8 { [1, 0] } else { [0, 1] };
    let first = [0, 1].map(|nth| (nth, 0..in_sixteens(nth)));
    let rest = later_first.map(|nth| (nth, in_sixteens(nth)..count(nth)));
    first.into_iter().chain(rest).flat_map(|(nth, slots)| slots.map(move |slot| (nth, slot))).collect()
}

#[test]
fn moves_are_drawn_as_a_stable_sort_would_have_them_however_far_apart_their_scores() {
    let pairs = Piece::ALL.into_iter().flat_map(|dealt| Piece::ALL.map(|held| [dealt, held]));
    for (pieces, seed) in pairs.filter(|[dealt, held]| dealt != held).zip(0..) {
        // Scores tie often, and lie either side of each distance that a key can span. 0 is no move.
        let mut noise = Noise::new(seed, 0);
        let mut plain = Vec::new();
        for parent in 0..2 {
            for (nth, slot) in plain_precedence(pieces) {
                let [far, near, ..] = noise.rolls(plain.len() as u64, [5, 4, 1, 1]);
                plain.push((parent, nth, slot, ([0, 1, 2, 3, 255][far as usize] << 24) + near));
            }
        }
        let mut sorted = plain.clone();
        sorted.retain(|&(.., score)| score != 0);
        sorted.sort_by_key(|&(.., score)| Reverse(score));
        let sorted = sorted.into_iter();
        let sorted: Vec<_> = sorted
            .map(|(parent, nth, slot, score)| (parent, DROP_SPOTS[pieces[nth] as usize][slot], score))
            .collect();

        for vectors in Vectors::available() {
            let drawn: Vec<_> = at_level!(vectors, simd => {
                let mut pool = Pool::default();
                for parent in 0..2 {
                    pool.add_drops(simd, Source { parent, dealt: Some(pieces[0]) }, pieces.map(Some), |from| {
                        for &(_, nth, slot, score) in plain.iter().filter(|it| it.0 == parent) {
                            from.drops[nth].scores[slot] = score;
                        }
                    });
                }
                std::iter::from_fn(|| pool.pop(simd)).map(|it| (it.source.parent, it.spot, it.score)).collect()
            });
            assert_eq!(drawn, sorted, "{pieces:?} with {}", vectors.name());
        }
    }
}
