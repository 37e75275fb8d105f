//! The types and functions of a declared provider. These are stored as JSON, so their field names are fixed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tfcorner_proto::value::{Type, Value};

use super::{Edits, Member, Nesting};
use crate::schema::Identity;
use crate::{Kind, Parameter, Schema};

/// What a provider has before anything is declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Base {
    /// No types or functions.
    #[default]
    Nothing,
    /// The built-in corners.
    Corner,
    /// Nothing, but its objects are files, as tfcoremock keeps them.
    Mock,
}

/// One provider: a base, and what is added to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Declaration {
    /// What it starts from.
    pub base: Base,
    /// The `provider` block, if not that of the base.
    pub config: Option<Member>,
    /// The `provider_meta` block of a module, if it takes one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Member>,
    /// The declared types, by kind and name. Each replaces any of that name in the base.
    pub types: BTreeMap<Kind, BTreeMap<String, Arc<DeclaredType>>>,
    /// The declared functions, by name.
    pub functions: BTreeMap<String, DeclaredFunction>,
    /// The default for types that do not set their own.
    pub legacy_type_system: bool,
}

/// One type: its schema, and where its responses differ from the default ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeclaredType {
    /// The top-level block.
    pub root: Member,
    /// The schema version.
    pub version: i64,
    /// The resource identity, if it has one.
    pub identity: Option<Identity>,
    /// Whether it asks the engine to tolerate inconsistent results, as the old SDK does.
    pub legacy_type_system: Option<bool>,
    /// Whether an update is planned as the engine proposes it.
    pub accepts_proposed: bool,
    /// Values to set in the planned state.
    pub plan: Edits,
    /// Values to set in the state that an apply returns.
    pub apply: Edits,
    /// Values to set in what a read returns.
    pub read: Edits,
    /// Values to set in an imported state.
    pub import: Edits,
    /// How an older or moved state is converted.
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
    /// Values to set after the renaming.
    pub set: Edits,
}

/// A provider function's signature and result.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeclaredFunction {
    /// The parameters that every call has.
    pub parameters: Vec<Parameter>,
    /// The parameter that takes any further arguments.
    pub variadic: Option<Parameter>,
    /// The type of the result.
    pub returns: Type,
    /// Where the result comes from.
    pub result: FunctionResult,
}

/// What a declared function returns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FunctionResult {
    /// A value that depends on the arguments alone.
    Invented,
    /// Always this value.
    Fixed(Value),
    /// The argument at this position.
    Argument(usize),
}

impl Declaration {
    /// The declared type of this kind and name. The base is not searched.
    pub fn get(&self, kind: Kind, name: &str) -> Option<&DeclaredType> {
        self.types.get(&kind)?.get(name).map(Arc::as_ref)
    }

    /// Declares a type, in place of any of the same kind and name.
    pub fn add(&mut self, kind: Kind, name: &str, declared: DeclaredType) {
        self.types.entry(kind).or_default().insert(name.to_owned(), Arc::new(declared));
    }

    /// Whether it adds nothing to its base.
    pub fn is_empty(&self) -> bool {
        self.config.is_none() && self.meta.is_none() && self.types.is_empty() && self.functions.is_empty()
    }
}

impl DeclaredType {
    /// A type with these top-level attributes and blocks, and the default behaviour.
    pub fn new(members: BTreeMap<String, Member>) -> Self {
        Self { root: Member::block(Nesting::Single, members), ..Self::default() }
    }

    /// Its schema. Fails if a declared value does not fit its type.
    pub fn schema(&self) -> Result<Schema, String> {
        let mut schema = Schema::from(self.root.node()?).version(self.version);
        schema.identity = self.identity.clone();
        Ok(schema)
    }
}
