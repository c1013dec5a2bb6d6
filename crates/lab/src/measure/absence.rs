//! Careers whose players quit. Such a career counts on to its end, and gains nothing more.

use std::borrow::Cow;

use bottomwell_core::End;
use bottomwell_results::{Numbers, runs::Standing};

use super::VariantRuns;
use crate::{
    limits::MAX_RUNS,
    play::{Moment, Run},
};

impl<'a> VariantRuns<'a> {
    pub(super) fn has_quit(self) -> bool {
        self.length.is_some() && self.variant.quits(self.member, self.runs)
    }

    /// Its runs and then, if its player quit, an empty one for each that it would have played at its mean pace.
    pub(super) fn with_missed_runs(self) -> Cow<'a, [Run]> {
        let Some(length) = self.length.filter(|_| self.has_quit()) else { return self.runs.into() };
        let span_ms = (self.end().ms / self.end().run).max(1);
        let mut runs = self.runs.to_vec();
        while !Moment::after(&runs).ends(length) && (runs.len() as u64) < MAX_RUNS {
            let before = self.variant.standing_after(&runs);
            runs.push(Run {
                seed: 0,
                end: End::Stopped,
                numbers: Numbers::starting_with(&[]),
                last_lock_ms: 0,
                pause_ms: span_ms,
                encounters: Vec::new(),
                rows: Vec::new(),
                row_totals: Default::default(),
                biomes: Vec::new(),
                career: Standing { elapsed_ms: before.elapsed_ms.saturating_add(span_ms), ..before },
                replay: None,
            });
        }
        runs.into()
    }

    /// When it ends, or would have if its player had not quit.
    pub(super) fn planned_end(self) -> Moment {
        Moment::after(&self.with_missed_runs())
    }
}
