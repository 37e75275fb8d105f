//! The blocks of a configuration file, and those of their attributes that need no engine to evaluate.

use std::collections::BTreeMap;
use std::ops::Range;

use tfcorner_model::source::Span;
use tfcorner_proto::value::Value;

/// A block. A file is one with no kind.
#[derive(Debug)]
pub struct Block {
    /// Its type, such as `resource`.
    pub kind: String,
    /// Its labels, without quotes.
    pub labels: Vec<String>,
    /// The header.
    pub at: Span,
    /// The whole block; in JSON, from its last label to the end of its body.
    pub range: Range<usize>,
    /// The edit that takes the block out of its file and leaves every other line where it was.
    pub erasure: (Range<usize>, Erasure),
    /// By name.
    pub attributes: BTreeMap<String, Constant>,
    /// The blocks in it, in order.
    pub blocks: Vec<Block>,
}

/// How a block is taken out of its file.
#[derive(Clone, Copy, Debug)]
pub enum Erasure {
    /// Blank the range.
    Blank,
    /// The range is a JSON key: rename it to `"//"`, which marks a comment.
    Comment,
}

/// An attribute.
#[derive(Debug)]
pub struct Constant {
    /// Its expression.
    pub at: Span,
    /// Unknown wherever it takes an engine to evaluate the expression.
    pub value: Value,
}

impl Block {
    /// The blocks in it of one type.
    pub fn children<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// A label, or `""` if it has not so many.
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }

    /// The value of an attribute, if it is there.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.attributes.get(name).map(|constant| &constant.value)
    }

    /// Whether it is a variable or an output that is, or may be, sensitive or ephemeral.
    pub fn is_secret(&self) -> bool {
        ["sensitive", "ephemeral"].iter().any(|key| self.value(key).is_some_and(|flag| *flag != false.into()))
    }

    /// Whether it has `count` or `for_each`.
    pub fn is_repeated(&self) -> bool {
        self.attributes.contains_key("count") || self.attributes.contains_key("for_each")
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
