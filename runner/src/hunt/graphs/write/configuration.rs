//! The configuration files of one step of one graph.

use std::collections::BTreeMap;

use tfcorner_hcl::write::quoted;

use super::names::{Names, REPLACING};
use super::refactoring;
use super::references::References;
use super::text::Block;
use crate::hunt::graphs::model::{Graph, Id, Ignored, Kind, Repeat, Step, Via};

/// The text of each file, by its path.
pub type Files = BTreeMap<String, String>;

/// A file for the root module, and a directory for each other.
pub fn configuration(step: &Step, names: &Names) -> Files {
    let graph = &step.graph;
    let mut references = References::new(graph, names);
    let (calls, others): (Vec<Id>, Vec<Id>) = graph.nodes.keys().partition(|id| graph[**id].kind == Kind::Module);
    // What a call passes in is known only once every reference has been spelt.
    let ids = others.iter().chain(&calls);
    let blocks: BTreeMap<_, _> = ids.map(|id| (*id, block(&mut references, *id))).collect();

    let mut modules: BTreeMap<Option<Id>, Vec<Block>> = calls.iter().map(|id| (Some(*id), Vec::new())).collect();
    modules.insert(None, Vec::new());
    let variables = references.variables.keys().map(|(id, name)| {
        let validation = graph[*id].has_conditions.then(|| condition("validation", &format!("var.{name}")));
        (Some(*id), Block::new(format!("variable \"{name}\"")).blocks(validation))
    });
    let outputs = references
        .outputs
        .iter()
        .map(|((id, name), value)| (Some(*id), output(name, value, graph[*id].has_conditions)));
    let blocks = blocks.into_iter().map(|(id, block)| (graph[id].parent, block));
    for (module, block) in variables.chain(blocks).chain(refactoring::blocks(step, names)).chain(outputs) {
        modules.entry(module).or_default().push(block);
    }
    let path = |module: Option<Id>| module.map_or(names.of("main.tf"), |id| format!("{}/main.tf", names.of(id)));
    modules.into_iter().map(|(module, blocks)| (path(module), Block::file(&blocks))).collect()
}

fn block(references: &mut References, id: Id) -> Block {
    let (node, names) = (&references.graph[id], references.names);
    let (label, input) = (names.label(references.graph, id), references.string(id, Via::Input, node.updates));
    let value = input.clone().unwrap_or(quoted("v0"));
    let header = |word: &str| Block::new(format!("{word} \"{}\" \"{label}\"", names.type_name(node)));
    match node.kind {
        Kind::Managed => resource(references, id, header("resource"), input),
        Kind::Data => resource(references, id, header("data"), Some(value)),
        Kind::Ephemeral => resource(references, id, header("ephemeral"), Some(value)),
        Kind::Module => module(references, id, Block::new(format!("module \"{label}\""))),
        Kind::Local => Block::new("locals").key(&label, value),
        Kind::Output => output(&label, &value, node.has_conditions),
        Kind::Provider => Block::new("provider \"box\"").key("alias", quoted(&label)).optional("input", input),
        Kind::Action => header("action").blocks([Block::new("config").key("input", value)]),
        Kind::Check if node.has_conditions => {
            let assertion = condition("assert", &format!("data.{}.{label}.id", names.type_name(node)));
            Block::new(format!("check \"{label}\"")).blocks([header("data").key("input", value), assertion])
        }
        Kind::Check => Block::new(format!("check \"{label}\"")).blocks([condition("assert", &value)]),
    }
}

fn output(name: &str, value: &str, has_condition: bool) -> Block {
    let precondition = has_condition.then(|| condition("precondition", value));
    Block::new(format!("output \"{name}\"")).key("value", value).blocks(precondition)
}

/// A condition that reads `value`, and always holds.
fn condition(header: &str, value: &str) -> Block {
    // An engine refuses a condition that refers to nothing.
    let value = if value.contains('.') { value } else { "path.module" };
    Block::new(header).key("condition", format!("{value} != \"never\"")).key("error_message", quoted("Never shown."))
}

/// The `lifecycle` block, as far as resources and module calls share it.
fn lifecycle(graph: &Graph, id: Id) -> Block {
    match graph.repeat(id) {
        Repeat::Enabled(enabled) => Block::new("lifecycle").key("enabled", enabled),
        Repeat::Single | Repeat::Count(_) | Repeat::Each { .. } => Block::new("lifecycle"),
    }
}

fn action_triggers(references: &References, id: Id) -> Vec<Block> {
    let triggers = [(Via::Before, "before"), (Via::After, "after")].into_iter().flat_map(|(via, when)| {
        references.graph[id].links_via(via).map(move |(to, _)| {
            let trigger = Block::new("action_trigger").key("events", format!("[{when}_create, {when}_update]"));
            trigger.list("actions", [references.sibling(to)])
        })
    });
    triggers.collect()
}

fn resource(references: &mut References, id: Id, header: Block, input: Option<String>) -> Block {
    let (graph, names) = (references.graph, references.names);
    let node = &graph[id];
    let ignored = match node.ignored {
        Ignored::Nothing => None,
        Ignored::Input => Some("[input]".to_owned()),
        Ignored::Replacing => Some(format!("[{REPLACING}]")),
        Ignored::All => Some("all".to_owned()),
    };
    let lifecycle = lifecycle(graph, id)
        .optional("create_before_destroy", node.create_before_destroy.then_some(true))
        .optional("ignore_changes", ignored)
        .list("replace_triggered_by", node.links_via(Via::Trigger).map(|(to, _)| references.trigger(id, to)))
        .blocks(node.links_via(Via::Precondition).map(|(to, _)| condition("precondition", &references.value(id, to))))
        .blocks(node.has_conditions.then(|| condition("postcondition", "self.id")))
        .blocks(action_triggers(references, id));
    let has_name = node.kind == Kind::Managed && !names.is_built_in;
    (references.repeated(header, id))
        .optional("provider", node.links_via(Via::Provider).next().map(|(to, _)| references.sibling(to)))
        .optional("name", has_name.then(|| quoted(&names.of(id))))
        .optional("input", input)
        .optional(REPLACING, references.string(id, Via::Replacing, node.replacements))
        .list("depends_on", node.links_via(Via::DependsOn).map(|(to, _)| references.sibling(to)))
        .filled(lifecycle)
}

fn module(references: &References, id: Id, header: Block) -> Block {
    let node = &references.graph[id];
    let source = format!("{}/{}", if node.parent.is_some() { ".." } else { "." }, references.names.of(id));
    let provider =
        node.links_via(Via::Provider).next().map(|(to, _)| format!("{{ box = {} }}", references.sibling(to)));
    let mut block = references.repeated(header.key("source", quoted(&source)), id).optional("providers", provider);
    for ((_, name), expression) in references.variables.iter().filter(|((module, _), _)| *module == id) {
        block = block.key(name, expression);
    }
    block
        .list("depends_on", node.links_via(Via::DependsOn).map(|(to, _)| references.sibling(to)))
        .filled(lifecycle(references.graph, id))
}
