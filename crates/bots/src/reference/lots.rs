//! Which move a wavering player draws.

use bottomwell_core::{Noise, Piece};
use fearless_simd::{Simd, prelude::*, u16x16};

use super::{plain_game, ragged};
use crate::{
    Profile, Vectors, View, Weights,
    columns::Columns,
    lots::{Lanes, OneByOne, quarter_odds},
    outlook::{Outlook, Position, Prices},
    placements,
    shapes::Spot,
    trials::Trials,
    vectors::at_level,
    waver::Waver,
    {expand::Reach, search::Search},
};

#[test]
fn the_odds_in_lanes_are_the_plain_odds_either_side_of_each_step() {
    for halving in (65..200u32).chain([3350, 4096, 8189, 8191]) {
        let waver = Waver { halving, hold_cost: 0, seal_cost: 0 };
        assert!(waver.fits_lanes());
        let steps = (1..=512).flat_map(|step| [0, 1].map(|less| (step * halving).div_ceil(64) - less));
        for shortfall in steps.chain([0, 65_535]) {
            for vectors in Vectors::available() {
                let quarter = at_level!(vectors, simd => quarter_odds(u16x16::splat(simd, shortfall as u16), halving as u16)[0]);
                assert_eq!(4 * u32::from(quarter), waver.odds(shortfall), "{shortfall} short of {halving}");
            }
        }
    }
}

#[test]
fn low_lanes_see_the_seals_that_tall_ones_do() {
    let mut counts = [0; 2];
    for seed in 0..70 {
        let game = plain_game(&ragged(seed, 16), Piece::ALL[seed as usize % 7]);
        let (view, weights) = (View::of(&game).unwrap(), Weights::default());
        let outlook =
            Outlook { view: &view, weights: &weights, prices: &Prices::of(&view), wall: None, called_for: 1 };
        for (at, vectors) in placements(view.board(), view.piece().piece)
            .into_iter()
            .zip(Vectors::available().into_iter().cycle())
        {
            let [fast, tall] = at_level!(vectors, simd => {
                let (position, spot) = (Position::of(simd, &view), Spot::of(at));
                [Trials::new(simd, &outlook, &position).seals(spot), position.field.vector(simd).is_sealed_by(spot)]
            });
            assert_eq!(fast, tall, "{at:?} on {:?}", view.board());
            counts[usize::from(tall)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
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
            let cost = |roll: u32| [0, 3000, 11_800, 19_000][roll as usize];
            let halving = [65, 700, 3350, 6000][halving as usize];
            let waver = Waver { halving, hold_cost: cost(hold_cost), seal_cost: cost(seal_cost) };
            let drawn = at_level!(vectors, simd => {
                let (mut search, position) = (Search::default(), Position::of(simd, &view));
                let mut root = Trials::new(simd, &outlook, &position);
                search.run(&mut root, reach);
                let sheet = search.only_sheet().filter(|_| waver.fits_lanes());
                let fast = sheet.map(|sheet| waver.choose_from(Lanes::new(simd, waver, sheet), &root, whim));
                fast.map(|fast| [fast, waver.choose_from(OneByOne::new(simd, waver, &mut search), &root, whim)])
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
