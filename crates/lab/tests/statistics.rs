//! The statistics against published and hand-worked examples.

use bottomwell_lab::stats::{Counts, Estimate, Fate, Incidence, NEVER, Sums, holm, t_95};

#[track_caller]
fn assert_near(estimate: Estimate, expected: [f64; 3]) {
    let found = [estimate.value, estimate.low, estimate.high];
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 6e-5), "{found:?} is not {expected:?}");
}

fn sums(units: impl IntoIterator<Item = ([f64; 2], [f64; 2])>) -> Sums {
    let mut sums = Sums::default();
    units.into_iter().for_each(|(own, partner)| sums.add(own, partner));
    sums
}

fn incidence(meetings: impl IntoIterator<Item = (u64, Fate)>) -> Incidence {
    let mut incidence = Incidence::default();
    meetings.into_iter().for_each(|(time, fate)| incidence.add(time, fate, None));
    incidence
}

#[test]
fn multiples_match_the_tables_of_students_t() {
    for (n, t) in [(2.0, 12.7062), (10.0, 2.2622), (200.0, 1.9720), (201.0, 1.9719), (1001.0, 1.9623)] {
        assert!((t_95(n) - t).abs() < 6e-5, "{n}");
    }
}

#[test]
fn a_mean_and_a_paired_difference_match_students_sleep_data() {
    let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    let sums = sums(second.into_iter().zip(first).map(|(a, b)| ([a, 1.0], [b, 1.0])));
    assert_near(sums.estimate(false), [2.33, 0.8977, 3.7623]);
    let (difference, p) = sums.difference(false);
    assert_near(difference, [1.58, 0.7001, 2.4599]);
    assert!((p - 0.002833).abs() < 1e-6);
}

#[test]
fn shares_match_newcombes_examples_of_wilsons_interval() {
    for (hits, n, low, high) in
        [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
    {
        let sums = sums((0..n).map(|i| ([f64::from(i < hits), 1.0], [0.0; 2])));
        assert_near(sums.estimate(true), [f64::from(hits) / f64::from(n), low, high]);
    }
}

#[test]
fn a_rate_is_a_ratio_of_sums() {
    // 12 / 6 = 2. Residuals a - 2b are -1, 0 and 1, so the error is 1 / (sqrt(3) * 2), times t = 4.3027.
    let sums = sums([[1.0, 1.0], [4.0, 2.0], [7.0, 3.0]].map(|unit| (unit, [0.0; 2])));
    assert_near(sums.estimate(false), [2.0, 0.7579, 3.2421]);
}

#[test]
fn one_game_has_no_interval_and_huge_values_keep_their_spread() {
    assert!(sums([([5.0, 1.0], [0.0; 2])]).estimate(false).low.is_nan());
    let estimate = sums([1.0, 2.0, 3.0].map(|small| ([1e12 + small, 1.0], [0.0; 2]))).estimate(false);
    assert!((estimate.high - estimate.value - 2.4841).abs() < 1e-3);
}

#[test]
fn topping_out_competes_and_running_out_censors() {
    use Fate::*;
    // 1/6; then 4/6 are unresolved and 3 at risk, so 2/9 more; then 4/9 and 2, so 2/9 again.
    let six = incidence((1..).zip([Broken, ToppedOut, RanOut, Broken, Broken, RanOut]));
    let curve: Vec<_> =
        six.curve().iter().map(|step| (step.time, (step.share.value * 18.0).round())).collect();
    assert_eq!((curve, six.median().value), (vec![(1, 3.0), (4, 7.0), (5, 11.0)], 5.0));

    assert_eq!(incidence((1..).zip([RanOut, RanOut, Broken])).median().value, 3.0);
    assert_eq!(incidence((1..).zip([ToppedOut, ToppedOut, Broken])).median().value, f64::INFINITY);
    assert_eq!(incidence((1..).zip([Broken, ToppedOut])).median().value, 1.0, "exactly a half counts");
}

#[test]
fn with_no_top_outs_the_curve_is_kaplan_and_meiers_on_freireichs_trial() {
    let events = [6, 6, 6, 7, 10, 13, 16, 22, 23].map(|weeks| (weeks, Fate::Broken));
    let censored = [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35].map(|weeks| (weeks, Fate::RanOut));
    let trial = incidence(events.into_iter().chain(censored));
    let surviving: Vec<_> =
        trial.curve().iter().map(|step| (1000.0 * (1.0 - step.share.value)).round()).collect();
    assert_eq!(
        (surviving, trial.median().value),
        (vec![857.0, 807.0, 753.0, 690.0, 627.0, 538.0, 448.0], 23.0)
    );
}

#[test]
fn a_median_of_a_hundred_lies_between_the_40th_and_the_61st() {
    let mut counts = Counts::default();
    (1..=100).rev().for_each(|value| counts.add(10 * value));
    assert_near(counts.percentile_estimate(50), [500.0, 400.0, 610.0]);
    (0..50).for_each(|_| counts.add(NEVER));
    assert_eq!(
        [10, 50, 90].map(|percent| counts.percentile_estimate(percent).value),
        [150.0, 750.0, f64::INFINITY]
    );
}

#[test]
fn counts_give_the_percentiles_of_a_plain_sorted_list() {
    let (mut counts, mut plain) = (Counts::default(), (0..5000u64).map(|i| i * i % 3001).collect::<Vec<_>>());
    plain.iter().for_each(|&value| counts.add(value));
    plain.sort_unstable();
    assert_eq!(counts.percentiles([1, 50, 90]), [49, 2499, 4499].map(|rank| Some(plain[rank])));
}

#[test]
fn holm_stops_at_the_first_p_value_above_its_step() {
    // The steps are 0.05 / 4, / 3, / 2 and / 1.
    assert_eq!(holm(&[0.04, 0.012, f64::NAN, 0.03, 0.016]), [false, true, false, false, true]);
}
