//! The same checks, made by us and by the command sequences of our peers.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use tfcorner_exec::pool;

use crate::measure::{self, expect, side_by_side};
use crate::rig::{self, Project};

const CASES: usize = 24;

/// What terraform-plugin-testing 1.16 runs, with each command's exit code.
const SETUP: [(&str, i32); 3] = [
    ("version -json", 0),
    ("version -json", 0),
    ("init -no-color -input=false -backend=true -get=true -upgrade=true", 0),
];
const PLAN: &str =
    "plan -no-color -input=false -detailed-exitcode -lock-timeout=0s -out=tfplan -lock=true -parallelism=10";
const STEP: [(&str, i32); 9] = [
    ("PLAN -refresh=true", 2),
    ("show -no-color tfplan", 0),
    ("show -json -no-color tfplan", 0),
    ("apply -no-color -auto-approve -input=false -lock=true -parallelism=10 -refresh=false tfplan", 0),
    ("show -json -no-color", 0),
    ("PLAN -refresh=false", 0),
    ("show -json -no-color tfplan", 0),
    ("PLAN -refresh=true", 0),
    ("show -json -no-color tfplan", 0),
];
const TEARDOWN: [(&str, i32); 2] = [
    ("show -json -no-color", 0),
    ("destroy -no-color -auto-approve -input=false -lock-timeout=0s -lock=true -parallelism=10 -refresh=false", 0),
];

/// A resource whose `attribute` is `var.n`.
fn config(resource: &str, attribute: &str, case: usize, n: usize) -> String {
    let name = if attribute == "value" { format!("name = \"case {case}\"") } else { String::new() };
    format!("variable \"n\" {{ default = {n} }}\nresource \"{resource}\" \"a\" {{\n{name}\n{attribute} = var.n\n}}\n")
}

/// Scenarios that check the plan and the state of each step, the empty plan after it, and the destroy.
fn suite(preamble: &str, resource: &str, attribute: &str, steps: usize) -> Project {
    let step = |n: usize| {
        let action = if n == 1 { "create" } else { "update" };
        let checks =
            format!("action = \"{action}\"\nplanned = {{ {attribute} = {n} }}\napplied = {{ {attribute} = {n} }}");
        format!(
            "apply \"{n}\" {{\nvariables = {{ n = {n} }}\nexpect {{\nresource \"{resource}.a\" {{\n{checks}\n}}\n}}\n}}\n"
        )
    };
    let scenario =
        format!("{preamble}\n{}destroy \"end\" {{ refresh = false }}\n", (1..=steps).map(step).collect::<String>());
    let project = Project::new(&[]);
    for case in 0..CASES {
        project.write(&format!("case/{case}/main.tf"), config(resource, attribute, case, 0));
        project.write(&format!("case/{case}/scenario.hcl"), &scenario);
    }
    project
}

/// Does `work` in a fresh directory for each case, as many at once as we run.
fn each_case(project: &Project, work: impl Fn(usize, &str) + Sync) {
    pool::map(&Vec::from_iter(0..CASES), pool::default_jobs(), &Default::default(), |case| {
        let dir = format!("peer/{case}");
        work(*case, &dir);
        std::fs::remove_dir_all(project.path(&dir)).unwrap();
    });
}

fn report(project: &Project, peer: &str, steps: usize, [ours, theirs]: [f64; 2]) {
    let each = |seconds: f64| seconds * 1000.0 / CASES as f64;
    println!(
        "{steps}-step cases: tfcorner {:.0} ms each, {peer} {:.0} ms: {:.2} times as fast",
        each(ours),
        each(theirs),
        theirs / ours
    );
    if let Some(usage) = measure::usage(&mut measure::run(project, "case")) {
        println!(
            "  of our side's CPU time, {:.1}% is the runner's; the rest is engines and real providers",
            usage.share()
        );
    }
}

pub fn replay() {
    for steps in [1, 2] {
        let project = suite("", "corner_thing", "value", steps);
        let mut server = project.command(&["serve"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let reattach = line.split('\'').nth(1).unwrap();
        let replay = |case: usize, dir: &str| {
            let launch = |commands: &[(&str, i32)]| {
                for (words, code) in commands {
                    let mut command = measure::engine(&project, dir);
                    command.env("TF_DISABLE_PLUGIN_TLS", "1").env("TF_REATTACH_PROVIDERS", reattach);
                    expect(*code, command.args(words.replace("PLAN", PLAN).split(' ')));
                }
            };
            project.write(&format!("{dir}/main.tf"), "");
            launch(&SETUP);
            for n in 1..=steps {
                project.write(&format!("{dir}/main.tf"), config("corner_thing", "value", case, n));
                launch(&STEP);
            }
            launch(&TEARDOWN);
        };
        let [ours, by_path, theirs] = side_by_side([
            &|| expect(0, &mut measure::run(&project, "case")),
            &|| expect(0, project.command(&["run", "case", "-e"]).arg(rig::engine(rig::TERRAFORM).path)),
            &|| each_case(&project, replay),
        ]);
        report(&project, "the replay of terraform-plugin-testing's commands", steps, [ours, theirs]);
        println!("  with the engine given by its path: {:.2} times as fast", theirs / by_path);
        kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
        server.wait().unwrap();
    }
}

pub fn terraform_test() {
    let Some((mirror, binary)) = rig::real_provider("time") else { return };
    for steps in [1, 2] {
        let project = suite(
            &format!("provider \"hashicorp/time\" {{ binary = {binary:?} }}"),
            "time_offset",
            "offset_days",
            steps,
        );
        project.write("cli.tfrc", format!("provider_installation {{\nfilesystem_mirror {{ path = {mirror:?} }}\n}}\n"));
        let runs = (1..=steps).flat_map(|n| [("plan", n), ("apply", n), ("plan", n)]).enumerate().map(
            |(index, (command, n))| {
                let assert =
                    format!("assert {{\ncondition = time_offset.a.offset_days == {n}\nerror_message = \"Wrong.\"\n}}");
                format!("run \"r{index}\" {{\ncommand = {command}\nvariables {{ n = {n} }}\n{assert}\n}}\n")
            },
        );
        let runs: String = runs.collect();
        let test = |case: usize, dir: &str| {
            project.write(&format!("{dir}/main.tf"), config("time_offset", "offset_days", case, 0));
            project.write(&format!("{dir}/main.tftest.hcl"), &runs);
            for subcommand in ["init", "test"] {
                expect(
                    0,
                    measure::engine(&project, dir).env("TF_CLI_CONFIG_FILE", project.path("cli.tfrc")).arg(subcommand),
                );
            }
        };
        let times = side_by_side([&|| expect(0, &mut measure::run(&project, "case")), &|| each_case(&project, test)]);
        report(&project, "`init` and `terraform test`", steps, times);
    }
}

pub fn share() {
    let project = Project::new(&[]);
    let run = |_| Some(measure::usage(&mut measure::run(&project, rig::bundled().to_str().unwrap()))?.share());
    let Some(shares) = (0..measure::ROUNDS).map(run).collect::<Option<Vec<_>>>() else { return };
    println!(
        "the bundled suite: {:.1}% of the CPU time is ours; in each run, {shares:.1?}",
        measure::median(shares.clone())
    );
}
