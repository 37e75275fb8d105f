//! Which things with an address the blocks of one directory declare.

use regex::regex;
use tfcorner_model::address::{Address, CallKind};
use tfcorner_model::config::{Declares, Repetition};
use tfcorner_model::role::Role;
use tfcorner_provider::Kind;

use crate::syntax::{Block, Constant};

/// Adds what a top-level block declares. `dir` is where its `source` leads, if that is known.
pub(super) fn add(declares: &mut Declares, block: &Block, role: Option<Role>, dir: Option<String>) {
    let name = block.label(0).to_owned();
    if let Some(kind) = CallKind::named(&block.kind) {
        // An override says only what it changes.
        let (known, known_dir) = declares.calls.entry((kind, name)).or_default();
        *known = repetition(block).unwrap_or(*known);
        if block.attributes.contains_key("source") {
            *known_dir = dir;
        }
    } else if let Some(kind) = Kind::of_block(&block.kind) {
        let known = declares.resources.entry((kind, name, block.label(1).to_owned())).or_default();
        *known = repetition(block).unwrap_or(*known);
    } else if block.kind == "check" {
        block.children("data").for_each(|data| add(declares, data, role, None));
    } else if block.kind == "output" && role == Some(Role::Stack) {
        declares.stack_outputs.insert(name);
    } else if block.kind == "output" {
        declares.outputs.insert(name);
    } else if block.kind == "import" {
        declares.imports.extend(block.attributes.get("to").and_then(address));
    }
}

fn repetition(block: &Block) -> Option<Repetition> {
    let keys = [("count", Repetition::Count), ("for_each", Repetition::ForEach)];
    keys.into_iter().find(|(key, _)| block.attributes.contains_key(*key)).map(|(_, repetition)| repetition)
}

/// The address that a `to` or `from` gives, in either syntax. Keys that are not constant are left out.
pub(super) fn address(written: &Constant) -> Option<Address> {
    let text = written.value.as_str().unwrap_or(written.at.text().trim_matches('"'));
    text.parse().or_else(|_| regex!(r"\[.*?\]+|\s").replace_all(text, "").parse()).ok()
}
