//! What a probe uses. For one that is shrunk, that is what its bug needs, and so tells causes apart.

use std::collections::BTreeSet;

use tfcorner_proto::value::Type;
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::expr::{Expr, Form, Wrap};
use super::generate::has_any_in_collection;
use super::probe::{Operation, Probe};
use super::schema::{self, Flag, Member, Members};

pub type Features = BTreeSet<&'static str>;

/// Shrinking only ever takes features away, so a probe that lacks one of a finding's has another cause.
pub fn of(probe: &Probe) -> Features {
    let members = schema::all(&probe.members);
    let has_member = |test: &dyn Fn(&Member) -> bool| members.iter().any(|(_, member)| test(member));
    let has_flag = |flag| has_member(&|member| member.has(flag));
    let has_nesting = |nesting| has_member(&|member| member.nesting() == Some(nesting));
    let has_operation = |operation| probe.stages.iter().any(|stage| stage.operation == operation);
    let has_wrap = |wrap| probe.wraps().any(|it| it == wrap);
    let has_value = |test: &dyn Fn(&Expr) -> bool| probe.trees().flat_map(Expr::all).any(test);
    let is_set = |member: &Member| matches!(member.ty(), Type::Set(_));
    let all = [
        ("data source", probe.kind == Kind::Data),
        ("ephemeral resource", probe.kind == Kind::Ephemeral),
        ("mock", has_operation(Operation::Mock)),
        ("import", has_operation(Operation::Import)),
        ("ignore_changes", probe.ignores.is_some()),
        ("proposed", probe.accepts_proposed),
        ("reference", probe.read.is_some()),
        ("nested", has_member(&|member| member.members().is_some())),
        ("block", has_member(&Member::is_block)),
        ("set", has_member(&is_set) || has_wrap(Wrap::Set)),
        ("map", has_nesting(Nesting::Map)),
        ("group", has_nesting(Nesting::Group)),
        ("any", has_member(&|member| member.ty().has_dynamic())),
        ("any in a collection", has_member(&|member| !member.is_block() && has_any_in_collection(&member.ty()))),
        ("computed", has_member(&Member::is_computed)),
        ("write-only", has_flag(Flag::WriteOnly)),
        ("deprecated", has_flag(Flag::Deprecated)),
        ("sensitive", has_flag(Flag::Sensitive) || has_wrap(Wrap::Sensitive)),
        ("ephemeral", has_wrap(Wrap::Ephemeral)),
        ("unknown", probe.wraps().any(Wrap::is_unknown)),
        ("refined", has_flag(Flag::Refined) || has_wrap(Wrap::Refined)),
        ("null element", probe.trees().any(|tree| has_null_element(&probe.members, tree))),
        ("dynamic", has_value(&|value| value.dynamic)),
    ];
    all.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name).collect()
}

/// Whether a collection of nested attributes has a null in place of an object.
fn has_null_element(members: &Members, object: &Expr) -> bool {
    members.iter().any(|(name, member)| {
        let Some((inner, value)) = member.members().zip(object.get(name)) else { return false };
        if member.ty().element().is_none() {
            return has_null_element(inner, value);
        }
        value.children().into_iter().any(|(_, element)| element.form == Form::Null || has_null_element(inner, element))
    })
}
