//! Checks that pin down what became of some objects, for a `known_bug` block.

use std::collections::BTreeMap;

use tfcorner_hcl::write::quoted;

use super::outcome::{Applied, Outcome, Verb};
use crate::hunt::graphs::write::Block;

/// For each of these instances: what was planned, what the provider was asked, and what the state holds.
pub fn of_instances(outcome: &Outcome, addresses: &[String]) -> Vec<Block> {
    let planned = outcome.planned.iter().filter(|planned| addresses.contains(&planned.address.to_string()));
    let mut resources: BTreeMap<&str, Block> = BTreeMap::new();
    for planned in planned.clone() {
        resources.insert(planned.label, action(planned.label, planned.change.action.name()));
    }
    for address in addresses.iter().collect::<std::collections::BTreeSet<_>>() {
        let block = resources.remove(address.as_str()).unwrap_or(resource(address));
        let deposed = outcome.after.iter().filter(|object| object.address == *address && object.is_deposed).count();
        let block = match outcome.current(address) {
            None if deposed == 0 => block.key("absent", true),
            current => block.optional("tainted", current.map(|it| it.is_tainted)).key("deposed", deposed),
        };
        resources.insert(address, block);
    }
    let values = planned.flat_map(|planned| [&planned.change.before.value, &planned.change.after.value]);
    let names: Vec<_> = values.filter_map(|value| value.str_attr("name")).collect();
    let calls = outcome.applied.iter().filter(|call| names.contains(&call.name));
    let calls: BTreeMap<_, _> = calls.map(|call| ((call.name, call.verb.name()), of_call(outcome, call))).collect();
    resources.into_values().chain(calls.into_values()).collect()
}

/// That the plan has this action for an object.
pub fn action(label: &str, action: &str) -> Block {
    resource(label).key("action", quoted(action))
}

/// How many calls there were like this one.
pub fn of_call(outcome: &Outcome, call: &Applied) -> Block {
    let name = if call.name.is_empty() { "null".to_owned() } else { quoted(call.name) };
    let request = match call.verb {
        Verb::Create => format!("{{ prior_state = null, \"planned_state.name\" = {name} }}"),
        Verb::Update => format!("{{ prior_state = not_null(), \"planned_state.name\" = {name} }}"),
        Verb::Delete => format!("{{ \"prior_state.name\" = {name}, planned_state = null }}"),
    };
    let count = outcome.applied.iter().filter(|other| (other.verb, other.name) == (call.verb, call.name)).count();
    Block::new("call \"ApplyResourceChange\"").key("request", request).key("count", count)
}

fn resource(label: &str) -> Block {
    Block::new(format!("resource {}", quoted(label)))
}
