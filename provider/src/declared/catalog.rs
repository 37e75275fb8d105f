//! Builds the catalog that serves a declaration.

use std::sync::Arc;

use tfcorner_proto::value::{Type, Value};

use super::behaviour::DeclaredBehaviour;
use super::{Base, Declaration, DeclaredFunction, FunctionResult, edit, mock};
use crate::computed::{self, Seed};
use crate::schema::Node;
use crate::{Catalog, DefaultBehaviour, Definition, Function};

impl Declaration {
    /// The catalog of the base, with all that is declared added. `place` matters only to a provider that keeps files.
    /// Fails if a declared value does not fit its type.
    pub fn catalog(&self, place: &mock::Place) -> Result<Catalog, String> {
        let mut catalog = if self.base == Base::Corner { Catalog::corner() } else { Catalog::default() };
        if let Some(config) = &self.config {
            catalog.provider = Definition::new(config.node()?.into(), DefaultBehaviour);
        }
        if let Some(meta) = &self.meta {
            catalog.meta = Some(Arc::new(meta.node()?.into()));
        }
        let files = mock::Files::of(self, place);
        for (kind, types) in &self.types {
            for (name, declared) in types {
                let schema = declared.schema().map_err(|why| format!("in {kind} `{name}`: {why}"))?;
                let behaviour = DeclaredBehaviour {
                    declared: declared.clone(),
                    legacy: declared.legacy_type_system.unwrap_or(self.legacy_type_system),
                    files: files.clone(),
                };
                catalog.add(*kind, name, schema, behaviour);
            }
        }
        catalog.functions.extend(self.functions.iter().map(|(name, declared)| (name.clone(), declared.function(name))));
        Ok(catalog)
    }
}

impl DeclaredFunction {
    fn function(&self, name: &str) -> Function {
        let Self { parameters, variadic, returns, result } = self.clone();
        let (node, seed) = (Node::of(returns.clone()), Seed::of(name));
        let body = move |arguments: &[Value]| {
            Ok(match &result {
                FunctionResult::Fixed(value) => edit::fitted(&node, value)?,
                FunctionResult::Argument(at) => {
                    arguments.get(*at).unwrap_or(&Value::Null(Type::Dynamic)).convert(node.ty())?
                }
                FunctionResult::Invented if !arguments.iter().all(Value::is_wholly_known) => {
                    Value::unknown(node.ty().clone())
                }
                FunctionResult::Invented => {
                    computed::fill(&node, &Value::unknown(node.ty().clone()), arguments.iter().fold(seed, Seed::and))
                }
            })
        };
        Function { description: String::new(), parameters, variadic, returns, body: Arc::new(body) }
    }
}
