//! Terraform's types.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::text;

/// A type. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// `bool`.
    Bool,
    /// `number`.
    Number,
    /// `string`.
    String,
    /// In a schema, any type. In a value, the type of a bare `null` or a wholly unknown value.
    Dynamic,
    /// A list, by its element type.
    List(Arc<Type>),
    /// A set, by its element type.
    Set(Arc<Type>),
    /// A map, by its element type.
    Map(Arc<Type>),
    /// A tuple, by the type of each element.
    Tuple(Arc<[Type]>),
    /// An object, by the type of each attribute.
    Object(Arc<BTreeMap<String, Type>>),
}

impl Type {
    /// `list(element)`.
    pub fn list(element: Type) -> Self {
        Self::List(element.into())
    }

    /// `set(element)`.
    pub fn set(element: Type) -> Self {
        Self::Set(element.into())
    }

    /// `map(element)`.
    pub fn map(element: Type) -> Self {
        Self::Map(element.into())
    }

    /// `tuple([...])`.
    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        Self::Tuple(elements.into_iter().collect())
    }

    /// `object({...})`, its names normalised to NFC.
    pub fn object<K: Into<String>>(attributes: impl IntoIterator<Item = (K, Type)>) -> Self {
        let attributes = attributes.into_iter().map(|(name, ty)| (text::nfc(name.into()), ty));
        Self::Object(Arc::new(attributes.collect()))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// Whether [`Type::Dynamic`] occurs at any depth.
    pub fn has_dynamic(&self) -> bool {
        match self {
            Self::Dynamic => true,
            Self::Tuple(elements) => elements.iter().any(Self::has_dynamic),
            Self::Object(attributes) => attributes.values().any(Self::has_dynamic),
            _ => self.element().is_some_and(Self::has_dynamic),
        }
    }

    /// The outermost layer, as a message names it.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Dynamic => "a dynamic value",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Tuple(_) => "a tuple",
            Self::Object(_) => "an object",
        }
    }
}
