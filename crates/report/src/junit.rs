//! JUnit XML, for CI.

use bottomwell_document::{Result, printable};
use bottomwell_results::Results;
use maud::html;

use crate::words::check_detail;

/// One test case.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its name.
    pub name: String,
    /// How it went.
    pub outcome: CaseOutcome,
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
}

/// A result's checks. An unclear one fails.
pub fn checks_as_cases(results: &Results) -> Result<Vec<Case>> {
    let case = |row: bottomwell_results::Record<'_>| Case {
        name: format!("{} [{}]", row.text("check"), row.text("variant")),
        outcome: match row.text("verdict") {
            "pass" => CaseOutcome::Passed,
            verdict => CaseOutcome::Failed(format!("{verdict}: {}", check_detail(row))),
        },
    };
    Ok(results.table("checks.csv")?.rows().map(case).collect())
}

/// One suite of cases.
pub fn junit(suite: &str, cases: &[Case]) -> String {
    // XML cannot hold control characters or the last two of the basic plane, even escaped.
    let clean = |text: &str| {
        text.lines().map(printable).collect::<Vec<_>>().join("\n").replace(['\u{fffe}', '\u{ffff}'], "?")
    };
    let headline = |text: &str| clean(text.lines().next().unwrap_or_default());
    let failures = cases.iter().filter(|case| matches!(case.outcome, CaseOutcome::Failed(_))).count();
    let errors = cases.iter().filter(|case| matches!(case.outcome, CaseOutcome::Broken(_))).count();
    let xml = html! {
        testsuites {
            testsuite name=(clean(suite)) tests=(cases.len()) failures=(failures) errors=(errors) {
                @for case in cases {
                    "\n"
                    testcase classname=(clean(suite)) name=(clean(&case.name)) {
                        @match &case.outcome {
                            CaseOutcome::Passed => {}
                            CaseOutcome::Failed(why) => failure message=(headline(why)) { (clean(why)) },
                            CaseOutcome::Broken(why) => error message=(headline(why)) { (clean(why)) },
                        }
                    }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", xml.into_string())
}
