//! The provider under test, named once on the command line.

use assert_cmd::cargo::cargo_bin;
use tfcorner_provider::declared::mock;
use tfcorner_provider::script::Script;

use crate::rig::Project;

const TYPE: &str = "tfcoremock_simple_resource";
const BUILD: &str = "--provider=hashicorp/tfcoremock=build";

/// A scenario beside two real providers, `build` and `other`, each of which notes its launches in `launches`.
fn project(scenario: &str) -> Project {
    let project = Project::new(&[("main.tf", &format!("resource \"{TYPE}\" \"a\" {{}}")), ("scenario.hcl", scenario)]);
    let declaration = mock::declaration(None, &|name| name == TYPE).unwrap().into();
    let script = Script { declaration, faults: Vec::new(), drift: Vec::new() };
    project.write("script.json", serde_json::to_vec(&script).unwrap());
    let (dir, binary) = (project.path(""), cargo_bin!("terraform-provider-corner"));
    for name in ["build", "other"] {
        let text = format!(
            "#!/bin/sh\ncd {dir:?}\necho {name} >> launches\nTFCORNER_DECLARATION=script.json exec {binary:?}\n"
        );
        project.write_program(name, &text);
    }
    project
}

#[test]
fn the_named_build_runs_with_no_block_and_in_place_of_the_one_that_a_block_names() {
    for block in ["", "binary = \"../other\"", "version = \"0.0.1\""] {
        let block =
            if block.is_empty() { String::new() } else { format!("provider \"hashicorp/tfcoremock\" {{ {block} }}") };
        let project = project(&format!("{block}\nvalidate \"a\" {{}}"));
        let ran = project.run(&[BUILD]);
        assert!(ran.exits(0).json["cases"][0]["rerun"].as_str().unwrap().contains("--provider=hashicorp/tfcoremock=/"));
        assert_eq!(project.read("launches"), "build\n");
    }
}

#[test]
fn a_build_that_no_scenario_would_run_is_refused() {
    let project = project("");
    project.run(&["--provider=hashicorp/tfcoremok=build"]).exits(2).says("no scenario would run the provider");
    project.run(&["--provider=hashicorp/tfcoremock=missing"]).exits(2).says("there is no program at `missing`");
    project.run(&[BUILD, "--provider=tfcoremock=other"]).exits(2).says("twice");
}
