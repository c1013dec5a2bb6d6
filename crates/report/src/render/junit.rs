//! JUnit XML, for CI.

use std::{collections::HashSet, time::Duration};

use bottomwell_document::{free_name, printable};
use bottomwell_results::{Outcome, rows::Verdict};
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{
    subjects::{CheckView, tests_of_an_audit},
    view::{ResultView, Room},
};

/// One test case.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its name.
    pub name: String,
    /// How it went.
    pub outcome: CaseOutcome,
    /// How long it took.
    pub time: Duration,
}

/// How a test case went. A message may have several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CaseOutcome {
    /// It passed.
    Passed,
    /// It ran and did not pass.
    Failed(String),
    /// It could not be run.
    Broken(String),
    /// It was not meant to be run, for this reason.
    Skipped(String),
}

/// A result's checks; of a comparison, the new design's; of `audit`, two cases for each variant. An unclear one
/// fails. They are judged on the same games, so they share the time.
pub fn checks_as_cases(outcome: &Outcome, time: Duration) -> Vec<Case> {
    if let Some(shard) = outcome.manifest.shard {
        let why = "a shard gives no verdicts; the merge does".into();
        return vec![Case { name: format!("shard {shard}"), outcome: CaseOutcome::Skipped(why), time }];
    }
    let result = ResultView::new(outcome, Room::TEXT);
    let mut cases = tests_of_an_audit(&result);
    for check in CheckView::all(&result) {
        let verdict = check.row.verdict;
        let why = if verdict == Verdict::Pass {
            String::new()
        } else {
            format!("{}: {}", verdict.name(), check.sentence())
        };
        cases.push((format!("{} [{}]", check.row.check, check.row.variant), why));
    }
    let time = time.checked_div(cases.len() as u32).unwrap_or_default();
    let case = |(name, why): (String, String)| Case {
        name,
        outcome: if why.is_empty() { CaseOutcome::Passed } else { CaseOutcome::Failed(why) },
        time,
    };
    cases.into_iter().map(case).collect()
}

/// One suite of cases. Cases with one name are numbered, since a CI shows only the first of them.
pub fn junit(title: &str, cases: &[Case]) -> String {
    let mut suite = TestSuite::new(clean(title));
    let mut names = HashSet::new();
    for case in cases {
        let name =
            free_name(&case.name, |nth| format!("{} ({nth})", case.name), |name| names.insert(clean(name)));
        let mut test = TestCase::new(clean(&name), status(&case.outcome));
        test.set_classname(clean(title)).set_time(case.time);
        suite.add_test_case(test);
    }
    let time = cases.iter().map(|case| case.time).sum();
    suite.set_time(time);
    let mut report = Report::new(clean(title));
    report.set_time(time).add_test_suite(suite);
    // Writing to memory cannot fail.
    report.to_string().unwrap_or_default()
}

fn status(outcome: &CaseOutcome) -> TestCaseStatus {
    let (mut status, why) = match outcome {
        CaseOutcome::Passed => return TestCaseStatus::success(),
        CaseOutcome::Failed(why) => (TestCaseStatus::non_success(NonSuccessKind::Failure), why),
        CaseOutcome::Broken(why) => (TestCaseStatus::non_success(NonSuccessKind::Error), why),
        CaseOutcome::Skipped(why) => (TestCaseStatus::skipped(), why),
    };
    status.set_message(clean(why.lines().next().unwrap_or_default())).set_description(clean(why));
    status
}

/// XML cannot hold control characters or the last two of the basic plane, even escaped.
fn clean(text: &str) -> String {
    text.lines().map(printable).join("\n").replace(['\u{fffe}', '\u{ffff}'], "?")
}
