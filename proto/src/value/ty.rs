//! Terraform's types, and the JSON in which schemas and dynamic values spell them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::error::descend;
use super::{Error, Step, json, text};

/// A type. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Bool,
    Number,
    String,
    /// In a schema, any type. In a value, the type of a bare `null` or a wholly unknown value.
    Dynamic,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<[Type]>),
    Object(Arc<BTreeMap<String, Type>>),
}

impl Type {
    pub fn list(element: Type) -> Self {
        Self::List(element.into())
    }

    pub fn set(element: Type) -> Self {
        Self::Set(element.into())
    }

    pub fn map(element: Type) -> Self {
        Self::Map(element.into())
    }

    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        Self::Tuple(elements.into_iter().collect())
    }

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

    /// The type as JSON, such as `["list","string"]`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a type holds only strings, arrays and maps")
    }

    /// Reads what [`Type::to_json`] writes.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_tree(&json::parse(bytes)?)
    }

    /// As [`Type::from_json`], for JSON that is parsed already.
    pub fn from_tree(tree: &Json) -> Result<Self, Error> {
        read(tree, 0)
    }
}

fn read(tree: &Json, depth: usize) -> Result<Type, Error> {
    let invalid = || Error::new(r#"expected a type, such as "string" or ["list","number"]"#);
    let (kind, inner) = match (tree.as_str(), tree.as_array().map(Vec::as_slice)) {
        (Some("bool"), _) => return Ok(Type::Bool),
        (Some("number"), _) => return Ok(Type::Number),
        (Some("string"), _) => return Ok(Type::String),
        (Some("dynamic"), _) => return Ok(Type::Dynamic),
        (_, Some([kind, inner])) => (kind.as_str(), inner),
        // The third element lists optional attributes, which matter only to a conversion.
        (_, Some([kind, inner, Json::Array(_)])) if kind == "object" => (kind.as_str(), inner),
        _ => return Err(invalid()),
    };
    let depth = descend(depth)?;
    match (kind, inner) {
        (Some("list"), _) => read(inner, depth).map(Type::list),
        (Some("set"), _) => read(inner, depth).map(Type::set),
        (Some("map"), _) => read(inner, depth).map(Type::map),
        (Some("tuple"), Json::Array(trees)) => {
            let mut elements = Vec::new();
            for (index, tree) in trees.iter().enumerate() {
                elements.push(read(tree, depth).map_err(|e| e.within(Step::Index(index)))?);
            }
            Ok(Type::tuple(elements))
        }
        (Some("object"), Json::Object(trees)) => {
            let mut attributes = Vec::new();
            for (name, tree) in trees {
                let ty = read(tree, depth).map_err(|e| e.within(Step::Attribute(name.clone())))?;
                attributes.push((name, ty));
            }
            Ok(Type::object(attributes))
        }
        _ => Err(invalid()),
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool => "bool".serialize(serializer),
            Self::Number => "number".serialize(serializer),
            Self::String => "string".serialize(serializer),
            Self::Dynamic => "dynamic".serialize(serializer),
            Self::List(element) => ("list", element).serialize(serializer),
            Self::Set(element) => ("set", element).serialize(serializer),
            Self::Map(element) => ("map", element).serialize(serializer),
            Self::Tuple(elements) => ("tuple", elements).serialize(serializer),
            Self::Object(attributes) => ("object", attributes).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_tree(&Json::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
