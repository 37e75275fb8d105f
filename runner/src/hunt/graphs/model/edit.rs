//! One thing that happens in a step: a change to the configuration, an option of the operation, or a mishap.

use super::graph::Graph;
use super::node::{Id, Ignored, Kind, Link, Node, Repeat};

/// An edit that names what is not there does nothing, so any part of a history is a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    Add(Id, Kind),
    /// Deletes a block, with all that lies in it.
    Remove(Id),
    /// Has the first block depend on the second, and no longer the second on the first.
    Link(Id, Id, Link),
    Unlink(Id, Id),
    /// Changes the block's input.
    Update(Id),
    /// Changes the argument that forces replacement.
    ForceReplacement(Id),
    Repeat(Id, Repeat),
    /// Puts the block into a module, or into the root.
    Place(Id, Option<Id>),
    Rename(Id),
    /// Gives a managed resource the other of two types.
    Retype(Id),
    CreateBeforeDestroy(Id, bool),
    Ignore(Id, Ignored),
    Conditions(Id),

    /// Writes a `moved` block for what this step does to the block's address.
    Moved(Id),
    /// Writes a `removed` block for a block that this step deletes: beside where that was, or in the root.
    Removed {
        id: Id,
        destroy: bool,
        beside: bool,
    },
    /// Writes an `import` block for the first instance.
    Import(Id),

    /// `-target`, with the address of the block or of its first instance.
    Target {
        id: Id,
        instance: bool,
    },
    /// `-replace`, with the address of the first instance.
    Replace(Id),
    Destroy,
    RefreshOnly,
    SkipRefresh,

    /// Has the provider fail for every instance of a resource.
    Fail(Id, Failure),
    /// Changes the objects of a resource behind the engine's back.
    Drift(Id, Drift),
    /// Has the starting state hold the first instance as tainted.
    Taint(Id),
    /// Has the starting state hold a deposed object beside the first instance.
    Depose(Id),
}

/// A call that the provider fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    Create,
    /// The object comes to be, and is returned beside the error.
    PartialCreate,
    Update,
    Delete,
}

/// What becomes of a remote object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drift {
    Changed,
    Gone,
}

impl Edit {
    /// The block that it is about, if it is about one.
    pub fn subject(mut self) -> Option<Id> {
        self.ids_mut().first().map(|id| **id)
    }

    /// The blocks that it names, its subject first.
    pub fn ids_mut(&mut self) -> Vec<&mut Id> {
        match self {
            Self::Link(id, other, _) | Self::Unlink(id, other) | Self::Place(id, Some(other)) => vec![id, other],
            Self::Add(id, _)
            | Self::Remove(id)
            | Self::Update(id)
            | Self::ForceReplacement(id)
            | Self::Repeat(id, _)
            | Self::Place(id, None)
            | Self::Rename(id)
            | Self::Retype(id)
            | Self::CreateBeforeDestroy(id, _)
            | Self::Ignore(id, _)
            | Self::Conditions(id)
            | Self::Moved(id)
            | Self::Removed { id, .. }
            | Self::Import(id)
            | Self::Target { id, .. }
            | Self::Replace(id)
            | Self::Fail(id, _)
            | Self::Drift(id, _)
            | Self::Taint(id)
            | Self::Depose(id) => vec![id],
            Self::Destroy | Self::RefreshOnly | Self::SkipRefresh => Vec::new(),
        }
    }

    /// Whether it changes the configuration for good, where the others hold for their step.
    pub fn lasts(self) -> bool {
        self < Self::Moved(Id(0))
    }

    /// Whether `terraform_data` cannot do it.
    pub fn needs_our_provider(self) -> bool {
        matches!(
            self,
            Self::Fail(..) | Self::Drift(..) | Self::Depose(_) | Self::Retype(_) | Self::Add(_, Kind::Provider)
        )
    }

    /// Makes the change to the configuration, if it is one and can be made.
    pub fn change(self, graph: &mut Graph) {
        let Some(id) = self.subject() else { return };
        match (self, graph.kind(id)) {
            (Self::Add(_, kind), None) => {
                graph.nodes.insert(id, Node::new(kind));
            }
            (_, None) => return,
            // An engine needs a provider's block for as long as it has objects.
            (Self::Remove(_), Some(Kind::Provider)) => return,
            (Self::Remove(_), _) => {
                let gone = graph.within(id);
                graph.nodes.retain(|id, _| !gone.contains(id));
            }
            (Self::Link(_, to, link), _) if !graph.allows(id, to, link) => return,
            (Self::Place(_, Some(module)), _)
                if graph.kind(module) != Some(Kind::Module) || graph.path(module).contains(&id) =>
            {
                return;
            }
            _ => graph.nodes.iter_mut().for_each(|(id, node)| self.change_node(*id, node)),
        }
        graph.drop_impossible_links();
    }

    fn change_node(self, id: Id, node: &mut Node) {
        let is_managed = node.kind == Kind::Managed;
        match self {
            Self::Link(from, to, _) if to == id => drop(node.links.remove(&from)),
            _ if self.subject() != Some(id) => {}
            Self::Link(_, to, link) => drop(node.links.insert(to, link)),
            Self::Unlink(_, to) => drop(node.links.remove(&to)),
            Self::Update(_) if node.kind != Kind::Module => node.updates += 1,
            Self::ForceReplacement(_) if is_managed => node.replacements += 1,
            Self::Repeat(_, repeat) if node.kind.has_instances() => node.repeat = repeat,
            Self::Place(_, parent) if !matches!(node.kind, Kind::Output | Kind::Provider) => node.parent = parent,
            Self::Rename(_) if node.kind.has_instances() => node.renames += 1,
            Self::Retype(_) if is_managed => node.is_retyped = !node.is_retyped,
            Self::CreateBeforeDestroy(_, on) if is_managed => node.create_before_destroy = on,
            Self::Ignore(_, ignored) if is_managed => node.ignored = ignored,
            Self::Conditions(_) if !matches!(node.kind, Kind::Local | Kind::Provider | Kind::Action) => {
                node.has_conditions = true
            }
            _ => {}
        }
    }
}
