//! What the search has found so far, and how sure it must be to keep a value.

use std::ops::Range;
use std::sync::Arc;

use tfcorner_model::secrets::{Certainty, SecretPlace, SecretPlaces, WrittenSecrets};
use tfcorner_model::source::Source;
use tfcorner_proto::value::Value;

/// How much speaks for an expression being secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Evidence {
    /// Nothing, but there may be a call of `sensitive` inside it.
    None,
    /// It goes into something that is only likely to be secret. Text that reads as ordinary words is let be.
    Weak,
    /// It is named like a credential, or is one piece of a sensitive value.
    Likely,
    /// The configuration or a schema says so.
    Declared,
}

impl Evidence {
    /// For one of several pieces that make up the value.
    pub fn weaker(self) -> Self {
        match self {
            Self::None => Self::None,
            Self::Weak | Self::Likely => Self::Weak,
            Self::Declared => Self::Likely,
        }
    }

    /// How sure it is that this value is secret; `None` if it is not taken for one.
    fn about(self, value: &Value) -> Option<Certainty> {
        match (self, value) {
            (Self::None, _) | (_, Value::Null(_)) => None,
            (_, Value::String(text)) if text.trim().is_empty() => None,
            (Self::Declared, _) => Some(Certainty::Declared),
            (Self::Likely, Value::String(_)) => Some(Certainty::Likely),
            (Self::Likely, Value::Number(number)) if number.to_string().len() >= 4 => Some(Certainty::Likely),
            (Self::Weak, Value::String(text)) if text.len() >= 6 && !is_ordinary(text) => Some(Certainty::Likely),
            _ => None,
        }
    }
}

/// Whether it is made of words and short numbers, as `us-east-1` is and `hunter2` is not.
fn is_ordinary(text: &str) -> bool {
    let mut words = text.split(|c: char| c.is_whitespace() || "-_./:@=%".contains(c));
    words.all(|word| {
        word.chars().all(char::is_alphabetic) || (word.len() <= 4 && word.chars().all(|c| c.is_ascii_digit()))
    })
}

#[derive(Default)]
pub(super) struct Found(pub WrittenSecrets);

impl Found {
    /// Returns whether the value is taken for a secret.
    pub fn value(&mut self, value: Value, evidence: Evidence) -> bool {
        let Some(certainty) = evidence.about(&value) else { return false };
        self.0.values.insert((certainty, value));
        true
    }

    pub fn place(&mut self, source: &Arc<Source>, range: Range<usize>, is_expression: bool) {
        if source.text.get(range.clone()).is_some_and(|text| !text.is_empty()) {
            self.file(source).places.push(SecretPlace { range, is_expression });
        }
    }

    pub fn file(&mut self, source: &Arc<Source>) -> &mut SecretPlaces {
        places_in(&mut self.0, source)
    }
}

/// What is known of one file, which may be nothing so far.
pub(super) fn places_in<'a>(secrets: &'a mut WrittenSecrets, source: &Arc<Source>) -> &'a mut SecretPlaces {
    let empty = || SecretPlaces { source: Arc::clone(source), places: Vec::new(), is_uncertain: false };
    secrets.files.entry(source.name.clone()).or_insert_with(empty)
}
