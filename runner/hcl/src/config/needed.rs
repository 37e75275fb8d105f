//! Which of a scenario's files a run reads, so that nothing else is shared.

use std::collections::BTreeSet;

use regex::Regex;
use tfcorner_model::permission::Permission;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{Invocation, Scenario, StepKind};
use tfcorner_model::tree::{self, Tree};
use tfcorner_proto::value::Value;
use tfcorner_provider::declared::Base;
use tfcorner_provider::declared::mock::DYNAMIC_RESOURCES;

use super::paths::{self, ANY};
use crate::syntax::{Expr, Form, SyntaxTree, parse_file};

/// The functions whose first argument is the path of a file.
const READING: &str = "file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 filesha1 filesha256 \
                       filesha512 templatefile";
/// Where tfcoremock keeps its objects.
const MOCK_DIRECTORIES: [&str; 2] = ["terraform.resource", "terraform.data"];

/// A scenario's files, parted by whether its steps read them.
#[derive(Debug, Default)]
pub struct NeededFiles {
    /// The paths of those that they read.
    pub files: BTreeSet<String>,
    /// The paths of the others. Snapshots and schema files are not listed, since they are not for an engine.
    pub left_out: Vec<String>,
}

/// The configuration of each step, the variable files that it loads, and the files that it or a command names.
pub fn needed_files(scenario: &Scenario) -> NeededFiles {
    let tree = &*scenario.tree;
    let mut reader =
        Reader { tree, files: BTreeSet::new(), seen: BTreeSet::new(), words: BTreeSet::new(), guesses: false };
    let mut roots = BTreeSet::new();
    let mut steps = scenario.steps.iter().peekable();
    while let Some(step) = steps.next() {
        let mut root = step.config.root.clone();
        reader.tree = &step.config.tree;
        reader.seen.retain(|(path, _)| !step.files.contains_key(path));
        if let StepKind::Script(script) = &step.kind {
            reader.guesses = true;
            reader.words.extend(script.invocation.args.iter().chain(script.invocation.env.values()).cloned());
        }
        for value in step.variables.values() {
            reader.note_words(value);
        }
        if let StepKind::Command(command) = &step.kind {
            root = reader.command(command, &root);
        }
        reader.root(&root);
        let requests = step.config.surveys().flat_map(|survey| &survey.requests);
        // A program reads what it likes, and so may a module that we have not seen.
        reader.guesses |= step.providers.0.values().any(|declared| declared.real.is_some())
            || requests.into_iter().any(|it| !matches!(it.permission, Permission::Provider(_)));
        if step.providers.0.values().any(|declared| declared.declaration.base == Base::Mock) {
            reader.guesses = true;
            for types in [tree::join(&root, DYNAMIC_RESOURCES), DYNAMIC_RESOURCES.to_owned()] {
                reader.files.extend(reader.matching(&types));
            }
            for name in MOCK_DIRECTORIES.iter() {
                reader.take_all(&tree::join(&root, name));
            }
        }
        roots.insert(root);
        // The next step may take a file away.
        let is_last_of_its_files = steps.peek().is_none_or(|next| !next.files.is_empty());
        if reader.guesses && is_last_of_its_files {
            for root in roots.iter() {
                reader.guess(root);
            }
        }
    }
    let mut files = reader.files;
    files.extend(Vec::from_iter(files.iter().map(|path| tree.follow(path))));
    let providers = scenario.steps.iter().flat_map(|step| step.providers.0.values());
    let schemas: BTreeSet<_> = providers.filter_map(|declared| Some(&declared.stand_in.as_ref()?.path)).collect();
    let is_ours = |path: &str| path.starts_with("snapshots/") || schemas.contains(&scenario.place.dir.join(path));
    let left_out = tree.files.keys().filter(|path| !files.contains(*path) && !is_ours(path)).cloned().collect();
    NeededFiles { files, left_out }
}

struct Reader<'a> {
    tree: &'a Tree,
    files: BTreeSet<String>,
    /// Each file that has been read, with the root that it was read for.
    seen: BTreeSet<(String, String)>,
    /// The strings and keys that are written in those files, any of which may end up in a path.
    words: BTreeSet<String>,
    /// Whether something reads files by paths that only a run knows.
    guesses: bool,
}

impl Reader<'_> {
    /// Takes the files that a command names, and returns the directory that it runs in.
    fn command(&mut self, command: &Invocation, root: &str) -> String {
        let moved = command.args.iter().find_map(|argument| tree::resolve(root, argument.strip_prefix("-chdir=")?));
        let root = moved.map_or(root.to_owned(), |dir| self.tree.follow(&dir));
        let flags = command.env.values().flat_map(|value| value.split_whitespace());
        for word in command.args.iter().map(String::as_str).chain(flags) {
            let value = word.rsplit('=').next().unwrap_or(word);
            self.words.insert(value.to_owned());
            let Some(path) = tree::resolve(&root, value).map(|path| self.tree.follow(&path)) else { continue };
            if self.tree.files.contains_key(&path) {
                self.configuration(&path, &root);
            } else if command.subcommand() == "fmt" && !value.is_empty() {
                self.formatted(&path, command);
            }
        }
        if command.subcommand() == "fmt" && command.args.iter().filter(|it| !it.starts_with('-')).count() == 1 {
            self.formatted(&root, command);
        }
        for expr in command.stdin.lines().filter_map(Expr::parse) {
            self.expr(&expr, &root, &root);
        }
        root
    }

    fn formatted(&mut self, dir: &str, command: &Invocation) {
        let is_deep = command.args.iter().any(|argument| argument == "-recursive");
        let files = self.tree.under(dir).filter(|path| is_deep || tree::parent(path) == dir);
        self.files.extend(files.filter(|path| Role::of(path).is_some() && !path.ends_with(".json")).map(str::to_owned));
    }

    fn root(&mut self, root: &str) {
        let tree = self.tree;
        self.module(root, root);
        // A scenario has test files only if it runs them.
        let tests = tree.under(root).filter(|path| Role::of(path) == Some(Role::Test));
        let dirs: BTreeSet<_> = tests.map(tree::parent).chain([root]).collect();
        for path in dirs.into_iter().flat_map(|dir| tree.directly_in(dir)) {
            let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".json");
            if Role::of(path) == Some(Role::Test) || name == "terraform.tfvars" || name.ends_with(".auto.tfvars") {
                self.configuration(path, root);
            }
        }
    }

    fn module(&mut self, dir: &str, root: &str) {
        for path in self.tree.directly_in(dir) {
            if matches!(Role::of(path), Some(Role::Module | Role::TofuModule | Role::Stack | Role::Query)) {
                self.configuration(path, root);
            }
        }
    }

    /// Takes a file, and all that it calls and reads.
    fn configuration(&mut self, path: &str, root: &str) {
        self.files.insert(path.to_owned());
        if !self.seen.insert((path.to_owned(), root.to_owned())) {
            return;
        }
        let Some(syntax) = self.tree.files[path].text().and_then(|text| parse_file(path, &text)) else { return };
        let dir = if Role::of(path) == Some(Role::Test) { root } else { tree::parent(path) };
        let blocks = syntax.root.blocks.iter().flat_map(|block| [block].into_iter().chain(&block.blocks));
        for block in blocks {
            let source = block.value("source").and_then(Value::as_str).and_then(|source| tree::resolve(dir, source));
            match (block.kind.as_str(), source.map(|source| self.tree.follow(&source))) {
                ("module" | "component" | "stack" | "removed", Some(called)) => self.module(&called, root),
                ("mock_provider", Some(mocks)) => {
                    let mocks = self.tree.directly_in(&mocks).filter(|path| path.contains(".tfmock."));
                    self.files.extend(mocks.map(str::to_owned));
                }
                _ => {}
            }
        }
        for expr in expressions(&syntax) {
            self.expr(&expr, dir, root);
        }
    }

    fn expr(&mut self, expr: &Expr, dir: &str, root: &str) {
        match expr {
            Expr::String(text) => drop(self.words.insert(text.clone())),
            Expr::Template(_) => {
                self.words.extend(paths::texts(expr, dir, root).into_iter().map(|text| text.replace(ANY, " ")));
            }
            Expr::Call(name, arguments) => match &arguments[..] {
                [base, pattern] if name == "fileset" => {
                    let bases = paths::spelt(base, dir, root);
                    let patterns = paths::texts(pattern, dir, root);
                    for (base, pattern) in bases.iter().flat_map(|base| patterns.iter().map(move |it| (base, it))) {
                        for path in self.matching(&tree::join(base, &from_glob(pattern))) {
                            self.template(&path, dir, root);
                        }
                    }
                }
                [path, ..] if READING.split(' ').any(|reading| reading == name) => {
                    for pattern in paths::spelt(path, dir, root) {
                        // With no fixed piece in its name it could be any file, so only one that is named somewhere is taken.
                        if pattern.trim_matches([ANY, '/']).is_empty() || pattern == tree::join(dir, &ANY.to_string()) {
                            self.guesses = true;
                        } else {
                            for path in self.matching(&pattern).iter() {
                                self.template(path, dir, root);
                            }
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
        for inner in expr.inner() {
            self.expr(inner, dir, root);
        }
    }

    /// Takes a file that a function reads. If it is a template, it may read others.
    fn template(&mut self, path: &str, dir: &str, root: &str) {
        if self.files.insert(path.to_owned())
            && let Some(text) = self.tree.files[path].text().filter(|text| text.contains("${"))
            && let Some(template) = Expr::parse_template(&text)
        {
            self.expr(&template, dir, root);
        }
    }

    /// The files that fit a path with unknown pieces. A private file fits only if its name is written out.
    fn matching(&self, pattern: &str) -> Vec<String> {
        let pattern = self.tree.follow(pattern);
        if !pattern.contains(ANY) {
            return Vec::from_iter(self.tree.files.get_key_value(&pattern).map(|(path, _)| path.clone()));
        }
        let pieces: Vec<_> = pattern.split(ANY).map(regex::escape).collect();
        let Ok(fits) = Regex::new(&format!("^{}$", pieces.join(".*"))) else { return Vec::new() };
        self.tree.files.keys().filter(|path| fits.is_match(path) && !is_private(path)).cloned().collect()
    }

    /// Takes each file and directory whose path stands as a word in the configuration.
    fn guess(&mut self, root: &str) {
        let dirs: BTreeSet<_> = self.seen.iter().map(|(path, _)| tree::parent(path).to_owned()).collect();
        for text in self.words.clone() {
            // A sentence is no path, but a command that runs a script has one among its words.
            let words =
                text.split(|c: char| c.is_whitespace() || "'\"=;<>".contains(c)).filter(|word| !is_private(word));
            for word in words.chain([text.as_str()]) {
                for path in dirs.iter().map(String::as_str).chain([root]).filter_map(|dir| tree::resolve(dir, word)) {
                    let path = self.tree.follow(&path);
                    if self.tree.files.contains_key(&path) {
                        self.template(&path, root, root);
                    } else if !path.is_empty() && !dirs.contains(&path) && (word.contains('/') || word == text) {
                        self.take_all(&path);
                    }
                }
            }
        }
    }

    fn take_all(&mut self, dir: &str) {
        self.files.extend(self.tree.under(dir).filter(|path| !is_private(path)).map(str::to_owned));
    }

    fn note_words(&mut self, value: &Value) {
        self.words.extend(value.as_str().map(str::to_owned));
        self.words.extend(value.entries().into_iter().flat_map(|entries| entries.keys().cloned()));
        for inner in value.members() {
            self.note_words(inner);
        }
    }
}

/// The value of each attribute. In JSON that is each value of the top object.
fn expressions(syntax: &SyntaxTree) -> impl Iterator<Item = Expr> {
    let attributes = syntax
        .parts
        .iter()
        .filter(|part| part.form == Form::Attribute || (part.form == Form::Element && part.depth == 0));
    attributes.filter_map(|part| Expr::at(&syntax.source, part.value.clone()))
}

/// A pattern of `fileset`, with each wildcard taken to fit any text.
fn from_glob(pattern: &str) -> String {
    regex::regex!(r"\*\*/|[*?]|\{[^}]*\}|\[[^\]]*\]").replace_all(pattern, ANY.to_string()).into_owned()
}

/// Whether it is hidden, or holds variables or a state, and so is likely to be the user's own.
fn is_private(path: &str) -> bool {
    let is_hidden = path.split('/').any(|name| name.starts_with('.') && name != "." && name != "..");
    is_hidden || Role::of(path) == Some(Role::Variables) || path.contains(".tfstate")
}
