//! Reads a path from the text that it is displayed as.

use std::str::FromStr;

use super::literal::{is_identifier, is_identifier_part, unquote};
use super::{Error, Path, Step, text};

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (step, after) = first_step(rest, steps.is_empty())
                .ok_or_else(|| Error::new(format!("`{text}` is not a path: write it like `rule[0].tags[\"name\"]`")))?;
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

fn first_step(text: &str, dot_is_optional: bool) -> Option<(Step, &str)> {
    if let Some(inner) = text.strip_prefix('[') {
        if let Some((key, rest)) = unquote(inner) {
            return Some((Step::Key(text::nfc(key)), rest.strip_prefix(']')?));
        }
        let (index, rest) = inner.split_once(']')?;
        return Some((Step::Index(index.parse().ok()?), rest));
    }
    let text = match text.strip_prefix('.') {
        Some(rest) => rest,
        None if dot_is_optional => text,
        None => return None,
    };
    let (name, rest) = text.split_at(text.find(|c| !is_identifier_part(c)).unwrap_or(text.len()));
    is_identifier(name).then(|| (Step::Attribute(name.to_owned()), rest))
}
