//! Reads a `.tf.json` file as the native blocks that mean the same. Only a schema tells its blocks from its attributes.

use serde_json::Value as Json;
use tfcorner_hcl::write::quoted;
use tfcorner_provider::declared::{Member, Nesting};

use super::item::Item;

/// The engine's own blocks, each with the block that it stands in and its number of labels. `*` is any block.
const OWN_BLOCKS: [(&str, &str, usize); 18] = [
    ("", "terraform", 0),
    ("", "locals", 0),
    ("", "variable", 1),
    ("", "provider", 1),
    ("", "module", 1),
    ("", "resource", 2),
    ("", "data", 2),
    ("", "ephemeral", 2),
    ("terraform", "required_providers", 0),
    ("terraform", "provider_meta", 1),
    ("variable", "validation", 0),
    ("lifecycle", "precondition", 0),
    ("lifecycle", "postcondition", 0),
    ("dynamic", "content", 0),
    ("*", "lifecycle", 0),
    ("*", "dynamic", 1),
    ("*", "provisioner", 1),
    ("*", "connection", 0),
];

/// Finds the schema of a top-level block by its type and first label.
pub type Schemas<'a> = &'a dyn Fn(&str, &str) -> Option<Member>;

/// The blocks of the file that a case can need.
pub fn read(text: &str, schemas: Schemas) -> Option<Vec<Item>> {
    let file: Json = serde_json::from_str(text).ok()?;
    Some(body("", &file, None, schemas).into_iter().filter(Item::is_block).collect())
}

/// Wherever an object may stand, so may an array of them.
fn entries(json: &Json) -> Vec<(&String, &Json)> {
    match json {
        Json::Array(all) => all.iter().flat_map(entries).collect(),
        _ => json.as_object().into_iter().flatten().filter(|(key, _)| *key != "//").collect(),
    }
}

/// Each body under `json`, with the labels that lead to it.
fn labelled(json: &Json, count: usize) -> Vec<(Vec<&str>, &Json)> {
    match json {
        Json::Null => Vec::new(),
        Json::Array(all) => all.iter().flat_map(|one| labelled(one, count)).collect(),
        _ if count == 0 => vec![(Vec::new(), json)],
        _ => (entries(json).into_iter())
            .flat_map(|(label, inner)| labelled(inner, count - 1).into_iter().map(move |found| (label, found)))
            .map(|(label, (rest, body))| ([vec![label.as_str()], rest].concat(), body))
            .collect(),
    }
}

fn body(parent: &str, json: &Json, schema: Option<&Member>, schemas: Schemas) -> Vec<Item> {
    let mut items = Vec::new();
    for (key, value) in entries(json) {
        let member = |name: &str| schema.and_then(|schema| schema.members.get(name)).cloned();
        let is_in = |of: &str| of == parent || (of == "*" && schema.is_some() && member(key).is_none());
        let own = OWN_BLOCKS.iter().find(|(of, name, _)| name == key && is_in(of)).map(|(.., count)| *count);
        let nested = member(key).filter(|it| it.is_block).map(|it| usize::from(it.nesting == Nesting::Map));
        let Some(count) = own.or(nested) else {
            items.push(attribute(parent, key, value).named(key));
            continue;
        };
        for (labels, inner) in labelled(value, count) {
            let first = labels.first().copied().unwrap_or_default();
            let schema = match (parent, key.as_str()) {
                ("", kind) => schemas(kind, first),
                (_, "dynamic") => member(first),
                ("dynamic", "content") => schema.cloned(),
                (_, name) => member(name),
            };
            items.push(Item::block(key, &labels, body(key, inner, schema.as_ref(), schemas)));
        }
    }
    items
}

fn attribute(parent: &str, key: &str, value: &Json) -> Item {
    match (parent, key) {
        ("variable", "type")
        | ("dynamic", "iterator")
        | ("lifecycle", "ignore_changes" | "replace_triggered_by")
        | ("resource" | "data" | "ephemeral", "provider" | "depends_on")
        | ("module", "providers" | "depends_on") => expression(value, &str::to_owned),
        ("variable" | "terraform" | "required_providers", _) => expression(value, &quoted),
        _ => expression(value, &template),
    }
}

fn expression(json: &Json, spell: &dyn Fn(&str) -> String) -> Item {
    match json {
        Json::String(text) => Item::text(spell(text)),
        Json::Array(all) => Item::tuple(all.iter().map(|one| expression(one, spell))),
        Json::Object(all) => Item::object(all.iter().map(|(key, one)| expression(one, spell).named(&spell(key)))),
        Json::Null | Json::Bool(_) | Json::Number(_) => Item::text(json.to_string()),
    }
}

/// A JSON string is a template without quotes, so only what lies outside its interpolations needs escapes.
fn template(text: &str) -> String {
    let (mut spelt, mut depth) = (String::new(), 0_usize);
    for (at, character) in text.char_indices() {
        let before = &text[..at];
        let opens = before.ends_with(['$', '%']) && !before.ends_with("$$") && !before.ends_with("%%");
        match character {
            '{' if depth > 0 || opens => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' if depth == 0 => spelt.extend(character.escape_default()),
            _ => spelt.push(character),
        }
    }
    format!("\"{spelt}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_tells_blocks_from_attributes() {
        let rule = Member::block(Nesting::List, Default::default());
        let schema = Member::block(Nesting::Single, [("rule".to_owned(), rule)].into());
        let file =
            r#"{"resource": {"a": {"b": {"depends_on": ["x.y"], "map": {"k": "\"${f(\"1\")}\n"}, "rule": [{}, {}]}}}}"#;
        let expected = "resource \"a\" \"b\" {\n  depends_on = [x.y]\n  map        = { \"k\" = \"\\\"${f(\"1\")}\\n\" }\n\n  \
                        rule {}\n\n  rule {}\n}\n";
        assert_eq!(read(file, &|_, _| Some(schema.clone())).unwrap()[0].spelt(), expected);
    }
}
