//! Reads the steps of one row, each of which takes something from those before it.

use std::sync::Arc;

use tfcorner_model::config::Config;
use tfcorner_model::engine::Spec;
use tfcorner_model::problem::Problems;
use tfcorner_model::scenario::{Branch, Place, StackOptions, Step, StepKind};
use tfcorner_model::tree::Tree;
use tfcorner_model::{suggest, tree};
use tfcorner_provider::{Protocol, RPCS, Rpc};

use super::checks::CheckReader;
use super::configs::{Configs, Revision};
use super::rows::Rows;
use super::variables::{self, Given};
use super::{inputs, kinds};
use crate::document::{Attribute, Block, Body};

const MAX_ATTEMPTS: u64 = 1000;
const MAX_ROUNDS: u64 = 100;

/// What the steps of a row have come to so far.
#[derive(Default)]
pub(super) struct Steps<'a> {
    pub row: Option<&'a str>,
    /// The variables at the top of the file.
    pub for_all: Given<'a>,
    pub read: Vec<Step>,
    /// The `provider` blocks of each step.
    pub providers: Vec<Vec<Block<'a>>>,
    /// The files after each step that gives any.
    pub revisions: Vec<Revision>,
    /// Why configurations could not be loaded.
    pub unloaded: Problems,
    root: String,
    last: Given<'a>,
}

impl<'a> Steps<'a> {
    pub fn new(row: Option<&'a str>, for_all: Given<'a>) -> Self {
        Self { row, for_all, ..Self::default() }
    }

    /// Reads the next step.
    pub fn add(
        &mut self,
        block: &Block<'a>,
        mut body: Body<'a>,
        place: &Place,
        rows: &mut Rows<'a>,
        configs: &mut Configs,
    ) {
        let name = block.label("NAME").map_or("", |(name, at)| {
            if self.read.iter().any(|step| step.name == name) {
                block.report(at.problem(format!("a second step named `{name}`")).help("give each step its own name"));
            }
            name
        });
        let kind = kinds::read(block.kind(), &mut body);
        let tree = Arc::clone(&configs.files(self.revision()).tree);
        if let Some(root) = body.attribute("config").and_then(|root| root_named(&root, &tree)) {
            self.root = root;
        }
        let mut files = inputs::files(&mut body, &tree, &self.root);
        if !files.is_empty() {
            let shown = tree::join(&place.shown, &Step::files_dir(self.read.len() + 1));
            match configs.revise(self.revision(), &files, &shown) {
                Ok(revision) => self.revisions.push(revision),
                Err(problems) => self.unloaded.0.extend(problems.0),
            }
        }
        let config = self.config(configs, self.revision(), &self.root.clone());
        // A backend has been taken out of them by now.
        for (path, file) in &mut files {
            *file = config.tree.files.get(path).cloned();
        }

        // A script launches no engine, and has none of the keys that are about one.
        let drives = !matches!(kind, StepKind::Script(_));
        let own = if drives { variables::given(&mut body, "variables") } else { None };
        let inherits =
            own.is_none() && matches!(kind, StepKind::Destroy(_) | StepKind::Import(_) | StepKind::Script(_));
        if !inherits {
            self.last = own.clone().unwrap_or_default();
        }
        let (rounds, at_apply) = match kind.applies() {
            true => (count(&mut body, "rounds", MAX_ROUNDS), variables::given(&mut body, "apply_variables")),
            false => (None, None),
        };
        let named = own.iter().chain(&at_apply).flatten().map(|(name, given)| (name.as_str(), given));
        variables::refuse_undeclared(named, &[&config]);
        refuse_undeclared_in_env(&kind, &mut body, &config);
        let given = variables::for_step(self.for_all.iter().chain(&self.last), &config);

        let rpcs: Vec<_> = RPCS.iter().map(|name| (*name, Rpc::named(name, Protocol::V6))).collect();
        let mut of_engine = |key| if drives { body.attribute(key) } else { None };
        let interrupt_during = of_engine("interrupt_during").and_then(|rpc| rpc.choice(&rpcs)).flatten();
        let engine = of_engine("engine").and_then(|engine| engine.parsed::<Spec>());
        self.providers.push(if drives { body.blocks(&["provider"]) } else { Vec::new() });
        self.read.push(Step {
            at: block.at.clone(),
            variables: variables::values(&given, &config),
            derived: inputs::derived(&kind, &mut body, &given, &self.read),
            files,
            wait: body.get("wait").unwrap_or_default(),
            engine: engine.map(|spec| spec.relative_to(&place.dir)),
            attempts: count(&mut body, "attempts", MAX_ATTEMPTS).unwrap_or(1),
            timeout: body.get("timeout"),
            interrupt_during,
            stack: StackOptions {
                rounds: rounds.and_then(|rounds| rounds.try_into().ok()),
                apply_variables: at_apply.map(|own| variables::written(&own, &config)),
            },
            branches: self.branches(&mut body, name, &kind, place, rows),
            ..Step::new(name, kind, config)
        });
    }

    /// Adds a step that is not written, with the variables at the top of the file.
    pub fn imply(&mut self, name: &str, kind: StepKind, config: &Arc<Config>) {
        let variables = variables::written(&self.for_all, config);
        self.read.push(Step { variables, ..Step::new(name, kind, Arc::clone(config)) });
    }

    /// The configuration in `root`. If it cannot be loaded, that is noted, and one of which nothing is known is given.
    pub fn config(&mut self, configs: &mut Configs, revision: Revision, root: &str) -> Arc<Config> {
        configs.load(revision, root).unwrap_or_else(|problems| {
            self.unloaded.0.extend(problems.0);
            let tree = Arc::clone(&configs.files(revision).tree);
            Arc::new(Config { root: root.to_owned(), tree, ..Config::unsurveyed(Tree::default()) })
        })
    }

    fn revision(&self) -> Revision {
        self.revisions.last().copied().unwrap_or_default()
    }

    fn branches(
        &self,
        step: &mut Body<'a>,
        name: &str,
        kind: &StepKind,
        place: &Place,
        rows: &mut Rows<'a>,
    ) -> Vec<Branch> {
        let names: Vec<_> = self.read.iter().map(|step| step.name.as_str()).chain([name]).collect();
        let reader = CheckReader { kind, steps: &names, row: self.row, place };
        let read = |(block, mut body): (Block, Body)| {
            let known_bug = block.kind() == "known_bug";
            let selector = block
                .optional_label()
                .and_then(|(text, at)| text.parse().map_err(|error| block.report(at.problem(error))).ok());
            if known_bug && body.has_only(&["rows"]) {
                block.report(block.at.problem("a `known_bug` must say how the bug shows"));
            }
            Branch { at: block.at.clone(), selector, known_bug, checks: reader.read(&mut body) }
        };
        rows.blocks(step, &["expect", "known_bug"], self.row).into_iter().map(read).collect()
    }
}

fn refuse_undeclared_in_env(kind: &StepKind, body: &mut Body, config: &Config) {
    let StepKind::Command(command) = kind else { return };
    // Tests, and a command that changes its directory, have variables of their own.
    if kind.runs("test") || command.args.first().is_some_and(|it| it.starts_with("-chdir")) {
        return;
    }
    let exported = body.attribute("env").and_then(|env| env.entries()).unwrap_or_default();
    let named = exported.iter().filter_map(|(name, given)| Some((name.strip_prefix("TF_VAR_")?, given)));
    variables::refuse_undeclared(named, &[config]);
}

fn root_named(attribute: &Attribute, tree: &Tree) -> Option<String> {
    let written = attribute.get::<String>()?;
    let root =
        tree::resolve("", &written).map(|root| tree.follow(&root)).filter(|root| tree.under(root).next().is_some());
    if root.is_none() {
        let dirs = tree.files.keys().map(|path| tree::parent(path)).filter(|dir| !dir.is_empty());
        let problem = attribute.value_span().problem(format!("the scenario has no subdirectory `{written}`"));
        attribute.report(problem.help(suggest::advice(&written, dirs)));
    }
    root
}

/// A whole number from 1 to `most`.
fn count(body: &mut Body, key: &'static str, most: u64) -> Option<u64> {
    let attribute = body.attribute(key)?;
    let count = attribute.get()?;
    if !(1..=most).contains(&count) {
        attribute.refuse(format!("`{key}` must be from 1 to {most}"));
    }
    Some(count)
}
