//! A provider under test: what it is given, how often it is started, and what becomes of its objects.
//!
//! Ours plays the real one here, as tfcoremock with its files outside the case, so that a test can see them.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use assert_cmd::cargo::cargo_bin;
use rustix::process::{Pid, Signal, kill_process};
use tfcorner_provider::declared::mock;
use tfcorner_provider::fault::{Action, CallFilter, Effect, Fault};
use tfcorner_provider::script::Script;
use tfcorner_provider::{Delivery, Rpc};

use crate::rig::{Project, Ran, TERRAFORM, TOFU};
use crate::survival::{all_processes_end, nothing_is_left, until};

const TYPE: &str = "tfcoremock_simple_resource";

fn object(id: &str, more: &str) -> String {
    format!("resource \"{TYPE}\" \"{id}\" {{\nid = \"{id}\"\n{more}\n}}\n")
}

/// Its object is written first, and then its answer is held back.
fn slow(action: Action, delivery: Delivery) -> Fault {
    let filter = CallFilter {
        action: Some(action),
        object: vec![("id".parse().unwrap(), "slow".into())],
        ..CallFilter::default()
    };
    Fault { rpc: Rpc::ApplyResourceChange, filter, effect: Effect { delivery: Some(delivery), ..Effect::default() } }
}

/// `prelude` is run by the shell at each launch of the provider.
fn project(main: &str, steps: &str, prelude: &str, faults: Vec<Fault>) -> Project {
    let scenario =
        format!("provider \"hashicorp/tfcoremock\" {{\nbinary = \"../provider\"\nenv = [\"NAMED\"]\n}}\n{steps}");
    let project = Project::new(&[("main.tf", main), ("scenario.hcl", &scenario)]);
    let declaration = mock::declaration(None, &|name| name == TYPE).unwrap().into();
    project.write("script.json", serde_json::to_vec(&Script { declaration, faults, drift: Vec::new() }).unwrap());
    let (dir, binary) = (project.path(""), cargo_bin!("terraform-provider-corner"));
    let launcher = format!(
        "#!/bin/sh\ncd {dir:?}\necho $$ >> pids\n{prelude}\nTFCORNER_DECLARATION=script.json exec {binary:?}\n"
    );
    project.write_program("provider", &launcher);
    project
}

fn objects(project: &Project) -> Vec<String> {
    let files = fs::read_dir(project.path("terraform.resource")).into_iter().flatten();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn all_is_gone(project: &Project) {
    assert!(project.path("terraform.resource").exists(), "nothing was ever created");
    assert_eq!(objects(project), [] as [&str; 0]);
    nothing_is_left(project);
}

#[track_caller]
fn kept_state(ran: &Ran) -> String {
    let path = format!("{}/terraform.tfstate", ran.json["cases"][0]["kept"].as_str().unwrap());
    ran.says("real objects may still exist").says(&path);
    fs::read_to_string(path).unwrap()
}

fn start(project: &Project, release: &str) -> Child {
    project.run_command(release).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn calls_are_checked_and_traced_on_either_protocol_with_one_process_for_each_launch() {
    let steps = "apply \"a\" {\nexpect {\ncall \"ApplyResourceChange\" { request = { \"config.id\" = \"a\" } }\n}\n}";
    for protocol in [5, 6] {
        let project = project(&object("a", ""), steps, &format!("export TFCORNER_PROTOCOL={protocol}"), Vec::new());
        project.run(&["--trace"]).exits(0).says(&format!("ApplyResourceChange {TYPE}"));
        // The plan, the apply, the second plan and the cleanup.
        assert_eq!(project.read("pids").lines().count(), 4);
        all_is_gone(&project);
    }
}

#[test]
fn an_alias_keeps_its_own_configuration_and_a_failed_apply_is_cleaned_up() {
    let blocks = "provider \"tfcoremock\" {}\nprovider \"tfcoremock\" {\nalias = \"b\"\nfail_on_create = [\"b\"]\n}\n";
    let main = [blocks, &object("a", ""), &object("b", "provider = tfcoremock.b")].concat();
    let project = project(&main, "", "", Vec::new());
    project.run(&[]).exits(1).says("failed to create resource");
    all_is_gone(&project);
}

#[test]
fn only_the_variables_that_are_named_reach_the_provider() {
    let project = project(&object("a", ""), "validate \"a\" {}", "echo \"$NAMED/$OTHER\" > seen", Vec::new());
    project.finish(project.run_command(TERRAFORM).envs([("NAMED", "yes"), ("OTHER", "no")])).exits(0);
    assert_eq!(project.read("seen"), "yes/\n");
}

#[test]
fn a_provider_that_insists_on_tls_gets_it() {
    let project = project(&object("a", ""), "", "[ -n \"$PLUGIN_CLIENT_CERT\" ] || exit 1", Vec::new());
    project.run(&[]).exits(0);
    all_is_gone(&project);
}

#[test]
fn a_provider_that_does_not_start_is_an_error_with_its_last_words() {
    let project = project(
        &object("a", ""),
        "plan \"a\" {\nexpect {\nerror { summary = anything() }\n}\n}",
        "echo no licence >&2; exit 1",
        Vec::new(),
    );
    assert_eq!(project.run(&[]).exits(3).says("no licence").verdicts(), ["error"]);
}

#[test]
fn what_was_created_is_deleted_wherever_it_is_and_what_was_imported_stays() {
    let main = object("guarded", "lifecycle { prevent_destroy = true }") + &object("theirs", "string = \"changed\"");
    let steps = format!(
        "import \"theirs\" {{\naddress = \"{TYPE}.theirs\"\nid = \"theirs\"\nexpect {{\nchanges {{ update = 1 }}\n}}\n}}
         command \"forget\" {{ args = [\"state\", \"rm\", \"{TYPE}.guarded\"] }}
         command \"elsewhere\" {{\nconfig = \"other\"\nargs = [\"workspace\", \"new\", \"other\"]\n}}
         apply \"other\" {{}}
         command \"back\" {{ args = [\"workspace\", \"select\", \"default\"] }}
         plan \"fails\" {{ config = \"broken\" }}"
    );
    let project = project(&main, &steps, "", Vec::new());
    project.write("case/other/main.tf", object("other", "lifecycle { prevent_destroy = true }"));
    project.write("case/broken/main.tf", "output \"a\" { value = nothing }");
    project.write("terraform.resource/theirs.json", r#"{"values":{"id":{"string":"theirs"}}}"#);
    project.run(&[]).exits(1).says("Invalid reference");
    assert_eq!(objects(&project), ["theirs.json"]);
    nothing_is_left(&project);
}

#[test]
fn an_object_that_cannot_be_deleted_is_named_and_the_state_kept() {
    let main =
        ["provider \"tfcoremock\" { fail_on_delete = [\"stuck\"] }\n", &object("stuck", ""), &object("free", "")];
    let project = project(&main.concat(), "", "", Vec::new());
    let ran = project.run(&[]);
    ran.exits(3).says(&format!("{TYPE} \"stuck\": failed to delete resource"));
    assert!(kept_state(&ran).contains("stuck"));
    assert_eq!(objects(&project), ["stuck.json"]);
}

#[test]
fn ctrl_c_during_a_create_still_deletes_the_object() {
    for release in [TERRAFORM, TOFU] {
        let project = project(&object("slow", ""), "", "", vec![slow(Action::Create, Delivery::Delay(Duration::MAX))]);
        let runner = start(&project, release);
        until("the create begins", || objects(&project).len() == 1);
        kill_process(Pid::from_child(&runner), Signal::INT).unwrap();
        project.ran(runner.wait_with_output().unwrap()).exits(130);
        all_is_gone(&project);
    }
}

#[test]
fn a_killed_run_keeps_the_state_of_real_objects_and_the_next_run_names_it() {
    let project = project(&object("slow", ""), "", "", vec![slow(Action::Create, Delivery::Delay(Duration::MAX))]);
    let mut runner = start(&project, TERRAFORM);
    until("the create begins", || objects(&project).len() == 1);
    runner.kill().unwrap();
    runner.wait().unwrap();
    all_processes_end(&project);
    let next = project.finish(&mut project.command(&["list", "case"]));
    let [kept] = &project.leftovers()[..] else { panic!("{:?}", project.leftovers()) };
    next.exits(0).says("real objects").says(kept.file_name().unwrap().to_str().unwrap());
    assert!(kept.join("work/main.tf").exists());
}

#[test]
fn a_timeout_during_a_create_still_deletes_the_object() {
    let faults = vec![slow(Action::Create, Delivery::Delay(Duration::MAX))];
    let project = project(&object("slow", ""), "apply \"a\" { timeout = \"6s\" }", "", faults);
    assert_eq!(project.run(&[]).exits(1).verdicts(), ["fail"]);
    all_is_gone(&project);
}

#[test]
fn a_second_ctrl_c_keeps_the_state_and_names_it() {
    let main = object("first", "") + &object("slow", &format!("string = {TYPE}.first.id"));
    let project = project(&main, "", "", vec![slow(Action::Delete, Delivery::Hang)]);
    let runner = start(&project, TERRAFORM);
    until("the cleanup hangs", || {
        fs::read_to_string(project.path("pids")).is_ok_and(|pids| pids.lines().count() == 4)
            && objects(&project) == ["first.json"]
    });
    let pid = Pid::from_child(&runner);
    let runner = std::cell::RefCell::new(runner);
    until("the runner gives up", || {
        kill_process(pid, Signal::INT).unwrap();
        std::thread::sleep(Duration::from_millis(100));
        runner.borrow_mut().try_wait().unwrap().is_some()
    });
    let runner = runner.into_inner();
    let ran = project.ran(runner.wait_with_output().unwrap());
    assert!(kept_state(ran.exits(130).says("\"first\": it was interrupted")).contains("first"));
}

#[test]
fn an_object_whose_deletion_kills_the_provider_spoils_no_other() {
    let main = object("first", "") + &object("slow", &format!("string = {TYPE}.first.id"));
    let project = project(&main, "", "", vec![slow(Action::Delete, Delivery::Die)]);
    project.run(&[]).exits(0);
    all_is_gone(&project);
}
