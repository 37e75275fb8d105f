//! A value together with the places in it that are sensitive.

use std::collections::BTreeSet;

use super::{Path, Value};

/// A value whose sensitive parts are masked when it is displayed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marked {
    pub value: Value,
    pub sensitive: BTreeSet<Path>,
}

impl Marked {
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
