//! Reads the top of `scenario.hcl` and its steps, once for each row.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use tfcorner_model::config::Config;
use tfcorner_model::engine::Spec;
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::providers::Declarations;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{Branch, Invocation, Place, Scenario, StackOptions, StartingState, Step, StepKind};
use tfcorner_model::source::Source;
use tfcorner_model::tree::Tree;
use tfcorner_model::{suggest, tree};
use tfcorner_provider::{Protocol, RPCS, Rpc};

use super::checks::CheckReader;
use super::rows::Rows;
use super::variables::{self, Given};
use super::{kinds, state};
use crate::config::ParsedFiles;
use crate::document::{Attribute, Block, Body, Document};
use crate::providers::Words;
use crate::{config, providers, secrets};

const MAX_ATTEMPTS: u64 = 1000;
const MAX_ROUNDS: u64 = 100;

pub(super) fn scenarios(
    place: &Arc<Place>,
    source: Option<&Arc<Source>>,
    mut tree: Tree,
    allow: &[Permission],
) -> Result<Vec<Scenario>, Problems> {
    let document = Document::parse(&source.cloned().unwrap_or_else(|| Source::new(&place.shown, "")))?;
    let mut rows = Rows::of(&document);
    let with_tests =
        tree.files.keys().any(|path| Role::of(path) == Some(Role::Test)) && runs_tests(&document, &mut rows, &tree);
    if with_tests && !rows.has_steps() {
        tree.files.retain(|path, _| Role::of(path) != Some(Role::Test) || is_own_test(path));
        tree.links.retain(|path, _| Role::of(path) != Some(Role::Test) || is_own_test(path));
    }
    let files = ParsedFiles::new(tree, &place.shown, with_tests)?;
    let (configs, states, words, for_all) = Default::default();
    let mut reader =
        Reader { document: &document, place, source, files, with_tests, rows, configs, states, words, for_all };
    let mut scenarios: Vec<_> = reader.rows.each().into_iter().map(|row| reader.scenario(row, allow)).collect();
    // After another problem, what looks unused may only have gone unread.
    if document.is_sound() {
        reader.rows.refuse_unused(&document);
    }
    if let Some(roots) = reader.configs.values().map(Option::as_deref).collect::<Option<Vec<_>>>() {
        variables::refuse_undeclared(reader.for_all.iter().map(|(name, given)| (name.as_str(), given)), &roots);
    }
    let secrets = Arc::new(secrets::of_rows(&reader.files, &place.shown, source, &scenarios));
    for scenario in &mut scenarios {
        scenario.secrets = Arc::clone(&secrets);
    }
    drop(reader);
    document.problems().or(scenarios)
}

/// Whether a `command` step runs `test`, or there are no steps and so the directory's own tests are run.
fn runs_tests<'a>(document: &'a Document, rows: &mut Rows<'a>, tree: &Tree) -> bool {
    let mut found = false;
    for row in rows.each() {
        let mut top = document.body(row.as_ref().map(|(_, row)| row));
        for (block, mut body) in rows.blocks(&mut top, &StepKind::NAMES, row.map(|(name, _)| name)) {
            found |= kinds::read(block.kind(), &mut body).runs("test");
            body.abandon();
        }
        top.abandon();
    }
    found || (!rows.has_steps() && tree.files.keys().any(|path| is_own_test(path)))
}

/// Whether a plain `test` at the top of the scenario runs this file.
fn is_own_test(path: &str) -> bool {
    Role::of(path) == Some(Role::Test) && ["", "tests"].contains(&tree::parent(path))
}

struct Reader<'a> {
    document: &'a Document,
    place: &'a Arc<Place>,
    source: Option<&'a Arc<Source>>,
    files: ParsedFiles,
    with_tests: bool,
    rows: Rows<'a>,
    /// By root. `None` where there is a problem, which has been reported.
    configs: BTreeMap<String, Option<Arc<Config>>>,
    /// By file name.
    states: BTreeMap<String, Result<Arc<StartingState>, String>>,
    words: OnceCell<Words>,
    /// The variables that any row gives to all its steps. Each needs to be declared by only one root.
    for_all: Given<'a>,
}

/// What a step takes from those before it.
#[derive(Default)]
struct Carried<'a> {
    row: Option<&'a str>,
    root: String,
    names: Vec<&'a str>,
    for_all: Given<'a>,
    last: Given<'a>,
    /// The `provider` blocks of each step so far.
    providers: Vec<Vec<Block<'a>>>,
}

impl<'a> Reader<'a> {
    fn scenario(&mut self, row: Option<(&'a str, Block<'a>)>, allow: &[Permission]) -> Scenario {
        let (row_name, row) = row.unzip();
        let mut body = self.document.body(row.as_ref());
        body.accept(&["row"]);
        let of_row = row.iter().flat_map(|row| row.free_body()).filter(|(key, _)| *key == "requires");
        let requires = body.attribute("requires").into_iter().chain(of_row.map(|(_, requires)| requires));
        let requires = requires.filter_map(|requires| Some((requires.at.clone(), requires.parsed()?))).collect();
        let for_all = variables::given(&mut body, "variables").unwrap_or_default();
        self.for_all.extend(for_all.clone());
        let mut carried = Carried { row: row_name, for_all, ..Carried::default() };

        let blocks = self.rows.blocks(&mut body, &StepKind::NAMES, row_name);
        let mut steps: Vec<_> =
            blocks.into_iter().filter_map(|(block, body)| self.step(&block, body, &mut carried)).collect();
        if !self.rows.has_steps() {
            steps = self.implied_steps(&carried);
        } else if let (Some(row), []) = (&row, &carried.names[..]) {
            row.report(row.at.problem("no step runs for this row"));
        }
        let allowed = body.attribute("allow").and_then(|allow| allow.each_parsed()).unwrap_or_default();
        let mut scenario = Scenario {
            name: row_name.map_or(self.place.name.clone(), |row| format!("{}[{row}]", self.place.name)),
            place: Arc::clone(self.place),
            row: row_name.map(str::to_owned),
            source: self.source.cloned(),
            description: body.get("description").unwrap_or_default(),
            upstream: body.get("upstream").unwrap_or_default(),
            requires,
            allow: allowed.into_iter().chain(allow.iter().cloned()).collect(),
            state: body.attribute("state").and_then(|state| self.state(&state)),
            strict_warnings: body.get("strict_warnings").unwrap_or(false),
            providers: Declarations::default(),
            tree: Arc::clone(&self.files.tree),
            without_backend: self.files.with_backends(),
            secrets: Arc::default(),
            steps,
        };
        if scenario.state.is_none() {
            scenario.state = state::of_tfcoremock(&scenario).map(Arc::new);
        }
        let words = || self.words.get_or_init(|| Words::of_scenario(&self.files.tree, self.source.map(Arc::as_ref)));
        let at_top = body.blocks(&["provider"]);
        providers::declare(&mut scenario, &at_top, &carried.providers, &words, &|it| body.report(it));
        scenario
    }

    /// The steps of a scenario that names none: an apply, and then the directory's own tests if it has any.
    fn implied_steps(&mut self, carried: &Carried) -> Vec<Step> {
        let Some(config) = self.config("") else { return Vec::new() };
        let apply = StepKind::Apply { options: Default::default(), settles: true };
        let test =
            Invocation { args: vec!["test".to_owned()], stdin: String::new(), env: BTreeMap::new(), is_implied: true };
        let kinds = [("apply", apply), ("test", StepKind::Command(test))];
        let step = |(name, kind)| Step {
            variables: variables::values(&carried.for_all, &config),
            ..Step::new(name, kind, Arc::clone(&config))
        };
        let count = if self.with_tests && !config.is_stack { 2 } else { 1 };
        kinds.into_iter().take(count).map(step).collect()
    }

    fn step(&mut self, block: &Block<'a>, mut body: Body<'a>, carried: &mut Carried<'a>) -> Option<Step> {
        let name = block.label("NAME").map_or("", |(name, at)| {
            if carried.names.contains(&name) {
                block.report(at.problem(format!("a second step named `{name}`")).help("give each step its own name"));
            }
            name
        });
        carried.names.push(name);
        let kind = kinds::read(block.kind(), &mut body);
        if let Some(root) = body.attribute("config").and_then(|root| self.root(&root)) {
            carried.root = root;
        }
        let own = variables::given(&mut body, "variables");
        let inherits = own.is_none() && matches!(kind, StepKind::Destroy(_) | StepKind::Import(_));
        if !inherits {
            carried.last = own.clone().unwrap_or_default();
        }
        let attempts = count(&mut body, "attempts", MAX_ATTEMPTS).unwrap_or(1);
        let rpcs: Vec<_> = RPCS.iter().map(|name| (*name, Rpc::named(name, Protocol::V6))).collect();
        let interrupt_during = body.attribute("interrupt_during").and_then(|rpc| rpc.choice(&rpcs)).flatten();
        let engine = body.attribute("engine").and_then(|engine| engine.parsed::<Spec>());
        let (timeout, providers) = (body.get("timeout"), body.blocks(&["provider"]));
        let branches = self.branches(&mut body, &kind, carried);
        let (rounds, at_apply) = match kind.applies() {
            true => (count(&mut body, "rounds", MAX_ROUNDS), variables::given(&mut body, "apply_variables")),
            false => (None, None),
        };
        let exported = match kind {
            StepKind::Command(_) => body.attribute("env").and_then(|env| env.entries()).unwrap_or_default(),
            _ => Vec::new(),
        };

        let config = self.config(&carried.root)?;
        let named = own.iter().chain(&at_apply).flatten().map(|(name, given)| (name.as_str(), given));
        variables::refuse_undeclared(named, &[&config]);
        // Tests, and a command that changes its directory, have variables of their own.
        let has_own_root = kind.runs("test")
            || matches!(&kind, StepKind::Command(it) if it.args.first().is_some_and(|it| it.starts_with("-chdir")));
        if !has_own_root {
            let named = exported.iter().filter_map(|(name, given)| Some((name.strip_prefix("TF_VAR_")?, given)));
            variables::refuse_undeclared(named, &[&config]);
        }
        carried.providers.push(providers);
        Some(Step {
            at: block.at.clone(),
            variables: variables::values(carried.for_all.iter().chain(&carried.last), &config),
            engine: engine.map(|spec| spec.relative_to(&self.place.dir)),
            attempts,
            timeout,
            interrupt_during,
            stack: StackOptions {
                rounds: rounds.and_then(|rounds| rounds.try_into().ok()),
                apply_variables: at_apply.map(|own| variables::values(&own, &config)),
            },
            branches,
            ..Step::new(name, kind, config)
        })
    }

    fn branches(&mut self, step: &mut Body<'a>, kind: &StepKind, carried: &Carried) -> Vec<Branch> {
        let reader = CheckReader { kind, steps: &carried.names, row: carried.row, place: self.place };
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
        self.rows.blocks(step, &["expect", "known_bug"], carried.row).into_iter().map(read).collect()
    }

    fn root(&self, attribute: &Attribute) -> Option<String> {
        let (written, tree) = (attribute.get::<String>()?, &self.files.tree);
        let root =
            tree::resolve("", &written).map(|root| tree.follow(&root)).filter(|root| tree.under(root).next().is_some());
        if root.is_none() {
            let dirs = tree.files.keys().map(|path| tree::parent(path)).filter(|dir| !dir.is_empty());
            let problem = attribute.value_span().problem(format!("the scenario has no subdirectory `{written}`"));
            attribute.report(problem.help(suggest::advice(&written, dirs)));
        }
        root
    }

    fn config(&mut self, root: &str) -> Option<Arc<Config>> {
        let load = || {
            let none = || {
                let dir = [&self.place.shown, root].join("/");
                Problem::new(format!("`{}` has no configuration that an engine would read", dir.trim_end_matches('/')))
                    .help("engines read `*.tf`, `*.tf.json` and `*.tofu` there: in lower case, not hidden, not in subdirectories")
            };
            let config = config::config(&self.files, root).and_then(|config| config.ok_or_else(|| none().into()));
            match config {
                Ok(config) => Some(config),
                Err(problems) => {
                    for problem in problems.0 {
                        self.document.report(problem);
                    }
                    None
                }
            }
        };
        self.configs.entry(root.to_owned()).or_insert_with(|| load().map(Arc::new)).clone()
    }

    fn state(&mut self, attribute: &Attribute) -> Option<Arc<StartingState>> {
        let name = attribute.get::<String>()?;
        let state =
            self.states.entry(name.clone()).or_insert_with(|| state::read(&self.place.dir, &name).map(Arc::new));
        state.clone().map_err(|why| attribute.refuse(format!("cannot start from `{name}`: {why}"))).ok()
    }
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
