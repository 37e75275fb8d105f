//! `new`, and the manual's walk from a report to a comment.

use std::os::unix::fs::symlink;
use std::process::Command;

use assert_cmd::cargo::cargo_bin;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{BUGGY, WRONG_VALUE};
use crate::rig::{OLD_TERRAFORM, Project, TERRAFORM, engine};

/// The page's code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/triage.md")).unwrap();
    let events: Vec<_> = Parser::new(&page).collect();
    let block = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))), Event::Text(text)] if **fence == *language => {
            Some(text.to_string())
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

fn shell(project: &Project, line: &str) -> Command {
    let programs = cargo_bin!("tfcorner").parent().unwrap().display();
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(project.path("")).env("CHECKPOINT_DISABLE", "1");
    command.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    command
}

#[test]
fn the_manuals_walk_prints_what_it_shows() {
    let project = Project::new(&[]);
    project.write("report.md", &blocks("markdown")[0]);
    let sessions = format!("\n{}", blocks("console").concat());
    let commands: Vec<_> = sessions.trim_end().split("\n$ ").skip(1).collect();
    assert!(commands.len() >= 5);
    for command in commands {
        let (line, shown) = command.split_once('\n').unwrap_or((command, ""));
        let output = shell(&project, line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), shown.trim_end(), "{line}");
    }
}

#[test]
fn the_manuals_script_tells_git_good_bad_and_skip() {
    let project = Project::new(&[]);
    project.write("small/main.tf", WRONG_VALUE);
    let script = blocks("sh").into_iter().find(|script| script.contains("--expect-same")).unwrap();
    // Each "build" is a release.
    let script = script.replace("go build -o", "ln -sf \"$BUILD\"").replace("/tmp/terraform .", "/tmp/terraform");
    let script = script.replace("/tmp/terraform", "./built").replace("~/small", "small");
    let verdict =
        |build: &std::path::Path| shell(&project, &script).env("BUILD", build).output().unwrap().status.code();
    let builds = [engine(OLD_TERRAFORM).path, engine(BUGGY).path, project.path("nothing")];
    assert_eq!(builds.map(|build| verdict(&build)), [Some(0), Some(1), Some(125)]);
}

#[test]
fn a_blank_scenario_passes() {
    let project = Project::new(&[]);
    project.finish(&mut project.command(&["new", "case"])).exits(0);
    project.finish(&mut project.run_command(TERRAFORM)).exits(0);
}

#[test]
fn new_reads_standard_input_and_neither_overwrites_nor_follows_a_link() {
    let project = Project::new(&[("main.tf", "mine")]);
    project.write("report.md", "```\nmodule \"m\" { source = \"./m\" }\n# m/main.tf\nlocals {}\n```");
    let new = |dir: &str| project.finish(&mut shell(&project, &format!("tfcorner new {dir} <report.md")));
    new("case").exits(2).says("is there already");
    assert!(project.read("case/main.tf") == "mine" && !project.path("case/m").exists());

    project.write("linked/notes", "");
    symlink(project.path("tmp"), project.path("linked/m")).unwrap();
    new("linked").exits(2);
    assert!(project.leftovers().is_empty());
    new("fresh").exits(0).says("fresh/m/main.tf");

    project.write("report.md", "It crashed.");
    new("empty").exits(2).says("no configuration");
    assert!(!project.path("empty").exists());
}
