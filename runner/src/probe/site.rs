//! The places in a block that a case can change: its schema, walked beside what is written.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::declared::{Member, Nesting};

use super::guard::{self, Guard};
use super::item::{Form, Item};
use super::selection::Selection;

/// Of the unset attributes of one type in one block, so many are probed first.
const LEADING_UNSET: usize = 2;

/// An attribute that may be configured, or a type of nested block.
#[derive(Clone, Debug)]
pub struct Site {
    /// The way to the block or object that holds it.
    pub route: Vec<usize>,
    /// The names that lead to it, its own last.
    pub path: Vec<String>,
    pub member: Member,
    /// Its attribute, or each of its blocks.
    pub written: Vec<Item>,
    /// What the provider was sent for it, unless that is null.
    pub value: Option<Value>,
    /// Why it, or something in it, must keep its value.
    pub guard: Option<Guard>,
    /// It is set, or among the first of its type that are not.
    pub is_leading: bool,
}

impl Site {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn dotted(&self) -> String {
        self.path.join(".")
    }
}

/// The type of a member's values.
pub fn type_of(member: &Member) -> Type {
    member.ty.clone().unwrap_or_else(|| {
        let object = Type::object(member.members.iter().map(|(name, inner)| (name.clone(), type_of(inner))));
        match member.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::list(object),
            Nesting::Set => Type::set(object),
            Nesting::Map => Type::map(object),
        }
    })
}

pub fn is_configurable(member: &Member) -> bool {
    member.is_block || member.required || member.optional
}

pub fn is_secret(member: &Member) -> bool {
    member.sensitive || member.write_only || member.members.values().any(is_secret)
}

/// The values of the attribute `name` in `objects`, but for the nulls.
pub fn values_in<'v>(objects: &[&'v Value], name: &str) -> Vec<&'v Value> {
    objects.iter().filter_map(|object| object.attr(name)).filter(|value| !value.is_null()).collect()
}

/// The objects that these values of a block or a nested attribute hold.
pub fn objects_in<'v>(member: &Member, values: &[&'v Value]) -> Vec<&'v Value> {
    match member.nesting {
        Nesting::Single | Nesting::Group => values.to_vec(),
        Nesting::List | Nesting::Set | Nesting::Map => values.iter().flat_map(|value| value.members()).collect(),
    }
}

/// One block, with all that is needed to find its sites.
pub struct Walk<'a> {
    pub block: &'a Item,
    pub address: &'a str,
    pub type_name: &'a str,
    pub selection: &'a Selection,
}

impl Walk<'_> {
    /// `configs` are what the provider was sent for the block's instances.
    pub fn sites(&self, schema: &Member, configs: &[&Value]) -> Vec<Site> {
        let mut found = Vec::new();
        self.visit(&[], &[], &schema.members, configs, &mut found);
        found
    }

    fn visit(
        &self,
        route: &[usize],
        outer: &[String],
        members: &BTreeMap<String, Member>,
        objects: &[&Value],
        found: &mut Vec<Site>,
    ) {
        let parent = self.block.at(route);
        let mut unset = BTreeMap::<Type, usize>::new();
        // The old SDK calls every `id` optional, though it cannot be configured.
        let is_own_id = |name: &str, member: &Member| outer.is_empty() && name == "id" && member.computed;
        for (name, member) in members.iter().filter(|(name, it)| is_configurable(it) && !is_own_id(name, it)) {
            let written: Vec<_> = parent.items.iter().filter(|item| item.name() == name).cloned().collect();
            // The old SDK lets blocks stand for an attribute that is a collection of objects.
            let member = &match (written.first(), member.ty.as_ref()) {
                (Some(first), Some(ty)) if first.is_block() => as_block(ty),
                _ => member.clone(),
            };
            let (values, path) = (values_in(objects, name), [outer, std::slice::from_ref(name)].concat());
            let guard = self.guard(&path, member, &values, !written.is_empty());
            let count = unset.entry(type_of(member)).or_default();
            *count += usize::from(written.is_empty() && guard.is_none());
            found.push(Site {
                route: route.to_vec(),
                path: path.clone(),
                member: member.clone(),
                is_leading: !written.is_empty() || *count <= LEADING_UNSET,
                written,
                value: values.first().copied().cloned(),
                guard,
            });
            let Some(at) = parent.position(name) else { continue };
            let Some(rest) = first_object(&parent.items[at], member) else { continue };
            let inner = match member.ty {
                Some(_) => members_of_literal(parent.items[at].at(&rest), values.first().copied()),
                None => member.members.clone(),
            };
            self.visit(&[route, &[at], &rest].concat(), &path, &inner, &objects_in(member, &values), found);
        }
    }

    /// Why the member at `path`, which has these values, must keep them.
    pub fn guard(&self, path: &[String], member: &Member, values: &[&Value], is_written: bool) -> Option<Guard> {
        if self.selection.varies(&format!("{}.{}", self.address, path.join("."))) {
            return None;
        }
        let Some(ty) = &member.ty else {
            // An object that is made up has its required attributes, and one that is taken away loses those that it had.
            let objects = objects_in(member, values);
            let of_inner = |(name, inner): (&String, &Member)| {
                let values = values_in(&objects, name);
                let is_set = values.iter().any(|value| !inner.is_block || value.members().next().is_some());
                if is_set || inner.required || inner.min_items > 0 {
                    self.guard(&[path, std::slice::from_ref(name)].concat(), inner, &values, is_set)
                } else {
                    None
                }
            };
            let is_hidden = is_written && (values.is_empty() || values.iter().any(|value| value.is_unknown()));
            return member.members.iter().find_map(of_inner).or(is_hidden.then_some(Guard::Reference));
        };
        let (name, outer) = path.split_last()?;
        let mut outer = outer.iter().map(String::as_str).chain([self.type_name]);
        let of_fields = || match ty.element().unwrap_or(ty) {
            Type::Object(fields) => fields.iter().find_map(|(name, ty)| guard::of_name(name, ty)),
            _ => None,
        };
        guard::of_name(name, ty)
            .or_else(|| outer.find_map(|outer| guard::of_outer_name(outer, name, ty)))
            .or_else(|| values.iter().find_map(|value| guard::of_value(value)))
            .or_else(of_fields)
    }
}

/// The way from what is written for a member to the first object in it, if that is written out.
fn first_object(written: &Item, member: &Member) -> Option<Vec<usize>> {
    let is_object = |item: &Item| item.form == Form::Object;
    if written.is_block() {
        return if written.key == "dynamic" { Some(vec![written.position("content")?]) } else { Some(Vec::new()) };
    }
    match (&member.ty, member.nesting) {
        (None, Nesting::Single) | (Some(Type::Object(_) | Type::Dynamic), _) if is_object(written) => Some(Vec::new()),
        (None, Nesting::List | Nesting::Set | Nesting::Map) if written.items.first().is_some_and(is_object) => {
            Some(vec![0])
        }
        _ => None,
    }
}

/// The entries of an object that has no schema of its own, as if they were its attributes.
fn members_of_literal(object: &Item, value: Option<&Value>) -> BTreeMap<String, Member> {
    let member = |entry: &Item| {
        let value = value?.attr(entry.name())?;
        let ty = if value.entries().is_some() { Type::Dynamic } else { value.ty() };
        Some((entry.name().to_owned(), Member::of(ty)))
    };
    object.items.iter().filter_map(member).collect()
}

fn as_block(ty: &Type) -> Member {
    let nesting = if matches!(ty, Type::Set(_)) { Nesting::Set } else { Nesting::List };
    let members = match ty.element() {
        Some(Type::Object(fields)) => fields.iter().map(|(name, ty)| (name.clone(), Member::of(ty.clone()))).collect(),
        _ => BTreeMap::new(),
    };
    Member::block(nesting, members)
}
