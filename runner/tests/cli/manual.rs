//! The examples that a newcomer meets first work as they are written.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::rig::{Project, Ran};

/// Writes the page's files, each named in the code span before its block, and returns its `tfcorner run` command and
/// the output that it shows.
fn follow(page: &str) -> (Project, Vec<String>, String) {
    let project = Project::new(&[]);
    let page = std::fs::read_to_string(format!("{}/../{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (mut name, mut language, mut command, mut shown) = (String::new(), None, Vec::new(), String::new());
    for event in Parser::new(&page) {
        match (event, language.take().as_deref()) {
            (Event::Code(code), _) => name = code.to_string(),
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))), _) => language = Some(fence.to_string()),
            (Event::Text(text), Some("hcl")) => project.write(&name, text.as_bytes()),
            (Event::Text(text), Some("sh")) if text.starts_with("tfcorner run") => {
                command = shell_words::split(&text).unwrap()
            }
            (Event::Text(text), Some("text")) => shown = text.to_string(),
            _ => {}
        }
    }
    (project, command, shown)
}

fn run(project: &Project, command: &[String]) -> Ran {
    project.finish(project.command(&[]).args(&command[1..]))
}

#[test]
fn the_readmes_scenario_prints_what_it_shows() {
    let (project, command, shown) = follow("README.md");
    let (before_the_time, _) = shown.rsplit_once(" in ").unwrap();
    run(&project, &command).exits(0).says(before_the_time);
}

#[test]
fn the_first_scenario_passes_and_fails_as_its_page_says() {
    let (project, command, shown) = follow("docs/first-scenario.md");
    run(&project, &command).exits(0).says("2 passed");
    project.write("rename/scenario.hcl", project.read("rename/scenario.hcl").replace("\"update\"", "\"create\""));
    assert!(shown.contains("expected"));
    run(&project, &command).exits(1).says(&shown);
}
