//! The flags and files by which a step is put to an engine.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Value, json};

use crate::scenario::{Mode, PlanOptions};

/// Engines load `*.auto.tfvars.json` for every subcommand, in order of name, so this one has the last word.
pub const VARIABLES: &str = "~tfcorner.auto.tfvars.json";
pub const GENERATED: &str = "generated.tf";
pub const IMPORT: &str = "tfcorner_import.tf";

pub fn of_plan(options: &PlanOptions) -> Vec<String> {
    let mode = match options.mode {
        Mode::Normal => None,
        Mode::RefreshOnly => Some("-refresh-only"),
        Mode::Destroy => Some("-destroy"),
    };
    let switches = mode.into_iter().chain(options.skip_refresh.then_some("-refresh=false")).map(str::to_owned);
    let lists = [("replace", &options.replace), ("target", &options.target), ("invoke", &options.invoke)];
    let flags = lists.into_iter().flat_map(|(flag, all)| all.iter().map(move |address| format!("-{flag}={address}")));
    switches.chain(flags).collect()
}

/// The flag that has the engine write [`GENERATED`], if it is to.
pub fn generating(on: bool) -> Option<String> {
    on.then(|| format!("-generate-config-out={GENERATED}"))
}

/// The content of [`VARIABLES`].
pub fn variables(values: &BTreeMap<String, Value>) -> Result<String, String> {
    let plain = json::to_plain(&Value::Object(values.clone()));
    plain.map(|plain| format!("{plain:#}\n")).map_err(|error| format!("cannot pass a variable to the engine: {error}"))
}

/// The content of [`IMPORT`]. `key` is `id` or `identity`.
pub fn import_block(address: &str, key: &str, value: &Value) -> String {
    format!("import {{\n  to = {address}\n  {key} = {value}\n}}\n")
}
