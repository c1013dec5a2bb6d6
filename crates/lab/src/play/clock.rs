//! A career by the clock: its runs, and the pause after each.

use bottomwell_results::{Length, MINUTE_MS};

use super::Run;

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
    /// The moment after one more run, which takes `span_ms` with its pause.
    pub(crate) fn after_a_run_of(self, span_ms: u64) -> Self {
        Self { run: self.run + 1, ms: self.ms.saturating_add(span_ms), latest_ms: span_ms }
    }

    /// The moment after these runs of a career, which begin with its first.
    pub(crate) fn after(runs: &[Run]) -> Self {
        let Some(last) = runs.last() else { return Self::default() };
        Self { run: runs.len() as u64, ms: last.career.elapsed_ms, latest_ms: last.span_ms() }
    }

    /// Whether a career of this length ends here, or has ended before.
    pub(crate) fn ends(self, length: Length) -> bool {
        match length {
            Length::Runs(runs) => self.run >= runs,
            Length::Minutes(minutes) => self.ms >= minutes.saturating_mul(MINUTE_MS),
        }
    }
}

/// A total at the start and after each run, with its time.
pub(crate) struct RunningTotal(Vec<(u64, f64)>);

impl RunningTotal {
    /// A total over a career, with what each run adds spread evenly over that run and its pause.
    pub(crate) fn of(career: &[Run], added_by: impl Fn(&Run) -> u64) -> Self {
        let mut points = vec![(0, 0.0)];
        let mut total = 0.0;
        for run in career {
            total += added_by(run) as f64;
            points.push((run.career.elapsed_ms, total));
        }
        Self(points)
    }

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
