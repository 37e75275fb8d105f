//! Plan modifiers. One asks for a [`Change`]; only the walker writes to the plan.

use std::sync::Arc;

use tfcorner_proto::value::{Path, Value};

/// What a modifier can see of the node that it runs on.
pub struct Context<'a> {
    /// Where the node is in the resource.
    pub path: &'a Path,
    /// The configuration of the whole resource.
    pub resource: &'a Value,
    /// The configured value of the node.
    pub config: &'a Value,
    /// `None` if the object that holds this node is new.
    pub prior: Option<&'a Value>,
    /// The plan so far, earlier modifiers included.
    pub planned: &'a Value,
    /// Whether an existing resource changes here. A value that is unknown only because the provider
    /// will compute it again is no change.
    pub changed: bool,
}

/// What a modifier asks for.
pub enum Change<T = Value> {
    /// Leave the plan as it is.
    Keep,
    /// Plan this value.
    Set(T),
    /// Replace the resource.
    Replace,
    /// Carry on with the base value, as terraform-plugin-framework once did. On a node with
    /// a custom type the walker's type check then fails.
    LoseType,
}

/// One step in a node's chain of modifiers.
#[derive(Clone)]
pub(crate) enum Modifier {
    /// Keep the prior value instead of computing a new one.
    UseStateForUnknown,
    /// Any change replaces the resource, and so does removing the object that held a value.
    RequiresReplace,
    /// A change for which the condition holds replaces the resource.
    RequiresReplaceIf(Arc<dyn Fn(&Context<'_>) -> bool + Send + Sync>),
    /// Plan this value when none is configured.
    Set(Value),
    /// Any other change.
    With(Arc<dyn Fn(&Context<'_>) -> Change + Send + Sync>),
}

impl Modifier {
    pub(crate) fn run(&self, context: &Context<'_>) -> Change {
        match (self, context.prior) {
            (Self::UseStateForUnknown, Some(prior)) if context.planned.is_unknown() && !context.config.is_unknown() => {
                Change::Set(prior.clone())
            }
            (Self::RequiresReplace, _) if context.changed => Change::Replace,
            (Self::RequiresReplaceIf(condition), _) if context.changed && condition(context) => Change::Replace,
            (Self::Set(value), _) if context.config.is_null() => Change::Set(value.clone()),
            (Self::With(modifier), _) => modifier(context),
            _ => Change::Keep,
        }
    }
}
