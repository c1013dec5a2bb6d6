//! A crowd's members are dealt evenly, and the intervals that count on it still hold the truth.

use std::sync::LazyLock;

use bottomwell_core::Noise;
use bottomwell_lab::stats::{Estimate, Stratum, Sums, t_95};

use crate::harness::*;

const MEMBERS: [&str; 3] = ["casual", "regular", "keen"];
const USUAL: [f64; 3] = [0.29, 0.49, 0.22];
const UNEVEN: [f64; 3] = [0.9, 0.07, 0.03];
/// With these a game ends at once, so that many can be dealt.
const BRIEF: &str = "--set timing.round_ms=1";

fn members_of(desk: &Desk, command: &str, wanted: &[&str]) -> Vec<usize> {
    desk.ok(&format!("{command} {BRIEF}"));
    let names = desk.column("out/games.csv", wanted, "member");
    names.iter().map(|name| MEMBERS.iter().position(|it| it == name).unwrap()).collect()
}

#[test]
fn any_stretch_of_games_or_of_careers_has_each_members_share() {
    let desk = Desk::new();
    let samples = [
        members_of(&desk, "sweep --games 1000", &[]),
        members_of(&desk, "sweep --games 1000 --seed 1", &[]),
        members_of(&desk, "campaign --campaigns 1000 --runs 2 --seed 2", &["run=1"]),
    ];
    assert_ne!(samples[0][..10], samples[1][..10]);
    for (members, size) in samples.iter().flat_map(|members| [10, 50, 200, 1000].map(|size| (members, size)))
    {
        for (stretch, member) in
            members.chunks(size).flat_map(|stretch| [0, 1, 2].map(|member| (stretch, member)))
        {
            let count = stretch.iter().filter(|&&it| it == member).count() as f64;
            assert!((count - USUAL[member] * size as f64).abs() < 3.0, "{count} of {size}");
        }
    }
    // The seed decides, however it is named.
    assert_eq!(members_of(&desk, "sweep --seeds 1000000500..1000000509", &[]), samples[1][500..510]);
}

/// Half the width of the interval of a plain mean, from each member's values.
fn margin_within(members: &[Vec<f64>; 3]) -> f64 {
    let n = members.iter().map(Vec::len).sum::<usize>() as f64;
    let (mut within, mut doubt, mut bias) = (0.0, 0.0, 0.0);
    for (values, share) in members.iter().zip(USUAL) {
        let ((mean, error), own) = (mean_and_margin(values, 1.0), values.len() as f64);
        within += (error * own / n).powi(2);
        doubt += (error * own / n).powi(4) / (own - 1.0);
        bias += (own / n - share) * mean;
    }
    t_95(within * within / doubt + 1.0) * (within + bias * bias).sqrt()
}

#[test]
fn an_interval_counts_the_spread_within_members_unless_seeds_are_listed_or_a_member_has_few() {
    let desk = Desk::new();
    for (sample, is_even) in [("--games 90", true), ("--seeds 0..89", false), ("--games 15", false)] {
        desk.ok(&format!("sweep {sample}"));
        let money = |wanted: &[&str]| {
            desk.rows("out/games.csv", wanted).iter().map(|it| it.number("money")).collect()
        };
        let all: Vec<f64> = money(&[]);
        let (mean, of_all) = mean_and_margin(&all, t_95(all.len() as f64));
        let within = margin_within(&MEMBERS.map(|member| money(&[&format!("member={member}")])));
        let row = desk.row("out/summary.csv", &["metric=money"]);
        assert_close(row.number("mean"), mean);
        assert_close(row.number("ci_high"), mean + if is_even { within } else { of_all });
        assert!(!is_even || within < 0.75 * of_all, "{within} against {of_all}");
    }
}

#[test]
fn a_run_that_only_some_careers_get_to_is_no_even_sample() {
    let desk = Desk::new();
    desk.ok("campaign --campaigns 60 --minutes 8");
    let economy = desk.rows("out/economy.csv", &[]);
    let of_some = economy.iter().find(|row| row.number("n") < 60.0).unwrap();
    for (row, is_even) in [(&economy[1], true), (of_some, false)] {
        let run = format!("run={}", row.text("run"));
        let money = |wanted: &[&str]| {
            desk.rows("out/games.csv", wanted).iter().map(|it| it.number("money")).collect()
        };
        let all: Vec<f64> = money(&[&run]);
        let (mean, of_all) = mean_and_margin(&all, t_95(all.len() as f64));
        let within = || margin_within(&MEMBERS.map(|member| money(&[&run, &format!("member={member}")])));
        assert_close(row.number("money_mean_ci_high"), mean + if is_even { within() } else { of_all });
    }
}

#[test]
fn a_precision_takes_fewer_games_of_a_crowd_and_is_met() {
    let desk = Desk::new();
    let said = desk.ok("sweep --precision money=1.5%");
    let money: Vec<_> = desk.rows("out/games.csv", &[]).iter().map(|row| row.number("money")).collect();
    let (mean, by_lot) = mean_and_margin(&money, 1.96);
    assert!(!said.err.contains("missed") && by_lot > 0.02 * mean, "{by_lot} of {mean}: {}", said.err);
}

/// For each member, the terms of some real units: a game's money, its ore, and a short career's income.
static POPULATIONS: LazyLock<[[Vec<[f64; 2]>; 3]; 3]> = LazyLock::new(|| {
    let desk = Desk::new();
    let of = |player| desk.rows("out/games.csv", &[&format!("player={player}")]);
    desk.ok("sweep --games 1000 --player casual,regular,keen");
    let [money, ore] = ["money", "ore"]
        .map(|it| MEMBERS.map(|player| of(player).iter().map(|row| [row.number(it), 1.0]).collect()));
    desk.ok("campaign --campaigns 200 --runs 8 --player casual,regular,keen");
    let income = |career: &[Row]| [total(career, "repeat_money"), total(career, "duration_ms")];
    [money, ore, MEMBERS.map(|player| of(player).chunks(8).map(income).collect())]
});

/// The share of 2,000 samples whose interval holds the truth, for each population. `member` says who plays a unit of a
/// sample, and `is_even` whether that is counted on.
fn coverage(
    shares: [f64; 3],
    size: usize,
    is_even: bool,
    member: impl Fn(usize, usize) -> usize,
) -> [f64; 3] {
    POPULATIONS.each_ref().map(|population| {
        let mean = |term: usize| -> f64 {
            let of =
                |units: &Vec<[f64; 2]>| units.iter().map(|unit| unit[term]).sum::<f64>() / units.len() as f64;
            population.iter().zip(shares).map(|(units, share)| share * of(units)).sum()
        };
        let truth = mean(0) / mean(1);
        let covers = |&sample: &usize| {
            let (mut noise, mut sums) = (Noise::new(sample as u64, 0), Sums::default());
            for (unit, member) in (0..size).map(|unit| (unit as u64, member(sample, unit))) {
                let drawn = noise.rolls(unit, [population[member].len() as u32; 4])[0];
                let stratum = if is_even { Stratum { member, share: shares[member] } } else { Stratum::ALL };
                sums.add_dealt(stratum, population[member][drawn as usize], [0.0; 2]);
            }
            let Estimate { low, high, .. } = sums.estimate(false);
            (low..=high).contains(&truth)
        };
        (0..2000).filter(covers).count() as f64 / 2000.0
    })
}

/// By chance alone, 2,000 samples put a true 95% between 94% and 96%. Skewed values such as ore take off another point.
#[test]
#[ignore = "slow: a hundred thousand samples"]
fn intervals_hold_the_truth_however_the_members_were_dealt() {
    let desk = Desk::new();
    desk.write("uneven.toml", "crowds.crowd.members = { casual = 90, regular = 7, keen = 3 }");
    let crowds =
        [(USUAL, "", &[10, 20, 30, 50, 200][..]), (UNEVEN, "--balance uneven.toml", &[30, 200, 400])];
    for (shares, flags, sizes) in crowds {
        let dealt = members_of(&desk, &format!("sweep --games 6000 {flags}"), &[]);
        let by_lot = |sample: usize, unit: usize| {
            let roll = f64::from(Noise::new(sample as u64, 1).rolls(unit as u64, [10_000; 4])[0]) / 1e4;
            usize::from(roll >= shares[0]) + usize::from(roll >= shares[0] + shares[1])
        };
        for &size in sizes {
            let even = coverage(shares, size, true, |sample, unit| dealt[sample + unit]);
            let listed = coverage(shares, size, false, |sample, unit| dealt[sample + 10 * unit]);
            let of_older_shards = coverage(shares, size, false, by_lot);
            println!(
                "{shares:?}, {size} units: even {even:?}, listed {listed:?}, by lot {of_older_shards:?}"
            );
            assert!(even.iter().chain(&listed).all(|&share| share > 0.925), "{even:?} {listed:?}");
            if size >= 200 {
                assert!(even.iter().chain(&of_older_shards).all(|share| (0.93..0.97).contains(share)));
            }
        }
    }
}
