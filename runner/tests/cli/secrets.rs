//! No sensitive value reaches a report, and nothing else is masked.

mod masker;
mod sharing;
mod written;

use crate::rig::{Project, TERRAFORM, engine};

const SECRET: &str = "hunter2&made/up";
const VARIABLE: &str = "variable \"v\" { sensitive = true }\n";

fn failing_with(text: &str) -> String {
    format!(
        "resource \"corner_fallible\" \"f\" {{\n  report {{\n    during  = \"plan\"\n    summary = {text}\n  }}\n}}\n"
    )
}

#[test]
fn a_failed_plan_hides_a_secret_in_every_encoding_and_only_the_terminal_can_be_asked_to_show_it() {
    let said = r#""A ${var.v} B ${urlencode(var.v)} C ${jsonencode(var.v)} D ${base64encode("u:${var.v}")}""#;
    let project = Project::new(&[
        (
            "main.tf",
            "variable \"given\" {}\nlocals { passed = var.given }\nmodule \"m\" {\n source = \"./m\"\n v = local.passed\n}",
        ),
        ("m/main.tf", &format!("{VARIABLE}{}", failing_with(said))),
        ("scenario.hcl", &format!("variables = {{ given = {SECRET:?} }}")),
    ]);
    project
        .run(&[])
        .exits(1)
        .says(r#"A (sensitive) B (sensitive) C "(sensitive)" D dTp(sensitive)"#)
        .never_says("hunter2");

    let mut command = project.run_command(TERRAFORM);
    command.args(["--show-sensitive", "--junit", "x", "--html", "h", "--markdown", "m"]).env("GITHUB_ACTIONS", "true");
    let ran = project.finish(&mut command);
    let annotations = Vec::from_iter(ran.exits(1).says(SECRET).text.lines().filter(|line| line.starts_with("::error")));
    for kept in ["results.json", "x", "h", "m"].map(|name| project.read(name)).into_iter().chain([annotations.concat()])
    {
        assert!(kept.contains("(sensitive)") && !kept.contains("hunter2"), "{kept}");
    }
}

#[test]
fn marks_hide_short_values_and_keys_in_traces_and_in_checks_of_calls() {
    let config = r#"resource "corner_thing" "a" {
          name  = sensitive(substr("xq7", 1, 2))
          value = sensitive({ (strrev("elttaes")) = true })
        }
        resource "corner_thing" "b" { name = "plain" }"#;
    let scenario = r#"apply "a" {}
        plan "p" {
          expect {
            resource "corner_thing.a" { planned = { name = "zz" } }
            call "PlanResourceChange" { request = { config = { name = "zz", value = not_null() } } }
          }
        }"#;
    let project = Project::new(&[("main.tf", config), ("scenario.hcl", scenario)]);
    project
        .run(&["--trace"])
        .exits(1)
        .says("name = \"plain\"")
        .never_says("q7\"")
        .never_says("q7\\")
        .never_says("seattle");
    let shown = project.run(&["--trace", "--show-sensitive"]);
    shown.exits(1).says("seattle = true").says("expected: \"zz\"").says("actual: \"q7\"");
    assert!(!project.read("results.json").contains("seattle"));
}

#[test]
fn a_refusal_quotes_no_secret() {
    let refused = |files: &[(&str, &str)], said: &str| {
        Project::new(files).run(&[]).exits(2).says(said).says("(sensitive)").never_says("q7z").never_says("hunter2");
    };
    refused(&[("main.tf", VARIABLE), ("scenario.hcl", "variables = { v = \"q7z\", w = 1 }")], "no variable `w`");
    refused(&[("main.tf", VARIABLE), ("scenario.hcl", "variables = { v = \"q7z\" ]")], "invalid HCL");
    refused(
        &[("main.tf", "module \"m\" { source = \"git::https://me:hunter2@example.invalid/m\" }")],
        "remote_modules",
    );
}

#[test]
fn a_snapshot_tells_one_credential_from_another_whether_it_masks_them_or_not() {
    let config =
        |token: &str| format!("output \"o\" {{ value = {{ token = {token:?}, other_token = \"second-2\" }} }}");
    let scenario = "plan \"p\" {\n  expect {\n    text { snapshot = true }\n  }\n}";
    let project = Project::new(&[("main.tf", &config("first-1")), ("scenario.hcl", scenario)]);
    project.run(&["--bless"]).exits(0);
    let blessed = project.read("case/snapshots/p.txt");
    project.run(&[]).exits(0);
    project.write("case/main.tf", config("third-3"));
    project.run(&[]).exits(1).says("masked credentials").never_says("third-3");
    project.write("case/main.tf", config("first-1"));
    let (blessed, _digest) = blessed.split_once("|\n| (masked credentials").unwrap();
    let in_clear = blessed.replacen("(sensitive)", "second-2", 1).replacen("(sensitive)", "first-1", 1);
    assert!(!blessed.contains("first-1") && in_clear.contains("first-1"));
    project.write("case/snapshots/p.txt", in_clear);
    project.run(&[]).exits(0);
    project.write("case/main.tf", config("second-2"));
    project.run(&[]).exits(1).never_says("second-2");
}

#[test]
fn a_value_that_only_looks_like_a_credential_is_no_leak_of_the_engines() {
    let project = Project::new(&[("main.tf", "output \"o\" { value = { password = \"hunter2\" } }")]);
    let mut command = project.command(&["compare", "case", "--repeat", "1", "-e"]);
    project.finish(command.arg(engine(TERRAFORM).path)).exits(0).says("succeeds").never_says("prints a sensitive");
}

#[test]
fn what_env_passes_to_a_real_provider_is_masked() {
    let binary = env!("CARGO_BIN_EXE_terraform-provider-corner");
    let scenario = format!("provider \"hashicorp/corner\" {{\n  binary = {binary:?}\n  env = [\"PASSED\"]\n}}");
    let project =
        Project::new(&[("main.tf", &failing_with("\"Bad ${strrev(\"2retnuh\")}\"")), ("scenario.hcl", &scenario)]);
    project.finish(project.run_command(TERRAFORM).env("PASSED", "hunter2")).exits(1).says("Bad (sensitive)");
}

#[test]
fn what_a_real_providers_schema_marks_is_masked_though_no_plan_is_made() {
    let Some((_, binary)) = crate::rig::real_provider("local") else { return };
    let config = "resource \"local_sensitive_file\" \"a\" {\n  filename = \"shown.txt\"\n  content = \"hunter2\"\n}\noutput \"o\" { value = local.nope }";
    let scenario = format!("provider \"hashicorp/local\" {{ binary = {binary:?} }}");
    let project = Project::new(&[("main.tf", config), ("scenario.hcl", &scenario)]);
    let mut compare = project.command(&["compare", "case", "--repeat", "1", "--markdown", "/dev/stdout", "-e"]);
    project.finish(compare.arg(engine(TERRAFORM).path)).exits(0).says("shown.txt").never_says("hunter2");
}
