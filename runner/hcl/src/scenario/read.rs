//! Reads the top of `scenario.hcl`, once for each row or for each part of a module's repository.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problems;
use tfcorner_model::providers::Declarations;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{Invocation, Place, Scenario, StartingState, StepKind};
use tfcorner_model::source::{Source, Span};
use tfcorner_model::tree::{self, Tree};

use super::configs::{Configs, Revision};
use super::layout::{self, Part};
use super::rows::Rows;
use super::steps::Steps;
use super::variables::{self, Given};
use super::{kinds, state};
use crate::config::ParsedFiles;
use crate::document::{Attribute, Block, Document};
use crate::providers::Words;
use crate::{providers, secrets};

/// What a directory with no steps is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// One configuration, which is applied and then tested.
    Whole,
    /// A module's repository, if it has examples or tests. Each of those is then a scenario.
    InParts,
}

pub(super) fn scenarios(
    place: &Arc<Place>,
    source: Option<&Arc<Source>>,
    mut tree: Tree,
    allow: &[Permission],
    reading: Reading,
) -> Result<Vec<Scenario>, Problems> {
    let document = Document::parse(&source.cloned().unwrap_or_else(|| Source::new(&place.shown, "")))?;
    let mut rows = Rows::of(&document);
    let mut with_tests = runs_tests(&document, &mut rows);
    let mut in_parts = None;
    if reading == Reading::InParts && !rows.has_steps() && rows.is_empty() {
        let mut configs = Configs::new(&place.shown, ParsedFiles::new(tree.clone(), &place.shown, false)?);
        let parts = layout::parts(&tree, &mut configs);
        if !parts.is_empty() {
            in_parts = Some((configs, parts));
        }
    }
    let (configs, parts) = match in_parts {
        Some(found) => found,
        None => {
            if !rows.has_steps() {
                with_tests = tree.files.keys().any(|path| is_own_test(path));
                tree.files.retain(|path, _| Role::of(path) != Some(Role::Test) || is_own_test(path));
                tree.links.retain(|path, _| Role::of(path) != Some(Role::Test) || is_own_test(path));
            }
            (Configs::new(&place.shown, ParsedFiles::new(tree.clone(), &place.shown, with_tests)?), Vec::new())
        }
    };
    let (states, words, for_all) = Default::default();
    let mut reader = Reader {
        document: &document,
        place,
        source,
        tree: &tree,
        allow,
        with_tests,
        rows,
        configs,
        states,
        words,
        for_all,
    };
    let read: Vec<_> = match parts.is_empty() {
        true => reader.rows.each().into_iter().map(|row| reader.scenario(row, None)).collect(),
        false => parts.iter().map(|part| reader.scenario(None, Some(part))).collect(),
    };
    let (mut scenarios, revisions): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    if scenarios.iter().all(|scenario| scenario.refusal.is_some()) {
        for problem in scenarios.iter().flat_map(|scenario| &scenario.refusal).flat_map(|refusal| &refusal.0) {
            document.report(problem.clone());
        }
    }
    // After another problem, what looks unused may only have gone unread.
    if document.is_sound() {
        reader.rows.refuse_unused(&document);
    }
    if let Some(roots) = reader.configs.all() {
        variables::refuse_undeclared(reader.for_all.iter().map(|(name, given)| (name.as_str(), given)), &roots);
    }
    let of_files =
        |revision, rows: &[Scenario]| secrets::of_rows(reader.configs.files(revision), &place.shown, source, rows);
    let shared = Arc::new(of_files(Revision::default(), &scenarios));
    for (scenario, revisions) in scenarios.iter_mut().zip(revisions) {
        let later = revisions.into_iter().map(|revision| of_files(revision, std::slice::from_ref(scenario)));
        scenario.secrets = secrets::with_given_files(&shared, later.collect(), scenario);
    }
    drop(reader);
    document.problems().or(scenarios)
}

/// Whether a `command` step runs `test`.
fn runs_tests<'a>(document: &'a Document, rows: &mut Rows<'a>) -> bool {
    let mut found = false;
    for row in rows.each() {
        let mut top = document.body(row.as_ref().map(|(_, row)| row));
        for (block, mut body) in rows.blocks(&mut top, &StepKind::NAMES, row.map(|(name, _)| name)) {
            found |= block.kind() == "command" && kinds::read(block.kind(), &mut body).runs("test");
            body.abandon();
        }
        top.abandon();
    }
    found
}

/// Whether a plain `test` at the top of the scenario runs this file.
fn is_own_test(path: &str) -> bool {
    Role::of(path) == Some(Role::Test) && ["", "tests"].contains(&tree::parent(path))
}

struct Reader<'a> {
    document: &'a Document,
    place: &'a Arc<Place>,
    source: Option<&'a Arc<Source>>,
    /// The files as they were read.
    tree: &'a Tree,
    allow: &'a [Permission],
    with_tests: bool,
    rows: Rows<'a>,
    configs: Configs<'a>,
    /// By file name.
    states: BTreeMap<String, Result<Arc<StartingState>, String>>,
    words: OnceCell<Words>,
    /// The variables that any row gives to all its steps. Each needs to be declared by only one root.
    for_all: Given<'a>,
}

impl<'a> Reader<'a> {
    /// A scenario, and its files after each step that gives any.
    fn scenario(&mut self, row: Option<(&'a str, Block<'a>)>, part: Option<&Part>) -> (Scenario, Vec<Revision>) {
        let (row_name, row) = row.unzip();
        let mut body = self.document.body(row.as_ref());
        body.accept(&["row"]);
        let of_row = row.iter().flat_map(|row| row.free_body()).filter(|(key, _)| *key == "requires");
        let requires = body.attribute("requires").into_iter().chain(of_row.map(|(_, requires)| requires));
        let requires = requires.filter_map(|requires| Some((requires.at.clone(), requires.parsed()?)));
        let product = part.and_then(|part| part.product(self.tree)?.parse().ok());
        let requires = requires.chain(product.map(|selector| (Span::none(), selector))).collect();
        let mut steps = Steps::new(row_name, variables::given(&mut body, "variables").unwrap_or_default());
        self.for_all.extend(steps.for_all.clone());

        for (block, body) in self.rows.blocks(&mut body, &StepKind::NAMES, row_name) {
            steps.add(&block, body, self.place, &mut self.rows, &mut self.configs);
        }
        let (mut of_module, mut description) = (None, String::new());
        match part.map(|part| part.read(&mut steps, &mut self.configs, &self.place.shown)) {
            Some(Ok((part, words))) => (of_module, description) = (Some(part), words),
            Some(Err(problems)) => problems.0.into_iter().for_each(|problem| body.report(problem)),
            None if !self.rows.has_steps() => self.imply_steps(&mut steps),
            None => {}
        }
        if let (Some(row), []) = (&row, &steps.read[..]) {
            row.report(row.at.problem("no step runs for this row"));
        }
        let allowed = body.attribute("allow").and_then(|allow| allow.each_parsed()).unwrap_or_default();
        let state = body.attribute("state").and_then(|state| self.state(&state));
        // The file that a test adds is no step's gift, but a part of the copy.
        let start = if part.is_some() { steps.revisions.last().copied() } else { None };
        let (files, row_name) = (self.configs.files(start.unwrap_or_default()), row_name.or(part.and_then(Part::row)));
        let mut scenario = Scenario {
            name: row_name.map_or(self.place.name.clone(), |row| format!("{}[{row}]", self.place.name)),
            place: Arc::clone(self.place),
            row: row_name.map(str::to_owned),
            source: self.source.cloned(),
            description: body.get("description").unwrap_or(description),
            upstream: body.get("upstream").unwrap_or_default(),
            requires,
            allow: allowed.into_iter().chain(self.allow.iter().cloned()).collect(),
            state,
            strict_warnings: body.get("strict_warnings").unwrap_or(false),
            providers: Declarations::default(),
            tree: Arc::clone(&files.tree),
            without_backend: files.with_backends(),
            secrets: Arc::default(),
            steps: steps.read,
            of_module,
            refusal: steps.unloaded.or(()).err(),
        };
        if scenario.state.is_none() {
            scenario.state = state::of_tfcoremock(&scenario).map(Arc::new);
        }
        let words = || self.words.get_or_init(|| Words::of_scenario(self.tree, self.source.map(Arc::as_ref)));
        let revisions = steps.revisions.iter().copied().chain([Revision::default()]);
        let meta = revisions.filter_map(|it| self.configs.files(it).meta_arguments()).reduce(|all, more| &all | &more);
        let at_top = body.blocks(&["provider"]);
        providers::declare(&mut scenario, &at_top, &steps.providers, &words, meta.as_ref(), &|it| body.report(it));
        (scenario, steps.revisions)
    }

    /// The steps of a scenario that names none: an apply, and then the directory's own tests if it has any.
    fn imply_steps(&mut self, steps: &mut Steps) {
        let config = steps.config(&mut self.configs, Revision::default(), "");
        steps.imply("apply", StepKind::Apply { options: Default::default(), settles: true }, &config);
        if self.with_tests && !config.is_stack {
            let args = vec!["test".to_owned()];
            let test = Invocation { args, stdin: String::new(), env: BTreeMap::new(), is_implied: true };
            steps.imply("test", StepKind::Command(test), &config);
        }
    }

    fn state(&mut self, attribute: &Attribute) -> Option<Arc<StartingState>> {
        let name = attribute.get::<String>()?;
        let state =
            self.states.entry(name.clone()).or_insert_with(|| state::read(&self.place.dir, &name).map(Arc::new));
        state.clone().map_err(|why| attribute.refuse(format!("cannot start from `{name}`: {why}"))).ok()
    }
}
