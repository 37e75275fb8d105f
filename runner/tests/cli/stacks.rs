//! The Stacks driver: its checks can fail, its server's death is contained, and what it cannot do is refused.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::rig::{OLD_TERRAFORM, Project, Ran, TERRAFORM, TOFU};
use crate::survival::{nothing_is_left, until};

const STACK: &str = r#"
required_providers {
  corner = { source = "hashicorp/corner", version = "~> 5.0" }
}
provider "corner" "main" {}
component "c" {
  source    = "./m"
  providers = { corner = provider.corner.main }
}
"#;

const NEEDS_CORNER: &str = "terraform {\n required_providers {\n corner = { source = \"hashicorp/corner\" }\n }\n}\n";

/// One resource that is applied, and one that is always deferred.
const DEFERRING: &str =
    "resource \"corner_thing\" \"now\" {}\nresource \"corner_deferred\" \"later\" { defer = true }\n";

const CONSTANT: &str = "output \"o\" {\n type = number\n value = 1\n}\n";

/// Terraform reads this, and our parser does not.
const UNPARSED: &str = "locals { a = { x = 1, x = 2 } }\n";

const PROVISIONER: &str =
    "resource \"terraform_data\" \"a\" {\n provisioner \"local-exec\" { command = \"true\" }\n}\n";

/// A stack of one component, whose module is `module`.
fn stack(module: &str, scenario: &str) -> Project {
    let files = [("main.tfcomponent.hcl", STACK), ("m/needs.tf", NEEDS_CORNER), ("m/main.tf", module)];
    Project::new(&[&files[..], &[("scenario.hcl", scenario)]].concat())
}

fn run_wrapped(project: &Project, script: &str) -> Ran {
    let engine = project.wrapped_engine(script);
    project.finish(&mut project.command(&["run", "case", "--json", "results.json", "-e", &engine]))
}

/// A script that notes the server's process, and starts another in its group as a provider would be.
fn noting_processes(project: &Project) -> String {
    format!("sleep 600 > /dev/null & echo $$ $! >> '{}'", project.path("pids").display())
}

#[test]
fn every_check_of_a_stack_can_fail() {
    let project = stack(
        DEFERRING,
        r#"apply "a" {
          settles = false
          expect {
            rounds = 1
            resource "component.c.corner_deferred.later" { deferred = "deferred_prereq" }
            resource "component.c.corner_thing.now" { deferred = "absent_prereq" }
            resource "component.c.corner_thing.typo" { deferred = null }
            component "component.c" { complete = true }
            component "component.c" { absent = true }
            component "component.typo" {}
            changes { deferred = 0 }
          }
        }"#,
    );
    let ran = project.run(&[]);
    ran.exits(1).says("did not converge").says("neither holds nor defers").says("\"absent_prereq\"");
    assert_eq!(ran.text.matches("--> case/scenario.hcl").count(), 8, "{}", ran.text);
}

#[test]
fn a_stack_that_still_defers_has_neither_settled_nor_converged() {
    let ran = stack(DEFERRING, "").run(&[]);
    ran.exits(1).says("is not empty").says("defer component.c.corner_deferred.later (absent_prereq)");

    let capped = "apply \"a\" {\n rounds = 2\n settles = false\n}";
    stack(DEFERRING, capped).run(&[]).exits(1).says("still deferred in round 2");
}

#[test]
fn a_stack_runs_over_both_protocols() {
    let ran = stack("resource \"corner_thing\" \"a\" {}", "").run(&["--protocol", "both"]);
    assert_eq!(ran.exits(0).verdicts(), ["pass", "pass"]);
}

#[test]
fn engines_without_the_command_are_skipped_with_the_reason() {
    let project = Project::new(&[("main.tfcomponent.hcl", CONSTANT)]);
    for release in [OLD_TERRAFORM, TOFU] {
        let ran = project.finish(&mut project.run_command(release));
        assert_eq!(ran.exits(4).says("lacks the `rpcapi` command").verdicts(), ["skip"]);
    }
}

#[test]
fn stack_files_that_the_engine_would_ignore_are_an_error() {
    let embedding = ("main.tfcomponent.hcl", "stack \"s\" { source = \"./inner\" }");
    for files in [&[("main.tfstack.hcl", CONSTANT)][..], &[embedding, ("inner/main.tfstack.hcl", CONSTANT)]] {
        let ran = Project::new(files).run(&[]);
        assert_eq!(ran.exits(2).says("main.tfstack.hcl`; rename it").verdicts(), ["error"]);
    }
}

#[test]
fn a_panic_is_a_crash_that_leaves_no_process_and_keeps_the_state() {
    let project = stack(
        "resource \"corner_thing\" \"a\" {}",
        r#"apply "create" {}
        plan "panic" {
          config = "panics"
          expect {
            crash { message = containing("panic: unsupported ContextualRef") }
          }
        }
        plan "on-a-new-server" {
          config = "."
          expect {
            resource "component.c.corner_thing.a" { action = "no-op" }
          }
        }"#,
    );
    project.write("case/panics/main.tfcomponent.hcl", "locals { flag = terraform.applying }");
    run_wrapped(&project, &noting_processes(&project)).exits(0);
    assert_eq!(project.read("pids").lines().count(), 2);
    nothing_is_left(&project);
}

#[test]
fn a_panic_does_not_pass_for_an_error() {
    let scenario = "validate \"v\" {\n expect {\n error { summary = anything() }\n }\n}";
    let project =
        Project::new(&[("main.tfcomponent.hcl", "locals { a = terraform.applying }"), ("scenario.hcl", scenario)]);
    project.run(&[]).exits(1).says("a crash during validate: panic: unsupported ContextualRef");
}

#[test]
fn a_server_that_never_answers_is_timed_out_or_interrupted() {
    let scenario = "plan \"p\" { timeout = \"200ms\" }";
    let project = Project::new(&[("main.tfcomponent.hcl", CONSTANT), ("scenario.hcl", scenario)]);
    let silent = format!("{}; wait", noting_processes(&project));
    project.write("pids", "");
    run_wrapped(&project, &silent).exits(1).says("timed out during plan");
    nothing_is_left(&project);

    project.write("pids", "");
    project.write("case/scenario.hcl", "");
    let mut command = project.command(&["run", "case", "-e", &project.wrapped_engine(&silent)]);
    let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    until("the server starts", || !project.read("pids").is_empty());
    kill_process(Pid::from_child(&runner), Signal::INT).unwrap();
    project.ran(runner.wait_with_output().unwrap()).exits(130);
    nothing_is_left(&project);
}

#[test]
fn a_call_that_takes_too_long_is_timed_out() {
    let slow = "resource \"corner_slow\" \"a\" { milliseconds = 3600000 }";
    let project = stack(slow, "apply \"a\" { timeout = \"3s\" }");
    run_wrapped(&project, &noting_processes(&project)).exits(1).says("timed out during");
    nothing_is_left(&project);
}

#[test]
fn an_interface_that_has_changed_is_named_as_the_cause() {
    let project = Project::new(&[("main.tfcomponent.hcl", CONSTANT)]);
    for (script, symptom) in [
        ("echo 'no such command' >&2; exit 1", "no such command"),
        ("echo '1|2|unix|/nowhere|grpc|'; exec sleep 600", "in place of its handshake"),
    ] {
        let ran = run_wrapped(&project, script);
        assert_eq!(ran.exits(3).says(symptom).says("may have changed it").verdicts(), ["error"]);
    }
}

#[test]
fn what_a_stack_would_ignore_is_refused_before_anything_runs() {
    let project = stack(
        "module \"far\" { source = \"acme/far/away\" }",
        r#"allow = ["remote_modules"]
        apply "a" {
          target    = ["component.c"]
          
          expect {
            resource "component.c.corner_thing.a" { tainted = false }
            text { matches = anything() }
          }
        }
        plan "p" {
          mode = "refresh-only"
          expect {
            changes { empty = true }
          }
        }
        command "c" { args = ["version"] }"#,
    );
    let ran = project.run(&[]);
    ran.says("does not describe a refresh-only plan");
    for what in ["`target`", "`tainted` check", "`text` check", "steps but", "remote modules"] {
        ran.exits(2).says(&format!("has no {what}"));
    }
    stack("", "plan \"p\" { variables = { typo = 1 } }").run(&[]).exits(2).says("has no variable `typo`");

    let scenario = "apply \"a\" {\n rounds = 2\n expect {\n component \"component.c\" { absent = true }\n }\n}";
    let ran = Project::new(&[("main.tf", ""), ("scenario.hcl", scenario)]).run(&[]);
    ran.exits(2).says("only a stack has `rounds`").says("only a stack has the `component` check");
}

#[test]
fn a_provisioner_is_refused_however_a_stack_reaches_it() {
    let removed = |name| format!("removed {{\n from = component.{name}\n source = \"./{name}\"\n}}\n");
    let component = "component \"c\" { source = \"./guarded\" }";
    for file in [
        ("main.tfcomponent.hcl", component),
        ("main.tfcomponent.hcl", &format!("{component}\n{UNPARSED}")),
        (".hidden.tfcomponent.hcl", component),
        ("main.tfcomponent.hcl", &(removed("guarded") + &removed("plain"))),
    ] {
        let modules = [("guarded/main.tf", PROVISIONER), ("plain/main.tf", ""), ("o.tfcomponent.hcl", CONSTANT)];
        Project::new(&[&modules[..], &[file]].concat()).run(&[]).exits(2).says("provisioners");
    }
}

#[test]
fn a_provider_that_was_not_found_does_not_pass_for_an_error() {
    let project = stack("", "plan \"p\" {\n expect {\n error { summary = anything() }\n }\n}");
    project.write("case/main.tfcomponent.hcl", [STACK, UNPARSED].concat());
    project.run(&[]).exits(2).says("only in files that tfcorner can parse");
}

#[test]
fn a_component_may_share_the_directory_of_its_stack() {
    let stack = "\u{feff}component \"c\" { source = \"./\" }\r\n";
    Project::new(&[("main.tfcomponent.hcl", stack), ("main.tf", "output \"o\" { value = 1 }")]).run(&[]).exits(0);
}

#[test]
fn a_diagnostic_has_its_file_from_the_stack_and_its_line() {
    let project = Project::new(&[
        ("étage un/main.tfcomponent.hcl", "component \"c\" { source = \"../m\" }"),
        ("m/main.tf", "\noutput \"o\" { value = tonumber(\"x\") }"),
        ("scenario.hcl", "plan \"p\" { config = \"étage un\" }"),
    ]);
    project.run(&[]).exits(1).says("on ../m/main.tf line 2").never_says("stack.invalid");
}

#[test]
fn a_sensitive_output_stays_out_of_a_failure() {
    let stack = "output \"o\" {\n type = string\n value = sensitive(\"hunter2\")\n sensitive = true\n}";
    let scenario = "apply \"a\" {\n expect {\n output \"o\" { applied = \"other\" }\n }\n}";
    let project = Project::new(&[("main.tfcomponent.hcl", stack), ("scenario.hcl", scenario)]);
    project.finish(&mut project.run_command(TERRAFORM)).exits(1).never_says("hunter2");
}
