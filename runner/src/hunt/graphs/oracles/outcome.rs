//! What a step showed of one graph, sorted for the oracles.

use tfcorner_model::address::Address;
use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};
use tfcorner_model::observation::{Action, Change, Observation};
use tfcorner_proto::value::Value;
use tfcorner_provider::{Call, Rpc};

use crate::hunt::graphs::model::{Id, Kind};
use crate::hunt::graphs::state::{Object, State};
use crate::hunt::graphs::write::{PLANTED, Part, REPLACING};

/// The attributes of a managed resource that its configuration sets.
const ARGUMENTS: [&str; 3] = ["name", "input", REPLACING];

/// One graph's share of an observation.
pub struct Outcome<'a> {
    pub part: Part<'a>,
    /// Of the whole launch.
    pub seen: &'a Observation,
    pub before: Vec<Object>,
    pub after: Vec<Object>,
    /// The changes to managed objects, no-ops included.
    pub planned: Vec<Planned<'a>>,
    /// What the provider was asked to do to them, in order.
    pub applied: Vec<Applied<'a>>,
}

/// What a plan does to one object.
pub struct Planned<'a> {
    /// As a check names it, so with the mark of a deposed object.
    pub label: &'a str,
    pub is_deposed: bool,
    /// That of its instance.
    pub address: Address,
    /// Its block, if the configuration has one.
    pub node: Option<Id>,
    pub change: &'a Change,
}

/// What one call does to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Create,
    Update,
    Delete,
}

/// One call of `ApplyResourceChange`.
pub struct Applied<'a> {
    pub verb: Verb,
    /// The `name` of the object, which all instances of a block share.
    pub name: &'a str,
    /// Empty after a create that made nothing.
    pub id: &'a str,
    pub result: &'a Value,
    pub failed: bool,
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }
}

impl Planned<'_> {
    /// The id of the object that is there before; empty if there is none.
    pub fn old_id(&self) -> &str {
        self.change.before.value.str_attr("id").unwrap_or_default()
    }

    /// The calls that it comes to, in order.
    pub fn verbs(&self) -> &'static [Verb] {
        match self.change.action {
            Action::NoOp | Action::Read | Action::Forget => &[],
            Action::Create | Action::CreateThenForget | Action::ForgetThenCreate => &[Verb::Create],
            Action::Update => &[Verb::Update],
            Action::Delete => &[Verb::Delete],
            Action::DeleteThenCreate => &[Verb::Delete, Verb::Create],
            Action::CreateThenDelete => &[Verb::Create, Verb::Delete],
        }
    }
}

impl<'a> Outcome<'a> {
    /// `before` and `after` are the graph's own part of the state.
    pub fn new(part: Part<'a>, seen: &'a Observation, before: &State, after: &State) -> Self {
        let Part { step, names } = part;
        let blocks = step.graph.nodes.iter().filter(|(_, node)| node.kind == Kind::Managed);
        let blocks: Vec<_> = blocks.map(|(id, _)| (*id, names.address(&step.graph, *id))).collect();
        let changes = seen.plan.iter().flat_map(|plan| &plan.resources).filter(|(label, _)| names.occur_in(label));
        let planned = changes.filter_map(|(label, change)| {
            let mut address: Address = label.parse().ok()?;
            let is_deposed = address.deposed.take().is_some();
            let node = blocks.iter().find(|(_, block)| block.covers(&address)).map(|(id, _)| *id);
            let is_managed = address.resource.as_ref()?.kind == tfcorner_provider::Kind::Resource;
            is_managed.then_some(Planned { label, is_deposed, address, node, change })
        });
        let calls = seen.calls.iter().filter(|(_, call)| call.rpc == Rpc::ApplyResourceChange.name());
        let applied = calls.filter_map(|(_, call)| applied(call));
        let applied = applied.filter(|call| names.occur_in(call.name) || names.occur_in(call.id)).collect();
        Self { part, seen, before: before.objects(), after: after.objects(), planned: planned.collect(), applied }
    }

    /// The errors and warnings that name something of the graph.
    pub fn diagnostics(&self, severity: Severity) -> impl Iterator<Item = &'a Diagnostic> {
        let of_severity = self.seen.diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity);
        of_severity.filter(|diagnostic| self.part.names.occur_in_diagnostic(diagnostic))
    }

    /// The errors that the provider was not told to give.
    pub fn engine_errors(&self) -> impl Iterator<Item = &'a Diagnostic> {
        self.diagnostics(Severity::Error).filter(|error| error.summary != PLANTED)
    }

    /// Whether the engine crashed, or gave an error of its own.
    pub fn has_engine_error(&self) -> bool {
        self.seen.crash.is_some() || self.engine_errors().next().is_some()
    }

    /// Whether the provider failed a call, so that the apply could not be finished.
    pub fn is_cut_short(&self) -> bool {
        self.applied.iter().any(|call| call.failed)
    }

    /// The ids of the objects that the refresh found gone.
    pub fn found_gone(&self) -> impl Iterator<Item = &'a str> {
        let reads = self.seen.calls.iter().filter(|(phase, call)| {
            *phase == Phase::Plan
                && call.rpc == Rpc::ReadResource.name()
                && call.response.value.attr("new_state").is_some_and(Value::is_null)
        });
        reads.filter_map(|(_, call)| call.request.value.attr("current_state")?.str_attr("id"))
    }

    /// The object with this id in the state after the step.
    pub fn stored(&self, id: &str) -> Option<&Object> {
        self.after.iter().find(|object| object.id == id)
    }

    /// The object that is not deposed at an address, in the state after the step.
    pub fn current(&self, address: &str) -> Option<&Object> {
        self.after.iter().find(|object| object.address == address && !object.is_deposed)
    }

    /// Whether the state shows that part of a change as made. `None` for an update that may have turned out to be none.
    pub fn is_done(&self, planned: &Planned, verb: Verb) -> Option<bool> {
        let old = self.stored(planned.old_id());
        match verb {
            Verb::Create => {
                let new = self.current(&planned.address.to_string());
                // An object that the step imports is not in the state before it, and yet is not new.
                let is_new = |id: &str| id != planned.old_id() && self.before.iter().all(|old| old.id != id);
                Some(new.is_some_and(|new| !new.is_tainted && is_new(&new.id)))
            }
            Verb::Delete => Some(old.is_none()),
            Verb::Update if old.is_some_and(|old| differs(old, &planned.change.before.value)) => Some(true),
            Verb::Update => {
                let has_failed = self.applied.iter().any(|call| call.failed && call.id == planned.old_id());
                let mut arguments = ARGUMENTS.iter().filter_map(|name| planned.change.after.value.attr(name));
                (has_failed || arguments.all(Value::is_wholly_known)).then_some(false)
            }
        }
    }
}

/// Whether an argument of a stored object is not as in `value`.
pub fn differs(stored: &Object, value: &Value) -> bool {
    ARGUMENTS.iter().any(|name| stored.argument(name) != value.str_attr(name))
}

fn applied(call: &Call) -> Option<Applied<'_>> {
    let (request, response) = (&call.request.value, &call.response.value);
    let (prior, planned, result) =
        (request.attr("prior_state")?, request.attr("planned_state")?, response.attr("new_state")?);
    let (verb, named, identified) = match (prior.is_null(), planned.is_null()) {
        (_, true) => (Verb::Delete, prior, prior),
        (true, false) => (Verb::Create, planned, result),
        (false, false) => (Verb::Update, planned, prior),
    };
    let (name, id) = (named.str_attr("name").unwrap_or_default(), identified.str_attr("id").unwrap_or_default());
    Some(Applied { verb, name, id, result, failed: response.attr("diagnostics")?.members().next().is_some() })
}
