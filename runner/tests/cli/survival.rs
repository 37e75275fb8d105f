//! However a run ends, no process or temporary directory stays, and the cases that finished are reported.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::rig::{Project, TERRAFORM};

const THING: &str = "resource \"corner_thing\" \"a\" {}\n";

/// Two scenarios, run one at a time: `a` passes, and `b` hangs in a provisioner that ignores SIGINT.
fn hanging() -> Project {
    let project = Project::new(&[("a/main.tf", THING), ("b/scenario.hcl", "allow = [\"provisioners\"]")]);
    let command = "trap '' INT; sleep 600 & echo $PPID $$ $! > pids.new; mv pids.new pids; wait";
    project.write(
        "case/b/main.tf",
        format!("resource \"corner_thing\" \"a\" {{\n provisioner \"local-exec\" {{ command = {command:?} }}\n}}"),
    );
    project
}

fn start(project: &Project) -> Child {
    let child = project.run_command(TERRAFORM).args(["-j", "1"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let copies = |dir: &PathBuf| std::fs::copy(dir.join("work/pids"), project.path("pids")).is_ok();
    until("the provisioner starts", || project.leftovers().iter().any(copies));
    child.unwrap()
}

/// Waits for something that is bound to happen. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn until(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn all_processes_end(project: &Project) {
    let runs = |pid: &str| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        state.trim_ascii().first().is_some_and(|state| *state != b'Z')
    };
    until("every process ends", || !project.read("pids").split_whitespace().any(runs));
}

#[track_caller]
pub fn nothing_is_left(project: &Project) {
    all_processes_end(project);
    assert_eq!(project.leftovers(), [] as [&Path; 0]);
}

#[test]
fn a_signal_ends_the_run_and_the_report_holds_the_finished_cases() {
    for signal in [Signal::INT, Signal::TERM] {
        let project = hanging();
        let runner = start(&project);
        kill_process(Pid::from_child(&runner), signal).unwrap();
        let ran = project.ran(runner.wait_with_output().unwrap());
        assert_eq!((ran.exits(130).verdicts(), ran.json["interrupted"].as_bool()), (vec!["pass"], Some(true)));
        nothing_is_left(&project);
    }
}

#[test]
fn neither_an_engine_nor_its_directory_outlives_a_killed_runner() {
    for signal in [Signal::KILL, Signal::QUIT] {
        let project = hanging();
        let mut runner = start(&project);
        kill_process(Pid::from_child(&runner), signal).unwrap();
        runner.wait().unwrap();
        all_processes_end(&project);
        until("the directories go", || project.leftovers().is_empty());
    }
}

#[test]
fn the_next_run_removes_what_a_killed_watchdog_left_but_not_what_was_kept() {
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", "validate \"v\" {}")]);
    project.run(&["--keep"]).exits(0);
    let kept = project.leftovers();
    assert_eq!(kept.len(), 1);
    project.write("tmp/tfcorner-0123abcd-aBcDeF/work/terraform.tfstate", "{}");
    project.run(&[]).exits(0);
    assert_eq!(project.leftovers(), kept);
}

#[test]
fn a_killed_engine_is_a_crash() {
    let project = hanging();
    let runner = start(&project);
    let engine = project.read("pids").split(' ').next().unwrap().parse().unwrap();
    kill_process(Pid::from_raw(engine).unwrap(), Signal::KILL).unwrap();
    let ran = project.ran(runner.wait_with_output().unwrap());
    assert_eq!(ran.exits(1).says("killed by signal 9").verdicts(), ["pass", "fail"]);
    nothing_is_left(&project);
}

#[test]
fn an_engine_that_hangs_times_out_which_is_not_an_error_that_can_be_expected() {
    for (listed, code) in [("error { summary = anything() }", 1), ("timeout { phase = \"plan\" }", 0)] {
        let project = Project::new(&[
            ("main.tf", THING),
            ("scenario.hcl", &format!("plan \"p\" {{\n expect {{\n {listed}\n }}\n}}")),
        ]);
        project.write("pids", "");
        let engine = project.wrapped_engine(&format!(
            "trap '' INT; sleep 600 & echo $$ $! > '{}'; wait",
            project.path("pids").display()
        ));
        let ran = project.finish(&mut project.command(&["run", "case", "--timeout", "500ms", "-e", &engine]));
        ran.exits(code).says(if code == 1 { "timed out during plan" } else { "1 passed" });
        nothing_is_left(&project);
    }
}

#[test]
fn a_background_child_does_not_outlive_a_launch_that_went_well() {
    let project = Project::new(&[("main.tf", THING)]);
    let engine = project.wrapped_engine(&format!("sleep 600 & echo $! >> '{}'", project.path("pids").display()));
    project.finish(&mut project.command(&["run", "case", "-e", &engine])).exits(0);
    nothing_is_left(&project);
}

#[test]
fn a_closed_output_pipe_loses_no_report() {
    let project = Project::new(&[("a/main.tf", THING), ("b/main.tf", "broken")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project.run_command(TERRAFORM).stdout(writer.try_clone().unwrap()).stderr(writer).output().unwrap();
    assert_eq!(project.ran(output).exits(1).verdicts(), ["pass", "fail"]);
    assert_eq!(project.leftovers(), [] as [&Path; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_broken_surroundings_and_never_the_expected_error() {
    use std::io::Write;

    use crate::rig;

    let on_small_disk = |project: &Project, size: &str, script: &str| {
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", &format!("mount -t tmpfs -o size={size} tmpfs tmp && {script}")]);
        command.arg(rig::tfcorner().get_program()).arg(rig::engine(TERRAFORM).path);
        command
            .current_dir(project.path(""))
            .env("TMPDIR", project.path("tmp"))
            .output()
            .map(|output| project.ran(output))
    };
    let config = "resource \"corner_thing\" \"a\" { name = join(\"\", [for n in range(1000) : sha512(n)]) }";
    let project = Project::new(&[
        ("main.tf", config),
        ("scenario.hcl", "apply \"a\" {\n expect {\n error { summary = anything() }\n }\n}"),
    ]);
    if !on_small_disk(&project, "4k", "true").is_ok_and(|ran| ran.code == Some(0)) {
        assert!(std::env::var_os("CI").is_none(), "CI must let a user mount a small disk with `unshare -rm`");
        // Not `eprintln!`, whose text the test harness would hide.
        return writeln!(std::io::stderr(), "SKIPPED: this machine does not let a user mount a small disk").unwrap();
    }
    for size in ["4k", "12k", "20k", "64k", "128k"] {
        let script = r#"{ "$0" run case --json results.json -e "$1"; code=$?; ls tmp; exit $code; }"#;
        let ran = on_small_disk(&project, size, script).unwrap();
        assert_eq!(ran.exits(3).verdicts(), ["error"], "{size}");
        assert!(ran.text.contains("is full") || ran.text.contains("No space left"), "{size}: {}", ran.text);
        assert!(!ran.text.lines().any(|line| line.starts_with("tfcorner-")), "{size}: {}", ran.text);
    }
}
