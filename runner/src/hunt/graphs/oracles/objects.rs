//! Holds the state against the objects that the provider has, and the provider's calls against the plan.

use tfcorner_hcl::write::quoted;
use tfcorner_model::address::Address;
use tfcorner_model::observation::Action;
use tfcorner_model::scenario::Mode;

use super::evidence;
use super::fault::{Fault, Rule};
use super::outcome::{Applied, Outcome, Planned, Verb, differs};
use crate::hunt::graphs::model::{Id, Kind};
use crate::hunt::graphs::state::Object;
use crate::hunt::graphs::write::Block;

pub fn faults(outcome: &Outcome) -> Vec<Fault> {
    let mut faults = Vec::new();
    // The calls to the built-in provider cannot be seen.
    if !outcome.part.names.is_built_in {
        faults.extend(outcome.before.iter().filter_map(|object| of_old_object(outcome, object)));
        faults.extend(outcome.applied.iter().filter_map(|call| of_result(outcome, call)));
        faults.extend(outcome.applied.iter().filter_map(|call| unplanned(outcome, call)));
    }
    if !outcome.is_cut_short() {
        faults.extend(outcome.planned.iter().filter_map(|planned| undone(outcome, planned)));
        faults.extend(outcome.planned.iter().filter_map(|planned| uninvoked(outcome, planned)));
        faults.extend(outcome.after.iter().filter_map(|object| left(outcome, object)));
    }
    faults
}

fn fault(outcome: &Outcome, rule: Rule, kind: &str, address: &str, what: &str) -> Fault {
    Fault::new(rule, kind, format!("`{address}`: {what}."), evidence::of_instances(outcome, &[address.to_owned()]))
}

/// What has become of an object that was in the state.
fn of_old_object(outcome: &Outcome, old: &Object) -> Option<Fault> {
    let is_deleted = outcome.applied.iter().any(|call| call.id == old.id && call.verb == Verb::Delete && !call.failed);
    let is_gone = is_deleted || outcome.found_gone().any(|id| id == old.id);
    let planned = outcome.planned.iter().find(|planned| planned.old_id() == old.id);
    let is_forgotten = planned.is_some_and(|planned| planned.change.action == Action::Forget);
    let stored = outcome.stored(&old.id);
    let (kind, what) = match stored {
        None if is_gone || is_forgotten => return None,
        None => ("dropped from the state", "the object still exists, but the state no longer has it"),
        Some(_) if is_deleted => ("deleted but kept", "the object was deleted, but the state still has it"),
        Some(_) if is_gone => ("gone but kept", "the refresh found the object gone, but the state still has it"),
        Some(_) if outcome.after.iter().filter(|object| object.id == old.id).count() > 1 => {
            ("stored twice", "the state has one object twice")
        }
        Some(new) if old.is_deposed && !new.is_deposed => ("deposed made current", "a deposed object became current"),
        Some(new) if !old.is_deposed && new.is_deposed && outcome.current(&new.address).is_none() => {
            ("deposed with no successor", "the object was deposed, though nothing took its place")
        }
        Some(new) if !new.is_deposed && old.is_tainted && !new.is_tainted => {
            ("taint lost", "the object was tainted and was not replaced, but is no longer marked")
        }
        Some(new) if !old.is_tainted && new.is_tainted => ("tainted for nothing", "a sound object became tainted"),
        Some(_) => return None,
    };
    let address = stored.map(|it| it.address.clone()).or(planned.map(|it| it.address.to_string()));
    Some(fault(outcome, Rule::LostObject, kind, address.as_ref().unwrap_or(&old.address), what))
}

/// Whether the state holds what a create or an update returned.
fn of_result(outcome: &Outcome, call: &Applied) -> Option<Fault> {
    if call.verb == Verb::Delete || call.id.is_empty() {
        return None;
    }
    let Some(stored) = outcome.stored(call.id) else {
        let is_named = |planned: &&Planned| planned.change.after.value.str_attr("name") == Some(call.name);
        let address = outcome.planned.iter().find(is_named)?.address.to_string();
        let what = "the provider returned an object that the state does not have";
        return Some(fault(outcome, Rule::LostObject, "result not stored", &address, what));
    };
    let (kind, what) = if differs(stored, call.result) {
        ("stale in the state", "the state does not hold what the provider returned")
    } else if call.verb == Verb::Create && call.failed != stored.is_tainted {
        ("wrong taint after create", "a new object must be tainted just if its creation failed")
    } else {
        return None;
    };
    Some(fault(outcome, Rule::LostObject, kind, &stored.address, what))
}

/// A call that the plan has no place for.
fn unplanned(outcome: &Outcome, call: &Applied) -> Option<Fault> {
    let is_same = |name: Option<&str>, id: &str| match call.verb {
        Verb::Create => name == Some(call.name),
        Verb::Update | Verb::Delete => id == call.id,
    };
    let planned = outcome.planned.iter().filter(|planned| {
        planned.verbs().contains(&call.verb) && is_same(planned.change.after.value.str_attr("name"), planned.old_id())
    });
    let made = outcome.applied.iter().filter(|other| other.verb == call.verb && is_same(Some(other.name), other.id));
    (made.count() > planned.count()).then(|| {
        let verb = call.verb.name();
        let explanation =
            format!("The apply asks the provider to {verb} `{}` more often than the plan says.", call.name);
        Fault::new(Rule::NotAsPlanned, format!("unplanned {verb}"), explanation, vec![evidence::of_call(outcome, call)])
    })
}

/// A change that an apply without error did not make.
fn undone(outcome: &Outcome, planned: &Planned) -> Option<Fault> {
    let address = planned.address.to_string();
    let skipped = planned.verbs().iter().find(|verb| outcome.is_done(planned, **verb) == Some(false));
    let stored = outcome.stored(planned.old_id());
    let part = match (skipped, planned.change.action) {
        (Some(verb), _) => verb.name(),
        (None, Action::Forget) if stored.is_some() => "forget",
        (None, Action::NoOp) if !planned.is_deposed && stored.is_none_or(|stored| stored.address != address) => {
            if planned.change.importing {
                "import"
            } else {
                "keep"
            }
        }
        (None, _) => return None,
    };
    let what = format!("the plan says to {part} the object, and the apply succeeds without doing so");
    let kind = match (skipped, planned.change.action) {
        (Some(Verb::Delete), action) if planned.is_deposed || action == Action::CreateThenDelete => {
            "delete of a deposed object skipped".to_owned()
        }
        // One part of an engine makes creates, updates and replacements.
        (Some(_), action) if action != Action::Delete => "change skipped".to_owned(),
        _ => format!("{part} skipped"),
    };
    Some(fault(outcome, Rule::NotAsPlanned, &kind, &address, &what))
}

/// An action that a create or an update did not set off.
fn uninvoked(outcome: &Outcome, planned: &Planned) -> Option<Fault> {
    let (graph, names) = (&outcome.part.step.graph, outcome.part.names);
    let is_made = |verb: &Verb| *verb != Verb::Delete && outcome.is_done(planned, *verb) == Some(true);
    if !planned.verbs().iter().any(is_made) {
        return None;
    }
    let actions = graph[planned.node?].links.keys().filter(|to| graph[**to].kind == Kind::Action);
    let address = |id: &Id| Address { calls: planned.address.calls.clone(), ..names.address(graph, *id) }.to_string();
    let action = actions.map(address).find(|action| !outcome.seen.actions.contains_key(action))?;
    let what = format!("the object is changed, but `{action}`, which that triggers, is not invoked");
    let mut fault = fault(outcome, Rule::NotAsPlanned, "action not invoked", &planned.address.to_string(), &what);
    fault.checks.push(Block::new(format!("action {}", quoted(&action))).key("count", 0));
    Some(fault)
}

/// An object that a whole apply or destroy has passed over.
fn left(outcome: &Outcome, object: &Object) -> Option<Fault> {
    let operation = outcome.part.step.operation();
    let (kind, what) = match operation.mode {
        _ if operation.is_targeted => return None,
        Mode::Destroy => ("left by destroy", "the destroy succeeds, but leaves the object"),
        Mode::Normal if object.is_deposed => ("deposed left", "the apply succeeds, but leaves a deposed object"),
        Mode::Normal if object.is_tainted => ("tainted left", "the apply succeeds, but leaves the object tainted"),
        Mode::Normal | Mode::RefreshOnly => return None,
    };
    Some(fault(outcome, Rule::Unsettled, kind, &object.address, what))
}
