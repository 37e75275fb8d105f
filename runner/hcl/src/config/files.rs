//! A scenario's files, with the configuration among them parsed and its backends taken out.

use std::collections::BTreeMap;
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
    pub(super) parsed: BTreeMap<String, Parsed>,
    /// The files that had a backend, as they are without it.
    edited: BTreeMap<String, Parsed>,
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
        let (mut parsed, mut edited) = (BTreeMap::new(), BTreeMap::new());
        for (path, file) in &mut tree.files {
            let Some(text) = Role::of(path).and(file.text()) else { continue };
            if path.ends_with(".json") && file.has_mark() {
                let message = format!("`{shown}/{path}` begins with a byte-order mark, which engines refuse in JSON");
                return Err(Problem::new(message).help("save it as UTF-8 without the mark").into());
            }
            let source = Source::new(tree::join(shown, path), text);
            let syntax = syntax::parse(&source);
            if let Some(local) = syntax.as_ref().ok().and_then(without_backends) {
                let source = Source::new(&source.name, &local);
                edited.insert(path.clone(), Parsed { syntax: syntax::parse(&source), source });
                *file = File { mode: file.mode, ..File::new(local) };
            }
            parsed.insert(path.clone(), Parsed { source, syntax });
        }
        Ok(Self { tree: Arc::new(tree), parsed, edited })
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
    let settings = syntax.root.children("terraform").flat_map(|terraform| &terraform.blocks);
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
