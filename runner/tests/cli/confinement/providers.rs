//! Real providers that the user has not vouched for.

use assert_cmd::cargo::cargo_bin;

use crate::rig::{self, Project};

#[test]
fn a_confined_provider_writes_only_in_the_case() {
    let Some((_, binary)) = rig::real_provider("local") else { return };
    let project = Project::new(&[]);
    let outside = project.path("written");
    for (confined, filename, code) in [(true, "inside".as_ref(), 0), (true, &*outside, 2), (false, &*outside, 0)] {
        let provider = format!("provider \"hashicorp/local\" {{\n binary = {binary:?}\n confined = {confined}\n}}");
        project.write("case/scenario.hcl", provider);
        project.write(
            "case/main.tf",
            format!("resource \"local_file\" \"a\" {{\n filename = {filename:?}\n content = \"\"\n}}"),
        );
        project.run(&[]).exits(code).says(if code == 0 { "1 passed" } else { "the sandbox denied writing" });
        assert!(!outside.exists());
    }
}

#[test]
fn a_provider_that_is_asked_for_its_schema_is_confined() {
    let project = Project::new(&[]);
    std::fs::copy(cargo_bin!("terraform-provider-corner"), project.path("corner")).unwrap();
    let schema = |binary: &str| {
        project.finish(&mut project.command(&["schema", "acme/x", "--binary", binary, "--all", "--out", "x.json"]))
    };
    schema("corner").exits(0);
    project.write_program("script", &format!("#!/bin/sh\necho > {:?}\n", project.path("written")));
    schema("script").exits(3).says("written");
    assert!(!project.path("written").exists());
}
