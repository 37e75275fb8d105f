//! Where the value behind each reference is written.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::tree::{self, Tree};
use tfcorner_proto::value::Value;

use super::file::{File, Site};
use crate::syntax::{Block, Constant};

#[derive(Default)]
pub(super) struct Definitions {
    /// By directory and reference, as in `local.a`. An output is `output.NAME`, and a row's key `row.KEY`.
    named: BTreeMap<(String, String), Vec<Site>>,
    /// The directory that each `module.NAME` and `component.NAME` of a directory leads to.
    calls: BTreeMap<(String, String), String>,
    /// The objects that give a directory its variables, each with what stands before a variable's name in its keys.
    /// `None` is any root.
    objects: BTreeMap<Option<String>, Vec<(Site, &'static str)>>,
    /// What variable files and tests give to a root, by the variable's name.
    given: BTreeMap<String, Vec<Site>>,
    /// What `-var` and `TF_VAR_` give, by the variable's name.
    pub assigned: BTreeMap<String, BTreeSet<String>>,
    /// The directories that are only ever called.
    children: BTreeSet<String>,
}

/// The arguments and the environment of every `command` and `script` step.
pub(super) fn command_words(rows: &[Scenario]) -> impl Iterator<Item = String> {
    let commands = rows.iter().flat_map(|row| &row.steps).filter_map(|step| step.kind.invocation());
    commands.flat_map(|command| {
        let settings = command.env.iter().map(|(name, value)| format!("{name}={value}"));
        let flags = command.env.iter().filter(|(name, _)| name.starts_with("TF_CLI_ARGS"));
        let flags = flags.flat_map(|(_, flags)| shell_words::split(flags).unwrap_or_default());
        command.args.iter().cloned().chain(settings).chain(flags)
    })
}

impl Definitions {
    pub fn of(files: &[File], tree: &Tree, rows: &[Scenario]) -> Self {
        let mut all = Self::default();
        // These come first, since an override file repeats no `source`.
        for (file, syntax) in files.iter().filter_map(|file| Some((file, file.syntax()?))) {
            for block in syntax.root.blocks.iter() {
                all.call(file.dir(), block, tree);
            }
        }
        for (index, file) in files.iter().enumerate() {
            let Some(syntax) = file.syntax() else { continue };
            match Role::of(file.path) {
                None if file.path == FILE_NAME => all.scenario(index, &syntax.root),
                None | Some(Role::Variables) => all.give(index, &syntax.root),
                Some(Role::Test) => {
                    let scopes = [&syntax.root].into_iter().chain(syntax.root.children("run"));
                    for block in scopes.flat_map(|scope| scope.children("variables")) {
                        all.give(index, block);
                    }
                }
                Some(_) => {
                    for block in syntax.root.blocks.iter() {
                        all.block(index, file.dir(), block);
                    }
                }
            }
        }
        for word in command_words(rows) {
            all.assign(&word);
        }
        all.children = all.calls.values().cloned().collect();
        for root in rows.iter().flat_map(|row| &row.steps).map(|step| step.config.root.as_str()).chain([""]) {
            all.children.remove(root);
        }
        all
    }

    pub fn named(&self, dir: &str, reference: &str) -> &[Site] {
        self.named.get(&(dir.to_owned(), reference.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub fn called(&self, dir: &str, call: &str) -> Option<&str> {
        self.calls.get(&(dir.to_owned(), call.to_owned())).map(String::as_str)
    }

    pub fn is_root(&self, dir: &str) -> bool {
        !self.children.contains(dir)
    }

    /// All that may give a variable its value: each expression, and the key under which it has the value, if any.
    pub fn variable(&self, dir: &str, name: &str) -> Vec<(Site, Option<String>)> {
        let mut whole = self.named(dir, &format!("var.{name}")).to_vec();
        let mut objects = Vec::from_iter(self.objects.get(&Some(dir.to_owned())));
        if self.is_root(dir) {
            whole.extend(self.given.get(name).into_iter().flatten().cloned());
            objects.extend(self.objects.get(&None));
        }
        let keyed = objects.into_iter().flatten().map(|(site, prefix)| (site.clone(), Some(format!("{prefix}{name}"))));
        whole.into_iter().map(|site| (site, None)).chain(keyed).collect()
    }

    fn define(&mut self, dir: &str, reference: String, file: usize, attribute: &Constant) {
        self.named.entry((dir.to_owned(), reference)).or_default().push(site(file, attribute));
    }

    fn give(&mut self, file: usize, block: &Block) {
        for (name, attribute) in &block.attributes {
            self.given.entry(name.clone()).or_default().push(site(file, attribute));
        }
    }

    /// Notes a word such as `-var=a=1`, `a=1` or `TF_VAR_a=1`.
    fn assign(&mut self, word: &str) {
        let word = word.trim_start_matches('-').trim_start_matches("var=").trim_start_matches("TF_VAR_");
        if let Some((name, text)) = word.split_once('=') {
            self.assigned.entry(name.to_owned()).or_default().insert(text.to_owned());
        }
    }

    fn scenario(&mut self, file: usize, top: &Block) {
        for block in [top].into_iter().chain(&top.blocks) {
            for (name, attribute) in &block.attributes {
                match (block.kind.as_str(), name.as_str()) {
                    ("row", _) => self.define("", format!("row.{name}"), file, attribute),
                    (_, "variables" | "apply_variables") => {
                        self.objects.entry(None).or_default().push((site(file, attribute), ""));
                    }
                    (_, "env") => self.objects.entry(None).or_default().push((site(file, attribute), "TF_VAR_")),
                    // A scenario that is refused has no steps to ask.
                    (_, "args") => {
                        let words = attribute.value.elements().into_iter().flatten().filter_map(Value::as_str);
                        for word in words {
                            self.assign(word);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn call(&mut self, dir: &str, block: &Block, tree: &Tree) {
        if ["module", "component", "stack"].contains(&block.kind.as_str())
            && let Some(source) = block.value("source").and_then(Value::as_str).filter(|it| it.starts_with('.'))
            && let Some(called) = tree::resolve(dir, source)
        {
            self.calls.insert((dir.to_owned(), format!("{}.{}", block.kind, block.label(0))), tree.follow(&called));
        }
    }

    fn block(&mut self, file: usize, dir: &str, block: &Block) {
        let (kind, label) = (block.kind.as_str(), block.label(0));
        let called = self.called(dir, &format!("{kind}.{label}")).map(str::to_owned);
        for (name, attribute) in &block.attributes {
            match (kind, name.as_str(), &called) {
                ("variable", "type", _) if !attribute.at.text().contains("optional") => {}
                ("variable", "default" | "type", _) => self.define(dir, format!("var.{label}"), file, attribute),
                ("locals", ..) => self.define(dir, format!("local.{name}"), file, attribute),
                ("output", "value", _) => self.define(dir, format!("output.{label}"), file, attribute),
                ("resource", ..) => self.define(dir, format!("{label}.{}.{name}", block.label(1)), file, attribute),
                ("module", _, Some(called)) => self.define(called, format!("var.{name}"), file, attribute),
                (_, "inputs", Some(_)) => {
                    self.objects.entry(called.clone()).or_default().push((site(file, attribute), ""))
                }
                _ => {}
            }
        }
    }
}

pub(super) fn site(file: usize, attribute: &Constant) -> Site {
    Site { file, range: attribute.at.range.clone() }
}
