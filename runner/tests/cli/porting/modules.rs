//! A module's repository, run as it is.

use serde_json::json;

use crate::rig::{OLD_TERRAFORM, Project, Ran, TERRAFORM, TOFU, engine};

const MODULE: &str = "variable \"name\" {}\noutput \"name\" { value = var.name }";
const EXAMPLE: &str = "module \"m\" {\nsource = \"../..\"\nname = \"a\"\n}";

fn results(ran: &Ran) -> Vec<String> {
    let cases = ran.json["cases"].as_array().into_iter().flatten();
    cases.map(|case| format!("{} {}", case["scenario"].as_str().unwrap(), case["verdict"].as_str().unwrap())).collect()
}

#[test]
fn each_run_block_has_a_result_in_the_grid_and_in_junit() {
    let run = |name: &str, condition: &str| {
        format!(
            "run \"{name}\" {{\nvariables {{ name = \"a\" }}\nassert {{\ncondition = {condition}\nerror_message = \"no luck\"\n}}\n}}\n"
        )
    };
    let tests = [run("good", "output.name == \"a\""), run("bad", "output.name == \"b\"")].concat();
    let project = Project::new(&[("main.tf", MODULE), ("tests/unit/a.tftest.hcl", &tests)]);
    let file = "case[tests/unit/a.tftest.hcl]";
    for (release, good, bad) in [(TERRAFORM, "pass", "fail"), (TOFU, "pass", "fail"), (OLD_TERRAFORM, "skip", "skip")] {
        let ran = project.finish(project.run_command(release).args(["--junit", "junit.xml"]));
        let expected =
            ["case pass".to_owned(), format!("{file} run \"good\" {good}"), format!("{file} run \"bad\" {bad}")];
        assert_eq!(results(ran.exits(i32::from(bad == "fail")).says("run \"bad\"")), expected, "{}", ran.text);
        assert_eq!(project.read("junit.xml").matches("<testcase ").count(), 3);
        assert_eq!(project.read("junit.xml").contains("no luck"), bad == "fail");
    }
}

#[test]
fn a_test_file_that_fails_outside_its_runs_is_no_pass() {
    let project = Project::new(&[("main.tf", MODULE), ("a.tftest.hcl", "nonsense {}\nrun \"a\" {}")]);
    let expected = ["case pass", "case[a.tftest.hcl] run \"a\" skip", "case[a.tftest.hcl] fail"];
    assert_eq!(results(project.run(&[]).exits(1)), expected);
}

#[test]
fn a_refused_example_is_reported_as_that_and_the_others_run() {
    let provisioner = "resource \"terraform_data\" \"a\" {\nprovisioner \"local-exec\" { command = \"true\" }\n}";
    let project = Project::new(&[
        ("main.tf", MODULE),
        ("examples/good/main.tf", EXAMPLE),
        ("examples/later/main.tf", "terraform { required_version = \">= 9\" }"),
        ("examples/outside/main.tf", "module \"m\" { source = \"../../../other\" }"),
        ("examples/provisions/main.tf", provisioner),
        ("examples/remote/main.tf", "module \"m\" { source = \"acme/box/cloud\" }"),
    ]);
    let ran = project.run(&[]);
    assert_eq!(ran.exits(2).verdicts(), ["pass", "pass", "skip", "error", "error", "error"]);
    let reason = ran.json["cases"][5]["reason"].as_str().unwrap();
    assert!(reason.contains("--module") && !reason.contains("provisioner"), "{reason}");

    let mut alone = project.command(&["run", ".", "--json", "../../../results.json", "-e"]);
    let ran = project.finish(alone.arg(engine(TERRAFORM).path).current_dir(project.path("case/examples/good")));
    assert_eq!(results(ran.exits(0)), ["case[examples/good] pass"]);
}

#[test]
fn a_refused_row_does_not_stop_its_table() {
    let rows = "row \"near\" { dir = \".\" }\nrow \"far\" { dir = \"far\" }\nvalidate \"a\" { config = row.dir }";
    let far = "module \"m\" { source = \"acme/box/cloud\" }";
    let project = Project::new(&[("main.tf", MODULE), ("far/main.tf", far), ("scenario.hcl", rows)]);
    assert_eq!(results(project.run(&[]).exits(2)), ["case[far] error", "case[near] pass"]);
}

#[test]
fn a_registry_module_is_taken_from_a_directory() {
    let call = |name: &str, source: &str| {
        format!("module \"{name}\" {{\nsource = \"{source}\"\nversion = \"1.0.0\"\nname = \"a\"\n}}\n")
    };
    let example = call("own", "acme/own/cloud") + &call("other", "registry.terraform.io/acme/other/cloud//inner");
    let project = Project::new(&[("main.tf", MODULE), ("examples/a/main.tf", &example)]);
    let inner = json!({
        "variable": { "name": {} },
        "module": { "own": { "version": "1.0.0", "source": "acme/own/cloud", "name": "b" } },
    });
    project.write("other/inner/main.tf.json", inner.to_string());
    let ran = project.run(&["--module=acme/own/cloud=case", "--module=acme/other/cloud=other"]);
    assert_eq!(ran.exits(0).verdicts(), ["pass"; 2]);
    assert_eq!(project.read("case/examples/a/main.tf"), example);
    project.run(&["--module=acme/own/cloud=missing"]).exits(2).says("there is no directory");
}

#[test]
fn one_option_gives_stand_ins_by_a_schema_or_by_inference_and_they_take_provider_meta() {
    let main = r#"
        terraform {
          required_providers {
            box   = { source = "acme/box" }
            shelf = { source = "acme/shelf" }
          }
          provider_meta "box" { agent = ["ours"] }
          provider_meta "shelf" { agent = "ours" }
        }
        resource "box_crate" "a" { name = "a" }
        resource "shelf_slot" "a" { holds = box_crate.a.name }
        data "shelf_rules" "a" {
          rule {
            owner { slots = [shelf_slot.a.id] }
          }
        }
    "#;
    let block = json!({ "attributes": { "name": { "type": "string", "required": true } } });
    let provider = json!({ "resource_schemas": { "box_crate": { "version": 0, "block": block } } });
    let project = Project::new(&[("main.tf", main)]);
    project.write(
        "all.json",
        json!({ "format_version": "1.0", "provider_schemas": { "registry.terraform.io/acme/box": provider } })
            .to_string(),
    );
    // With an empty mirror no provider can be installed, and no registry is asked.
    project.write(
        "cli.tfrc",
        format!("provider_installation {{\nfilesystem_mirror {{ path = {:?} }}\n}}", project.path("tmp")),
    );
    let run = |more: &[&str]| {
        let mut command = project.run_command(TERRAFORM);
        command.env("TF_CLI_CONFIG_FILE", "cli.tfrc").env("TFCORNER_CACHE_DIR", project.path("cache"));
        project.finish(command.args(more))
    };
    run(&[]).exits(2).says("--stand-ins");
    let ran = run(&["--stand-ins=all.json", "--protocol=both"]);
    ran.exits(0).says("`acme/shelf`, by a schema that is inferred");
    assert_eq!(ran.json["cases"][0]["stand_ins"], json!(["acme/box", "acme/shelf"]));
    project.write("case/main.tf", main.replace("{ name =", "{ nmae ="));
    run(&["--stand-ins=all.json"]).exits(1).says("Unsupported argument");
}
