//! The provider under test, named once on the command line.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use assert_cmd::cargo::cargo_bin;
use rustix::process::{Pid, Signal, kill_process};
use tfcorner_exec::engine::platform;
use tfcorner_provider::declared::mock;
use tfcorner_provider::fault::{Effect, Fault};
use tfcorner_provider::script::Script;
use tfcorner_provider::{Delivery, Rpc};

use crate::rig::{Project, Ran, TERRAFORM, engine, tfcorner};

const TYPE: &str = "tfcoremock_simple_resource";
const BUILD: &str = "--provider=hashicorp/tfcoremock=build";

/// A scenario beside two real providers, `build` and `other`. Each notes its launches in `launches`, runs its `.sh`
/// file, and behaves as its `.json` file says.
fn project(scenario: &str) -> Project {
    let project = Project::new(&[("main.tf", &format!("resource \"{TYPE}\" \"a\" {{}}")), ("scenario.hcl", scenario)]);
    let (dir, binary) = (project.path(""), cargo_bin!("terraform-provider-corner"));
    for name in ["build", "other"] {
        let start = format!("cd {dir:?}\necho {name} >> launches\n. ./{name}.sh");
        project.write_program(name, &format!("#!/bin/sh\n{start}\nTFCORNER_DECLARATION={name}.json exec {binary:?}\n"));
        project.write(&format!("{name}.sh"), "");
        write_script(&project, name, Vec::new());
    }
    project
}

fn write_script(project: &Project, name: &str, faults: Vec<Fault>) {
    let declaration = mock::declaration(None, &|name| name == TYPE).unwrap().into();
    let script = Script { declaration, faults, drift: Vec::new() };
    project.write(&format!("{name}.json"), serde_json::to_vec(&script).unwrap());
}

/// Puts one of those programs in the project's mirror.
fn publish(project: &Project, version: &str, program: &str) {
    let dir = format!("mirror/registry.terraform.io/hashicorp/tfcoremock/{version}/{}", platform());
    project.write_program(&format!("{dir}/terraform-provider-tfcoremock_v{version}"), &project.read(program));
}

/// Runs a command on the pinned Terraform, with that mirror and a cache of its own.
fn mirrored(project: &Project, args: &[&str]) -> Ran {
    let mirror = project.path("mirror");
    project.write("cli.tfrc", format!("provider_installation {{\nfilesystem_mirror {{ path = {mirror:?} }}\n}}\n"));
    let mut command = project.command(args);
    command.env("TF_CLI_CONFIG_FILE", "cli.tfrc").env("TFCORNER_CACHE_DIR", project.path("cache"));
    project.finish(command.arg("-e").arg(engine(TERRAFORM).path))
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
fn a_step_can_ask_for_the_named_build_after_another() {
    let steps = "validate \"old\" {}\nvalidate \"new\" {\nprovider \"hashicorp/tfcoremock\" { binary = true }\n}";
    let project = project(&format!("provider \"hashicorp/tfcoremock\" {{ version = \"1.0.0\" }}\n{steps}"));
    publish(&project, "1.0.0", "other");
    mirrored(&project, &["run", "case"]).exits(2).says("no build of `hashicorp/tfcoremock` is named");
    mirrored(&project, &["run", "case", BUILD]).exits(0);
    assert_eq!(project.read("launches"), "other\nbuild\n");
}

#[test]
fn a_providers_log_comes_with_a_failure_and_a_trace_and_shows_no_secret() {
    let project = project("plan \"a\" {}");
    let entry = r#"{"@level":"debug","@message":"calling home","tf_req_id":"7","password":"c0rrect-h0rse"}"#;
    project.write("build.sh", format!("echo '{entry}' >&2; echo \"using $KEY\" >&2"));
    let run = |more: &[&str]| {
        let mut command = project.run_command(TERRAFORM);
        project.finish(command.args([BUILD, "--provider-env=KEY"]).args(more).env("KEY", "k3y-0f-mine"))
    };
    run(&[]).exits(0).never_says("calling home");
    run(&["--trace"]).exits(0).says("provider log: [DEBUG] calling home");
    project.write("case/scenario.hcl", "plan \"a\" {\nexpect {\nchanges { empty = true }\n}\n}");
    run(&[]).exits(1).says("provider log: using (sensitive)").never_says("c0rrect-h0rse").never_says("k3y-0f-mine");
}

#[test]
fn a_providers_panic_is_the_headline() {
    let project = project("plan \"a\" {}");
    let effect = Effect { delivery: Some(Delivery::Die), ..Effect::default() };
    write_script(&project, "build", vec![Fault { rpc: Rpc::PlanResourceChange, filter: Default::default(), effect }]);
    project.write("build.sh", "printf 'panic: index out of range\\n\\ngoroutine 1\\n' >&2");
    project.run(&[BUILD]).exits(1).says("a crash during plan: panic: index out of range");
}

#[test]
fn a_provider_that_is_attached_answers_and_is_left_running() {
    let project = Project::new(&[("main.tf", "resource \"corner_thing\" \"a\" { name = \"a\" }")]);
    project.write("case/scenario.hcl", "provider \"hashicorp/corner\" { binary = true }");
    let mut server = tfcorner().arg("serve").stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let setting = shell_words::split(&line).unwrap().pop().unwrap();
    let (name, value) = setting.split_once('=').unwrap();
    let run = || project.finish(project.run_command(TERRAFORM).arg("--attach").env(name, value));
    let ran = [run(), run()];
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
    server.wait().unwrap();
    ran[0].exits(0);
    ran[1].exits(0);
    run().exits(3).says("cannot use the provider");
    project.run(&["--attach"]).exits(2).says("cannot attach");
}

/// `other` refuses to plan.
fn with_a_bug(scenario: &str) -> Project {
    let project = project(scenario);
    let effect = Effect { delivery: Some(Delivery::Refuse("no plans today".to_owned())), ..Effect::default() };
    write_script(&project, "other", vec![Fault { rpc: Rpc::PlanResourceChange, filter: Default::default(), effect }]);
    project
}

#[test]
fn bisect_finds_the_version_that_changed_the_outcome() {
    let project = with_a_bug("plan \"a\" {}");
    for (version, program) in [("0.9.0", "other"), ("1.0.0", "build"), ("1.0.1", "build"), ("1.0.2", "other")] {
        publish(&project, version, program);
    }
    let bisect = |range| mirrored(&project, &["bisect", "case", "--json", "results.json", "--versions", range]);
    let ran = bisect("hashicorp/tfcoremock@>=1");
    ran.exits(0).says("1.0.1 -> 1.0.2").says("no plans today").never_says("0.9.0");
    assert_eq!(ran.json["changes"], serde_json::json!([{ "before": "1.0.1", "after": "1.0.2", "skipped": [] }]));
    bisect("hashicorp/tfcoremock@>1.0.1").exits(2).says("a search needs two versions");
}

#[test]
fn reduce_cuts_what_a_real_provider_is_given_only_if_it_may() {
    let main = format!("resource \"{TYPE}\" \"a\" {{\n  string = \"needless\"\n}}\n");
    let project = project(&format!("apply \"a\" {{\n  files = {{\n    \"main.tf\" = <<-E\n{main}E\n  }}\n}}\n"));
    let effect = Effect { delivery: Some(Delivery::Refuse("no".to_owned())), ..Effect::default() };
    write_script(&project, "build", vec![Fault { rpc: Rpc::ApplyResourceChange, filter: Default::default(), effect }]);
    let reduce = |out: &str, more: &[&str]| {
        mirrored(&project, &[&["reduce", "case", BUILD, "--repeat=1", "--out", out], more].concat()).exits(0);
        project.read(&format!("{out}/scenario.hcl"))
    };
    assert!(reduce("whole", &[]).contains("needless"));
    let cut = reduce("cut", &["--cut-attributes"]);
    assert!(cut.contains(TYPE) && !cut.contains("needless"), "{cut}");
}

#[test]
fn a_build_that_no_scenario_would_run_is_refused() {
    let project = project("");
    project.run(&["--provider=hashicorp/tfcoremok=build"]).exits(2).says("no scenario would run the provider");
    project.run(&["--provider=hashicorp/tfcoremock=missing"]).exits(2).says("there is no program at `missing`");
    project.run(&[BUILD, "--provider=tfcoremock=other"]).exits(2).says("named twice");
}
