//! Writes the reference pages of `docs/provider/` from the schemas, and checks that they are current.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use crate::schema::{Collection, Form, Node, Presence, Shape};
use crate::{Catalog, Function, Kind, Parameter, Schema};

const KINDS: [(Kind, &str, &str); 5] = [
    (Kind::Resource, "resources.md", "Resources"),
    (Kind::Data, "data-sources.md", "Data sources"),
    (Kind::Ephemeral, "ephemeral-resources.md", "Ephemeral resources"),
    (Kind::List, "list-resources.md", "List resources"),
    (Kind::Action, "actions.md", "Actions"),
];

fn pages(catalog: &Catalog) -> Vec<(&'static str, String)> {
    let mut pages = vec![("configuration.md", format!("# The provider block\n{}", section(&catalog.provider.schema)))];
    for (wanted, file, title) in KINDS {
        let mut page = format!("# {title}\n");
        for ((kind, name), definition) in catalog.types.iter().filter(|((kind, _), _)| *kind == wanted) {
            write!(page, "\n## {name}\n{}", section(&definition.schema)).unwrap();
            if catalog.protocol5_obstacle(*kind, name).is_some() {
                page.push_str("\nOnly protocol 6 has this type.\n");
            }
        }
        pages.push((file, page));
    }
    let rows: String = catalog.functions.iter().map(|(name, function)| function_row(name, function)).collect();
    let about = "Call them as `provider::corner::NAME(...)`, with `corner` in `required_providers`.";
    pages.push((
        "functions.md",
        format!("# Functions\n\n{about}\n\n| Function | Returns | Notes |\n| --- | --- | --- |\n{rows}"),
    ));
    pages
}

fn section(schema: &Schema) -> String {
    let root = schema.root();
    let mut text = format!("\n{}\n", root.description);
    if let Some(message) = &root.deprecated {
        writeln!(text, "\nDeprecated: {message}").unwrap();
    }
    text.push_str("\n| Name | Type | Rules | Notes |\n| --- | --- | --- | --- |\n");
    rows(root, "", &mut text);
    if let Some(identity) = &schema.identity {
        writeln!(
            text,
            "\nSchema version {}. Identity, version {}: `{}`.",
            schema.version,
            identity.version,
            identity.ty()
        )
        .unwrap();
    }
    text
}

fn rows(node: &Node, prefix: &str, text: &mut String) {
    for (name, member) in node.attributes().into_iter().flatten() {
        let cells = [format!("`{prefix}{name}`"), kind(member), rules(member), member.description.clone()];
        writeln!(text, "| {} |", cells.join(" | ")).unwrap();
        if member.form() != Form::Typed {
            rows(member, &format!("{prefix}{name}."), text);
        }
    }
}

fn kind(node: &Node) -> String {
    let noun = match node.form() {
        Form::Typed => return format!("`{}`", node.ty()),
        Form::Group => return "block, never null".into(),
        Form::Nested => "nested object",
        Form::Block => "block",
    };
    match node.shape() {
        Shape::Collection(Collection::List, _) => format!("list of {noun}s"),
        Shape::Collection(Collection::Set, _) => format!("set of {noun}s"),
        Shape::Collection(Collection::Map, _) => format!("map of {noun}s"),
        _ => noun.into(),
    }
}

fn rules(node: &Node) -> String {
    let presence = match node.presence {
        Presence::Required => "required",
        Presence::Optional => "optional",
        Presence::Computed => "computed",
        Presence::OptionalComputed => "optional, computed",
    };
    let element = match node.shape() {
        Shape::Collection(_, element) => element.custom,
        _ => None,
    };
    let rules = [
        Some(presence.to_owned()),
        node.sensitive.then(|| "sensitive".into()),
        node.write_only.then(|| "write-only".into()),
        node.deprecated.as_ref().map(|_| "deprecated".into()),
        (node.max_items > 0).then(|| format!("at most {}", node.max_items)),
        node.custom.or(element).map(|custom| format!("`{}`", custom.name)),
        node.default.as_ref().map(|default| format!("default `{default}`")),
    ];
    rules.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn function_row(name: &str, function: &Function) -> String {
    let shown = |parameter: &Parameter| format!("{} {}", parameter.name, parameter.ty);
    let variadic = function.variadic.iter().map(|parameter| shown(parameter) + "...");
    let parameters: Vec<_> = function.parameters.iter().map(shown).chain(variadic).collect();
    format!("| `{name}({})` | `{}` | {} |\n", parameters.join(", "), function.returns, function.description)
}

#[test]
fn the_reference_pages_are_current() {
    const HOW: &str = "BLESS=1 cargo test --workspace --lib reference_pages";
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/provider");
    for (file, page) in pages(&Catalog::corner()) {
        let page = format!("<!-- Generated from the schemas by `{HOW}`. -->\n\n{page}");
        if env::var_os("BLESS").is_some() {
            fs::write(directory.join(file), &page).unwrap();
        }
        let written = fs::read_to_string(directory.join(file)).unwrap_or_default();
        assert!(written == page, "docs/provider/{file} is out of date; run `{HOW}`");
    }
}
