//! What a result shows. The files here find [`Fact`]s, and `wording` and `audit_wording` alone put them into sentences.

mod audit;
mod audit_wording;
mod careers;
mod effects;
mod fact;
mod members;
mod runs;
mod skills;
mod wording;

use bottomwell_results::{
    Metric, Outcome, Topic,
    rows::{Checked, PickKind, Verdict},
};

use self::fact::{Fact, Untold};
pub(crate) use self::{
    audit_wording::{order_in_words, tactic_in_words},
    fact::{Finding, Weight},
};
use crate::{
    checks::{check_families, checked_variant},
    data::{ExperimentView, VariantView},
};

const MOST_CHECKS: usize = 5;
const MOST_CAPS: usize = 5;

/// Every finding, the weightiest first.
pub(crate) fn findings<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Finding<'a>> {
    let manifest = &outcome.manifest;
    let mut found = Vec::from_iter(manifest.shard.map(Fact::OnlyShard).map(Finding::general));
    found.extend(about_checks(outcome, all));
    if let Some(first) = manifest.experiments.first()
        && !manifest.changes.is_empty()
    {
        let is_comparison = manifest.is_comparison;
        found.push(Finding::general(Fact::NewValues {
            changes: &manifest.changes,
            names: &first.data,
            is_comparison,
        }));
    }
    let swallowed = manifest.typed_warnings().filter(|warning| warning.topic == Topic::CapSwallows);
    found.extend(at_most(
        swallowed.map(|it| Finding::general(Fact::LostToCap(it.text))).collect(),
        MOST_CAPS,
        Untold::Caps,
    ));

    let mut ranked = Vec::new();
    for data in all {
        for (rank, of_a_kind) in about_experiment(data).into_iter().enumerate() {
            ranked.extend(of_a_kind.into_iter().map(|it| (rank, Finding { experiment: Some(data), ..it })));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    found.extend(ranked.into_iter().map(|(_, finding)| finding));
    found.sort_by_key(|finding| finding.fact.place().0);
    found
}

/// Those of [`findings`] that come from audits.
pub(crate) fn of_audits<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Finding<'a>> {
    let mut found = findings(outcome, all);
    found.retain(Finding::is_of_an_audit);
    found
}

/// Each kind of finding, in the order in which a designer would want to hear them.
fn about_experiment<'a>(data: &'a ExperimentView<'a>) -> [Vec<Finding<'a>>; 15] {
    let [moved, unmoved] = effects::changes(data);
    [
        audit::all(data),
        Vec::from_iter(effects::halfway(data)),
        moved,
        unmoved,
        effects::strongest_keys(data),
        careers::unfinished(data),
        Vec::from_iter(careers::plateau(data)),
        Vec::from_iter(runs::top_outs(data)),
        runs::stalls(data),
        members::disagreements(data),
        careers::idle_stretches(data),
        skills::out_of_line(data),
        members::never_past(data),
        Vec::from_iter(careers::overview(data).or_else(|| runs::overview(data))),
        Vec::from_iter(members::span(data)),
    ]
}

fn about_checks<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Finding<'a>> {
    let judged = outcome.judged_checks();
    let open = judged.iter().filter(|check| check.verdict != Verdict::Pass).count();
    if open == 0 && !judged.is_empty() {
        let has_new_values = !outcome.manifest.changes.is_empty();
        return vec![Finding::general(Fact::ChecksPass { count: judged.len(), has_new_values })];
    }
    let mut families = check_families(judged);
    families.retain(|family| family[0].verdict != Verdict::Pass);
    families.sort_by_key(|family| family[0].verdict);
    let finding = |family: &Vec<&'a Checked>| {
        let check = family[0];
        let variant = checked_variant(all, check);
        let game = variant.and_then(|variant| {
            let particular = match check.metric.parse() {
                Ok(Metric::Wall(id, _)) => variant.pick(PickKind::Stall, &id),
                Ok(Metric::TopOutRate) => variant.pick(PickKind::TopOut, ""),
                _ => None,
            };
            particular.or(variant.pick(PickKind::Typical, ""))
        });
        Finding { variant, game, ..Finding::general(Fact::OpenCheck { check, family: family.len() }) }
    };
    let mut found: Vec<_> = families.iter().take(MOST_CHECKS).map(finding).collect();
    if families.len() > MOST_CHECKS {
        let more = families[MOST_CHECKS..].iter().map(Vec::len).sum();
        found.push(Finding::general(Fact::More(more, Untold::Checks(open))));
    }
    found
}

/// The first few, and how many more there are.
fn at_most(mut all: Vec<Finding<'_>>, most: usize, untold: Untold) -> Vec<Finding<'_>> {
    if all.len() > most + 1 {
        let more = all.split_off(most).len();
        all.push(Finding::general(Fact::More(more, untold)));
    }
    all
}

/// Of the variants in which `find` finds something, the first in which that is most severe.
fn worst_case<'a>(
    data: &'a ExperimentView<'a>,
    find: impl FnMut(&'a VariantView<'a>) -> Option<(f64, Finding<'a>)>,
) -> Option<Finding<'a>> {
    let cases: Vec<_> = data.variants.iter().filter_map(find).collect();
    let others = cases.len().checked_sub(1)?;
    let (_, worst) = cases.into_iter().min_by(|a, b| b.0.total_cmp(&a.0))?;
    Some(Finding { others, ..worst })
}
