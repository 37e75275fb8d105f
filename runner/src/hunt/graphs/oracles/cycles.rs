//! Tells the causes of cycles apart, since they all give one error.

use std::collections::BTreeSet;

use super::outcome::Outcome;
use crate::hunt::graphs::model::{Edit, Kind, Step};
use crate::hunt::graphs::state::Object;

const FORGOTTEN: &str = "cycle through a forgotten object";
const UNINHERITED: &str = "cycle after create_before_destroy is no longer inherited";
const GAINED: &str = "cycle after create_before_destroy is gained";
const REVERSED: &str = "cycle after a dependency is reversed";

/// Whether all cycles of a kind have one cause.
pub fn has_one_cause(kind: &str) -> bool {
    [FORGOTTEN, REVERSED, UNINHERITED, GAINED].contains(&kind)
}

/// The kind of a cycle, by what the step has changed, or else by its rarest kind of member.
pub fn kind(outcome: &Outcome, members: &BTreeSet<String>) -> String {
    let has = |words: &str| members.iter().any(|member| outcome.part.names.occur_in(member) && member.contains(words));
    let kinds = [
        (has("(forget"), FORGOTTEN),
        (is_reversed(outcome), REVERSED),
        (is_uninherited(outcome), UNINHERITED),
        (is_gained(outcome), GAINED),
        (has("action."), "cycle through an action"),
        (has("ephemeral."), "cycle through an ephemeral resource"),
        (has("provider["), "cycle through a provider"),
        (has("(destroy"), "cycle through a destroyed object"),
    ];
    kinds.into_iter().find(|(is_so, _)| *is_so).map_or("cycle in the configuration", |(_, kind)| kind).to_owned()
}

/// Whether the dependencies in the state and those in the configuration have a cycle between them.
fn is_reversed(outcome: &Outcome) -> bool {
    let (graph, names) = (&outcome.part.step.graph, outcome.part.names);
    let resources = || graph.nodes.keys().copied().filter(|id| graph[*id].kind.is_resource());
    let address = |id| names.address(graph, id).to_string();
    let mut edges = BTreeSet::new();
    for id in resources() {
        let dependencies = graph.dependencies(id);
        edges.extend(resources().filter(|to| dependencies.contains(to)).map(|to| (address(id), address(to))));
    }
    for object in &outcome.before {
        edges.extend(object.dependencies.iter().map(|to| (moved(outcome, &object.resource()), moved(outcome, to))));
    }
    // An edge to what has no edge of its own is in no cycle.
    while let Some(edge) = edges.iter().find(|(_, to)| edges.iter().all(|(from, _)| from != to)).cloned() {
        edges.remove(&edge);
    }
    !edges.is_empty()
}

/// Whether an object is stored with `create_before_destroy`, and depends on a resource that no longer has it.
fn is_uninherited(outcome: &Outcome) -> bool {
    let (graph, names) = (&outcome.part.step.graph, outcome.part.names);
    let destroying_first =
        graph.nodes.keys().filter(|id| graph[**id].kind == Kind::Managed && !graph.creates_first(**id));
    destroying_first.map(|id| names.address(graph, *id).to_string()).any(|address| {
        outcome
            .before
            .iter()
            .any(|object| object.creates_first && object.dependencies.iter().any(|to| moved(outcome, to) == address))
    })
}

/// Whether a resource has gained `create_before_destroy`, too late for an object that it depends on.
fn is_gained(outcome: &Outcome) -> bool {
    let (graph, names) = (&outcome.part.step.graph, outcome.part.names);
    let block = |object: &Object| {
        let address = moved(outcome, &object.resource());
        graph
            .nodes
            .keys()
            .copied()
            .find(|id| graph[*id].kind == Kind::Managed && names.address(graph, *id).to_string() == address)
    };
    let creates_first = |object: &Object| block(object).is_some_and(|id| graph.creates_first(id));
    let destroyed_first = || outcome.before.iter().filter(|object| !object.creates_first);
    let mut dependents = outcome.before.iter().filter(|object| creates_first(object));
    dependents.any(|dependent| destroyed_first().any(|object| dependent.dependencies.contains(&object.resource())))
}

/// The address that a resource of the state has after the step's moves.
fn moved(outcome: &Outcome, address: &str) -> String {
    let (Step { previous, graph, events }, names) = (outcome.part.step, outcome.part.names);
    let mut kept = previous.nodes.keys().copied().filter(|id| graph.kind(*id) == Some(Kind::Managed));
    let is_moved = |id| graph.path(id).into_iter().any(|outer| events.contains(&Edit::Moved(outer)));
    let id = kept.find(|id| is_moved(*id) && names.address(previous, *id).to_string() == address);
    id.map_or(address.to_owned(), |id| names.address(graph, id).to_string())
}
