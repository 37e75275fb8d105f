//! An attribute or block as plain data, and the schema node that it stands for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tfcorner_proto::value::{Type, Value};

use super::edit;
use crate::custom_type::CustomType;
use crate::modifier::Modifier;
use crate::schema::{Collection, Form, Node, Presence};

/// An attribute with a type, an attribute with nested attributes, or a block.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Member {
    /// `None` for a nested attribute or a block.
    pub ty: Option<Type>,
    /// Whether it is a block, and not an attribute.
    pub is_block: bool,
    /// How the objects of a block or nested attribute are collected.
    pub nesting: Nesting,
    /// The attributes and blocks inside it.
    pub members: BTreeMap<String, Member>,
    /// Whether the configuration must set it.
    pub required: bool,
    /// Whether the configuration may set it.
    pub optional: bool,
    /// Whether the provider sets it when the configuration does not.
    pub computed: bool,
    /// Whether the schema calls this block computed, as protocol 6.11 can. Engines that are older ignore that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub computed_in_schema: bool,
    /// Whether the engine hides its value.
    pub sensitive: bool,
    /// Whether its value is kept out of plan and state.
    pub write_only: bool,
    /// The warning for a configuration that sets it.
    pub deprecated: Option<String>,
    /// The fewest blocks allowed.
    pub min_items: u32,
    /// The most blocks allowed; 0 for no limit.
    pub max_items: u32,
    /// The name of its [`CustomType`].
    pub custom_type: Option<String>,
    /// What is planned when the configuration is null.
    pub default: Option<Value>,
    /// What is planned when nothing is configured: a value, or an unknown with its refinement.
    pub planned: Option<Value>,
    /// What an unknown turns out to be.
    pub applied: Option<Value>,
    /// Whether an update keeps the prior value instead of computing a new one.
    pub use_state_for_unknown: bool,
    /// Which changes to it replace the resource.
    pub requires_replace: Replace,
}

/// The nesting mode of a block or nested attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nesting {
    /// One object, or null.
    #[default]
    Single,
    /// A list of objects.
    List,
    /// A set of objects.
    Set,
    /// A map of objects.
    Map,
    /// One block that is never null.
    Group,
}

/// Which changes replace the resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replace {
    /// None.
    #[default]
    Never,
    /// Any change.
    Always,
    /// A change after which the configuration sets the value.
    IfConfigured,
    /// A change after which the configuration does not set the value.
    IfRemoved,
}

impl Member {
    /// An optional attribute.
    pub fn of(ty: Type) -> Self {
        Self { ty: Some(ty), optional: true, ..Self::default() }
    }

    /// A block that holds `members`.
    pub fn block(nesting: Nesting, members: BTreeMap<String, Self>) -> Self {
        Self { is_block: true, nesting, members, ..Self::default() }
    }

    /// The usual `id`: computed at creation and then kept.
    pub fn id() -> Self {
        Self { optional: false, computed: true, use_state_for_unknown: true, ..Self::of(Type::String) }
    }

    /// Lets `change` alter this member and all beneath it.
    pub(super) fn visit(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        for member in self.members.values_mut() {
            member.visit(change);
        }
    }

    fn has_descendant(&self, wanted: &impl Fn(&Self) -> bool) -> bool {
        self.members.values().any(|member| wanted(member) || member.has_descendant(wanted))
    }

    /// Why an engine would refuse a schema with this member, or why a rule of it could never act.
    /// It assumes that its own members have been checked already.
    pub fn flaw(&self) -> Option<String> {
        let computed = self.computed || self.default.is_some();
        let in_set = |wanted: fn(&Self) -> bool| self.nesting == Nesting::Set && self.has_descendant(&wanted);
        let rules = [
            (self.ty.is_some() && !self.members.is_empty(), "an attribute has a `type` or nested attributes, not both"),
            (self.ty.is_none() && !self.is_block && self.members.is_empty(), "a nested attribute needs attributes"),
            (
                self.required && (self.optional || computed),
                "a required attribute is not optional, computed or given a default",
            ),
            (self.write_only && computed, "a write-only attribute is neither computed nor given a default"),
            (self.planned.is_some() && !computed, "only a computed attribute can have `planned`"),
            (self.applied.is_some() && !computed, "only a computed attribute can have `applied`"),
            (self.use_state_for_unknown && !computed, "only a computed attribute can have `use_state_for_unknown`"),
            (self.planned.is_some() && self.default.is_some(), "give `default` or `planned`, not both"),
            (
                self.applied.as_ref().is_some_and(|value| !value.is_wholly_known()),
                "`applied` must be known; a `fault` can leave an unknown",
            ),
            (self.nesting == Nesting::Group && !self.is_block, "only a block can be a group"),
            (self.max_items > 0 && self.min_items > self.max_items, "`min_items` is more than `max_items`"),
            (
                self.nesting == Nesting::Single && self.min_items.max(self.max_items) > 1,
                "there is at most one single block",
            ),
            (
                self.nesting == Nesting::Single && self.min_items != self.max_items,
                "a single block is required by `min_items` and `max_items` both being 1",
            ),
            (
                matches!(self.nesting, Nesting::Map | Nesting::Group) && self.min_items.max(self.max_items) > 0,
                "a map or group has no `min_items` or `max_items`",
            ),
            (
                in_set(|member| member.ty.as_ref().is_some_and(Type::has_dynamic)),
                "a set cannot hold an attribute of type `any`",
            ),
            (in_set(|member| member.write_only), "a set cannot hold a write-only attribute"),
        ];
        match rules.into_iter().find(|(broken, _)| *broken) {
            Some((_, rule)) => Some(rule.to_owned()),
            None => self.node().err(),
        }
    }

    /// The schema node for this member. Fails if a value does not fit its type.
    pub fn node(&self) -> Result<Node, String> {
        let mut node = self.bare_node()?;
        node.presence = match (self.required, self.optional, self.computed && !self.is_block) {
            (true, ..) => Presence::Required,
            _ if self.computed_in_schema => Presence::OptionalComputed,
            (_, true, true) => Presence::OptionalComputed,
            (_, false, true) => Presence::Computed,
            (_, _, false) => Presence::Optional,
        };
        (node.sensitive, node.write_only) = (self.sensitive, self.write_only);
        (node.min_items, node.max_items) = (self.min_items, self.max_items);
        node.deprecated = self.deprecated.clone();
        node.custom = (self.custom_type.as_deref())
            .map(|name| CustomType::named(name).ok_or_else(|| format!("there is no custom type `{name}`")))
            .transpose()?;

        let fit = |key: &str, value: &Option<Value>| {
            let fitted = value.as_ref().map(|value| edit::fitted(&node, value)).transpose();
            fitted.map_err(|error| format!("`{key}` does not fit the type: {error}"))
        };
        let (default, planned) = (fit("default", &self.default)?, fit("planned", &self.planned)?);
        node.result = fit("applied", &self.applied)?.map(Box::new);
        if let Some(default) = default {
            node = node.default(default);
        }
        match planned {
            Some(Value::Unknown(_, refinement)) => node.refinement = Some(refinement),
            Some(value) => node.modifiers.push(Modifier::Set(value)),
            None => {}
        }
        if self.use_state_for_unknown {
            node.modifiers.push(Modifier::UseStateForUnknown);
        }
        node.modifiers.extend(match self.requires_replace {
            Replace::Never => None,
            Replace::Always => Some(Modifier::RequiresReplace),
            Replace::IfConfigured => Some(Modifier::RequiresReplaceIf(Arc::new(|context| !context.config.is_null()))),
            Replace::IfRemoved => Some(Modifier::RequiresReplaceIf(Arc::new(|context| context.config.is_null()))),
        });
        Ok(node)
    }

    fn bare_node(&self) -> Result<Node, String> {
        if let Some(ty) = &self.ty {
            return Ok(Node::of(ty.clone()));
        }
        let mut members = Vec::new();
        for (name, member) in &self.members {
            members.push((name, member.node().map_err(|why| format!("in `{name}`, {why}"))?));
        }
        let form = match (self.is_block, self.nesting) {
            (true, Nesting::Group) => Form::Group,
            (true, _) => Form::Block,
            (false, _) => Form::Nested,
        };
        let object = Node::object(form, members);
        Ok(match self.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => object.collect(Collection::List),
            Nesting::Set => object.collect(Collection::Set),
            Nesting::Map => object.collect(Collection::Map),
        })
    }
}
