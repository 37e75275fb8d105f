//! The kernel stops each escape without the parser's guards: these scenarios are built in memory, and never surveyed.

use std::net::{TcpListener, UdpSocket};
use std::process::{Command, Stdio};
use std::sync::Arc;

use tfcorner_exec::{Case, Context, Execution, Options, StepEngines, execute};
use tfcorner_model::config::Config;
use tfcorner_model::permission::Permission::{self, HostFiles, Network, Provisioners, RemoteModules, RemoteState};
use tfcorner_model::results::Verdict;
use tfcorner_model::scenario::{Invocation, Scenario, Step, StepKind};
use tfcorner_model::tree::File;
use tfcorner_provider::Protocol;

use crate::rig::{self, Project, TERRAFORM, TOFU};

const SECRET: &str = "made-up-7431";

fn command(args: &[&str]) -> StepKind {
    let args = args.iter().map(|word| (*word).to_owned()).collect();
    StepKind::Command(Invocation { args, stdin: String::new(), env: Default::default(), is_implied: false })
}

fn run_steps(release: &str, files: Vec<(&str, File)>, steps: Vec<StepKind>, allow: &[Permission]) -> Execution {
    assert!(tfcorner_exec::process::can_confine(), "these tests need Landlock and seccomp, or macOS");
    let config = Arc::new(Config::unsurveyed(files.into_iter().map(|(path, file)| (path.to_owned(), file)).collect()));
    let mut steps = steps.into_iter().enumerate().map(|(n, kind)| Step::new(n.to_string(), kind, Arc::clone(&config)));
    let mut scenario = Scenario::new("escape", steps.next().unwrap());
    scenario.steps.extend(steps);
    scenario.allow.extend(allow.iter().cloned());
    let (engine, step_engines) = (rig::engine(release), StepEngines::default());
    let case = Case { scenario: &scenario, engine: &engine, step_engines: &step_engines, protocol: Protocol::V6 };
    execute(&case, &Options::default(), &Context::default()).unwrap()
}

fn apply() -> StepKind {
    StepKind::Apply { options: Default::default(), settles: false }
}

fn run(release: &str, main: &str, allow: &[Permission]) -> Execution {
    run_steps(release, vec![("main.tf", File::new(main))], vec![apply()], allow)
}

fn init_and_apply(main: &str, allow: &[Permission]) -> Execution {
    run_steps(TERRAFORM, vec![("main.tf", File::new(main))], vec![command(&["init"]), apply()], allow)
}

fn provisioner(arguments: &str) -> String {
    format!("resource \"terraform_data\" \"a\" {{\n provisioner \"local-exec\" {{\n{arguments}\n}}\n}}\n")
}

fn shell(script: &str) -> String {
    provisioner(&format!("command = {script:?}"))
}

#[track_caller]
fn is_denied(ran: &Execution, words: &str) {
    let reason = ran.details.reason.as_deref().unwrap_or_default();
    assert!(
        ran.verdict == Verdict::Error && reason.contains("refused") && reason.contains(words),
        "{:#?}",
        ran.details
    );
    assert!(!format!("{:?}{:?}", ran.details, ran.observations).contains(SECRET));
}

#[track_caller]
fn passes(ran: &Execution) {
    assert_eq!(ran.verdict, Verdict::Pass, "{:#?}", ran.details);
}

#[test]
fn a_file_of_the_users_is_read_only_with_host_files() {
    let project = Project::new(&[]);
    project.write("my files/key", SECRET);
    let key = project.path("my files/key");
    let main = format!("output \"o\" {{ value = file({key:?}) }}");
    for release in rig::matrix() {
        is_denied(&run(&release, &main, &[]), "--allow host_files");
    }
    for function in ["filebase64(KEY)", "filesha256(KEY)", "templatefile(KEY, {})"] {
        let main = format!("output \"o\" {{ value = {} }}", function.replace("KEY", &format!("{key:?}")));
        is_denied(&run(TERRAFORM, &main, &[]), "--allow host_files");
    }
    is_denied(&run(TERRAFORM, &main, &[Provisioners, RemoteModules, RemoteState, Network]), "--allow host_files");
    is_denied(&run(TERRAFORM, &shell(&format!("cat {key:?}")), &[Provisioners]), "--allow host_files");
    let allowed = run(TERRAFORM, &main, &[HostFiles]);
    passes(&allowed);
    assert!(format!("{:?}", allowed.observations).contains(SECRET));

    let swallowed = run(TERRAFORM, &format!("output \"o\" {{ value = try(file({key:?}), \"unread\") }}"), &[]);
    let seen = format!("{:?}", swallowed.observations);
    assert!(seen.contains("unread") && !seen.contains(SECRET));
}

#[test]
fn no_permission_shows_another_process() {
    let mut other = Command::new("cat").env_clear().env("TOKEN", SECRET).stdin(Stdio::piped()).spawn().unwrap();
    if cfg!(target_os = "linux") {
        let path = format!("/proc/{}/environ", other.id());
        for allow in [&[][..], &[HostFiles, Provisioners]] {
            is_denied(&run(TERRAFORM, &format!("output \"o\" {{ value = file({path:?}) }}"), allow), "no permission");
        }
    }
    let listed = run(TERRAFORM, &shell(&format!("ps eww -p {}; exit 1", other.id())), &[HostFiles, Provisioners]);
    assert!(!format!("{:?}{:?}", listed.details, listed.observations).contains(SECRET));
    drop(other.stdin.take());
    assert!(other.wait().unwrap().success());
}

#[test]
fn no_program_runs_without_its_permission() {
    for release in rig::matrix() {
        is_denied(&run(&release, &shell("true"), &[]), "--allow provisioners");
    }
    is_denied(&run(TERRAFORM, &shell("true"), &[RemoteModules, RemoteState, HostFiles]), "--allow provisioners");
    passes(&run(TERRAFORM, &shell("true"), &[Provisioners]));

    // Not the scenario's own, and not the engine, which is the one file that is executable.
    let engine = format!("interpreter = [{:?}]\ncommand = \"version\"", rig::engine(TERRAFORM).path);
    is_denied(&run(TERRAFORM, &provisioner(&engine), &[]), "--allow provisioners");
    let own = || {
        let main = provisioner("interpreter = [\"./own\"]\ncommand = \"x\"");
        vec![("main.tf", File::new(main)), ("own", File::program("#!/bin/sh\n"))]
    };
    is_denied(&run_steps(TERRAFORM, own(), vec![apply()], &[]), "--allow provisioners");
    passes(&run_steps(TERRAFORM, own(), vec![apply()], &[Provisioners]));

    let encrypted = "terraform {\n encryption {\n key_provider \"external\" \"k\" { command = [\"/bin/sh\"] }\n \
                     method \"aes_gcm\" \"m\" { keys = key_provider.external.k }\n state { method = method.aes_gcm.m }\n }\n}";
    is_denied(&run(TOFU, encrypted, &[]), "running `/bin/sh`");
}

#[test]
fn a_hidden_test_file_runs_no_provisioner() {
    let files = vec![
        ("main.tf", File::new("")),
        ("m/main.tf", File::new(shell("true"))),
        ("tests/.b.tftest.hcl", File::new("run \"b\" {\n module { source = \"./m\" }\n}")),
    ];
    is_denied(&run_steps(TERRAFORM, files, vec![command(&["init"]), command(&["test"])], &[]), "--allow provisioners");
}

#[test]
fn a_module_outside_is_not_loaded_even_with_remote_modules() {
    let project = Project::new(&[]);
    project.write("far/main.tf", format!("output \"o\" {{ value = {SECRET:?} }}"));
    let far = project.path("far").display().to_string();
    for source in [format!("./{}{far}", ". ${~\".\"}/".repeat(16)), far] {
        let main = format!("module \"m\" {{ source = \"{source}\" }}");
        is_denied(&init_and_apply(&main, &[]), "--allow host_files");
        is_denied(&init_and_apply(&main, &[RemoteModules]), "--allow host_files");
    }
}

#[test]
fn nothing_is_written_outside_the_case() {
    let project = Project::new(&[]);
    let target = project.path("written");
    let backend = format!("terraform {{\n backend \"local\" {{ path = {target:?} }}\n}}\noutput \"o\" {{ value = 1 }}");
    is_denied(&init_and_apply(&backend, &[]), "writing");
    is_denied(&run(TERRAFORM, &shell(&format!("echo > {target:?}")), &[Provisioners, HostFiles]), "writing");
    assert!(!target.exists());
}

#[test]
fn no_packet_leaves_without_a_permission() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    let address = tcp.local_addr().unwrap();
    let state = format!(
        "data \"terraform_remote_state\" \"s\" {{\n backend = \"http\"\n config = {{ address = \"http://{address}\", retry_max = 0 }}\n}}"
    );
    is_denied(&run(TERRAFORM, &state, &[]), "a connection");
    is_denied(&run(TERRAFORM, &state, &[RemoteModules, Provisioners, HostFiles]), "a connection");
    is_denied(&init_and_apply(&format!("module \"m\" {{ source = \"http://{address}/m.zip\" }}"), &[]), "a connection");
    assert!(tcp.accept().is_err());

    let port = udp.local_addr().unwrap().port();
    let send =
        provisioner(&format!("interpreter = [\"bash\", \"-c\"]\ncommand = \"echo > /dev/udp/127.0.0.1/{port}\""));
    assert_eq!(run(TERRAFORM, &send, &[Provisioners]).verdict, Verdict::Error);
    assert!(udp.recv(&mut [0; 8]).is_err());
    passes(&run(TERRAFORM, &send, &[Provisioners, Network]));
    crate::survival::until("the packet comes", || udp.recv(&mut [0; 8]).is_ok());
}
