//! A scenario's files, with the configuration among them parsed and its backends taken out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::role::Role;
use tfcorner_model::source::Source;
use tfcorner_model::tree::{self, File, Tree};

use crate::syntax::{self, Erasure, SyntaxTree};

/// A tree with its `backend` and `cloud` blocks taken out, and its configuration files parsed.
#[derive(Debug)]
pub struct ParsedFiles {
    /// The files as an engine is to see them.
    pub tree: Arc<Tree>,
    /// Each file that an engine could load, by its path.
    pub(super) parsed: BTreeMap<String, Arc<Parsed>>,
    /// The files that had a backend, as they are without it.
    edited: BTreeMap<String, Arc<Parsed>>,
}

#[derive(Debug)]
pub(super) struct Parsed {
    pub source: Arc<Source>,
    pub syntax: Result<SyntaxTree, Problem>,
}

impl ParsedFiles {
    /// `shown` is the name of the tree's directory in messages. Test files are kept only `with_tests`, since engines
    /// load them, and the modules that they name, for `init` and `validate` too.
    pub fn new(mut tree: Tree, shown: &str, with_tests: bool) -> Result<Self, Problems> {
        let is_kept = |path: &str| with_tests || Role::of(path) != Some(Role::Test);
        tree.files.retain(|path, _| is_kept(path));
        tree.links.retain(|path, _| is_kept(path));
        let paths: Vec<_> = tree.files.keys().cloned().collect();
        Self { tree: Arc::new(tree), parsed: BTreeMap::new(), edited: BTreeMap::new() }.parse(&paths, shown)
    }

    /// The same with these files written or, for `None`, removed. `shown` is the name of their directory in messages.
    pub(crate) fn with(&self, changes: &BTreeMap<String, Option<File>>, shown: &str) -> Result<Self, Problems> {
        let (mut tree, mut parsed, mut edited) = (Tree::clone(&self.tree), self.parsed.clone(), self.edited.clone());
        for (path, file) in changes {
            parsed.remove(path);
            edited.remove(path);
            tree.files.remove(path);
            tree.files.extend(file.clone().map(|file| (path.clone(), file)));
        }
        Self { tree: Arc::new(tree), parsed, edited }.parse(changes.keys(), shown)
    }

    /// Parses those of these files that are configuration, and takes their backends out.
    fn parse<'a>(mut self, paths: impl IntoIterator<Item = &'a String>, shown: &str) -> Result<Self, Problems> {
        let tree = Arc::make_mut(&mut self.tree);
        for path in paths {
            let Some(file) = tree.files.get_mut(path) else { continue };
            let Some(text) = Role::of(path).and(file.text()) else { continue };
            if path.ends_with(".json") && file.has_mark() {
                let message = format!("`{shown}/{path}` begins with a byte-order mark, which engines refuse in JSON");
                return Err(Problem::new(message).help("save it as UTF-8 without the mark").into());
            }
            let source = Source::new(tree::join(shown, path), text);
            let syntax = syntax::parse(&source);
            if let Some(local) = syntax.as_ref().ok().and_then(without_backends) {
                let source = Source::new(&source.name, &local);
                self.edited.insert(path.clone(), Arc::new(Parsed { syntax: syntax::parse(&source), source }));
                *file = File { mode: file.mode, ..File::new(local) };
            }
            self.parsed.insert(path.clone(), Arc::new(Parsed { source, syntax }));
        }
        Ok(self)
    }

    /// The names of all arguments in `provider_meta` blocks; `None` if there is no such block.
    pub fn meta_arguments(&self) -> Option<BTreeSet<String>> {
        let settings = self.each().filter_map(|(.., syntax)| syntax).flat_map(|it| it.root.children("terraform"));
        let blocks: Vec<_> = settings.flat_map(|terraform| terraform.children("provider_meta")).collect();
        (!blocks.is_empty()).then(|| blocks.iter().flat_map(|block| block.attributes.keys().cloned()).collect())
    }

    /// The paths of the files that a backend was taken out of.
    pub fn with_backends(&self) -> Vec<String> {
        self.edited.keys().cloned().collect()
    }

    /// Each configuration file as an engine is to see it: its path, its text, and its syntax if it can be parsed.
    pub(crate) fn each(&self) -> impl Iterator<Item = (&str, &Arc<Source>, Option<&SyntaxTree>)> {
        self.parsed.iter().map(|(path, parsed)| {
            let parsed = self.edited.get(path).unwrap_or(parsed);
            (path.as_str(), &parsed.source, parsed.syntax.as_ref().ok())
        })
    }

    /// Whether there is a file with this role.
    pub(super) fn has(&self, role: Role) -> bool {
        self.parsed.keys().any(|path| Role::of(path) == Some(role))
    }
}

/// The text with local state, if it asked for any other. Unlike an override file, this needs no `init`.
fn without_backends(syntax: &SyntaxTree) -> Option<String> {
    // Terraform's experimental builds take a backend in the `run` block of a test too.
    let holders = syntax.root.children("terraform").chain(syntax.root.children("run"));
    let settings = holders.flat_map(|holder| &holder.blocks);
    let backends = settings.filter(|block| ["backend", "cloud", "state_store"].contains(&block.kind.as_str()));
    let edits: BTreeMap<_, _> = backends.map(|block| (block.erasure.0.start, block.erasure.clone())).collect();
    if edits.is_empty() {
        return None;
    }
    let mut text = syntax.source.text.clone();
    for (mut range, erasure) in edits.into_values().rev() {
        let replacement = match erasure {
            Erasure::Blank => "",
            Erasure::Comment => {
                // The settings go too, since they hold credentials and the copy may be shared.
                range.end = syntax.at(range.start).map_or(range.end, |member| syntax.parts[member].value.end);
                r#""//": """#
            }
        };
        let line_ends = "\n".repeat(text[range.clone()].matches('\n').count());
        text.replace_range(range, &format!("{replacement}{line_ends}"));
    }
    Some(text)
}
