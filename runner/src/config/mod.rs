//! A scenario's configuration: its files, made safe to run, and what we must know of them without asking an engine.

mod names;
mod survey;
pub mod tree;
mod trust;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use names::Role;
pub use survey::{ModuleCall, Survey, Variable};
pub use tree::{File, Tree};
pub use trust::{Permission, Request};

use crate::engine::Product;
use crate::syntax::outline::{self, Erasure, Node};
use crate::syntax::{Problem, Problems, Source};

/// A tree with its `backend` and `cloud` blocks taken out, and its configuration files outlined.
#[derive(Debug)]
pub struct Files {
    pub tree: Tree,
    outlines: BTreeMap<String, Outline>,
}

#[derive(Debug)]
struct Outline {
    source: Arc<Source>,
    node: Result<Node, Problem>,
}

impl Files {
    /// `shown` is the name of the tree's directory in messages. Test files are kept only `with_tests`, since engines
    /// load them, and the modules that they name, for `init` and `validate` too.
    pub fn new(mut tree: Tree, shown: &str, with_tests: bool) -> Result<Arc<Self>, Problems> {
        tree.0.retain(|path, _| with_tests || Role::of(path) != Some(Role::Test));
        let mut outlines = BTreeMap::new();
        for (path, file) in &mut tree.0 {
            let Some(text) = Role::of(path).and(file.text()) else { continue };
            if path.ends_with(".json") && file.has_mark() {
                let message = format!("`{shown}/{path}` begins with a byte-order mark, which engines refuse in JSON");
                return Err(Problem::new(message).help("save it as UTF-8 without the mark").into());
            }
            let source = Source::new(tree::join(shown, path), text);
            let node = outline::read(&source, survey::is_wanted);
            if let Some(local) = node.as_ref().ok().and_then(|node| without_backends(&source, node)) {
                *file = File::new(local);
            }
            outlines.insert(path.clone(), Outline { source, node });
        }
        Ok(Arc::new(Self { tree, outlines }))
    }

    /// Whether `text` stands anywhere in the configuration.
    pub fn mention(&self, text: &str) -> bool {
        self.outlines.values().any(|outline| outline.source.text.contains(text))
    }

    /// What the files could do, whether or not any configuration reaches them.
    pub fn requests(&self) -> Result<Vec<Request>, Problems> {
        survey::requests_of_all(self)
    }
}

/// The text with local state, if it asked for any other. Unlike an override file, this needs no `init`.
fn without_backends(source: &Source, file: &Node) -> Option<String> {
    let settings = file.children("terraform").flat_map(|terraform| &terraform.blocks);
    let backends = settings.filter(|block| ["backend", "cloud", "state_store"].contains(&block.kind.as_str()));
    let edits: BTreeMap<_, _> = backends.map(|block| (block.erasure.0.start, block.erasure.clone())).collect();
    (!edits.is_empty()).then(|| {
        let mut text = source.text.clone();
        for (range, erasure) in edits.into_values().rev() {
            let replacement = match erasure {
                Erasure::Blank => "\n".repeat(text[range.clone()].matches('\n').count()),
                Erasure::Comment => r#""//""#.to_owned(),
            };
            text.replace_range(range, &replacement);
        }
        text
    })
}

/// One directory of the files, as the root of a configuration.
#[derive(Debug)]
pub struct Config {
    pub files: Arc<Files>,
    /// From the scenario's directory, which is `""`.
    pub root: String,
    pub is_stack: bool,
    terraform: Survey,
    /// Only if there are files that OpenTofu alone reads.
    tofu: Option<Survey>,
}

impl Config {
    /// `None` if no engine would find configuration in `root`.
    pub fn new(files: &Arc<Files>, root: &str) -> Result<Option<Self>, Problems> {
        let here = files.tree.under(root).filter(|path| tree::parent(path) == root);
        let roles: Vec<_> = here.filter_map(Role::of).filter(|role| role.is_root()).collect();
        if roles.is_empty() {
            return Ok(None);
        }
        let differs = files.outlines.keys().any(|path| Role::of(path) == Some(Role::TofuModule));
        Ok(Some(Self {
            files: Arc::clone(files),
            root: root.to_owned(),
            is_stack: roles.contains(&Role::Stack),
            terraform: Survey::new(files, root, Product::Terraform)?,
            tofu: differs.then(|| Survey::new(files, root, Product::Tofu)).transpose()?,
        }))
    }

    pub fn survey(&self, product: Product) -> &Survey {
        self.tofu.as_ref().filter(|_| product == Product::Tofu).unwrap_or(&self.terraform)
    }

    /// The surveys of both products.
    pub fn surveys(&self) -> impl Iterator<Item = &Survey> {
        [&self.terraform].into_iter().chain(&self.tofu)
    }
}
