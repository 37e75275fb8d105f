//! Our provider beside the Go `null` provider: its launch, and a large plan.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use assert_cmd::cargo::cargo_bin;

use crate::measure::{self, expect, median, side_by_side};
use crate::rig::{self, Project};

const LAUNCHES: usize = 51;
const RESOURCES: usize = 1000;

pub fn compare() {
    let Some((_, null)) = rig::real_provider("null") else { return };
    let corner = cargo_bin!("terraform-provider-corner");
    let project = Project::new(&[(
        "scenario.hcl",
        &format!("plan \"p\" {{\nexpect {{\nchanges {{ create = {RESOURCES} }}\n}}\n}}"),
    )]);
    let dirs = [("corner", corner.parent().unwrap()), ("null", null.parent().unwrap()), ("spy", &project.path("spy"))];
    let overrides: String = dirs.iter().map(|(name, dir)| format!("\"hashicorp/{name}\" = {dir:?}\n")).collect();
    project.write("cli.tfrc", format!("provider_installation {{\ndev_overrides {{\n{overrides}}}\n}}\n"));
    for (dir, resource) in [("case", "corner_thing"), ("null", "null_resource"), ("spy", "spy_thing")] {
        project.write(&format!("{dir}/main.tf"), format!("resource \"{resource}\" \"a\" {{ count = {RESOURCES} }}"));
    }
    let plan = |dir: &str, code: i32| {
        let mut command = measure::engine(&project, dir);
        expect(code, command.env("TF_CLI_CONFIG_FILE", project.path("cli.tfrc")).args(["plan", "-json", "-out=saved"]));
    };

    // A provider that only notes what the engine gives it, its client certificate included.
    project.write_program(
        "spy/terraform-provider-spy",
        "#!/bin/sh\nprintf '%s\\n%s' \"$TF_PLUGIN_MAGIC_COOKIE\" \"$PLUGIN_CLIENT_CERT\" > given",
    );
    plan("spy", 1);
    let given = project.read("spy/given");
    let launches: Vec<_> =
        (0..LAUNCHES).map(|_| [corner, &null].map(|binary| launch(&project, binary, &given))).collect();
    let middle = |side: usize, part: usize| median(launches.iter().map(|pair| pair[side][part]).collect());
    let [ours, theirs] = [middle(0, 0), middle(1, 0)];
    println!("launch to handshake: corner {ours:.1} ms, null {theirs:.1} ms: {:.1} times as fast", theirs / ours);
    println!("resident memory then: corner {:.1} MB, null {:.1} MB", middle(0, 1), middle(1, 1));

    let hosted = || expect(0, &mut measure::run(&project, "case"));
    let [launched, hosted, null] = side_by_side([&|| plan("case", 0), &hosted, &|| plan("null", 0)]);
    println!(
        "a plan of {RESOURCES}: null {null:.2} s; corner, launched likewise, {launched:.2} s: {:.2} times as fast",
        null / launched
    );
    println!("the same plan and its check through `tfcorner run`: {hosted:.2} s: {:.2} times as fast", null / hosted);
}

/// Milliseconds to the handshake line, and resident MB then.
fn launch(project: &Project, binary: &Path, given: &str) -> [f64; 2] {
    let (cookie, certificate) = given.split_once('\n').unwrap();
    let mut command = Command::new(binary);
    command.env_clear().env("TMPDIR", project.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::null());
    command.envs([
        ("TF_PLUGIN_MAGIC_COOKIE", cookie),
        ("PLUGIN_CLIENT_CERT", certificate),
        ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
    ]);
    let started = Instant::now();
    let mut child = command.spawn().unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let result = [started.elapsed().as_secs_f64() * 1000.0, measure::memory(child.id(), "VmRSS:").unwrap_or(f64::NAN)];
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(line.split('|').nth(5).is_some_and(|certificate| !certificate.is_empty()), "{line}");
    result
}
