//! The type check between a modifier and the plan.

use tfcorner_proto::value::Value;

use crate::Diagnostic;
use crate::custom_type::CustomType;
use crate::schema::Node;

/// A value that was checked against a type and, if named here, a custom type.
pub struct TypeChecked {
    value: Value,
    custom: Option<&'static str>,
}

impl TypeChecked {
    /// Checks `value` against the node's type and custom type.
    pub fn check(node: &Node, value: Value) -> Result<Self, Diagnostic> {
        Self::check_as(node, node.custom, value)
    }

    /// Checks `value` against the node's base type alone.
    pub fn check_base(node: &Node, value: Value) -> Result<Self, Diagnostic> {
        Self::check_as(node, None, value)
    }

    fn check_as(node: &Node, custom: Option<CustomType>, value: Value) -> Result<Self, Diagnostic> {
        value.conforms(node.ty()).map_err(|error| conversion_error(error.to_string()))?;
        if let Some(custom) = custom {
            crate::validate::custom_type(custom, &value)?;
        }
        for (_, child, member) in node.members(&value) {
            crate::validate::all_custom_types(child, member)?;
        }
        Ok(Self { value, custom: custom.map(|custom| custom.name) })
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The value to plan for `node`. Fails if the node has a custom type that the value was not checked against.
    pub fn into_planned(self, node: &Node) -> Result<Value, Diagnostic> {
        match node.custom {
            Some(custom) if self.custom != Some(custom.name) => Err(conversion_error(format!(
                "Expected the custom type {}, but the plan holds its base type {}.",
                custom.name,
                node.ty()
            ))),
            _ => Ok(self.value),
        }
    }
}

fn conversion_error(detail: String) -> Diagnostic {
    Diagnostic::error("Value Conversion Error", detail)
}
