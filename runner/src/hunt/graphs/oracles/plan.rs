//! Holds a plan against what the configuration and the options say outright, and the plan after it against nothing.

use tfcorner_hcl::write::quoted;
use tfcorner_model::diagnostic::Severity;
use tfcorner_model::observation::{Action, Change};
use tfcorner_model::scenario::Mode;

use super::evidence;
use super::fault::{Fault, Rule};
use super::outcome::{Outcome, Planned};
use crate::hunt::graphs::model::{Attribute, Edit, Id, Ignored, Pick, Repeat, Via};
use crate::hunt::graphs::write::{Block, moves, removals, replaced};

pub fn faults(outcome: &Outcome) -> Vec<Fault> {
    let wrong = outcome.planned.iter().filter_map(|planned| {
        let (kind, why) = of_any_object(outcome, planned).or_else(|| of_configured(outcome, planned, planned.node?))?;
        let action = planned.change.action.name();
        let explanation = format!("The plan for `{}` is `{action}`, though {why}.", planned.label);
        Some(Fault::new(Rule::WrongPlan, kind, explanation, vec![evidence::action(planned.label, action)]))
    });
    wrong.chain(unsettled(outcome)).collect()
}

/// The name of what is wrong, and why it is.
type Wrong = (&'static str, &'static str);

fn of_any_object(outcome: &Outcome, planned: &Planned) -> Option<Wrong> {
    let (step, names, action) = (outcome.part.step, outcome.part.names, planned.change.action);
    let is_kept = removals(step, names).iter().any(|removed| removed.covers(&planned.address));
    let is_stored = outcome.before.iter().any(|object| object.id == planned.old_id());
    // Moves may be chained, and one that is blocked gives a warning.
    let is_moved = matches!(&moves(step, names)[..], [only] if only.module.is_none() && only.from == planned.address)
        && outcome.diagnostics(Severity::Warning).all(|warning| !warning.summary.contains("address changes"));
    if is_kept && action == Action::Delete {
        Some(("removed object destroyed", "a `removed` block says not to destroy it"))
    } else if !is_kept && action == Action::Forget {
        Some(("forgotten unasked", "no `removed` block says so"))
    } else if is_moved && is_stored && planned.change.moved_from.is_none() {
        Some(("move not made", "a `moved` block gives it another address"))
    } else {
        None
    }
}

fn of_configured(outcome: &Outcome, planned: &Planned, id: Id) -> Option<Wrong> {
    let (step, names, change) = (outcome.part.step, outcome.part.names, planned.change);
    if planned.is_deposed || step.operation().mode != Mode::Normal {
        return None;
    }
    let (node, stays) = (&step.graph[id], matches!(change.action, Action::NoOp | Action::Update));
    let is_imported = step.events.contains(&Edit::Import(id))
        && names.first_instance(&step.graph, &step.graph.path(id)).as_ref() == Some(&planned.address)
        && outcome.before.iter().all(|object| object.attributes["name"] != names.of(id))
        && outcome.found_gone().next().is_none();
    let changes_input = change.before.value.attr("input") != change.after.value.attr("input");
    match change.action {
        _ if stays && replaced(outcome.part).contains(&planned.address) => {
            Some(("replace option ignored", "`-replace` names it"))
        }
        _ if stays && is_triggered(outcome, planned, id) => {
            Some(("trigger ignored", "what its `replace_triggered_by` names is to change"))
        }
        Action::DeleteThenCreate if step.graph.creates_first(id) && !step.operation().is_targeted => {
            Some(("destroyed first", "it has `create_before_destroy`, or something that depends on it has"))
        }
        Action::Update if changes_input && matches!(node.ignored, Ignored::Input | Ignored::All) => {
            Some(("ignored change made", "`ignore_changes` covers what is changed"))
        }
        Action::Create if is_imported => Some(("import ignored", "an `import` block names it")),
        _ => None,
    }
}

/// Whether the plan changes something that the resource's `replace_triggered_by` names.
fn is_triggered(outcome: &Outcome, planned: &Planned, id: Id) -> bool {
    let graph = &outcome.part.step.graph;
    let key = |planned: &Planned| planned.address.resource.as_ref().and_then(|resource| resource.key.clone());
    graph[id].links_via(Via::Trigger).any(|(to, link)| {
        let (pick, repeat) = (graph.pick(id, to), graph.repeat(to));
        let reads_id = link.attribute == Attribute::Id && (pick != Pick::All || repeat == Repeat::Single);
        let is_named = |other: &Planned| match pick {
            Pick::All => true,
            Pick::First => Some(key(other)) == repeat.first(),
            Pick::Same => key(other) == key(planned),
        };
        let changes = |action: Action| action.is_replace() || (action == Action::Update && !reads_id);
        let beside = outcome.planned.iter().filter(|other| other.address.calls == planned.address.calls);
        beside.filter(|other| other.node == Some(to)).any(|other| is_named(other) && changes(other.change.action))
    })
}

fn unsettled(outcome: &Outcome) -> Option<Fault> {
    let replan = outcome.seen.replan.as_ref()?;
    let is_work = |(name, change): &(&String, &Change)| {
        // The data source of a `check` block is read anew in every apply.
        outcome.part.names.occur_in(name)
            && change.reason.as_deref() != Some("read_because_check_nested")
            && (change.action != Action::NoOp || change.importing || change.moved_from.is_some())
    };
    // A read that is put off leaves all that follows from it unknown, so it is named first.
    let resource = replan.resources.iter().filter(is_work).min_by_key(|(_, change)| change.action != Action::Read);
    let (block, (name, change)) = match resource {
        Some(resource) => ("resource", resource),
        None => ("output", replan.outputs.iter().find(is_work)?),
    };
    let action = change.action.name();
    let check = Block::new(format!("{block} {}", quoted(name))).key("action", quoted(action));
    let explanation = format!("The apply succeeds, yet the next plan has `{action}` for the {block} `{name}`.");
    let fault = Fault::new(
        Rule::Unsettled,
        format!("{block} {action}"),
        explanation,
        vec![Block::new("replan").blocks([check])],
    );
    Some(Fault { shows_in_replan: true, ..fault })
}
