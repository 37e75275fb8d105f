//! Reads `show -json`, for a plan or state whose file cannot be read with certainty.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value as Json;
use tfcorner_model::address;
use tfcorner_model::observation::{Action, Change, Condition, Instance, Plan, State};
use tfcorner_proto::value::{Marked, Path, Step, Type, Value, json};

use super::state::{self, Output};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shown {
    format_version: String,
    values: Values,
    prior_state: Option<Box<Shown>>,
    resource_changes: Vec<ResourceChange>,
    resource_drift: Vec<ResourceChange>,
    output_changes: BTreeMap<String, Difference>,
    action_invocations: Vec<serde::de::IgnoredAny>,
    checks: Vec<Results>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Values {
    outputs: BTreeMap<String, Output>,
    root_module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    resources: Vec<Resource>,
    child_modules: Vec<Module>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resource {
    address: String,
    values: Json,
    sensitive_values: Json,
    identity: Json,
    tainted: bool,
    deposed_key: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceChange {
    address: String,
    previous_address: Option<String>,
    mode: String,
    deposed: Option<String>,
    action_reason: Option<String>,
    change: Difference,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Difference {
    actions: Vec<String>,
    before: Json,
    after: Json,
    after_unknown: Json,
    before_sensitive: Json,
    after_sensitive: Json,
    replace_paths: Vec<Vec<Json>>,
    importing: Option<Json>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Results {
    instances: Vec<Outcome>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    address: BTreeMap<String, Json>,
    status: String,
    problems: Vec<BTreeMap<String, Json>>,
}

pub fn plan(text: &str) -> Result<Plan, String> {
    let shown = parse(text)?;
    let outputs = shown.output_changes.iter().map(|(name, difference)| Ok((name.clone(), change(difference)?)));
    let mut plan = Plan {
        resources: resources(&shown.resource_changes)?,
        drift: resources(&shown.resource_drift)?,
        outputs: outputs.collect::<Result<_, String>>()?,
        conditions: conditions(&shown.checks),
        invocations: shown.action_invocations.len(),
        approximate: true,
        ..Plan::default()
    };
    if let Some(prior) = shown.prior_state {
        state::add_data_sources(&mut plan, stored(*prior)?);
    }
    Ok(plan)
}

pub fn state(text: &str) -> Result<State, String> {
    stored(parse(text)?)
}

fn parse(text: &str) -> Result<Shown, String> {
    let shown: Shown = json::parse(text.as_bytes()).map_err(|error| error.to_string())?;
    if !shown.format_version.starts_with("1.") {
        return Err(format!("its format is `{}`, not 1.x", shown.format_version));
    }
    Ok(shown)
}

fn stored(shown: Shown) -> Result<State, String> {
    let outputs = state::outputs(shown.values.outputs).ok_or("an output does not have its type")?;
    let mut state = State { outputs, conditions: conditions(&shown.checks), ..State::default() };
    let mut modules = vec![shown.values.root_module];
    while let Some(module) = modules.pop() {
        for resource in module.resources {
            let value = marked(&resource.values, &Json::Null, &resource.sensitive_values)?;
            let identity = marked(&resource.identity, &Json::Null, &Json::Null)?;
            let instance = Instance { value, identity, tainted: resource.tainted, approximate: true };
            address::insert(&mut state.resources, &resource.address, resource.deposed_key.is_some(), instance);
        }
        modules.extend(module.child_modules);
    }
    Ok(state)
}

fn resources(shown: &[ResourceChange]) -> Result<BTreeMap<String, Change>, String> {
    let mut changes = BTreeMap::new();
    for resource in shown.iter().filter(|resource| resource.mode != "ephemeral") {
        let moved_from = resource.previous_address.clone().filter(|from| *from != resource.address);
        let change = Change { reason: resource.action_reason.clone(), moved_from, ..change(&resource.change)? };
        address::insert(&mut changes, &resource.address, resource.deposed.is_some(), change);
    }
    Ok(changes)
}

fn change(shown: &Difference) -> Result<Change, String> {
    let name = shown.actions.join("-then-");
    let action = Action::ALL
        .into_iter()
        .find(|action| action.name() == name)
        .ok_or(format!("it has the new action `{name}`"))?;
    let before = marked(&shown.before, &Json::Null, &shown.before_sensitive)?;
    let after = marked(&shown.after, &shown.after_unknown, &shown.after_sensitive)?;
    Ok(Change {
        replace_paths: shown
            .replace_paths
            .iter()
            .map(|path| Path(path.iter().map_while(state::step).collect()))
            .collect(),
        importing: shown.importing.is_some(),
        approximate: true,
        ..Change::new(action, before, after)
    })
}

/// Joins a value with its masks. An unknown is null in a list and missing from an object.
fn marked(known: &Json, unknown: &Json, sensitive: &Json) -> Result<Marked, String> {
    let mut value = json::untyped(known).map_err(|error| error.to_string())?;
    for path in flagged(unknown) {
        let unknown = Value::unknown(Type::Dynamic);
        if let Some(place) = value.at_mut(&path) {
            *place = unknown;
        } else if let Some((Step::Attribute(name), parent)) = path.0.split_last()
            && let Some(Value::Object(attributes)) = value.at_mut(&Path(parent.to_vec()))
        {
            attributes.insert(name.clone(), unknown);
        } else {
            return Err(format!("it marks `{path}` as unknown, but has no such value"));
        }
    }
    Ok(Marked { value, sensitive: flagged(sensitive) })
}

/// The paths at which a mask is `true`.
fn flagged(mask: &Json) -> BTreeSet<Path> {
    let (mut found, mut open) = (BTreeSet::new(), vec![(Path::default(), mask)]);
    while let Some((path, mask)) = open.pop() {
        match mask {
            Json::Bool(true) => drop(found.insert(path)),
            Json::Array(all) => {
                open.extend(all.iter().enumerate().map(|(i, inner)| (path.child(Step::Index(i)), inner)))
            }
            Json::Object(all) => {
                open.extend(all.iter().map(|(key, inner)| (path.child(Step::Attribute(key.clone())), inner)))
            }
            _ => {}
        }
    }
    found
}

fn conditions(shown: &[Results]) -> BTreeMap<String, Condition> {
    let text = |object: &BTreeMap<String, Json>, key| Some(object.get(key)?.as_str()?.to_owned());
    let condition = |outcome: &Outcome| {
        let messages = outcome.problems.iter().filter_map(|problem| text(problem, "message")).collect();
        Some((text(&outcome.address, "to_display")?, Condition { status: outcome.status.clone(), messages }))
    };
    shown.iter().flat_map(|results| &results.instances).filter_map(condition).collect()
}
