//! How fast `hunt` judges, how much it finds, and whether that shows again.

use serde_json::Value as Json;

use crate::measure::{self, seconds};
use crate::rig::{self, Project};

pub fn all() {
    // Its last rounds find little that is new, and so shrink little.
    let (found, cpu, _) = hunt(&Project::new(&[]), &["--only", "expressions", "--rounds", "16"]);
    let cases = found["cases"].as_f64().unwrap();
    println!("{cases} expressions in {cpu:.0} CPU s, shrinking included: {:.0} a CPU second", cases / cpu);

    let project = Project::new(&[]);
    let (found, cpu, wall) = hunt(&project, &["--time", "3m"]);
    let count = found["findings"].as_array().unwrap().len();
    println!("all families for three minutes ({wall:.0} s, {cpu:.0} CPU s): {count} findings");
    for family in found["families"].as_array().unwrap() {
        println!("  {}: {} probes", family["family"].as_str().unwrap(), family["cases"]);
    }
    let again = project.finish(measure::run(&project, "found").args(["--json", "results.json"]));
    let shown = again.verdicts().into_iter().filter(|verdict| *verdict == "known_bug").count();
    println!("findings that do not show again under `run`: {}", count - shown);
}

/// Its JSON, and its CPU and wall seconds.
fn hunt(project: &Project, more: &[&str]) -> (Json, f64, f64) {
    let mut command = project.command(&["hunt", "-e", rig::TERRAFORM, "--seed", "100", "--out", "found"]);
    let mut usage = measure::Usage::default();
    let wall = seconds(|| {
        usage = measure::usage_until(1, command.args(["--json", "found.json"]).args(more)).unwrap_or_default()
    });
    (serde_json::from_str(&project.read("found.json")).unwrap(), usage.own_seconds + usage.children_seconds, wall)
}
