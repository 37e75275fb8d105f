//! Strings in Unicode normal form C, the only form that Terraform has.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A string that is in NFC by construction, and cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Arc<str>);

fn is_normal(text: &str) -> bool {
    text.is_ascii() || is_nfc(text)
}

/// Normalises a map key or attribute name.
pub(super) fn nfc(text: String) -> String {
    if is_normal(&text) { text } else { text.nfc().collect() }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(if is_normal(text) { text.into() } else { text.nfc().collect::<String>().into() })
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
