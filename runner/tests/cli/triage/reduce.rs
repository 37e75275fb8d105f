//! `reduce`: how small it gets, and that it keeps what it was asked to.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{BUGGY, on};
use crate::rig::{Project, TERRAFORM, engine};

const OUT: [&str; 4] = ["--out", "small", "--repeat", "1"];

/// Ten lines for each, in a chain.
fn filler(count: usize) -> String {
    let part = |i: usize| {
        let previous = i.checked_sub(1).map_or("null".to_owned(), |last| format!("corner_thing.r{last}.id"));
        format!(
            "# Part {i}\nvariable \"v{i}\" {{ default = \"n\" }}\nlocals {{\n  l{i} = upper(var.v{i})\n}}\n\
             resource \"corner_thing\" \"r{i}\" {{\n  name  = local.l{i}\n  value = [{previous}]\n}}\n\n"
        )
    };
    (0..count).map(part).collect()
}

#[test]
fn three_hundred_lines_come_down_to_the_crash() {
    let cause = r#"variable "boats" {
  description = "The fleet."
  type        = list(object({ flag = optional(string), crew = optional(number, 2) }))
}
output "flags" { value = { all = flatten(var.boats[*].flag[*]), other = corner_thing.r9.id } }
"#;
    let (config, values) = (filler(30) + cause, "boats = [{ flag = \"a\", crew = 3 }, {}, { flag = \"b\" }]\n");
    let project = Project::new(&[("main.tf", &config), ("terraform.tfvars", values), ("notes/read.txt", "unused")]);
    on(&project, "reduce", &[BUGGY], &OUT).exits(0).says("holds 5 lines of 306");
    let small = project.read("small/main.tf");
    assert!(small.contains("value = var.boats[*].flag[*]") && !small.contains("crew"), "{small}");
    assert!(!project.path("small/notes").exists() && project.leftovers().is_empty());
    assert_eq!(project.read("case/main.tf"), config);
}

#[test]
fn a_difference_between_two_engines_is_kept_out_of_its_module() {
    let root = "variable \"x\" {}\nmodule \"m\" {\n  source = \"./m\"\n  x      = var.x\n}\noutput \"a\" { value = [1, module.m.b] }\n";
    let module = "variable \"x\" {}\noutput \"b\" { value = format(\"<%v>\", null) }\noutput \"c\" { value = var.x }\n";
    let scenario =
        "apply \"a\" {\n  variables = { x = 1 }\n  expect {\n    output \"a\" { applied = sized(2) }\n  }\n}\n";
    let project = Project::new(&[("main.tf", root), ("m/main.tf", module), ("scenario.hcl", scenario)]);
    on(&project, "reduce", &[BUGGY, TERRAFORM], &OUT).exits(0);
    assert_eq!(project.read("small/main.tf"), "output \"b\" { value = format(\"<%v>\", null) }\n");
    assert!(!project.path("small/m").exists() && !project.read("small/scenario.hcl").contains("expect"));
}

#[test]
fn it_does_not_slide_to_another_error_of_the_same_name() {
    // Taking out the element or the attribute gives the same summary for another cause.
    let config = "locals {\n  all = [{ a = \"x\" }]\n}\noutput \"a\" { value = tonumber(local.all[0].a) }\noutput \"b\" { value = tonumber([]) }\n";
    let project = Project::new(&[("main.tf", config)]);
    on(&project, "reduce", &[TERRAFORM], &OUT).exits(0);
    let small = project.read("small/main.tf");
    assert!(small.contains("\"x\"") && !small.contains("output \"b\""), "{small}");
}

#[test]
fn a_stack_is_reduced_like_any_other() {
    let stack = "variable \"unused\" {\n  type    = string\n  default = \"a\"\n}\ncomponent \"good\" {\n  source = \"./m\"\n  inputs = { n = 1 }\n}\n\
                 component \"bad\" {\n  source = \"./m\"\n  inputs = { n = \"many\" }\n}\n";
    let module = "variable \"n\" { type = number }\noutput \"n\" { value = var.n }\n";
    let project = Project::new(&[("main.tfcomponent.hcl", stack), ("m/main.tf", module)]);
    on(&project, "reduce", &[TERRAFORM], &OUT).exits(0).says("Invalid inputs for component");
    let small = project.read("small/main.tfcomponent.hcl");
    assert!(small.starts_with("component \"bad\"") && small.lines().count() == 4, "{small}");
    assert_eq!(project.read("small/m/main.tf"), "variable \"n\" { type = number }\n");
}

#[test]
fn an_interrupted_reduction_leaves_its_best() {
    let project = Project::new(&[("main.tf", &(filler(60) + "output \"a\" { value = log(-1, 2) }\n"))]);
    let mut command = project.command(&["reduce", "case", "-j", "1", "-e"]);
    command.arg(engine(TERRAFORM).path).args(OUT).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().contains("after cutting")).unwrap().unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    project.ran(child.wait_with_output().unwrap()).exits(130).says("best so far");
    let best = project.read("small/main.tf");
    assert!(best.contains("log(") && best.len() < project.read("case/main.tf").len() && project.leftovers().is_empty());
}

#[test]
fn it_refuses_to_overwrite_or_to_keep_nothing() {
    let project = Project::new(&[("main.tf", "output \"a\" { value = 1 }")]);
    project.write("full/mine.txt", "mine");
    on(&project, "reduce", &[TERRAFORM], &["--out", "full"]).exits(2).says("not empty");
    on(&project, "reduce", &[TERRAFORM], &["--out", "case/small"]).exits(2).says("inside the scenario");
    on(&project, "reduce", &[TERRAFORM], &OUT).exits(2).says("no symptom");
    assert!(!project.path("small").exists());
}

#[test]
fn an_assertion_is_left_alone_and_the_lack_of_a_control_is_told() {
    let assertion =
        "  assert {\n    condition     = terraform_data.a.input == \"x\"\n    error_message = \"it is not x\"\n  }\n";
    let project = Project::new(&[
        ("main.tf", "resource \"terraform_data\" \"a\" { input = \"y\" }\n"),
        ("main.tftest.hcl", &format!("run \"check\" {{\n{assertion}}}\n")),
        ("scenario.hcl", "requires = \"terraform >= 1.15\"\ncommand \"test\" { args = [\"test\"] }"),
    ]);
    on(&project, "reduce", &[TERRAFORM], &OUT).exits(0).says("with no control");
    assert!(project.read("small/main.tftest.hcl").contains(assertion));
}

#[test]
fn a_cached_release_that_is_fine_is_kept_as_a_control() {
    engine(TERRAFORM);
    let project = Project::new(&[("main.tf", "output \"a\" { value = [1][can(issensitive(1)) ? 0 : 1] }\n")]);
    on(&project, "reduce", &["terraform@1.5.7"], &OUT).exits(0).says(", unlike terraform@");
    assert!(project.read("small/main.tf").contains("issensitive"));
}

#[test]
fn a_secret_stays_masked() {
    let config = "variable \"pw\" { sensitive = true }\nlocals { pin = sensitive(\"q7\") }\n\
                  resource \"corner_custom\" \"c\" { address = \"${var.pw}${local.pin}\" }\n";
    let project = Project::new(&[("main.tf", config), ("terraform.tfvars", "pw = \"marzipan-fox\"\n")]);
    on(&project, "reduce", &[TERRAFORM], &OUT).exits(0);
    let mut compare = project.command(&["compare", "small", "--repeat", "1", "--markdown", "comment.md", "-e"]);
    project.finish(compare.arg(engine(TERRAFORM).path)).exits(0);
    let comment = project.read("comment.md");
    assert!(!comment.contains("marzipan") && !comment.contains("q7"), "{comment}");
}

#[test]
fn a_link_to_a_module_is_kept() {
    let call = "module \"m\" { source = \"./linked\" }\n";
    let project = Project::new(&[("main.tf", call), ("real/main.tf", "output \"a\" { value = log(-1, 2) }\n")]);
    std::os::unix::fs::symlink("real", project.path("case/linked")).unwrap();
    on(&project, "reduce", &[TERRAFORM], &OUT).exits(0);
    let mut compare = project.command(&["compare", "small", "--repeat", "1", "-e"]);
    project.finish(compare.arg(engine(TERRAFORM).path)).exits(0).says("a function panicked");
}
