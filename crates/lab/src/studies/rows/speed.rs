//! How long earth rows take to make, beside the random blocks that they are made from.

use std::{
    fmt,
    hint::black_box,
    time::{Duration, Instant},
};

use bottomwell_core::{Earth, Setup};
use bottomwell_document::{Result, bail};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

/// Fewer rows than the first are too quick to time, and more than the second would keep a caller waiting.
const ROWS_A_ROUND: std::ops::RangeInclusive<u64> = 1_000..=1_000_000;
/// Rounds go on for this long, but there are never fewer than the least.
const TIME_IN_ALL: Duration = Duration::from_millis(500);
const LEAST_ROUNDS: usize = 9;

/// The medians of some rounds. Each times the rows and then the blocks, so that a busy machine slows both alike.
#[derive(Clone, Copy, Debug)]
pub struct RowSpeed {
    /// A row's time over that of one block.
    pub ratio: f64,
    /// The quartiles of that over the rounds.
    middle_half: [f64; 2],
    row_ns: f64,
    block_ns: f64,
    rounds: usize,
}

impl RowSpeed {
    /// Times `count` rows, from some row on.
    pub fn of(setup: &Setup, from: u64, count: u64) -> Result<Self> {
        if !ROWS_A_ROUND.contains(&count) {
            let (least, most) = ROWS_A_ROUND.into_inner();
            bail!("--bench times from {least} to {most} rows at once, and --count is {count}");
        }
        let ns_each = |work: &mut dyn FnMut()| {
            let started = Instant::now();
            work();
            started.elapsed().as_secs_f64() * 1e9 / count as f64
        };
        let earth = Earth::from_row(setup, from);
        let (mut rng, mut block) = (ChaCha8Rng::from_seed([0; 32]), [0; 64]);
        let mut round = || {
            let rows = ns_each(&mut || earth.clone().take(count as usize).for_each(|row| _ = black_box(row)));
            let blocks = ns_each(&mut || (0..count).for_each(|_| rng.fill_bytes(black_box(&mut block))));
            [rows, blocks, rows / blocks]
        };
        let (mut all, started) = (Vec::new(), Instant::now());
        while all.len() < LEAST_ROUNDS || started.elapsed() < TIME_IN_ALL {
            all.push(round());
        }
        let [row_ns, block_ns, ratio] = [0, 1, 2].map(|figure| {
            let mut values: Vec<_> = all.iter().map(|round| round[figure]).collect();
            values.sort_by(f64::total_cmp);
            [1, 2, 3].map(|quarters| values[values.len() * quarters / 4])
        });
        Ok(Self {
            ratio: ratio[1],
            middle_half: [ratio[0], ratio[2]],
            row_ns: row_ns[1],
            block_ns: block_ns[1],
            rounds: all.len(),
        })
    }
}

impl fmt::Display for RowSpeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ratio, middle_half: [low, high], row_ns, block_ns, rounds } = self;
        writeln!(f, "a row takes {row_ns:.1} ns, and a bare ChaCha8 block {block_ns:.1} ns")?;
        write!(f, "ratio {ratio:.2}; the middle half of {rounds} rounds gave {low:.2} to {high:.2}")
    }
}
