//! The real `random`, `time` and `tls` providers: under test, installed from a mirror, and as a stand-in's source.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use assert_cmd::prelude::*;

use crate::rig::{self, Project, TERRAFORM, TOFU, real_provider};

/// Gives `command` a cache of its own, and a CLI configuration that knows only this mirror.
fn mirrored(project: &Project, mirror: &Path, mut command: Command) -> Command {
    project.write("cli.tfrc", format!("provider_installation {{\nfilesystem_mirror {{ path = {mirror:?} }}\n}}\n"));
    command.env("TF_CLI_CONFIG_FILE", "cli.tfrc").env("TFCORNER_CACHE_DIR", project.path("cache"));
    command
}

/// The directory above a mirrored binary's platform.
fn version(binary: &Path) -> &str {
    binary.ancestors().nth(2).and_then(Path::file_name).and_then(|name| name.to_str()).unwrap()
}

#[test]
fn three_real_providers_are_checked_together_and_their_secrets_stay_out_of_the_trace() {
    let mut scenario = r#"
        apply "create" {
          expect {
            resource "random_password.a" { applied = { result = sensitive(matching("^.{12}$")) } }
            resource "time_offset.a" { applied = { rfc3339 = "2030-01-02T00:00:00Z" } }
            resource "tls_private_key.a" { planned = { public_key_pem = unknown() } }
            in_order {
              call "ApplyResourceChange" { type = "tls_private_key" }
              call "ApplyResourceChange" { type = "random_password" }
            }
          }
        }
    "#
    .to_owned();
    for name in ["random", "time", "tls"] {
        let Some((_, binary)) = real_provider(name) else { return };
        scenario += &format!("provider \"hashicorp/{name}\" {{ binary = {binary:?} }}\n");
    }
    let main = r#"
        resource "tls_private_key" "a" { algorithm = "ED25519" }
        resource "random_password" "a" {
          length  = 12
          keepers = { key = tls_private_key.a.id }
        }
        resource "time_offset" "a" {
          base_rfc3339 = "2030-01-01T00:00:00Z"
          offset_days  = 1
        }
    "#;
    let project = Project::new(&[("main.tf", main), ("scenario.hcl", &scenario)]);
    for release in [TERRAFORM, TOFU] {
        project
            .finish(project.run_command(release).arg("--trace"))
            .exits(0)
            .says("PUBLIC KEY")
            .never_says("PRIVATE KEY");
    }
    assert!(project.leftovers().is_empty());
}

#[test]
fn a_real_provider_that_panics_is_a_crash_with_its_message() {
    let Some((_, binary)) = real_provider("random") else { return };
    let scenario = format!(
        "provider \"hashicorp/random\" {{ binary = {binary:?} }}\n\
         apply \"a\" {{\nexpect {{\ncrash {{ message = containing(\"invalid argument to Int\") }}\n}}\n}}"
    );
    let main = "resource \"random_integer\" \"a\" {\nmin = -9e18\nmax = 9e18\n}";
    Project::new(&[("main.tf", main), ("scenario.hcl", &scenario)]).run(&[]).exits(0);
}

#[test]
fn a_version_is_installed_once_from_the_users_mirror_by_runs_at_once() {
    let Some((mirror, binary)) = real_provider("time") else { return };
    let scenario = format!("provider \"hashicorp/time\" {{ version = {:?} }}\nplan \"a\" {{}}", version(&binary));
    let project = Project::new(&[("main.tf", "resource \"time_static\" \"a\" {}"), ("scenario.hcl", &scenario)]);
    let engine = project.wrapped_engine(&format!("[ \"$1\" != init ] || echo >> {:?}", project.path("inits")));
    let run = || mirrored(&project, &mirror, project.command(&["run", "case", "-e", &engine]));
    let runs = [run(), run(), run()].map(|mut run| run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    for run in runs {
        project.ran(run.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(project.read("inits"), "\n");

    project.write("case/scenario.hcl", "provider \"hashicorp/time\" { version = \"99.0.0\" }");
    project.finish(&mut run()).exits(3).says("cannot install `registry.terraform.io/hashicorp/time` 99.0.0");
}

#[test]
fn a_provider_that_is_allowed_has_a_version_that_the_configuration_accepts() {
    let Some((mirror, _)) = real_provider("time") else { return };
    let main = |constraint: &str| {
        format!(
            "terraform {{\nrequired_providers {{\ntime = \"{constraint}\"\n}}\n}}\nresource \"time_static\" \"a\" {{}}"
        )
    };
    let project = Project::new(&[("main.tf", &main(">= 0.9"))]);
    let run = |more: &[&str]| project.finish(mirrored(&project, &mirror, project.run_command(TERRAFORM)).args(more));
    run(&[]).exits(2).says("is a real provider");
    run(&["--allow", "hashicorp/time"]).exits(0);
    // This mirror has only Terraform's registry, which OpenTofu uses if the configuration names it.
    project.write("case/main.tf", main("?").replace("\"?\"", "{ source = \"registry.terraform.io/hashicorp/time\" }"));
    project.finish(mirrored(&project, &mirror, project.run_command(TOFU)).args(["--allow", "hashicorp/time"])).exits(0);
    project.write("case/main.tf", main("< 0.9"));
    run(&["--allow", "hashicorp/time"]).exits(3).says("cannot install");
}

#[test]
fn the_schema_command_writes_what_the_engine_would_but_only_for_the_types_in_use() {
    let Some((mirror, _)) = real_provider("tls") else { return };
    let project = Project::new(&[("main.tf", "resource \"tls_cert_request\" \"a\" { private_key_pem = \"none\" }")]);
    let engine = rig::engine(TERRAFORM).path;
    let schema = || {
        project.finish(
            mirrored(&project, &mirror, project.command(&["schema", "hashicorp/tls", "case", "-e"])).arg(&engine),
        )
    };
    let line = "provider \"hashicorp/tls\" { stand_in = \"tls.schema.json\" }";
    schema().exits(0).says("wrote 1 type").says(line);
    schema().exits(2).says("exists");
    project.write("case/scenario.hcl", line);
    project.run(&[]).exits(0).says("a stand-in answered for hashicorp/tls");

    project.write("own/main.tf", "provider \"tls\" {}");
    let ask = |args: &[&str]| {
        let mut command = mirrored(&project, &mirror, Command::new(&engine));
        command.current_dir(project.path("own")).env("TF_CLI_CONFIG_FILE", project.path("cli.tfrc"));
        command.env("CHECKPOINT_DISABLE", "1").args(args).assert().success().get_output().stdout.clone()
    };
    ask(&["init"]);
    let read = |text: Vec<u8>| {
        let schema_file =
            tfcorner_provider::declared::schema_file::SchemaFile::new(String::from_utf8(text).unwrap()).unwrap();
        schema_file.read("registry.terraform.io/hashicorp/tls", &|name| name == "tls_cert_request").unwrap()
    };
    let (theirs, ours) =
        (read(ask(&["providers", "schema", "-json"])), read(fs::read(project.path("case/tls.schema.json")).unwrap()));
    assert_eq!(
        (ours.resource_schemas.len(), ours.resource_schemas, ours.provider),
        (1, theirs.resource_schemas, theirs.provider)
    );
}
