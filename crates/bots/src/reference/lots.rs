//! Which move a wavering player draws.

use bottomwell_core::{Noise, Piece};
use fearless_simd::{Simd, i32x8, prelude::*};

use super::{plain_game, ragged};
use crate::{
    Profile, Vectors, View, Weights,
    field::Field,
    lots::{Lanes, OneByOne, odds},
    outlook::{Outlook, Prices},
    vectors::at_level,
    waver::Waver,
    {expand::Reach, search::Search},
};

#[test]
fn the_odds_in_lanes_are_the_plain_odds_either_side_of_each_step() {
    for halving in (1..200u32).chain([3350, 10_350, 65_521, 65_533, 65_535]) {
        let waver = Waver::new(halving, 0, 0);
        let steps = (1..=520).flat_map(|step| [0, 1].map(|less| (step * halving).div_ceil(64) - less));
        for shortfall in steps.chain([1 << 24, 19_000_000]) {
            for vectors in Vectors::available() {
                let in_lanes =
                    at_level!(vectors, simd => odds(i32x8::splat(simd, shortfall as i32), halving)[0]);
                assert_eq!(in_lanes, waver.odds(shortfall), "{shortfall} short of {halving}");
            }
        }
    }
}

#[test]
fn lanes_draw_the_move_that_taking_them_one_by_one_does() {
    // With one weight alone, scores tie often.
    let all_weights = [Profile::default().weights, Weights { holes: -3000, ..Weights::default() }];
    let (mut drawn_last, mut tucks) = (0, 0);
    for seed in 0..140 {
        let game = plain_game(&ragged(seed, 5), Piece::ALL[seed as usize % 7]);
        let view = View::of(&game).unwrap();
        let weights = &all_weights[seed as usize % 2];
        let outlook = Outlook { view: &view, weights, prices: &Prices::of(&view), wall: None, called_for: 1 };
        let reach = Reach { hold: true, tucks: true, lookahead: 0, beam: 1 };
        let mut noise = Noise::new(seed, 0);
        for (vectors, round) in Vectors::available().into_iter().cycle().zip(0..48) {
            let [halving, hold_cost, seal_cost, whim] = noise.rolls(round, [4, 4, 4, 1 << 16]);
            let cost = |roll: u32| [0, 3000, 11_800, 1_000_000][roll as usize];
            let waver =
                Waver::new([1, 700, 3350, 65_535][halving as usize], cost(hold_cost), cost(seal_cost));
            let drawn = at_level!(vectors, simd => {
                let (mut search, field) = (Search::default(), Field::of(simd, view.board()));
                search.run(simd, &outlook, reach);
                let fast = search.keyed(simd).map(|moves| waver.choose_from(simd, Lanes::new(waver, &moves), &field, whim));
                fast.map(|fast| [fast, waver.choose_from(simd, OneByOne::new(simd, waver, &mut search), &field, whim)])
            });
            let Some(drawn) = drawn else { continue };
            let [fast, plain] =
                drawn.map(|it| it.map(|(rank, it)| (rank, it.spot, it.tucked, it.score)).unwrap());
            assert_eq!(fast, plain, "{waver:?} on {:?}", view.board());
            drawn_last += usize::from(plain.0 == 23);
            tucks += usize::from(plain.2);
        }
    }
    assert!(drawn_last > 20 && tucks > 200, "{drawn_last} of the last rank, and {tucks} tucks");
}
