//! What `tune` came to.

use bottomwell_results::{Question, TuneSearch, entry_name};
use serde::Serialize;
use serde_json::Value as Json;

use super::{
    changes::{NamedChange, changes_in_words},
    checks::{self, CheckView},
    prices::Unpriced,
};
use crate::{
    claims::{Claim, ClaimKind, Conclusion, Named, Statement, Weight},
    view::ResultView,
    words::{counted, listed},
};

const MAX_NAMES: usize = 4;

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
        let TuneSearch { keys, moved, ran_out, samples, has_room, ref always_failed, ref conflict } =
            *self.search;
        if self.is_met {
            let tight = " It has no room to spare, so another sample may be unclear. More games or wider bounds would help.";
            return format!(
                "That was confirmed on {}.{}",
                counted(samples, "other sample"),
                if has_room { "" } else { tight }
            );
        }
        let end = if ran_out { "ran out of trials" } else { "found no better step" };
        let mut words = format!(
            "The search moved {moved} of {}, and {end}. That does not show that no values would do.",
            counted(keys, "key")
        );
        if !always_failed.is_empty() {
            let names = listed(always_failed.iter().map(|name| format!("“{name}”")), MAX_NAMES);
            words += &format!(" Every trial failed {names}.");
        }
        if let Some([one, other]) = conflict {
            words += &format!(
                " “{one}” and “{other}” each passed in some trial, but every trial failed one of them."
            );
        }
        words
    }
}

/// Whether the search succeeded, and how it went. `passes` is whether the values that it chose pass here too.
fn claims(question: &Question, passes: bool, changes: &[NamedChange]) -> Vec<Claim> {
    let Question::Tune { met, trials, search, .. } = question else { return Vec::new() };
    let is_met = *met && passes;
    let verdict = Tuning { is_met, trials: *trials, changes };
    let mut claims = vec![Claim::of_the_result(if is_met { Weight::Pass } else { Weight::Fail }, &verdict)];
    claims.extend(search.iter().map(|search| Claim::of_the_result(Weight::Note, &Search { is_met, search })));
    claims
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
    Some(Conclusion { sentences, details: checks::news(checks).into_iter().chain(claims).collect() })
}
