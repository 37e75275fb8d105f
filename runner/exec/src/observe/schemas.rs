//! The schemas by which stored values are decoded.

use std::sync::Arc;

use tfcorner_model::providers::ProviderAddress;
use tfcorner_proto::value::{Marked, Value};
use tfcorner_provider::{Kind, Schema};

/// Whoever knows the schemas of a case's providers.
pub trait Schemas {
    fn schema(&self, provider: &ProviderAddress, kind: Kind, type_name: &str) -> Option<Arc<Schema>>;

    /// The same, for a provider that is written as in a state or plan: `provider["ADDRESS"]`.
    fn of_stored(&self, provider: &str, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        self.schema(&ProviderAddress::of_configuration(provider)?, kind, type_name)
    }
}

/// Marks what the schema calls sensitive, which Terraform before 1.8 records in neither plan nor state.
pub fn mark(schema: Option<&Schema>, value: Value) -> Marked {
    Marked { sensitive: schema.map(|schema| schema.sensitive_paths(&value)).unwrap_or_default(), value }
}
