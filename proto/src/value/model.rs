//! The value itself: its variants, constructors and accessors.

use std::collections::BTreeMap;

use super::{Number, Path, Refinement, Step, Text, Type, text};

/// A Terraform value. Equality and order are structural, so two unknowns can be equal here.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// A known bool.
    Bool(bool),
    /// A known number.
    Number(Number),
    /// A known string.
    String(Text),
    /// The element type, and the elements.
    List(Type, Vec<Value>),
    /// The element type, and the elements, sorted and without duplicates. Equality and paths rely on that order, so
    /// build a set with [`Value::set`] or [`Marked::set`](super::Marked::set).
    Set(Type, Vec<Value>),
    /// The element type, and the entries.
    Map(Type, BTreeMap<String, Value>),
    /// Elements that each have their own type.
    Tuple(Vec<Value>),
    /// Attributes that each have their own type.
    Object(BTreeMap<String, Value>),
    // These two come last, so that sets sort as the engines send them.
    /// A value that is not known until apply: its type, and its refinement.
    Unknown(Type, Box<Refinement>),
    /// A null of this type.
    Null(Type),
}

impl Value {
    /// A string, normalised to NFC.
    pub fn string(text: impl Into<Text>) -> Self {
        Self::String(text.into())
    }

    /// An unknown with no refinement.
    pub fn unknown(ty: Type) -> Self {
        Self::refined(ty, Refinement::default())
    }

    /// An unknown with a refinement.
    pub fn refined(ty: Type, refinement: Refinement) -> Self {
        Self::Unknown(ty, Box::new(refinement))
    }

    /// A set, sorted and without duplicates. Elements that hold an unknown may yet differ, so they are all kept.
    pub fn set(element: Type, elements: impl IntoIterator<Item = Value>) -> Self {
        let mut elements: Vec<_> = elements.into_iter().collect();
        elements.sort();
        elements.dedup_by(|a, b| a == b && a.is_wholly_known());
        Self::Set(element, elements)
    }

    /// An object, its names normalised to NFC.
    pub fn object<K: Into<String>>(attributes: impl IntoIterator<Item = (K, Value)>) -> Self {
        let attributes = attributes.into_iter();
        Self::Object(attributes.map(|(name, value)| (text::nfc(name.into()), value)).collect())
    }

    /// The value's own type.
    pub fn ty(&self) -> Type {
        match self {
            Self::Null(ty) | Self::Unknown(ty, _) => ty.clone(),
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::List(element, _) => Type::list(element.clone()),
            Self::Set(element, _) => Type::set(element.clone()),
            Self::Map(element, _) => Type::map(element.clone()),
            Self::Tuple(elements) => Type::tuple(elements.iter().map(Self::ty)),
            Self::Object(attributes) => {
                let mut types = BTreeMap::new();
                for (name, value) in attributes {
                    types.insert(name.clone(), value.ty());
                }
                Type::Object(types.into())
            }
        }
    }

    /// Whether the value itself is null.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null(_))
    }

    /// Whether the value itself is unknown, whatever it holds.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(..))
    }

    /// Whether there is no unknown at any depth.
    pub fn is_wholly_known(&self) -> bool {
        match (self.elements(), self.entries()) {
            (Some(elements), _) => elements.iter().all(Self::is_wholly_known),
            (_, Some(entries)) => entries.values().all(Self::is_wholly_known),
            _ => !self.is_unknown(),
        }
    }

    /// The text, if this is a known string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The bool, if this is a known one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The number, if this is a known one.
    pub fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The elements of a list, set or tuple.
    pub fn elements(&self) -> Option<&[Value]> {
        match self {
            Self::List(_, elements) | Self::Set(_, elements) | Self::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    /// The entries of a map or object.
    pub fn entries(&self) -> Option<&BTreeMap<String, Value>> {
        match self {
            Self::Map(_, entries) | Self::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The values directly inside a collection or structure of any kind.
    pub fn members(&self) -> impl Iterator<Item = &Value> {
        self.elements().into_iter().flatten().chain(self.entries().into_iter().flat_map(BTreeMap::values))
    }

    /// One entry of a map or object.
    pub fn attr(&self, name: &str) -> Option<&Value> {
        self.entries()?.get(name)
    }

    /// That entry, if it is a known string.
    pub fn str_attr(&self, name: &str) -> Option<&str> {
        self.attr(name)?.as_str()
    }

    /// The member one step down. The elements of a set are counted in their sorted order.
    pub fn member(&self, step: &Step) -> Option<&Value> {
        match step {
            Step::Attribute(name) | Step::Key(name) => self.attr(name),
            Step::Index(index) => self.elements()?.get(*index),
        }
    }

    /// The part at `path`, if there is one.
    pub fn at(&self, path: &Path) -> Option<&Value> {
        path.0.iter().try_fold(self, Self::member)
    }

    /// As [`Value::at`]. After a change inside a set, rebuild it with [`Value::set`].
    pub fn at_mut(&mut self, path: &Path) -> Option<&mut Value> {
        path.0.iter().try_fold(self, |value, step| match (value, step) {
            (Self::Map(_, entries) | Self::Object(entries), Step::Attribute(name) | Step::Key(name)) => {
                entries.get_mut(name)
            }
            (Self::List(_, elements) | Self::Set(_, elements) | Self::Tuple(elements), Step::Index(index)) => {
                elements.get_mut(*index)
            }
            _ => None,
        })
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::string(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::string(text)
    }
}
