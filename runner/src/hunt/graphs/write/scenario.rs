//! The blocks of `scenario.hcl` that declare the provider and run a step.

use tfcorner_hcl::write::quoted;
use tfcorner_model::address::Address;
use tfcorner_model::scenario::Mode;

use super::names::{Names, REPLACING, TYPES};
use super::text::Block;
use crate::hunt::graphs::model::{Drift, Edit, Failure, Kind, Step};

/// The summary of the error that the provider is told to give.
pub const PLANTED: &str = "Planted failure";

const PROVIDER: &str = "provider \"hashicorp/box\"";

/// One graph's part in a launch.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub step: &'a Step,
    pub names: &'a Names,
}

/// Declares the types that these steps need, if they need any.
pub fn providers<'a>(steps: impl IntoIterator<Item = &'a Step>, is_built_in: bool) -> Option<Block> {
    let nodes: Vec<_> = steps.into_iter().flat_map(|step| step.graph.nodes.values()).collect();
    let has = |kind| nodes.iter().any(|node| node.kind == kind);
    let retypes = nodes.iter().any(|node| node.is_retyped);
    let attribute = |name: &str| Block::new(format!("attribute \"{name}\""));
    let header = |word: &str, name: &str| Block::new(format!("{word} \"{name}\""));
    let read = |word: &str| {
        let id = attribute("id").key("computed", true).key("applied", quoted("read"));
        header(word, TYPES[0]).blocks([id, attribute("input")])
    };
    let managed = |name, other| {
        header("resource", name).list("moves_from", retypes.then(|| quoted(other))).blocks([
            attribute("name"),
            attribute("input").key("default", quoted("v0")),
            attribute(REPLACING).key("requires_replace", true),
        ])
    };
    let checks_data = nodes.iter().any(|node| node.kind == Kind::Check && node.has_conditions);
    let all = [
        (has(Kind::Provider), Block::new("config").blocks([attribute("input")])),
        (has(Kind::Managed) && !is_built_in, managed(TYPES[0], TYPES[1])),
        (retypes, managed(TYPES[1], TYPES[0])),
        (has(Kind::Data) || checks_data, read("data")),
        (has(Kind::Ephemeral), read("ephemeral")),
        (has(Kind::Action), header("action", TYPES[0]).blocks([attribute("input")])),
    ];
    let needed: Vec<_> = all.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, block)| block).collect();
    (!needed.is_empty()).then(|| Block::new(PROVIDER).blocks(needed))
}

/// An `apply` step for graphs that have one operation. `config` is its directory, if that changes.
pub fn apply_block(name: &str, config: Option<&str>, parts: &[Part], settles: bool) -> Block {
    let operation = parts[0].step.operation();
    let mode = match operation.mode {
        Mode::Normal => None,
        Mode::Destroy => Some("destroy"),
        Mode::RefreshOnly => Some("refresh-only"),
    };
    let all =
        |of: fn(Part) -> Vec<Address>| parts.iter().flat_map(move |part| of(*part)).map(|it| quoted(&it.to_string()));
    Block::new(format!("apply \"{name}\""))
        .optional("config", config.map(quoted))
        .optional("mode", mode.map(quoted))
        .optional("refresh", operation.skips_refresh.then_some(false))
        .list("target", all(targets))
        .list("replace", all(replaced))
        .optional("settles", (!settles).then_some(false))
        .filled(Block::new(PROVIDER).blocks(parts.iter().flat_map(|part| mishaps(*part))))
}

/// The addresses for `-target`.
pub fn targets(Part { step, names }: Part) -> Vec<Address> {
    let targets = step.events.iter().filter_map(|event| {
        let Edit::Target { id, instance } = *event else { return None };
        let graph = step.graph_with(id);
        match names.first_instance(graph, &graph.path(id)) {
            Some(first) if instance => Some(first),
            _ => Some(names.address(graph, id)),
        }
    });
    targets.collect()
}

/// The addresses for `-replace`.
pub fn replaced(Part { step, names }: Part) -> Vec<Address> {
    let replaced = step.events.iter().filter_map(|event| match event {
        Edit::Replace(id) => names.first_instance(&step.graph, &step.graph.path(*id)),
        _ => None,
    });
    replaced.collect()
}

/// The `fault` and `drift` blocks.
fn mishaps(Part { step, names }: Part) -> impl Iterator<Item = Block> {
    let object = |id| format!("{{ name = {} }}", quoted(&names.of(id)));
    step.events.iter().filter_map(move |event| match *event {
        Edit::Fail(id, failure) => {
            let action = match failure {
                Failure::Create | Failure::PartialCreate => "create",
                Failure::Update => "update",
                Failure::Delete => "delete",
            };
            let block = (Block::new("fault \"ApplyResourceChange\"").key("action", quoted(action)))
                .key("object", object(id))
                .optional("partial", (failure == Failure::PartialCreate).then_some(true));
            Some(block.blocks([Block::new("error").key("summary", quoted(PLANTED))]))
        }
        Edit::Drift(id, drift) => {
            let block = Block::new(format!("drift \"{}\"", names.type_name(&step.graph_with(id)[id])))
                .key("object", object(id));
            Some(match drift {
                Drift::Changed => block.key("set", "{ input = \"drifted\" }"),
                Drift::Gone => block.key("delete", true),
            })
        }
        _ => None,
    })
}
