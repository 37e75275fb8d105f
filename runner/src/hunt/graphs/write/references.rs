//! The expressions by which one block reads another, with the outputs and variables that carry a value across modules.

use std::collections::BTreeMap;

use tfcorner_model::address::InstanceKey;

use super::names::Names;
use super::text::Block;
use crate::hunt::graphs::model::{Attribute, Graph, Id, Kind, Pick, Repeat, Via};

/// Spells the references of one graph, and gathers what each module needs for them.
pub struct References<'a> {
    pub graph: &'a Graph,
    pub names: &'a Names,
    /// By module call and name, the expression that the call gives a variable.
    pub variables: BTreeMap<(Id, String), String>,
    /// By module call and name, the value of an output.
    pub outputs: BTreeMap<(Id, String), String>,
}

impl<'a> References<'a> {
    pub fn new(graph: &'a Graph, names: &'a Names) -> Self {
        Self { graph, names, variables: BTreeMap::new(), outputs: BTreeMap::new() }
    }

    /// How a block is named in its own module.
    pub fn sibling(&self, id: Id) -> String {
        match self.graph[id].kind {
            Kind::Local => format!("local.{}", self.names.label(self.graph, id)),
            Kind::Provider => format!("box.{}", self.names.label(self.graph, id)),
            _ => self.names.keyed(self.graph, &[id], &[]).to_string(),
        }
    }

    /// A string made of a constant, unless its `version` is 0, and of all that a block reads in this way.
    pub fn string(&mut self, id: Id, via: Via, version: usize) -> Option<String> {
        let graph = self.graph;
        let read: Vec<_> = graph[id].links_via(via).map(|(to, _)| self.value(id, to)).collect();
        match (version, &read[..]) {
            (0, []) => None,
            (0, [only]) => Some(only.clone()),
            _ => {
                let constant = (version > 0).then(|| format!("v{version}"));
                let parts = constant.into_iter().chain(read.iter().map(|part| format!("${{{part}}}")));
                Some(format!("\"{}\"", parts.collect::<Vec<_>>().join("-")))
            }
        }
    }

    /// The string that `from` reads of `to`.
    pub fn value(&mut self, from: Id, to: Id) -> String {
        let (reader, read) = self.graph.parted(from, to);
        let attribute = self.graph[from].links[&to].attribute.name();
        let pick = |depth| if depth == 0 { self.graph.pick(from, to) } else { Pick::All };
        let mut expression = match self.graph[to].kind {
            Kind::Local => self.sibling(to),
            _ => self.attribute(to, pick(read.len() - 1), attribute),
        };
        for (depth, module) in read[..read.len() - 1].iter().enumerate().rev() {
            let name = format!("{to}_{attribute}");
            let outside = self.attribute(*module, pick(depth), &name);
            self.outputs.insert((*module, name), std::mem::replace(&mut expression, outside));
        }
        for module in &reader[..reader.len() - 1] {
            let name = format!("{to}_for_{from}");
            let inside = format!("var.{name}");
            self.variables.insert((*module, name), std::mem::replace(&mut expression, inside));
        }
        expression
    }

    /// An element of `replace_triggered_by`. A link to the input stands for any change to the object.
    pub fn trigger(&self, from: Id, to: Id) -> String {
        let reads_id = self.graph[from].links[&to].attribute == Attribute::Id;
        match self.instance(to, self.graph.pick(from, to)) {
            Some(instance) if reads_id => format!("{instance}.id"),
            Some(instance) => instance,
            None => self.sibling(to),
        }
    }

    /// The one instance that is picked, unless it is all of several.
    fn instance(&self, id: Id, pick: Pick) -> Option<String> {
        let whole = self.sibling(id);
        match (self.graph.repeat(id), pick) {
            (Repeat::Single, _) => Some(whole),
            (_, Pick::All) | (Repeat::Enabled(_), Pick::Same) => None,
            (_, Pick::First) => Some(self.names.first_instance(self.graph, &[id])?.to_string()),
            (Repeat::Count(_), Pick::Same) => Some(format!("{whole}[count.index]")),
            (Repeat::Each { .. }, Pick::Same) => Some(format!("{whole}[each.key]")),
        }
    }

    fn attribute(&self, id: Id, pick: Pick, name: &str) -> String {
        match (self.instance(id, pick), self.graph.repeat(id)) {
            (Some(instance), _) => format!("{instance}.{name}"),
            (None, Repeat::Each { .. }) => format!("join(\",\", values({})[*].{name})", self.sibling(id)),
            (None, _) => format!("join(\",\", {}[*].{name})", self.sibling(id)),
        }
    }

    /// Adds `count` or `for_each`.
    pub fn repeated(&self, block: Block, id: Id) -> Block {
        let other = self.graph[id].links_via(Via::Repeat).next().map(|(to, _)| self.sibling(to));
        match (self.graph.repeat(id), other) {
            (Repeat::Single | Repeat::Enabled(_), _) => block,
            (Repeat::Count(_), Some(other)) => block.key("count", format!("length({other})")),
            (Repeat::Count(count), None) => block.key("count", count),
            (Repeat::Each { .. }, Some(other)) => block.key("for_each", other),
            (each, None) => {
                let keys = each.keys().into_iter().filter_map(|key| match key {
                    Some(InstanceKey::Name(name)) => Some(format!("\"{name}\"")),
                    _ => None,
                });
                block.key("for_each", format!("toset([{}])", keys.collect::<Vec<_>>().join(", ")))
            }
        }
    }
}
