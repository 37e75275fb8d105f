//! A configuration as a graph of blocks, and the rules that keep it valid.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use super::node::{Id, Kind, Link, Node, Pick, Repeat, Via};

/// The blocks of one configuration, those in modules included.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Graph {
    pub nodes: BTreeMap<Id, Node>,
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[&id]
    }
}

impl Graph {
    /// The kind of a block, if it is there.
    pub fn kind(&self, id: Id) -> Option<Kind> {
        Some(self.nodes.get(&id)?.kind)
    }

    /// The module calls that lead to a block, from the root on, and then the block itself.
    pub fn path(&self, id: Id) -> Vec<Id> {
        let mut path: Vec<_> = std::iter::successors(Some(id), |id| self[*id].parent).collect();
        path.reverse();
        path
    }

    /// The block, and all that lies in it.
    pub fn within(&self, id: Id) -> Vec<Id> {
        self.nodes.keys().copied().filter(|inner| self.path(*inner).contains(&id)).collect()
    }

    /// The paths of two blocks, from the module in which they part.
    pub fn parted(&self, from: Id, to: Id) -> (Vec<Id>, Vec<Id>) {
        let (from, to) = (self.path(from), self.path(to));
        let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
        (from[shared..].to_vec(), to[shared..].to_vec())
    }

    /// The instances that a block has, which may be those of the block that its `count` or `for_each` names.
    pub fn repeat(&self, id: Id) -> Repeat {
        self[id].links_via(Via::Repeat).next().map_or(self[id].repeat, |(to, _)| self[to].repeat)
    }

    /// The instances that a link reads. It reads all if it asks for one that is not there.
    pub fn pick(&self, from: Id, to: Id) -> Pick {
        let (reader, read) = self.parted(from, to);
        let repeat = self.repeat(read[0]);
        match self[from].links[&to].pick {
            _ if repeat == Repeat::Single => Pick::All,
            Pick::First if repeat.first().is_some() => Pick::First,
            Pick::Same if repeat.has_keys() && repeat == self.repeat(reader[0]) => Pick::Same,
            Pick::All | Pick::First | Pick::Same => Pick::All,
        }
    }

    /// The provider configuration of a resource, unless it has the default one.
    pub fn provider(&self, id: Id) -> Option<Id> {
        self[self.path(id)[0]].links_via(Via::Provider).next().map(|(to, _)| to)
    }

    /// Whether the language lets one block depend on another in this way.
    pub fn allows(&self, from: Id, to: Id, link: Link) -> bool {
        let (Some(reader), Some(read)) = (self.nodes.get(&from), self.nodes.get(&to)) else { return false };
        if self.path(from).contains(&to) || self.path(to).contains(&from) {
            return false;
        }
        let are_siblings = reader.parent == read.parent;
        let has_value = matches!(read.kind, Kind::Managed | Kind::Data | Kind::Local);
        let is_ephemeral = are_siblings && read.kind == Kind::Ephemeral;
        let is_only_one = reader.links_via(link.via).all(|(other, _)| other == to);
        match link.via {
            Via::Input if matches!(reader.kind, Kind::Provider | Kind::Ephemeral) => has_value || is_ephemeral,
            Via::Input => reader.kind != Kind::Module && has_value,
            Via::Replacing => reader.kind == Kind::Managed && has_value,
            Via::Precondition => reader.kind.is_resource() && (has_value || is_ephemeral),
            Via::DependsOn => are_siblings && reader.kind.has_instances() && read.kind.has_instances(),
            Via::Trigger => are_siblings && reader.kind == Kind::Managed && read.kind == Kind::Managed,
            Via::Repeat => {
                let has_own_keys = read.repeat.has_keys() && read.links_via(Via::Repeat).next().is_none();
                are_siblings && is_only_one && reader.kind.has_instances() && read.kind == Kind::Managed && has_own_keys
            }
            Via::Before | Via::After => are_siblings && reader.kind == Kind::Managed && read.kind == Kind::Action,
            Via::Provider => are_siblings && is_only_one && reader.kind.has_instances() && read.kind == Kind::Provider,
        }
    }

    /// Takes out the links that an edit has made impossible, as an author would.
    pub fn drop_impossible_links(&mut self) {
        let links = self.nodes.iter().flat_map(|(from, node)| node.links.iter().map(|(to, link)| (*from, *to, *link)));
        for (from, to, link) in links.collect::<Vec<_>>() {
            if !self.allows(from, to, link) {
                self.nodes.entry(from).and_modify(|node| {
                    node.links.remove(&to);
                });
            }
        }
    }

    /// Where an engine takes a link to lead. A reference to a whole module waits for all in it.
    fn ends(&self, from: Id, to: Id) -> Vec<Id> {
        let (_, read) = self.parted(from, to);
        let is_read_whole = |(depth, outer): &(usize, &Id)| {
            self.repeat(**outer) != Repeat::Single && (*depth > 0 || self.pick(from, to) != Pick::First)
        };
        self.within(read.iter().enumerate().find(is_read_whole).map_or(to, |(_, outer)| *outer))
    }

    /// All that an engine takes a block to depend on, but for what only its actions do.
    pub fn dependencies(&self, id: Id) -> BTreeSet<Id> {
        self.reach(id, |from, to| if self[to].kind == Kind::Action { Vec::new() } else { self.ends(from, to) })
    }

    /// The blocks for whose every instance a block must wait.
    pub fn certain_dependencies(&self, id: Id) -> BTreeSet<Id> {
        self.reach(id, |from, to| {
            let mut ends = if self.pick(from, to) == Pick::All { self.within(to) } else { Vec::new() };
            ends.retain(|end| self[*end].kind != Kind::Action);
            ends
        })
    }

    /// What can be reached from a block and the calls around it, where `ends` says where a link leads.
    fn reach(&self, id: Id, ends: impl Fn(Id, Id) -> Vec<Id>) -> BTreeSet<Id> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(next) = pending.pop() {
            for from in self.path(next) {
                let found = self[from].links.keys().flat_map(|to| ends(from, *to));
                pending.extend(found.filter(|end| reached.insert(*end)));
            }
        }
        reached
    }

    /// Whether a block depends on itself, which is the author's mistake.
    pub fn has_cycle(&self) -> bool {
        self.nodes.keys().any(|id| self.reach(*id, |from, to| self.ends(from, to)).contains(id))
    }

    /// Whether a resource is created before it is destroyed, by its own wish or that of one that depends on it.
    pub fn creates_first(&self, id: Id) -> bool {
        let mut asking = self.nodes.iter().filter(|(_, node)| node.create_before_destroy);
        asking.any(|(other, _)| *other == id || self.dependencies(*other).contains(&id))
    }

    /// Whether a block has an instance.
    pub fn has_instance(&self, id: Id) -> bool {
        self.nodes.contains_key(&id) && self.path(id).iter().all(|outer| self.repeat(*outer).first().is_some())
    }
}
