//! What a provider offers: its types and functions, as data that can be put together at run time.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use tfcorner_proto::value::{Type, Value};

use crate::{Behaviour, Diagnostic, Plain, Schema};

/// The kinds of type that a provider can have. Each has its own names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Resource,
    Data,
    Ephemeral,
    List,
    Action,
}

impl Kind {
    /// The kind that a block of configuration has, by its first word.
    pub fn of_block(word: &str) -> Option<Self> {
        Some(match word {
            "resource" => Self::Resource,
            "data" => Self::Data,
            "ephemeral" => Self::Ephemeral,
            "list" => Self::List,
            "action" => Self::Action,
            _ => return None,
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Resource => "resource",
            Self::Data => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::List => "list resource",
            Self::Action => "action",
        })
    }
}

/// One type: what it looks like and what it does.
#[derive(Clone)]
pub struct Definition {
    pub schema: Arc<Schema>,
    pub behaviour: Arc<dyn Behaviour>,
}

impl Definition {
    pub fn new(schema: Schema, behaviour: impl Behaviour + 'static) -> Self {
        Self { schema: Arc::new(schema), behaviour: Arc::new(behaviour) }
    }
}

/// A parameter of a provider function.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub allow_null: bool,
    pub allow_unknown: bool,
}

impl Parameter {
    /// A parameter that takes neither null nor unknown.
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, allow_null: false, allow_unknown: false }
    }
}

type Body = dyn Fn(&[Value]) -> Result<Value, Diagnostic> + Send + Sync;

/// A provider function.
#[derive(Clone)]
pub struct Function {
    pub description: String,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub returns: Type,
    /// An error blames an argument by a path that starts with the argument's index.
    pub body: Arc<Body>,
}

impl Function {
    /// The parameter that takes the argument at `index`.
    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        self.parameters.get(index).or(self.variadic.as_ref())
    }
}

/// Everything that one provider offers. Cloning shares the schemas.
#[derive(Clone)]
pub struct Catalog {
    /// The `provider` block. Its behaviour's `validate` and `configure` are called.
    pub provider: Definition,
    pub types: BTreeMap<(Kind, String), Definition>,
    pub functions: BTreeMap<String, Function>,
    /// Whether the provider offers to generate configuration. If not, the engine does it.
    pub generates_config: bool,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            provider: Definition::new(Schema::new::<&str>([]), Plain),
            types: BTreeMap::new(),
            functions: BTreeMap::new(),
            generates_config: false,
        }
    }
}

impl Catalog {
    /// The built-in corners.
    pub fn corner() -> Self {
        crate::Provider::corner().catalog().as_ref().clone()
    }

    /// Adds a type, in place of any of the same kind and name.
    pub fn add(&mut self, kind: Kind, name: &str, schema: Schema, behaviour: impl Behaviour + 'static) {
        self.types.insert((kind, name.into()), Definition::new(schema, behaviour));
    }

    pub fn get(&self, kind: Kind, name: &str) -> Option<&Definition> {
        self.types.get(&(kind, name.into()))
    }

    /// Why protocol 5 cannot say this type, if it cannot.
    pub fn protocol5_obstacle(&self, kind: Kind, name: &str) -> Option<String> {
        if let Some(path) = self.get(kind, name)?.schema.root().first_nested_attribute() {
            return Some(format!("protocol 5 has no nested attributes, and `{name}` has `{path}`"));
        }
        if let Some(path) = self.provider.schema.root().first_nested_attribute() {
            return Some(format!("protocol 5 has no nested attributes, and the provider block has `{path}`"));
        }
        // A list resource is nothing without the resource that it lists.
        (kind == Kind::List).then(|| self.protocol5_obstacle(Kind::Resource, name))?
    }
}
