//! The `moved`, `removed` and `import` blocks of a step.

use tfcorner_hcl::write::quoted;
use tfcorner_model::address::Address;

use super::names::Names;
use super::text::Block;
use crate::hunt::graphs::model::{Edit, Graph, Id, Step};

/// A `moved` block.
pub struct Move {
    /// The module that it is written in, from which both addresses start.
    pub module: Option<Id>,
    pub from: Address,
    pub to: Address,
}

/// Each block, with the module that it is written in.
pub fn blocks(step: &Step, names: &Names) -> Vec<(Option<Id>, Block)> {
    let moved = |it: Move| (it.module, Block::new("moved").key("from", it.from).key("to", it.to));
    let others = step.events.iter().filter_map(|event| match *event {
        Edit::Removed { id, destroy, beside } => {
            let module = step.previous[id].parent.filter(|module| beside && keeps_address(step, *module));
            let from = if module.is_some() { vec![id] } else { step.previous.path(id) };
            let block = Block::new("removed").key("from", names.keyed(&step.previous, &from, &[]));
            Some((module, block.blocks([Block::new("lifecycle").key("destroy", destroy)])))
        }
        Edit::Import(id) => {
            let to = names.first_instance(&step.graph, &step.graph.path(id))?;
            Some((None, Block::new("import").key("to", to).key("id", quoted(&names.of(format!("found_{id}"))))))
        }
        _ => None,
    });
    moves(step, names).into_iter().map(moved).chain(others).collect()
}

/// The addresses that `removed` blocks say to forget.
pub fn removals(step: &Step, names: &Names) -> Vec<Address> {
    let forgotten = step.events.iter().filter_map(|event| match event {
        Edit::Removed { id, destroy: false, .. } => Some(names.address(&step.previous, *id)),
        _ => None,
    });
    forgotten.collect()
}

/// The moves of a step.
pub fn moves(step: &Step, names: &Names) -> Vec<Move> {
    let moved = step.events.iter().filter_map(|event| match event {
        Edit::Moved(id) => move_of(step, names, *id),
        _ => None,
    });
    moved.collect()
}

fn keeps_address(step: &Step, id: Id) -> bool {
    let (Some(old), Some(new)) = (step.previous.nodes.get(&id), step.graph.nodes.get(&id)) else { return false };
    (old.kind, old.renames, old.parent) == (new.kind, new.renames, new.parent)
        && old.parent.is_none_or(|parent| keeps_address(step, parent))
}

/// Moves the whole block if its first key stays, and else its first instance.
fn move_of(step: &Step, names: &Names, id: Id) -> Option<Move> {
    let Step { previous, graph, .. } = step;
    let (old_path, new_path) = (previous.path(id), graph.path(id));
    let shared = old_path.iter().zip(&new_path).take_while(|(old, new)| old == new && **old != id).count();
    let keeps_key = previous.repeat(id).first().is_none_or(|key| graph.repeat(id).keys().contains(&key));
    let address = |graph: &Graph, path: &[Id]| {
        let keyed = if keeps_key { &path[..path.len() - 1] } else { path };
        let keys: Option<Vec<_>> = keyed.iter().map(|id| graph.repeat(*id).first()).collect();
        Some(names.keyed(graph, path, &keys?))
    };
    let (from, to) = (address(previous, &old_path[shared..])?, address(graph, &new_path[shared..])?);
    (from != to).then(|| Move { module: old_path[..shared].last().copied(), from, to })
}
