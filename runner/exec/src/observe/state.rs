//! Reads a state file directly, which saves a launch.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;
use tfcorner_model::address;
use tfcorner_model::observation::{Action, Change, Condition, Instance, Plan, State};
use tfcorner_proto::value::{Marked, Path, Step, Type, Value, json};
use tfcorner_provider::Kind;

use super::schemas::{Schemas, mark};

#[derive(Deserialize)]
struct File {
    version: u64,
    #[serde(default)]
    outputs: BTreeMap<String, Output>,
    #[serde(default)]
    resources: Vec<Resource>,
    check_results: Option<Vec<Results>>,
}

/// An output, as both the state file and `show -json` write it.
#[derive(Deserialize)]
pub(super) struct Output {
    #[serde(default)]
    value: Json,
    #[serde(rename = "type")]
    ty: Json,
    #[serde(default)]
    sensitive: bool,
}

#[derive(Deserialize)]
struct Resource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    /// OpenTofu puts it on each instance when they differ.
    provider: Option<String>,
    instances: Vec<Object>,
}

#[derive(Deserialize)]
struct Object {
    index_key: Option<Json>,
    status: Option<String>,
    deposed: Option<String>,
    provider: Option<String>,
    #[serde(default)]
    attributes: Json,
    sensitive_attributes: Option<Vec<Vec<PathStep>>>,
    #[serde(default)]
    identity: Json,
}

#[derive(Deserialize)]
struct PathStep {
    /// An attribute's name, or a key as `{"value": ..., "type": ...}`.
    value: Json,
}

#[derive(Deserialize)]
struct Results {
    objects: Option<Vec<Outcome>>,
}

#[derive(Deserialize)]
struct Outcome {
    object_addr: String,
    status: String,
    failure_messages: Option<Vec<String>>,
}

/// `None` if the file is encrypted or of another format. An object whose schema is not at hand, or is no longer the
/// one that it was stored with, is read as plain JSON.
pub fn read(bytes: &[u8], schemas: &dyn Schemas) -> Option<State> {
    let file = json::parse::<File>(bytes).ok().filter(|file| file.version == 4)?;
    let mut state = State { outputs: outputs(file.outputs)?, ..State::default() };
    for resource in file.resources {
        let (kind, mode) = match resource.mode.as_str() {
            "managed" => (Kind::Resource, ""),
            "data" => (Kind::Data, "data."),
            "ephemeral" => continue,
            _ => return None,
        };
        let module = resource.module.map_or(String::new(), |module| module + ".");
        for object in resource.instances {
            let provider = object.provider.as_ref().or(resource.provider.as_ref())?;
            let schema = schemas.of_stored(provider, kind, &resource.type_name);
            let typed = schema.as_ref().and_then(|schema| exactly(&object.attributes, schema.ty()));
            let approximate = typed.is_none();
            let value = typed.or_else(|| json::untyped(&object.attributes).ok())?;
            let mut value = mark(schema.as_deref(), value);
            for path in object.sensitive_attributes.iter().flatten() {
                value.sensitive.insert(Path(
                    path.iter().map_while(|step| self::step(step.value.get("value").unwrap_or(&step.value))).collect(),
                ));
            }
            let key = match &object.index_key {
                Some(key) => format!("[{}]", json::untyped(key).ok()?),
                None => String::new(),
            };
            let address = format!("{module}{mode}{}.{}{key}", resource.type_name, resource.name);
            let identity = json::untyped(&object.identity).ok()?.into();
            let instance =
                Instance { value, identity, tainted: object.status.as_deref() == Some("tainted"), approximate };
            address::insert(&mut state.resources, &address, object.deposed.is_some(), instance);
        }
    }
    for outcome in file.check_results.into_iter().flatten().flat_map(|results| results.objects).flatten() {
        let condition = Condition { status: outcome.status, messages: outcome.failure_messages.unwrap_or_default() };
        state.conditions.insert(outcome.object_addr, condition);
    }
    Some(state)
}

/// Decodes only if the stored attributes are just those of the schema. Filling in nulls would let a check pass on an
/// attribute that the state does not have.
fn exactly(attributes: &Json, ty: &Type) -> Option<Value> {
    let value = json::from_tree(attributes, ty).ok()?;
    let (stored, decoded) = (attributes.as_object()?, value.entries()?);
    (stored.len() == decoded.len() && stored.keys().all(|name| decoded.contains_key(name))).then_some(value)
}

pub(super) fn outputs(stored: BTreeMap<String, Output>) -> Option<BTreeMap<String, Marked>> {
    let decode = |output: Output| {
        let value = json::from_tree(&output.value, &Type::from_tree(&output.ty).ok()?).ok()?;
        Some(Marked { value, sensitive: output.sensitive.then(Path::default).into_iter().collect() })
    };
    stored.into_iter().map(|(name, output)| Some((name, decode(output)?))).collect()
}

/// A step of a path, written as a JSON string or number.
pub(super) fn step(key: &Json) -> Option<Step> {
    match key {
        Json::String(name) => Some(Step::Attribute(name.clone())),
        _ => Some(Step::Index(key.as_u64()?.try_into().ok()?)),
    }
}

/// A data source that was read while planning has no entry among the changes. Gives it one, as a no-op.
pub(super) fn add_data_sources(plan: &mut Plan, prior: State) {
    for (address, Instance { value, approximate, .. }) in prior.resources {
        if address::type_of(&address).is_some_and(|(kind, _)| kind == Kind::Data) {
            plan.resources
                .entry(address)
                .or_insert_with(|| Change { approximate, ..Change::new(Action::NoOp, value.clone(), value) });
        }
    }
}
