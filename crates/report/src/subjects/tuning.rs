//! What `tune` came to.

use bottomwell_document::value_of;
use bottomwell_results::{
    Metric, Objection, Outcome, Purpose, Question, Reason, Refusal, TuneSearch, UnmetCheck, entry_name,
    rows::{KeyChange, Lever},
};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value as Json;

use super::{
    changes::{NamedChange, changes_in_words, named_changes},
    checks::{self, CheckView},
    prices::Unpriced,
};
use crate::{
    blocks::{Block, Cell, Chapter, Section, Table},
    claims::{Claim, ClaimKind, Conclusion, Named, Statement, Weight},
    view::ResultView,
    words::{capitalised, counted, known, listed, spelt},
};

const MAX_NAMES: usize = 4;
const MAX_IDS: usize = 8;

#[derive(Serialize)]
struct Tuning<'a> {
    is_met: bool,
    trials: usize,
    changes: &'a [NamedChange],
}

impl Statement for Tuning<'_> {
    const KIND: ClaimKind = ClaimKind::Tuning;

    fn words(&self) -> String {
        let failed = format!(
            "Tuning failed: no values that meet every check were found in {}.",
            counted(self.trials, "trial")
        );
        match (self.is_met, changes_in_words(self.changes).as_str()) {
            (true, "") => "Today’s numbers already meet every check, so nothing was changed.".into(),
            (true, changes) => format!("Every check is met by changing {changes}."),
            (false, "") => format!("{failed} What follows is the nearest miss, which is today’s numbers."),
            (false, changes) => {
                format!("{failed} What follows is the nearest miss, which changes {changes}.")
            }
        }
    }
}

#[derive(Serialize)]
struct Search<'a> {
    is_met: bool,
    #[serde(flatten)]
    search: &'a TuneSearch,
}

impl Statement for Search<'_> {
    const KIND: ClaimKind = ClaimKind::TuneSearch;

    fn words(&self) -> String {
        let TuneSearch { keys, moved, ran_out, samples, passed, was_audited, ref refusals, .. } =
            *self.search;
        let mut sentences = Vec::new();
        if self.is_met {
            let some_of = if passed < samples { format!("{passed} of ") } else { String::new() };
            sentences.push(format!("That was confirmed on {some_of}{}.", counted(samples, "other sample")));
            if let Some(UnmetCheck { check, at_fault }) = &self.search.let_down {
                sentences
                    .push(format!("It has no room to spare, since “{check}” did not pass on every sample."));
                sentences.push(match &at_fault[..] {
                    [] => "More games or wider bounds would help.".into(),
                    ids => advice_to_edit(ids),
                });
            }
        } else {
            let end = if ran_out { "ran out of trials" } else { "found no better step" };
            let keys = counted(keys, "key");
            sentences.push(format!(
                "The search moved {moved} of {keys}, and {end}. That does not show that no values would do."
            ));
            if let Some(UnmetCheck { check, at_fault }) =
                self.search.let_down.as_ref().filter(|it| !it.at_fault.is_empty())
            {
                sentences
                    .push(format!("“{check}” does not pass on every sample. {}", advice_to_edit(at_fault)));
            }
        }
        if was_audited {
            sentences.push(
                "An audit of the crowd finds no exploit that these values surely opened or widened.".into(),
            );
        }
        sentences.extend(refusals.iter().take(MAX_NAMES).map(refusal_in_words));
        if refusals.len() > MAX_NAMES {
            sentences.push(format!(
                "manifest.json has {} like that.",
                counted(refusals.len() - MAX_NAMES, "more change")
            ));
        }
        sentences.join(" ")
    }
}

fn advice_to_edit(ids: &[String]) -> String {
    format!("Edit {} by hand: another effect may be of more use under these rules.", listed(ids, MAX_IDS))
}

fn refusal_in_words(Refusal { key, objection }: &Refusal) -> String {
    let harm = match objection {
        Objection::OpensExploit { tactic } => format!("opened or widened the exploit `{}`", tactic.name()),
        Objection::HidesFailure { check } => format!("only ended careers before “{check}” could fail"),
    };
    format!("A change of `{key}` was turned down, since it {harm}.")
}

#[derive(Serialize)]
struct ChangedFor<'a> {
    #[serde(flatten)]
    purpose: &'a Purpose,
    changes: Vec<NamedChange>,
}

impl Statement for ChangedFor<'_> {
    const KIND: ClaimKind = ClaimKind::TunePurpose;

    fn words(&self) -> String {
        let changes = changes_in_words(&self.changes);
        match self.purpose {
            Purpose::Check(check) => format!("For “{check}”, it changes {changes}."),
            Purpose::Exploit(tactic) => {
                format!(
                    "To keep the rest from opening or widening the exploit `{}`, it changes {changes}.",
                    tactic.name()
                )
            }
        }
    }
}

#[derive(Serialize)]
struct Conflict<'a> {
    checks: &'a [String],
}

impl Statement for Conflict<'_> {
    const KIND: ClaimKind = ClaimKind::TuneConflict;

    fn words(&self) -> String {
        let names = listed(self.checks.iter().map(|name| format!("“{name}”")), self.checks.len());
        let (some, all) =
            if self.checks.len() == 2 { ("either", "both") } else { ("all but any one", "them all") };
        format!("{names} seem to conflict: trials passed {some} of them, but none was seen to pass {all}.")
    }
}

#[derive(Serialize)]
struct BeyondNumbers<'a> {
    #[serde(flatten)]
    unmet: &'a UnmetCheck,
}

impl Statement for BeyondNumbers<'_> {
    const KIND: ClaimKind = ClaimKind::BeyondNumbers;

    fn words(&self) -> String {
        let UnmetCheck { check, at_fault } = self.unmet;
        let advice = match &at_fault[..] {
            [] => "It may need an edit by hand, a wider range, or other bounds.".into(),
            ids => advice_to_edit(ids),
        };
        format!("No number or switch that was tried brings “{check}” much nearer to passing. {advice}")
    }
}

/// Whether the search succeeded, why it changed what it did, and how it went. `passes` is whether the values that it chose
/// pass here too.
fn claims(question: &Question, passes: bool, changes: &[NamedChange]) -> Vec<Claim> {
    let Question::Tune { met, trials, search, .. } = question else { return Vec::new() };
    let is_met = *met && passes;
    let verdict = Tuning { is_met, trials: *trials, changes };
    let mut claims = vec![Claim::of_the_result(if is_met { Weight::Pass } else { Weight::Fail }, &verdict)];
    let Some(search) = search else { return claims };
    claims.extend(
        search
            .beyond_numbers
            .iter()
            .map(|unmet| Claim::of_the_result(Weight::Fail, &BeyondNumbers { unmet })),
    );
    if !search.conflict.is_empty() {
        claims.push(Claim::of_the_result(Weight::Fail, &Conflict { checks: &search.conflict }));
    }
    for Reason { keys, purpose } in &search.reasons {
        let changes: Vec<_> = changes.iter().filter(|change| keys.contains(&change.key)).cloned().collect();
        claims.extend(
            (!changes.is_empty())
                .then(|| Claim::of_the_result(Weight::Effect, &ChangedFor { purpose, changes })),
        );
    }
    claims.push(Claim::of_the_result(Weight::Note, &Search { is_met, search }));
    claims
}

/// What a search changed a key for.
pub(super) fn purpose_of(question: &Question, key: &str) -> Option<String> {
    let Question::Tune { search: Some(search), .. } = question else { return None };
    let reason = search.reasons.iter().find(|reason| reason.keys.iter().any(|own| own == key))?;
    Some(match &reason.purpose {
        Purpose::Check(check) => check.clone(),
        Purpose::Exploit(tactic) => format!("shutting the exploit {}", tactic.name()),
    })
}

/// A lever as people read it: what it changes, what its check then comes to, and what it breaks. `data` is a balance.
pub fn lever_cells(lever: &Lever, metric: &Metric, data: &Json) -> [String; 3] {
    let change = KeyChange { key: lever.key.clone(), old: lever.from.clone(), new: lever.to.clone() };
    let change = match value_of(data, &lever.key) {
        Some(_) => capitalised(&changes_in_words(&named_changes(&[change], [data; 2]))),
        None if lever.from == "x1" => {
            format!("All of {}, times {}", lever.key, lever.to.trim_start_matches('x'))
        }
        None => format!("{} from {} to {}", lever.key, lever.from, lever.to),
    };
    let value = known(lever.value.value).map_or("no value".into(), |value| spelt(metric, value));
    [change, format!("{value} ({})", lever.verdict.name()), broken_checks(&lever.breaks)]
}

/// Names each check once, however many of its cases a lever breaks. `levers.csv` has each case.
fn broken_checks(cases: &str) -> String {
    let by_check = cases
        .split_terminator("; ")
        .chunk_by(|case| case.rsplit_once(" [").map_or(*case, |(check, _)| check));
    let mut named = by_check.into_iter().map(|(check, cases)| match cases.collect_vec()[..] {
        [case] => case.into(),
        ref several => format!("{check} ({} cases)", several.len()),
    });
    if cases.is_empty() { "nothing".into() } else { named.join("; ") }
}

/// The single changes that help each check which did not pass before tuning.
pub(super) fn chapter(result: &ResultView<'_>) -> Chapter {
    let mut section = Section::default();
    if let Some(first) = result.experiments.first() {
        let (data, names) = (first.design().data(), result.manifest.check_names());
        let row = |lever: &Lever| {
            let check = &result.manifest.checks[names.iter().position(|name| *name == lever.check)?];
            let cells = lever_cells(lever, &check.metric.metric, &data);
            Some([lever.check.clone()].into_iter().chain(cells).map(Cell::Text).collect())
        };
        let rows = result.outcome.levers.iter().filter_map(row).collect();
        let title = "Each change alone, from the numbers before tuning. For a check that is not here, none was seen to help much without opening an exploit or only ending careers sooner";
        let table =
            Table::new(title, &["check", "change", "gives", "breaks"], rows).first(60, Outcome::LEVERS);
        // Its rows are too long for a terminal.
        section.details.push(Block::Table(table));
    }
    Chapter::of("levers", "What would mend each check", section)
}

/// What a search has to say besides its changes. For `tune` that is what it came to, and how it went. For `price` it is
/// which skills keep their costs, as the `data` of a balance names them.
pub fn search_account(question: &Question, changes: &[NamedChange], data: &Json) -> Vec<String> {
    if let Question::Price { unpriced, .. } = question {
        let named = |id: &String| Named { id: id.clone(), name: entry_name(data, "skills", id) };
        let skills = Some(unpriced.iter().map(named).collect::<Vec<_>>()).filter(|skills| !skills.is_empty());
        return Vec::from_iter(skills.map(|skills| Unpriced { skills }.words()));
    }
    claims(question, true, changes).iter().map(|claim| claim.text().into()).collect()
}

pub(super) fn conclusion(result: &ResultView<'_>, checks: &[CheckView<'_>]) -> Option<Conclusion> {
    let mut claims =
        claims(&result.manifest.question, result.outcome.passed(), &NamedChange::all(result)).into_iter();
    let sentences = vec![claims.next()?];
    Some(Conclusion { sentences, details: claims.chain(checks::news(checks)).collect() })
}

#[cfg(test)]
mod tests {
    use super::broken_checks;

    #[test]
    fn the_cases_of_one_broken_check_are_counted() {
        assert_eq!(broken_checks("a [x]; a [y]; b [x]; c"), "a (2 cases); b [x]; c");
        assert_eq!(broken_checks(""), "nothing");
    }
}
