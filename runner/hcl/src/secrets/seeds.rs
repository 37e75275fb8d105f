//! The expressions that are secret by their own declaration, name or schema.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_provider::Kind;
use tfcorner_provider::declared::{Member, Nesting};

use super::definitions::site;
use super::file::{File, Site};
use super::found::Evidence;
use super::names::{credentials_in, is_credential};
use crate::syntax::{Block, Form, SyntaxTree};

/// One step into a value: an attribute, a key or an index. `None` stands for any.
pub(super) type Key = Option<String>;

/// Something whose value, or the part of it at `path`, is secret.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Seed {
    pub subject: Subject,
    pub path: Vec<Key>,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Expression(Site),
    Variable { dir: String, name: String },
}

/// The schemas that the scenario declares or has a stand-in for, by type. `None` is a `provider` block.
pub(super) type Schemas<'a> = BTreeMap<Option<(Kind, &'a str)>, Vec<&'a Member>>;

pub(super) fn schemas(rows: &[Scenario]) -> Schemas<'_> {
    let (mut schemas, mut seen) = (Schemas::new(), BTreeSet::new());
    let providers = rows.iter().flat_map(|row| &row.steps).flat_map(|step| step.providers.0.values());
    for declaration in providers.map(|it| &it.declaration).filter(|it| seen.insert(Arc::as_ptr(it))) {
        let types = declaration.types.iter().flat_map(|(kind, types)| types.iter().map(move |it| (*kind, it)));
        let types = types.map(|(kind, (name, declared))| (Some((kind, name.as_str())), &declared.root));
        for (key, root) in types.chain(declaration.config.iter().map(|config| (None, config))) {
            if has_secret(root) {
                schemas.entry(key).or_default().push(root);
            }
        }
    }
    schemas
}

fn has_secret(member: &Member) -> bool {
    member.sensitive || member.write_only || member.members.values().any(has_secret)
}

/// The seeds of the file at `index`.
pub(super) fn of_file(index: usize, file: &File, schemas: &Schemas) -> Vec<Seed> {
    let Some(syntax) = file.syntax() else { return Vec::new() };
    let mut seeds = Seeds { file: index, all: Vec::new() };
    seeds.sensitive_calls(syntax);
    if credentials_in(&file.source.text).next().is_some() {
        seeds.credential_names(syntax);
    }
    if file.path == FILE_NAME {
        return seeds.all;
    }
    let in_checks = syntax.root.children("check").flat_map(|check| &check.blocks);
    for block in syntax.root.blocks.iter().chain(in_checks) {
        seeds.block(file.dir(), block, schemas);
    }
    seeds.all
}

struct Seeds {
    file: usize,
    all: Vec<Seed>,
}

impl Seeds {
    fn add(&mut self, site: Site, path: Vec<Key>, evidence: Evidence) {
        self.all.push(Seed { subject: Subject::Expression(site), path, evidence });
    }

    fn sensitive_calls(&mut self, syntax: &SyntaxTree) {
        for call in syntax.calls.iter().filter(|call| call.name == "sensitive") {
            self.add(Site { file: self.file, range: call.range.clone() }, Vec::new(), Evidence::Declared);
            // Only the whole attribute tells what the names of a `for` around the call stand for.
            let around = syntax.at(call.range.start).into_iter().flat_map(|part| syntax.trail(part));
            for attribute in around.filter(|part| part.form == Form::Attribute) {
                self.add(Site { file: self.file, range: attribute.value.clone() }, Vec::new(), Evidence::None);
            }
        }
    }

    fn credential_names(&mut self, syntax: &SyntaxTree) {
        let text = &syntax.source.text;
        // As in `{ name = "DB_PASSWORD", value = "..." }`.
        let names = syntax.parts.iter().filter(|part| part.name.eq_ignore_ascii_case("name") || part.name == "key");
        let names = names
            .filter(|part| text.get(part.value.clone()).is_some_and(|it| it.starts_with('"') && is_credential(it)));
        let named: BTreeSet<_> = names.filter_map(|part| part.parent).collect();
        let is_json = syntax.source.name.ends_with(".json");
        for part in syntax.parts.iter().filter(|part| part.form != Form::Block) {
            let is_named = part.name.eq_ignore_ascii_case("value") && part.parent.is_some_and(|it| named.contains(&it));
            // In JSON a block's labels are keys too, and its body is not their value.
            let may_be_label =
                is_json && !syntax.root.blocks.is_empty() && text[part.value.clone()].starts_with(['{', '[']) && {
                    let top = syntax.at(part.range.start).and_then(|at| syntax.trail(at).last());
                    part.depth <= 2 && top.is_some_and(|top| top.name != "locals")
                };
            if is_named || (is_credential(&part.name) && !may_be_label) {
                self.add(Site { file: self.file, range: part.value.clone() }, Vec::new(), Evidence::Likely);
            }
        }
    }

    fn block(&mut self, dir: &str, block: &Block, schemas: &Schemas) {
        let (kind, name) = (block.kind.as_str(), block.label(0));
        if let "variable" | "output" = kind {
            let evidence = match block.is_secret() {
                true => Evidence::Declared,
                false if is_credential(name) => Evidence::Likely,
                false => return,
            };
            if kind == "variable" {
                let subject = Subject::Variable { dir: dir.to_owned(), name: name.to_owned() };
                self.all.push(Seed { subject, path: Vec::new(), evidence });
            } else if let Some(value) = block.attributes.get("value") {
                // An output must be sensitive as a whole if any piece of it is, so only a constant is surely secret.
                let evidence = if value.value.is_wholly_known() { evidence } else { evidence.weaker() };
                self.add(site(self.file, value), Vec::new(), evidence);
            }
        } else if kind == "provider" || Kind::of_block(kind).is_some() {
            let key = Kind::of_block(kind).map(|kind| (kind, name));
            for root in schemas.get(&key).into_iter().flatten() {
                self.body(block, root);
            }
        }
    }

    fn body(&mut self, block: &Block, schema: &Member) {
        for (name, attribute) in &block.attributes {
            if let Some(member) = schema.members.get(name) {
                self.attribute(&site(self.file, attribute), member, Vec::new());
            }
        }
        for inner in &block.blocks {
            let name = if inner.kind == "dynamic" { inner.label(0) } else { &inner.kind };
            match schema.members.get(name) {
                Some(member) => self.body(inner, member),
                // These only wrap the body: one of a dynamic block, the other of an action or a list.
                None if ["content", "config"].contains(&name) => self.body(inner, schema),
                None => {}
            }
        }
    }

    fn attribute(&mut self, site: &Site, member: &Member, mut path: Vec<Key>) {
        if member.sensitive || member.write_only {
            return self.add(site.clone(), path, Evidence::Declared);
        }
        if member.nesting == Nesting::Map {
            path.push(None);
        }
        for (name, inner) in member.members.iter().filter(|(_, inner)| has_secret(inner)) {
            self.attribute(site, inner, [&path[..], &[Some(name.clone())]].concat());
        }
    }
}
