//! What the readers of both syntaxes fill in.

use std::ops::Range;
use std::sync::Arc;

use tfcorner_model::source::Source;

use super::block::{Block, Erasure};

/// A configuration file, read once into every form that is asked of it.
#[derive(Debug)]
pub struct SyntaxTree {
    /// The file.
    pub source: Arc<Source>,
    /// Its blocks and their constant attributes. The file itself is a block with no kind.
    pub root: Block,
    /// What can be taken out of the text, in its order, outer before inner.
    pub parts: Vec<Part>,
    /// Its expressions, in the same order. JSON has none.
    pub terms: Vec<Term>,
    /// What its expressions refer to, but for the variables of `for` expressions and directives.
    pub references: Vec<Reference>,
    /// The functions that they call.
    pub calls: Vec<FunctionCall>,
}

/// A name and what follows it, such as `var.a[0].b`.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The whole of it. In a JSON string that has escapes, this and all ends are those of the string.
    pub range: Range<usize>,
    /// The first name and each attribute after it, with where it ends. Keys and splats are left out.
    pub names: Vec<(String, usize)>,
}

/// A call of a function.
#[derive(Clone, Debug)]
pub struct FunctionCall {
    /// With its namespace, as in `provider::corner::echo`.
    pub name: String,
    /// From the name to the closing parenthesis.
    pub range: Range<usize>,
    /// The strings, numbers and templates that are written in its arguments, if it is `sensitive`.
    pub marked_literals: Vec<Range<usize>>,
}

/// What kind of text a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A block of native syntax.
    Block,
    /// A `name = value`.
    Attribute,
    /// Of a tuple or an object.
    Element,
    /// An argument, a piece of a template, or the condition of a `for`.
    Piece,
}

/// Something that can be taken out, leaving text that still parses.
#[derive(Clone, Debug)]
pub struct Part {
    /// What kind of text it is.
    pub form: Form,
    /// A block's kind and labels joined by dots, or a key.
    pub name: String,
    /// With the comma after it, and its whole lines if it has them to itself.
    pub range: Range<usize>,
    /// Its expression; for a block, the whole of it.
    pub value: Range<usize>,
    /// The part that it lies in.
    pub parent: Option<usize>,
    /// How many parts it lies in.
    pub depth: usize,
}

/// An expression that is more than a short constant.
#[derive(Clone, Debug)]
pub struct Term {
    /// Where it is written.
    pub range: Range<usize>,
    /// The part that it lies in.
    pub owner: usize,
    /// The expressions directly inside it.
    pub inner: Vec<Range<usize>>,
    /// It is written out: a string, a tuple or an object.
    pub is_literal: bool,
}

impl SyntaxTree {
    pub(super) fn empty(source: &Arc<Source>) -> Self {
        let root = Block::new("", Vec::new(), source.span(0..0), (0..0, Erasure::Blank));
        let (parts, terms, references, calls) = Default::default();
        Self { source: Arc::clone(source), root, parts, terms, references, calls }
    }

    /// A part and those around it, from the inside out.
    pub fn trail(&self, index: usize) -> impl Iterator<Item = &Part> {
        std::iter::successors(self.parts.get(index), |part| part.parent.map(|parent| &self.parts[parent]))
    }

    /// The innermost part that holds this byte.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let last = self.parts.partition_point(|part| part.range.start <= offset).checked_sub(1);
        std::iter::successors(last, |index| self.parts[*index].parent)
            .find(|index| self.parts[*index].range.contains(&offset))
    }

    /// The innermost part that holds the first word of a line, counted from 1.
    pub fn part_at_line(&self, line: u64) -> Option<usize> {
        self.at(self.first_word(line)?)
    }

    /// The top-level block that holds a line, counted from 1.
    pub fn block_at_line(&self, line: u64) -> Option<&Block> {
        let offset = self.first_word(line)?;
        self.root.blocks.iter().find(|block| block.range.contains(&offset))
    }

    fn first_word(&self, line: u64) -> Option<usize> {
        let text = &self.source.text;
        let above = text.split_inclusive('\n').take(usize::try_from(line).ok()?.checked_sub(1)?);
        Some(text.len() - text[above.map(str::len).sum()..].trim_start().len())
    }

    pub(super) fn add_part(
        &mut self,
        form: Form,
        name: &str,
        own: Range<usize>,
        value: Range<usize>,
        parent: Option<usize>,
    ) -> usize {
        let text = &self.source.text;
        let blank = [' ', '\t', '\r'];
        let (before, after) = (&text[..own.start], text[own.end..].trim_start_matches(blank));
        let after = after.strip_prefix(',').unwrap_or(after).trim_start_matches(blank);
        let indented = before.trim_end_matches(blank);
        let range = match after.strip_prefix('\n') {
            Some(rest) if indented.is_empty() || indented.ends_with('\n') => indented.len()..text.len() - rest.len(),
            _ => own.start..text.len() - after.len(),
        };
        let depth = parent.map_or(0, |parent| self.parts[parent].depth + 1);
        self.parts.push(Part { form, name: name.to_owned(), range, value, parent, depth });
        self.parts.len() - 1
    }
}
