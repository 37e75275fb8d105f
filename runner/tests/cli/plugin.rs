//! `terraform-provider-corner` as a process that a real engine launches.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use assert_cmd::cargo::cargo_bin;
use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process};

use crate::rig::{OLD_TERRAFORM, Project, TERRAFORM, TOFU, engine};

const THING: &str = r#"
resource "corner_echo" "a" { value = [1] }
output "type" { value = corner_echo.a.type }
"#;

/// A certificate whose key was thrown away.
const STRANGER: &str = "-----BEGIN CERTIFICATE-----
MIIBPjCB8aADAgECAhQXylBlV6H0umQb2C4dfNSPLij+7DAFBgMrZXAwFDESMBAG
A1UEAwwJbG9jYWxob3N0MCAXDTI3MDEwMjE0MDMzMVoYDzIxMjYxMjA5MTQwMzMx
WjAUMRIwEAYDVQQDDAlsb2NhbGhvc3QwKjAFBgMrZXADIQAbrB5UJAsLsO+b+I1c
vSdRjEtUSSFxu31p1FzD0fZXiKNTMFEwHQYDVR0OBBYEFJ+4IkWFkjUz4wlFYwZ7
B4u3M5Q8MB8GA1UdIwQYMBaAFJ+4IkWFkjUz4wlFYwZ7B4u3M5Q8MA8GA1UdEwEB
/wQFMAMBAf8wBQYDK2VwA0EAAKNFC8sfeADK5I0Qf/wymDM4W7Af683aWlZAbhNH
pavUp0sCB1FKxZaHYhF2FfjmOs7F08kZ0WwZpSvlQDKxBw==
-----END CERTIFICATE-----";

/// A configuration whose provider is a script that notes its process id, runs `prelude`, and then
/// becomes the real one.
fn project(config: &str, prelude: &str) -> Project {
    let project = Project::new(&[("main.tf", config)]);
    let script = format!("#!/bin/sh\necho $$ >> ../pids\n{prelude}\nexec \"$REAL_PROVIDER\"\n");
    project.write("bin/terraform-provider-corner", script);
    fs::set_permissions(project.path("bin/terraform-provider-corner"), PermissionsExt::from_mode(0o755)).unwrap();
    let overrides = format!("dev_overrides {{\n\"hashicorp/corner\" = {:?}\n}}", project.path("bin"));
    project.write("cli.tfrc", format!("provider_installation {{\n{overrides}\n}}\n"));
    project
}

fn apply(project: &Project, release: &str) -> Command {
    let mut command = Command::new(engine(release).path);
    command.args(["apply", "-auto-approve", "-no-color"]).current_dir(project.path("case")).env_clear();
    command.env("CHECKPOINT_DISABLE", "1").env("HOME", project.path("bin")).env("TMPDIR", project.path("tmp"));
    command.env("TF_CLI_CONFIG_FILE", project.path("cli.tfrc"));
    command.env("REAL_PROVIDER", cargo_bin!("terraform-provider-corner"));
    command
}

fn providers(project: &Project) -> Vec<Pid> {
    project.read("pids").lines().map(|line| Pid::from_raw(line.parse().unwrap()).unwrap()).collect()
}

/// Starts an apply in a process group of its own, and returns once the provider is creating.
fn start_slow_apply(project: &Project) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut command = apply(project, TERRAFORM);
    command.env("TF_LOG", "trace").process_group(0);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("GRPCProvider.v6: ApplyResourceChange")));
    (child, lines)
}

const SLOW: &str = "resource \"corner_slow\" \"a\" { milliseconds = 600000 }";

#[test]
fn engines_launch_it_under_mutual_tls_and_it_exits_when_told() {
    for (release, protocol) in [(TERRAFORM, "6"), (OLD_TERRAFORM, "5"), (TOFU, "6")] {
        let project = project(THING, "");
        let mut command = apply(&project, release);
        command.env("TFCORNER_PROTOCOL", protocol).env("TF_LOG", "debug");
        project
            .finish(&mut command)
            .exits(0)
            .says("type = \"tuple([number])\"")
            .says("configuring client automatic mTLS")
            .says(&format!("using plugin: version={protocol}"))
            .says("plugin exited")
            .never_says("plugin failed to exit gracefully");
        assert!(providers(&project).into_iter().all(|pid| test_kill_process(pid).is_err()));
        assert!(project.leftovers().is_empty());
    }
}

#[test]
fn an_engine_with_another_certificate_is_refused() {
    let project = project(THING, &format!("export PLUGIN_CLIENT_CERT='{STRANGER}'"));
    let ran = project.finish(apply(&project, TERRAFORM).env("TF_LOG", "debug"));
    ran.exits(1).says("refused a connection: invalid peer certificate").says("Failed to load plugin schemas");
}

#[test]
fn ctrl_c_does_not_kill_it_so_the_object_being_created_is_saved() {
    let project = project(SLOW, "");
    let (mut child, rest) = start_slow_apply(&project);
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    rest.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(project.read("case/terraform.tfstate").contains("\"tainted\""));
}

#[test]
fn it_does_not_outlive_an_engine_that_is_killed() {
    // Nothing reaps an orphan in some containers, so the end of a pipe that it holds is the sign.
    let project = project(SLOW, "exec 9> ../alive");
    assert!(Command::new("mkfifo").arg(project.path("alive")).status().unwrap().success());
    let holder = fs::File::options().read(true).write(true).open(project.path("alive")).unwrap();
    let mut alive = fs::File::open(project.path("alive")).unwrap();
    let (mut child, _rest) = start_slow_apply(&project);
    child.kill().unwrap();
    child.wait().unwrap();
    drop(holder);

    let (sender, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::copy(&mut alive, &mut std::io::sink()).is_ok()));
    let outcome = ended.recv_timeout(Duration::from_secs(60));
    if outcome.is_err() {
        kill_process(*providers(&project).last().unwrap(), Signal::KILL).unwrap();
    }
    assert_eq!(outcome, Ok(true));
}

#[test]
fn its_socket_is_private_even_under_a_temporary_directory_too_long_for_one() {
    let project = Project::new(&[]);
    let long = project.path(&"long".repeat(40));
    fs::create_dir(&long).unwrap();
    let mut command = Command::new(cargo_bin!("terraform-provider-corner"));
    command.env("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2");
    let mut child = command.env("TMPDIR", &long).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let socket = std::path::Path::new(line.split('|').nth(3).unwrap());
    let mode = socket.parent().unwrap().metadata().unwrap().permissions().mode();

    drop(UnixStream::connect(socket).unwrap());
    assert!(child.wait().unwrap().success());
    assert_eq!(mode & 0o777, 0o700);
    assert!(!socket.parent().unwrap().exists());
}

#[test]
fn run_by_hand_it_says_what_it_is() {
    let project = Project::new(&[]);
    let mut command = Command::new(cargo_bin!("terraform-provider-corner"));
    project.finish(command.env_remove("TF_PLUGIN_MAGIC_COOKIE")).exits(1).says("use `tfcorner serve`");
}
