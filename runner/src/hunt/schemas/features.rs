//! What a probe uses. For one that is shrunk, that is what its bug needs, and so tells causes apart.

use std::collections::BTreeSet;

use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::draw_values::ODD_KEYS;
use super::expr::{Expr, Form, Wrap};
use super::probe::{Operation, Probe};
use super::reader::Reader;
use super::schema::{self, Flag, Member, Members, has_any_in_collection};

/// Each by its name, with whether it names a cause. One fault often shows with and without the others.
pub type Features = BTreeSet<(&'static str, bool)>;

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
    let is_json = |text: &str| text.starts_with(['{', '[', '"']) || text == "null";
    let has_odd_key = |value: &Expr| ODD_KEYS.iter().any(|key| value.get(key).is_some());
    let telling = [
        ("data source", probe.kind == Kind::Data),
        ("ephemeral resource", probe.kind == Kind::Ephemeral),
        ("action", probe.kind == Kind::Action),
        ("mock", has_operation(Operation::Mock)),
        ("ignore_changes", probe.ignores.is_some()),
        ("replace_triggered_by", probe.kind == Kind::Resource && matches!(probe.reader, Some(Reader::Trigger(_)))),
        ("proposed", probe.accepts_proposed),
        ("block", has_member(&Member::is_block)),
        ("set", has_member(&is_set) || has_wrap(Wrap::Set)),
        ("any", has_member(&|member| member.ty().has_dynamic())),
        ("write-only", has_flag(Flag::WriteOnly)),
        ("deprecated", has_flag(Flag::Deprecated)),
        ("sensitive", has_flag(Flag::Sensitive) || has_wrap(Wrap::Sensitive)),
        ("unknown", probe.wraps().any(Wrap::is_unknown)),
        ("null element", probe.trees().any(|tree| has_null_element(&probe.members, tree))),
        ("JSON", has_value(&|value| value.primitive().and_then(Value::as_str).is_some_and(is_json))),
        ("odd key", has_value(&has_odd_key)),
    ];
    let incidental = [
        ("import", has_operation(Operation::Import)),
        ("reference", probe.reader.is_some()),
        ("copy", probe.reader == Some(Reader::Copy)),
        ("nested", has_member(&|member| member.members().is_some())),
        ("map", has_nesting(Nesting::Map)),
        ("group", has_nesting(Nesting::Group)),
        ("any in a collection", has_member(&|member| !member.is_block() && has_any_in_collection(&member.ty()))),
        ("computed", has_member(&Member::is_computed)),
        ("schema-sensitive", has_flag(Flag::Sensitive)),
        ("requires_replace", has_flag(Flag::RequiresReplace)),
        ("ephemeral", has_wrap(Wrap::Ephemeral)),
        ("refined", has_flag(Flag::Refined) || has_wrap(Wrap::Refined)),
        ("dynamic", has_value(&|value| value.dynamic)),
    ];
    let all = telling.map(|feature| (feature, true)).into_iter().chain(incidental.map(|feature| (feature, false)));
    all.filter(|((_, is_used), _)| *is_used).map(|((name, _), is_telling)| (name, is_telling)).collect()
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
