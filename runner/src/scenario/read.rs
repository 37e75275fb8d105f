//! Reads `scenario.hcl`, and checks it against the configuration beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_proto::value::{Value, json};
use tfcorner_provider::RPCS;

use super::{Branch, Draft, Place, Scenario, StackOptions, Step, StepKind, stack};
use crate::check::Checks;
use crate::config::{Config, Files, Permission, Role, tree};
use crate::disk::read_text;
use crate::engine::Spec;
use crate::providers::{self, Declarations};
use crate::suggest;
use crate::syntax::{Attribute, Block, Body, Document, Problem, Problems, Source};

const MAX_ATTEMPTS: u64 = 1000;

pub(super) fn scenarios(draft: Draft, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
    let Draft { place, source, tree } = draft;
    let document = Document::parse(&source.clone().unwrap_or_else(|| Source::new(&place.shown, "")))?;
    let with_tests = tree.0.keys().any(|path| Role::of(path) == Some(Role::Test))
        && source.as_ref().is_some_and(|source| source.text.contains("\"test\""));
    let files = Files::new(tree, &place.shown, with_tests)?;

    let blocks = document.blocks("row");
    let mut rows = BTreeMap::new();
    for row in &blocks {
        if let Some((name, at)) = row.label("NAME")
            && rows.insert(name, row).is_some()
        {
            document.report(at.problem(format!("a second row named `{name}`")));
        }
    }
    let mut reader =
        Reader { document: &document, place: &place, files: &files, configs: BTreeMap::new(), rows: &rows, row: None };
    let mut scenarios = Vec::new();
    for row in rows.keys().copied().map(Some).chain(rows.is_empty().then_some(None)) {
        reader.row = row;
        let scenario = reader.scenario(source.clone(), allow);
        stack::misfits(&scenario).into_iter().for_each(|problem| document.report(problem));
        scenarios.push(scenario);
    }
    document.problems().or(scenarios)
}

struct Reader<'a> {
    document: &'a Document,
    place: &'a Arc<Place>,
    files: &'a Arc<Files>,
    /// By root. `None` where there is a problem, which has been reported.
    configs: BTreeMap<String, Option<Arc<Config>>>,
    rows: &'a BTreeMap<&'a str, &'a Block<'a>>,
    row: Option<&'a str>,
}

/// What a step takes from those before it.
#[derive(Default)]
struct Carried<'a> {
    root: String,
    names: Vec<&'a str>,
    for_all: BTreeMap<String, Attribute<'a>>,
    last: BTreeMap<String, Attribute<'a>>,
    /// The `provider` blocks of each step so far.
    providers: Vec<Vec<Block<'a>>>,
}

impl<'a> Reader<'a> {
    fn scenario(&mut self, source: Option<Arc<Source>>, allow: &[Permission]) -> Scenario {
        let row = self.row.map(|name| self.rows[name]);
        let mut body = self.document.body(row);
        body.blocks(&["row"]);
        let of_row = row.iter().flat_map(|row| row.free_body()).filter(|(key, _)| *key == "requires");
        let requires = body.attribute("requires").into_iter().chain(of_row.map(|(_, requires)| requires));
        let requires = requires.filter_map(|requires| requires.parsed()).collect();

        let mut carried =
            Carried { for_all: variables(&mut body, "variables").unwrap_or_default(), ..Carried::default() };
        let blocks = body.blocks(&StepKind::NAMES);
        let mut steps: Vec<_> = blocks.iter().filter_map(|block| self.step(block, &mut carried)).collect();
        if blocks.is_empty() {
            steps.extend(self.sole_apply(&body, &carried));
        } else if let (Some(row), []) = (row, &carried.names[..]) {
            row.report(row.at.problem("no step runs for this row"));
        }
        let mut scenario = Scenario {
            name: self.row.map_or(self.place.name.clone(), |row| format!("{}[{row}]", self.place.name)),
            place: Arc::clone(self.place),
            row: self.row.map(str::to_owned),
            source,
            description: body.get("description").unwrap_or_default(),
            upstream: body.get("upstream").unwrap_or_default(),
            requires,
            allow: BTreeSet::from_iter(
                body.attribute("allow").and_then(|allow| allow.each_parsed()).unwrap_or_default(),
            ),
            state: body.attribute("state").and_then(|state| self.state(&state)),
            strict_warnings: body.get("strict_warnings").unwrap_or(false),
            providers: Declarations::default(),
            files: Arc::clone(self.files),
            steps,
        };
        scenario.allow.extend(allow.iter().cloned());
        providers::declare(&mut scenario, &body.blocks(&["provider"]), &carried.providers, &|it| body.report(it));
        scenario
    }

    /// The step of a scenario that names none.
    fn sole_apply(&mut self, body: &Body, carried: &Carried) -> Option<Step> {
        let config = self.config("")?;
        let kind = StepKind::Apply { options: Default::default(), settles: true };
        Some(Step {
            name: kind.name().to_owned(),
            at: body.at.clone(),
            kind,
            variables: values(&carried.for_all, &BTreeMap::new(), &config),
            config,
            engine: None,
            attempts: 1,
            timeout: None,
            interrupt_during: None,
            providers: Declarations::default(),
            stack: StackOptions::default(),
            branches: Vec::new(),
        })
    }

    fn step(&mut self, block: &Block<'a>, carried: &mut Carried<'a>) -> Option<Step> {
        let mut body = self.body_if_in_row(block)?;
        let name = block.label("NAME").map_or("", |(name, at)| {
            if carried.names.contains(&name) {
                block.report(at.problem(format!("a second step named `{name}`")).help("give each step its own name"));
            }
            name
        });
        carried.names.push(name);
        let kind = StepKind::read(block.kind(), &mut body);
        if let Some(root) = body.attribute("config").and_then(|root| self.root(&root)) {
            carried.root = root;
        }
        let own = variables(&mut body, "variables");
        let inherits = own.is_none() && matches!(kind, StepKind::Destroy(_) | StepKind::Import(_));
        if !inherits {
            carried.last = own.unwrap_or_default();
        }
        let attempts = body.attribute("attempts").and_then(|attempts| {
            attempts.get().inspect(|count| {
                if !(1..=MAX_ATTEMPTS).contains(count) {
                    attempts.refuse(format!("`attempts` must be from 1 to {MAX_ATTEMPTS}"));
                }
            })
        });
        let rpcs: Vec<_> = RPCS.iter().map(|rpc| (*rpc, *rpc)).collect();
        let interrupt_during = body.attribute("interrupt_during").and_then(|rpc| rpc.choice(&rpcs));
        let engine = body.attribute("engine").and_then(|engine| engine.parsed::<Spec>());
        let (timeout, providers) = (body.get("timeout"), body.blocks(&["provider"]));
        let branches = self.branches(&mut body, &kind, &carried.names);

        let (rounds, at_apply) = (
            stack::rounds(&mut body, &kind),
            kind.applies().then(|| variables(&mut body, "apply_variables")).flatten(),
        );

        let config = self.config(&carried.root)?;
        let apply_variables = at_apply.map(|own| values(&BTreeMap::new(), &own, &config));
        let variables = match inherits {
            true => values(
                &carried.for_all.clone().into_iter().chain(carried.last.clone()).collect(),
                &BTreeMap::new(),
                &config,
            ),
            false => values(&carried.for_all, &carried.last, &config),
        };
        carried.providers.push(providers);
        Some(Step {
            name: name.to_owned(),
            at: block.at.clone(),
            kind,
            variables,
            config,
            engine: engine.map(|spec| spec.relative_to(&self.place.dir)),
            attempts: attempts.unwrap_or(1),
            timeout,
            interrupt_during,
            providers: Declarations::default(),
            stack: StackOptions { rounds, apply_variables },
            branches,
        })
    }

    fn branches(&self, step: &mut Body<'a>, kind: &StepKind, steps: &[&str]) -> Vec<Branch> {
        let mut branches: Vec<Branch> = Vec::new();
        let mut labels = BTreeSet::new();
        for block in step.blocks(&["expect", "known_bug"]) {
            let Some(mut body) = self.body_if_in_row(&block) else { continue };
            let (label, known_bug) = (block.optional_label(), block.kind() == "known_bug");
            if !labels.insert(label.as_ref().map(|(text, _)| *text).ok_or(known_bug)) {
                let problem = block.at.problem("this block would never be used, since an earlier one has its selector");
                block.report(problem.help("only one block is used for an engine; merge the two"));
            }
            let selector =
                label.and_then(|(text, at)| text.parse().map_err(|error| block.report(at.problem(error))).ok());
            let is_empty = body.is_empty();
            let checks = Checks::read(&mut body, kind, steps, self.files);
            if known_bug && is_empty {
                block.report(block.at.problem("a `known_bug` must say how the bug shows"));
            }
            branches.push(Branch { at: block.at.clone(), selector, known_bug, checks });
        }
        branches
    }

    /// The block's body, unless its `rows` leave out the row in hand.
    fn body_if_in_row(&self, block: &Block<'a>) -> Option<Body<'a>> {
        let mut body = block.body();
        let Some(rows) = body.attribute("rows") else { return Some(body) };
        let names: Vec<_> = self.rows.keys().map(|name| (*name, *name)).collect();
        let listed = rows.get::<Vec<String>>().and(rows.elements()).unwrap_or_default();
        let listed: Vec<_> = listed.iter().map(|row| row.choice(&names)).collect();
        if listed.is_empty() {
            rows.refuse("`rows` must name at least one row");
        } else if listed.contains(&self.row) {
            return Some(body);
        }
        body.abandon();
        None
    }

    fn root(&self, attribute: &Attribute) -> Option<String> {
        let written = attribute.get::<String>()?;
        let root = tree::resolve("", &written).filter(|root| self.files.tree.under(root).next().is_some());
        if root.is_none() {
            let dirs = self.files.tree.0.keys().map(|path| tree::parent(path)).filter(|dir| !dir.is_empty());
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
            let config = Config::new(self.files, root).and_then(|config| config.ok_or_else(|| none().into()));
            config.map_err(|problems| problems.0.into_iter().for_each(|problem| self.document.report(problem))).ok()
        };
        self.configs.entry(root.to_owned()).or_insert_with(|| load().map(Arc::new)).clone()
    }

    fn state(&self, attribute: &Attribute) -> Option<Arc<str>> {
        let name = attribute.get::<String>()?;
        let path = self.place.dir.join(&name);
        let read = || {
            if !tree::is_inside(&path, &self.place.dir).map_err(|error| error.to_string())? {
                return Err("it is outside the scenario's directory".to_owned());
            }
            let text = read_text(&path).map_err(|error| error.to_string())?;
            let state: serde_json::Value = json::parse(text.as_bytes()).map_err(|error| error.to_string())?;
            let is_state = state.get("version").or(state.get("encrypted_data")).is_some();
            is_state
                .then(|| text.into())
                .ok_or("it has no `version`; give a state file, not the output of `show`".to_owned())
        };
        read().map_err(|why| attribute.refuse(format!("cannot start from `{name}`: {why}"))).ok()
    }
}

fn variables<'a>(body: &mut Body<'a>, key: &'static str) -> Option<BTreeMap<String, Attribute<'a>>> {
    let variables = body.attribute(key)?;
    variables.get::<BTreeMap<String, Value>>()?;
    Some(variables.entries()?.into_iter().collect())
}

/// A step's variables. An engine only warns of one that is not declared, so a misspelt name would test the default.
/// Those that are `shared` between steps need to be declared only somewhere in the scenario.
fn values(
    shared: &BTreeMap<String, Attribute>,
    own: &BTreeMap<String, Attribute>,
    config: &Config,
) -> BTreeMap<String, Value> {
    let declared: Option<Vec<_>> = config.surveys().map(|survey| survey.variables.as_ref()).collect();
    let declared = declared.map(|all| Vec::from_iter(all.into_iter().flat_map(BTreeMap::keys)));
    let mut values = BTreeMap::new();
    for (name, attribute) in shared.iter().chain(own) {
        let lacking = declared.as_ref().filter(|declared| !declared.contains(&name));
        if let Some(declared) =
            lacking.filter(|_| own.contains_key(name) || !config.files.mention(&format!("\"{name}\"")))
        {
            let help = suggest::advice(name, declared.iter().map(|name| name.as_str()));
            attribute.report(attribute.at.problem(format!("the configuration has no variable `{name}`")).help(help));
        } else if lacking.is_some() && !config.is_stack {
            // The command line would warn of it. A stack takes it in silence.
        } else if let Some(value) = attribute.get::<Value>() {
            if !config.is_stack && !value.is_wholly_known() {
                attribute.refuse("only a stack can be given an unknown value");
            }
            values.insert(name.clone(), value);
        }
    }
    values
}
