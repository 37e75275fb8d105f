//! The order of an apply. Calls race, so only a sure sign counts: a change was made, though one that had to come first
//! failed or was never made.

use tfcorner_model::address::Address;
use tfcorner_model::observation::Action;

use super::evidence;
use super::fault::{Fault, Rule};
use super::outcome::{Outcome, Planned, Verb};
use crate::hunt::graphs::model::Kind;

/// One call that the plan comes to.
#[derive(Clone, Copy)]
struct Work<'a> {
    planned: &'a Planned<'a>,
    verb: Verb,
}

pub fn faults(outcome: &Outcome) -> Vec<Fault> {
    if !outcome.is_cut_short() {
        return Vec::new();
    }
    let all =
        outcome.planned.iter().flat_map(|planned| planned.verbs().iter().map(move |&verb| Work { planned, verb }));
    let with = |done| all.clone().filter(move |work| outcome.is_done(work.planned, work.verb) == Some(done));
    let pairs = with(false).flat_map(|first| with(true).map(move |second| (first, second)));
    let wrong = pairs.filter_map(|(first, second)| {
        let (kind, why) = must_precede(outcome, first, second)?;
        let explanation = format!(
            "The {} of `{}` is made, though the {} of `{}` is not. That must come first, since {why}.",
            second.verb.name(),
            second.planned.label,
            first.verb.name(),
            first.planned.label,
        );
        let addresses = [first, second].map(|work| work.planned.address.to_string());
        Some(Fault::new(Rule::WrongOrder, kind, explanation, evidence::of_instances(outcome, &addresses)))
    });
    wrong.collect()
}

/// The name of the rule by which `first` must come before `second`, and its reason.
fn must_precede(outcome: &Outcome, first: Work, second: Work) -> Option<(&'static str, &'static str)> {
    if first.planned.label == second.planned.label {
        let is_first = first.planned.verbs()[0] == first.verb;
        return is_first.then_some(("halves of a replacement", "the plan gives that order"));
    }
    if !are_in_one_instance(&first.planned.address, &second.planned.address) {
        return None;
    }
    match (first.verb, second.verb) {
        (Verb::Create | Verb::Update, Verb::Create | Verb::Update) => {
            let dependencies = outcome.part.step.graph.certain_dependencies(second.planned.node?);
            let depends = dependencies.contains(&first.planned.node?);
            depends.then_some(("made before its dependency", "the other depends on it"))
        }
        (Verb::Delete, Verb::Delete) => uses(outcome, first.planned, second.planned)
            .then_some(("deleted before its dependent", "its object depends on the other")),
        (Verb::Create | Verb::Update, Verb::Delete) => {
            let is_deleted_last = second.planned.is_deposed || second.planned.change.action == Action::CreateThenDelete;
            (is_deleted_last && uses(outcome, first.planned, second.planned))
                .then_some(("deleted before its dependent is changed", "the other has `create_before_destroy`"))
        }
        (Verb::Delete, Verb::Create | Verb::Update) => None,
    }
}

/// Whether no module has the two in different instances, which an engine keeps apart.
fn are_in_one_instance(one: &Address, other: &Address) -> bool {
    let mut shared = one.calls.iter().zip(&other.calls).take_while(|(ours, theirs)| ours.name == theirs.name);
    shared.all(|(ours, theirs)| ours.key == theirs.key)
}

/// Whether the old object of `user` depends on that of `used`: the state says so, and no configuration has said otherwise.
fn uses(outcome: &Outcome, user: &Planned, used: &Planned) -> bool {
    let graph = &outcome.part.step.graph;
    // An engine leaves out, on purpose, an edge between providers that would close a cycle.
    if graph.nodes.values().any(|node| node.kind == Kind::Provider) {
        return false;
    }
    let stored = |planned: &Planned| outcome.before.iter().find(|object| object.id == planned.old_id());
    let (Some(dependent), Some(dependency)) = (stored(user), stored(used)) else { return false };
    let is_recorded = dependent.dependencies.contains(&dependency.resource());
    let is_configured = user.node.zip(used.node).is_some_and(|(user, used)| graph.dependencies(user).contains(&used));
    let holds_id = dependent.attributes.to_string().contains(&dependency.id);
    is_recorded && (user.node.is_none() || is_configured || holds_id)
}
