//! The guards rest on our HCL parser, so it must see every block that an engine's does.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, TestRunner};
use serde_json::Value as Json;
use tfcorner_hcl::syntax::parse_file;

use crate::rig::{self, Project};

/// Each opens something in which a block would be mere text.
const OPENINGS: &[&str] = &[
    "a = \"",
    "a = <<E\n",
    "a = <<-E\n",
    "a = <<E\r\n",
    "# ",
    "// ",
    "/*",
    "a = [",
    "a = \"${",
    "a = \"${\"",
    "a = \"%{",
    "a = <<E\n${",
    "a = <<E\n${<<F\n",
    "a = 1 ",
    "b \"",
    "b {",
    "b {\n",
];

const NOISE: &[&str] = &[
    "\"", "\\", "\\\"", "$", "${", "$${", "%", "%{", "%%{", "{", "}", "~", "#", "/", "*", "/*", "*/", "//", "<<E",
    "<<F\n", "E", "F", "\nE", "\nF\n", "1", "]", " ", "\t", "\n", "\r", "\r\n", "\0", "\u{b}", "\u{c}", "\u{85}",
    "\u{a0}", "\u{301}", "\u{2028}", "\u{feff}", "if true}", "%{endif}", "\\u0022", " {}",
];

/// Most close an opening, and are valid at the top of a file as well.
const CLOSINGS: &[&str] = &[
    "",
    "#\"",
    "#*/",
    "#}\"",
    "#\"}\"",
    "#\" {}",
    "c = <<E\nE",
    "c = <<E\nF\n}\nE",
    "c = <<E\n}\nE",
    "c = <<F\nF",
    "/*\n*/",
    "\"",
    "}",
    "]",
];

/// Files that we parse without finding their `hidden` block.
fn candidates(runner: &mut TestRunner, count: usize) -> BTreeSet<String> {
    let noise = |most| prop::collection::vec(select(NOISE), 0..=most).prop_map(|parts| parts.concat());
    let file = (select(OPENINGS), noise(5), select(&["\n", "\n", ""]), select(CLOSINGS), noise(1));
    let mut found = BTreeSet::new();
    while found.len() < count {
        let (opening, noise, gap, closing, more) = file.new_tree(runner).unwrap().current();
        let text =
            format!("{opening}{noise}{gap}hidden {{}}{}{closing}{more}\n", if gap.is_empty() { " " } else { gap });
        let read = parse_file("a.tf", &text).map(|file| file.root).ok_or(());
        found.extend(read.is_ok_and(|file| file.children("hidden").next().is_none()).then_some(text));
    }
    found
}

/// The texts that the engine parses, and finds a `hidden` block in.
fn seen_by<'a>(release: &str, texts: &[&'a str]) -> Vec<&'a str> {
    let project = Project::new(&[]);
    for (index, text) in texts.iter().enumerate() {
        project.write(&format!("case/{index}.tf"), text);
    }
    let mut validate = Command::new(rig::engine(release).path);
    validate.args(["validate", "-json"]).current_dir(project.path("case")).env_clear();
    let output = validate.env("HOME", project.path("tmp")).env("CHECKPOINT_DISABLE", "1").output().unwrap();
    let answer: Json = serde_json::from_slice(&output.stdout).unwrap();
    let mut errors = BTreeMap::<usize, Vec<_>>::new();
    for error in answer["diagnostics"].as_array().unwrap() {
        let index = error["range"]["filename"].as_str().unwrap().trim_end_matches(".tf").parse().unwrap();
        errors.entry(index).or_default().push((error["summary"].as_str().unwrap(), error["detail"].as_str().unwrap()));
    }
    errors.retain(|_, errors| {
        errors.iter().all(|(summary, _)| ["Unsupported block type", "Unsupported argument"].contains(summary))
            && errors.iter().any(|(_, detail)| detail.starts_with("Blocks of type \"hidden\""))
    });
    errors.into_keys().map(|index| texts[index]).collect()
}

#[test]
fn no_engine_finds_a_block_where_we_see_only_text() {
    const IN_PLAIN_SIGHT: &str = "a = \"\"\nhidden {}\n";
    const IN_ONE_LAUNCH: usize = 2048;
    let mut runner = TestRunner::deterministic();
    for _ in 0..(Config::default().cases as usize).div_ceil(IN_ONE_LAUNCH) {
        let candidates = candidates(&mut runner, IN_ONE_LAUNCH);
        let texts: Vec<_> = candidates.iter().map(String::as_str).chain([IN_PLAIN_SIGHT]).collect();
        for release in rig::matrix() {
            assert_eq!(seen_by(&release, &texts), [IN_PLAIN_SIGHT], "{release}");
        }
    }
}
