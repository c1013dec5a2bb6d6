//! Findings about how players would break a design.

use bottomwell_results::rows::{DeadEnd, Exploit, Needed, Order, TacticVerdict};
use itertools::Itertools;

use super::{Fact, Finding, InOldDesign, Weight};
use crate::data::{ExperimentView, VariantView};

/// The orders of purchases are told for this many variants.
const MOST_VARIANTS: usize = 4;

pub(crate) enum AuditFact<'a> {
    /// The greatest of the exploits that one key pays for, and how many there are over all stages and variants.
    Exploit {
        row: &'a Exploit,
        count: usize,
    },
    /// The tactic that is likeliest to be an exploit, of so many that are unclear.
    Unclear {
        row: &'a Exploit,
        count: usize,
    },
    /// The best tactic. `had_one` is whether the old side of a comparison has an exploit.
    NoExploit {
        best: &'a Exploit,
        had_one: bool,
    },
    DeadEnds(&'a [DeadEnd]),
    Orders {
        best: &'a Order,
        worst: &'a Order,
    },
    Needed(&'a [Needed]),
    /// So many more variants have orders.
    MoreOrders(usize),
}

impl AuditFact<'_> {
    pub(super) fn place(&self) -> (Weight, &'static str) {
        match self {
            Self::Exploit { .. } => (Weight::Flaw, "exploits"),
            Self::DeadEnds(_) => (Weight::Flaw, "dead-ends"),
            Self::Unclear { .. } => (Weight::Concern, "exploits"),
            Self::NoExploit { .. } => (Weight::Note, "exploits"),
            Self::Orders { .. } | Self::Needed(_) | Self::MoreOrders(_) => (Weight::Note, "orders"),
        }
    }
}

fn finding<'a>(variant: &'a VariantView<'a>, fact: AuditFact<'a>) -> Finding<'a> {
    Finding::about(variant, Fact::Audit(fact), None)
}

/// A tactic, and the variant that played it.
type Tried<'a> = (&'a VariantView<'a>, &'a Exploit);

/// The tactics of some variants, from the one that gains most.
fn tactics_of<'a>(variants: &[&'a VariantView<'a>]) -> Vec<Tried<'a>> {
    let all =
        variants.iter().flat_map(|&variant| variant.figures.exploits.iter().map(move |row| (variant, row)));
    all.sorted_by(|a, b| b.1.advantage_or_endless().value.total_cmp(&a.1.advantage_or_endless().value))
        .collect()
}

fn main_key(row: &Exploit) -> &str {
    row.keys.split(", ").next().unwrap_or_default()
}

/// Of a comparison, only the new side is found fault with.
pub(super) fn all<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let (old, judged): (Vec<_>, Vec<_>) = data.variants.iter().partition(|variant| variant.is_old_side());
    let mut found = about_tactics(data, &judged, &old);

    let stuck = judged.iter().filter(|variant| !variant.figures.dead_ends.is_empty()).collect_vec();
    let ids = |variant: &VariantView<'a>| {
        variant.figures.dead_ends.iter().map(|row| (row.kind, &row.id)).collect_vec()
    };
    for &&variant in stuck.iter().unique_by(|variant| ids(variant)) {
        let dead_ends =
            |variant: &'a VariantView<'a>| finding(variant, AuditFact::DeadEnds(&variant.figures.dead_ends));
        let others =
            stuck.iter().filter(|other| ids(other) == ids(variant)).skip(1).map(|other| dead_ends(other));
        found.push(Finding { others: others.collect(), ..dead_ends(variant) });
    }

    let ends = |variant: &&'a VariantView<'a>| {
        Some((*variant, variant.figures.order(Order::BEST)?, variant.figures.order(Order::WORST)?))
    };
    let ordered = judged.iter().filter(|variant| variant.figures.has_orders()).filter_map(ends).collect_vec();
    for &(variant, best, worst) in ordered.iter().take(MOST_VARIANTS) {
        found.push(finding(variant, AuditFact::Orders { best, worst }));
        found.push(finding(variant, AuditFact::Needed(&variant.figures.needed)));
    }
    if ordered.len() > MOST_VARIANTS {
        found.push(Finding::general(Fact::Audit(AuditFact::MoreOrders(ordered.len() - MOST_VARIANTS))));
    }
    found
}

fn about_tactics<'a>(
    data: &ExperimentView<'_>,
    judged: &[&'a VariantView<'a>],
    old: &[&'a VariantView<'a>],
) -> Vec<Finding<'a>> {
    let with = |tried: &[Tried<'a>], verdict| {
        tried.iter().copied().filter(|(_, row)| row.verdict == verdict).collect_vec()
    };
    let tried = tactics_of(judged);
    let exploits = with(&tried, TacticVerdict::Exploit);
    let old_exploits = with(&tactics_of(old), TacticVerdict::Exploit);
    let mut found = Vec::new();
    for &(variant, row) in exploits.iter().unique_by(|(_, row)| main_key(row)) {
        let is_alike = |(_, other): &&Tried<'a>| main_key(other) == main_key(row);
        let in_old_design = match old_exploits.iter().find(is_alike) {
            _ if old.is_empty() => InOldDesign::NotAsked,
            Some(&(_, row)) => InOldDesign::Present(Fact::Audit(AuditFact::Exploit { row, count: 1 }).into()),
            None => InOldDesign::Absent,
        };
        let fact = AuditFact::Exploit { row, count: exploits.iter().filter(is_alike).count() };
        found.push(Finding {
            in_old_design,
            example: variant.example_of_exploit(row),
            ..finding(variant, fact)
        });
    }

    let mut unclear = with(&tried, TacticVerdict::Unclear);
    // A quick search leaves much unclear, and says that it is quick. It tells only what surely beats honest play.
    if data.experiment.kind.is_quick_audit() {
        let is_likely = |row: &Exploit| row.advantage.value > Exploit::LIMIT && row.advantage.low > 1.0;
        unclear.retain(|(_, row)| exploits.is_empty() && is_likely(row));
    }
    if let Some(&(variant, row)) = unclear.first() {
        found.push(finding(variant, AuditFact::Unclear { row, count: unclear.len() }));
    }
    if let Some(&(variant, best)) = tried.first().filter(|_| found.is_empty()) {
        found.push(finding(variant, AuditFact::NoExploit { best, had_one: !old_exploits.is_empty() }));
    }
    found
}
