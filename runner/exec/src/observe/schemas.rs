//! The schemas by which stored values are decoded.

use std::sync::Arc;

use tfcorner_model::providers::ProviderAddress;
use tfcorner_proto::value::{Marked, Type, Value};
use tfcorner_provider::{Kind, Schema};

/// Whoever knows the schemas of a case's providers.
pub trait Schemas {
    fn schema(&self, provider: &ProviderAddress, kind: Kind, type_name: &str) -> Option<Arc<Schema>>;
}

/// As much of a schema as decoding takes.
pub struct Shape {
    pub ty: Type,
    schema: Option<Arc<Schema>>,
}

impl Shape {
    /// `provider` is written as in a state or plan: `provider["ADDRESS"]`.
    pub fn of(schemas: &dyn Schemas, provider: &str, kind: Kind, type_name: &str) -> Option<Self> {
        let provider = ProviderAddress::of_configuration(provider)?;
        if !provider.is_built_in() {
            let schema = schemas.schema(&provider, kind, type_name)?;
            return Some(Self { ty: schema.ty().clone(), schema: Some(schema) });
        }
        let (strings, dynamics): (&[_], &[_]) = match type_name {
            "terraform_data" => (&["id"], &["input", "output", "triggers_replace"]),
            "terraform_remote_state" => (&["backend", "workspace"], &["config", "defaults", "outputs"]),
            _ => return None,
        };
        let strings = strings.iter().map(|name| (*name, Type::String));
        Some(Self { ty: Type::object(strings.chain(dynamics.iter().map(|name| (*name, Type::Dynamic)))), schema: None })
    }

    /// Marks what the schema calls sensitive, which Terraform before 1.8 records in neither plan nor state.
    pub fn mark(&self, value: Value) -> Marked {
        Marked {
            sensitive: self.schema.as_ref().map(|schema| schema.sensitive_paths(&value)).unwrap_or_default(),
            value,
        }
    }
}
