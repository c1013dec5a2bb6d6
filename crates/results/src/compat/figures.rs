//! What stands in for the figures that older results lack. Before version 4, nothing was counted in minutes.

use crate::{
    Estimate, Figures, Manifest, Metric, Number,
    rows::{Milestone, Pick, PickKind, SkillValue},
};

impl Manifest {
    /// Whether a pick is surely what its kind says. A career once might go on to break the wall at which it stalled.
    pub fn vouches_for(&self, pick: &Pick) -> bool {
        self.version >= 4 || pick.kind != PickKind::Stall || pick.run.is_none()
    }
}

impl Figures {
    fn counts_minutes(&self) -> bool {
        self.compared(&Metric::Income).is_some()
    }

    /// What careers earn: income a minute, or else money a run.
    pub fn income(&self) -> Metric {
        if self.counts_minutes() { Metric::Income } else { Metric::Mean(Number::Money) }
    }

    /// When the median career gets to a milestone: in minutes, or else in runs.
    pub fn arrival(&self, id: &str) -> Metric {
        if self.counts_minutes() { Metric::median_minutes(id) } else { Metric::median_run(id) }
    }

    /// The 10th, 50th and 90th percentile of a milestone's [arrival](Self::arrival).
    pub fn arrivals(&self, row: &Milestone) -> [Estimate; 3] {
        if self.counts_minutes() {
            [row.minutes_p10, row.minutes_p50, row.minutes_p90]
        } else {
            [row.run_p10, row.run_p50, row.run_p90]
        }
    }

    /// The metric that skills are judged on: income a minute, or else repeat money a run.
    pub fn skill_metric(&self) -> Metric {
        let lacks_minutes = |row: &SkillValue| row.worth_per_min.value.is_nan();
        let has_income = self.skills.iter().any(|row| row.metric == Metric::Income);
        let has_worth = self.skills.iter().any(|row| row.worth.value.is_finite());
        if !has_income || has_worth && self.skills.iter().all(lacks_minutes) {
            SkillValue::METRIC
        } else {
            Metric::Income
        }
    }
}

impl SkillValue {
    /// Its payback and the unit of that: `min`, or else `runs`.
    pub fn payback(&self) -> (f64, &'static str) {
        if self.worth_per_min.value.is_finite() {
            (self.payback_min.value, "min")
        } else {
            (self.payback_runs.value, "runs")
        }
    }

    /// The worth that it is judged on, if it was measured: that a minute, or else that a run.
    pub fn judged_worth(&self) -> Option<Estimate> {
        [self.worth_per_min, self.worth, self.gain].into_iter().find(|it| it.value.is_finite())
    }
}
