//! The checks that a schema makes of a configuration: custom types, deprecation and write-only.

use tfcorner_proto::value::{Path, Value};

use crate::custom::CustomType;
use crate::schema::Node;
use crate::{Diagnostic, Request};

/// Everything that the request's schema has to say about its configuration.
pub fn config(request: &Request) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    visit(request, request.schema.root(), &request.config, &Path(Vec::new()), false, &mut found);
    found
}

fn visit(request: &Request, node: &Node, value: &Value, path: &Path, in_set: bool, found: &mut Vec<Diagnostic>) {
    if value.is_null() {
        return;
    }
    let mut report = |diagnostic: Diagnostic| found.push(diagnostic.at(path.clone()));
    // An unknown may yet be null; it is seen again once it is known.
    if let Some(message) = node.deprecated.as_ref().filter(|_| !value.is_unknown() && *value != node.absent()) {
        let summary = if path.0.is_empty() { "Deprecated type" } else { "Deprecated attribute" };
        report(Diagnostic::warning(summary, message));
    }
    if node.write_only && !request.write_only_allowed {
        let detail = "Write-only attributes need Terraform 1.11, OpenTofu 1.11 or later.";
        report(Diagnostic::error("Write-only attribute not allowed", detail));
    }
    if let Some(Err(invalid)) = node.custom.map(|ty| custom(ty, value)) {
        return report(invalid);
    }
    let in_set = in_set || node.is_set();
    for (step, child, member) in node.members(value) {
        let path = if in_set { path.clone() } else { path.child(step) };
        visit(request, child, member, &path, in_set, found);
    }
}

/// Checks a value against one custom type.
pub fn custom(ty: CustomType, value: &Value) -> Result<(), Diagnostic> {
    match ty.canonical(value) {
        Ok(_) => Ok(()),
        Err(reason) => Err(Diagnostic::error(format!("Invalid {} value", ty.name), reason)),
    }
}

/// Checks a value against every custom type at or beneath its node.
pub fn customs(node: &Node, value: &Value) -> Result<(), Diagnostic> {
    node.custom.map_or(Ok(()), |ty| custom(ty, value))?;
    node.members(value).into_iter().try_for_each(|(_, child, member)| customs(child, member))
}
