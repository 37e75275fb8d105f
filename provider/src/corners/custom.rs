//! `corner_custom` and `corner_custom_nested`: custom types and plan modifiers on every kind of node,
//! over a remote system that normalises all that it is given.

use std::sync::Arc;

use tfcorner_proto::value::Value;

use crate::custom::{Attribute, Caseless, Custom, Ip, Json, Of, Rfc3339};
use crate::modifier::{Change, Context, Modifier};
use crate::schema::{Form, Node};
use crate::{Behaviour, Catalog, Kind, Outcome, Request, Response, Schema};

const CREATED: &str = "2020-02-02T04:00:00+02:00";

pub fn add(catalog: &mut Catalog) {
    let flat = [
        (
            "name",
            typed::<Caseless>(Node::string().modify(Modifier::RequiresReplace))
                .describe("A change replaces the resource."),
        ),
        (
            "address",
            typed::<Ip>(Node::string().default("2001:DB8:0:0:0:0:0:1"))
                .describe("Its default is not spelt as the remote system spells it."),
        ),
        (
            "created",
            typed::<Rfc3339>(Node::string().computed().modify(Modifier::UseStateForUnknown))
                .describe("Apply gives it with an offset, and read in UTC."),
        ),
        (
            "expires",
            typed::<Rfc3339>(Node::string().modify(Modifier::RequiresReplaceIf(Arc::new(is_earlier))))
                .describe("Bringing it forward replaces the resource."),
        ),
        (
            "policy",
            typed::<Json>(Node::string().optional_computed().modify(Modifier::With(Arc::new(fall_back))))
                .describe("If it is not configured, a modifier sets it to `fallback_policy`."),
        ),
        ("fallback_policy", Node::string().describe("Any text: it is checked only once it becomes `policy`.")),
        ("aliases", typed::<Caseless>(Node::string().list()).describe("The custom type is on the list.")),
        ("peers", typed::<Ip>(Node::string()).set().describe("The custom type is on each element.")),
        ("documents", typed::<Json>(Node::string().map_of()).describe("The custom type is on the map.")),
        (
            "window",
            typed::<Rfc3339>(Node::object(Form::Typed, [("from", Node::string()), ("to", Node::string())]))
                .describe("The custom type is on the object."),
        ),
    ];
    let schema = Schema::new(flat.into_iter().chain(nestings(Form::Block)).chain(shared()));
    let about = "Custom types on primitives, collections, objects and blocks. A modifier runs on each.";
    catalog.add(Kind::Resource, "corner_custom", schema.describe(about), Normalising);

    let schema = Schema::new(nestings(Form::Nested).into_iter().chain(shared()));
    let about = "The blocks of `corner_custom`, as nested attributes.";
    catalog.add(Kind::Resource, "corner_custom_nested", schema.describe(about), Normalising);

    let schema = Schema::new([("address", Node::string().required().custom(Ip::TYPE)), remote()]);
    catalog.add(Kind::Data, "corner_custom", schema.describe("Reads back an address, respelt."), Normalising);
}

fn nestings(form: Form) -> [(&'static str, Node); 4] {
    let named = || Node::object(form, [("name", Node::string())]);
    let route = Node::object(
        form,
        [
            ("via", typed::<Ip>(Node::string().required())),
            ("zone", typed::<Caseless>(Node::string().default("Main"))),
            ("metric", Node::number().default(100)),
            ("id", Node::id()),
        ],
    );
    [
        (
            "owner",
            typed::<Caseless>(named().modify(Modifier::RequiresReplace)).describe("A change replaces the resource."),
        ),
        ("rule", typed::<Caseless>(named()).list().describe("The custom type is on each nested object.")),
        ("label", typed::<Caseless>(named().map_of()).describe("The custom type is on the whole.")),
        ("route", route.set().describe("A set with defaults and a computed member.")),
    ]
}

fn shared() -> [(&'static str, Node); 3] {
    let about = "The path of a node, such as `rule[0]`, whose modifier hands back the base type. That is the fault of hashicorp/terraform-plugin-framework#754.";
    [("id", Node::id()), ("lose_type", Node::string().describe(about)), remote()]
}

fn remote() -> (&'static str, Node) {
    ("remote", Node::dynamic().computed().describe("The other attributes as the remote system spelt them."))
}

/// Gives a node the custom type, and a last modifier that passes its value through that type.
fn typed<T: Custom>(node: Node) -> Node {
    let pass = |planned: Of<T>, context: &Context<'_>| match context.resource.str_attr("lose_type") {
        Some(path) if path.parse().ok().as_ref() == Some(context.path) => Change::LoseType,
        _ => Change::Set(planned),
    };
    Attribute::<T>::new(node).modify(pass).into()
}

fn is_earlier(context: &Context<'_>) -> bool {
    let instant = |value: &Value| value.as_str()?.parse::<jiff::Timestamp>().ok();
    match (context.prior.and_then(instant), instant(context.planned)) {
        (Some(before), Some(after)) => after < before,
        (before, _) => before.is_some() && context.planned.is_unknown(),
    }
}

fn fall_back(context: &Context<'_>) -> Change {
    match context.resource.attr("fallback_policy") {
        Some(fallback) if context.config.is_null() => Change::Set(fallback.clone()),
        _ => Change::Keep,
    }
}

struct Normalising;

impl Behaviour for Normalising {
    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        normalise_and_show(request, response);
        if request.planned.attr("created").is_some_and(Value::is_unknown) {
            response.set("created", CREATED);
        }
        Ok(())
    }

    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        if request.prior.is_null() {
            normalise_and_show(request, response);
        } else {
            response.value = request.schema.root().normalise(&response.value);
        }
        Ok(())
    }
}

fn normalise_and_show(request: &Request, response: &mut Response) {
    response.value = request.schema.root().normalise(&response.value);
    if request.planned.attr("remote").is_none_or(Value::is_unknown) {
        let mut shown = response.value.entries().cloned().unwrap_or_default();
        shown.retain(|name, _| !["remote", "created"].contains(&name.as_str()));
        response.set("remote", Value::Object(shown));
    }
}
