//! A changed block with the steps to take it through, and the scenario that they make.

use std::collections::BTreeSet;
use std::sync::Arc;

use tfcorner_hcl::scenario::Draft;
use tfcorner_hcl::write::quoted;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::source::Source;
use tfcorner_model::tree::{self, File, Tree};

use super::base::Base;
use super::item::Item;
use super::root_module::address;
use super::target::Target;

/// The resource whose output, 0, is not known until the last step applies.
const UNKNOWN: &str = "probe_unknown";
/// The variable that holds the name of the step.
const STEP: &str = "probe_step";
/// The configuration that lacks the block, so that it can be generated.
const WITHOUT_BLOCK: &str = "without-block";
/// What a write-only attribute is given, to be looked for in the state.
pub const WRITE_ONLY_MARK: &str = "Probe0WriteOnly0Value";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Steps {
    Plan,
    Create,
    /// Two applies, between which [`by_step`] changes.
    Update,
    /// Creates it and a copy, and deletes the copy as [`Self::Deleted`] does.
    Twin,
    Import {
        by_identity: bool,
    },
    Generate,
    /// Creates it, destroys it, puts the state back, and plans.
    Deleted,
    WriteOnly,
    Replace,
    Destroy,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub block: Item,
    pub steps: Steps,
}

/// The number 0, unknown in the plan of the last step.
pub fn unknown_zero() -> String {
    format!("terraform_data.{UNKNOWN}.output")
}

/// An unknown that turns out to be `value`. The value stays in its block, so it may use `each`, and keeps its marks.
pub fn unknown(value: &Item) -> Item {
    Item::text(format!("[{}][{}]", value.spelt(), unknown_zero()))
}

/// One value in each step of an update. Unlike a conditional, this converts neither to the other's type.
pub fn by_step(before: &Item, after: &Item) -> Item {
    Item::text(format!("{{ before = {}, after = {} }}[var.{STEP}]", before.spelt(), after.spelt()))
}

/// A derived scenario that can still be edited.
#[derive(Clone)]
pub struct CaseFiles {
    /// The items of `scenario.hcl`, its last step last.
    pub items: Vec<Item>,
    pub tree: Tree,
}

impl Variant {
    pub fn files(&self, base: &Base, target: &Target) -> CaseFiles {
        let twin = if self.steps == Steps::Twin { vec![twin(&self.block)] } else { Vec::new() };
        self.files_with(base, target, &twin)
    }

    /// The same with more blocks beside its own.
    pub fn files_with(&self, base: &Base, target: &Target, more: &[Item]) -> CaseFiles {
        let own = [std::slice::from_ref(&self.block), more].concat();
        let mut blocks = target.support.clone();
        let without_block = spelt(&blocks);
        let text = spelt(&own);
        let (has_unknown, has_steps) = (text.contains(&unknown_zero()), self.steps == Steps::Update);
        // The scenario of a finding, if that is probed in its turn, has these already.
        if has_steps {
            blocks.retain(|block| address(block) != format!("var.{STEP}"));
            blocks.push(Item::block("variable", &[STEP], []));
        }
        if has_unknown {
            blocks.retain(|block| address(block) != format!("terraform_data.{UNKNOWN}"));
            let replaced = has_steps.then(|| Item::text(format!("var.{STEP}")).named("triggers_replace"));
            let items = [Item::text("0").named("input")].into_iter().chain(replaced);
            blocks.push(Item::block("resource", &["terraform_data", UNKNOWN], items));
        }
        blocks.extend(own);

        let root = &base.step.config.root;
        let mut tree = with_root(&base.step.config.tree, root, spelt(&blocks));
        if self.steps == Steps::Generate {
            let files = with_root(&base.step.config.tree, root, without_block + "\n").files.into_iter();
            tree.files.extend(files.map(|(path, file)| (tree::join(WITHOUT_BLOCK, &path), file)));
        }
        let variables = target.support.iter().filter(|block| block.key == "variable");
        let variables: BTreeSet<_> = variables.map(|block| block.labels()[0].as_str()).collect();
        if variables.is_empty() {
            tree.files.retain(|path, _| Role::of(path) != Some(Role::Variables));
            tree.links.retain(|path, _| Role::of(path) != Some(Role::Variables));
        }
        let mut items = base.settings(&variables);
        if has_unknown {
            items.insert(0, string("requires", "terraform >= 1.4 || tofu"));
        }
        let mut steps = self.steps(base, target);
        if !root.is_empty() {
            steps[0].items.insert(0, string("config", root));
        }
        steps[0].items.extend(base.step_settings());
        CaseFiles { items: [items, steps].concat(), tree }
    }

    fn steps(&self, base: &Base, target: &Target) -> Vec<Item> {
        let step = |kind, name, items: &[Item]| Item::block(kind, &[name], items.to_vec());
        let flag = |key, value: bool| Item::text(value.to_string()).named(key);
        let addresses = |key, address: &str| Item::tuple([string("", address)]).named(key);
        let named = |name| Item::object([string(STEP, name)]).named("variables");
        let create = step("apply", "create", &[flag("settles", false)]);
        // An id of the user's may be built from what their own step showed.
        let import = |more: &[Item]| {
            let keys = [string("address", &target.instance), flag("verify", false), flag("settles", false)];
            let first = if target.import_id.is_some() { base.step.name.as_str() } else { "create" };
            vec![step("apply", first, &create.items), step("import", "import_it", &[&keys, more].concat())]
        };
        let id = Vec::from_iter(target.import_id.clone());
        let deleted = |block: &Item| {
            let args = ["state", "push", "-force", "terraform.tfstate.backup"].map(|word| string("", word));
            vec![
                create.clone(),
                step("destroy", "delete", &[addresses("target", &address(block))]),
                step("command", "restore_state", &[Item::tuple(args).named("args")]),
                step("plan", "refresh", &[]),
            ]
        };
        match self.steps {
            Steps::Plan => vec![step("plan", "create", &[])],
            Steps::Create => vec![step("apply", "create", &[])],
            Steps::Update => {
                vec![
                    step("apply", "before", &[named("before"), flag("settles", false)]),
                    step("apply", "after", &[named("after")]),
                ]
            }
            Steps::Twin => deleted(&twin(&self.block)),
            Steps::Import { by_identity: true } => import(&[flag("identity", true)]),
            Steps::Import { by_identity: false } => import(&id),
            Steps::Generate => {
                let dir = tree::join(WITHOUT_BLOCK, &base.step.config.root);
                import(&[id, vec![flag("generate", true), string("config", dir.trim_end_matches('/'))]].concat())
            }
            Steps::Deleted => deleted(&self.block),
            Steps::WriteOnly => {
                let state = Item::text(format!("not(containing({}))", quoted(WRITE_ONLY_MARK))).named("state");
                vec![step("apply", "create", &[Item::block("expect", &[], [Item::block("stored", &[], [state])])])]
            }
            Steps::Replace => vec![create.clone(), step("apply", "replace", &[addresses("replace", &target.instance)])],
            Steps::Destroy => vec![create.clone(), step("destroy", "destroy", &[])],
        }
    }
}

impl CaseFiles {
    pub fn text(&self) -> String {
        spelt(&self.items)
    }

    pub fn draft(&self, base: &Base) -> Draft {
        let source = Source::new(FILE_NAME, self.text());
        Draft { place: Arc::clone(&base.scenario.place), source: Some(source), tree: self.tree.clone() }
    }
}

pub fn string(key: &str, text: &str) -> Item {
    Item::text(quoted(text)).named(key)
}

pub fn twin(block: &Item) -> Item {
    renamed(block, "probe_twin")
}

pub fn renamed(block: &Item, name: &str) -> Item {
    Item::block(&block.key, &[&block.labels()[0], name], block.items.clone())
}

fn spelt(items: &[Item]) -> String {
    let each = |item: &Item| if item.is_block() { item.spelt() } else { format!("{} = {}\n", item.key, item.spelt()) };
    Vec::from_iter(items.iter().map(each)).join("\n")
}

/// The files with `text` in place of the root module.
fn with_root(tree: &Tree, root: &str, text: String) -> Tree {
    let is_kept = |path: &String| match Role::of(path) {
        Some(Role::Module | Role::TofuModule | Role::Query) => tree::parent(path) != root,
        Some(Role::Test) => false,
        Some(Role::Stack | Role::Variables) | None => true,
    };
    let mut tree = tree.clone();
    tree.files.retain(|path, _| is_kept(path));
    tree.links.retain(|path, _| is_kept(path));
    tree.files.insert(tree::join(root, "main.tf"), File::new(text));
    tree
}
