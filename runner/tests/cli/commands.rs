//! `run`, `list` and `serve`: finding scenarios, choosing cases, exit codes, and input as people really have it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::rig::{self, OLD_TERRAFORM, Project, TERRAFORM, TOFU};

const THING: &str = "resource \"corner_thing\" \"a\" { name = \"x\" }\n";
const PLAN: &str = "plan \"p\" {\n  expect {\n    changes { create = 1 }\n  }\n}\n";

fn names(ran: &rig::Ran) -> Vec<&str> {
    ran.json["cases"].as_array().unwrap().iter().map(|case| case["scenario"].as_str().unwrap()).collect()
}

#[test]
fn results_have_the_keys_that_the_interface_fixes() {
    let ran = Project::new(&[("main.tf", THING)]).run(&["--protocol", "both"]);
    assert_eq!(ran.exits(0).json["format_version"], 1);
    let case = |index: usize| {
        ["scenario", "engine", "protocol", "verdict"].map(|key| ran.json["cases"][index][key].to_string()).join(" ")
    };
    assert_eq!([case(0), case(1)], [r#""case" "terraform@1.15.5" 6 "pass""#, r#""case" "terraform@1.15.5" 5 "pass""#]);
}

#[test]
fn scenarios_are_found_below_the_path_but_their_modules_are_not_scenarios() {
    let project = Project::new(&[
        ("bare/main.tf", "module \"m\" { source = \"./m\" }"),
        ("bare/m/main.tf", "module \"n\" { source = \"../n\" }"),
        ("bare/n/main.tf", THING),
        ("bare/inner/main.tf", THING),
        ("bare/inner/scenario.hcl", PLAN),
        ("group/table/main.tf", THING),
        (
            "group/table/scenario.hcl",
            &format!("description = \"Rows.\"\nupstream = [\"a/b#1\"]\nrow \"x\" {{}}\nrow \"y\" {{}}\n{PLAN}"),
        ),
    ]);
    assert_eq!(names(project.run(&[]).exits(0)), ["bare", "bare/inner", "group/table[x]", "group/table[y]"]);
    assert_eq!(names(project.run(&["--filter", "[y]"]).exits(0)), ["group/table[y]"]);
    project.finish(&mut project.command(&["list", "case"])).exits(0).says("group/table[x]  Rows. (a/b#1)");
}

#[test]
fn the_bundled_suite_runs_outside_the_checkout() {
    let project = Project::new(&[]);
    let engine = rig::engine(TERRAFORM).path;
    project.finish(project.command(&["run", "--filter", "refinements/not-null", "-e"]).arg(engine)).exits(0);
    let bundled = project.finish(&mut project.command(&["list"]));
    assert_eq!(bundled.exits(0).text, project.finish(project.command(&["list"]).arg(rig::bundled())).text);
    assert_eq!(project.leftovers(), [] as [&Path; 0]);
}

#[test]
fn running_nothing_is_not_a_success() {
    Project::new(&[("notes.txt", "")]).run(&[]).exits(4).says("no scenario found");
    Project::new(&[("main.tf", THING)]).run(&["--filter", "zebra"]).exits(4).says("`zebra`");
    let skipped = Project::new(&[("main.tf", THING), ("scenario.hcl", "requires = \"tofu\"")]).run(&[]);
    assert_eq!(skipped.exits(4).says("requires tofu").verdicts(), ["skip"]);
}

#[test]
fn an_invalid_scenario_stops_the_run_before_any_engine_is_looked_for() {
    let project = Project::new(&[("a/main.tf", THING), ("b/main.tf", THING), ("b/scenario.hcl", "aply \"a\" {}")]);
    let run = |more: &[&str]| project.finish(project.command(&["run", "case", "-e", "./missing"]).args(more));
    run(&[]).exits(2).says("case/b/scenario.hcl:1:1").says("did you mean `apply`?");
    run(&["--filter", "a"]).exits(3).says("missing");
    run(&["--shard", "3/2"]).exits(2);
}

#[test]
fn a_misnamed_scenario_file_is_not_taken_for_a_bare_directory() {
    for name in ["senario.hcl", "scenario.hcl.txt", "scenarios.hcl"] {
        Project::new(&[("main.tf", THING), (name, PLAN)]).run(&[]).exits(2).says("rename it to `scenario.hcl`");
        Project::new(&[("step/main.tf", THING), (name, PLAN)]).run(&[]).exits(2).says("rename it to `scenario.hcl`");
    }
}

#[test]
fn files_that_this_engine_ignores_are_no_pass() {
    let project = Project::new(&[("main.tofu", THING)]);
    assert_eq!(project.run(&[]).exits(2).says("would ignore every configuration file").verdicts(), ["error"]);
    project.finish(&mut project.run_command(TOFU)).exits(0);
}

#[test]
fn an_apply_takes_three_launches_and_a_destroy_one() {
    let scenario = "apply \"a\" {}\ndestroy \"d\" {}";
    let project = Project::new(&[
        ("main.tf", "module \"m\" { source = \"./m\" }"),
        ("m/main.tf", THING),
        ("scenario.hcl", scenario),
    ]);
    let engine = project.wrapped_engine(&format!("echo \"$1\" >> '{}'", project.path("launches").display()));
    project.finish(&mut project.command(&["run", "case", "-e", &engine])).exits(0);
    assert_eq!(project.read("launches"), "plan\napply\nplan\napply\n");
}

#[test]
fn an_exit_code_alone_proves_nothing() {
    let expects_an_error = "plan \"p\" {\n expect {\n error { summary = anything() }\n }\n}";
    let lock = r#"echo '{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Error acquiring the state lock"}}'; exit 1"#;
    let other_version = format!("exec '{}' \"$@\"", rig::engine(OLD_TERRAFORM).path.display());
    for (script, scenario, code, words) in [
        ("exit 0", "", 3, "neither its end nor an error"),
        ("exit 1", expects_an_error, 3, "neither its end nor an error"),
        ("\"$REAL\" \"$@\"; exit 2", "", 3, "exited with 2"),
        ("kill -9 $$", expects_an_error, 1, "killed by signal 9"),
        ("\"$REAL\" \"$@\"; echo 'fatal error: out of memory' >&2; exit 2", "", 1, "a crash during plan"),
        (lock, expects_an_error, 3, "state lock"),
        ("export TF_CLI_CONFIG_FILE=/nonexistent", "", 3, "CLI configuration"),
        (&other_version, "", 3, "but ran as terraform@1.5.7"),
    ] {
        let project = Project::new(&[("main.tf", THING), ("scenario.hcl", scenario)]);
        let engine = project.wrapped_engine(script);
        project.finish(&mut project.command(&["run", "case", "-e", &engine])).exits(code).says(words);
    }
}

#[test]
fn one_bad_run_among_repeats_fails_the_case() {
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", PLAN)]);
    let count = project.path("count").display().to_string();
    let engine =
        project.wrapped_engine(&format!("echo >> '{count}'; [ $(wc -l < '{count}') -eq 2 ] && echo > main.tf"));
    project.finish(&mut project.command(&["run", "case", "--repeat", "3", "-e", &engine])).exits(1).says("1 of 3 runs");
}

#[test]
fn shards_are_even_and_merge_into_the_whole() {
    let rows: String = (1..=5).map(|n| format!("row \"{n}\" {{}}\n")).collect();
    let project = Project::new(&[("main.tf", THING), ("scenario.hcl", &(rows + PLAN))]);
    for (shard, size) in [(1, 3), (2, 2)] {
        assert_eq!(project.run(&["--shard", &format!("{shard}/2")]).exits(0).verdicts().len(), size);
        project.write(&format!("{shard}.json"), project.read("results.json"));
    }
    let merged = project.finish(&mut project.command(&["report", "2.json", "1.json", "--json", "results.json"]));
    assert_eq!(names(merged.exits(0)), ["case[1]", "case[2]", "case[3]", "case[4]", "case[5]"]);
}

#[test]
fn keep_leaves_the_state_where_it_says() {
    let project = Project::new(&[("main.tf", THING)]);
    let ran = project.run(&["--keep"]);
    let kept = ran.json["cases"][0]["kept"].as_str().unwrap();
    ran.exits(0).says(kept);
    assert!(fs::read_to_string(Path::new(kept).join("terraform.tfstate")).unwrap().contains("corner_thing"));
}

#[test]
fn trace_shows_decoded_values_with_their_refinements() {
    let config = format!("{THING}resource \"corner_thing\" \"b\" {{ value = [\"ami-${{corner_thing.a.id}}\"] }}");
    let ran = Project::new(&[("main.tf", &config), ("scenario.hcl", "plan \"p\" {}")]).run(&["--trace"]);
    ran.exits(0).says("PlanResourceChange corner_thing (plan").says(r#"unknown({ not_null = true, prefix = "ami-" })"#);
}

#[test]
fn serve_prints_a_variable_that_an_engine_can_use() {
    let project = Project::new(&[("main.tf", THING)]);
    let mut server = project.command(&["serve"]).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let applied = Command::new("sh")
        .args(["-c", &format!("{line} \"$0\" apply -auto-approve")])
        .arg(rig::engine(TOFU).path)
        .current_dir(project.path("case"))
        .env_clear()
        .envs([("HOME", project.path("home")), ("CHECKPOINT_DISABLE", "1".into())])
        .output();
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(130));
    project.ran(applied.unwrap()).exits(0).says("1 added");
    assert_eq!(project.leftovers(), [] as [&Path; 0]);
}

#[test]
fn odd_but_ordinary_paths_and_files_work() {
    let project = Project::new(&[]);
    let dir = "mes scénarios/it's ${日本}";
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let state = r#"{"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "x", "resources": [],
                    "outputs": {"old": {"value": 1, "type": "number"}}}"#;
    let checks = "output \"text\" {\n applied = <<-E\n é\n E\n}\noutput \"old\" { action = \"delete\" }";
    let files = [
        (
            "main.tf",
            "variable \"text\" {}\nmodule \"m\" { source = \"./mod é\" }\noutput \"text\" { value = var.text }\n",
        ),
        ("backend.tf", "terraform {\n  backend \"s3\" {}\n}\n"),
        ("mod é/main.tf", THING),
        ("terraform.tfvars", "text = \"é\\n\"\n"),
        ("start.tfstate", state),
        ("scenario.hcl", &format!("state = \"start.tfstate\"\napply \"a\" {{\n expect {{\n{checks}\n }}\n}}\n")),
    ];
    for (name, text) in files {
        project.write(&format!("{dir}/{name}"), saved(text));
        fs::set_permissions(project.path(&format!("{dir}/{name}")), PermissionsExt::from_mode(0o444)).unwrap();
    }
    fs::set_permissions(project.path(dir), PermissionsExt::from_mode(0o555)).unwrap();
    for tmp in [format!("tmp/{}", "très long ".repeat(12)), "tmp/é \"${x}".to_owned()] {
        fs::create_dir(project.path(&tmp)).unwrap();
        let mut command = project.command(&["run", dir, "-e"]);
        project.finish(command.arg(rig::engine(TERRAFORM).path).env("TMPDIR", project.path(&tmp))).exits(0);
    }
    fs::set_permissions(project.path(dir), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_file_that_is_not_utf8_is_named_with_the_cause() {
    let project = Project::new(&[("main.tf", THING)]);
    project.write(
        "case/scenario.hcl",
        "\u{feff}plan \"p\" {}".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    project.run(&[]).exits(2).says("case/scenario.hcl").says("save it as UTF-8");
}

#[test]
fn a_ten_megabyte_value_is_checked_and_makes_no_large_report() {
    let checks = "resource \"corner_thing.a\" { applied = { name = matching(\"!$\"), value = \"x\" } }";
    let project = Project::new(&[
        (
            "main.tf",
            "resource \"corner_thing\" \"a\" {\n name = file(\"big\")\n value = substr(file(\"big\"), 0, 100000)\n}",
        ),
        ("big", &("0123456789".repeat(1 << 20) + "!")),
        ("scenario.hcl", &format!("apply \"a\" {{\n settles = false\n expect {{\n{checks}\n }}\n}}")),
    ]);
    let ran = project.run(&[]);
    ran.exits(1).says("at `value`").never_says("at `name`");
    assert!(ran.json.to_string().len() < 50_000);
}

#[test]
fn a_value_nested_400_deep_is_planned_and_applied() {
    let config = format!("resource \"corner_thing\" \"a\" {{ value = {}1{} }}", "{ a = ".repeat(400), " }".repeat(400));
    let checks = format!("resource \"corner_thing.a\" {{ applied = {{ \"value{}\" = 1 }} }}", ".a".repeat(400));
    Project::new(&[("main.tf", &config), ("scenario.hcl", &format!("apply \"a\" {{\n expect {{\n{checks}\n }}\n}}"))])
        .run(&[])
        .exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_past_the_limit_is_refused_without_being_read() {
    for (name, words) in [("scenario.hcl", "limit of 64 MiB"), ("big.tf", "limit of 32 MiB")] {
        let project = Project::new(&[("main.tf", THING)]);
        fs::File::create(project.path("case").join(name)).unwrap().set_len(900 << 20).unwrap();
        let mut capped = Command::new("sh");
        capped.args(["-c", "ulimit -v 600000 && exec \"$0\" list case"]).arg(rig::tfcorner().get_program());
        project.finish(capped.current_dir(project.path("."))).exits(2).says(words);
    }
}

#[test]
fn completions_and_examples_are_there() {
    let project = Project::new(&[]);
    project.finish(&mut project.command(&["completions", "bash"])).exits(0).says("--strict-warnings");
    project.finish(&mut project.command(&["run", "--help"])).exits(0).says("Examples:");
}
