//! GitHub Actions: annotations at the failing lines, and keeping other text from being read as commands.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use tfcorner_model::results::{CaseResult, Results};
use tfcorner_model::source::Location;

use super::case_details;
use super::case_details::CaseText;
use super::text::{clipped, escape_controls};

pub(super) fn is_reading() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub(super) fn workspace() -> Option<PathBuf> {
    env::var_os("GITHUB_WORKSPACE").map(PathBuf::from)
}

struct Annotation<'a> {
    at: Option<&'a Location>,
    /// As the first of the engines showed it.
    message: String,
    settings: Vec<String>,
}

/// GitHub shows few annotations, so a line that fails on many engines gets one that names them all.
pub(super) fn annotations(results: &Results, workspace: Option<&Path>) -> String {
    let mut found = BTreeMap::new();
    for case in results.cases.iter().filter(|case| case.verdict.is_bad()) {
        for (at, headline, message) in complaints(case) {
            let key = (&case.scenario, at.map(|at| (&at.file, at.line, at.column)), headline);
            let annotation = found.entry(key).or_insert(Annotation { at, message, settings: Vec::new() });
            annotation.settings.push(case.setting());
        }
    }
    let mut text = String::new();
    for ((scenario, ..), Annotation { at, message, settings }) in found {
        let place = at.map(|at| format!("file={},line={},col={},", property(&file(at, workspace)), at.line, at.column));
        let message = format!("{}on {}", clipped(&message, 3000), settings.join("; "));
        text += &format!("::error {}title={}::{}\n", place.unwrap_or_default(), property(scenario), data(&message));
    }
    text
}

fn complaints(case: &CaseResult) -> Vec<(Option<&Location>, String, String)> {
    let mut complaints: Vec<_> = (case.failures())
        .map(|failure| {
            (failure.at.as_ref(), failure.message.clone(), case_details::plain(&case_details::of_failure(failure)))
        })
        .collect();
    if complaints.is_empty() {
        complaints.push((None, case.headline(), case_details::describe(case)));
    }
    complaints
}

/// Annotations name files from the root of the repository, wherever the run started.
fn file(at: &Location, workspace: Option<&Path>) -> String {
    let within = || {
        let (file, root) = (Path::new(&at.file).canonicalize().ok()?, workspace?.canonicalize().ok()?);
        Some(file.strip_prefix(root).ok()?.display().to_string())
    };
    within().unwrap_or_else(|| at.file.clone())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&escape_controls(text)).replace(':', "%3A").replace(',', "%2C")
}

/// The runner obeys a line that starts with `::`, however indented, and `##[` anywhere.
pub(super) fn disarmed(text: &str) -> String {
    let is_command = |line: &str| anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
    let lines = text.split_inclusive('\n').flat_map(|line| [if is_command(line) { "|" } else { "" }, line]);
    lines.collect::<String>().replace("##[", "## [")
}
