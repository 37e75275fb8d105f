//! `run --failed` and `run --watch`.

use std::fs::File;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use crate::rig::{self, Project, Ran, TERRAFORM, TOFU};
use crate::survival::until;

fn expecting(value: u8) -> String {
    format!("plan \"p\" {{\nexpect {{\noutput \"a\" {{ planned = {value} }}\n}}\n}}")
}

/// `case/one` and `case/two` fail, and `case/fine` passes.
fn project() -> Project {
    let project = Project::new(&[]);
    for (name, value) in [("one", 0), ("two", 0), ("fine", 1)] {
        project.write(&format!("case/{name}/main.tf"), "output \"a\" { value = 1 }");
        project.write(&format!("case/{name}/scenario.hcl"), expecting(value));
    }
    project
}

fn command(project: &Project, args: &[&str]) -> Command {
    let mut command = project.command(&["run", "--json", "results.json"]);
    command.args(args).env("TFCORNER_CACHE_DIR", project.path("cache"));
    command
}

fn path_of(release: &str) -> String {
    rig::engine(release).path.display().to_string()
}

fn names(ran: &Ran) -> Vec<&str> {
    ran.json["cases"].as_array().into_iter().flatten().filter_map(|case| case["scenario"].as_str()).collect()
}

#[test]
fn the_cases_that_failed_are_run_again_until_each_has_passed() {
    let (project, engine) = (project(), path_of(TERRAFORM));
    let run = |args: &[&str]| project.finish(&mut command(&project, args));
    run(&["--failed"]).exits(4).says("no case is left that failed");
    run(&["case", "-e", &engine, "--protocol", "5"]).exits(1);
    assert_eq!(names(run(&["case", "-e", &engine, "--failed"]).exits(1)), ["one", "two"]);
    run(&["case", "-e", &path_of(TOFU), "--failed"]).exits(4).says("none of these cases failed");
    project.finish(command(&project, &["--failed"]).current_dir(project.path("case"))).exits(4);

    project.write("case/one/scenario.hcl", expecting(1));
    run(&["case/one", "--failed"]).exits(0).says("leaves out 1 case");
    let ran = run(&["--failed"]);
    assert_eq!((names(ran.exits(1)), &ran.json["cases"][0]["protocol"]), (vec!["two"], &5.into()));
    std::fs::remove_dir_all(project.path("case/two")).unwrap();
    run(&["--failed"]).exits(4);
}

#[test]
fn a_case_does_not_pass_for_lack_of_the_option_that_made_it_fail() {
    let warns =
        "check \"c\" {\nassert {\ncondition = var.a\nerror_message = \"No.\"\n}\n}\nvariable \"a\" { default = false }";
    let project = Project::new(&[("main.tf", warns), ("scenario.hcl", "plan \"p\" {}")]);
    let (engine, run) = (path_of(TERRAFORM), |args: &[&str]| project.finish(&mut command(&project, args)));
    run(&["case", "-e", &engine, "--strict-warnings"]).exits(1);
    run(&["case", "-e", &engine]).exits(0);
    run(&["--failed"]).exits(2).says("failed with `--strict-warnings`");
    run(&["--failed", "--strict-warnings"]).exits(1);
}

/// A process that ends with its test.
struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_watch_runs_once_for_each_change_and_outlives_a_scenario_that_cannot_be_read() {
    let project = project();
    let engine = project.wrapped_engine(":");
    // Its own output lies among the files that it watches.
    let printed = File::create(project.path("case/one/printed")).unwrap();
    let mut watch = command(&project, &["case/one", "--watch", "-e", &engine, "--html", "case/one/report.html"]);
    let mut watch = Watching(watch.stdout(printed.try_clone().unwrap()).stderr(printed).spawn().unwrap());
    let round = |number: usize, says: &str| {
        let rounds =
            || Vec::from_iter(project.read("case/one/printed").split("Waiting for a change").map(str::to_owned));
        until("the round ends", || rounds().len() > number + 1);
        assert!(rounds()[number].contains(says), "{:#?}", rounds());
    };
    round(0, "Failed: 1 case");
    project.write("case/one/scenario.hcl", "plan {");
    round(1, "error: ");
    project.write("case/one/scenario.hcl", expecting(1));
    round(2, "Passed: 1 case");
    project.wrapped_engine("true");
    round(3, "engine` has changed");

    kill_process(Pid::from_child(&watch.0), Signal::INT).unwrap();
    assert_eq!(watch.0.wait().unwrap().code(), Some(130));
    assert!(project.leftovers().is_empty());
}
