//! The order in which moves are drawn, which decides between those that score alike.

use std::cmp::Reverse;

use bottomwell_core::{Noise, Orientation, Piece};
use fearless_simd::Simd;

use crate::{
    Vectors,
    drops::Drops,
    layout::Layout,
    pool::{Pool, Source},
    shapes::Spot,
    vectors::at_level,
};

#[test]
fn ties_go_to_whole_sixteens_and_then_to_the_rest_of_the_later_piece() {
    let runs = |dealt, held| {
        let spots = &Layout::of(dealt, held).spots;
        spots.chunk_by(|a, b| a.piece == b.piece).map(|run| (run[0].piece, run.len())).collect::<Vec<_>>()
    };
    use Piece::*;
    assert_eq!(runs(T, T), [(T, 34)]);
    assert_eq!(runs(L, S), [(L, 32), (S, 16), (L, 2), (S, 1)]);
    assert_eq!(runs(I, J), [(I, 16), (J, 34), (I, 1)]);
    assert_eq!(runs(O, Z), [(O, 9), (Z, 17)]);
    assert!(Layout::of(T, T).spots.is_sorted_by_key(|spot| (spot.orientation as u8, spot.x)));
}

#[test]
fn moves_are_drawn_as_a_stable_sort_would_have_them() {
    let pairs = Piece::ALL.into_iter().flat_map(|dealt| Piece::ALL.map(|held| (dealt, held)));
    for ((dealt, held), seed) in pairs.zip(0..) {
        // Scores tie often, and 0 is no move. Some positions have more tucks than one sheet holds.
        let (layout, mut noise) = (Layout::of(dealt, held), Noise::new(seed, 0));
        let tuck = |y| Spot { piece: held, orientation: Orientation::Spawn, x: 0, y };
        let mut plain = Vec::new();
        for parent in 0..2 {
            for spot in layout.spots.iter().copied().chain((1..seed as u8 % 30).map(tuck)) {
                let [far, near, ..] = noise.rolls(plain.len() as u64, [4, 4, 1, 1]);
                plain.push((parent, spot, ([0, 1, 128, 255][far as usize] << 24) + near));
            }
        }
        let mut sorted = plain.clone();
        sorted.retain(|&(.., score)| score != 0);
        sorted.sort_by_key(|&(.., score)| Reverse(score));

        for vectors in Vectors::available() {
            let drawn: Vec<_> = at_level!(vectors, simd => {
                let mut pool = Pool::default();
                for of_parent in plain.chunk_by(|a, b| a.0 == b.0) {
                    let (drops, tucks) = of_parent.split_at(layout.spots.len());
                    pool.add_drops(simd, Source { parent: drops[0].0, dealt: Some(dealt) }, layout, |sheet| {
                        sheet.drops = Drops::NONE;
                        sheet.drops.scores.iter_mut().zip(drops).for_each(|(score, drop)| *score = drop.2);
                    });
                    tucks.iter().for_each(|&(_, spot, score)| pool.add_tuck(spot, score));
                }
                std::iter::from_fn(|| pool.pop(simd)).map(|it| (it.source.parent, it.spot, it.score)).collect()
            });
            assert_eq!(drawn, sorted, "{dealt} and {held} with {}", vectors.name());
        }
    }
}
