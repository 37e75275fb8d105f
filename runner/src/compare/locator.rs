//! Finds where in a configuration a diagnostic points.

use std::collections::BTreeMap;

use tfcorner_hcl::syntax::{Block, Form, Part, SyntaxTree, parse_file};
use tfcorner_model::diagnostic::Diagnostic;
use tfcorner_model::tree::{self, Tree};

pub struct Locator<'a> {
    tree: &'a Tree,
    /// The directory in which the engine ran.
    root: &'a str,
    parsed: BTreeMap<String, Option<SyntaxTree>>,
}

/// A line of a file that parses.
pub struct Location<'a> {
    /// From the scenario's directory.
    pub path: &'a str,
    pub file: &'a SyntaxTree,
    line: u64,
}

impl<'a> Locator<'a> {
    pub fn new(tree: &'a Tree, root: &'a str) -> Self {
        Self { tree, root, parsed: BTreeMap::new() }
    }

    pub fn locate(&mut self, diagnostic: &Diagnostic) -> Option<Location<'_>> {
        let (path, file) = self.tree.files.get_key_value(&tree::resolve(self.root, diagnostic.file.as_ref()?)?)?;
        let parsed = self.parsed.entry(path.clone()).or_insert_with(|| parse_file(path, &file.text()?));
        Some(Location { path, file: parsed.as_ref()?, line: diagnostic.line? })
    }
}

impl<'a> Location<'a> {
    /// The top-level block that holds the line.
    pub fn block(&self) -> Option<&'a Block> {
        self.file.block_at_line(self.line)
    }

    /// The attribute and the blocks that hold the line, from the inside out.
    pub fn trail(&self) -> impl Iterator<Item = &'a Part> + use<'a> {
        let file = self.file;
        let parts = file.part_at_line(self.line).into_iter().flat_map(|part| file.trail(part));
        parts.filter(|part| matches!(part.form, Form::Block | Form::Attribute))
    }
}
