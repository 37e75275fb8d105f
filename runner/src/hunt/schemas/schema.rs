//! A generated schema, the rules that keep it valid, and its spelling in `scenario.hcl`.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::Type;
use tfcorner_provider::declared::Nesting;

use super::text::{block, keys};

/// The attributes and blocks of one object. No name is used twice in a schema, at whatever depth.
pub type Members = BTreeMap<String, Member>;

/// An attribute or a block.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub shape: Shape,
    pub presence: Presence,
    pub flags: BTreeSet<Flag>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Typed(Type),
    Nested(Nesting, Members),
    Block(Nesting, Members),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Optional,
    Required,
    Computed,
    OptionalComputed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    Sensitive,
    WriteOnly,
    Deprecated,
    RequiresReplace,
    UseStateForUnknown,
    /// The provider plans a refined unknown.
    Refined,
    Default,
}

/// What the members around a member forbid or demand of it.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    in_attribute: bool,
    in_set: bool,
    in_computed: bool,
    in_computed_only: bool,
    in_write_only: bool,
}

impl Surroundings {
    /// Those of the members of `member`.
    fn inside(self, member: &Member) -> Self {
        Self {
            in_attribute: self.in_attribute || !member.is_block(),
            in_set: self.in_set || member.nesting() == Some(Nesting::Set),
            in_computed: self.in_computed || member.is_computed(),
            in_computed_only: self.in_computed_only || member.presence == Presence::Computed,
            in_write_only: self.in_write_only || member.has(Flag::WriteOnly),
        }
    }
}

impl Member {
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn is_block(&self) -> bool {
        matches!(self.shape, Shape::Block(..))
    }

    pub fn is_computed(&self) -> bool {
        matches!(self.presence, Presence::Computed | Presence::OptionalComputed)
    }

    /// A group is never null, so it needs what its members need.
    pub fn is_required(&self) -> bool {
        match &self.shape {
            Shape::Block(Nesting::Group, members) => {
                members.values().any(|it| it.is_required() || it.has(Flag::Default))
            }
            _ => self.presence == Presence::Required,
        }
    }

    pub fn nesting(&self) -> Option<Nesting> {
        match self.shape {
            Shape::Typed(_) => None,
            Shape::Nested(nesting, _) | Shape::Block(nesting, _) => Some(nesting),
        }
    }

    pub fn members(&self) -> Option<&Members> {
        match &self.shape {
            Shape::Typed(_) => None,
            Shape::Nested(_, members) | Shape::Block(_, members) => Some(members),
        }
    }

    pub fn members_mut(&mut self) -> Option<&mut Members> {
        match &mut self.shape {
            Shape::Typed(_) => None,
            Shape::Nested(_, members) | Shape::Block(_, members) => Some(members),
        }
    }

    /// Whether `test` holds for it or for any member beneath it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.members().is_some_and(|members| members.values().any(|member| member.any(test)))
    }

    /// The type of its values.
    pub fn ty(&self) -> Type {
        let (nesting, members) = match &self.shape {
            Shape::Typed(ty) => return ty.clone(),
            Shape::Nested(nesting, members) | Shape::Block(nesting, members) => (nesting, members),
        };
        let object = Type::object(members.iter().map(|(name, member)| (name, member.ty())));
        match nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::list(object),
            Nesting::Set => Type::set(object),
            Nesting::Map => Type::map(object),
        }
    }

    fn make_valid(&mut self, around: Surroundings) {
        match &mut self.shape {
            Shape::Block(nesting, members) if around.in_attribute => {
                let nesting = if *nesting == Nesting::Group { Nesting::Single } else { *nesting };
                self.shape = Shape::Nested(nesting, std::mem::take(members));
            }
            Shape::Typed(ty) if around.in_set && ty.has_dynamic() => *ty = Type::String,
            _ => {}
        }
        if around.in_write_only {
            self.flags.insert(Flag::WriteOnly);
        } else if around.in_set || around.in_computed || self.any(&|member| member.nesting() == Some(Nesting::Set)) {
            self.flags.remove(&Flag::WriteOnly);
        }
        if self.is_block() {
            self.presence = Presence::Optional;
            self.flags.retain(|flag| matches!(flag, Flag::Deprecated | Flag::RequiresReplace));
        } else if around.in_computed_only {
            self.presence = Presence::Computed;
        } else if self.has(Flag::WriteOnly) && self.is_computed() {
            self.presence = Presence::Optional;
        }
        let (is_computed, ty) = (self.is_computed(), self.ty());
        let has_default = self.has(Flag::Default) && self.presence == Presence::OptionalComputed && ty == Type::String;
        self.flags.retain(|flag| match flag {
            Flag::Default => has_default,
            Flag::Refined => is_computed && !has_default && !ty.has_dynamic(),
            Flag::UseStateForUnknown => is_computed && !has_default,
            Flag::Sensitive | Flag::WriteOnly | Flag::Deprecated | Flag::RequiresReplace => true,
        });
        let inside = around.inside(self);
        if let Some(members) = self.members_mut() {
            make_valid(members, inside);
        }
    }

    fn declaration(&self, name: &str) -> String {
        let mut settings = Vec::new();
        match &self.shape {
            Shape::Typed(Type::String) | Shape::Nested(Nesting::Single, _) | Shape::Block(Nesting::List, _) => {}
            Shape::Typed(ty) => settings.push(("type", ty.to_string())),
            Shape::Nested(nesting, _) | Shape::Block(nesting, _) => {
                settings.push(("nesting", format!("\"{}\"", nesting_name(*nesting))));
            }
        }
        let presence: &[&str] = match self.presence {
            Presence::Optional => &[],
            Presence::Required => &["required"],
            Presence::Computed => &["computed"],
            Presence::OptionalComputed => &["optional", "computed"],
        };
        settings.extend(presence.iter().map(|key| (*key, "true".to_owned())));
        settings.extend(self.flags.iter().map(|flag| flag.setting(&self.ty())).map(|(key, value)| (key, value.into())));
        let body = keys(settings) + &self.members().map(declarations).unwrap_or_default();
        block(&format!("{} \"{name}\"", if self.is_block() { "block" } else { "attribute" }), &body)
    }
}

impl Flag {
    /// Its key and value in the declaration of a member of type `ty`.
    fn setting(self, ty: &Type) -> (&'static str, &'static str) {
        match (self, ty) {
            (Self::Sensitive, _) => ("sensitive", "true"),
            (Self::WriteOnly, _) => ("write_only", "true"),
            (Self::Deprecated, _) => ("deprecated", "\"Use another.\""),
            (Self::RequiresReplace, _) => ("requires_replace", "true"),
            (Self::UseStateForUnknown, _) => ("use_state_for_unknown", "true"),
            (Self::Default, _) => ("default", "\"standard\""),
            (Self::Refined, Type::String) => ("planned", "unknown({ not_null = true, prefix = \"box-\" })"),
            (Self::Refined, Type::Number) => ("planned", "unknown({ not_null = true, min = 1, max = 9 })"),
            (Self::Refined, Type::List(_) | Type::Set(_) | Type::Map(_)) => {
                ("planned", "unknown({ not_null = true, min_length = 1, max_length = 3 })")
            }
            (Self::Refined, _) => ("planned", "unknown({ not_null = true })"),
        }
    }
}

fn nesting_name(nesting: Nesting) -> &'static str {
    match nesting {
        Nesting::Single => "single",
        Nesting::List => "list",
        Nesting::Set => "set",
        Nesting::Map => "map",
        Nesting::Group => "group",
    }
}

/// Takes out of `members` whatever an engine or the plugin framework would refuse in a schema.
pub fn make_valid(members: &mut Members, around: Surroundings) {
    for member in members.values_mut() {
        member.make_valid(around);
    }
    members.retain(|_, member| member.is_block() || member.members().is_none_or(|inner| !inner.is_empty()));
}

pub fn has_any_in_collection(ty: &Type) -> bool {
    match ty {
        Type::Tuple(types) => types.iter().any(has_any_in_collection),
        Type::Object(types) => types.values().any(has_any_in_collection),
        _ => ty.element().is_some_and(Type::has_dynamic),
    }
}

/// Each member at any depth, with its name, outer ones first.
pub fn all(members: &Members) -> Vec<(&String, &Member)> {
    members.iter().chain(members.values().filter_map(Member::members).flat_map(all)).collect()
}

/// Lets `change` alter each member at any depth.
pub fn change_all(members: &mut Members, change: &impl Fn(&mut Member)) {
    for member in members.values_mut() {
        change(member);
        if let Some(inner) = member.members_mut() {
            change_all(inner, change);
        }
    }
}

/// The `attribute` and `block` blocks that declare them.
pub fn declarations(members: &Members) -> String {
    members.iter().map(|(name, member)| member.declaration(name)).collect()
}
