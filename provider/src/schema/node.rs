//! One node of a schema. Attributes, blocks and the objects inside them are all the same thing here,
//! so that each rule is written once.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Refinement, Step, Type, Value};

use crate::custom_type::CustomType;
use crate::modifier::Modifier;

/// What is beneath a node.
#[derive(Clone)]
pub enum Shape {
    /// Nothing with rules of its own, whatever the type.
    Leaf,
    Object(BTreeMap<String, Node>),
    Collection(Collection, Box<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Map,
}

/// How the engine is told about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An attribute with a type.
    Typed,
    /// An attribute with nested attributes, which only protocol 6 has.
    Nested,
    Block,
    /// A single block that is never null.
    Group,
}

/// Who gives an attribute its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    Computed,
    OptionalComputed,
}

/// An attribute, a block, or an element of either. It starts out optional.
#[derive(Clone)]
pub struct Node {
    ty: Type,
    shape: Shape,
    form: Form,
    pub(crate) presence: Presence,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
    /// What the reference page says of it.
    pub description: String,
    /// The warning for a configuration that uses it.
    pub(crate) deprecated: Option<String>,
    /// The fewest blocks allowed.
    pub(crate) min_items: u32,
    /// The most blocks allowed; 0 for no limit.
    pub(crate) max_items: u32,
    pub(crate) custom: Option<CustomType>,
    pub(crate) modifiers: Vec<Modifier>,
    /// What is planned when the configuration is null.
    pub(crate) default: Option<Box<Value>>,
    /// The refinement that the plan gives the value while it is unknown.
    pub(crate) refinement: Option<Box<Refinement>>,
    /// What an unknown turns out to be, in place of an invented value.
    pub(crate) result: Option<Box<Value>>,
}

impl Node {
    fn new(ty: Type, shape: Shape, form: Form) -> Self {
        Self {
            ty,
            shape,
            form,
            presence: Presence::Optional,
            sensitive: false,
            write_only: false,
            description: String::new(),
            deprecated: None,
            min_items: 0,
            max_items: 0,
            custom: None,
            modifiers: Vec::new(),
            default: None,
            refinement: None,
            result: None,
        }
    }

    /// An attribute of any type.
    pub fn of(ty: Type) -> Self {
        Self::new(ty, Shape::Leaf, Form::Typed)
    }

    /// A string attribute.
    pub fn string() -> Self {
        Self::of(Type::String)
    }

    pub(crate) fn number() -> Self {
        Self::of(Type::Number)
    }

    pub(crate) fn bool() -> Self {
        Self::of(Type::Bool)
    }

    pub(crate) fn dynamic() -> Self {
        Self::of(Type::Dynamic)
    }

    /// The usual `id`: computed at creation and then kept.
    pub(crate) fn id() -> Self {
        Self::string().computed().modify(Modifier::UseStateForUnknown).describe("Set at creation and then kept.")
    }

    /// A single object in the given form. Only a block or group may have blocks among its members.
    pub(crate) fn object<S: Into<String>>(form: Form, members: impl IntoIterator<Item = (S, Node)>) -> Self {
        let members: BTreeMap<String, Node> = members.into_iter().map(|(name, node)| (name.into(), node)).collect();
        let ty = Type::object(members.iter().map(|(name, node)| (name.clone(), node.ty.clone())));
        Self::new(ty, Shape::Object(members), form)
    }

    /// A single block.
    pub(crate) fn block<S: Into<String>>(members: impl IntoIterator<Item = (S, Node)>) -> Self {
        Self::object(Form::Block, members)
    }

    /// A collection, in the same form, whose elements are this node. Rules given before this call
    /// belong to each element, and rules given after it to the whole.
    #[must_use]
    pub(crate) fn collect(self, collection: Collection) -> Self {
        let element = self.ty.clone();
        let ty = match collection {
            Collection::Set => Type::set(element),
            // Such blocks may differ in type, so the engine sends a tuple or an object.
            _ if self.is_block() && element.has_dynamic() => Type::Dynamic,
            Collection::List => Type::list(element),
            Collection::Map => Type::map(element),
        };
        let form = self.form;
        Self::new(ty, Shape::Collection(collection, Box::new(self)), form)
    }

    #[must_use]
    pub(crate) fn list(self) -> Self {
        self.collect(Collection::List)
    }

    #[must_use]
    pub(crate) fn set(self) -> Self {
        self.collect(Collection::Set)
    }

    #[must_use]
    pub(crate) fn map_of(self) -> Self {
        self.collect(Collection::Map)
    }

    #[must_use]
    pub(crate) fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    #[must_use]
    pub(crate) fn computed(self) -> Self {
        Self { presence: Presence::Computed, ..self }
    }

    #[must_use]
    pub(crate) fn optional_computed(self) -> Self {
        Self { presence: Presence::OptionalComputed, ..self }
    }

    #[must_use]
    pub(crate) fn sensitive(self) -> Self {
        Self { sensitive: true, ..self }
    }

    #[must_use]
    pub(crate) fn write_only(self) -> Self {
        Self { write_only: true, ..self }
    }

    #[must_use]
    pub(crate) fn describe(self, description: &str) -> Self {
        Self { description: description.into(), ..self }
    }

    #[must_use]
    pub(crate) fn deprecated(self, message: &str) -> Self {
        Self { deprecated: Some(message.into()), ..self }
    }

    #[must_use]
    pub(crate) fn custom(self, custom: CustomType) -> Self {
        Self { custom: Some(custom), ..self }
    }

    /// Adds a modifier to the end of the chain.
    #[must_use]
    pub(crate) fn modify(mut self, modifier: Modifier) -> Self {
        self.modifiers.push(modifier);
        self
    }

    /// Gives it a default. The engine lets a provider do that only to a computed attribute, so it
    /// becomes one.
    #[must_use]
    pub(crate) fn default(self, value: impl Into<Value>) -> Self {
        let presence = if self.is_computed() { self.presence } else { Presence::OptionalComputed };
        Self { default: Some(Box::new(value.into())), presence, ..self }
    }

    /// The type of its values.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn form(&self) -> Form {
        self.form
    }

    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.presence, Presence::Computed | Presence::OptionalComputed)
    }

    pub(crate) fn is_block(&self) -> bool {
        matches!(self.form, Form::Block | Form::Group)
    }

    pub(crate) fn is_set(&self) -> bool {
        matches!(self.shape, Shape::Collection(Collection::Set, _))
    }

    /// The members of this object, or of each element of this collection.
    pub fn attributes(&self) -> Option<&BTreeMap<String, Node>> {
        match &self.shape {
            Shape::Leaf => None,
            Shape::Object(members) => Some(members),
            Shape::Collection(_, element) => element.attributes(),
        }
    }

    /// The node one step down.
    pub(crate) fn child(&self, step: &Step) -> Option<&Node> {
        match (&self.shape, step) {
            (Shape::Collection(_, element), _) => Some(element),
            (Shape::Object(members), Step::Attribute(name) | Step::Key(name)) => members.get(name),
            _ => None,
        }
    }

    /// What the engine sends when the configuration does not mention this node.
    pub(crate) fn absent(&self) -> Value {
        match (self.form, &self.shape) {
            (Form::Group, Shape::Object(_)) => self.empty_object(),
            (Form::Block, Shape::Collection(collection, element)) => match (collection, &self.ty) {
                (Collection::List, Type::Dynamic) => Value::Tuple(Vec::new()),
                (Collection::Map, Type::Dynamic) => Value::Object(BTreeMap::new()),
                (Collection::List, _) => Value::List(element.ty.clone(), Vec::new()),
                (Collection::Set, _) => Value::set(element.ty.clone(), []),
                (Collection::Map, _) => Value::Map(element.ty.clone(), BTreeMap::new()),
            },
            _ => Value::Null(self.ty.clone()),
        }
    }

    /// An object of this node in which nothing is set.
    pub(crate) fn empty_object(&self) -> Value {
        let members = self.attributes().into_iter().flatten();
        Value::Object(members.map(|(name, node)| (name.clone(), node.absent())).collect())
    }

    pub(crate) fn first_nested_attribute(&self) -> Option<String> {
        self.attributes()?.iter().find_map(|(name, node)| match node.form {
            Form::Nested => Some(name.clone()),
            _ => node.first_nested_attribute().map(|rest| format!("{name}.{rest}")),
        })
    }
}
