//! The smallest parts of a value that can be named.

use tfcorner_judge::noise::is_all_unknown;
use tfcorner_proto::value::{Marked, Path, Step as Way, Value};

pub fn place(address: &str, path: &Path) -> String {
    let path = path.to_string();
    format!("{address}{}{path}", if path.is_empty() || path.starts_with('[') { "" } else { "." })
}

/// Whether the part at `path` is sensitive, or holds something that is.
pub fn is_secret(root: &Marked, path: &Path) -> bool {
    root.is_sensitive(path) || root.sensitive.range::<Path, _>(path..).next().is_some_and(|mark| mark.starts_with(path))
}

/// Visits the smallest parts that have a path of their own and may be named: a set or a sensitive value is one part.
pub fn walk(root: &Marked, path: &mut Path, value: &Value, visit: &mut dyn FnMut(&Path, &Value)) {
    let inner: Vec<_> = match value {
        _ if root.is_sensitive(path) || is_all_unknown(value) => Vec::new(),
        Value::List(_, all) | Value::Tuple(all) => all.iter().enumerate().map(|(i, v)| (Way::Index(i), v)).collect(),
        Value::Map(_, all) | Value::Object(all) => all.iter().map(|(k, v)| (Way::Attribute(k.clone()), v)).collect(),
        _ => Vec::new(),
    };
    if inner.is_empty() {
        visit(path, value);
    }
    for (step, value) in inner {
        path.0.push(step);
        walk(root, path, value, visit);
        path.0.pop();
    }
}
