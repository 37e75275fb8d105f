//! Runs a hunt, and reads what it found.

use std::process::Command;

use crate::rig::{Project, Ran};

/// It writes to `found/`.
pub fn command(project: &Project, engine: &str, more: &[&str]) -> Command {
    let mut command = project.command(&["hunt", "-e", engine, "--out", "found", "--json", "results.json"]);
    command.args(more);
    command
}

pub fn hunt(project: &Project, engine: &str, more: &[&str]) -> Ran {
    project.finish(&mut command(project, engine, more))
}

/// `RULE: CAUSE` for each entry of `findings` or `known`.
pub fn causes(ran: &Ran, list: &str) -> Vec<String> {
    let all = ran.json[list].as_array().unwrap_or_else(|| panic!("no `{list}` after:\n{}", ran.text)).iter();
    all.map(|it| format!("{}: {}", it["rule"].as_str().unwrap(), it["cause"].as_str().unwrap())).collect()
}

/// Each finding is a scenario that shows its known bug.
#[track_caller]
pub fn all_show_again(project: &Project, engine: &str, ran: &Ran) {
    let again = project.finish(&mut project.command(&["run", "found", "-e", engine, "--json", "results.json"]));
    assert_eq!(again.exits(0).verdicts(), vec!["known_bug"; causes(ran, "findings").len()]);
}
