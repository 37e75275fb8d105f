//! That the bundled scenarios cover the protocol, and are where the docs say.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value as Json;
use tfcorner_provider::RPCS;

use crate::rig::{Project, TERRAFORM, TOFU, bundled, engine};

/// The RPCs that the provider was really sent while these scenarios passed.
fn reached(release: &str, scenarios: &str) -> Vec<String> {
    let project = Project::new(&[]);
    let mut command = project.command(&["run", "--trace", "--json", "results.json", "-e"]);
    let ran = project.finish(command.arg(engine(release).path).arg(bundled().join(scenarios)));
    let all = |list: &Json| list.as_array().cloned().unwrap_or_default();
    let steps = all(&ran.exits(0).json["cases"]).into_iter().flat_map(|case| all(&case["steps"]));
    let calls = steps.flat_map(|step| all(&step["trace"]));
    calls.filter_map(|call| Some(call.as_str()?.split(' ').next()?.to_owned())).collect()
}

#[test]
fn every_rpc_that_a_released_engine_can_call_is_reached_by_a_scenario() {
    let reached = [reached(TERRAFORM, "protocol"), reached(TOFU, "protocol/functions")].concat();
    let missed: BTreeSet<_> = RPCS.iter().copied().filter(|rpc| !reached.iter().any(|name| name == rpc)).collect();
    assert_eq!(missed, ["GetMetadata"].into(), "no engine has code that calls GetMetadata; the rest need a scenario");
}

#[test]
fn the_scenarios_that_the_docs_name_exist() {
    let named = regex::Regex::new("`((?:protocol|manifests|refinements|custom-types)/[^`]+)`").unwrap();
    for page in ["from-plugin-testing.md", "provider/README.md"] {
        let text = fs::read_to_string(bundled().join("../docs").join(page)).unwrap();
        let paths: Vec<_> = named.captures_iter(&text).map(|found| found[1].to_owned()).collect();
        let missing: Vec<_> = paths.iter().filter(|path| !bundled().join(path).is_dir()).collect();
        assert!(!paths.is_empty() && missing.is_empty(), "{page} names {missing:?}");
    }
}
