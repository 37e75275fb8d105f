//! Patterns as a scenario would spell them.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use tfcorner_proto::value::{Key, Value};

use super::expected::{Pattern, Reference};

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(value) => write!(f, "{value}"),
            Self::Sequence(elements) => write!(f, "[{}]", commas(elements)),
            Self::Mapping(entries) => f.write_str(&braces(entries)),
            Self::Unknown(entries) if entries.is_empty() => f.write_str("unknown()"),
            Self::Unknown(entries) => write!(f, "unknown({})", braces(entries)),
            Self::Anything => f.write_str("anything()"),
            Self::NotNull => f.write_str("not_null()"),
            Self::Sensitive(inner) if matches!(**inner, Self::Anything) => f.write_str("sensitive()"),
            Self::Sensitive(_) => f.write_str("sensitive(...)"),
            Self::Matching(regex) => write!(f, "matching({})", Value::from(regex.as_str())),
            Self::Containing(text) => write!(f, "containing({})", Value::from(text.as_str())),
            Self::IncludingEntries(entries) => write!(f, "including({})", braces(entries)),
            Self::IncludingElements(elements) => write!(f, "including([{}])", commas(elements)),
            Self::Sized(size) => write!(f, "sized({size})"),
            Self::AtLeast(bound) => write!(f, "at_least({bound})"),
            Self::AtMost(bound) => write!(f, "at_most({bound})"),
            Self::Typed(ty, inner) if matches!(**inner, Self::Anything) => write!(f, "a value of type {ty}"),
            Self::Typed(ty, inner) => write!(f, "typed({ty}, {inner})"),
            Self::Json(inner) => write!(f, "json({inner})"),
            Self::Not(inner) => write!(f, "not({inner})"),
            Self::AllOf(all) => write!(f, "all_of({})", commas(all)),
            Self::AnyOf(all) => write!(f, "any_of({})", commas(all)),
            Self::SameAs(Reference { step, elsewhere: None, .. }) => write!(f, "same_as({step:?})"),
            Self::SameAs(Reference { step, elsewhere: Some((address, path)), .. }) => {
                write!(f, "same_as({step:?}, {address:?}, {:?})", path.to_string())
            }
        }
    }
}

fn commas(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn braces(entries: &BTreeMap<String, Pattern>) -> String {
    let entry = |(key, pattern): (&String, &Pattern)| format!("{} = {pattern}", Key(key));
    if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", commas(entries.iter().map(entry))) }
}
