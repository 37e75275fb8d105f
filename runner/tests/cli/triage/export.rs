//! `export`: its script is run with nothing but a shell and an engine.

use std::process::Command;

use super::on;
use crate::rig::{OLD_TERRAFORM, Project, Ran, TERRAFORM, TOFU, engine, real_provider};

fn script(project: &Project, release: &str) -> Command {
    let mut command = Command::new(project.path("plain é/reproduce.sh"));
    command.arg(engine(release).path).env_clear().env("PATH", "/usr/bin:/bin").env("TF_CLI_ARGS", "-destroy");
    command.env("HOME", project.path("home")).env("TMPDIR", project.path("tmp"));
    command
}

fn exported(files: &[(&str, &str)], more: &[&str]) -> Project {
    let project = Project::new(files);
    on(&project, "export", &[], &[&["--out", "plain é"], more].concat()).exits(0);
    project
}

fn reproduce(project: &Project, release: &str) -> Ran {
    project.finish(&mut script(project, release))
}

#[test]
fn every_kind_of_step_runs_without_the_runner() {
    let thing = "variable \"name\" {}\nresource \"corner_thing\" \"a\" { name = var.name }\n";
    let scenario = r#"description = "It's\ntouch pwned"
        variables = { name = "it's $(touch pwned)" }
        validate "a" {}
        apply "b" {}
        import "c" { address = "corner_thing.a" }
        command "d" {
          args  = ["console"]
          stdin = "upper(var.name)"
          env   = { A = "b c" }
        }
        apply "e" { config = "next one" }
        destroy "f" {}"#;
    let next = format!("{thing}module \"m\" {{ source = \"../m\" }}\nterraform {{\n  backend \"s3\" {{}}\n}}\n");
    let module = "resource \"corner_thing\" \"b\" {}";
    let files = [("main.tf", thing), ("next one/main.tf", &next), ("m/main.tf", module), ("scenario.hcl", scenario)];
    let project = exported(&files, &[]);
    for release in [OLD_TERRAFORM, TOFU] {
        reproduce(&project, release).exits(0).says("1 imported").says("IT'S $(TOUCH PWNED)").says("2 destroyed");
    }
    assert!(project.read("plain é/reproduce.sh").contains("an import or a query does not find"));
    assert!(project.leftovers().is_empty() && !project.path("plain é/terraform.tfstate").exists());
}

#[test]
fn a_declared_providers_fault_is_reproduced() {
    let scenario = r#"provider "hashicorp/acme" {
          resource "acme_box" {
            attribute "size" { type = number }
          }
          fault "ApplyResourceChange" {
            error { summary = "The box is stuck" }
          }
        }"#;
    let project = exported(&[("main.tf", "resource \"acme_box\" \"a\" { size = 1 }"), ("scenario.hcl", scenario)], &[]);
    reproduce(&project, TERRAFORM).exits(1).says("The box is stuck");
}

#[test]
fn what_a_real_provider_made_is_destroyed() {
    let Some((mirror, _)) = real_provider("random") else { return };
    let project = exported(&[("main.tf", "resource \"random_pet\" \"a\" {}")], &["--allow", "hashicorp/random"]);
    project
        .write("mirror.tfrc", format!("provider_installation {{\n  filesystem_mirror {{ path = {mirror:?} }}\n}}\n"));
    let ran = project.finish(script(&project, TERRAFORM).env("TF_CLI_CONFIG_FILE", project.path("mirror.tfrc")));
    ran.exits(0).says("1 added").says("1 destroyed");
}
