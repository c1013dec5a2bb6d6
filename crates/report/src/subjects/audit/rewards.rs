//! Walls whose buffs spoil the next run.

use bottomwell_document::join_key;
use bottomwell_results::rows::RewardValue;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    blocks::{Block, Cell, Section, Table},
    claims::{ClaimKind, Condition, Instance, Named, Scope, Statement, Weight, worst_case},
    view::{ExperimentView, VariantView},
    words::{known, percent, plain},
};

pub(in crate::subjects) fn rewards<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let row = |variant: &VariantView<'_>, row: &RewardValue| {
        vec![
            Cell::text(variant.wall(&row.wall)),
            Cell::text(&variant.name),
            Cell::text(row.run),
            Cell::amount(row.ratio),
            if row.trap == Some(true) { Cell::Tag("trap", Weight::Fail) } else { Cell::text("") },
        ]
    };
    let rows =
        experiment.listed().iter().flat_map(|it| it.figures.rewards.iter().map(move |own| row(it, own)));
    let header = ["wall", "for", "run", "income with its buff, over that without", "verdict"];
    let walls = experiment.judged().flat_map(|it| it.figures.harmful_rewards()).map(|row| &row.wall).unique();
    let claim_of = |wall: &String| {
        worst_case(experiment, Weight::Flaw, |variant| {
            let condition = Harm::of(variant, variant.figures.rewards.iter().find(|row| row.wall == *wall)?)?;
            Some(Instance { scope: Scope::of_search(experiment, variant), condition, game: None })
        })
    };
    Section {
        findings: walls.filter_map(claim_of).collect(),
        details: vec![Block::Table(Table::new("", &header, rows.collect()).first(200, "rewards.csv"))],
        ..Section::new("rewards", "Walls’ buffs")
    }
}

#[derive(Serialize)]
struct Harm {
    wall: Named,
    key: String,
    run: u64,
    /// The share of income that is lost.
    loss: f64,
    income_per_min: f64,
    without_per_min: f64,
    is_a_trap: bool,
}

impl Harm {
    fn of(variant: &VariantView<'_>, row: &RewardValue) -> Option<Self> {
        Some(Self {
            wall: variant.wall(&row.wall),
            key: join_key("walls", &row.wall) + ".reward.buff",
            run: row.run,
            loss: 1.0 - known(row.ratio.value)?,
            income_per_min: row.income_per_min,
            without_per_min: row.without_per_min,
            is_a_trap: row.trap == Some(true),
        })
    }
}

impl Statement for Harm {
    const KIND: ClaimKind = ClaimKind::HarmfulReward;

    fn words(&self) -> String {
        let Self { wall, key, run, .. } = self;
        let [with, without] = [self.income_per_min, self.without_per_min].map(plain);
        format!(
            "the reward of {wall} is a trap: with its buff, run {run} earns {} less, {with} a minute against {without}. See `{key}`.",
            percent(self.loss)
        )
    }
}

impl Condition for Harm {
    fn is_sure(&self) -> bool {
        self.is_a_trap
    }

    fn is_likely(&self) -> bool {
        self.loss > 0.0
    }

    fn severity(&self) -> f64 {
        self.loss
    }

    fn gist(&self) -> String {
        if self.is_likely() { format!("{} less", percent(self.loss)) } else { String::new() }
    }
}
