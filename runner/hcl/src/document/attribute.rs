//! One `key = expression`, read as whichever Rust type its reader wants.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use hcl_edit::expr::Expression;
use tfcorner_model::pattern::Pattern;
use tfcorner_model::problem::Problem;
use tfcorner_model::scenario::Derived;
use tfcorner_model::source::Span;
use tfcorner_model::suggest;
use tfcorner_proto::value::{Type, Value};

use super::file::Reader;
use crate::parse::SpanOf;

/// A `key = expression`, or an element or entry of one.
#[derive(Clone)]
pub struct Attribute<'a> {
    reader: Reader<'a>,
    expression: &'a Expression,
    /// Key and value.
    pub at: Span,
}

impl<'a> Attribute<'a> {
    pub(super) fn new(reader: Reader<'a>, key: Span, expression: &'a Expression) -> Self {
        Self { reader, expression, at: key.through(&reader.document.source.span_of(expression)) }
    }

    /// The expression alone.
    pub fn value_span(&self) -> Span {
        self.reader.document.source.span_of(self.expression)
    }

    /// `None` if the value is wrong, which has then been reported.
    pub fn get<T: Decode>(&self) -> Option<T> {
        self.reported(T::decode(self))
    }

    /// The value, unless it calls `from`, and so is known only as the case runs.
    pub fn written<T: Decode>(&self) -> Option<T> {
        if self.get::<Derived>()?.calls().is_empty() { self.get() } else { None }
    }

    /// A string, parsed.
    pub fn parsed<T: FromStr<Err: Display>>(&self) -> Option<T> {
        self.reported(self.get::<String>()?.parse().map_err(|error| self.value_span().problem(error)))
    }

    /// A list of strings, each parsed.
    pub fn each_parsed<T: FromStr<Err: Display>>(&self) -> Option<Vec<T>> {
        self.get::<Vec<String>>()?;
        Some(self.elements()?.iter().filter_map(Self::parsed).collect())
    }

    /// A string that names one of `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let name = self.get::<String>()?;
        let found = choices.iter().find(|(choice, _)| *choice == name).map(|(_, value)| *value);
        self.reported(found.ok_or_else(|| {
            let help = suggest::advice(&name, choices.iter().map(|(choice, _)| *choice));
            self.value_span().problem(format!("unknown value `{name}`")).help(help)
        }))
    }

    /// The elements, if the value is written as `[...]`.
    pub fn elements(&self) -> Option<Vec<Attribute<'a>>> {
        let elements = self.reader.scope().resolve(self.expression).ok()?.1.as_array()?.iter();
        Some(
            elements
                .map(|element| Self::new(self.reader, self.reader.document.source.span_of(element), element))
                .collect(),
        )
    }

    /// The entries, if the value is written as `{...}`.
    pub fn entries(&self) -> Option<Vec<(String, Attribute<'a>)>> {
        let (scope, expression) = self.reader.scope().resolve(self.expression).ok()?;
        let entries = scope.entries(expression.as_object()?).ok()?.into_iter();
        Some(entries.map(|(key, at, value)| (key, Self::new(self.reader, at, value))).collect())
    }

    /// Reports a problem with the value.
    pub fn refuse(&self, message: impl Display) {
        self.report(self.value_span().problem(message));
    }

    /// Notes a problem with the file.
    pub fn report(&self, problem: Problem) {
        self.reader.document.report(problem);
    }

    fn reported<T>(&self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    fn plain<T>(&self, wanted: &str, read: impl FnOnce(&Value) -> Option<T>) -> Result<T, Problem> {
        read(&Value::decode(self)?).ok_or_else(|| self.wanted(wanted))
    }

    /// The problem with a value that is not what was `wanted`, or the one that keeps it from being a value at all.
    fn wanted(&self, wanted: &str) -> Problem {
        Pattern::decode(self).err().unwrap_or_else(|| self.value_span().problem(format!("this must be {wanted}")))
    }
}

/// What an attribute can be read as.
pub trait Decode: Sized {
    /// Reads the attribute, or says why it is not of this kind.
    fn decode(attribute: &Attribute) -> Result<Self, Problem>;
}

impl Decode for Pattern {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.reader.scope().pattern(attribute.expression)
    }
}

impl Decode for Type {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.reader.scope().ty(attribute.expression)
    }
}

/// No matchers, except `unknown(...)`, which is an unknown of no particular type.
impl Decode for Value {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.reader.scope().value(attribute.expression)
    }
}

impl Decode for Derived {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.reader.scope().derived(attribute.expression)
    }
}

/// `None` for `null`.
impl<T: Decode> Decode for Option<T> {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        if Value::decode(attribute)?.is_null() { Ok(None) } else { T::decode(attribute).map(Some) }
    }
}

impl Decode for String {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.plain("a string", |value| value.as_str().map(str::to_owned))
    }
}

impl Decode for bool {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.plain("`true` or `false`", Value::as_bool)
    }
}

impl Decode for u64 {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.plain("a whole number, 0 or more", |value| value.as_number()?.to_i64()?.try_into().ok())
    }
}

impl Decode for Duration {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute
            .plain("a duration such as \"500ms\" or \"2s\"", |value| humantime::parse_duration(value.as_str()?).ok())
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        attribute.elements().ok_or_else(|| attribute.wanted("a list: `[...]`"))?.iter().map(T::decode).collect()
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode(attribute: &Attribute) -> Result<Self, Problem> {
        let entries = attribute.entries().ok_or_else(|| attribute.wanted("an object: `{ ... }`"))?;
        entries.into_iter().map(|(key, value)| Ok((key, T::decode(&value)?))).collect()
    }
}
