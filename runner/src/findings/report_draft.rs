//! A draft of the bug report for a finding.

use tfcorner_exec::Execution;
use tfcorner_model::engine::Release;
use tfcorner_model::scenario::Scenario;

use super::finding::Finding;
use crate::answer::comment;
use crate::redact::Redactor;
use crate::report::markdown::{escaped, fenced};
use crate::report::text::escape_controls;

/// The top of a stack trace says where; the rest is the same for all.
const MOST_LINES: usize = 24;

pub struct Draft<'a> {
    pub shown_on: Vec<Release>,
    pub not_shown_on: Vec<Release>,
    /// On the first engine that has the bug.
    pub run: &'a Execution,
}

impl Draft<'_> {
    pub fn render(&self, finding: &Finding, scenario: &Scenario) -> String {
        let list = |releases: &[Release]| {
            let names = releases.iter().map(|release| format!("{} {}", release.product.title(), release.version));
            escaped(&names.collect::<Vec<_>>().join(", "))
        };
        let mut page = format!("### {}\n\n{}\n\n", escaped(&finding.key()), with_code(&finding.explanation));
        page += &format!("It shows on {}.", list(&self.shown_on));
        if !self.not_shown_on.is_empty() {
            page += &format!(" It did not show on {}.", list(&self.not_shown_on));
        }
        let redactor = Redactor::new(scenario, &self.run.secrets);
        page += &format!("\n\n#### What happens\n\n{}\n", fenced("text", &redactor.text(&output(self.run, finding))));
        page + &comment::reproduction(scenario, &redactor)
    }
}

/// The top of the crash or the error with which `run` ended; if there is neither, the symptom.
pub fn output(run: &Execution, finding: &Finding) -> String {
    let Some((_, seen)) = run.observations.last() else { return finding.symptom.clone() };
    // A finding may rest on an error that its own scenario asks for.
    let (ours, others): (Vec<_>, Vec<_>) = seen.errors().partition(|error| finding.symptom.contains(&error.summary));
    let errors = ours.into_iter().chain(others).map(|error| format!("Error: {}\n\n{}", error.summary, error.detail));
    let text = seen.crash.iter().map(|crash| crash.message.clone()).chain(errors).next();
    let text = text.unwrap_or_else(|| finding.symptom.clone());
    text.lines().take(MOST_LINES).map(escape_controls).collect::<Vec<_>>().join("\n")
}

/// One line of text in which what is between backticks stays code.
fn with_code(text: &str) -> String {
    let text = escape_controls(text);
    if !text.matches('`').count().is_multiple_of(2) || text.contains("``") {
        return escaped(&text);
    }
    let piece = |(at, piece): (usize, &str)| if at % 2 == 1 { format!("`{piece}`") } else { escaped(piece) };
    text.split('`').enumerate().map(piece).collect()
}
