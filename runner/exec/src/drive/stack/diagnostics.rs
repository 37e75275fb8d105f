//! The server's diagnostics, in the form that the command line's have.

use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};
use tfcorner_model::tree;
use tfcorner_proto::stacks::{self, diagnostic};

use super::bundle;
use super::stop::changed;
use crate::drive::step_context::StepContext;
use crate::halt::Halt;

pub fn read(context: &StepContext, phase: Phase, reported: stacks::Diagnostic) -> Result<Diagnostic, Halt> {
    let severity = match reported.severity() {
        diagnostic::Severity::Error => Severity::Error,
        diagnostic::Severity::Warning => Severity::Warning,
        diagnostic::Severity::Invalid => {
            return Err(changed(context, format_args!("gave severity {}", reported.severity)));
        }
    };
    // We lock every provider that we find, so this is no fact about the engine, and must not pass for an expected error.
    if reported.summary == "Provider missing from lockfile" {
        let help = "a provider is found only in files that tfcorner can parse; look for a repeated key in an object";
        return Err(Halt::scenario(format!("{}: {}\n{help}", reported.summary, reported.detail)));
    }
    let plain = |text: &str| context.workspace.without_paths(bundle::without_addresses(text));
    let subject = reported.subject.as_ref().filter(|subject| !subject.source_addr.is_empty());
    Ok(Diagnostic {
        severity,
        phase,
        summary: plain(&reported.summary),
        detail: plain(&reported.detail),
        address: None,
        file: subject.map(|subject| tree::relative(&context.step.config.root, &plain(&subject.source_addr))),
        line: subject.and_then(|subject| subject.start?.line.try_into().ok()),
    })
}
