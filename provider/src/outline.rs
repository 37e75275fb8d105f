//! A schema as plain data, for those who write configuration by it.

use crate::declared::{Member, Nesting};
use crate::schema::{Collection, Form, Node, Presence, Shape};

impl Node {
    /// What an engine is told of this node. Defaults, modifiers and custom types are left out, as they are on the wire.
    pub fn outline(&self) -> Member {
        let nesting = match (self.form(), self.shape()) {
            (Form::Typed, _) => Nesting::Single,
            (Form::Group, _) => Nesting::Group,
            (_, Shape::Collection(Collection::List, _)) => Nesting::List,
            (_, Shape::Collection(Collection::Set, _)) => Nesting::Set,
            (_, Shape::Collection(Collection::Map, _)) => Nesting::Map,
            (_, Shape::Leaf | Shape::Object(_)) => Nesting::Single,
        };
        let (ty, members) = match self.form() {
            Form::Typed => (Some(self.ty().clone()), None),
            Form::Nested | Form::Block | Form::Group => (None, self.attributes()),
        };
        Member {
            ty,
            is_block: self.is_block(),
            nesting,
            members: members.into_iter().flatten().map(|(name, node)| (name.clone(), node.outline())).collect(),
            required: self.presence == Presence::Required,
            optional: matches!(self.presence, Presence::Optional | Presence::OptionalComputed),
            computed: self.is_computed(),
            sensitive: self.sensitive,
            write_only: self.write_only,
            min_items: self.min_items,
            max_items: self.max_items,
            ..Member::default()
        }
    }
}
