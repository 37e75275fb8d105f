//! The type check between a modifier and the plan.

use tfcorner_proto::value::Value;

use crate::Diagnostic;
use crate::custom::CustomType;
use crate::schema::Node;

/// A value that was checked against a type and, if named here, a custom type.
pub struct Conformed {
    value: Value,
    custom: Option<&'static str>,
}

impl Conformed {
    /// Checks `value` against the node's type and custom type.
    pub fn admit(node: &Node, value: Value) -> Result<Self, Diagnostic> {
        Self::admit_as(node, node.custom, value)
    }

    /// Checks `value` against the node's base type alone.
    pub fn admit_base(node: &Node, value: Value) -> Result<Self, Diagnostic> {
        Self::admit_as(node, None, value)
    }

    fn admit_as(node: &Node, custom: Option<CustomType>, value: Value) -> Result<Self, Diagnostic> {
        value.conforms(node.ty()).map_err(|error| conversion_error(error.to_string()))?;
        if let Some(custom) = custom {
            crate::validate::custom(custom, &value)?;
        }
        for (_, child, member) in node.members(&value) {
            crate::validate::customs(child, member)?;
        }
        Ok(Self { value, custom: custom.map(|custom| custom.name) })
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Gives the value up for a place in the plan, which must be of the type that admitted it.
    pub fn place(self, node: &Node) -> Result<Value, Diagnostic> {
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
