//! Warnings about the way in which we run an engine. They say nothing of the scenario.

use tfcorner_model::diagnostic::{Diagnostic, Severity};

/// Terraform 1.16 says this at `init` of the providers that we reattach.
const REATTACHED: &str = "Unmanaged providers are in effect";

pub(super) fn remove(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|it| !(it.severity == Severity::Warning && it.address.is_none() && it.summary == REATTACHED));
}
