//! A state file, which is split by graph after one launch and put together for the next.

use std::collections::BTreeMap;

use regex::regex;
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// Resources and outputs, just as the file has them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub resources: Vec<Json>,
    pub outputs: BTreeMap<String, Json>,
}

/// A managed object in a state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// That of its instance.
    pub address: String,
    pub id: String,
    pub attributes: Json,
    pub is_deposed: bool,
    pub is_tainted: bool,
    /// Whether it is destroyed last: it is stored with `create_before_destroy`, or is deposed.
    pub creates_first: bool,
    /// The resources that the engine has recorded it to depend on.
    pub dependencies: Vec<String>,
}

impl State {
    /// Reads a state file. One that is missing or empty holds nothing.
    pub fn read(text: Option<&str>) -> Option<Self> {
        match text {
            None | Some("") => Some(Self::default()),
            Some(text) => serde_json::from_str(text).ok(),
        }
    }

    /// The same for a later case. Its provider starts anew and could invent an id again, so those invented are marked.
    pub fn read_to_go_on(text: Option<&str>, mark: usize) -> Option<Self> {
        let marked = text.map(|text| regex!(r"\b[0-9a-f]{12}\b").replace_all(text, format!("${{0}}_{mark}")));
        Self::read(marked.as_deref())
    }

    /// The text of a file that holds all of these.
    pub fn file<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> String {
        let resources: Vec<_> = parts.clone().flat_map(|part| &part.resources).collect();
        let outputs: BTreeMap<_, _> = parts.flat_map(|part| &part.outputs).collect();
        json!({ "version": 4, "serial": 1, "lineage": "hunt", "outputs": outputs, "resources": resources }).to_string()
    }

    /// The resources and outputs whose names are `wanted`.
    pub fn part(&self, wanted: impl Fn(&str) -> bool) -> Self {
        let resources = self.resources.iter().filter(|resource| wanted(text(&resource["name"])));
        let outputs = self.outputs.iter().filter(|(name, _)| wanted(name));
        Self {
            resources: resources.cloned().collect(),
            outputs: outputs.map(|(name, output)| (name.clone(), output.clone())).collect(),
        }
    }

    /// Its managed objects.
    pub fn objects(&self) -> Vec<Object> {
        let managed = self.resources.iter().filter(|resource| resource["mode"] == "managed");
        managed.flat_map(|resource| list(&resource["instances"]).map(move |stored| object(resource, stored))).collect()
    }
}

impl Object {
    /// The address of its resource, as `dependencies` spells it.
    pub fn resource(&self) -> String {
        regex!(r"\[[^]]*\]").replace_all(&self.address, "").into_owned()
    }

    /// The value of a string attribute. `terraform_data` stores each with its type.
    pub fn argument(&self, name: &str) -> Option<&str> {
        self.attributes[name].as_str().or(self.attributes[name]["value"].as_str())
    }
}

fn object(resource: &Json, stored: &Json) -> Object {
    let module = resource["module"].as_str().map(|module| format!("{module}.")).unwrap_or_default();
    let key = stored.get("index_key").map(|key| format!("[{key}]")).unwrap_or_default();
    Object {
        address: format!("{module}{}.{}{key}", text(&resource["type"]), text(&resource["name"])),
        id: text(&stored["attributes"]["id"]).to_owned(),
        attributes: stored["attributes"].clone(),
        is_deposed: stored.get("deposed").is_some(),
        creates_first: stored["create_before_destroy"] == true || stored.get("deposed").is_some(),
        is_tainted: stored["status"] == "tainted",
        dependencies: list(&stored["dependencies"]).map(|address| text(address).to_owned()).collect(),
    }
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}
