//! The way from a value to one of its parts.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::display::{Quoted, is_identifier, is_identifier_part, unquote};
use super::{Error, text};

/// Steps into a value, written `a.b[0]["k"]`. The empty path is the value itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

/// One step. As in Terraform's language, `.k` and `["k"]` reach the same place and so are equal;
/// the difference matters only on the wire.
#[derive(Clone, Debug)]
pub enum Step {
    Attribute(String),
    Key(String),
    Index(usize),
}

impl Step {
    fn place(&self) -> (Option<&str>, usize) {
        match self {
            Self::Attribute(name) | Self::Key(name) => (Some(name), 0),
            Self::Index(index) => (None, *index),
        }
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.place() == other.place()
    }
}

impl Eq for Step {}

impl PartialOrd for Step {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Step {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place().cmp(&other.place())
    }
}

impl Path {
    /// This path, one step longer.
    #[must_use]
    pub fn child(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// Whether this path is `prefix` or lies inside it.
    pub fn starts_with(&self, prefix: &Path) -> bool {
        self.0.starts_with(&prefix.0)
    }
}

impl Borrow<[Step]> for Path {
    fn borrow(&self) -> &[Step] {
        &self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Attribute(name) if is_identifier(name) => {
                    write!(f, "{}{name}", if position == 0 { "" } else { "." })?;
                }
                Step::Attribute(key) | Step::Key(key) => write!(f, "[{}]", Quoted(key))?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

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
    let text = text.strip_prefix('.').or(dot_is_optional.then_some(text))?;
    let (name, rest) = text.split_at(text.find(|c| !is_identifier_part(c)).unwrap_or(text.len()));
    is_identifier(name).then(|| (Step::Attribute(name.to_owned()), rest))
}
