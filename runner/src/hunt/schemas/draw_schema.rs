//! Draws a schema, and paths into its objects.

use std::collections::BTreeSet;

use fastrand::Rng;
use tfcorner_proto::value::{Path, Step, Type};
use tfcorner_provider::declared::Nesting;

use super::schema::{self, Flag, Member, Members, Presence, Shape, has_any_in_collection};
use crate::hunt::values::Draw;

/// Engines treat the first three specially, when they render a plan or generate configuration.
pub const NAMES: [&str; 20] = [
    "id", "name", "tags", "rule", "disk", "port", "zone", "size", "owner", "label", "route", "shelf", "item", "lock",
    "note", "mode", "path", "peer", "slot", "limit",
];
const DEPTH: usize = 3;

/// The members of a type. They may yet break rules, which [`schema::make_valid`] knows.
pub fn members(rng: &mut Rng, has_write_only: bool) -> Members {
    let mut members = Schema { rng, names: NAMES.to_vec(), has_write_only }.members(DEPTH);
    // The protocol allows `any` in a collection, but the plugin framework does not, so few providers have it.
    if !rng.one_in(16) {
        schema::change_all(&mut members, &without_any_in_collections);
    }
    members
}

fn without_any_in_collections(member: &mut Member) {
    match &mut member.shape {
        Shape::Typed(ty) if has_any_in_collection(ty) => *ty = Type::Dynamic,
        Shape::Nested(Nesting::List | Nesting::Map, members) => schema::change_all(members, &|inner| {
            if matches!(&inner.shape, Shape::Typed(ty) if ty.has_dynamic()) {
                inner.shape = Shape::Typed(Type::String);
            }
        }),
        _ => {}
    }
}

struct Schema<'a> {
    rng: &'a mut Rng,
    /// Those that are still free.
    names: Vec<&'static str>,
    has_write_only: bool,
}

impl Schema<'_> {
    fn members(&mut self, depth: usize) -> Members {
        let mut members = Members::new();
        for _ in 0..1 + self.rng.usize(..3) {
            if self.names.is_empty() {
                break;
            }
            let at = self.rng.usize(..self.names.len());
            let name = self.names.swap_remove(at);
            members.insert(name.to_owned(), self.member(depth));
        }
        members
    }

    fn member(&mut self, depth: usize) -> Member {
        use Nesting::{Group, List, Map, Set, Single};
        use Presence::{Computed, Optional, OptionalComputed, Required};

        let shape = match self.rng.usize(..7) {
            kind if kind >= 2 * depth || depth == 0 => Shape::Typed(ty(self.rng, 2)),
            0 | 2 | 4 => Shape::Nested(self.rng.pick(&[Single, List, Set, Set, Map]), self.members(depth - 1)),
            _ => {
                let nesting = self.rng.pick(&[Single, Single, List, List, List, Set, Set, Set, Map, Group]);
                Shape::Block(nesting, self.members(depth - 1))
            }
        };
        let presences =
            [Optional, Optional, Optional, Optional, Required, Computed, OptionalComputed, OptionalComputed];
        let odds = [
            (Flag::Sensitive, 7),
            (Flag::WriteOnly, 8),
            (Flag::Deprecated, 12),
            (Flag::RequiresReplace, 10),
            (Flag::UseStateForUnknown, 4),
            (Flag::Refined, 3),
            (Flag::Default, 4),
        ];
        let mut flags: BTreeSet<_> =
            odds.into_iter().filter(|(_, odds)| self.rng.one_in(*odds)).map(|(flag, _)| flag).collect();
        flags.retain(|flag| self.has_write_only || *flag != Flag::WriteOnly);
        Member { shape, presence: self.rng.pick(&presences), flags }
    }
}

pub fn ty(rng: &mut Rng, depth: usize) -> Type {
    match rng.usize(..if depth == 0 { 9 } else { 15 }) {
        0..=4 => Type::String,
        5 => Type::Number,
        6 => Type::Bool,
        7..=9 => Type::Dynamic,
        10 => Type::list(ty(rng, depth - 1)),
        11 => Type::set(ty(rng, depth - 1)),
        12 => Type::map(ty(rng, depth - 1)),
        13 => Type::object([("a", ty(rng, depth - 1)), ("b", ty(rng, 0))]),
        _ => Type::tuple([ty(rng, depth - 1), ty(rng, 0)]),
    }
}

/// The whole object, or a member at any depth.
pub fn path(rng: &mut Rng, members: &Members) -> Path {
    if members.is_empty() || rng.one_in(3) {
        return Path::default();
    }
    let (name, member) = rng.pick(&Vec::from_iter(members));
    let mut steps = vec![Step::Attribute(name.clone())];
    match member.ty() {
        Type::Set(_) => return Path(steps),
        _ if rng.one_in(3) => return Path(steps),
        Type::List(_) => steps.push(Step::Index(rng.usize(..2))),
        Type::Map(_) => steps.push(Step::Key("a".into())),
        _ => {}
    }
    steps.extend(member.members().map(|inner| path(rng, inner).0).unwrap_or_default());
    Path(steps)
}
