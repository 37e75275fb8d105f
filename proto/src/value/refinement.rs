//! Refinements: what is already known about an unknown value.

use unicode_segmentation::UnicodeSegmentation;

use super::{Error, Number, Text, Type};

/// Limits on what an unknown can turn out to be. The default sets none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Refinement {
    /// Whether the value is certain not to be null.
    pub not_null: bool,
    /// How a string starts. Take it from [`safe_prefix`], unless an unsafe prefix is what you are testing.
    pub prefix: Option<Text>,
    /// The lower bound of a number.
    pub min: Option<Bound>,
    /// The upper bound of a number.
    pub max: Option<Bound>,
    /// The fewest elements that a collection has.
    pub min_length: Option<u64>,
    /// The most elements that a collection has.
    pub max_length: Option<u64>,
}

/// One end of a number's range.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Bound {
    /// Where the range ends.
    pub value: Number,
    /// Whether `value` itself is in the range.
    pub inclusive: bool,
}

impl Refinement {
    /// Whether it sets no limit.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Checks that each limit applies to a value of type `ty`.
    pub fn suits(&self, ty: &Type) -> Result<(), Error> {
        let unsuitable = if self.prefix.is_some() && *ty != Type::String {
            "a prefix"
        } else if (self.min.is_some() || self.max.is_some()) && *ty != Type::Number {
            "a numeric bound"
        } else if self.min_length.or(self.max_length).is_some() && ty.element().is_none() {
            "a length"
        } else {
            return Ok(());
        };
        Err(Error::new(format!("{unsuitable} cannot be promised for {}", ty.kind())))
    }
}

/// The part of `text` that still starts the string whatever is appended to it.
///
/// Strings are normalised after they are joined, and a combining mark merges with the letter
/// before it: `hi` followed by U+0301 is `hí`, which does not start with `hi` (Unicode annex 15,
/// section 1.4). So the last grapheme is dropped, unless it is a delimiter that merges with
/// nothing. `<`, `=` and `>` are not among those, as they merge with U+0338.
pub fn safe_prefix(text: &str) -> Text {
    const DELIMITERS: &str = " \t-_:;/\\,.(){}[]|?!~@#$%^&*+\"'";
    let text = Text::from(text);
    match text.grapheme_indices(true).next_back() {
        Some((start, last)) if last.len() > 1 || !DELIMITERS.contains(last) => text[..start].into(),
        _ => text,
    }
}
