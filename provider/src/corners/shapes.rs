//! `corner_types`, `corner_blocks` and `corner_nested`: every attribute type and nesting mode.

use tfcorner_proto::value::Type;

use crate::schema::{Form, Node};
use crate::{Catalog, DefaultBehaviour, Kind, Schema};

pub fn add(catalog: &mut Catalog) {
    let types = Schema::new([
        ("id", Node::id()),
        ("bool", Node::bool()),
        ("number", Node::number()),
        ("string", Node::string()),
        ("list", Node::of(Type::list(Type::String))),
        ("set", Node::of(Type::set(Type::Number))),
        ("map", Node::of(Type::map(Type::String))),
        ("tuple", Node::of(Type::tuple([Type::String, Type::Number]))),
        ("object", Node::of(Type::object([("name", Type::String), ("size", Type::Number)]))),
        ("dynamic", Node::dynamic()),
        ("secret", Node::string().sensitive()),
    ]);
    let types = types.describe("An attribute of every type.");
    catalog.add(Kind::Resource, "corner_types", types.clone(), DefaultBehaviour);
    catalog.add(Kind::Data, "corner_types", types, DefaultBehaviour);

    let group = Node::object(Form::Group, [("name", Node::string())]);
    let mut pair = Node::block([("name", Node::string())]).list();
    pair.max_items = 2;
    let blocks = Schema::new(nestings(Form::Block).into_iter().chain([("group", group), ("pair", pair)]));
    catalog.add(Kind::Resource, "corner_blocks", blocks.describe("A block of every nesting mode."), DefaultBehaviour);

    let nested = Schema::new(nestings(Form::Nested)).describe("A nested attribute of every nesting mode.");
    catalog.add(Kind::Resource, "corner_nested", nested, DefaultBehaviour);
}

fn nestings(form: Form) -> [(&'static str, Node); 5] {
    let members = || [("name", Node::string()), ("id", Node::id())];
    let object = || Node::object(form, members());
    let with_secret = Node::object(form, members().into_iter().chain([("secret", Node::string().sensitive())]));
    [
        ("id", Node::id()),
        ("single", object()),
        ("list", with_secret.list()),
        ("set", object().set()),
        ("map", object().map_of()),
    ]
}
