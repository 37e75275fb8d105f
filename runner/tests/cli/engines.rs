//! `tfcorner engines`, and through it the search for engines on this machine: paths, PATH, shims and sources.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;
use tfcorner_model::engine::Release;

use crate::mirror::{Mirror, Reply, pretender};
use crate::rig;

/// A user's machine: a home, a directory of programs on PATH, and a mirror that stands for the official sites.
struct Machine {
    root: TempDir,
    mirror: Mirror,
}

impl Machine {
    fn new() -> Machine {
        Machine { root: tempfile::Builder::new().prefix("a machiné").tempdir().unwrap(), mirror: Mirror::start() }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    fn program(&self, relative: &str, script: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, script).unwrap();
        fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
    }

    /// A `micromamba` whose only package is Terraform 1.9.8.
    fn with_micromamba(self) -> Machine {
        self.program("package", &pretender("terraform@1.9.8"));
        let script = r#"#!/bin/sh
            PATH=/usr/bin:/bin
            case "$*" in
                search*) echo '{"result":{"pkgs":[{"version":"1.9.8"}]}}' ;;
                create*==1.9.8) mkdir -p "$4/bin" && cp "$HOME/package" "$4/bin/terraform" ;;
                *) exit 1 ;;
            esac"#;
        self.program("bin/micromamba", script);
        self
    }

    /// Runs `tfcorner engines ARGS`, requires `code`, and gives all that it printed.
    #[track_caller]
    fn engines(&self, args: &[&str], code: i32) -> String {
        let mut command = cargo_bin_cmd!("tfcorner");
        command.env_clear().current_dir(&self.root).arg("engines").args(args);
        command.env("HOME", self.root.path()).env("PATH", self.path("bin")).env("TFCORNER_MIRROR", &self.mirror.url);
        // A request for a publisher's key must not leave the machine.
        command.env("HTTPS_PROXY", &self.mirror.url).env("NO_PROXY", "127.0.0.1");
        let output = command.assert().code(code).get_output().clone();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in:\n{text}");
}

fn real_terraform() -> PathBuf {
    rig::engine(&Release::PINNED.to_string()).path
}

#[test]
fn a_binary_is_asked_its_version_once_until_it_changes() {
    let machine = Machine::new();
    let counting = |release| format!("{}echo >> '{}'\n", pretender(release), machine.path("launches").display());
    machine.program("build", &counting("tofu@1.12.0-dev"));
    for _ in 0..2 {
        assert_has(&machine.engines(&["install", "./build"], 0), &["tofu@1.12.0-dev"]);
    }
    assert_eq!(fs::read_to_string(machine.path("launches")).unwrap(), "\n");
    machine.program("build", &counting("tofu@1.12.0"));
    assert_has(&machine.engines(&["install", "./build"], 0), &["tofu@1.12.0 "]);
}

#[test]
fn two_builds_of_one_version_stay_apart_and_one_named_twice_counts_once() {
    let machine = Machine::new();
    machine.program("before", &pretender("terraform@1.16.0-dev"));
    machine.program("after", &pretender("terraform@1.16.0-dev"));
    let text = machine.engines(&["install", "./before", "./after", "./before"], 0);
    let names: Vec<_> = text.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["terraform@1.16.0-dev", "terraform@1.16.0-dev+2"]);
}

#[test]
fn what_is_no_engine_is_refused_with_the_reason() {
    let machine = Machine::new();
    machine.program("other", "#!/bin/sh\necho terragrunt 0.67\n");
    machine.program("old", &pretender("terraform@0.13.7"));
    for (spec, code, reason) in [
        ("./other", 3, "prints \"terragrunt 0.67\""),
        ("./absent", 3, "No such file"),
        ("./", 3, "not a file"),
        ("tofu", 3, "not on PATH"),
        ("./old", 2, "terraform@0.13.7 is too old"),
        ("terraform@0.13.7", 2, "JSON stream"),
        ("terrafrom@1.9.8", 2, "did you mean `terraform`?"),
    ] {
        assert_has(&machine.engines(&["install", spec], code), &[reason]);
    }
    assert_eq!(machine.mirror.requests(), [""; 0]);
}

#[test]
fn the_wrapper_of_a_setup_action_is_passed_over() {
    let machine = Machine::new();
    machine.program("bin/terraform", "#!/usr/bin/env node\n");
    machine.program("bin/terraform-bin", &pretender("terraform@1.9.8"));
    assert_has(&machine.engines(&["list"], 0), &["terraform@1.9.8", "bin/terraform-bin  (PATH)"]);
}

#[test]
fn a_version_manager_is_asked_from_the_users_directory_for_its_real_binary() {
    let (machine, real) = (Machine::new(), real_terraform().display().to_string());
    fs::write(machine.path(".terraform-version"), format!("{real}\n")).unwrap();
    fs::write(machine.path("choice"), format!("{real}\n")).unwrap();
    // One that is known by its words, and one that merely cannot work without the user's home.
    for file in [".terraform-version", "\"$HOME/choice\""] {
        machine.program("bin/terraform", &format!("#!/bin/sh\nread -r real < {file} && exec \"$real\" \"$@\"\n"));
        assert_has(&machine.engines(&["install", "terraform"], 0), &[&format!(" {real}  (PATH)")]);
    }
}

#[test]
fn a_wrapper_of_the_users_own_is_kept() {
    let machine = Machine::new();
    machine.program("traced", &format!("#!/bin/sh\nexec '{}' \"$@\"\n", real_terraform().display()));
    assert_has(&machine.engines(&["install", "./traced"], 0), &[&Release::PINNED.to_string(), "/traced  (file)"]);
}

#[test]
fn an_unreachable_site_gives_way_to_conda_forge_and_says_so() {
    let machine = Machine::new().with_micromamba();
    machine.mirror.reply("/terraform/1.9.8/terraform_1.9.8_SHA256SUMS", [Reply::Status(503)]);
    assert_has(&machine.engines(&["install", "terraform@1.9.8", "--source", "official"], 3), &["cannot reach"]);
    assert_has(&machine.engines(&["install", "terraform@1.9.8"], 0), &["using conda-forge", "(conda-forge: "]);

    fs::remove_file(machine.path("bin/micromamba")).unwrap();
    let requests = machine.mirror.requests();
    assert_has(&machine.engines(&["install", "terraform@1.9.8"], 0), &["(conda-forge: "]);
    assert_has(&machine.engines(&["list"], 0), &["terraform@1.9.8"]);
    assert_eq!(machine.mirror.requests(), requests);
}

#[test]
fn the_binary_trusts_only_the_pinned_keys_and_a_refusal_never_falls_back() {
    let machine = Machine::new().with_micromamba();
    for (release, fingerprint) in [("terraform@1.9.8", "34365D9472D7468F"), ("tofu@1.9.1", "0C0AF313E5FD9F80")] {
        machine.mirror.publish(release);
        let text = machine.engines(&["install", release], 3);
        assert!(text.contains(fingerprint) && !text.contains("conda-forge"), "{text}");
    }
    assert_has(&machine.engines(&["list"], 0), &["no engine is on PATH"]);
}

#[test]
fn conda_forge_lists_its_releases_and_names_one_that_it_lacks() {
    let machine = Machine::new();
    assert_has(&machine.engines(&["install", "tofu@1.9.1", "--source", "conda-forge"], 3), &["`micromamba`"]);
    let machine = machine.with_micromamba();
    assert_eq!(machine.engines(&["list", "terraform@>=1.5", "--source", "conda-forge"], 0), "terraform@1.9.8\n");
    let text = machine.engines(&["install", "terraform@1.9.7", "--source", "conda-forge"], 3);
    assert_has(&text, &["has no `terraform@1.9.7`"]);
}

#[test]
fn the_makefile_and_the_binary_pin_the_same_terraform() {
    let makefile = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../Makefile")).unwrap();
    let matrix = makefile.lines().find(|line| line.starts_with("TERRAFORM_MATRIX")).unwrap();
    assert_eq!(matrix.split(' ').next_back().unwrap(), Release::PINNED.version.to_string());
}
