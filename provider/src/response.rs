//! The response to a call in decoded form, the same for both protocols.

use std::time::{Duration, SystemTime};

use tfcorner_proto::value::{Path, Value};

use crate::request::{NULL, attribute};
use crate::{Diagnostic, Request};

/// What the provider answers. A field that the RPC does not have is ignored.
#[derive(Clone, Debug)]
pub struct Response {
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
    pub results: Vec<ListResult>,
    /// The progress messages of an action.
    pub progress: Vec<String>,
    /// What an apply makes of the remote object: null deletes it, and `None` leaves it alone.
    pub remote: Option<Value>,
}

impl Default for Response {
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
            results: Vec::new(),
            progress: Vec::new(),
            remote: None,
        }
    }
}

impl Response {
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

    /// Turns the response into a failure that changed nothing.
    pub fn fail(&mut self, request: &Request, error: Diagnostic) {
        self.diagnostics.push(error);
        self.value = request.prior.clone();
        self.identity = if self.value.is_null() { NULL } else { request.identity.clone() };
        self.private = request.private.clone();
        self.results.clear();
        self.remote = None;
    }
}

/// One result of a list.
#[derive(Clone, Debug)]
pub struct ListResult {
    pub display_name: String,
    pub identity: Value,
    /// `None` if the engine did not ask for objects.
    pub object: Option<Value>,
}

/// Why the provider defers a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Deferral {
    /// The resource's configuration holds an unknown.
    ResourceConfigUnknown,
    /// The provider block holds an unknown.
    ProviderConfigUnknown,
    /// Something that the change needs does not exist yet.
    AbsentPrerequisite,
}

/// Whether and when a response is sent.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Delivery {
    /// Send it at once.
    Send,
    /// Send it after this long, or as soon as `StopProvider` comes.
    Delay(Duration),
    /// Never send it, even after `StopProvider`.
    Hang,
    /// Fail the call itself with this gRPC error message.
    Refuse(String),
    /// Close the connection, which the engine takes for a crash of the provider.
    Die,
}
