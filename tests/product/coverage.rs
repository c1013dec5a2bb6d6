//! Are the intervals honest? Real games are the population, whose values are known exactly, and
//! samples are drawn from it over and over.

use std::{collections::HashMap, sync::LazyLock};

use bottomwell_core::Noise;
use bottomwell_lab::stats::{Counts, Estimate, Fate, Incidence, PairedPercentile, Sums, holm};
use bottomwell_results::Relation;

use crate::harness::*;

const SAMPLES: u32 = 1000;
const GAMES: u32 = 200;

struct Game {
    row: Row,
    at_wall: Option<(u64, Fate)>,
}

/// Pairs of games on one seed, the second with a harder wall.
static POPULATION: LazyLock<Vec<[Game; 2]>> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.ok("sweep --games 4000 --vary walls.sinkhole.hp=12,16");
    let [easy, hard] = ["walls.sinkhole.hp=12", "walls.sinkhole.hp=16"].map(|variant| {
        let meeting = |row: &Row| {
            let fate = HashMap::from([
                ("broken", Fate::Broken),
                ("topped_out", Fate::ToppedOut),
                ("ran_out", Fate::RanOut),
            ]);
            (row.text("seed").to_owned(), (row.number("clear_ms") as u64, fate[row.text("outcome")]))
        };
        let walls: HashMap<_, _> =
            desk.rows("out/walls.csv", &[variant, "wall=sinkhole"]).iter().map(meeting).collect();
        desk.rows("out/games.csv", &[variant])
            .into_iter()
            .map(move |row| Game { at_wall: walls.get(row.text("seed")).copied(), row })
    });
    easy.zip(hard).map(<[Game; 2]>::from).collect()
});

fn sample<T: Copy>(population: &[T], nth: u32, size: u32) -> Vec<T> {
    let mut noise = Noise::new(nth.into(), 0);
    (0..size).map(|i| population[noise.rolls(i.into(), [population.len() as u32; 4])[0] as usize]).collect()
}

/// 1,000 samples put a true 95% within 93.5% and 96.5%; methods for counts may err on the safe side.
#[track_caller]
fn assert_covers<T: Copy>(unit: impl Fn(&[Game; 2]) -> T, estimate: impl Fn(&[T]) -> Estimate) {
    let population: Vec<_> = POPULATION.iter().map(unit).collect();
    let truth = estimate(&population).value;
    let covers = |&nth: &u32| {
        let found = estimate(&sample(&population, nth, GAMES));
        found.low <= truth && truth <= found.high
    };
    let share = (0..SAMPLES).filter(covers).count() as f64 / f64::from(SAMPLES);
    println!("{truth} is covered by {share}");
    assert!((0.925..=0.975).contains(&share), "{truth} is covered by {share} of intervals");
}

fn sums(units: &[[[f64; 2]; 2]]) -> Sums {
    let mut sums = Sums::default();
    units.iter().for_each(|&[own, partner]| sums.add(own, partner));
    sums
}

fn mean_of(column: &str) -> impl Fn(&[Game; 2]) -> [[f64; 2]; 2] {
    move |pair| pair.each_ref().map(|game| [game.row.number(column), 1.0])
}

fn breaks(pair: &[Game; 2]) -> [[f64; 2]; 2] {
    pair.each_ref().map(|game| [game.at_wall.is_some_and(|met| met.1 == Fate::Broken).into(), 1.0])
}

#[test]
fn means_and_rates() {
    assert_covers(mean_of("money"), |units| sums(units).estimate(false));
    assert_covers(breaks, |units| sums(units).estimate(true));
    assert_covers(
        |pair| pair.each_ref().map(|game| ["ore", "lines"].map(|it| game.row.number(it))),
        |units| sums(units).estimate(false),
    );
}

#[test]
fn paired_differences_and_ratios() {
    assert_covers(mean_of("money"), |units| sums(units).difference(false).0);
    assert_covers(breaks, |units| sums(units).difference(true).0);
    assert_covers(mean_of("money"), |units| sums(units).ratio(false));
}

#[test]
fn medians() {
    let percentile = |values: &[u64]| {
        let mut counts = Counts::default();
        values.iter().for_each(|&value| counts.add(value));
        counts.percentile_estimate(50)
    };
    assert_covers(|pair| pair[0].row.number("score") as u64, percentile);

    // As a campaign, each meeting is there three times over, which must not narrow the interval.
    for copies in [1, 3] {
        let median = |meetings: &[Option<(u64, Fate)>]| {
            let mut incidence = Incidence::default();
            for (campaign, &(time, fate)) in (0..).zip(meetings.iter().flatten()) {
                (0..copies).for_each(|_| incidence.add(time, fate, (copies > 1).then_some(campaign)));
            }
            incidence.median()
        };
        assert_covers(|pair| pair[0].at_wall, median);
    }
}

/// The interval must cover often enough, and be narrower than if the sides were independent.
#[test]
fn paired_differences_of_medians() {
    let population: Vec<_> =
        POPULATION.iter().map(|pair| pair.each_ref().map(|game| game.row.number("score"))).collect();
    let medians = |pairs: &[[f64; 2]]| {
        [0, 1].map(|side| {
            let mut counts = Counts::default();
            pairs.iter().for_each(|pair| counts.add(pair[side] as u64));
            counts.percentile_estimate(50)
        })
    };
    let truth = medians(&population)[0].value - medians(&population)[1].value;
    let (mut covered, mut widths) = (0, [0.0; 2]);
    for nth in 0..200 {
        let (pairs, mut paired) = (sample(&population, nth, 60), PairedPercentile::default());
        pairs.iter().for_each(|&[own, other]| paired.add([&[(own, Fate::Broken)], &[(other, Fate::Broken)]]));
        let found = [paired, PairedPercentile::default()]
            .map(|it| it.estimate(50, medians(&pairs), Relation::Difference, 1.0));
        covered += u32::from(found[0].low <= truth && truth <= found[0].high);
        widths = [0, 1].map(|it| widths[it] + found[it].high - found[it].low);
    }
    println!("{truth} is covered by {covered} of 200, with widths {widths:?}");
    assert!(covered >= 184 && widths[0] < 0.5 * widths[1], "{covered} of 200, {widths:?}");
}

#[test]
fn among_a_hundred_comparisons_that_cannot_matter_one_is_rarely_marked() {
    let columns = ["money", "lines", "ore", "coins", "depth"];
    let population: Vec<_> = POPULATION.iter().map(|pair| columns.map(|it| pair[0].row.number(it))).collect();
    let p_values = |nth: u32| {
        let baseline = sample(&population, 21 * nth, 100);
        let variant = |variant: u32| {
            let games = sample(&population, 21 * nth + variant, 100);
            let p = |i: usize| {
                sums(
                    &games.iter().zip(&baseline).map(|(a, b)| [[a[i], 1.0], [b[i], 1.0]]).collect::<Vec<_>>(),
                )
                .difference(false)
                .1
            };
            [0, 1, 2, 3, 4].map(p)
        };
        (1..=20).flat_map(variant).collect::<Vec<_>>()
    };
    let all: Vec<_> = (0..200).map(p_values).collect();
    let uncorrected = all.iter().filter(|p| p.iter().any(|&p| p < 0.05)).count();
    let corrected = all.iter().filter(|p| holm(p).contains(&true)).count();
    println!("of 200 experiments, {uncorrected} cry wolf without the correction and {corrected} with it");
    assert!(uncorrected > 120 && corrected <= 16, "{uncorrected} and {corrected} of 200");
}
