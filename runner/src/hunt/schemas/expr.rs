//! A generated configuration or remote object, as a tree that can be shrunk, and its spelling as an expression.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;
use tfcorner_proto::value::{Key, Step, Value};

/// A number that is unknown in the plan, and 0 once applied.
pub const UNKNOWN_ZERO: &str = "box_source.later.zero";
/// An ephemeral 0.
pub const EPHEMERAL_ZERO: &str = "var.ephemeral_zero";

/// A value, or the blocks of one type.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub form: Form,
    /// Innermost first. For blocks they wrap the `for_each`, so only dynamic ones have any.
    pub wraps: Vec<Wrap>,
    /// Written as a `dynamic` block. A collection is its `for_each`; one block repeats over `[1]`.
    pub dynamic: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Null,
    Primitive(Value),
    Sequence(Vec<Expr>),
    Mapping(BTreeMap<String, Expr>),
}

/// What is written around a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrap {
    /// Unknown, of the value's type.
    Unknown,
    /// Unknown, of no type.
    Untyped,
    /// Unknown, with what the engine can tell of the result.
    Refined,
    Sensitive,
    Ephemeral,
    /// A list or map, and not a tuple or object.
    Collection,
    Set,
}

impl Wrap {
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Unknown | Self::Untyped | Self::Refined)
    }

    pub fn is_conversion(self) -> bool {
        matches!(self, Self::Collection | Self::Set)
    }
}

impl From<Form> for Expr {
    fn from(form: Form) -> Self {
        Self { form, wraps: Vec::new(), dynamic: false }
    }
}

impl Expr {
    pub fn string(text: &str) -> Self {
        Form::Primitive(text.into()).into()
    }

    pub fn has(&self, wrap: Wrap) -> bool {
        self.wraps.contains(&wrap)
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        match &self.form {
            Form::Mapping(entries) => entries.get(name),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<(Step, &Self)> {
        match &self.form {
            Form::Null | Form::Primitive(_) => Vec::new(),
            Form::Sequence(elements) => elements.iter().enumerate().map(|(at, it)| (Step::Index(at), it)).collect(),
            Form::Mapping(entries) => entries.iter().map(|(key, it)| (Step::Key(key.clone()), it)).collect(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.form {
            Form::Null | Form::Primitive(_) => Vec::new(),
            Form::Sequence(elements) => elements.iter_mut().collect(),
            Form::Mapping(entries) => entries.values_mut().collect(),
        }
    }

    pub fn at_mut(&mut self, path: &[Step]) -> Option<&mut Self> {
        path.iter().try_fold(self, |expr, step| match (&mut expr.form, step) {
            (Form::Sequence(elements), Step::Index(at)) => elements.get_mut(*at),
            (Form::Mapping(entries), Step::Key(key)) => entries.get_mut(key),
            _ => None,
        })
    }

    /// It and all beneath it, outer ones first.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().into_iter().flat_map(|(_, child)| child.all())).collect()
    }

    /// Lets `change` alter it and all beneath it, outer ones first.
    pub fn change_all(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        for child in self.children_mut() {
            child.change_all(change);
        }
    }

    pub fn spelling(&self) -> String {
        let literal = match &self.form {
            Form::Null => "null".to_owned(),
            Form::Primitive(value) => value.to_string(),
            Form::Sequence(elements) => {
                format!("[{}]", elements.iter().map(Self::spelling).collect::<Vec<_>>().join(", "))
            }
            Form::Mapping(entries) if entries.is_empty() => "{}".to_owned(),
            Form::Mapping(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{} = {}", Key(key), value.spelling()));
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
        };
        self.wraps.iter().fold(literal, |inner, wrap| match wrap {
            Wrap::Unknown => format!("tolist([{inner}])[{UNKNOWN_ZERO}]"),
            Wrap::Untyped => format!("[{inner}][{UNKNOWN_ZERO}]"),
            Wrap::Refined => self.refined(&inner),
            Wrap::Sensitive => format!("sensitive({inner})"),
            Wrap::Ephemeral => format!("[{inner}][{EPHEMERAL_ZERO}]"),
            Wrap::Collection if matches!(self.form, Form::Mapping(_)) => format!("tomap({inner})"),
            Wrap::Collection => format!("tolist({inner})"),
            Wrap::Set => format!("toset({inner})"),
        })
    }

    /// A string with a known prefix, a number or collection within bounds, or else a value that is not null.
    fn refined(&self, inner: &str) -> String {
        let is_flat = self.children().iter().all(|(_, child)| matches!(child.form, Form::Primitive(_)));
        let kinds: BTreeSet<_> = self.all().into_iter().filter_map(|expr| expr.primitive().map(Value::ty)).collect();
        let other = match &self.form {
            Form::Primitive(Value::String(_)) if inner.starts_with('"') => {
                return format!("{}${{[\"\"][{UNKNOWN_ZERO}]}}\"", &inner[..inner.len() - 1]);
            }
            Form::Primitive(Value::Number(_)) => "100",
            Form::Sequence(_) if is_flat && kinds.len() == 1 => "[]",
            _ => inner,
        };
        format!("({UNKNOWN_ZERO} == 0 ? {inner} : {other})")
    }

    pub fn primitive(&self) -> Option<&Value> {
        match &self.form {
            Form::Primitive(value) => Some(value),
            _ => None,
        }
    }
}

/// A word by which a string can be recognised wherever it turns up.
pub fn token(number: usize) -> String {
    format!("w{number:03}x")
}

/// The tokens in a text.
pub fn tokens(text: &str) -> BTreeSet<String> {
    regex!(r"w\d{3}x").find_iter(text).map(|found| found.as_str().to_owned()).collect()
}
