//! A state, in one form whichever engine stored it.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::Marked;

use crate::address;

/// What an engine has stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The component instances that have an entry of their own.
    pub components: BTreeSet<String>,
    /// By address, data sources and deposed objects included.
    pub resources: BTreeMap<String, Instance>,
    /// The root's outputs, by name. A null one is never stored.
    pub outputs: BTreeMap<String, Marked>,
    /// The results of checks and conditions, by address.
    pub conditions: BTreeMap<String, Condition>,
}

impl State {
    /// The addresses of the objects that a destroy would remove.
    pub fn managed(&self) -> impl Iterator<Item = &str> {
        let is_managed = |address: &&str| {
            address::type_of(address).is_none_or(|(kind, _)| kind == tfcorner_provider::Kind::Resource)
        };
        self.resources.keys().map(String::as_str).filter(is_managed)
    }
}

/// One object in a state.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// Its attributes.
    pub value: Marked,
    /// Null if it has none.
    pub identity: Marked,
    /// Whether the next plan will replace it.
    pub tainted: bool,
    /// The value was read without its schema, so it may lack its true collection types.
    pub approximate: bool,
}

/// The result of a `check` block, or of an object's conditions.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// One of [`STATUSES`].
    pub status: String,
    /// The error messages of the conditions that failed.
    pub messages: Vec<String>,
}

/// The results of conditions, by their number in a plan file.
pub const STATUSES: [&str; 4] = ["unknown", "pass", "fail", "error"];
