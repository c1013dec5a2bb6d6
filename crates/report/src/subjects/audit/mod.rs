//! How players would break a design: exploits, dead ends, and orders of purchases.

mod orders;
mod tactics;

use bottomwell_results::{
    AuditOptions, Kind, Question,
    rows::{DeadEnd, DeadEndKind, TacticVerdict},
    skill_name, wall_name,
};
use itertools::Itertools;

pub(super) use self::{orders::orders, tactics::exploits};
use super::parts::{Instance, worst_case};
use crate::{
    blocks::{Block, Cell, Claim, Section, Table, Weight},
    view::{ExperimentView, ResultView, VariantView},
    words::{capitalised, listed},
};

const MAX_NAMES: usize = 8;

fn options<'a>(experiment: &ExperimentView<'a>) -> Option<&'a AuditOptions> {
    if let Kind::Audit(options) = &experiment.stored.kind { Some(options) } else { None }
}

/// Of the command `audit`, two tests for each variant: their names, and why they fail if they do.
pub(crate) fn tests_of_an_audit(result: &ResultView<'_>) -> Vec<(String, String)> {
    let mut tests = Vec::new();
    if result.manifest.question == Question::Audit {
        for VariantView { figures, label, .. } in result.experiments.iter().flat_map(|it| &it.variants) {
            let open = figures.exploits.iter().filter(|row| row.verdict != TacticVerdict::Fine);
            let tactics = open
                .map(|row| format!("{}: `{}` in run {}", row.verdict.name(), row.tactic.name(), row.run))
                .join("\n");
            let dead_ends =
                figures.dead_ends.iter().map(|row| format!("`{}`: {}", row.id, row.cause)).join("\n");
            tests.extend([
                (format!("no exploit [{label}]"), tactics),
                (format!("no dead end [{label}]"), dead_ends),
            ]);
        }
    }
    tests
}

pub(super) fn dead_ends<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let mut rows = Vec::new();
    for variant in experiment.listed() {
        for row in &variant.figures.dead_ends {
            let what = Cell::Remarked(name_of(variant, row), row.kind.name().into());
            rows.push(vec![what, Cell::text(&variant.name), Cell::Text(capitalised(&row.cause) + ".")]);
        }
    }
    let sets = experiment.judged().map(ids_out_of_reach).unique();
    let claim_of = |ids| {
        worst_case(
            experiment,
            |variant| if ids_out_of_reach(variant) == ids { out_of_reach(variant) } else { None },
        )
    };
    Section {
        findings: sets.filter_map(claim_of).collect(),
        details: vec![Block::Table(
            Table::new("", &["out of reach", "for", "why"], rows).first(200, "dead_ends.csv"),
        )],
        ..Section::new("dead-ends", "Dead ends")
    }
}

fn ids_out_of_reach<'a>(variant: &VariantView<'a>) -> Vec<&'a str> {
    variant.figures.dead_ends.iter().map(|row| row.id.as_str()).collect()
}

fn name_of(variant: &VariantView<'_>, row: &DeadEnd) -> String {
    match row.kind {
        DeadEndKind::Wall => wall_name(variant.design, &row.id),
        DeadEndKind::Skill => skill_name(variant.design, &row.id),
    }
}

fn out_of_reach(variant: &VariantView<'_>) -> Option<Instance> {
    let (first, rest) = variant.figures.dead_ends.split_first()?;
    let verb = if first.kind == DeadEndKind::Wall { "breaks" } else { "buys" };
    let mut text = format!(
        "{} never {verb} {}: {}.",
        capitalised(&variant.whom()),
        name_of(variant, first),
        first.cause
    );
    if !rest.is_empty() {
        text += &format!(
            " Also out of reach: {}.",
            listed(rest.iter().map(|row| name_of(variant, row)), MAX_NAMES)
        );
    }
    Some(Instance { claim: Claim::new(Weight::Flaw, text), gist: String::new(), severity: 0.0 })
}
