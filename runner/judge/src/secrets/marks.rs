//! Puts marks on values that came without them. What an engine sends to a provider has none of the plan's.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::{Marked, Path, Step, Value};

/// A whole value that is spelt shorter, such as `1`, is too common to be known for a secret by that alone.
const SHORTEST_WHOLE: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// What was seen marked under each attribute's name: the values, or the keys and values inside them.
    by_name: BTreeMap<String, BTreeSet<String>>,
    /// The secrets as wholes, whatever they stand under.
    wholes: BTreeSet<Vec<String>>,
}

/// The keys and the known values in `value`, whatever the types of its collections.
fn contents(value: &Value) -> Vec<String> {
    fn collect(value: &Value, all: &mut Vec<String>) {
        if let Some(elements) = value.elements() {
            for element in elements.iter() {
                collect(element, all);
            }
        } else if let Some(entries) = value.entries() {
            for (key, inner) in entries.iter().filter(|(_, inner)| !inner.is_null()) {
                all.push(format!("{key} ="));
                collect(inner, all);
            }
        } else if !value.is_null() && !value.is_unknown() {
            // An engine converts between strings, numbers and bools as a schema asks.
            all.push(value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
    }
    let mut all = Vec::new();
    collect(value, &mut all);
    all.sort();
    all
}

impl Marks {
    /// Notes a secret, and where it was marked if it was.
    pub fn add(&mut self, value: &Value, path: &Path) {
        let contents = contents(value);
        if let Some(name) = name_of(path) {
            self.by_name.entry(name.to_owned()).or_default().extend(contents.iter().cloned());
        }
        let is_telling = match &contents[..] {
            [] => false,
            [only] if only == "true" || only == "false" => false,
            [only] => only.len() >= SHORTEST_WHOLE || only.contains(|c: char| !c.is_ascii_digit()),
            _ => true,
        };
        if is_telling {
            self.wholes.insert(contents);
        }
        // A part may be passed on alone. Only a declared secret needs this: a plan marks each part that it passes on.
        if path.0.is_empty() {
            for inner in value.members() {
                self.add(inner, path);
            }
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (name, contents) in other.by_name {
            self.by_name.entry(name).or_default().extend(contents);
        }
        self.wholes.extend(other.wholes);
    }

    /// The same value, with a mark on each part that is a known secret.
    pub fn put_on(&self, message: &Marked) -> Marked {
        let mut marked = message.clone();
        if !self.wholes.is_empty() || !self.by_name.is_empty() {
            self.walk(&message.value, &mut Path::default(), &mut marked.sensitive);
        }
        marked
    }

    fn walk(&self, value: &Value, path: &mut Path, marks: &mut BTreeSet<Path>) {
        let contents = contents(value);
        let seen = name_of(path).and_then(|name| self.by_name.get(name));
        // A provider may add to a marked value, so one shared part is enough. A list may have unmarked elements too.
        let was_marked =
            value.elements().is_none() && seen.is_some_and(|seen| contents.iter().any(|it| seen.contains(it)));
        if !path.0.is_empty() && (was_marked || self.wholes.contains(&contents)) {
            marks.insert(path.clone());
            return;
        }
        let elements = value.elements().into_iter().flatten().enumerate().map(|(at, it)| (Step::Index(at), it));
        let entries = value.entries().into_iter().flatten().map(|(key, it)| (Step::Key(key.clone()), it));
        for (step, inner) in elements.chain(entries) {
            path.0.push(step);
            self.walk(inner, path, marks);
            path.0.pop();
        }
    }
}

/// The last name on a path.
fn name_of(path: &Path) -> Option<&str> {
    path.0.iter().rev().find_map(|step| match step {
        Step::Attribute(name) | Step::Key(name) => Some(name.as_str()),
        Step::Index(_) => None,
    })
}
