//! Careers, run by run, minute by minute and milestone by milestone.

use super::Comparison;
use crate::{
    Columns, Estimate, Row,
    columns::{row, words},
};

/// A row of `economy.csv`. Each estimate is a mean over careers.
#[derive(Clone, Debug, Default)]
pub struct Economy {
    pub run: u64,
    pub n: u64,
    /// The 10th, 50th and 90th.
    pub money_percentiles: [Option<u64>; 3],
    pub money: Estimate,
    pub depth: Estimate,
    /// Money from each of [`Economy::SOURCES`].
    pub income: [Estimate; Economy::SOURCES.len()],
    pub spent: Estimate,
    pub wallet: Estimate,
    pub earned: Estimate,
    pub skills_owned: Estimate,
    pub walls_broken: Estimate,
    pub bought_rate: Estimate,
    pub repeat_money: Estimate,
    pub top_out_rate: Estimate,
    pub income_per_min: Estimate,
    /// Against the baseline, in each of [`Economy::COMPARED`].
    pub differences: [Estimate; Economy::COMPARED.len()],
}

impl Economy {
    /// Where money comes from.
    pub const SOURCES: [&str; 8] = ["score", "lines", "depth", "ore", "coins", "walls", "per_run", "bonus"];
    /// What is compared with the baseline at each run.
    pub const COMPARED: [&str; 5] = ["money", "repeat_money", "wallet", "skills_owned", "walls_broken"];
}

impl Row for Economy {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("run", &mut self.run);
        columns.whole("n", &mut self.n);
        for (name, value) in
            ["money_p10", "money_p50", "money_p90"].into_iter().zip(&mut self.money_percentiles)
        {
            columns.optional_whole(name, value);
        }
        columns.estimate("money_mean", &mut self.money);
        columns.estimate("depth_mean", &mut self.depth);
        // Columns that are added go last.
        let mut income = Self::SOURCES.into_iter().zip(&mut self.income);
        for (source, mean) in income.by_ref().take(6) {
            columns.estimate(&format!("money_{source}_mean"), mean);
        }
        columns.estimate("wallet_mean", &mut self.wallet);
        columns.estimate("earned_mean", &mut self.earned);
        columns.estimate("skills_owned_mean", &mut self.skills_owned);
        columns.estimate("walls_broken_mean", &mut self.walls_broken);
        columns.estimate("bought_rate", &mut self.bought_rate);
        for (source, mean) in income {
            columns.estimate(&format!("money_{source}_mean"), mean);
        }
        columns.estimate("spent_mean", &mut self.spent);
        columns.estimate("repeat_money_mean", &mut self.repeat_money);
        columns.estimate("top_out_rate", &mut self.top_out_rate);
        for (name, difference) in Self::COMPARED.into_iter().zip(&mut self.differences) {
            columns.estimate(&format!("{name}_diff"), difference);
        }
        columns.estimate("income_per_min", &mut self.income_per_min);
    }
}

row! {
    /// A row of `clock.csv`. Each estimate is a mean over the careers that lasted so long, or would have if their
    /// players had not quit.
    Minute {
        minute: u64,
        n: u64,
        income_per_min: Estimate,
        money_mean: Estimate,
        earned_mean: Estimate,
        skills_owned_mean: Estimate,
        walls_broken_mean: Estimate,
        playing_rate: Estimate,
    }
}

row! {
    /// A row of `quits.csv`: the careers that one player gave up while it waited for the same things.
    Quit {
        member: String,
        /// The skill that it was saving for, if any.
        skill: String,
        price: Option<u64>,
        /// The shallowest wall that it had never broken, if any.
        wall: String,
        careers: u64,
        /// Of all that player's careers.
        share: Estimate,
        minutes_p50: f64,
        wallet_p50: u64,
    }
}

words! {
    /// What a milestone marks.
    MilestoneKind {
        Skill = "skill",
        Wall = "wall",
        Goal = "goal",
    }
}

row! {
    /// A row of `milestones.csv`.
    Milestone {
        kind: MilestoneKind,
        id: String,
        n: u64,
        reached_rate: Estimate,
        run_p10: Estimate,
        run_p50: Estimate,
        run_p90: Estimate,
        minutes_p50: Estimate,
        reached_rate_diff: Estimate,
        /// Of the mean run, counting a career that never gets there as one past its last run.
        against_baseline: Comparison => Comparison::named("run_diff"),
        minutes_p10: Estimate,
        minutes_p90: Estimate,
        /// Of the mean minutes, each counted only up to the end of the shorter career of its pair.
        minutes: Comparison => Comparison::prefixed,
        reached_rate_p_value: f64,
        reached_rate_changed: Option<bool>,
        /// The mean run and the mean minutes that were set against the baseline's.
        paired_run_mean: f64,
        paired_minutes_mean: f64,
    }
}

impl Milestone {
    /// The share of careers that get there, against the baseline's.
    pub fn reached_against_baseline(&self) -> Comparison {
        Comparison {
            difference: self.reached_rate_diff,
            p_value: self.reached_rate_p_value,
            changed: self.reached_rate_changed,
        }
    }
}

row! {
    /// A row of `fallbacks.csv`: a player who was to buy by `best_payback`, and buys the cheapest skill instead.
    Fallback {
        member: String,
    }
}
