//! A value together with the places in it that are sensitive.

use std::collections::BTreeSet;

use super::{Path, Step, Value};

/// A value whose sensitive parts are masked when it is displayed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marked {
    pub value: Value,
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

    /// Moves the marks to their place in a whole.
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
        let inside = inside.map(|mark| Path(mark.0[path.0.len()..].to_vec()));
        let sensitive = inside.chain(self.is_sensitive(path).then(Path::default)).collect();
        Some(Marked { value, sensitive })
    }
}

impl From<Value> for Marked {
    fn from(value: Value) -> Self {
        Self { value, sensitive: BTreeSet::new() }
    }
}
