//! A call and its answer in decoded form, the same for every RPC and both protocols.

use std::sync::Arc;
use std::time::SystemTime;

use tfcorner_proto::value::{self, Path, Step, Type, Value, json};

use crate::{Objects, Rpc, Schema};

const NULL: Value = Value::Null(Type::Dynamic);

/// The attribute of this name, or null if `object` has none.
fn attribute<'a>(object: &'a Value, name: &str) -> &'a Value {
    static MISSING: Value = NULL;
    object.attr(name).unwrap_or(&MISSING)
}

/// What an engine asked. A field that the RPC does not have is null or empty.
#[derive(Clone)]
pub struct Request {
    pub rpc: Rpc,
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
    /// The id to import.
    pub id: String,
    pub arguments: Vec<Value>,
    /// What is to be upgraded or moved.
    pub stored: Stored,
    /// The most results that a list may give.
    pub limit: usize,
    pub include_objects: bool,
    pub deferral_allowed: bool,
    pub write_only_allowed: bool,
    /// Whether `StopProvider` has come on this connection.
    pub stopped: bool,
}

/// A state or identity as the engine stored it, perhaps under another schema.
#[derive(Clone, Debug, Default)]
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
}

impl Request {
    pub(crate) fn new(rpc: Rpc, type_name: String, schema: Arc<Schema>, objects: Objects) -> Self {
        Self {
            rpc,
            type_name,
            schema,
            provider_config: Arc::new(NULL),
            objects,
            config: NULL,
            prior: NULL,
            planned: NULL,
            identity: NULL,
            private: Vec::new(),
            id: String::new(),
            arguments: Vec::new(),
            stored: Stored::default(),
            limit: usize::MAX,
            include_objects: false,
            deferral_allowed: false,
            write_only_allowed: true,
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
        let checked = self.configured(name).as_number().map(|number| {
            let count = number.to_i64().and_then(|count| u64::try_from(count).ok());
            let invalid =
                || Diagnostic::error("Invalid number", format!("Give a whole number from 0 to {most}.")).on(name);
            count.filter(|count| *count <= most).ok_or_else(invalid)
        });
        checked.transpose()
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

/// What the provider answers. A field that the RPC does not have is ignored.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The state, result or configuration that the RPC returns.
    pub value: Value,
    /// MessagePack to send in place of `value`.
    pub raw: Option<Vec<u8>>,
    pub identity: Value,
    pub private: Vec<u8>,
    pub requires_replace: Vec<Path>,
    pub diagnostics: Vec<Diagnostic>,
    pub legacy_type_system: bool,
    pub deferred: Option<Deferral>,
    pub renew_at: Option<SystemTime>,
    /// The results of a list.
    pub found: Vec<Found>,
    /// The progress messages of an action.
    pub progress: Vec<String>,
    /// What an apply makes of the remote object: null deletes it, and `None` leaves it alone.
    pub remote: Option<Value>,
}

impl Default for Answer {
    fn default() -> Self {
        Self {
            value: NULL,
            raw: None,
            identity: NULL,
            private: Vec::new(),
            requires_replace: Vec::new(),
            diagnostics: Vec::new(),
            legacy_type_system: false,
            deferred: None,
            renew_at: None,
            found: Vec::new(),
            progress: Vec::new(),
            remote: None,
        }
    }
}

impl Answer {
    /// An attribute of the value, or null.
    pub fn get(&self, name: &str) -> &Value {
        attribute(&self.value, name)
    }

    /// Sets an attribute of the value, unless that is null.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        if let Value::Object(attributes) = &mut self.value {
            attributes.insert(name.into(), value.into());
        }
    }

    /// Turns the answer into a failure that changed nothing.
    pub fn fail(&mut self, request: &Request, error: Diagnostic) {
        self.diagnostics.push(error);
        self.value = request.prior.clone();
        self.identity = if self.value.is_null() { NULL } else { request.identity.clone() };
        self.private = request.private.clone();
        self.found.clear();
        self.remote = None;
    }
}

/// One result of a list.
#[derive(Clone, Debug)]
pub struct Found {
    pub display_name: String,
    pub identity: Value,
    pub object: Value,
}

/// Why the provider puts a change off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Deferral {
    ResourceConfigUnknown,
    ProviderConfigUnknown,
    AbsentPrerequisite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or warning for the engine to show.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    /// The attribute at fault; empty for none.
    pub path: Path,
}

impl Diagnostic {
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { severity: Severity::Error, summary: summary.into(), detail: detail.into(), path: Path(Vec::new()) }
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(summary, detail) }
    }

    #[must_use]
    pub fn at(self, path: Path) -> Self {
        Self { path, ..self }
    }

    /// Blames a top-level attribute.
    #[must_use]
    pub fn on(self, attribute: &str) -> Self {
        self.at(Path(vec![Step::Attribute(attribute.into())]))
    }
}

impl From<value::Error> for Diagnostic {
    fn from(error: value::Error) -> Self {
        Self::error("Invalid value", error.to_string()).at(error.path)
    }
}
