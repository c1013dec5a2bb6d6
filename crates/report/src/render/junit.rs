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
    /// What it belongs to, if that is not the whole suite.
    pub class: Option<String>,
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

impl Case {
    /// The one that stands for a whole command, which has no checks or did not get to them.
    pub fn of_the_run(outcome: CaseOutcome, time: Duration) -> Self {
        Self { name: "the run".into(), class: Some("bottomwell".into()), outcome, time }
    }
}

/// A result's checks; of a comparison, the new design's; of `audit`, two cases for each variant. An unclear one
/// fails. They are judged on the same games, so they share the time.
pub fn checks_as_cases(outcome: &Outcome, time: Duration) -> Vec<Case> {
    if let Some(shard) = outcome.manifest.shard {
        let outcome = CaseOutcome::Skipped("a shard gives no verdicts; the merge does".into());
        return vec![Case { name: format!("shard {shard}"), class: None, outcome, time }];
    }
    let case = |name: String, class: Option<String>, why: String| {
        let outcome = if why.is_empty() { CaseOutcome::Passed } else { CaseOutcome::Failed(why) };
        Case { name, class, outcome, time }
    };
    let result = ResultView::new(outcome, Room::TEXT);
    let mut cases =
        tests_of_an_audit(&result).into_iter().map(|(name, why)| case(name, None, why)).collect_vec();
    for check in CheckView::all(&result) {
        let why = match check.row.verdict {
            Verdict::Pass => String::new(),
            verdict => format!("{}: {}", verdict.name(), check.claim().text()),
        };
        let plan = Some(check.asked.plan.clone()).filter(|plan| !plan.is_empty());
        cases.push(case(format!("{} [{}]", check.row.check, check.row.variant), plan, why));
    }
    if cases.is_empty() {
        cases.push(Case::of_the_run(CaseOutcome::Passed, time));
    }
    let each = time / cases.len() as u32;
    cases.into_iter().map(|case| Case { time: each, ..case }).collect()
}

/// One suite of cases. Cases with one class and name are numbered, since a CI shows only the first of them.
pub fn junit(title: &str, cases: &[Case]) -> String {
    let mut suite = TestSuite::new(clean(title));
    let mut names = HashSet::new();
    for case in cases {
        let class = case.class.as_deref().unwrap_or(title);
        let is_free = |name: &String| names.insert((class, clean(name)));
        let name = free_name(&case.name, |nth| format!("{} ({nth})", case.name), is_free);
        let mut test = TestCase::new(clean(&name), status(&case.outcome));
        test.set_classname(clean(class)).set_time(case.time);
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
