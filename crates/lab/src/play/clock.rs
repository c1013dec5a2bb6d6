//! A career by the clock: its runs, and the pause after each.

use bottomwell_results::{Length, MINUTE_MS};

use super::{Number, Run, Variant};

/// The end of the pause after a run, which is when a career shops.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    /// How many runs have been played.
    pub(crate) run: u64,
    /// The time that they and their pauses have taken.
    pub(crate) ms: u64,
    /// The time that the latest run and its pause took.
    pub(crate) latest_ms: u64,
}

impl Moment {
    /// Whether a career of this length ends here, or has ended before.
    pub(crate) fn ends(self, length: Length) -> bool {
        match length {
            Length::Runs(runs) => self.run >= runs,
            Length::Minutes(minutes) => self.ms >= minutes.saturating_mul(MINUTE_MS),
        }
    }
}

pub(crate) fn in_minutes(ms: f64) -> f64 {
    ms / MINUTE_MS as f64
}

impl Variant {
    /// The time that a run and its pause take.
    pub(crate) fn span_ms(&self, run: &Run) -> u64 {
        let pause =
            run.career.recorded_pauses_ms.map_or(self.balance.between_runs_ms(), |(latest, _)| latest);
        run.numbers[Number::Duration].saturating_add(pause)
    }

    /// The moment after these runs of a career, which begin with its first.
    pub(crate) fn moment_after(&self, runs: &[Run]) -> Moment {
        let Some(last) = runs.last() else { return Moment::default() };
        let run = runs.len() as u64;
        let pauses =
            last.career.recorded_pauses_ms.map_or(run * self.balance.between_runs_ms(), |(_, all)| all);
        let ms = last.career.played_ms.saturating_add(pauses);
        Moment { run, ms, latest_ms: self.span_ms(last) }
    }

    /// A running total over a career, with what each run adds spread evenly over that run and its pause.
    pub(crate) fn spread_over_time(&self, career: &[Run], added_by: impl Fn(&Run) -> u64) -> RunningTotal {
        let mut points = vec![(0, 0.0)];
        let mut total = 0.0;
        for (index, run) in career.iter().enumerate() {
            total += added_by(run) as f64;
            points.push((self.moment_after(&career[..=index]).ms, total));
        }
        RunningTotal(points)
    }
}

/// A total at the start and after each run, with its time.
pub(crate) struct RunningTotal(Vec<(u64, f64)>);

impl RunningTotal {
    /// How many runs and their pauses are over by a time.
    pub(crate) fn runs_by(&self, ms: u64) -> usize {
        self.0.partition_point(|&(at, _)| at <= ms) - 1
    }

    /// The total at a time. It stays as it is once the career is over.
    pub(crate) fn by(&self, ms: u64) -> f64 {
        let done = self.runs_by(ms);
        let (from, before) = self.0[done];
        let Some(&(to, after)) = self.0.get(done + 1) else { return before };
        before + (after - before) * (ms - from) as f64 / (to - from) as f64
    }
}
