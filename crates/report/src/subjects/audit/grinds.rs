//! Purchases, and first breaks of walls, that come only after a long lull.

use bottomwell_results::rows::{DeadEndKind, Grind};
use serde::Serialize;

use crate::{
    blocks::{Block, Cell, Section, Table},
    claims::{ClaimKind, Condition, Instance, Named, Scope, Statement, Weight, worst_case},
    view::{ExperimentView, VariantView},
    words::{counted, grouped, plain},
};

pub(in crate::subjects) fn grinds<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let mut rows = Vec::new();
    for variant in experiment.listed() {
        for row in &variant.figures.grinds {
            let lull = Lull::of(variant, row);
            let price = row.price.map_or(Cell::Missing, |price| Cell::Text(grouped(price)));
            rows.push(vec![
                Cell::Text(lull.what()),
                Cell::text(&variant.name),
                price,
                Cell::Text(lull.gist()),
            ]);
        }
    }
    let longest = |variant: &'a VariantView<'a>| {
        let row = variant.figures.grinds.iter().max_by(|a, b| a.minutes.total_cmp(&b.minutes))?;
        let condition = Lull { others: variant.figures.grinds.len() - 1, ..Lull::of(variant, row) };
        Some(Instance { scope: Scope::of_search(experiment, variant), condition, game: None })
    };
    Section {
        findings: Vec::from_iter(worst_case(experiment, Weight::Flaw, longest)),
        details: vec![Block::Table(
            Table::new("", &["before", "for", "price", "lull"], rows).first(200, "grinds.csv"),
        )],
        ..Section::new("grinds", "Grinds")
    }
}

#[derive(Serialize)]
struct Lull {
    before: Named,
    /// Of a skill that has several.
    rank: Option<u64>,
    /// A wall has none.
    price: Option<u64>,
    minutes: f64,
    at_least: bool,
    /// How many more are over the limit.
    others: usize,
    limit_minutes: f64,
}

impl Lull {
    fn of(variant: &VariantView<'_>, row: &Grind) -> Self {
        let has_ranks = variant.design.tree().get(&row.id).is_some_and(|skill| skill.ranks > 1);
        Self {
            before: match row.kind {
                DeadEndKind::Wall => variant.wall(&row.id),
                DeadEndKind::Skill => variant.skill(&row.id),
            },
            rank: row.rank.filter(|_| has_ranks),
            price: row.price,
            minutes: row.minutes,
            at_least: row.at_least == Some(true),
            others: 0,
            limit_minutes: Grind::LIMIT_MINUTES,
        }
    }

    fn what(&self) -> String {
        self.rank.map_or(self.before.to_string(), |rank| format!("rank {rank} of {}", self.before))
    }
}

impl Statement for Lull {
    const KIND: ClaimKind = ClaimKind::Grind;

    fn words(&self) -> String {
        let doing = match self.price {
            Some(price) => format!("saving {} for {}", grouped(price), self.what()),
            None => format!("trying to break {}", self.what()),
        };
        let words = format!(
            "there is a grind: the median career spends {} {doing}, and buys or breaks nothing meanwhile.",
            self.gist()
        );
        match self.others {
            0 => words,
            others => format!(
                "{words} It has {} of over {} min.",
                counted(others, "more lull"),
                plain(self.limit_minutes)
            ),
        }
    }
}

impl Condition for Lull {
    fn is_sure(&self) -> bool {
        true
    }

    fn is_likely(&self) -> bool {
        true
    }

    fn severity(&self) -> f64 {
        self.minutes
    }

    fn gist(&self) -> String {
        format!("{}{} min", if self.at_least { "at least " } else { "" }, plain(self.minutes))
    }
}
