//! How long people take between runs.

use bottomwell_replay::Career;
use bottomwell_results::playtest::{LONGEST_PAUSE_MS, Pauses};
use itertools::Itertools;

use super::RecordedCareer;
use crate::play::Run;

/// The pauses that a run followed, breaks included.
fn between_runs(career: &Career) -> impl Iterator<Item = u64> {
    career.runs().iter().dropping_back(1).map(|run| run.pause_ms)
}

/// The mean of those that are no break.
fn usual(pauses: impl Iterator<Item = u64>) -> Option<u64> {
    let short = pauses.filter(|&ms| ms <= LONGEST_PAUSE_MS).collect_vec();
    short.iter().sum::<u64>().checked_div(short.len() as u64)
}

/// Gives a career's runs its own pauses. A break counts as its usual pause or, if it has none, as `otherwise_ms`.
pub(super) fn note_in(runs: &mut [Run], career: &Career, otherwise_ms: u64) {
    let usual_ms = usual(between_runs(career)).unwrap_or(otherwise_ms);
    let mut total = 0;
    for (run, recorded) in runs.iter_mut().zip(career.runs()) {
        let pause = if recorded.pause_ms > LONGEST_PAUSE_MS { usual_ms } else { recorded.pause_ms };
        total += pause;
        run.career.recorded_pauses_ms = Some((pause, total));
    }
}

/// Each person counts once, however long they played. Those of one player must come together.
pub(super) fn summary(careers: &[RecordedCareer<'_>]) -> Option<Pauses> {
    let people = careers.chunk_by(|a, b| a.player == b.player);
    let means = people
        .filter_map(|own| usual(own.iter().flat_map(|it| between_runs(it.career))))
        .sorted()
        .collect_vec();
    let range_ms = [*means.first()?, *means.last()?];
    let median = means[(means.len() - 1) / 2].midpoint(means[means.len() / 2]);
    let (counted, breaks): (Vec<_>, Vec<_>) =
        careers.iter().flat_map(|it| between_runs(it.career)).partition(|&ms| ms <= LONGEST_PAUSE_MS);
    Some(Pauses {
        suggested_ms: (median + 50) / 100 * 100,
        range_ms,
        people: means.len() as u64,
        counted: counted.len() as u64,
        breaks: breaks.len() as u64,
    })
}
