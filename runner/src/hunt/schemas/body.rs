//! Spells a generated configuration as the body of a resource, with static and `dynamic` blocks.

use std::collections::BTreeMap;

use tfcorner_hcl::write::quoted;
use tfcorner_proto::value::Step;
use tfcorner_provider::declared::Nesting;

use super::expr::{Expr, Form};
use super::schema::{Members, Presence, Shape};
use super::text::{block, keys};

/// The arguments and blocks of `object`.
pub fn body(members: &Members, object: &Expr) -> String {
    let (mut arguments, mut blocks) = (Vec::new(), String::new());
    for (name, member) in members {
        let Some(expr) = object.get(name) else { continue };
        match &member.shape {
            Shape::Typed(_) | Shape::Nested(..) => arguments.push((name.as_str(), expr.spelling())),
            Shape::Block(Nesting::Single | Nesting::Group, inner) => blocks += &one_block(name, None, inner, expr),
            Shape::Block(nesting, inner) if expr.dynamic => {
                let mut for_each = expr.clone();
                complete(*nesting, inner, &mut for_each);
                blocks += &repeated(name, *nesting, inner, for_each.spelling());
            }
            Shape::Block(_, inner) => {
                for (step, element) in expr.children() {
                    let label = if let Step::Key(key) = step { Some(quoted(&key)) } else { None };
                    blocks += &one_block(name, label, inner, element);
                }
            }
        }
    }
    keys(arguments) + &blocks
}

fn one_block(name: &str, label: Option<String>, members: &Members, object: &Expr) -> String {
    let content = body(members, object);
    if !object.dynamic {
        return block(&label.map_or(name.to_owned(), |label| format!("{name} {label}")), &content);
    }
    let once = Expr { form: Form::Sequence(vec![Form::Primitive(1.into()).into()]), ..object.clone() };
    dynamic(name, once.spelling(), label, &content)
}

/// A `dynamic` block that takes all of its content from the elements of `for_each`.
fn repeated(name: &str, nesting: Nesting, members: &Members, for_each: String) -> String {
    let label = (nesting == Nesting::Map).then(|| format!("{name}.key"));
    dynamic(name, for_each, label, &copy(members, &format!("{name}.value")))
}

/// A body that takes each attribute and block from the object `source`.
pub fn copy(members: &Members, source: &str) -> String {
    let (mut arguments, mut blocks) = (Vec::new(), String::new());
    for (name, member) in members.iter().filter(|(_, member)| member.presence != Presence::Computed) {
        let value = format!("{source}.{name}");
        match &member.shape {
            Shape::Typed(_) | Shape::Nested(..) => arguments.push((name.as_str(), value)),
            Shape::Block(nesting @ (Nesting::Single | Nesting::Group), inner) => {
                blocks += &repeated(name, *nesting, inner, value + "[*]");
            }
            Shape::Block(nesting, inner) => blocks += &repeated(name, *nesting, inner, value),
        }
    }
    keys(arguments) + &blocks
}

fn dynamic(name: &str, for_each: String, label: Option<String>, content: &str) -> String {
    let settings = [("for_each", for_each)].into_iter().chain(label.map(|label| ("labels", format!("[{label}]"))));
    block(&format!("dynamic \"{name}\""), &(keys(settings) + &block("content", content)))
}

/// Gives each object in a `for_each` every attribute that the content reads.
fn complete(nesting: Nesting, members: &Members, blocks: &mut Expr) {
    let objects = match nesting {
        Nesting::Single | Nesting::Group => vec![blocks],
        Nesting::List | Nesting::Set | Nesting::Map => blocks.children_mut(),
    };
    for object in objects {
        let Form::Mapping(entries) = &mut object.form else { continue };
        for (name, member) in members.iter().filter(|(_, member)| member.presence != Presence::Computed) {
            let absent = match member.shape {
                Shape::Block(Nesting::List | Nesting::Set, _) => Form::Sequence(Vec::new()),
                Shape::Block(Nesting::Map, _) => Form::Mapping(BTreeMap::new()),
                _ => Form::Null,
            };
            let value = entries.entry(name.clone()).or_insert(absent.into());
            if let Shape::Block(nesting, inner) = &member.shape {
                complete(*nesting, inner, value);
            }
        }
    }
}
