//! The inside of a block, and the blocks in it.

use std::rc::Rc;

use hcl_edit::structure::{self, Structure};
use tfcorner_model::problem::Problem;
use tfcorner_model::source::Span;
use tfcorner_model::suggest;

use super::attribute::{Attribute, Decode};
use super::file::{Document, Index, Reader};
use crate::parse::{SpanOf, header};

impl Document {
    /// The top of the file. Expressions read `row.NAME` from `row`.
    pub fn body<'a>(&'a self, row: Option<&Block<'a>>) -> Body<'a> {
        Body::new(Reader { document: self, row: row.map(|row| &row.block.body) }, &self.tree, self.source.span(0..0))
    }

    /// The top-level blocks of one kind, without judging the rest of the file.
    pub fn blocks(&self, kind: &'static str) -> Vec<Block<'_>> {
        let reader = Reader { document: self, row: None };
        self.tree.get_blocks(kind).map(|block| Block::new(reader, block)).collect()
    }
}

/// The inside of a block. When it is dropped, it reports all that was not asked for.
pub struct Body<'a> {
    reader: Reader<'a>,
    tree: &'a structure::Body,
    index: Rc<Index>,
    /// The header of the block.
    pub at: Span,
    attributes: Vec<&'static str>,
    blocks: Vec<&'static str>,
}

impl<'a> Body<'a> {
    fn new(reader: Reader<'a>, tree: &'a structure::Body, at: Span) -> Self {
        Self { reader, tree, index: reader.document.index(tree), at, attributes: Vec::new(), blocks: Vec::new() }
    }

    /// The attribute with this name, which may therefore stand here.
    pub fn attribute(&mut self, name: &'static str) -> Option<Attribute<'a>> {
        self.attributes.push(name);
        let found = self.tree.get(*self.index.attributes.get(name)?)?.as_attribute()?;
        Some(Attribute::new(self.reader, self.reader.document.source.span_of(&found.key), &found.value))
    }

    /// The value of an attribute. `None` if it is not there, or is wrong and has been reported.
    pub fn get<T: Decode>(&mut self, name: &'static str) -> Option<T> {
        self.attribute(name)?.get()
    }

    /// The same, and it is a problem if it is missing.
    pub fn require(&mut self, name: &'static str) -> Option<Attribute<'a>> {
        let found = self.attribute(name);
        if found.is_none() {
            self.report(self.at.problem(format!("this block needs `{name}`")));
        }
        found
    }

    /// The blocks of these kinds, in the order of the file.
    pub fn blocks(&mut self, kinds: &[&'static str]) -> Vec<Block<'a>> {
        self.accept(kinds);
        let mut positions: Vec<_> = kinds.iter().filter_map(|kind| self.index.blocks.get(*kind)).flatten().collect();
        positions.sort_unstable();
        let wanted = positions.into_iter().filter_map(|position| self.tree.get(*position)?.as_block());
        wanted.map(|block| Block::new(self.reader, block)).collect()
    }

    /// Lets blocks of these kinds stand here, without reading them.
    pub fn accept(&mut self, kinds: &[&'static str]) {
        self.blocks.extend(kinds);
    }

    /// A block from another reading of this body, as this one's row reads it.
    pub fn adopt(&self, block: &Block<'a>) -> Block<'a> {
        Block { reader: self.reader, ..block.clone() }
    }

    /// A block with no label that may stand at most once.
    pub fn block(&mut self, kind: &'static str) -> Option<Block<'a>> {
        let mut found = self.blocks(&[kind]).into_iter();
        let first = found.next()?;
        first.unlabelled();
        for again in found {
            self.report(again.at.problem(format!("a second `{kind}` block")).help("merge it into the first"));
        }
        Some(first)
    }

    /// Whether it has neither attributes nor blocks.
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Whether it has no block, and no attribute but these.
    pub fn has_only(&self, keys: &[&str]) -> bool {
        self.index.blocks.is_empty() && self.index.attributes.keys().all(|name| keys.contains(&name.as_str()))
    }

    /// Notes a problem with the file.
    pub fn report(&self, problem: Problem) {
        self.reader.document.report(problem);
    }

    /// Leaves the rest unread, and unreported.
    pub fn abandon(mut self) {
        self.index = Rc::default();
    }
}

impl Drop for Body<'_> {
    fn drop(&mut self) {
        let attributes = self.index.attributes.iter().filter(|(name, _)| !self.attributes.contains(&name.as_str()));
        let blocks = self.index.blocks.iter().filter(|(kind, _)| !self.blocks.contains(&kind.as_str()));
        let unread = attributes.map(|(_, position)| position).chain(blocks.flat_map(|(_, positions)| positions));
        for item in unread.filter_map(|position| self.tree.get(*position)) {
            let (ident, what, own, other, other_form) = match item {
                Structure::Attribute(a) => {
                    (&a.key, "key", &self.attributes, &self.blocks, "a block: write it without `=`")
                }
                Structure::Block(b) => (&b.ident, "block", &self.blocks, &self.attributes, "a key: write it with `=`"),
            };
            let name = ident.as_str();

            let help = if other.contains(&name) {
                format!("`{name}` is {other_form}")
            } else {
                suggest::advice(name, own.iter().chain(other).copied())
            };
            let at = self.reader.document.source.span_of(ident);
            self.report(at.problem(format!("unknown {what} `{name}`")).help(help));
        }
    }
}

/// A block that has not been read yet.
#[derive(Clone)]
pub struct Block<'a> {
    reader: Reader<'a>,
    block: &'a structure::Block,
    /// The header: kind and labels.
    pub at: Span,
}

impl<'a> Block<'a> {
    fn new(reader: Reader<'a>, block: &'a structure::Block) -> Self {
        Self { reader, block, at: header(&reader.document.source, block) }
    }

    /// Its type.
    pub fn kind(&self) -> &'a str {
        self.block.ident.as_str()
    }

    /// The label, if there is one. More than one is a problem.
    pub fn optional_label(&self) -> Option<(&'a str, Span)> {
        self.at_most_labels(1, "one label");
        let label = self.block.labels.first()?;
        Some((label.as_str(), self.reader.document.source.span_of(label)))
    }

    /// The one label, which is a `what` such as `NAME`.
    pub fn label(&self, what: &str) -> Option<(&'a str, Span)> {
        let label = self.optional_label().filter(|(label, _)| !label.is_empty());
        if label.is_none() {
            let kind = self.kind();
            self.report(
                self.at.problem(format!("`{kind}` needs a label")).help(format!("write `{kind} \"{what}\" {{`")),
            );
        }
        label
    }

    /// Reports any label.
    pub fn unlabelled(&self) {
        self.at_most_labels(0, "no label");
    }

    fn at_most_labels(&self, count: usize, words: &str) {
        if let Some(extra) = self.block.labels.get(count) {
            self.report(self.reader.document.source.span_of(extra).problem(format!("`{}` takes {words}", self.kind())));
        }
    }

    /// Its inside.
    pub fn body(&self) -> Body<'a> {
        Body::new(self.reader, &self.block.body, self.at.clone())
    }

    /// The inside of a block whose keys are the user's own names.
    pub fn free_body(&self) -> Vec<(&'a str, Attribute<'a>)> {
        let source = &self.reader.document.source;
        for block in self.block.body.blocks() {
            self.report(header(source, block).problem(format!("`{}` holds only keys, not blocks", self.kind())));
        }
        let attributes = self.block.body.attributes();
        attributes.map(|a| (a.key.as_str(), Attribute::new(self.reader, source.span_of(&a.key), &a.value))).collect()
    }

    /// Notes a problem with the file.
    pub fn report(&self, problem: Problem) {
        self.reader.document.report(problem);
    }
}
