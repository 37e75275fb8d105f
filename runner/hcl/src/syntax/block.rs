//! The blocks of a configuration file, and those of their attributes that need no engine to evaluate.

use std::collections::BTreeMap;
use std::ops::Range;

use tfcorner_model::source::Span;
use tfcorner_proto::value::Value;

/// A block. A file is one with no kind.
#[derive(Debug)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    /// The header.
    pub at: Span,
    /// The whole block; in JSON, from its last label to the end of its body.
    pub range: Range<usize>,
    /// The edit that takes the block out of its file and leaves every other line where it was.
    pub erasure: (Range<usize>, Erasure),
    pub attributes: BTreeMap<String, Constant>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, Debug)]
pub enum Erasure {
    /// Blank the range.
    Blank,
    /// The range is a JSON key: rename it to `"//"`, which marks a comment.
    Comment,
}

#[derive(Debug)]
pub struct Constant {
    pub at: Span,
    /// Unknown wherever it takes an engine to evaluate the expression.
    pub value: Value,
}

impl Block {
    pub fn children<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.attributes.get(name).map(|constant| &constant.value)
    }

    /// Whether it is a variable or an output that is, or may be, sensitive or ephemeral.
    pub fn is_secret(&self) -> bool {
        ["sensitive", "ephemeral"].iter().any(|key| self.value(key).is_some_and(|flag| *flag != false.into()))
    }

    pub(super) fn new(kind: &str, labels: Vec<String>, at: Span, erasure: (Range<usize>, Erasure)) -> Self {
        Self {
            kind: kind.to_owned(),
            labels,
            at,
            range: erasure.0.clone(),
            erasure,
            attributes: BTreeMap::new(),
            blocks: Vec::new(),
        }
    }
}
