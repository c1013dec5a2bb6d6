//! `tune` on the preset `balanced`, after some keys of it have been spoilt.

use std::time::Instant;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::harness::*;

const FACTORS: [f64; 6] = [0.25, 1.0 / 3.0, 0.5, 2.0, 3.0, 4.0];
const PLAN: &str = "plans/shippable.toml --preset balanced --balance spoilt.toml";

/// Each number of the rules and the skills that is not 0.
fn numbers(desk: &Desk) -> Vec<(String, f64)> {
    let sheet = desk.ok("balance show --preset balanced --format csv").out;
    let number = |line: &str| {
        line.split_once(',').and_then(|(key, value)| Some((key.to_owned(), value.parse().ok()?)))
    };
    let is_of_the_design =
        |key: &str| !["players.", "crowds.", "career."].iter().any(|table| key.starts_with(table));
    sheet.lines().filter_map(number).filter(|(key, value)| is_of_the_design(key) && *value != 0.0).collect()
}

/// Whether the rules allow some lines, and a check of the plan fails under them.
fn spoils(desk: &Desk, lines: &[String]) -> bool {
    desk.write("spoilt.toml", lines.join("\n"));
    let status = desk.command(&format!("run {PLAN} --settle --max-games 100")).output().unwrap().status;
    status.code() == Some(1) && !desk.rows("out/checks.csv", &["verdict=fail"]).is_empty()
}

/// Writes `spoilt.toml`, with some keys by lot. Each makes a check fail alone, and so do they all together.
fn spoil(desk: &Desk, seed: u64, count: usize) -> Vec<String> {
    let (mut random, mut numbers) = (ChaCha8Rng::seed_from_u64(seed), numbers(desk));
    let mut lines = Vec::new();
    while lines.len() < count {
        let (key, value) = numbers.swap_remove(random.next_u32() as usize % numbers.len());
        let line =
            format!("{key} = {}", (value * FACTORS[random.next_u32() as usize % FACTORS.len()]).round());
        let together = [lines.clone(), vec![line.clone()]].concat();
        if spoils(desk, &[line]) && (lines.is_empty() || spoils(desk, &together)) {
            lines = together;
        }
    }
    lines
}

/// `SPOILT_CASES=FROM..TO` plays other cases. With `--nocapture` it prints what came of each.
#[test]
#[ignore = "slow: full-size experiments"]
fn nine_spoilt_designs_of_ten_are_mended() {
    let range = std::env::var("SPOILT_CASES").unwrap_or("0..10".into());
    let (from, to) = range.split_once("..").unwrap();
    let mend = |case: u64| {
        let desk = Desk::with(&["plans"]);
        let spoilt = spoil(&desk, case, 1 + case as usize % 3);
        let start = Instant::now();
        let is_mended = desk.judges(&format!("tune {PLAN} --out tuned")).code == 0;
        let changes: Vec<_> = desk
            .read("tuned/tuned.toml")
            .lines()
            .filter(|line| !line.starts_with('#'))
            .map(String::from)
            .collect();
        println!(
            "case {case}: {spoilt:?}; mended: {is_mended}, in {:.0?}, by {} keys: {changes:?}",
            start.elapsed(),
            changes.len()
        );
        is_mended
    };
    let mended: Vec<_> = (from.parse().unwrap()..to.parse().unwrap()).map(mend).collect();
    assert!(10 * mended.iter().filter(|is_mended| **is_mended).count() >= 9 * mended.len(), "{mended:?}");
}
