//! Reads the state that a scenario starts from.

use std::path::Path;

use serde_json::Value as Json;
use tfcorner_model::address::{Address, InstanceKey, Resource};
use tfcorner_model::providers::ProviderAddress;
use tfcorner_model::scenario::{Scenario, StartingState};
use tfcorner_proto::value::json;
use tfcorner_provider::Kind;

use crate::disk;

/// The state file at `name` in the scenario's directory, or why it cannot be used.
pub(super) fn read(dir: &Path, name: &str) -> Result<StartingState, String> {
    let path = dir.join(name);
    if !disk::is_inside(&path, dir).map_err(|error| error.to_string())? {
        return Err("it is outside the scenario's directory".to_owned());
    }
    let text = disk::read_text(&path).map_err(|error| error.to_string())?;
    let state: Json = json::parse(text.as_bytes()).map_err(|error| error.to_string())?;
    if state.get("version").or(state.get("encrypted_data")).is_none() {
        return Err("it has no `version`; give a state file, not the output of `show`".to_owned());
    }
    let resources = || state["resources"].as_array().into_iter().flatten();
    let addresses =
        resources().flat_map(|it| it["instances"].as_array().into_iter().flatten().map(|one| address(it, one)));
    let providers = resources().filter_map(|it| ProviderAddress::of_configuration(it["provider"].as_str()?));
    Ok(StartingState {
        resources: if state["version"] == 4 { addresses.collect() } else { None },
        outputs: state["outputs"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect(),
        providers: providers.collect(),
        text,
    })
}

fn address(resource: &Json, instance: &Json) -> Option<Address> {
    let calls = resource["module"].as_str().map_or(Ok(Address::default()), str::parse).ok()?.calls;
    let key = match &instance["index_key"] {
        Json::String(name) => Some(InstanceKey::Name(name.clone())),
        index => index.as_u64().and_then(|index| index.try_into().ok()).map(InstanceKey::Index),
    };
    let kind = if resource["mode"] == "data" { Kind::Data } else { Kind::Resource };
    let (type_name, name) = (resource["type"].as_str()?.to_owned(), resource["name"].as_str()?.to_owned());
    Some(Address { calls, resource: Some(Resource { kind, type_name, name, key }), deposed: None })
}

/// A tfcoremock directory that has been applied holds a state and object files, and neither makes sense alone. A state
/// with any other provider's objects may be the user's real one.
pub(super) fn of_tfcoremock(scenario: &Scenario) -> Option<StartingState> {
    const NAME: &str = "terraform.tfstate";
    let belongs = scenario.source.is_none() || scenario.tree.has("terraform.resource");
    if !belongs || !scenario.tree.left_out.contains(NAME) || scenario.place.dir.join(NAME).is_symlink() {
        return None;
    }
    let (state, mock) = (read(&scenario.place.dir, NAME).ok()?, ProviderAddress::tfcoremock());
    let is_used = scenario.surveys().any(|survey| survey.providers().contains(&mock));
    (is_used && state.providers.iter().filter(|address| !address.is_built_in()).eq([&mock])).then_some(state)
}
