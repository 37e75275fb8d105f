//! The dialog behind one cell of the grid.

use askama::Template;
use tfcorner_model::results::{CaseResult, FailureReport, Verdict};

use crate::report::bugs;
use crate::report::case_details::{self, CaseText, Depth, Line, VerdictText};
use crate::report::grid::Row;
use crate::report::text::escape_controls;

#[derive(Template)]
#[template(path = "case.html")]
pub(super) struct Dialog<'a> {
    /// Its `id` in this page.
    pub id: String,
    pub row: &'a Row<'a>,
    pub case: &'a CaseResult,
}

impl Dialog<'_> {
    fn is_known_bug(&self) -> bool {
        self.case.verdict == Verdict::KnownBug
    }

    /// Empty for results that were stored without them.
    fn symptoms(&self) -> Vec<Line> {
        let symptoms = self.case.details.known_bug.iter().flat_map(|bug| &bug.symptoms);
        // The line of the scenario says nothing of the engine.
        symptoms.flat_map(|symptom| case_details::of_failure(&FailureReport { at: None, ..symptom.clone() })).collect()
    }

    fn expected_on(&self) -> Option<&str> {
        self.case.details.known_bug.as_ref()?.releases.as_deref()
    }

    /// The engines of this run on which the scenario has this verdict.
    fn engines_with(&self, verdict: Verdict) -> String {
        let cases = self.row.cases().filter(|case| case.verdict == verdict);
        let mut engines: Vec<_> = cases.map(|case| case.engine.to_string()).collect();
        engines.dedup();
        engines.join(", ")
    }

    fn steps(&self) -> Vec<Line> {
        case_details::account(self.case, Depth::Everything)
    }
}

impl Row<'_> {
    pub(super) fn description(&self) -> String {
        let description = self.cases().next().map_or("", |case| &case.details.description);
        escape_controls(&description.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
    }

    /// Each upstream report, with its address if it has one.
    pub(super) fn references(&self) -> Vec<(String, Option<String>)> {
        bugs::upstream(self).iter().map(|text| (escape_controls(text).into_owned(), bugs::address(text))).collect()
    }
}
