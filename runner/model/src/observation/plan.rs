//! A plan, in one form whichever engine made it.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Marked, Path};

use super::state::Condition;

/// What an apply would do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// By address, no-ops and data sources included.
    pub resources: BTreeMap<String, Change>,
    /// The root's outputs, by name.
    pub outputs: BTreeMap<String, Change>,
    /// What the refresh found changed.
    pub drift: BTreeMap<String, Change>,
    /// The results of checks and conditions, by address.
    pub conditions: BTreeMap<String, Condition>,
    /// The resources that are left for a later plan, each with one of [`DEFERRALS`].
    pub deferred: BTreeMap<String, &'static str>,
    /// A stack's component instances, and whether the plan of each is complete.
    pub components: BTreeMap<String, bool>,
    /// How many action invocations it holds.
    pub invocations: usize,
    /// Whether it was made in that mode, in which drift is all that it does.
    pub refresh_only: bool,
    /// Whether any of its changes may be [approximate](Change::approximate).
    pub approximate: bool,
}

impl Plan {
    /// A line for each thing that applying this would do.
    pub fn work(&self) -> Vec<String> {
        let drift = if self.refresh_only { self.drift.iter() } else { Default::default() };
        let resources = self.resources.iter().chain(drift).filter_map(|(address, change)| change.describe(address));
        let outputs = self.outputs.iter().filter_map(|(name, change)| change.describe(&format!("output.{name}")));
        let invocations = (self.invocations > 0).then(|| format!("invoke {} actions", self.invocations));
        resources.chain(outputs).chain(invocations).chain(self.deferrals()).collect()
    }

    /// A line for each thing that is left for a later plan.
    pub fn deferrals(&self) -> impl Iterator<Item = String> {
        let resources = self.deferred.iter().map(|(address, reason)| format!("defer {address} ({reason})"));
        let incomplete = self.components.iter().filter(|(_, complete)| !**complete);
        resources.chain(incomplete.map(|(address, _)| format!("leave {address} incomplete")))
    }
}

/// What a plan does to a resource instance or an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// What is done.
    pub action: Action,
    /// The prior value.
    pub before: Marked,
    /// The planned value.
    pub after: Marked,
    /// As `show -json` spells it.
    pub reason: Option<String>,
    /// The paths that force replacement.
    pub replace_paths: Vec<Path>,
    /// The previous address, if it is another.
    pub moved_from: Option<String>,
    /// Whether the object is being imported.
    pub importing: bool,
    /// The values were read without their schema, so they may lack refinements and true collection types.
    pub approximate: bool,
}

impl Change {
    /// A change with no reason, move or import.
    pub fn new(action: Action, before: Marked, after: Marked) -> Self {
        Self {
            action,
            before,
            after,
            reason: None,
            replace_paths: Vec::new(),
            moved_from: None,
            importing: false,
            approximate: false,
        }
    }

    fn describe(&self, address: &str) -> Option<String> {
        let verb = match self.action {
            Action::NoOp if self.importing => "import",
            Action::NoOp if self.moved_from.is_some() => "move",
            Action::NoOp => return None,
            action => action.name(),
        };
        let attributes = self.before.value.entries().zip(self.after.value.entries()).map(|(before, after)| {
            let changed = after.iter().filter(|(name, value)| before.get(*name) != Some(value));
            changed.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
        });
        let is_secret = self.before.is_sensitive(&Path::default()) || self.after.is_sensitive(&Path::default());
        Some(match attributes.filter(|names| !names.is_empty() && !is_secret) {
            Some(names) => format!("{verb} {address} ({names})"),
            None => format!("{verb} {address}"),
        })
    }
}

/// What a plan does to one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Nothing.
    NoOp,
    /// Creates it.
    Create,
    /// Reads a data source during the apply.
    Read,
    /// Changes it in place.
    Update,
    /// Destroys it.
    Delete,
    /// Takes it out of the state, and leaves it alone.
    Forget,
    /// Replaces it.
    DeleteThenCreate,
    /// Replaces it under `create_before_destroy`.
    CreateThenDelete,
    /// Creates a new one, and forgets the old.
    CreateThenForget,
    /// Forgets the old one, and creates a new.
    ForgetThenCreate,
}

impl Action {
    /// Every action.
    pub const ALL: [Self; 10] = [
        Self::NoOp,
        Self::Create,
        Self::Read,
        Self::Update,
        Self::Delete,
        Self::Forget,
        Self::DeleteThenCreate,
        Self::CreateThenDelete,
        Self::CreateThenForget,
        Self::ForgetThenCreate,
    ];

    /// The parts that `show -json` lists, joined by `-then-`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NoOp => "no-op",
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Forget => "forget",
            Self::DeleteThenCreate => "delete-then-create",
            Self::CreateThenDelete => "create-then-delete",
            Self::CreateThenForget => "create-then-forget",
            Self::ForgetThenCreate => "forget-then-create",
        }
    }

    /// Whether it ends with another object in place of the old.
    pub fn is_replace(self) -> bool {
        self >= Self::DeleteThenCreate
    }
}

/// The reasons for a change, from number 1 in a plan file. Those from number 14 on are OpenTofu's.
pub const REASONS: [&str; 16] = [
    "replace_because_tainted",
    "replace_by_request",
    "replace_because_cannot_update",
    "delete_because_no_resource_config",
    "delete_because_wrong_repetition",
    "delete_because_count_index",
    "delete_because_each_key",
    "delete_because_no_module",
    "replace_by_triggers",
    "read_because_config_unknown",
    "read_because_dependency_pending",
    "delete_because_no_move_target",
    "read_because_check_nested",
    "delete_because_enabled_false",
    "forgot_because_lifecycle_destroy_in_state",
    "forgot_because_lifecycle_destroy_in_config",
];

/// The reasons for a deferral, from number 1 on the wire.
pub const DEFERRALS: [&str; 5] = [
    "instance_count_unknown",
    "resource_config_unknown",
    "provider_config_unknown",
    "absent_prereq",
    "deferred_prereq",
];
