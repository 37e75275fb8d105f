//! The ways to make a probe simpler. Each leads towards one plainest form, so that probes with one cause end up alike.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::{Path, Step, Type};
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Nesting;

use super::draw_values::ODD_KEYS;
use super::expr::{Expr, Form, Wrap, tokens};
use super::probe::{Operation, Probe};
use super::reader::Reader;
use super::schema::{self, Member, Members, Presence, Shape};

/// One simplification. It does nothing if an earlier one has taken its place away.
pub type Edit = Box<dyn Fn(&mut Probe)>;

/// `None` if the edit changes nothing, or leaves no valid probe.
pub fn edited(probe: &Probe, edit: &Edit) -> Option<Probe> {
    let mut edited = probe.clone();
    edit(&mut edited);
    edited.valid().filter(|edited| edited != probe)
}

/// Those that take away whole features and members. They are few, and leave little for the others to try.
pub fn largest(probe: &Probe) -> Vec<Edit> {
    of_whole(probe).into_iter().chain(schema::all(&probe.members).into_iter().map(|(name, _)| removal(name))).collect()
}

/// All that apply to `probe`, in an order in which one leaves the places of the later ones where they are.
pub fn of(probe: &Probe) -> Vec<Edit> {
    let members = schema::all(&probe.members);
    let mut edits = largest(probe);
    edits.extend(members.iter().flat_map(|(name, member)| of_settings(name, member)));
    for (at, tree) in probe.trees().enumerate() {
        add_for_values(&mut edits, at, tree, &[]);
    }
    edits.extend(members.iter().flat_map(|(name, member)| of_shape(name, member)));
    edits.extend(of_stages(probe));
    edits
}

/// Those that leave out a stage or a remote object, or make an operation a plain apply.
pub fn of_stages(probe: &Probe) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for at in (0..probe.stages.len()).rev() {
        edits.push(Box::new(move |probe| {
            if at + 1 < probe.stages.len() {
                let config = probe.stages.remove(at).config;
                // A stage that keeps the configuration can only tell of the one that was applied.
                if at > 0 && probe.stages[at].config.is_none() && config.is_some() {
                    probe.stages[at - 1].config = config;
                }
            }
        }));
        edits.push(Box::new(move |probe| {
            if let Some(stage) = probe.stages.get_mut(at) {
                stage.remote = None;
                if matches!(stage.operation, Operation::Import | Operation::Mock) {
                    stage.operation = Operation::Apply;
                }
            }
        }));
    }
    edits
}

fn of_whole(probe: &Probe) -> Vec<Edit> {
    let everywhere = |change: Box<dyn Fn(&mut Expr)>| -> Edit {
        Box::new(move |probe| probe.trees_mut().for_each(|tree| tree.change_all(&change)))
    };
    let mut edits: Vec<Edit> = vec![
        Box::new(|probe| probe.reader = None),
        Box::new(|probe| probe.ignores = None),
        Box::new(|probe| probe.accepts_proposed = false),
        Box::new(|probe| probe.kind = Kind::Resource),
        Box::new(|probe| probe.reader = probe.reader.as_ref().map(|_| Reader::Argument(Path::default()))),
        everywhere(Box::new(|expr| expr.dynamic = false)),
    ];
    let wraps: BTreeSet<_> = probe.wraps().collect();
    edits.extend(wraps.into_iter().map(|wrap| everywhere(Box::new(move |expr| expr.wraps.retain(|it| *it != wrap)))));
    edits
}

/// The members that `name` is one of.
fn holder<'a>(members: &'a mut Members, name: &str) -> Option<&'a mut Members> {
    if members.contains_key(name) {
        return Some(members);
    }
    members.values_mut().filter_map(Member::members_mut).find_map(|inner| holder(inner, name))
}

fn removal(name: &str) -> Edit {
    let name = name.to_owned();
    Box::new(move |probe| drop(holder(&mut probe.members, &name).and_then(|members| members.remove(&name))))
}

fn on_member(name: &str, change: impl Fn(&mut Member) + 'static) -> Edit {
    let name = name.to_owned();
    Box::new(move |probe| {
        if let Some(member) = holder(&mut probe.members, &name).and_then(|members| members.get_mut(&name)) {
            change(member);
        }
    })
}

fn of_settings(name: &str, member: &Member) -> Vec<Edit> {
    let without = |flag| on_member(name, move |member| member.flags.retain(|it| *it != flag));
    let mut edits: Vec<_> = member.flags.iter().copied().map(without).collect();
    edits.push(on_member(name, |member| member.presence = Presence::Optional));
    edits.push(on_member(name, |member| {
        if member.presence == Presence::Computed {
            member.presence = Presence::OptionalComputed;
        }
    }));
    edits
}

fn of_shape(name: &str, member: &Member) -> Vec<Edit> {
    let renest = |nesting| {
        on_member(name, move |member| {
            if let Shape::Nested(old, _) | Shape::Block(old, _) = &mut member.shape {
                *old = nesting;
            }
        })
    };
    let retype = |ty: Type| on_member(name, move |member| member.shape = Shape::Typed(ty.clone()));
    let mut edits = Vec::new();
    match &member.shape {
        Shape::Typed(Type::String) => {}
        Shape::Typed(ty) => {
            let parts: Vec<&Type> = match ty {
                Type::Tuple(types) => types.iter().collect(),
                Type::Object(types) => types.values().collect(),
                _ => ty.element().into_iter().collect(),
            };
            edits.extend(parts.into_iter().enumerate().map(|(at, part)| with_element(name, at, retype(part.clone()))));
            edits.extend(simpler_types(ty).into_iter().rev().map(retype));
        }
        Shape::Nested(Nesting::Single, _) | Shape::Block(Nesting::Single, _) => edits.push(hoisting(name)),
        Shape::Nested(Nesting::Group, _) | Shape::Block(Nesting::Group, _) => edits.push(renest(Nesting::Single)),
        Shape::Nested(..) | Shape::Block(..) => {
            edits.push(renest(Nesting::List));
            edits.push(with_element(name, 0, renest(Nesting::Single)));
        }
    }
    if member.members().is_some() {
        edits.push(on_member(name, |member| match &mut member.shape {
            Shape::Block(Nesting::Group, _) | Shape::Typed(_) => {}
            Shape::Block(nesting, members) => member.shape = Shape::Nested(*nesting, std::mem::take(members)),
            Shape::Nested(..) => member.shape = Shape::Typed(member.ty()),
        }));
        edits.push(retype(Type::String));
    }
    edits
}

/// The plainest first.
fn simpler_types(ty: &Type) -> Vec<Type> {
    let mut types = vec![Type::String];
    if ty.has_dynamic() {
        types.push(Type::Dynamic);
    }
    match ty {
        Type::List(of) => types.extend(simpler_types(of).into_iter().map(Type::list)),
        Type::Set(of) => {
            types.extend([Type::List(of.clone())].into_iter().chain(simpler_types(of).into_iter().map(Type::set)))
        }
        Type::Map(of) => {
            types.extend([Type::List(of.clone())].into_iter().chain(simpler_types(of).into_iter().map(Type::map)))
        }
        Type::Object(attributes) => {
            for (name, inner) in attributes.iter() {
                types.extend(
                    simpler_types(inner).into_iter().chain([inner.clone()]).map(|it| Type::object([(name, it)])),
                );
            }
        }
        Type::Tuple(elements) => types.extend(elements.first().cloned().map(Type::list)),
        Type::Bool | Type::Number | Type::String | Type::Dynamic => {}
    }
    types
}

/// Lets `change` alter the entries of each object that has the member `name`.
fn on_holders(probe: &mut Probe, name: &str, change: impl Fn(&mut BTreeMap<String, Expr>, Expr)) {
    for tree in probe.trees_mut() {
        tree.change_all(&|expr| {
            if let Form::Mapping(entries) = &mut expr.form
                && let Some(value) = entries.remove(name)
            {
                change(entries, value);
            }
        });
    }
}

/// `edit`, with each value of the member replaced by its element at a position.
fn with_element(name: &str, at: usize, edit: Edit) -> Edit {
    let name = name.to_owned();
    Box::new(move |probe| {
        edit(probe);
        on_holders(probe, &name, |entries, collection| {
            let Some((_, element)) = collection.children().into_iter().nth(at) else { return };
            let mut wraps = [&element.wraps[..], &collection.wraps].concat();
            wraps.dedup();
            entries.insert(
                name.clone(),
                Expr { wraps, dynamic: element.dynamic || collection.dynamic, ..element.clone() },
            );
        });
    })
}

/// Puts the members of a single object in its place.
fn hoisting(name: &str) -> Edit {
    let name = name.to_owned();
    Box::new(move |probe| {
        let Some(members) = holder(&mut probe.members, &name) else { return };
        let inner = members.remove(&name).and_then(|member| member.members().cloned());
        members.extend(inner.into_iter().flatten());
        on_holders(probe, &name, |entries, object| {
            if let Form::Mapping(inner) = object.form {
                entries.extend(inner);
            }
        });
    })
}

/// Later elements come before earlier ones, and what is inside a value before the value.
fn add_for_values(edits: &mut Vec<Edit>, tree: usize, expr: &Expr, path: &[Step]) {
    let here = |change: Box<dyn Fn(&mut Expr)>| -> Edit {
        let path = path.to_vec();
        Box::new(move |probe| {
            if let Some(expr) = probe.trees_mut().nth(tree).and_then(|tree| tree.at_mut(&path)) {
                change(expr);
            }
        })
    };
    for (step, child) in expr.children().into_iter().rev() {
        add_for_values(edits, tree, child, &[path, std::slice::from_ref(&step)].concat());
        edits.push(here(Box::new(move |expr| match (&mut expr.form, &step) {
            (Form::Sequence(elements), Step::Index(at)) if *at < elements.len() => drop(elements.remove(*at)),
            (Form::Mapping(entries), Step::Key(key)) => drop(entries.remove(key)),
            _ => {}
        })));
    }
    for &wrap in &expr.wraps {
        edits.push(here(Box::new(move |expr| expr.wraps.retain(|it| *it != wrap))));
    }
    let changes: [fn(&mut Expr); 5] = [plain_unknown, |expr| expr.dynamic = false, plain_string, plain_key, not_null];
    edits.extend(changes.map(|change| here(Box::new(change))));
    if path.len() > 1 || !expr.children().is_empty() {
        edits.push(here(Box::new(|expr| {
            if let [(_, only)] = expr.children()[..] {
                *expr = only.clone();
            }
        })));
    }
}

fn plain_unknown(expr: &mut Expr) {
    for wrap in expr.wraps.iter_mut().filter(|wrap| wrap.is_unknown()) {
        *wrap = Wrap::Unknown;
    }
}

fn plain_string(expr: &mut Expr) {
    if let Some(text) = expr.primitive().and_then(|value| value.as_str()) {
        expr.form = Expr::string(tokens(text).first().map_or("plain", String::as_str)).form;
    }
}

fn plain_key(expr: &mut Expr) {
    if let Form::Mapping(entries) = &mut expr.form
        && let Some(odd) = entries.keys().find(|key| ODD_KEYS.contains(&key.as_str())).cloned()
        && let Some(value) = entries.remove(&odd)
    {
        entries.insert("d".to_owned(), value);
    }
}

fn not_null(expr: &mut Expr) {
    if expr.form == Form::Null {
        expr.form = Expr::string("plain").form;
    }
}
