//! Patterns, and the ways between them and values.

use std::collections::BTreeMap;

use regex::Regex;
use tfcorner_proto::value::{Bound, Number, Path, Refinement, Text, Type, Value};

use crate::source::Span;

/// A literal or a matcher. The manual's table of matchers says what each fits.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Null, a bool, a number or a string.
    Exact(Value),
    /// A list or tuple in order, or a set in any.
    Sequence(Vec<Pattern>),
    /// A map or object with exactly these keys.
    Mapping(BTreeMap<String, Pattern>),
    /// An unknown whose refinements fit, by [`REFINEMENT_KEYS`].
    Unknown(BTreeMap<String, Pattern>),
    /// `anything()`.
    Anything,
    /// `not_null()`.
    NotNull,
    /// `sensitive(M)`.
    Sensitive(Box<Pattern>),
    /// `matching(REGEX)`.
    Matching(Regex),
    /// `containing(TEXT)`.
    Containing(String),
    /// `including({ ... })`.
    IncludingEntries(BTreeMap<String, Pattern>),
    /// `including([...])`.
    IncludingElements(Vec<Pattern>),
    /// `sized(N)`.
    Sized(Box<Pattern>),
    /// `at_least(N)`.
    AtLeast(Number),
    /// `at_most(N)`.
    AtMost(Number),
    /// `typed(TYPE, M)`.
    Typed(Type, Box<Pattern>),
    /// `json(M)`.
    Json(Box<Pattern>),
    /// `not(M)`.
    Not(Box<Pattern>),
    /// `all_of(M, ...)`.
    AllOf(Vec<Pattern>),
    /// `any_of(M, ...)`.
    AnyOf(Vec<Pattern>),
    /// `same_as(STEP, ...)`.
    SameAs(Reference),
}

/// The argument of `same_as`.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The name of the step.
    pub step: String,
    /// An address and a path in it; without them, the place of the matcher itself.
    pub elsewhere: Option<(String, Path)>,
    /// Where that name is written.
    pub at: Span,
}

/// The keys that `unknown({ ... })` takes.
pub const REFINEMENT_KEYS: [&str; 8] =
    ["not_null", "prefix", "min", "max", "min_inclusive", "max_inclusive", "min_length", "max_length"];

/// The refinement under one of [`REFINEMENT_KEYS`]; null where there is none.
pub fn refinement_entry(refinement: &Refinement, key: &str) -> Value {
    let length = |length: Option<u64>| length.map(|n| Value::from(i64::try_from(n).unwrap_or(i64::MAX)));
    let entry = match key {
        "not_null" => Some(refinement.not_null.into()),
        "prefix" => refinement.prefix.clone().map(Value::String),
        "min" => refinement.min.as_ref().map(|bound| bound.value.clone().into()),
        "max" => refinement.max.as_ref().map(|bound| bound.value.clone().into()),
        "min_inclusive" => refinement.min.as_ref().map(|bound| bound.inclusive.into()),
        "max_inclusive" => refinement.max.as_ref().map(|bound| bound.inclusive.into()),
        "min_length" => length(refinement.min_length),
        _ => length(refinement.max_length),
    };
    entry.unwrap_or(Value::Null(Type::Dynamic))
}

/// The inverse of [`refinement_entry`].
fn refinement(entries: &BTreeMap<String, Value>) -> Result<Refinement, String> {
    fn get<T>(
        entries: &BTreeMap<String, Value>,
        key: &str,
        read: fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let given = entries.get(key).filter(|value| !value.is_null());
        given.map(|value| read(value).ok_or_else(|| format!("`{key}` cannot be {value}"))).transpose()
    }
    let bound = |key: &str| -> Result<_, String> {
        let inclusive = get(entries, &format!("{key}_inclusive"), Value::as_bool)?.unwrap_or(true);
        Ok(get(entries, key, |value| value.as_number().cloned())?.map(|value| Bound { value, inclusive }))
    };
    let length = |key| get(entries, key, |value| u64::try_from(value.as_number()?.to_i64()?).ok());
    Ok(Refinement {
        not_null: get(entries, "not_null", Value::as_bool)?.unwrap_or(false),
        prefix: get(entries, "prefix", |value| value.as_str().map(Text::from))?,
        min: bound("min")?,
        max: bound("max")?,
        min_length: length("min_length")?,
        max_length: length("max_length")?,
    })
}

impl Pattern {
    /// The value that this spells, if it holds no matcher other than `unknown` and `typed`.
    pub fn into_value(self) -> Result<Value, String> {
        let values = |entries: BTreeMap<String, Self>| -> Result<BTreeMap<_, _>, String> {
            entries.into_iter().map(|(key, pattern)| Ok((key, pattern.into_value()?))).collect()
        };
        match self {
            Self::Exact(value) => Ok(value),
            Self::Sequence(elements) => {
                elements.into_iter().map(Self::into_value).collect::<Result<_, _>>().map(Value::Tuple)
            }
            Self::Mapping(entries) => values(entries).map(Value::Object),
            Self::Unknown(entries) => Ok(Value::Unknown(Type::Dynamic, Box::new(refinement(&values(entries)?)?))),
            Self::Typed(ty, inner) => inner.into_value()?.convert(&ty).map_err(|error| error.to_string()),
            matcher => Err(format!("a value is needed here, but `{matcher}` is a matcher")),
        }
    }

    /// The string literals in it, at any depth.
    pub fn strings(&self) -> Vec<&str> {
        let mut found = Vec::new();
        self.walk(&mut |inner| {
            if let Self::Exact(value) = inner {
                found.extend(value.as_str());
            }
        });
        found
    }

    /// Those of its string literals that stand under a `not`.
    pub fn negated_strings(&self) -> Vec<&str> {
        let mut found = Vec::new();
        self.walk(&mut |inner| {
            if let Self::Not(negated) = inner {
                found.extend(negated.strings());
            }
        });
        found
    }

    /// This pattern and all inside it, outside in.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Pattern)) {
        visit(self);
        match self {
            Self::Sequence(all) | Self::IncludingElements(all) | Self::AllOf(all) | Self::AnyOf(all) => {
                all.iter().for_each(|inner| inner.walk(visit));
            }
            Self::Mapping(all) | Self::Unknown(all) | Self::IncludingEntries(all) => {
                all.values().for_each(|inner| inner.walk(visit));
            }
            Self::Sensitive(inner)
            | Self::Sized(inner)
            | Self::Typed(_, inner)
            | Self::Json(inner)
            | Self::Not(inner) => {
                inner.walk(visit);
            }
            _ => {}
        }
    }
}

/// The pattern that fits values equal to this one, whatever their collection types.
impl From<&Value> for Pattern {
    fn from(value: &Value) -> Self {
        if let Some(elements) = value.elements() {
            Self::Sequence(elements.iter().map(Self::from).collect())
        } else if let Some(entries) = value.entries() {
            Self::Mapping(entries.iter().map(|(key, value)| (key.clone(), value.into())).collect())
        } else if let Value::Unknown(_, refinement) = value {
            let entry = |key: &str| (key.to_owned(), Self::Exact(refinement_entry(refinement, key)));
            Self::Unknown(REFINEMENT_KEYS.map(entry).into())
        } else {
            Self::Exact(value.clone())
        }
    }
}
