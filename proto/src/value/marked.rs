//! A value together with the places in it that are sensitive.

use std::collections::BTreeSet;

use super::{Path, Step, Type, Value};

/// A value whose sensitive parts are masked when it is displayed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marked {
    /// The value, unmasked.
    pub value: Value,
    /// The marked paths. A mark covers everything inside its path.
    pub sensitive: BTreeSet<Path>,
}

impl Marked {
    /// An object of these parts, with their marks.
    pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Marked)>) -> Self {
        let mut sensitive = BTreeSet::new();
        let field =
            |(name, part): (&str, Self)| (name.into(), part.under(Step::Attribute(name.into()), &mut sensitive));
        Self { value: Value::Object(fields.into_iter().map(field).collect()), sensitive }
    }

    /// A tuple of these parts, with their marks.
    pub fn tuple(parts: impl IntoIterator<Item = Marked>) -> Self {
        let mut sensitive = BTreeSet::new();
        let elements = parts.into_iter().enumerate().map(|(at, part)| part.under(Step::Index(at), &mut sensitive));
        Self { value: Value::Tuple(elements.collect()), sensitive }
    }

    /// A set of these parts. They are sorted as by [`Value::set`], and each mark follows its part. Parts that merge
    /// into one element keep the marks of all of them.
    pub fn set(element: Type, parts: impl IntoIterator<Item = Marked>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.sort();
        parts.dedup_by(|duplicate, kept| {
            let merges = duplicate.value == kept.value && kept.value.is_wholly_known();
            if merges {
                kept.sensitive.append(&mut duplicate.sensitive);
            }
            merges
        });
        let mut sensitive = BTreeSet::new();
        let elements = parts.into_iter().enumerate().map(|(at, part)| part.under(Step::Index(at), &mut sensitive));
        Self { value: Value::Set(element, elements.collect()), sensitive }
    }

    /// Adds this part's marks to `marks`, with `step` in front of each, and returns its value.
    fn under(self, step: Step, marks: &mut BTreeSet<Path>) -> Value {
        marks.extend(self.sensitive.into_iter().map(|path| Path([step.clone()].into_iter().chain(path.0).collect())));
        self.value
    }

    /// Whether `path` is marked, or lies inside something that is.
    pub fn is_sensitive(&self, path: &Path) -> bool {
        (0..=path.0.len()).any(|length| self.sensitive.contains(&path.0[..length]))
    }

    /// The part at `path`, with the marks that cover it or lie inside it.
    pub fn at(&self, path: &Path) -> Option<Marked> {
        let value = self.value.at(path)?.clone();
        let inside = self.sensitive.range::<Path, _>(path..).take_while(|mark| mark.starts_with(path));
        let mut sensitive: BTreeSet<_> = inside.map(|mark| Path(mark.0[path.0.len()..].to_vec())).collect();
        if self.is_sensitive(path) {
            sensitive.insert(Path::default());
        }
        Some(Marked { value, sensitive })
    }
}

impl From<Value> for Marked {
    fn from(value: Value) -> Self {
        Self { value, sensitive: BTreeSet::new() }
    }
}
