//! The server's diagnostics, in the form that the command line's have.

use tfcorner_proto::stacks::{self, diagnostic};

use super::{bundle, changed};
use crate::config::tree;
use crate::drive::{Halt, Turn};
use crate::results::{Diagnostic, Phase, Severity};

pub fn read(turn: &Turn, phase: Phase, said: stacks::Diagnostic) -> Result<Diagnostic, Halt> {
    let severity = match said.severity() {
        diagnostic::Severity::Error => Severity::Error,
        diagnostic::Severity::Warning => Severity::Warning,
        diagnostic::Severity::Invalid => return Err(changed(turn, format_args!("gave severity {}", said.severity))),
    };
    // We lock every provider that we find, so this is no fact about the engine, and must not pass for an expected error.
    if said.summary == "Provider missing from lockfile" {
        let help = "a provider is found only in files that tfcorner can parse; look for a repeated key in an object";
        return Err(Halt::scenario(format!("{}: {}\n{help}", said.summary, said.detail)));
    }
    let plain = |text: &str| turn.workspace.without_paths(bundle::without_addresses(text));
    let subject = said.subject.as_ref().filter(|subject| !subject.source_addr.is_empty());
    Ok(Diagnostic {
        severity,
        phase,
        summary: plain(&said.summary),
        detail: plain(&said.detail),
        address: None,
        file: subject.map(|subject| tree::relative(&turn.step.config.root, &plain(&subject.source_addr))),
        line: subject.and_then(|subject| subject.start?.line.try_into().ok()),
    })
}
