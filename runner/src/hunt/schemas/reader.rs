//! A second resource that uses the probe's object, and the paths by which it and `ignore_changes` name a part of it.

use tfcorner_proto::value::{Path, Step, Type};
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::schema::{Flag, Member, Members, Presence, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Reader {
    /// Takes this part of the object as an argument of type `any`.
    Argument(Path),
    /// Is replaced when this part changes. If the object is an action, it invokes that.
    Trigger(Path),
    /// Is of the same type, and takes each attribute and block from the object.
    Copy,
}

impl Reader {
    /// The nearest reader that is valid for an object of this kind and schema.
    pub fn valid(self, kind: Kind, members: &Members) -> Option<Self> {
        match (self, kind) {
            (Self::Argument(path), _) => Some(Self::Argument(valid_path(members, path)?)),
            // An element that is not there is an error, and `try` cannot be written around it.
            (Self::Trigger(path), Kind::Resource) => {
                Some(Self::Trigger(Path(valid_path(members, path)?.0.into_iter().take(1).collect())))
            }
            (Self::Copy, Kind::Resource) if members.values().all(can_be_copied) => Some(Self::Copy),
            (Self::Trigger(_) | Self::Copy, _) => Some(Self::Argument(Path::default())),
        }
    }
}

/// A write-only value reads as null, a label must be known, and a nested value may not bring what only the provider sets.
fn can_be_copied(member: &Member) -> bool {
    let is_configured_whole = |it: &Member| !it.is_block() && it.presence != Presence::Computed;
    !member.any(&|it| {
        it.has(Flag::WriteOnly)
            || matches!(it.shape, Shape::Block(Nesting::Map, _))
            || (is_configured_whole(it) && it.any(&|inner| inner.presence == Presence::Computed))
    })
}

/// `path` if an object of `members` may have such a place, or else a path to the last member that it names.
pub fn valid_path(members: &Members, path: Path) -> Option<Path> {
    if reaches(members, &path.0) {
        return Some(path);
    }
    let mut names =
        path.0.iter().rev().filter_map(|step| if let Step::Attribute(name) = step { Some(name) } else { None });
    names.find_map(|name| path_to(members, name)).map(Path)
}

fn path_to(members: &Members, wanted: &str) -> Option<Vec<Step>> {
    members.iter().find_map(|(name, member)| {
        let mut steps = vec![Step::Attribute(name.clone())];
        if name != wanted {
            match member.nesting()? {
                Nesting::Set => return None,
                Nesting::List => steps.push(Step::Index(0)),
                Nesting::Map => steps.push(Step::Key("a".to_owned())),
                Nesting::Single | Nesting::Group => {}
            }
            steps.extend(path_to(member.members()?, wanted)?);
        }
        Some(steps)
    })
}

fn reaches(members: &Members, path: &[Step]) -> bool {
    let [Step::Attribute(name), rest @ ..] = path else { return path.is_empty() };
    let Some(member) = members.get(name) else { return false };
    match (member.nesting().zip(member.members()), rest) {
        (_, []) => true,
        (Some((Nesting::Single | Nesting::Group, inner)), rest)
        | (Some((Nesting::List, inner)), [Step::Index(_), rest @ ..])
        | (Some((Nesting::Map, inner)), [Step::Key(_), rest @ ..]) => reaches(inner, rest),
        (None, [Step::Index(_)]) => matches!(member.ty(), Type::List(_)),
        (None, [Step::Key(_)]) => matches!(member.ty(), Type::Map(_)),
        _ => false,
    }
}
