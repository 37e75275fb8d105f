//! Custom types, and plan modifiers that Rust's type checker holds to them.
//!
//! A [`CustomType`] adds validation and semantic equality to a schema node. [`Attribute`] gives a node one in such a
//! way that its modifiers cannot lose it.

use std::marker::PhantomData;
use std::sync::Arc;

use tfcorner_proto::value::Value;

pub(crate) use crate::custom_type::{Caseless, Ip, Rfc3339};
pub use crate::custom_type::{Custom, CustomType, Json};
use crate::modifier::{Change, Context, Modifier};
use crate::schema::Node;

/// A value of the custom type `T`.
pub struct Of<T>(Value, PhantomData<T>);

impl<T: Custom> Of<T> {
    /// Fails, with the reason, if `value` is not a valid `T`.
    pub fn new(value: Value) -> Result<Self, String> {
        T::TYPE.canonical(&value)?;
        Ok(Self(value, PhantomData))
    }

    /// The value, as its base type.
    pub fn value(&self) -> &Value {
        &self.0
    }
}

/// A node of the custom type `T`, whose modifiers take and return a `T`.
///
/// ```
/// # use tfcorner_provider::{custom::*, modifier::Change, schema::Node};
/// Attribute::<Json>::new(Node::string()).modify(|planned, _| Change::Set(planned));
/// assert!(Of::<Json>::new("{}".into()).is_ok());
/// assert!(Of::<Json>::new("{".into()).is_err());
/// ```
///
/// Handing back the base value, which is what went wrong in hashicorp/terraform-plugin-framework#754,
/// does not compile:
///
/// ```compile_fail,E0308
/// # use tfcorner_provider::{custom::*, modifier::Change, schema::Node};
/// Attribute::<Json>::new(Node::string()).modify(|planned, _| Change::Set(planned.value().clone()));
/// ```
pub struct Attribute<T>(Node, PhantomData<T>);

impl<T: Custom> Attribute<T> {
    /// `node`, with the custom type `T`.
    pub fn new(node: Node) -> Self {
        Self(node.custom(T::TYPE), PhantomData)
    }

    /// Adds a modifier to the end of the chain.
    pub fn modify(self, modifier: impl Fn(Of<T>, &Context<'_>) -> Change<Of<T>> + Send + Sync + 'static) -> Self {
        let erased = move |context: &Context<'_>| match modifier(Of(context.planned.clone(), PhantomData), context) {
            Change::Set(typed) => Change::Set(typed.0),
            Change::Keep => Change::Keep,
            Change::Replace => Change::Replace,
            Change::LoseType => Change::LoseType,
        };
        Self(self.0.modify(Modifier::With(Arc::new(erased))), PhantomData)
    }
}

impl<T> From<Attribute<T>> for Node {
    fn from(attribute: Attribute<T>) -> Self {
        attribute.0
    }
}
