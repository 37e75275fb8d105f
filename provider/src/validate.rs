//! The checks that a schema makes of a configuration: custom types, deprecation and write-only.

use tfcorner_proto::value::{Path, Value};

use crate::Diagnostic;
use crate::custom_type::CustomType;
use crate::schema::Node;

/// The diagnostics that the schema `root` gives for `config`.
pub fn config(root: &Node, config: &Value, write_only_allowed: bool) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    visit(root, config, &Path::default(), false, write_only_allowed, &mut diagnostics);
    diagnostics
}

fn visit(node: &Node, value: &Value, path: &Path, in_set: bool, write_only_allowed: bool, out: &mut Vec<Diagnostic>) {
    if value.is_null() {
        return;
    }
    let mut report = |diagnostic: Diagnostic| out.push(diagnostic.at(path.clone()));
    // An unknown may yet be null; it is validated again once it is known.
    if let Some(message) = &node.deprecated
        && !value.is_unknown()
        && *value != node.absent()
    {
        let summary = if path.0.is_empty() { "Deprecated type" } else { "Deprecated attribute" };
        report(Diagnostic::warning(summary, message));
    }
    if node.write_only && !write_only_allowed {
        let detail = "Write-only attributes need Terraform 1.11, OpenTofu 1.11 or later.";
        report(Diagnostic::error("Write-only attribute not allowed", detail));
    }
    if let Some(Err(invalid)) = node.custom.map(|ty| custom_type(ty, value)) {
        return report(invalid);
    }
    let in_set = in_set || node.is_set();
    for (step, child, member) in node.members(value) {
        let path = if in_set { path.clone() } else { path.child(step) };
        visit(child, member, &path, in_set, write_only_allowed, out);
    }
}

/// Checks a value against one custom type.
pub fn custom_type(ty: CustomType, value: &Value) -> Result<(), Diagnostic> {
    match ty.canonical(value) {
        Ok(_) => Ok(()),
        Err(reason) => Err(Diagnostic::error(format!("Invalid {} value", ty.name), reason)),
    }
}

/// Checks a value against every custom type at or beneath its node.
pub fn all_custom_types(node: &Node, value: &Value) -> Result<(), Diagnostic> {
    node.custom.map_or(Ok(()), |ty| custom_type(ty, value))?;
    node.members(value).into_iter().try_for_each(|(_, child, member)| all_custom_types(child, member))
}
