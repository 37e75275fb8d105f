//! The secrets that a scenario's files hold, as far as that is known without an engine.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use regex::regex;
use tfcorner_proto::value::Value;

use crate::source::Source;

/// What stands in place of a secret.
pub const MASK: &str = "(sensitive)";

/// What one scenario directory writes in secret places. All its rows share it.
#[derive(Debug, Default)]
pub struct WrittenSecrets {
    /// The values, to be masked wherever they turn up.
    pub values: BTreeSet<(Certainty, Value)>,
    /// Where they are written, by the name of each file's [`Source`].
    pub files: BTreeMap<String, SecretPlaces>,
    /// The variables of a root whose whole value is secret.
    pub variables: BTreeSet<String>,
}

/// Why a value is taken for a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It is named like a credential, or is one piece of a sensitive value.
    Likely,
    /// The configuration or a schema says that it is sensitive.
    Declared,
}

/// The secrets in one file.
#[derive(Debug)]
pub struct SecretPlaces {
    /// The text that the places are in.
    pub source: Arc<Source>,
    /// In no order. They may overlap.
    pub places: Vec<SecretPlace>,
    /// A part of it cannot be parsed and may hold more, so the file must not be shown whole.
    pub is_uncertain: bool,
}

/// A stretch of text to mask.
#[derive(Clone, Debug)]
pub struct SecretPlace {
    /// In bytes.
    pub range: Range<usize>,
    /// Whether it is a whole expression, whose mask needs quotes for the file to parse.
    pub is_expression: bool,
}

/// The passwords of the URLs in a text, and the tokens that stand in place of a user's name.
pub fn url_passwords(text: &str) -> Vec<Range<usize>> {
    if !text.contains("://") || !text.contains('@') {
        return Vec::new();
    }
    let credentials = regex!(r#"://(?:[^\s/:"]*:([^\s/"]+)|([0-9A-Za-z_-]{20,}))@"#);
    let found = credentials.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let is_placeholder = |word: &str| (word.starts_with("${") && word.ends_with('}')) || ["%s", "%v"].contains(&word);
    found.filter(|word| !is_placeholder(word.as_str())).map(|word| word.range()).collect()
}
