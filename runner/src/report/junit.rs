//! JUnit XML: a test suite for each engine and protocol.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use tfcorner_model::results::{CaseResult, Results, Verdict};

use super::case_details;
use super::case_details::CaseText;
use super::text::escape_controls;

pub(super) fn render(results: &Results) -> io::Result<String> {
    let mut suites = BTreeMap::<_, Vec<_>>::new();
    for case in &results.cases {
        suites.entry((&case.engine, case.protocol)).or_default().push(case);
    }
    let mut report = Report::new("tfcorner");
    report.set_time(Duration::from_millis(results.millis));
    for cases in suites.into_values() {
        let mut suite = TestSuite::new(cases[0].setting());
        suite.add_property(("origin", &*escape_controls(&cases[0].details.origin)));
        suite.set_time(cases.iter().map(|case| Duration::from_millis(case.details.millis)).sum());
        suite.add_test_cases(cases.into_iter().map(test_case));
        report.add_test_suite(suite);
    }
    // Otherwise a run that was cut short would look like a smaller one that passed.
    if results.interrupted {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message("the run was interrupted, so cases are missing");
        let mut suite = TestSuite::new("tfcorner");
        suite.add_test_case(TestCase::new("the run finished", status));
        report.add_test_suite(suite);
    }
    report.to_string().map_err(io::Error::other)
}

fn test_case(case: &CaseResult) -> TestCase {
    let mut status = match case.verdict {
        Verdict::Pass | Verdict::KnownBug => TestCaseStatus::success(),
        Verdict::Skip => TestCaseStatus::skipped(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(case.headline());
    if case.verdict.is_bad() {
        status.set_description(case_details::describe(case));
    }
    let mut test = TestCase::new(&*escape_controls(&case.scenario), status);
    test.set_classname(case.setting()).set_time(Duration::from_millis(case.details.millis));
    if case.verdict == Verdict::KnownBug {
        test.add_property(("verdict", "known_bug")).set_system_out(case_details::describe(case));
    }
    test
}
