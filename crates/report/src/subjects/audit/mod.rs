//! How players would break a design: exploits, dead ends, grinds, harmful rewards, and orders of purchases.

mod grinds;
mod orders;
mod rewards;
mod tactics;

use bottomwell_results::{
    AuditOptions, Kind, Question,
    rows::{DeadEnd, DeadEndKind, TacticVerdict},
};
use itertools::Itertools;
use serde::Serialize;

pub(super) use self::{grinds::grinds, orders::orders, rewards::rewards, tactics::exploits};
use crate::{
    blocks::{Block, Cell, Section, Table},
    claims::{ClaimKind, Condition, Instance, Named, Scope, Statement, Weight, worst_case},
    view::{ExperimentView, ResultView, VariantView},
    words::{capitalised, counted, listed},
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
            let what = Cell::Remarked(named(variant, row).name, row.kind.name().into());
            rows.push(vec![what, Cell::text(&variant.name), Cell::Text(capitalised(&row.cause) + ".")]);
        }
    }
    let sets = experiment.judged().map(|variant| ids_to_tell(experiment, variant)).unique();
    let claim_of = |ids: Vec<&str>| {
        worst_case(experiment, Weight::Flaw, |variant| out_of_reach(experiment, variant, &ids))
    };
    Section {
        findings: sets.filter_map(claim_of).collect(),
        details: vec![Block::Table(
            Table::new("", &["out of reach", "for", "why"], rows).first(200, "dead_ends.csv"),
        )],
        ..Section::new("dead-ends", "Dead ends")
    }
}

/// A variant's dead ends that the old design of a comparison lacks.
fn new_dead_ends<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Vec<&'a DeadEnd> {
    let old = experiment.old_side_of(variant).map_or(&[][..], |old| &old.figures.dead_ends);
    variant.figures.dead_ends.iter().filter(|row| old.iter().all(|it| it.id != row.id)).collect()
}

/// Those of its new dead ends or, if it has none, of all.
fn ids_to_tell<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Vec<&'a str> {
    let new = new_dead_ends(experiment, variant);
    let rows = if new.is_empty() { variant.figures.dead_ends.iter().collect() } else { new };
    rows.into_iter().map(|row| row.id.as_str()).collect()
}

fn named(variant: &VariantView<'_>, row: &DeadEnd) -> Named {
    match row.kind {
        DeadEndKind::Wall => variant.wall(&row.id),
        DeadEndKind::Skill => variant.skill(&row.id),
    }
}

#[derive(Serialize)]
struct DeadEnds<'a> {
    first: Named,
    cause: &'a str,
    others: Vec<Named>,
}

impl Statement for DeadEnds<'_> {
    const KIND: ClaimKind = ClaimKind::DeadEnds;

    fn words(&self) -> String {
        let words = format!("{} is out of reach: {}.", self.first, self.cause);
        if self.others.is_empty() {
            words
        } else {
            format!("{words} Also out of reach: {}.", listed(&self.others, MAX_NAMES))
        }
    }
}

impl Condition for DeadEnds<'_> {
    fn is_sure(&self) -> bool {
        true
    }

    fn is_likely(&self) -> bool {
        true
    }

    fn severity(&self) -> f64 {
        0.0
    }

    fn gist(&self) -> String {
        String::new()
    }
}

/// None unless all the `ids` are dead ends of the variant.
fn out_of_reach<'a>(
    experiment: &ExperimentView<'a>,
    variant: &VariantView<'a>,
    ids: &[&str],
) -> Option<Instance<DeadEnds<'a>>> {
    let rows = variant.figures.dead_ends.iter().filter(|row| ids.contains(&row.id.as_str())).collect_vec();
    let is_told_here = !experiment.is_judged(variant) || ids_to_tell(experiment, variant) == ids;
    let (first, others) = rows.split_first().filter(|_| rows.len() == ids.len() && is_told_here)?;
    let others = others.iter().map(|row| named(variant, row)).collect();
    let condition = DeadEnds { first: named(variant, first), cause: &first.cause, others };
    Some(Instance { scope: Scope::of_search(experiment, variant), condition, game: None })
}

/// All that some audits found. Of a comparison, only what is new is counted.
#[derive(Default, Serialize)]
pub(super) struct Flaws {
    exploits: usize,
    dead_ends: usize,
    /// These two spoil a design without breaking it. They are not counted in a comparison.
    grinds: usize,
    harmful_rewards: usize,
    /// In a comparison, what the design that lacks them is called.
    old_side: Option<&'static str>,
    /// How many tactics were tried, and how many of those may be exploits.
    trials: usize,
    unclear: usize,
    is_quick: bool,
    /// Whether some audit did not look for dead ends, since no check reads them.
    skips_dead_ends: bool,
}

impl Flaws {
    fn of(experiments: &[ExperimentView<'_>]) -> Self {
        let mut flaws = Self::default();
        for (experiment, options) in experiments.iter().filter_map(|it| Some((it, options(it)?))) {
            flaws.old_side = experiment.naming.side.map(|_| experiment.sides()[0]);
            flaws.is_quick |= options.quick;
            flaws.skips_dead_ends |= options.skipped.contains(&bottomwell_results::Table::DeadEnds);
            let old = tactics::tried_by_the_old(experiment);
            for variant in experiment.judged() {
                let with =
                    |verdict| variant.figures.exploits.iter().filter(move |row| row.verdict == verdict);
                flaws.exploits +=
                    with(TacticVerdict::Exploit).filter(|row| tactics::is_new(row, &old)).count();
                flaws.dead_ends += new_dead_ends(experiment, variant).len();
                if flaws.old_side.is_none() {
                    flaws.grinds += variant.figures.grinds.len();
                    flaws.harmful_rewards += variant.figures.harmful_rewards().count();
                }
                flaws.trials += variant.figures.exploits.len();
                flaws.unclear += with(TacticVerdict::Unclear).count();
            }
        }
        flaws
    }

    pub(super) fn if_any(experiments: &[ExperimentView<'_>]) -> Option<Self> {
        Some(Self::of(experiments)).filter(|flaws| flaws.weight() == Weight::Fail)
    }

    fn weight(&self) -> Weight {
        if self.exploits + self.dead_ends > 0 {
            Weight::Fail
        } else if self.unclear + self.grinds + self.harmful_rewards > 0 || self.is_quick {
            Weight::Unclear
        } else {
            Weight::Pass
        }
    }
}

impl Statement for Flaws {
    const KIND: ClaimKind = ClaimKind::Flaws;

    fn words(&self) -> String {
        let found = [(self.exploits, "exploit"), (self.dead_ends, "dead end")]
            .into_iter()
            .filter(|(count, _)| *count > 0);
        let trials = format!("{} of a tactic", counted(self.trials, "trial"));
        let words = match (listed(found.map(|(count, noun)| counted(count, noun)), 2).as_str(), self.old_side)
        {
            ("", _) if self.unclear > 0 => {
                format!(
                    "The audit finds no sure exploit, but cannot rule one out in {} of {trials}.",
                    self.unclear
                )
            }
            ("", _) if self.is_quick => format!("A quick search finds no exploit in {trials}."),
            ("", _) if self.skips_dead_ends => format!("The audit finds no exploit in {trials}."),
            ("", _) => format!("The audit finds no dead end, and no exploit in {trials}."),
            (found, Some(old)) => {
                format!("The audit finds {found} that it does not find in the {old} design.")
            }
            (found, None) => format!("This design can be broken: the audit finds {found}."),
        };
        let lesser = [(self.grinds, "grind"), (self.harmful_rewards, "harmful reward")];
        let lesser =
            lesser.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
        match listed(lesser, 2).as_str() {
            "" => words,
            lesser if self.exploits + self.dead_ends > 0 => format!("{words} It also finds {lesser}."),
            lesser => format!("{words} But it finds {lesser}."),
        }
    }
}
