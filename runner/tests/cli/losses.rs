//! No file of the user's is lost to a report or a blessing.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::rig::{Project, Ran, TERRAFORM, TOFU, engine};

const ONE: &str = "output \"o\" { value = 1 }\n";
const TWO: &str = "output \"o\" { value = 2 }\n";
const SNAPSHOT: &str = "plan \"p\" {\n  expect {\n    text { snapshot = true }\n  }\n}\n";
const WRONG: &str = "plan \"p\" {\n  expect {\n    output \"o\" { planned = 0 }\n  }\n}\n";

fn on(project: &Project, engine: &str, words: &str) -> Ran {
    project.finish(project.command(&Vec::from_iter(words.split(' '))).args(["-e", engine]))
}

fn pinned(project: &Project, words: &str) -> Ran {
    on(project, engine(TERRAFORM).path.to_str().unwrap(), words)
}

fn bless(project: &Project) -> Ran {
    pinned(project, "compare case --repeat 1 --bless")
}

fn mode(project: &Project, name: &str) -> u32 {
    project.path(name).metadata().unwrap().permissions().mode() & 0o777
}

/// Runs a command, and makes `edit` while its engine is held back. The engine is a wrapper that waits for the edit.
fn edited_during(project: &Project, words: &str, edit: impl FnOnce() + Send) -> Ran {
    let [started, edited] = ["started", "edited"].map(|name| project.path(name));
    let _ = [&started, &edited].map(fs::remove_file);
    let engine = project.wrapped_engine(&format!(": >{started:?}; until [ -e {edited:?} ]; do sleep 0.05; done"));
    std::thread::scope(|scope| {
        let running = scope.spawn(|| on(project, &engine, words));
        while !started.exists() && !running.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        edit();
        fs::write(&edited, "").unwrap();
        running.join().unwrap()
    })
}

#[test]
fn no_report_is_written_over_another_kind_of_file() {
    let project = Project::new(&[("main.tf", ONE), ("scenario.hcl", "")]);
    pinned(&project, "run case --json in.json").exits(0);
    let options = ["run case --json", "run case --junit", "run case --markdown", "run case --html"];
    let others = ["compare case --json", "compare case --markdown", "bisect case --json", "bisect case --markdown"];
    let texts = [
        "# tfcorner\n\nMy notes.\n",
        r#"{"format_version":"1.0","provider_schemas":{}}"#,
        r#"{"version":4,"cases":[]}"#,
        "<?xml version=\"1.0\"?>\n<testsuites name=\"go\"/>",
        "<!DOCTYPE html>\n<title>Mine</title>",
        "\0\u{1}",
    ];
    for (option, text) in options.iter().chain(&others).zip(texts.iter().cycle()) {
        project.write("mine", text);
        pinned(&project, &format!("{option} mine")).exits(2).says("`mine` is not a report");
        assert_eq!(project.read("mine"), *text);
    }
    for option in ["--json", "--junit", "--markdown", "--html", "--bugs"] {
        project.finish(&mut project.command(&["report", "in.json", option, "case/main.tf"])).exits(2);
    }
    pinned(&project, "run case --json case/scenario.hcl").exits(2);
    assert_eq!([project.read("case/main.tf"), project.read("case/scenario.hcl")], [ONE, ""]);
}

#[test]
fn a_report_replaces_an_empty_file_or_any_report_and_keeps_its_mode() {
    let project = Project::new(&[("main.tf", ONE)]);
    project.write("in.json", include_str!("results-v1.json"));
    project.write("out", "");
    fs::set_permissions(project.path("out"), PermissionsExt::from_mode(0o666)).unwrap();
    for option in ["--json", "--junit", "--markdown", "--html", "--bugs", "--json"] {
        project.finish(&mut project.command(&["report", "in.json", option, "out"])).exits(1);
    }
    for words in ["compare case --repeat 1 --markdown out", "compare case --repeat 1 --json out", "run case --json out"]
    {
        pinned(&project, words).exits(0);
    }
    pinned(&project, "run case --json in.json --markdown /dev/stdout").exits(0).says("## tfcorner: ");
    assert_eq!(mode(&project, "out"), 0o666);
}

#[test]
fn a_step_summary_keeps_what_other_commands_wrote() {
    let project = Project::new(&[]);
    project.write("in.json", include_str!("results-v1.json"));
    project.write("summary", "Built in 3 s.");
    let mut report = project.command(&["report", "in.json", "--markdown", "summary"]);
    project.finish(report.env("GITHUB_STEP_SUMMARY", project.path("summary"))).exits(1);
    assert!(project.read("summary").starts_with("Built in 3 s.\n## tfcorner: "));
}

#[test]
fn a_schema_replaces_only_a_schema() {
    let project = Project::new(&[("main.tf", ONE), ("old.json", r#"{"format_version":"1.0","provider_schemas":{}}"#)]);
    let binary = env!("CARGO_BIN_EXE_terraform-provider-corner");
    let schema =
        |out| project.finish(&mut project.command(&["schema", "a/b", "--all", "--binary", binary, "--out", out]));
    schema("case/main.tf").exits(2).says("not a file of provider schemas");
    schema("case/old.json").exits(0);
    assert!(project.read("case/main.tf") == ONE && project.read("case/old.json").contains("corner_thing"));
}

#[test]
fn blessing_replaces_its_own_block_but_not_one_that_was_edited() {
    let project = Project::new(&[("main.tf", ONE), ("scenario.hcl", WRONG)]);
    fs::set_permissions(project.path("case/scenario.hcl"), PermissionsExt::from_mode(0o664)).unwrap();
    bless(&project).exits(0);
    let blessed = project.read("case/scenario.hcl");
    project.write("case/main.tf", TWO);
    for edit in ["planned = 1\n action = \"create\"", "planned = any_of(1, 3)", "planned = 1 # Mine."] {
        let edited = blessed.replace("planned = 1", edit);
        project.write("case/scenario.hcl", &edited);
        bless(&project).exits(2).says("has lines of yours");
        assert_eq!(project.read("case/scenario.hcl"), edited);
    }
    // A signature need not have a digest.
    let unsigned = regex::Regex::new(r"`\. [0-9a-f]{8}").unwrap().replace(&blessed, "`.").into_owned();
    for text in [blessed.replace("  ", "\t"), unsigned] {
        project.write("case/scenario.hcl", text);
        bless(&project).exits(0);
        assert!(!project.read("case/scenario.hcl").contains("planned = 1"));
    }
    assert_eq!(mode(&project, "case/scenario.hcl"), 0o664);
}

#[test]
fn blessing_notices_an_edit_made_while_it_ran() {
    let project = Project::new(&[("main.tf", ONE), ("scenario.hcl", WRONG)]);
    let compare = "compare case --repeat 1 --bless";
    edited_during(&project, compare, || project.write("case/main.tf", TWO)).exits(2).says("`main.tf` was changed");
    edited_during(&project, compare, || project.write("case/scenario.hcl", SNAPSHOT)).exits(2).says("was changed");
    assert_eq!(project.read("case/scenario.hcl"), SNAPSHOT);

    let snapshot = |release: &str| format!("tfcorner snapshot 1\n\n== {release}\n| mine\n");
    let write = |release| project.write("case/snapshots/p.txt", snapshot(release));
    edited_during(&project, "run case --bless", || write(TERRAFORM)).exits(3).says("changed during the run");
    assert_eq!(project.read("case/snapshots/p.txt"), snapshot(TERRAFORM));
    // Another engine's blessing is no conflict.
    fs::remove_file(project.path("case/snapshots/p.txt")).unwrap();
    edited_during(&project, "run case --bless", || write(TOFU)).exits(0);
    assert!(["| mine", "o = 2"].iter().all(|text| project.read("case/snapshots/p.txt").contains(text)));
}

#[test]
fn blessing_follows_no_link() {
    let project = Project::new(&[("main.tf", ONE), ("shared.hcl", WRONG), ("other.txt", "tfcorner snapshot 1\n")]);
    symlink("shared.hcl", project.path("case/scenario.hcl")).unwrap();
    bless(&project).exits(2).says("symbolic link");
    assert!(project.path("case/scenario.hcl").is_symlink() && project.read("case/shared.hcl") == WRONG);

    project.write("case/shared.hcl", SNAPSHOT);
    fs::create_dir(project.path("case/snapshots")).unwrap();
    symlink("../other.txt", project.path("case/snapshots/p.txt")).unwrap();
    pinned(&project, "run case --bless").exits(3).says("symbolic link");
    assert!(project.path("case/snapshots/p.txt").is_symlink() && project.read("case/other.txt").lines().count() == 1);
}

#[test]
fn no_blessed_block_stands_in_for_a_snapshot_or_a_fault_that_never_happened() {
    let project = Project::new(&[("main.tf", ONE), ("scenario.hcl", SNAPSHOT)]);
    bless(&project).exits(0).says("`tfcorner run --bless`").says("left as it is");
    assert_eq!(project.read("case/scenario.hcl"), SNAPSHOT);

    let fault = "provider \"hashicorp/corner\" {\n  fault \"ReadDataSource\" {\n    error { summary = \"No\" }\n  }\n}\nplan \"p\" {}\n";
    let project = Project::new(&[("main.tf", "resource \"corner_thing\" \"a\" {}"), ("scenario.hcl", fault)]);
    bless(&project).exits(2).says("the fault at line 2 never happened");
    assert_eq!(project.read("case/scenario.hcl"), fault);
}
