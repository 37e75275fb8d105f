//! Reads the types, functions and configuration schema of a `provider` block.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::suggest;
use tfcorner_proto::value::{Path, Type, Value};
use tfcorner_provider::declared::{
    Base, Declaration, DeclaredFunction, DeclaredType, Edits, FunctionResult, Member, Nesting, Upgrade, edit,
};
use tfcorner_provider::schema::{Identity, Node};
use tfcorner_provider::{Kind, Parameter, Provider};

use super::members;
use super::members::update;
use crate::document::{Attribute, Block, Body};

pub const BLOCKS: [&str; 8] = ["resource", "data", "ephemeral", "list", "action", "function", "config", "meta"];

/// `may_add` says whether a type that the provider lacks can be meant as a new one.
pub fn read(shared: &mut Arc<Declaration>, body: &mut Body, may_add: &dyn Fn(Kind, &str) -> bool) {
    let (legacy, config, blocks) = (body.get("legacy_type_system"), body.block("config"), body.blocks(&BLOCKS[..6]));
    let meta = body.block("meta");
    if legacy.is_none() && config.is_none() && meta.is_none() && blocks.is_empty() {
        return;
    }
    let declaration = Arc::make_mut(shared);
    declaration.legacy_type_system = legacy.unwrap_or(declaration.legacy_type_system);
    if let Some(block) = config {
        if declaration.base == Base::Corner {
            block.report(
                block
                    .at
                    .problem("the configuration of `hashicorp/corner` is built in")
                    .help("declare another provider"),
            );
        }
        settings(&mut declaration.config, &block);
    }
    if let Some(block) = meta {
        settings(&mut declaration.meta, &block);
    }
    let built_in = if declaration.base == Base::Corner { Provider::corner().catalog() } else { Arc::default() };
    let mut seen = BTreeSet::new();
    for block in blocks {
        let Some((name, at)) = block.label("NAME") else { continue };
        let kind = Kind::of_block(block.kind());
        let refuse = |message: String, help: &str| block.report(at.problem(message).help(help));
        match kind {
            _ if !seen.insert((kind, name)) => {
                refuse(format!("a second block for `{name}`"), "merge it into the first")
            }
            _ if kind.map_or(built_in.functions.contains_key(name), |kind| built_in.get(kind, name).is_some()) => {
                refuse(
                    format!("`{name}` is built in"),
                    "give yours another name; a `fault` can change what this one does",
                );
            }
            Some(kind) if declaration.get(kind, name).is_none() && !may_add(kind, name) => {
                let names = declaration.types.get(&kind).into_iter().flat_map(BTreeMap::keys).map(String::as_str);
                refuse(format!("the schema file has no {kind} `{name}`"), &suggest::advice(name, names));
            }
            Some(kind) => {
                let declared = declared_type(kind, declaration.get(kind, name).cloned(), &mut block.body());
                declaration.add(kind, name, declared);
            }
            None => {
                let function = function(declaration.functions.remove(name), &block);
                declaration.functions.extend(function.map(|function| (name.to_owned(), function)));
            }
        }
    }
}

/// Reads the schema of a block that belongs to no type.
fn settings(known: &mut Option<Member>, block: &Block) {
    let existed = known.is_some();
    let member = known.get_or_insert_with(|| Member::block(Nesting::Single, BTreeMap::new()));
    members::read(member, &mut block.body(), existed, false);
}

fn declared_type(kind: Kind, known: Option<DeclaredType>, body: &mut Body) -> DeclaredType {
    let existed = known.is_some();
    let mut declared = known.unwrap_or_else(|| DeclaredType::new(BTreeMap::new()));
    members::read(&mut declared.root, body, existed, true);
    declared.root.deprecated = body.get("deprecated").or(declared.root.deprecated);
    if kind == Kind::Resource {
        if body.get("id").unwrap_or(!existed) {
            declared.root.members.entry("id".to_owned()).or_insert_with(Member::id);
        }
        declared.version = version(body, declared.version);
        declared.legacy_type_system = body.get("legacy_type_system").or(declared.legacy_type_system);
        declared.identity = body.block("identity").map(|block| identity(&mut block.body())).or(declared.identity);
        update(body, "accepts_proposed", &mut declared.accepts_proposed);
        update(body, "moves_from", &mut declared.moves_from);
    }
    let root = declared.root.node().ok();
    let DeclaredType { plan, apply, read, import, upgrade, .. } = &mut declared;
    let keys = match kind {
        Kind::Resource => vec![("plan", plan), ("apply", apply), ("read", read), ("import", import)],
        Kind::Data | Kind::Ephemeral => vec![("read", read)],
        Kind::List | Kind::Action => Vec::new(),
    };
    for (name, field) in keys {
        let Some(key) = body.attribute(name) else { continue };
        let may_be_gone = kind == Kind::Resource && ["read", "import"].contains(&name);
        *field = match key.get::<Value>() {
            Some(Value::Null(_)) if may_be_gone => gone(),
            _ => fitting_edits(&key, root.as_ref(), name == "plan"),
        };
    }
    if kind == Kind::Resource
        && let Some(block) = body.block("upgrade")
    {
        *upgrade = read_upgrade(&mut block.body(), root.as_ref());
    }
    declared
}

/// The edit that leaves no object.
pub fn gone() -> Edits {
    vec![(Path::default(), Value::Null(Type::Dynamic))]
}

fn version(body: &mut Body, known: i64) -> i64 {
    body.get::<u64>("version").map_or(known, u64::cast_signed)
}

fn identity(body: &mut Body) -> Identity {
    let attributes: BTreeMap<String, Type> = body.require("attributes").and_then(|key| key.get()).unwrap_or_default();
    let names: Vec<_> = attributes.keys().map(|name| (name.as_str(), name.as_str())).collect();
    let optional = body.attribute("optional").and_then(|key| key.get::<Vec<String>>().and(key.elements()));
    let optional = optional.iter().flatten().filter_map(|name| name.choice(&names)).map(str::to_owned).collect();
    Identity { version: version(body, 0), optional, attributes }
}

fn read_upgrade(body: &mut Body, root: Option<&Node>) -> Upgrade {
    let names: Vec<_> = root
        .and_then(Node::attributes)
        .into_iter()
        .flat_map(BTreeMap::keys)
        .map(|name| (name.as_str(), name))
        .collect();
    let renames = body.attribute("rename").and_then(|key| key.get::<BTreeMap<String, String>>().and(key.entries()));
    let rename = renames.into_iter().flatten().filter_map(|(old, new)| Some((old, new.choice(&names)?.clone())));
    Upgrade {
        rename: rename.collect(),
        set: body.attribute("set").map(|key| fitting_edits(&key, root, false)).unwrap_or_default(),
    }
}

/// A path, which must be one that values of `root` can have, and the node there.
pub fn place(text: &str, key: &Attribute, root: Option<&Node>) -> Option<(Path, Option<Node>)> {
    let path = text.parse::<Path>().map_err(|error| key.report(key.at.problem(error))).ok()?;
    let Some(root) = root else { return Some((path, None)) };
    let reached = (0..=path.0.len()).rev().find_map(|length| Some((length, edit::node_at(root, &path.0[..length])?)));
    let (length, node) = reached?;
    if length == path.0.len() {
        return Some((path, Some(node)));
    }
    let mut problem = key.at.problem(format!("the schema has no place `{path}`"));
    if let Some(members) = node.attributes() {
        let step = Path(vec![path.0[length].clone()]).to_string();
        problem = problem.help(match node.ty().element() {
            Some(_) => "name an element of it, as in `rule[0].port`".to_owned(),
            None => suggest::advice(&step, members.keys().map(String::as_str)),
        });
    }
    key.report(problem);
    None
}

/// The entries of `{ "path" = value }`, with the node at each path.
pub fn entries<'a>(key: &Attribute<'a>, root: Option<&Node>) -> Vec<(Path, Value, Option<Node>, Attribute<'a>)> {
    let entries = key.get::<BTreeMap<String, Value>>().and(key.entries()).unwrap_or_default();
    let read = entries.into_iter().filter_map(|(text, entry)| {
        let (path, node) = place(&text, &entry, root)?;
        Some((path, entry.get()?, node, entry))
    });
    read.collect()
}

/// Values that keep to the schema.
pub fn fitting_edits(key: &Attribute, root: Option<&Node>, may_be_unknown: bool) -> Edits {
    let checked = entries(key, root).into_iter().map(|(path, value, node, entry)| {
        if let Some(Err(error)) = node.map(|node| edit::fitted(&node, &value)) {
            entry.refuse(format!("this does not fit the type of `{path}`: {error}"));
        } else if !may_be_unknown && !value.is_wholly_known() {
            entry.refuse("this must be known; only a `fault` can leave an unknown here");
        }
        (path, value)
    });
    checked.collect()
}

fn function(known: Option<DeclaredFunction>, block: &Block) -> Option<DeclaredFunction> {
    let mut body = block.body();
    let new = DeclaredFunction {
        parameters: Vec::new(),
        variadic: None,
        returns: Type::String,
        result: FunctionResult::Invented,
    };
    let mut function = known.unwrap_or(new);
    let parameters = body.blocks(&["parameter", "variadic"]);
    if !parameters.is_empty() {
        (function.parameters, function.variadic) = (Vec::new(), None);
    }
    for block in parameters {
        let mut body = block.body();
        let mut parameter = Parameter::new(block.label("NAME").map_or("", |(name, _)| name), Type::String);
        update(&mut body, "type", &mut parameter.ty);
        update(&mut body, "allow_null", &mut parameter.allow_null);
        update(&mut body, "allow_unknown", &mut parameter.allow_unknown);
        match block.kind() {
            _ if function.variadic.is_some() => block.report(block.at.problem("nothing comes after `variadic`")),
            "variadic" => function.variadic = Some(parameter),
            _ => function.parameters.push(parameter),
        }
    }
    update(&mut body, "returns", &mut function.returns);
    match (body.attribute("result"), body.attribute("echo")) {
        (Some(_), Some(echo)) => echo.refuse("give `result` or `echo`, not both"),
        (Some(key), None) => {
            let fitted = edit::fitted(&Node::of(function.returns.clone()), &key.get()?);
            let fitted = fitted.map_err(|error| key.refuse(format!("this does not fit `returns`: {error}")));
            function.result = FunctionResult::Fixed(fitted.ok()?);
        }
        (None, Some(key)) => {
            let names: Vec<_> = function.parameters.iter().enumerate().map(|(at, it)| (it.name.as_str(), at)).collect();
            function.result = FunctionResult::Argument(key.choice(&names)?);
        }
        (None, None) => {}
    }
    Some(function)
}
