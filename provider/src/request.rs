//! A call in decoded form, the same for both protocols.

use std::sync::Arc;

use tfcorner_proto::value::{Error, Type, Value, json};

use crate::{Diagnostic, Objects, Rpc, Schema};

pub const NULL: Value = Value::Null(Type::Dynamic);

/// The attribute of this name, or null if `object` has none.
pub fn attribute<'a>(object: &'a Value, name: &str) -> &'a Value {
    static MISSING: Value = NULL;
    object.attr(name).unwrap_or(&MISSING)
}

/// What an engine asked.
///
/// The five parts of an instance, `config` to `private`, are fields of every request, because faults and failures
/// treat them alike in all RPCs. One that the RPC does not send is null or empty.
pub struct Request {
    pub rpc: Rpc,
    pub operation: Operation,
    /// The type or function that the call is about.
    pub type_name: String,
    /// The schema of that type, or else of the provider block.
    pub schema: Arc<Schema>,
    /// The provider block that this connection was configured with.
    pub provider_config: Arc<Value>,
    pub objects: Objects,
    pub config: Value,
    /// The prior or current state.
    pub prior: Value,
    /// The proposed state in a plan, the planned state in an apply.
    pub planned: Value,
    pub identity: Value,
    pub private: Vec<u8>,
    pub deferral_allowed: bool,
    /// Whether `StopProvider` has come on this connection.
    pub stopped: bool,
}

/// What a call asks for, with the arguments that only it has. RPCs that are answered alike share a variant.
pub enum Operation {
    /// Schemas, metadata and `StopProvider`, for which no type has anything to do.
    Nothing,
    Validate {
        write_only_allowed: bool,
    },
    Configure,
    Plan,
    Apply,
    Refresh,
    /// `id` is empty in an import by identity.
    Import {
        id: String,
    },
    UpgradeState(Stored),
    UpgradeIdentity(Stored),
    MoveState(Stored),
    GenerateConfig,
    /// Read a data source, or open an ephemeral resource.
    ReadFromConfig,
    Renew,
    Close,
    List {
        limit: usize,
        include_objects: bool,
    },
    PlanAction,
    InvokeAction,
    CallFunction {
        arguments: Vec<Value>,
    },
}

/// A state or identity as the engine stored it, perhaps under another schema.
#[derive(Debug)]
pub struct Stored {
    pub type_name: String,
    pub version: i64,
    pub json: Vec<u8>,
}

impl Stored {
    /// The value as plain data, whatever its schema was.
    pub fn untyped(&self) -> Result<Value, Diagnostic> {
        Ok(json::untyped(&json::parse(&self.json)?)?)
    }

    /// The value as a `ty`, without the attributes that `ty` no longer has. An error names `type_name`.
    pub fn typed(&self, type_name: &str, ty: &Type) -> Result<Value, Diagnostic> {
        let unreadable = |reason: Error| {
            let detail = format!("Version {} of {type_name} does not fit the schema: {reason}", self.version);
            Diagnostic::error("Unable to read stored state", detail)
        };
        let mut tree = json::parse(&self.json).map_err(unreadable)?;
        prune(&mut tree, ty);
        json::from_tree(&tree, ty).map_err(unreadable)
    }
}

/// Removes the attributes that `ty` does not have, at any depth.
fn prune(tree: &mut serde_json::Value, ty: &Type) {
    use serde_json::Value::{Array, Object};
    match (tree, ty) {
        (Object(entries), Type::Object(types)) => {
            entries.retain(|name, _| types.contains_key(name));
            for (name, entry) in entries {
                prune(entry, &types[name]);
            }
        }
        (Object(entries), Type::Map(of)) => {
            for entry in entries.values_mut() {
                prune(entry, of);
            }
        }
        (Array(items), Type::List(of) | Type::Set(of)) => {
            for item in items {
                prune(item, of);
            }
        }
        _ => {}
    }
}

impl Request {
    pub fn new(rpc: Rpc, schema: Arc<Schema>, objects: Objects) -> Self {
        Self {
            rpc,
            operation: Operation::Nothing,
            type_name: String::new(),
            schema,
            provider_config: Arc::new(NULL),
            objects,
            config: NULL,
            prior: NULL,
            planned: NULL,
            identity: NULL,
            private: Vec::new(),
            deferral_allowed: false,
            stopped: false,
        }
    }

    /// An attribute of the configuration, or null.
    pub fn configured(&self, name: &str) -> &Value {
        attribute(&self.config, name)
    }

    /// Whether an attribute of the configuration is known to be true.
    pub fn flag(&self, name: &str) -> bool {
        self.configured(name).as_bool() == Some(true)
    }

    /// An attribute of the configuration that must be a whole number up to `most`, if it is known.
    pub fn count(&self, name: &str, most: u64) -> Result<Option<u64>, Diagnostic> {
        let Some(number) = self.configured(name).as_number() else { return Ok(None) };
        match number.to_i64().map(u64::try_from) {
            Some(Ok(count)) if count <= most => Ok(Some(count)),
            _ => Err(Diagnostic::error("Invalid number", format!("Give a whole number from 0 to {most}.")).on(name)),
        }
    }

    /// An attribute of the prior state, or null.
    pub fn before(&self, name: &str) -> &Value {
        attribute(&self.prior, name)
    }

    /// An attribute of the provider block, or null.
    pub fn setting(&self, name: &str) -> &Value {
        attribute(&self.provider_config, name)
    }
}
