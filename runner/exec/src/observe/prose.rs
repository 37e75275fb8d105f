//! Reads what an engine prints for people: diagnostics from commands that have no `-json`, and panics.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use regex::regex;
use tfcorner_judge::noise::normalise::unwrapped;
use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};

use super::own_warnings;

/// Which of this and "did not respond" an engine says of a call that the provider's death cut off is down to timing.
const CANCELLED: &str = "Request cancelled";

/// How engines say that a provider died or never started.
pub const PROVIDER_DEATHS: [&str; 8] = [
    "Plugin did not respond",
    CANCELLED,
    "failed to instantiate provider",
    "Unrecognized remote plugin message",
    "Failed to load plugin schemas",
    "provider failed to return its schema",
    "plugin crashed!",
    "rpc error: code = Unavailable",
];

/// The diagnostics in uncoloured output. A detail runs to the next diagnostic, so it may take in closing remarks.
pub fn diagnostics(text: &str, phase: Phase) -> Vec<Diagnostic> {
    let snippet =
        regex!(r"^  (?:with (?<address>.+),|on (?<file>.+?) line (?<line>[0-9]+)[,:].*| *[0-9]+:.*|  [│├].*)$");
    let mut found: Vec<Diagnostic> = Vec::new();
    for line in text.lines() {
        let openings = [("Error: ", Severity::Error), ("Warning: ", Severity::Warning)];
        if let Some((summary, severity)) =
            openings.iter().find_map(|(word, severity)| Some((line.strip_prefix(word)?, *severity)))
        {
            let summary = summary.to_owned();
            found.push(Diagnostic {
                severity,
                phase,
                summary,
                detail: String::new(),
                address: None,
                file: None,
                line: None,
            });
        } else if let Some(last) = found.last_mut().filter(|last| !line.is_empty() || !last.detail.is_empty()) {
            match snippet.captures(line) {
                Some(place) if last.detail.is_empty() => {
                    let part = |name| place.name(name).map(|part| part.as_str().to_owned());
                    last.address = last.address.take().or(part("address"));
                    last.file = last.file.take().or(part("file"));
                    last.line = last.line.or(part("line").and_then(|line| line.parse().ok()));
                }
                _ => last.detail.extend([line, "\n"]),
            }
        }
    }
    for diagnostic in &mut found {
        diagnostic.detail.truncate(diagnostic.detail.trim_end().len());
    }
    own_warnings::remove(&mut found);
    found
}

/// The panic or fatal error in a Go program's standard error, with its trace and without the banner around it.
pub fn panic(stderr: &str) -> Option<&str> {
    let opening = regex!(r"(?m)^(?:panic: |fatal error: |SIG[A-Z]+: )");
    let start =
        regex!(r"(?m)^!+ (?:TERRAFORM|OPENTOFU) CRASH !+$").find_iter(stderr).take(2).last().map(|banner| banner.end());
    Some(stderr[start.or_else(|| Some(opening.find(stderr)?.start()))?..].trim())
}

/// How the engine itself died, if it did. Exit 1 is how it reports errors, a provider's panic among them.
pub fn death(status: ExitStatus, stderr: &str) -> Option<String> {
    let panic = panic(stderr).map(str::to_owned);
    match status.code() {
        Some(0) => None,
        Some(1) if !stderr.contains(" CRASH !") => None,
        Some(11) => panic.or(Some(stderr.to_owned())),
        Some(_) => panic,
        None => panic.or(status.signal().map(|signal| format!("the engine was killed by signal {signal}"))),
    }
}

/// Whether this is an error with one of `marks` in it, whatever its line wrapping.
pub fn says(diagnostic: &Diagnostic, marks: &[&str]) -> bool {
    let words = [&diagnostic.summary, &diagnostic.detail].map(|text| unwrapped(text));
    diagnostic.severity == Severity::Error && marks.iter().any(|mark| words.iter().any(|text| text.contains(mark)))
}

/// The start of a long text, on one line.
pub fn excerpt(text: &str) -> String {
    text.split_whitespace().take(120).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagnostic_is_split_from_its_snippet() {
        let text = "\nError: Bad thing\n\n  with a_b.c,\n  on main.tf line 3, in resource \"a_b\" \"c\":\n   3:   x = y\n    \
                    ├────\n    │ y is 1\n\nIt went\nwrong.\n\nWarning: Hmm\n";
        let found = diagnostics(text, Phase::Init);
        assert_eq!((&*found[0].summary, &*found[0].detail), ("Bad thing", "It went\nwrong."));
        assert_eq!(
            (found[0].address.as_deref(), found[0].file.as_deref(), found[0].line),
            (Some("a_b.c"), Some("main.tf"), Some(3))
        );
        assert_eq!((found[1].severity, found.len()), (Severity::Warning, 2));
    }
}
