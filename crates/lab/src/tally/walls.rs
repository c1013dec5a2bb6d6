//! `wall_summary.csv` and `wall_curves.csv`.

use bottomwell_results::Rows;

use super::with_interval;
use crate::{
    Variant,
    metric::{Ratio, WALL_RATIOS},
    run::Run,
    stats::{Estimate, Fate, Incidence, Step, Sums},
    study::Study,
};

/// A curve is thinned to one step for each of this many parts of its height and of its length.
const CURVE_POINTS: usize = 25;

pub(super) struct WallTally {
    pub(super) wall: usize,
    /// The index of the same wall in the baseline's rules.
    twin: Option<usize>,
    ratios: [Sums; WALL_RATIOS.len()],
    fates: [u64; 3],
    by_ms: Incidence,
    by_pieces: Incidence,
}

impl WallTally {
    pub(super) fn new(study: &Study<'_>, variant: usize, wall: usize) -> Self {
        let walls = |index: usize| &study.variants[index].balance.rules().walls;
        let twin = study.variants[variant]
            .baseline
            .and_then(|other| walls(other).iter().position(|it| it.id == walls(variant)[wall].id));
        Self {
            wall,
            twin,
            ratios: Default::default(),
            fates: [0; 3],
            by_ms: Incidence::default(),
            by_pieces: Incidence::default(),
        }
    }

    pub(super) fn add(&mut self, runs: &[Run], baseline: Option<&[Run]>, campaign: Option<u64>) {
        fn meetings(runs: &[Run], wall: usize) -> impl Iterator<Item = &crate::run::Meeting> {
            runs.iter().flat_map(|run| &run.meetings).filter(move |met| met.wall == wall)
        }
        for (sums, (_, ratio)) in self.ratios.iter_mut().zip(WALL_RATIOS) {
            let other = baseline
                .zip(self.twin)
                .map_or([0.0; 2], |(runs, twin)| ratio.terms(meetings(runs, twin), runs.len()));
            sums.add(ratio.terms(meetings(runs, self.wall), runs.len()), other);
        }
        for met in meetings(runs, self.wall) {
            self.fates[met.fate as usize] += 1;
            self.by_ms.add(met.clear_ms, met.fate, campaign);
            self.by_pieces.add(met.clear_pieces, met.fate, campaign);
        }
    }

    pub(super) fn reached(&self) -> u64 {
        self.fates.iter().sum()
    }

    /// The paired difference in the break rate, and its p-value.
    pub(super) fn difference(&self) -> (Estimate, f64) {
        self.ratios[0].difference(true)
    }

    pub(super) fn summary_columns() -> Vec<String> {
        let counts =
            ["wall", "archetype", "n", "reached", "broken", "topped_out", "ran_out"].map(String::from);
        let estimates = WALL_RATIOS.map(|(name, _)| name).into_iter().chain([
            "median_clear_ms",
            "median_clear_pieces",
            "break_rate_diff",
        ]);
        counts
            .into_iter()
            .chain(estimates.flat_map(with_interval))
            .chain(["p_value".into(), "changed".into()])
            .collect()
    }

    /// Writes its row, up to the verdict on the difference.
    pub(super) fn write_summary<'a>(&self, variant: &Variant, runs: u64, rows: &'a mut Rows) -> &'a mut Rows {
        let wall = &variant.balance.rules().walls[self.wall];
        rows.cells(&variant.prefix)
            .text(&wall.id)
            .text(wall.archetype.name())
            .whole(runs)
            .whole(self.reached());
        [Fate::Broken, Fate::ToppedOut, Fate::RanOut]
            .into_iter()
            .for_each(|fate| _ = rows.whole(self.fates[fate as usize]));
        for (sums, (_, ratio)) in self.ratios.iter().zip(WALL_RATIOS) {
            sums.estimate(Ratio::Wall(String::new(), ratio).is_share()).write(rows);
        }
        for median in [self.by_ms.median(), self.by_pieces.median()] {
            if median.value.is_finite() { median } else { Estimate::UNKNOWN }.write(rows);
        }
        self.difference().0.write(rows)
    }

    pub(super) const CURVE_COLUMNS: [&'static str; 5] = ["wall", "ms", "broken_rate", "ci_low", "ci_high"];

    pub(super) fn write_curve(&self, variant: &Variant, rows: &mut Rows) {
        let (curve, id) = (self.by_ms.curve(), &variant.balance.rules().walls[self.wall].id);
        let Some(last) = curve.last() else { return };
        let part = |of: f64| (of * CURVE_POINTS as f64 + 1e-9) as usize;
        let place = |step: &Step| {
            (part(step.share.value / last.share.value), part(step.time as f64 / last.time as f64))
        };
        for steps in curve.chunk_by(|a, b| place(a) == place(b)) {
            steps[0].share.write(rows.cells(&variant.prefix).text(id).whole(steps[0].time)).end();
        }
    }
}
