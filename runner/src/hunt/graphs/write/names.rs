//! What the blocks of a graph are called, and their addresses.

use tfcorner_model::address::{Address, Call, CallKind, InstanceKey, Resource};
use tfcorner_model::diagnostic::Diagnostic;

use crate::hunt::graphs::model::{Graph, Id, Kind, Node};

/// The argument that forces replacement. It and `input` are named as in `terraform_data`, so that either type will do.
pub const REPLACING: &str = "triggers_replace";

/// Our provider's types. Only managed resources have the second.
pub const TYPES: [&str; 2] = ["box_crate", "box_chest"];

/// The names of one graph.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// What every name begins with, so that graphs can share a configuration.
    prefix: String,
    /// Whether managed resources are `terraform_data`, which needs no provider of ours.
    pub is_built_in: bool,
}

impl Names {
    /// For the graph at this position in a batch.
    pub fn in_batch(position: usize) -> Self {
        Self { prefix: format!("g{position}_"), is_built_in: false }
    }

    /// For a graph that has a configuration to itself.
    pub fn alone(is_built_in: bool) -> Self {
        Self { prefix: String::new(), is_built_in }
    }

    /// Whether a text names anything of this graph.
    pub fn occur_in(&self, text: &str) -> bool {
        text.contains(&self.prefix)
    }

    /// Whether a diagnostic does.
    pub fn occur_in_diagnostic(&self, diagnostic: &Diagnostic) -> bool {
        let Diagnostic { summary, detail, address, file, .. } = diagnostic;
        [summary, detail].into_iter().chain(address).chain(file).any(|text| self.occur_in(text))
    }

    /// A name of this graph.
    pub fn of(&self, name: impl std::fmt::Display) -> String {
        format!("{}{name}", self.prefix)
    }

    /// The last label of a block.
    pub fn label(&self, graph: &Graph, id: Id) -> String {
        match graph[id].renames {
            0 => self.of(id),
            renames => self.of(format!("{id}{}", renames + 1)),
        }
    }

    /// The type of a resource.
    pub fn type_name(&self, node: &Node) -> &'static str {
        if self.is_built_in && node.kind == Kind::Managed {
            "terraform_data"
        } else {
            TYPES[usize::from(node.is_retyped)]
        }
    }

    /// The address at the end of `path`, with these keys for its parts. Parts past the last key have none.
    pub fn keyed(&self, graph: &Graph, path: &[Id], keys: &[Option<InstanceKey>]) -> Address {
        let mut address = Address::default();
        for (depth, id) in path.iter().enumerate() {
            let (name, key) = (self.label(graph, *id), keys.get(depth).cloned().flatten());
            let kind = match graph[*id].kind {
                Kind::Module => {
                    address.calls.push(Call { kind: CallKind::Module, name, key });
                    continue;
                }
                Kind::Data => tfcorner_provider::Kind::Data,
                Kind::Action => tfcorner_provider::Kind::Action,
                Kind::Ephemeral => tfcorner_provider::Kind::Ephemeral,
                _ => tfcorner_provider::Kind::Resource,
            };
            address.resource = Some(Resource { kind, type_name: self.type_name(&graph[*id]).into(), name, key });
        }
        address
    }

    /// The address of a resource or module call, with no keys.
    pub fn address(&self, graph: &Graph, id: Id) -> Address {
        self.keyed(graph, &graph.path(id), &[])
    }

    /// The address of the first instance at the end of `path`, if there is one.
    pub fn first_instance(&self, graph: &Graph, path: &[Id]) -> Option<Address> {
        let keys: Option<Vec<_>> = path.iter().map(|id| graph.repeat(*id).first()).collect();
        Some(self.keyed(graph, path, &keys?))
    }
}
