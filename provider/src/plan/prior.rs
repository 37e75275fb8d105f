//! Finds the prior value that belongs to each configured member.

use std::collections::{BTreeMap, VecDeque};

use tfcorner_proto::value::{Step, Value};

use crate::schema::Node;

/// The prior members of one collection or object, waiting to be claimed.
enum Priors<'a> {
    /// Lists pair by index, maps and objects by name.
    ByStep(Option<&'a Value>),
    /// Set elements have no name, so they pair by what the provider does not compute.
    ByContent(BTreeMap<Value, VecDeque<&'a Value>>),
}

impl<'a> Priors<'a> {
    fn new(node: &'a Node, prior: Option<&'a Value>) -> Self {
        let Some(set) = prior.filter(|_| node.is_set()) else {
            return Self::ByStep(prior);
        };
        let mut groups: BTreeMap<Value, VecDeque<&Value>> = BTreeMap::new();
        for (_, element, value) in node.members(set) {
            groups.entry(content(element, value)).or_default().push_back(value);
        }
        Self::ByContent(groups)
    }

    /// The prior value of the member `config`, whose node is `member`. A set element claims only
    /// one that it would leave as it is, defaults included; that is what lets such sets settle.
    fn claim(&mut self, step: &Step, member: &Node, config: &Value) -> Option<&'a Value> {
        match self {
            Self::ByStep(prior) => (*prior)?.member(step),
            Self::ByContent(groups) => {
                let group = groups.get_mut(&content(member, config))?;
                let at = group.iter().position(|prior| super::settle(member, config, Some(prior)) == **prior)?;
                group.remove(at)
            }
        }
    }
}

/// The part of a value that its configuration decides.
fn content(node: &Node, value: &Value) -> Value {
    match &node.default {
        Some(default) if value.is_null() => node.map(default, |_, child, member| content(child, member)),
        None if node.is_computed() || node.write_only => Value::Null(node.ty().clone()),
        _ => node.map(value, |_, child, member| content(child, member)),
    }
}

/// The prior value of each member of `config`, in order.
///
/// In a set the element that spells out most claims first, so that a
/// vaguer one cannot take the only prior element that fits it.
pub fn claims<'a>(node: &'a Node, config: &'a Value, prior: Option<&'a Value>) -> Vec<Option<&'a Value>> {
    let mut members: Vec<_> = node.members(config).into_iter().enumerate().collect();
    let mut claimed = vec![None; members.len()];
    if prior.is_none() {
        return claimed;
    }
    if node.is_set() {
        members.sort_by_cached_key(|(_, (_, element, value))| nulls(element, value));
    }
    let mut priors = Priors::new(node, prior);
    for (at, (step, member, value)) in members {
        claimed[at] = priors.claim(&step, member, value);
    }
    claimed
}

fn nulls(node: &Node, value: &Value) -> usize {
    let inside: usize = node.members(value).into_iter().map(|(_, child, member)| nulls(child, member)).sum();
    inside + usize::from(value.is_null())
}
