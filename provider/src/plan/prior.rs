//! Pairs each configured member with its prior value, and works out the plan in which nothing is computed again.
//!
//! The two need each other: a set element pairs only with a prior element that it would leave unchanged.

use std::collections::{BTreeMap, VecDeque};

use tfcorner_proto::value::{Step, Value};

use crate::schema::Node;

/// What the node would be if the provider computed nothing anew.
pub fn without_recomputing(node: &Node, config: &Value, prior: Option<&Value>) -> Value {
    match source(node, config) {
        Source::Fixed(value) => value,
        Source::Provider => prior.unwrap_or(config).clone(),
        Source::Config => descend(node, config, prior, |_, child, config, prior| match prior {
            // Pairing has already shown it to be unchanged. Checking again would double the work at each nested set.
            Some(paired) if node.is_set() => paired.clone(),
            _ => without_recomputing(child, config, prior),
        }),
    }
}

/// Where a node's planned value comes from.
pub enum Source {
    Fixed(Value),
    Provider,
    Config,
}

pub fn source(node: &Node, config: &Value) -> Source {
    match &node.default {
        _ if node.write_only => Source::Fixed(Value::Null(node.ty().clone())),
        Some(default) if config.is_null() => Source::Fixed(default.as_ref().clone()),
        None if config.is_null() && node.is_computed() => Source::Provider,
        _ => Source::Config,
    }
}

/// Rebuilds `config` from what `visit` makes of each member and its prior value.
pub fn descend(
    node: &Node,
    config: &Value,
    prior: Option<&Value>,
    mut visit: impl FnMut(Step, &Node, &Value, Option<&Value>) -> Value,
) -> Value {
    let mut priors = pair_members(node, config, prior).into_iter();
    node.map(config, |step, child, member| visit(step, child, member, priors.next().flatten()))
}

/// The prior members of one collection or object that are not yet paired.
enum Priors<'a> {
    /// Lists pair by index, maps and objects by name.
    ByStep(Option<&'a Value>),
    /// Set elements have no name, so they pair by what the provider does not compute.
    ByContent(BTreeMap<Value, VecDeque<&'a Value>>),
}

impl<'a> Priors<'a> {
    fn new(node: &'a Node, prior: Option<&'a Value>) -> Self {
        let set = match prior {
            Some(set) if node.is_set() => set,
            _ => return Self::ByStep(prior),
        };
        let mut groups: BTreeMap<Value, VecDeque<&Value>> = BTreeMap::new();
        for (_, element, value) in node.members(set) {
            groups.entry(content(element, value)).or_default().push_back(value);
        }
        Self::ByContent(groups)
    }

    /// The prior value of the member `config`, whose node is `member`. A set element pairs only with
    /// one that it would leave as it is, defaults included. Otherwise such a set would show a change in every plan.
    fn pair(&mut self, step: &Step, member: &Node, config: &Value) -> Option<&'a Value> {
        match self {
            Self::ByStep(prior) => (*prior)?.member(step),
            Self::ByContent(groups) => {
                let group = groups.get_mut(&content(member, config))?;
                let at = group.iter().position(|prior| without_recomputing(member, config, Some(prior)) == **prior)?;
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
/// In a set the element with the fewest nulls is paired first, so that a less specific one
/// cannot take the only prior element that fits it.
fn pair_members<'a>(node: &'a Node, config: &'a Value, prior: Option<&'a Value>) -> Vec<Option<&'a Value>> {
    let mut members: Vec<_> = node.members(config).into_iter().enumerate().collect();
    let mut paired = vec![None; members.len()];
    if prior.is_none() {
        return paired;
    }
    if node.is_set() {
        members.sort_by_cached_key(|(_, (_, element, value))| nulls(element, value));
    }
    let mut priors = Priors::new(node, prior);
    for (at, (step, member, value)) in members {
        paired[at] = priors.pair(&step, member, value);
    }
    paired
}

fn nulls(node: &Node, value: &Value) -> usize {
    let inside: usize = node.members(value).into_iter().map(|(_, child, member)| nulls(child, member)).sum();
    inside + usize::from(value.is_null())
}
