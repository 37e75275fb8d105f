//! Faults and drift as plain data. These are stored as JSON, so their field names are fixed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tfcorner_proto::value::{Path, Value};

use crate::declared::Edits;
use crate::{Deferral, Delivery, Diagnostic, Rpc};

/// A change to the responses of some calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    /// The RPC that it applies to.
    pub rpc: Rpc,
    /// Which calls of that RPC.
    pub filter: CallFilter,
    /// What it does to each response.
    pub effect: Effect,
}

/// Which calls of an RPC a fault applies to. A field that is left empty matches every call.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallFilter {
    /// The type or function that the call is about.
    pub type_name: Option<String>,
    /// The change that is planned or applied.
    pub action: Option<Action>,
    /// The phase of the step, as given to [`StepFaults::enter`](super::StepFaults::enter).
    pub phase: Option<String>,
    /// Values that the configured, prior or planned object has.
    pub object: Edits,
    /// Whether the read must be of an object that has been deleted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gone: bool,
    /// Positions, from 1, among the calls that match the other fields.
    pub nth: BTreeSet<u64>,
}

/// The change that a plan or apply call makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The prior state is null.
    Create,
    /// Neither state is null.
    Update,
    /// The planned state is null.
    Delete,
}

/// What a fault does to a response. A field that is left empty changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// Diagnostics to add. An error undoes the call's result, unless `partial` is set.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the result is still returned beside an error.
    pub partial: bool,
    /// Values to put into the result, whether or not they fit the schema.
    pub set: Edits,
    /// Attributes or elements to take out of the result.
    pub omit: Vec<Path>,
    /// MessagePack to send in place of the result.
    pub raw: Option<Vec<u8>>,
    /// The identity to return.
    pub identity: Option<Value>,
    /// The private state to return.
    pub private: Option<String>,
    /// The paths that a plan says force replacement.
    pub requires_replace: Option<Vec<Path>>,
    /// Whether to ask the engine to tolerate inconsistent results.
    pub legacy_type_system: Option<bool>,
    /// The reason for which to defer the change.
    pub defer: Option<Deferral>,
    /// Whether to delay the response, or not send it.
    pub delivery: Option<Delivery>,
}

/// A change to remote objects, made outside the engine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drift {
    /// The resource type of the objects.
    pub type_name: String,
    /// Values that an object must have to be changed.
    pub object: Edits,
    /// The new values. Null at the empty path deletes the object.
    pub set: Edits,
}
