//! `tfcorner report`: shards in, one verdict and the reports out.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A directory with `1.json`, which passed, and `2.json`, which failed at a line of `suite/scenario.hcl`.
fn shards() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let at = json!({"file": "scenario.hcl", "line": 4, "column": 1, "width": 1, "text": "x"});
    let step = json!({"kind": "plan", "name": "p", "verdict": "fail", "failures": [{"message": "differs", "at": at}]});
    fs::create_dir(dir.path().join("suite")).unwrap();
    fs::write(dir.path().join("suite/scenario.hcl"), "").unwrap();
    for (index, verdict, steps) in [(1, "pass", json!([])), (2, "fail", json!([step]))] {
        let name = format!("s{index}");
        let case = json!({"scenario": name, "engine": "tofu@1.9.1", "protocol": 6, "verdict": verdict, "steps": steps});
        let results =
            json!({"format_version": 1, "shard": {"index": index, "count": 2, "suite": "x"}, "cases": [case]});
        fs::write(dir.path().join(format!("{index}.json")), results.to_string()).unwrap();
    }
    dir
}

fn report(dir: impl AsRef<Path>, args: &str) -> Command {
    let mut command = cargo_bin_cmd!("tfcorner");
    command.env_clear().current_dir(dir).arg("report").args(args.split(' '));
    command
}

#[track_caller]
fn printed(command: &mut Command, code: i32) -> String {
    let output = command.assert().code(code).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn merged_shards_exit_as_the_whole_run_would_and_fill_every_format() {
    let dir = shards();
    let text = printed(&mut report(&dir, "2.json 1.json --json out/j --junit out/x --markdown out/m --html out/h"), 1);
    assert!(text.contains("differs") && text.ends_with("1 passed, 1 failed\n") && !text.contains('\x1b'), "{text}");
    let read = |name| fs::read_to_string(dir.path().join("out").join(name)).unwrap();
    let merged: Value = serde_json::from_str(&read("j")).unwrap();
    assert_eq!((&merged["cases"][1]["verdict"], &merged["shard"]), (&json!("fail"), &Value::Null));
    assert!(["x", "m", "h"].into_iter().all(|name| read(name).contains("differs")));
}

#[test]
fn files_that_do_not_make_a_whole_run_are_refused_and_nothing_is_written() {
    let dir = shards();
    fs::write(dir.path().join("cut.json"), r#"{"format_version":1,"cases":["#).unwrap();
    fs::write(dir.path().join("future.json"), r#"{"format_version":2}"#).unwrap();
    fs::write(dir.path().join("compare.json"), r#"{"format_version":1,"groups":[]}"#).unwrap();
    for (files, complaint) in [
        ("1.json", "missing shard 2/2"),
        ("1.json 2.json 1.json", "given twice"),
        ("1.json 2.json --junit ./2.json", "would replace the results"),
        ("absent.json", "`absent.json`"),
        ("cut.json", "line 1"),
        ("future.json", "format version 2"),
        ("compare.json", "`tfcorner run --json`"),
    ] {
        let text = printed(&mut report(&dir, &format!("{files} --html page")), 2);
        assert!(text.contains(complaint) && !dir.path().join("page").exists(), "{text}");
    }
}

#[test]
fn an_annotation_names_its_file_from_the_root_of_the_repository() {
    let dir = shards();
    let mut command = report(dir.path().join("suite"), "../1.json ../2.json");
    assert!(!printed(&mut command, 1).contains("::error"));
    let text = printed(command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", dir.path()), 1);
    assert!(text.contains("\n::error file=suite/scenario.hcl,line=4,"), "{text}");
}

#[test]
fn colour_can_be_forced_on_and_no_color_wins() {
    let dir = shards();
    let mut command = report(&dir, "1.json 2.json");
    assert!(printed(command.env("CLICOLOR_FORCE", "1"), 1).contains("\x1b[31mFAIL"));
    assert!(!printed(command.env("NO_COLOR", "1"), 1).contains('\x1b'));
}

#[test]
fn a_closed_output_changes_neither_the_exit_code_nor_the_reports() {
    let dir = shards();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tfcorner"));
    command.current_dir(&dir).args(["report", "1.json", "2.json", "--html", "page"]).stdout(writer);
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr, dir.path().join("page").exists()), (Some(1), &[][..], true));
}

/// The file is what a release wrote, and never changes.
#[test]
fn results_of_format_1_open_whole() {
    let stored = include_str!("results-v1.json");
    let project = crate::rig::Project::new(&[("stored.json", stored)]);
    let ran = project.finish(&mut project.command(&["report", "case/stored.json", "--json", "results.json"]));
    assert_eq!(ran.exits(1).json["cases"], serde_json::from_str::<serde_json::Value>(stored).unwrap()["cases"]);
}

#[test]
fn a_known_bug_is_told_as_its_difference_from_what_is_right_and_keeps_secrets() {
    let main = "output \"a\" { value = 1 }\noutput \"s\" {\nvalue = \"pw\"\nsensitive = true\n}";
    let bug = "known_bug \"terraform >= 1.0\" {\noutput \"a\" { planned = 1 }\noutput \"s\" { planned = \"pw\" }\n}";
    // The step is run for the bug, so it has no text to hold against the third check.
    let right = "expect {\noutput \"a\" { planned = 2 }\noutput \"s\" { planned = \"xy\" }\ntext { matches = containing(\"a\") }\n}";
    for (right, expected) in [(right, "2"), ("", "not(1)")] {
        let scenario = format!("plan \"p\" {{\n{right}\n{bug}\n}}");
        let ran = crate::rig::Project::new(&[("main.tf", main), ("scenario.hcl", &scenario)]).run(&[]);
        let told = &ran.exits(0).never_says("pw\\\"").json["cases"][0]["known_bug"];
        let symptoms = told["symptoms"].as_array().unwrap();
        assert_eq!((&told["releases"], symptoms.len()), (&"terraform >= 1.0".into(), 2), "{told}");
        assert_eq!((&symptoms[0]["expected"], &symptoms[0]["actual"]), (&expected.into(), &"1".into()));
    }
}
