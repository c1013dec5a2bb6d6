//! How runs end, and how their numbers are spread.

use bottomwell_core::End;
use bottomwell_results::rows::{Bin, Ending};

use crate::{
    play::{Number, Run},
    stats::{Counts, Estimate, Sums, wilson},
};

const MAX_BINS: u64 = 24;

pub(super) struct Spread {
    units: u64,
    pub(super) runs: u64,
    /// The values of each [`Number`].
    numbers: Vec<Counts>,
    /// The share of runs with each [`End`].
    ends: Vec<Sums>,
}

impl Spread {
    pub(super) fn new() -> Self {
        let numbers = vec![Counts::default(); Number::ALL.len()];
        Self { units: 0, runs: 0, numbers, ends: vec![Sums::default(); End::ALL.len()] }
    }

    /// Takes in the runs of one unit.
    pub(super) fn add(&mut self, runs: &[Run]) {
        self.units += 1;
        self.runs += runs.len() as u64;
        for (sums, &end) in self.ends.iter_mut().zip(End::ALL) {
            let ended_so = runs.iter().filter(|run| run.end == end).count();
            sums.add([ended_so as f64, runs.len() as f64], [0.0; 2]);
        }
        for run in runs {
            for (counts, (_, value)) in self.numbers.iter_mut().zip(run.numbers.iter()) {
                counts.add(value);
            }
        }
    }

    pub(super) fn of(&self, number: Number) -> &Counts {
        &self.numbers[number as usize]
    }

    /// A share of the runs. Its interval counts a whole career as one trial, which errs on the wide side.
    pub(super) fn share(&self, runs: u64) -> Estimate {
        let share = runs as f64 / self.runs as f64;
        if self.units < 2 { Estimate::without_interval(share) } else { wilson(share, self.units as f64) }
    }

    pub(super) fn endings(&self) -> Vec<Ending> {
        let row = |(sums, end): (&Sums, &End)| Ending {
            end: end.name().into(),
            runs: sums.totals()[0] as u64,
            rate: sums.estimate(true),
        };
        // No bot's game is stopped.
        self.ends.iter().zip(End::ALL).filter(|(_, end)| **end != End::Stopped).map(row).collect()
    }
}

/// Bins of a round width that all variants share.
pub(super) struct Bins {
    number: Number,
    width: u64,
    first: u64,
    last: u64,
}

impl Bins {
    pub(super) fn across<'a>(spreads: impl Iterator<Item = &'a Spread>, number: Number) -> Option<Self> {
        let ends = |spread: &Spread| {
            let sorted = spread.of(number).sorted();
            Some((sorted.first()?.0, sorted.last()?.0))
        };
        let (least, most) = spreads.filter_map(ends).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let mut widths = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let width = widths.find(|width| most / width - least / width < MAX_BINS)?;
        Some(Self { number, width, first: least / width, last: most / width })
    }

    pub(super) fn rows(&self, spread: &Spread) -> Vec<Bin> {
        let mut counts = [0; MAX_BINS as usize];
        for (value, runs) in spread.of(self.number).sorted() {
            counts[(value / self.width - self.first) as usize] += runs;
        }
        let row = |(bin, runs): (u64, u64)| Bin {
            metric: self.number,
            from: bin * self.width,
            to: (bin * self.width).saturating_add(self.width - 1),
            runs,
            rate: spread.share(runs),
        };
        (self.first..=self.last).zip(counts).map(row).collect()
    }
}
