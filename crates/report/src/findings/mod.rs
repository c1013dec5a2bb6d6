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

use bottomwell_results::{Outcome, Search, Topic, rows::Verdict};
use itertools::Itertools;

use self::fact::{InOldDesign, Untold};
pub(crate) use self::{
    audit_wording::{order_in_words, tactic_in_words},
    careers::fall_in_pay,
    effects::crossing,
    fact::{Crossing, Fact, Finding, Weight},
};
use crate::{
    changes::{NamedChange, changes_in_words},
    checks::CheckGroup,
    data::{ExperimentView, VariantView},
};

/// So many findings lead, and the rest are folded away or counted.
pub(crate) const MOST_LEADING: usize = 5;
/// The list of checks has the rest.
const MOST_CHECKS: usize = 3;
const MOST_CAPS: usize = 5;

/// Every finding, from the one that a designer would act on first.
pub(crate) fn findings<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Finding<'a>> {
    let manifest = &outcome.manifest;
    let mut found = open_checks(outcome, all);
    if !manifest.changes.is_empty() && !manifest.is_comparison && manifest.search.is_none() {
        found.push(Finding::general(Fact::NewValues(changes_in_words(&NamedChange::all(outcome)))));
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
    // The conclusion of `price` judges each rank of each skill.
    if let Some(Search::Price { .. }) = manifest.search {
        found.retain(|finding| !matches!(finding.fact, Fact::OutOfLine { .. }));
    }
    found.sort_by_key(Finding::weight);
    found
}

/// Each kind of finding, in the order in which a designer would want to hear them.
fn about_experiment<'a>(data: &'a ExperimentView<'a>) -> [Vec<Finding<'a>>; 17] {
    let [moved, unmoved] = effects::changes(data);
    let [last_wall, whole_tree] = careers::unfinished(data).map(Vec::from_iter);
    [
        audit::all(data),
        Vec::from_iter(effects::halfway(data)),
        moved,
        unmoved,
        effects::strongest_keys(data),
        skills::out_of_line(data),
        Vec::from_iter(careers::fall_in_pay(data)),
        runs::stalls(data),
        last_wall,
        Vec::from_iter(runs::top_outs(data)),
        members::disagreements(data),
        careers::idle_stretches(data),
        Vec::from_iter(careers::plateau(data)),
        members::never_past(data),
        whole_tree,
        Vec::from_iter(careers::overview(data).or_else(|| runs::overview(data))),
        Vec::from_iter(members::span(data)),
    ]
}

/// The conclusion of a comparison tells the checks that flipped, so they are not told again.
fn open_checks<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Finding<'a>> {
    let is_told = |group: &CheckGroup<'_>| outcome.manifest.is_comparison && group.worst().has_flipped();
    let open = CheckGroup::all(outcome, all)
        .into_iter()
        .filter(|group| group.verdict() != Verdict::Pass && !is_told(group));
    let finding = |group: CheckGroup<'a>| Finding {
        variant: group.worst().variant,
        example: group.worst().example(),
        ..Finding::general(Fact::OpenChecks(group))
    };
    open.take(MOST_CHECKS).map(finding).collect()
}

/// The first few, and how many more there are.
fn at_most(mut all: Vec<Finding<'_>>, most: usize, untold: Untold) -> Vec<Finding<'_>> {
    if all.len() > most + 1 {
        let more = all.split_off(most).len();
        all.push(Finding::general(Fact::More(more, untold)));
    }
    all
}

/// Of the variants in which `find` finds something, the first in which that is most severe. Of a comparison, it looks
/// at the new design, and what the old one has too is no news.
fn worst_case<'a>(
    data: &'a ExperimentView<'a>,
    find: impl Fn(&'a VariantView<'a>) -> Option<(f64, Finding<'a>)>,
) -> Option<Finding<'a>> {
    let with_the_old = |variant| {
        let (severity, mut finding) = find(variant)?;
        if let Some(old) = data.old_side_of(variant) {
            let before = find(old);
            finding.is_expected = before.is_some();
            finding.in_old_design =
                before.map_or(InOldDesign::Absent, |(_, it)| InOldDesign::Present(it.fact.into()));
        }
        Some((severity, finding))
    };
    let cases = data.judged().filter_map(with_the_old);
    let mut cases = cases
        .sorted_by(|a, b| a.1.is_expected.cmp(&b.1.is_expected).then(b.0.total_cmp(&a.0)))
        .map(|(_, it)| it);
    let worst = cases.next()?;
    Some(Finding { others: cases.collect(), ..worst })
}
