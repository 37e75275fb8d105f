//! Parsing JSON text, with a nesting limit that suits deep values.

use serde::Deserialize;

use crate::value::{Error, MAX_DEPTH};

/// A type takes two levels of JSON for each of its own, and sits a few levels into a document.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 32;

/// Parses JSON that may nest deeper than serde_json's own limit of 128, or start with a
/// byte-order mark.
pub fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    check_nesting(bytes)?;
    let mut parser = serde_json::Deserializer::from_slice(bytes);
    parser.disable_recursion_limit();
    let parsed = T::deserialize(&mut parser).and_then(|parsed| parser.end().map(|()| parsed));
    parsed.map_err(|error| Error::new(format!("invalid JSON: {error}")))
}

fn check_nesting(bytes: &[u8]) -> Result<(), Error> {
    let (mut depth, mut in_string, mut offset) = (0usize, false, 0);
    while offset < bytes.len() {
        match bytes[offset] {
            b'"' => in_string = !in_string,
            b'\\' => offset += 1,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(Error::new(format!("JSON nested more than {MAX_NESTING} levels deep, at byte {offset}")));
        }
        offset += 1;
    }
    Ok(())
}
