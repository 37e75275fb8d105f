//! The root module of the configuration that works, and the part of it that one block needs.

use std::collections::BTreeSet;

use tfcorner_hcl::syntax;
use tfcorner_model::config::Config;
use tfcorner_model::engine::Product;
use tfcorner_model::role;

use super::item::Item;
use super::json_syntax::{self, Schemas};
use crate::exit::Fatal;

/// The kinds of block that a case can need. An `import` block is not one: its object is the user's own, and a case
/// would change it.
const KEPT: [&str; 8] = ["terraform", "provider", "variable", "locals", "module", "resource", "data", "ephemeral"];

pub struct RootModule {
    /// Each local has a block to itself, and overrides have been merged.
    pub blocks: Vec<Item>,
}

/// How expressions refer to a top-level block.
pub fn address(block: &Item) -> String {
    let labels = block.labels().join(".");
    match block.key.as_str() {
        "resource" => labels,
        "variable" => format!("var.{labels}"),
        "locals" => format!("local.{}", block.items.first().map_or("", Item::name)),
        "provider" => format!("provider.{labels}.{}", block.get("alias").map(Item::spelt).unwrap_or_default()),
        kind => format!("{kind}.{labels}"),
    }
}

impl RootModule {
    pub fn read(config: &Config, product: Product, schemas: Schemas) -> Result<Self, Fatal> {
        let mut blocks = Vec::<Item>::new();
        for path in role::loaded(&Vec::from_iter(config.tree.directly_in(&config.root)), product) {
            let text = config.tree.files[path].text().unwrap_or_default().replace("\r\n", "\n");
            let native = || {
                let syntax = syntax::parse_file(path, &text)?;
                Some(syntax.root.blocks.iter().map(|block| Item::read(&syntax, block)).collect())
            };
            let read = if path.ends_with(".json") { json_syntax::read(&text, schemas) } else { native() };
            let read = read.ok_or_else(|| Fatal::usage(format!("cannot parse `{path}`, so no case can be derived")))?;
            let stem = path.rsplit('/').next().and_then(|name| name.split(".t").next()).unwrap_or_default();
            let is_override = stem == "override" || stem.ends_with("_override");
            for block in read.into_iter().filter(|block| KEPT.contains(&block.key.as_str())).flat_map(split) {
                match blocks.iter_mut().find(|earlier| is_override && address(earlier) == address(&block)) {
                    Some(earlier) => *earlier = overridden(earlier, &block),
                    None => blocks.push(block),
                }
            }
        }
        Ok(Self { blocks })
    }

    /// The blocks that `block` refers to, at any remove, with the settings of the engine and the providers.
    pub fn needed_by(&self, block: &Item) -> Vec<Item> {
        let is_setting = |block: &&Item| ["terraform", "provider"].contains(&block.key.as_str());
        let mut pending: Vec<_> = self.blocks.iter().filter(is_setting).chain([block]).collect();
        let mut needed: BTreeSet<_> = pending.iter().map(|block| address(block)).collect();
        while let Some(next) = pending.pop() {
            let names = references(next);
            let named = self.blocks.iter().filter(|other| names.contains(&address(other)));
            pending.extend(named.filter(|other| needed.insert(address(other))));
        }
        needed.remove(&address(block));
        self.blocks.iter().filter(|other| needed.contains(&address(other))).cloned().collect()
    }
}

/// The first two and the first three names of each reference in a block.
fn references(block: &Item) -> BTreeSet<String> {
    let references = syntax::parse_file("main.tf", &block.spelt()).map(|syntax| syntax.references).unwrap_or_default();
    let starts = |reference: &syntax::Reference| {
        [2, 3].map(|count| Vec::from_iter(reference.names.iter().take(count).map(|(name, _)| &**name)).join("."))
    };
    references.iter().flat_map(starts).collect()
}

fn split(block: Item) -> Vec<Item> {
    match block.key.as_str() {
        "locals" => block.items.into_iter().map(|local| Item::block("locals", &[], [local])).collect(),
        _ => vec![block],
    }
}

fn overridden(earlier: &Item, later: &Item) -> Item {
    later.items.iter().fold(earlier.clone(), |merged, item| match earlier.get(item.name()) {
        Some(own) if ["lifecycle", "required_providers"].contains(&item.name()) => {
            merged.with(&[], item.name(), [overridden(own, item)])
        }
        _ => merged.with(&[], item.name(), later.items.iter().filter(|it| it.name() == item.name()).cloned()),
    })
}
