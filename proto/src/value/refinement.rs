//! What can be promised about a value that is not known yet.

use unicode_segmentation::UnicodeSegmentation;

use super::{Error, Number, Text, Type};

/// The promises made about an unknown. The default promises nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Refinement {
    pub not_null: bool,
    /// How a string starts. Take it from [`safe_prefix`] unless the hazard is wanted.
    pub prefix: Option<Text>,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
}

/// One end of a number's range.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Bound {
    pub value: Number,
    pub inclusive: bool,
}

impl Refinement {
    /// Whether nothing is promised.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Checks that each promise is one that a value of `ty` can keep.
    pub fn suits(&self, ty: &Type) -> Result<(), Error> {
        let promise = if self.prefix.is_some() && *ty != Type::String {
            "a prefix"
        } else if (self.min.is_some() || self.max.is_some()) && *ty != Type::Number {
            "a numeric bound"
        } else if self.min_length.or(self.max_length).is_some() && ty.element().is_none() {
            "a length"
        } else {
            return Ok(());
        };
        Err(Error::new(format!("{promise} cannot be promised for {}", ty.kind())))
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
