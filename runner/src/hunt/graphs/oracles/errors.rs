//! Every generated change is valid, so a crash or an error is a fault, unless upstream means it.

use std::collections::BTreeSet;

use regex::regex;
use tfcorner_judge::noise::{cycle_members, normalise};
use tfcorner_model::diagnostic::{Diagnostic, Phase};

use super::fault::{Fault, Rule};
use super::outcome::Outcome;
use crate::compare::Panic;
use crate::hunt::graphs::model::{Edit, Kind, Step};

/// The summaries of the errors by which an engine refuses, on purpose, something that can be generated.
const INTENDED: [&str; 1] = ["Moved resource instances excluded by targeting"];

const FORGOTTEN: &str = "cycle through a forgotten object";
const UNINHERITED: &str = "cycle after create_before_destroy is no longer inherited";
const REVERSED: &str = "cycle after a dependency is reversed";

pub fn fault(outcome: &Outcome) -> Option<Fault> {
    if let Some(crash) = &outcome.seen.crash {
        let explanation = format!("The engine crashes in the {} of a valid change.", crash.phase.name());
        let fault = Fault::new(Rule::Crash, panic(&crash.message), explanation, Vec::new());
        return Some(Fault { shows_in_replan: crash.phase == Phase::Replan, names_its_cause: true, ..fault });
    }
    if outcome.engine_errors().any(|error| INTENDED.contains(&error.summary.as_str())) {
        return None;
    }
    // Errors come in any order.
    let (kind, error) = outcome.engine_errors().map(|error| (kind(outcome, error), error)).min()?;
    let explanation = format!(
        "The configuration is valid and has no cycle, yet the {} fails with `{}`.",
        error.phase.name(),
        normalise::unwrapped(&error.summary)
    );
    // An error with no detail is raised in one place of an engine, and one about an expression in many.
    let names_its_cause = match cycle_members(&error.summary) {
        Some(_) => [FORGOTTEN, REVERSED, UNINHERITED].contains(&kind.as_str()),
        None => error.detail.is_empty(),
    };
    Some(Fault {
        names_its_cause,
        shows_in_replan: error.phase == Phase::Replan,
        ..Fault::new(Rule::Error, kind, explanation, Vec::new())
    })
}

/// The opening words of a panic, since the rest tends to say which object it was about, and where it was raised.
fn panic(trace: &str) -> String {
    let Panic { line, frame, caller } = Panic::of(trace);
    let opening = unnamed(&line).split(' ').take(4).collect::<Vec<_>>().join(" ");
    format!("{opening} in {}", caller.or(frame).unwrap_or_default())
}

fn kind(outcome: &Outcome, error: &Diagnostic) -> String {
    match cycle_members(&error.summary) {
        Some(members) => cycle(outcome, &members),
        None if error.phase == Phase::Apply => format!("{} in apply", unnamed(&error.summary)),
        None => unnamed(&error.summary),
    }
}

/// Tells cycles apart by their rarest kind of member.
fn cycle(outcome: &Outcome, members: &BTreeSet<String>) -> String {
    let has = |words: &str| members.iter().any(|member| outcome.part.names.occur_in(member) && member.contains(words));
    let kinds = [
        (has("(forget"), FORGOTTEN),
        (has("action."), "cycle through an action"),
        (has("ephemeral."), "cycle through an ephemeral resource"),
        (has("provider["), "cycle through a provider"),
        (is_reversed(outcome), REVERSED),
        (is_uninherited(outcome), UNINHERITED),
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

/// The address that a resource of the state has after the step's moves.
fn moved(outcome: &Outcome, address: &str) -> String {
    let (Step { previous, graph, events }, names) = (outcome.part.step, outcome.part.names);
    let mut kept = previous.nodes.keys().copied().filter(|id| graph.kind(*id) == Some(Kind::Managed));
    let is_moved = |id| graph.path(id).into_iter().any(|outer| events.contains(&Edit::Moved(outer)));
    let id = kept.find(|id| is_moved(*id) && names.address(previous, *id).to_string() == address);
    id.map_or(address.to_owned(), |id| names.address(graph, id).to_string())
}

/// A message without the addresses, keys and names in it.
fn unnamed(message: &str) -> String {
    let named = regex!(r#"\S*(box_c|terraform_data|module\.|provider\[)\S*|"[^"]*"|\(?\b[0-9a-f]{8}\b\)?|\bg\d+_\w+"#);
    let message = regex!(r" in (the root module|module\.\S+)").replace_all(message, "");
    normalise::unwrapped(&named.replace_all(&message, ""))
}
