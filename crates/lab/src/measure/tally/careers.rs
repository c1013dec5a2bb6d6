//! Careers, run by run and milestone by milestone.

use bottomwell_results::rows;

use crate::{
    measure::{Milestone, Side, metric::Standing, watch::in_minutes},
    play::{Number, Unit, Variant},
    stats::{Counts, Mean, NEVER, Sums},
};

/// The same run of every career.
#[derive(Clone)]
struct RunTally {
    money: Counts,
    /// One for each standing.
    means: Vec<Mean>,
}

struct MilestoneTally {
    milestone: Milestone,
    reached: Sums,
    runs: Counts,
    times: Counts,
}

/// Empty unless careers are played.
#[derive(Default)]
pub(super) struct CareerTally {
    careers: u64,
    standings: Vec<Standing>,
    economy: Vec<RunTally>,
    milestones: Vec<MilestoneTally>,
}

impl CareerTally {
    pub(super) fn new(variant: &Variant, unit: Unit) -> Self {
        let Unit::Career { runs } = unit else { return Self::default() };
        let standings: Vec<_> = Standing::all().collect();
        let run = RunTally { money: Counts::default(), means: vec![Mean::default(); standings.len()] };
        let milestone = |milestone| MilestoneTally {
            milestone,
            reached: Sums::default(),
            runs: Counts::default(),
            times: Counts::default(),
        };
        let milestones = Milestone::all(variant).into_iter().map(milestone).collect();
        Self { careers: 0, standings, economy: vec![run; runs as usize], milestones }
    }

    pub(super) fn add(&mut self, career: Side<'_>) {
        self.careers += 1;
        for (tally, run) in self.economy.iter_mut().zip(career.runs) {
            tally.money.add(run.numbers[Number::Money]);
            for (mean, standing) in tally.means.iter_mut().zip(&self.standings) {
                mean.add(standing.of(run) as f64);
            }
        }
        for tally in &mut self.milestones {
            let reached = tally.milestone.reached(career);
            tally.reached.add([reached.is_some().into(), 1.0], [0.0; 2]);
            tally.runs.add(reached.map_or(NEVER, |at| at.run));
            tally.times.add(reached.map_or(NEVER, |at| at.ms));
        }
    }

    pub(super) fn economy(&self) -> Vec<rows::Economy> {
        if self.careers == 0 {
            return Vec::new();
        }
        (1..).zip(&self.economy).map(|(run, tally)| self.economy_at(run, tally)).collect()
    }

    fn economy_at(&self, run: u64, tally: &RunTally) -> rows::Economy {
        let mean = |wanted: Standing| {
            let found = self.standings.iter().zip(&tally.means).find(|(standing, _)| **standing == wanted);
            found.map(|(_, mean)| mean.estimate(wanted.is_share())).unwrap_or_default()
        };
        rows::Economy {
            run,
            n: self.careers,
            money_percentiles: tally.money.percentiles([10, 50, 90]),
            money: mean(Standing::Of(Number::Money)),
            depth: mean(Standing::Of(Number::Depth)),
            income: Number::INCOME.map(|source| mean(Standing::Of(source))),
            spent: mean(Standing::Of(Number::Spent)),
            wallet: mean(Standing::Wallet),
            earned: mean(Standing::Earned),
            skills_owned: mean(Standing::SkillsOwned),
            walls_broken: mean(Standing::WallsBroken),
            bought_rate: mean(Standing::Shopped),
        }
    }

    pub(super) fn milestones(&self) -> Vec<rows::Milestone> {
        let row = |tally: &MilestoneTally| rows::Milestone {
            kind: tally.milestone.kind(),
            id: tally.milestone.id().into(),
            n: self.careers,
            reached_rate: tally.reached.estimate(true),
            run_p10: tally.runs.percentile_estimate(10).if_finite(),
            run_p50: tally.runs.percentile_estimate(50).if_finite(),
            run_p90: tally.runs.percentile_estimate(90).if_finite(),
            minutes_p50: in_minutes(tally.times.percentile_estimate(50)).if_finite(),
        };
        self.milestones.iter().map(row).collect()
    }
}
