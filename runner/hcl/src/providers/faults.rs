//! Reads `fault` and `drift` blocks. A fault has only the keys that its RPC can act on.

use std::collections::BTreeSet;

use tfcorner_model::diagnostic::Phase;
use tfcorner_model::providers::{Declared, Handshake};
use tfcorner_model::suggest;
use tfcorner_proto::value::{Path, Value};
use tfcorner_provider::declared::{Edits, mock};
use tfcorner_provider::fault::{Action, CallFilter, Drift, Effect, Fault};
use tfcorner_provider::schema::Node;
use tfcorner_provider::{Catalog, Deferral, Delivery, Diagnostic, Kind, Protocol, RPCS, Rpc};

use super::types::{entries, fitting_edits, gone, place};
use crate::document::{Attribute, Block, Body};

pub const BLOCKS: [&str; 2] = ["fault", "drift"];

const HANDSHAKE: &str = "Handshake";

pub fn read(declared: &mut Declared, body: &mut Body, in_step: bool) {
    let blocks = body.blocks(&BLOCKS);
    // A declaration that gives no catalog has been reported.
    let Some(Ok(catalog)) = blocks.first().map(|_| declared.declaration.catalog(&mock::Place::default())) else {
        return;
    };
    for block in blocks {
        let is_drift = block.kind() == "drift";
        let Some((label, at)) = block.label(if is_drift { "TYPE" } else { "RPC" }) else { continue };
        let unknown = |what: &str, names: Vec<&str>| {
            block.report(at.problem(format!("unknown {what} `{label}`")).help(suggest::advice(label, names)));
        };
        match (is_drift, Rpc::named(label, Protocol::V6), catalog.get(Kind::Resource, label)) {
            (true, ..) if !in_step => block.report(block.at.problem("a drift happens before one step; move it there")),
            (true, _, Some(it)) => {
                declared.drift.push((block.at.clone(), drift(label, it.schema.root(), &mut block.body())))
            }
            (true, _, None) => unknown("resource", names(&catalog, Some(Kind::Resource))),
            (false, Some(rpc), _) => declared.faults.push((block.at.clone(), fault(rpc, &catalog, &mut block.body()))),
            _ if label == HANDSHAKE => declared.handshakes.push((block.at.clone(), handshake(&mut block.body()))),
            _ => unknown("RPC", [RPCS, &[HANDSHAKE]].concat()),
        }
    }
}

/// The types of a kind, or else the functions.
fn names(catalog: &Catalog, kind: Option<Kind>) -> Vec<&str> {
    match kind {
        Some(kind) => catalog.types.keys().filter(|(of, _)| *of == kind).map(|(_, name)| name.as_str()).collect(),
        None => catalog.functions.keys().map(String::as_str).collect(),
    }
}

fn drift(type_name: &str, root: &Node, body: &mut Body) -> Drift {
    let [object, set] =
        ["object", "set"].map(|key| body.attribute(key).map(|key| fitting_edits(&key, Some(root), false)));
    let deletes = body.get("delete").unwrap_or(false);
    if deletes == set.is_some() {
        body.report(body.at.problem("a drift needs either `set` or `delete = true`"));
    }
    Drift { type_name: type_name.to_owned(), object: object.unwrap_or_default(), set: set.unwrap_or_else(gone) }
}

fn phase(body: &mut Body) -> Option<String> {
    body.attribute("phase")?.choice(&Phase::NAMES.map(|name| (name, name))).map(str::to_owned)
}

fn nth(body: &mut Body) -> BTreeSet<u64> {
    let Some(key) = body.attribute("nth") else { return BTreeSet::new() };
    let positions = key.elements().unwrap_or(vec![key.clone()]);
    let positions: BTreeSet<_> = positions.iter().map(|position| position.get().unwrap_or(1)).collect();
    if positions.first().is_none_or(|first| *first == 0) {
        key.refuse("`nth` is a position, counted from 1, or a list of them");
    }
    positions
}

fn handshake(body: &mut Body) -> Handshake {
    let (line, [die, hang]) = (body.get::<String>("line"), ["die", "hang"].map(|key| body.get(key).unwrap_or(false)));
    if usize::from(line.is_some()) + usize::from(die) + usize::from(hang) != 1 {
        body.report(body.at.problem("this fault needs one of `line`, `die = true` and `hang = true`"));
    }
    Handshake { phase: phase(body), nth: nth(body), line, die }
}

fn fault(rpc: Rpc, catalog: &Catalog, body: &mut Body) -> Fault {
    let is_function = rpc == Rpc::CallFunction;
    let choices: Vec<_> = names(catalog, rpc.kind()).into_iter().map(|name| (name, name)).collect();
    let type_name = key_if(rpc.kind().is_some() || is_function, body, "type").and_then(|key| key.choice(&choices));
    let root = match (rpc.kind(), type_name) {
        (Some(kind), name) => name.and_then(|name| catalog.get(kind, name)).map(|it| it.schema.root().clone()),
        (None, Some(name)) => catalog.functions.get(name).map(|function| Node::of(function.returns.clone())),
        (None, None) => (!is_function).then(|| catalog.provider.schema.root().clone()),
    };
    let actions = [("create", Action::Create), ("update", Action::Update), ("delete", Action::Delete)];
    let changes = matches!(rpc, Rpc::PlanResourceChange | Rpc::ApplyResourceChange);
    let filter = CallFilter {
        type_name: type_name.map(str::to_owned),
        action: key_if(changes, body, "action").and_then(|key| key.choice(&actions)),
        phase: phase(body),
        object: body.attribute("object").map(|key| fitting_edits(&key, root.as_ref(), true)).unwrap_or_default(),
        gone: key_if(rpc == Rpc::ReadResource, body, "gone").and_then(|key| key.get()).unwrap_or(false),
        nth: nth(body),
    };
    Fault { rpc, filter, effect: effect(rpc, root.as_ref(), body) }
}

fn key_if<'a>(applies: bool, body: &mut Body<'a>, name: &'static str) -> Option<Attribute<'a>> {
    if applies { body.attribute(name) } else { None }
}

fn effect(rpc: Rpc, root: Option<&Node>, body: &mut Body) -> Effect {
    use Rpc::*;
    let changes = matches!(rpc, PlanResourceChange | ApplyResourceChange);
    let has_identity = changes || matches!(rpc, ReadResource | ImportResourceState | MoveResourceState);
    let opens = matches!(rpc, ReadDataSource | OpenEphemeralResource);
    let has_value =
        has_identity || opens || matches!(rpc, UpgradeResourceState | GenerateResourceConfig | CallFunction);
    let has_private = has_identity || matches!(rpc, OpenEphemeralResource | RenewEphemeralResource);
    let defers = opens || matches!(rpc, PlanResourceChange | ReadResource | ImportResourceState | PlanAction);
    let reasons = [
        ("resource_config_unknown", Deferral::ResourceConfigUnknown),
        ("provider_config_unknown", Deferral::ProviderConfigUnknown),
        ("absent_prereq", Deferral::AbsentPrerequisite),
    ];

    let whole = key_if(has_value, body, "value").and_then(|key| key.get::<Value>());
    let parts = key_if(has_value, body, "set").map(|key| entries(&key, root)).unwrap_or_default();
    let whole = whole.map(|value| (Path::default(), value));
    let set: Edits = whole.into_iter().chain(parts.into_iter().map(|(path, value, ..)| (path, value))).collect();
    let omit = key_if(has_value, body, "omit").and_then(|key| key.get::<Vec<String>>().and(key.elements()));
    let omit = omit.iter().flatten().filter_map(|key| Some(place(&key.get::<String>()?, key, root)?.0));
    let kinds = if matches!(rpc, CallFunction | StopProvider) { &["error"][..] } else { &["error", "warning"] };
    let blocks = body.blocks(kinds);
    let mut effect = Effect {
        diagnostics: blocks.iter().map(diagnostic).collect(),
        partial: false,
        set,
        omit: omit.collect(),
        raw: key_if(has_value, body, "raw").and_then(|key| raw(&key)),
        identity: key_if(has_identity || rpc == UpgradeResourceIdentity, body, "identity").and_then(|key| key.get()),
        private: key_if(has_private, body, "private").and_then(|key| key.get()),
        requires_replace: key_if(rpc == PlanResourceChange, body, "requires_replace").and_then(|key| key.each_parsed()),
        legacy_type_system: key_if(changes, body, "legacy_type_system").and_then(|key| key.get()),
        defer: key_if(defers, body, "defer").and_then(|key| key.choice(&reasons)),
        delivery: delivery(body),
    };
    let fails = blocks.iter().any(|block| block.kind() == "error");
    let partial = key_if(has_value, body, "partial").filter(|key| key.get() == Some(true));
    if let (Some(key), false) = (&partial, fails) {
        key.refuse("a partial result needs an `error` block");
    }
    effect.partial = fails && (partial.is_some() || !effect.set.is_empty() || !effect.omit.is_empty());
    if effect == Effect::default() {
        body.report(
            body.at.problem("this fault does nothing").help("give it an effect, such as an `error` block or `set`"),
        );
    }
    effect
}

fn raw(key: &Attribute) -> Option<Vec<u8>> {
    let digits: String = key.get::<String>()?.split_whitespace().collect();
    hex::decode(digits).map_err(|error| key.refuse(format!("this must be bytes in hexadecimal: {error}"))).ok()
}

fn diagnostic(block: &Block) -> Diagnostic {
    block.unlabelled();
    let mut body = block.body();
    let summary: String = body.require("summary").and_then(|key| key.get()).unwrap_or_default();
    let detail: String = body.get("detail").unwrap_or_default();
    let new =
        if block.kind() == "error" { Diagnostic::error(summary, detail) } else { Diagnostic::warning(summary, detail) };
    new.at(body.attribute("path").and_then(|key| key.parsed()).unwrap_or_default())
}

fn delivery(body: &mut Body) -> Option<Delivery> {
    let given = [
        body.get("delay").map(Delivery::Delay),
        body.get("refuse").map(Delivery::Refuse),
        (body.get("hang") == Some(true)).then_some(Delivery::Hang),
        (body.get("die") == Some(true)).then_some(Delivery::Die),
    ];
    let mut given = given.into_iter().flatten();
    let first = given.next();
    if given.next().is_some() {
        body.report(body.at.problem("give only one of `delay`, `refuse`, `hang` and `die`"));
    }
    first
}
