//! A provider as plain data, whether a scenario, a schema file or a tfcoremock file described it.

mod conduct;
pub mod dump;
pub mod edit;
mod member;
pub mod mock;
mod script;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tfcorner_proto::value::{Type, Value};

use self::conduct::Conduct;
pub use self::edit::Edits;
pub use self::member::{Member, Nesting, Replace};
pub use self::script::{DECLARATION_VARIABLE, PHASE_VARIABLE, Script};
use crate::computed::{self, Seed};
use crate::schema::{Identity, Node};
use crate::{Catalog, Definition, Function, Kind, Parameter, Plain, Schema};

/// What a provider has before anything is declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Base {
    #[default]
    Nothing,
    /// The built-in corners.
    Corner,
    /// Nothing, but its objects are files, as tfcoremock keeps them.
    Mock,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Declaration {
    pub base: Base,
    /// The `provider` block, if not that of the base.
    pub config: Option<Member>,
    pub types: BTreeMap<Kind, BTreeMap<String, Arc<DeclaredType>>>,
    pub functions: BTreeMap<String, DeclaredFunction>,
    /// For the types that do not say.
    pub legacy_type_system: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeclaredType {
    pub root: Member,
    pub version: i64,
    pub identity: Option<Identity>,
    pub legacy_type_system: Option<bool>,
    /// Whether an update is planned as the engine proposes it.
    pub accepts_proposed: bool,
    /// What each call returns, over what it would have.
    pub plan: Edits,
    pub apply: Edits,
    pub read: Edits,
    pub import: Edits,
    pub upgrade: Upgrade,
    /// The types that a `moved` block may turn into this one.
    pub moves_from: Vec<String>,
}

/// How a state of an older version, or of another type, becomes a current one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Upgrade {
    /// New names of top-level attributes, by their old names.
    pub rename: BTreeMap<String, String>,
    pub set: Edits,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeclaredFunction {
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub returns: Type,
    pub result: FunctionResult,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FunctionResult {
    /// A value that depends on the arguments alone.
    Invented,
    Fixed(Value),
    /// The argument at this position.
    Argument(usize),
}

impl Declaration {
    pub fn get(&self, kind: Kind, name: &str) -> Option<&DeclaredType> {
        self.types.get(&kind)?.get(name).map(Arc::as_ref)
    }

    pub fn add(&mut self, kind: Kind, name: &str, declared: DeclaredType) {
        self.types.entry(kind).or_default().insert(name.to_owned(), Arc::new(declared));
    }

    /// Whether it adds nothing to its base.
    pub fn is_empty(&self) -> bool {
        self.config.is_none() && self.types.is_empty() && self.functions.is_empty()
    }

    /// `place` matters only to a provider that keeps files.
    pub fn catalog(&self, place: &mock::Place) -> Result<Catalog, String> {
        let mut catalog = if self.base == Base::Corner { Catalog::corner() } else { Catalog::default() };
        if let Some(config) = &self.config {
            catalog.provider = Definition::new(config.node()?.into(), Plain);
        }
        let files = mock::Files::of(self, place);
        for (kind, types) in &self.types {
            for (name, declared) in types {
                let schema = declared.schema().map_err(|why| format!("in {kind} `{name}`: {why}"))?;
                let conduct = Conduct {
                    declared: declared.clone(),
                    legacy: declared.legacy_type_system.unwrap_or(self.legacy_type_system),
                    files: files.clone(),
                };
                catalog.add(*kind, name, schema, conduct);
            }
        }
        catalog.functions.extend(self.functions.iter().map(|(name, declared)| (name.clone(), declared.function(name))));
        Ok(catalog)
    }
}

impl DeclaredType {
    pub fn new(members: BTreeMap<String, Member>) -> Self {
        Self { root: Member::block(Nesting::Single, members), ..Self::default() }
    }

    pub fn schema(&self) -> Result<Schema, String> {
        let mut schema = Schema::from(self.root.node()?).version(self.version);
        schema.identity = self.identity.clone();
        Ok(schema)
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
