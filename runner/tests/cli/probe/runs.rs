//! What the tests of `probe` share.

use crate::rig::{Project, Ran, TERRAFORM, engine};

/// A `box_crate` with this schema and these arguments. `more` is the rest of its provider's block.
pub fn crate_of(schema: &str, more: &str, arguments: &str) -> Project {
    let scenario = format!("provider \"hashicorp/box\" {{\nresource \"box_crate\" {{\n{schema}\n}}\n{more}\n}}\n");
    let main = format!("resource \"box_crate\" \"a\" {{\n{arguments}\n}}\n");
    Project::new(&[("scenario.hcl", &scenario), ("main.tf", &main)])
}

/// Probes `case` with these words as options, and leaves the findings in a fresh `found`.
pub fn probe(project: &Project, options: &str) -> Ran {
    let _ = std::fs::remove_dir_all(project.path("found"));
    let mut command = project.command(&["probe", "case", "--out", "found"]);
    if !options.contains("--list") {
        command.args(["--json", "results.json"]);
    }
    project.finish(command.args(options.split_whitespace()).arg("-e").arg(engine(TERRAFORM).path))
}

/// The rules of the `findings`, the `known` or the `suspects`.
pub fn rules<'a>(ran: &'a Ran, list: &str) -> Vec<&'a str> {
    ran.json[list].as_array().unwrap().iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
}

/// The directory of the first finding.
pub fn scenario(ran: &Ran) -> &str {
    ran.json["findings"][0]["scenario"].as_str().unwrap()
}
