//! The composite action's installer, against a release site on loopback and a stand-in for Rust's tools.

use std::process::Command;

use sha2::{Digest, Sha256};

use crate::mirror::{Mirror, Reply};
use crate::rig::{Project, Ran};

const SCRIPT: &str = ".github/actions/run/install.sh";
const RELEASE: &str = "/releases/download/v7.0.1";
const ARCHIVE: &str = "/releases/download/v7.0.1/tfcorner-aarch64-apple-darwin.tar.gz";

/// A checkout whose source has the digest `abc`.
fn checkout() -> Project {
    let project = Project::new(&[]);
    project.write(SCRIPT, std::fs::read(format!("{}/../{SCRIPT}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    project.write("Cargo.toml", "[workspace.package]\nversion = \"7.0.1\"\nrust-version = \"1.95\"\n");
    project.write("Makefile", "source-digest:\n\t@echo abc\nrust-version:\n\t@echo 1.95\n");
    for (name, text) in [("uname", "echo Darwin arm64"), ("rustup", ":"), ("cargo", "echo cargo \"$@\"")] {
        project.write_program(&format!("tools/{name}"), &format!("#!/bin/sh\n{text}\n"));
    }
    project
}

/// A site with a release of that source, whose `tfcorner` is this script.
fn released(project: &Project, script: &str) -> Mirror {
    let names = ["tfcorner", "terraform-provider-corner"];
    for name in names {
        project.write_program(&format!("dist/{name}"), &format!("#!/bin/sh\n{script}\n"));
    }
    let archive =
        Command::new("tar").arg("-czf-").args(names).current_dir(project.path("dist")).output().unwrap().stdout;
    let site = Mirror::start();
    site.serve(&format!("{RELEASE}/source-digest.txt"), "abc\n");
    site.serve(&format!("{ARCHIVE}.sha256"), format!("{}  archive\n", hex::encode(Sha256::digest(&archive))));
    site.serve(ARCHIVE, archive);
    site
}

fn install(project: &Project, repository: &str) -> Ran {
    let path = format!("{}:{}", project.path("tools").display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.env_clear().envs([("PATH", &*path), ("PROFILE", "staging")]);
    project.finish(command.arg(project.path(SCRIPT)).arg(project.path("a prefix")).arg(repository))
}

#[test]
fn a_release_of_the_same_source_is_installed_unless_its_checksum_is_wrong() {
    let project = checkout();
    let site = released(&project, "echo tfcorner 7.0.1");
    let whole = site.body(ARCHIVE);
    site.reply(ARCHIVE, [Reply::Whole([&whole[..], b"\0"].concat()), Reply::Whole(whole)]);
    install(&project, &site.url).exits(1).says("does not have its published checksum").never_says("cargo");
    assert!(!project.path("a prefix").exists());
    install(&project, &site.url).exits(0).never_says("cargo");
    assert!(project.read("a prefix/bin/tfcorner").contains("7.0.1"));
}

#[test]
fn without_a_release_that_fits_it_is_built_in_the_release_profile() {
    let project = checkout();
    let (other_source, does_not_start) = (released(&project, ":"), released(&project, "exit 1"));
    other_source.serve(&format!("{RELEASE}/source-digest.txt"), "def\n");
    for repository in ["", &Mirror::start().url, &other_source.url, &does_not_start.url] {
        install(&project, repository).exits(0).says("cargo +1.95 install").says("--profile release");
        assert!(!project.path("a prefix").exists());
    }
}
