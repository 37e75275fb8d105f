//! What every case takes from the user's scenario: one step's configuration, its variables and its providers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfcorner_hcl::scenario::Draft;
use tfcorner_hcl::syntax::{self, Expr, SyntaxTree};
use tfcorner_hcl::write::quoted;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::providers::Origin;
use tfcorner_model::scenario::{Import, Mode, Place, Scenario, Step, StepKind};
use tfcorner_model::source::Source;
use tfcorner_model::tree;

use super::item::{Form, Item};
use crate::exit::Fatal;
use crate::suite::{Overrides, admit};

pub struct Base {
    pub scenario: Scenario,
    /// The first that plans or applies.
    pub step: Step,
    /// The user's, with each build that the scenario names as a provider under test.
    pub overrides: Overrides,
    /// The blocks of `scenario.hcl`, with the values of its row filled in.
    blocks: Vec<Item>,
}

impl Base {
    pub fn of(scenario: Scenario, mut overrides: Overrides) -> Result<Self, Fatal> {
        let is_normal = |step: &&Step| step.kind.plan_options().is_some_and(|options| options.mode == Mode::Normal);
        let shown = &scenario.place.shown;
        let Some(step) = scenario.steps.iter().find(is_normal).cloned() else {
            return Err(Fatal::usage(format!("`{shown}` has no `plan` or `apply` step to derive cases from")));
        };
        if step.config.is_stack {
            return Err(Fatal::usage(format!("`{shown}` is a stack; probe the module of one of its components")));
        }
        for (address, declared) in &step.providers.0 {
            if let Some(origin @ Origin::Binary(_)) = declared.real.as_ref().map(|real| &real.origin) {
                overrides.providers.insert(address.clone(), origin.clone());
            }
        }
        let syntax = scenario.source.as_ref().and_then(|source| with_row(source, scenario.row.as_deref()));
        let blocks = syntax.map(|syntax| Item::read(&syntax, &syntax.root).items).unwrap_or_default();
        Ok(Self { scenario, step, overrides, blocks })
    }

    pub fn has_real_provider(&self) -> bool {
        self.step.providers.0.values().any(|declared| declared.real.is_some())
    }

    pub fn has_faults(&self) -> bool {
        let mut declared = self.scenario.providers.0.values().chain(self.step.providers.0.values());
        declared.any(|it| !it.faults.is_empty() || !it.handshakes.is_empty())
    }

    /// Reads a derived scenario as if it lay where the user's does.
    pub fn read(&self, draft: Draft) -> Result<Scenario, Problems> {
        let own = &self.scenario.place;
        let place =
            Place { name: draft.place.name.clone(), dir: own.dir.clone(), shown: own.shown.clone(), bundled: false };
        let mut rows = self.overrides.scenarios(Draft { place: Arc::new(place), ..draft })?;
        let scenario = rows.pop().ok_or_else(|| Problem::new("the scenario has no steps"))?;
        admit(&scenario).map(|()| scenario)
    }

    /// The `allow`, `variables` and `provider` items of a scenario whose root declares these variables.
    pub fn settings(&self, declared: &BTreeSet<&str>) -> Vec<Item> {
        let named: Vec<_> = self.blocks.iter().filter(|block| block.key == "provider").cloned().collect();
        let has_block = |address| named.iter().any(|block| block.labels()[0].parse().ok().as_ref() == Some(address));
        let here = std::env::current_dir().unwrap_or_default();
        let unnamed = self.overrides.providers.iter().filter_map(|(address, origin)| {
            let (Origin::Binary(binary), false) = (origin, has_block(address)) else { return None };
            let binary =
                if binary.starts_with(&here) { relative(&self.scenario.place.dir, binary) } else { binary.clone() };
            Some(Item::block("provider", &[&address.to_string()], [path_item("binary", &binary)]))
        });
        let allow = self.scenario.allow.iter().map(|permission| Item::text(quoted(&permission.to_string())));
        let given = self.step.variables.iter().filter(|(name, _)| declared.contains(name.as_str()));
        let variables = given.map(|(name, value)| Item::text(value.to_string()).named(name));
        let keys = [Item::tuple(allow).named("allow"), Item::object(variables).named("variables")];
        keys.into_iter().filter(|key| !key.items.is_empty()).chain(unnamed).chain(named.iter().cloned()).collect()
    }

    /// The `provider` blocks and the `timeout` of its step.
    pub fn step_settings(&self) -> Vec<Item> {
        let items = self.block_of(&self.step).into_iter().flat_map(|block| &block.items);
        items.filter(|item| ["provider", "timeout"].contains(&item.key.as_str())).cloned().collect()
    }

    /// The `id` of the first `import` step for an instance of this block, as it is written.
    pub fn import_id(&self, address: &str) -> Option<Item> {
        let is_for_it = |step: &&Step| match &step.kind {
            StepKind::Import(Import { address: Some(own), .. }) => own.split('[').next() == Some(address),
            _ => false,
        };
        self.scenario.steps.iter().filter(is_for_it).find_map(|step| self.block_of(step)?.get("id")).cloned()
    }

    fn block_of(&self, step: &Step) -> Option<&Item> {
        self.blocks.iter().find(|block| block.key == step.kind.name() && block.labels() == [step.name.as_str()])
    }

    /// The item with the paths of its providers made to lead from `dir`. A schema file in the scenario goes along with it.
    pub fn moved(&self, item: &Item, dir: &Path) -> Item {
        let own = &self.scenario.place.dir;
        match (item.key.as_str(), item.parsed()) {
            ("binary", Some(Expr::String(path))) if Path::new(&path).is_relative() => {
                path_item("binary", &relative(dir, &own.join(path)))
            }
            ("stand_in", Some(Expr::String(path))) if tree::resolve("", &path).is_none() => {
                path_item("stand_in", &own.join(path))
            }
            _ if matches!(item.form, Form::Block(_)) => {
                Item { items: item.items.iter().map(|inner| self.moved(inner, dir)).collect(), ..item.clone() }
            }
            _ => item.clone(),
        }
    }
}

fn path_item(key: &str, path: &Path) -> Item {
    Item::text(quoted(&path.to_string_lossy())).named(key)
}

/// `from` is absolute and has no links. The file's own name is kept, since it may be a link that a build moves.
fn relative(from: &Path, file: &Path) -> PathBuf {
    let dir = file.parent().and_then(|dir| dir.canonicalize().ok()).unwrap_or_default();
    let way = tree::relative(&from.to_string_lossy(), &dir.to_string_lossy());
    Path::new(&way).join(file.file_name().unwrap_or_default())
}

/// `scenario.hcl` with each `row.KEY` replaced by what the row gives.
fn with_row(source: &Arc<Source>, row: Option<&str>) -> Option<SyntaxTree> {
    let syntax = syntax::parse(source).ok()?;
    let Some(row) = syntax.root.children("row").find(|block| Some(block.label(0)) == row) else { return Some(syntax) };
    let mut edits = Vec::new();
    for reference in &syntax.references {
        if let [(first, _), (key, end), ..] = &reference.names[..]
            && first == "row"
        {
            edits.extend(row.attributes.get(key).map(|value| (reference.range.start..*end, value.at.text())));
        }
    }
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = source.text.clone();
    for (range, value) in edits {
        text.replace_range(range, value);
    }
    syntax::parse_file(&source.name, &text)
}
