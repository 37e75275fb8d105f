//! The types of `hashicorp/tfcoremock`: its two fixed ones, and those of a `dynamic_resources.json`.

mod files;
mod notation;

use std::collections::BTreeMap;

use serde::Deserialize;
use tfcorner_proto::value::{Type, Value, json};

pub use self::files::{Files, Place};
use self::notation::TaggedValue;
use super::{Base, Declaration, DeclaredType, Member, Nesting, Replace};
use crate::Kind;
use crate::schema::Identity;

/// The file in which a configuration describes its own types.
pub const DYNAMIC_RESOURCES: &str = "dynamic_resources.json";

/// How many levels the complex type nests.
const DEPTH: usize = 3;

type Members = BTreeMap<String, Member>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    attributes: Option<BTreeMap<String, Attribute>>,
    blocks: Option<BTreeMap<String, Block>>,
    mode: Option<Mode>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[serde(alias = "")]
    List,
    Set,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Attribute {
    #[serde(rename = "type")]
    type_name: Option<TypeName>,
    optional: bool,
    required: bool,
    computed: bool,
    sensitive: bool,
    replace: bool,
    skip_nested_metadata: bool,
    list: Option<Box<Attribute>>,
    map: Option<Box<Attribute>>,
    set: Option<Box<Attribute>>,
    object: BTreeMap<String, Attribute>,
    value: Option<TaggedValue>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TypeName {
    Boolean,
    Float,
    Integer,
    Number,
    String,
    List,
    Map,
    Set,
    Object,
}

/// The provider with the fixed types that are `wanted`, and with all of `dynamic_resources`.
pub fn declaration(dynamic_resources: Option<&[u8]>, wanted: &dyn Fn(&str) -> bool) -> Result<Declaration, String> {
    let texts = ["resource_directory", "data_directory"].map(|name| (name, Type::String));
    let lists = ["fail_on_create", "fail_on_update", "fail_on_read", "fail_on_delete", "defer_changes"];
    let settings = lists.map(|name| (name, Type::list(Type::String))).into_iter().chain(texts);
    let config = Member::block(Nesting::Single, optional(settings.chain([("use_only_state", Type::Bool)])));
    let mut declaration = Declaration { base: Base::Mock, config: Some(config), ..Declaration::default() };

    for (name, depth) in [("tfcoremock_simple_resource", 0), ("tfcoremock_complex_resource", DEPTH)] {
        if wanted(name) {
            add(&mut declaration, name, recursive(depth, true));
        }
    }
    let described = dynamic_resources.map(json::parse::<BTreeMap<String, Block>>).transpose();
    for (name, block) in described.map_err(|error| error.to_string())?.unwrap_or_default() {
        let members = block.members().map_err(|why| format!("in `{name}`, {why}"))?;
        if members.contains_key("id") {
            return Err(format!("`{name}` cannot describe `id`, which every type has already"));
        }
        add(&mut declaration, &name, members);
    }
    Ok(declaration)
}

fn optional<'a>(attributes: impl IntoIterator<Item = (&'a str, Type)>) -> Members {
    attributes.into_iter().map(|(name, ty)| (name.to_owned(), Member::of(ty))).collect()
}

fn recursive(depth: usize, with_blocks: bool) -> Members {
    let numbers = ["number", "float", "integer"].map(|name| (name, Type::Number));
    let mut members = optional([("bool", Type::Bool), ("string", Type::String)].into_iter().chain(numbers));
    let Some(depth) = depth.checked_sub(1) else { return members };
    let nestings = [("list", Nesting::List), ("set", Nesting::Set), ("map", Nesting::Map), ("object", Nesting::Single)];
    for (name, nesting) in nestings {
        let nested = Member { nesting, members: recursive(depth, false), optional: true, ..Member::default() };
        members.insert(name.to_owned(), nested);
    }
    if with_blocks {
        for (name, nesting) in &nestings[..2] {
            members.insert(format!("{name}_block"), Member::block(*nesting, recursive(depth, true)));
        }
    }
    members
}

/// Each type is a resource, a data source, a list resource and an action.
fn add(declaration: &mut Declaration, name: &str, members: Members) {
    let with_id = |id: Member, change: &dyn Fn(&mut Member)| {
        let mut declared = DeclaredType::new(members.clone());
        declared.root.visit(&|member| {
            if !member.is_block {
                change(member);
            }
        });
        declared.root.members.insert("id".to_owned(), id);
        declared
    };
    let id = Member { optional: true, requires_replace: Replace::Always, ..Member::id() };
    declaration.add(
        Kind::Resource,
        name,
        DeclaredType { identity: Some(Identity::of(&["id"])), ..with_id(id, &|_| {}) },
    );

    let id = Member { required: true, optional: false, ..Member::of(Type::String) };
    let computed = |member: &mut Member| (member.required, member.optional, member.computed) = (false, false, true);
    declaration.add(Kind::Data, name, with_id(id, &computed));

    let given = |member: &mut Member| (member.optional, member.computed) = (!member.required, false);
    declaration.add(Kind::Action, name, with_id(Member::of(Type::String), &given));
    declaration.add(Kind::List, name, DeclaredType::new(optional([("id", Type::String)])));
}

impl Block {
    fn members(&self) -> Result<Members, String> {
        let mut members = attributes(self.attributes.iter().flatten())?;
        for (name, block) in self.blocks.iter().flatten() {
            let nesting = if block.mode == Some(Mode::Set) { Nesting::Set } else { Nesting::List };
            let inside = block.members().map_err(|why| format!("in `{name}`, {why}"))?;
            members.insert(name.clone(), Member::block(nesting, inside));
        }
        Ok(members)
    }
}

fn attributes<'a>(all: impl IntoIterator<Item = (&'a String, &'a Attribute)>) -> Result<Members, String> {
    let each = all.into_iter().map(|(name, attribute)| {
        let member = attribute.member().and_then(|member| member.flaw().map_or(Ok(member), Err));
        Ok((name.clone(), member.map_err(|why| format!("in `{name}`, {why}"))?))
    });
    each.collect()
}

impl Attribute {
    /// The attribute that describes each element, if this is a collection.
    fn element(&self) -> Result<Option<(Nesting, &Self)>, String> {
        let (key, nesting, element) = match self.type_name.ok_or("`type` is missing")? {
            TypeName::List => ("list", Nesting::List, &self.list),
            TypeName::Set => ("set", Nesting::Set, &self.set),
            TypeName::Map => ("map", Nesting::Map, &self.map),
            _ => return Ok(None),
        };
        let element = element.as_deref().ok_or_else(|| format!("`{key}` must describe the elements"))?;
        Ok(Some((nesting, element)))
    }

    fn ty(&self) -> Result<Type, String> {
        Ok(match (self.element()?, self.type_name) {
            (Some((Nesting::List, element)), _) => Type::list(element.ty()?),
            (Some((Nesting::Set, element)), _) => Type::set(element.ty()?),
            (Some((_, element)), _) => Type::map(element.ty()?),
            (_, Some(TypeName::Object)) => Type::object(
                self.object.iter().map(|(name, it)| Ok((name, it.ty()?))).collect::<Result<Vec<_>, String>>()?,
            ),
            (_, Some(TypeName::Boolean)) => Type::Bool,
            (_, Some(TypeName::String)) => Type::String,
            _ => Type::Number,
        })
    }

    fn member(&self) -> Result<Member, String> {
        let (nesting, object) = self.element()?.unwrap_or((Nesting::Single, self));
        let shape =
            if object.type_name == Some(TypeName::Object) && !self.skip_nested_metadata && !object.object.is_empty() {
                Member { nesting, members: attributes(&object.object)?, ..Member::default() }
            } else {
                Member::of(self.ty()?)
            };
        if self.value.is_some() && !self.computed {
            return Err("only a computed attribute can have a `value`".to_owned());
        }
        let &Self { required, optional, computed, sensitive, .. } = self;
        Ok(Member {
            required,
            optional,
            computed,
            sensitive,
            use_state_for_unknown: computed,
            requires_replace: if self.replace { Replace::Always } else { Replace::Never },
            applied: if computed { Some(self.filled(None)?) } else { None },
            ..shape
        })
    }

    /// `given`, or else this attribute's own value, with the values of those beneath it where it has none.
    fn filled(&self, given: Option<&Value>) -> Result<Value, String> {
        let own = self.value.as_ref().map(TaggedValue::value).transpose()?;
        let mut value = given.cloned().or(own).unwrap_or(Value::Null(Type::Dynamic));
        match (&mut value, self.element()?) {
            (Value::Tuple(items), Some((_, element))) => {
                for item in items {
                    *item = element.filled(Some(item))?;
                }
            }
            (Value::Object(items), Some((_, element))) => {
                for item in items.values_mut() {
                    *item = element.filled(Some(item))?;
                }
            }
            (Value::Object(entries), None) => {
                for (name, attribute) in &self.object {
                    entries.insert(name.clone(), attribute.filled(entries.get(name))?);
                }
            }
            _ => {}
        }
        Ok(value)
    }
}
