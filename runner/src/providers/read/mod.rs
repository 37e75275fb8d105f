//! Reads the `provider` blocks of a scenario and of its steps.

mod faults;
mod members;
mod types;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use tfcorner_proto::value::json;
use tfcorner_provider::Delivery;
use tfcorner_provider::declared::{Base, mock};

use super::declarations::Declared;
use super::real::{Origin, Real};
use super::stand_in::{StandIn, Words};
use super::{Address, DEFAULT_HOSTS, Declarations};
use crate::config::{Permission, Survey, tree};
use crate::disk::read_text;
use crate::engine::Constraint;
use crate::scenario::Scenario;
use crate::syntax::{Block, Body, Problem};

/// Gives the scenario and each of its steps their providers. `in_steps` has the blocks of each step, in order.
pub fn declare(scenario: &mut Scenario, at_top: &[Block], in_steps: &[Vec<Block>], report: &dyn Fn(Problem)) {
    scenario.state = scenario.state.take().or_else(|| mock_state(scenario));
    let (top, steps) = {
        let scenario = &*scenario;
        let Scenario { files, source, state, .. } = scenario;
        let words = LazyCell::new(|| Words::of_scenario(&files.tree, source.as_deref(), state.as_deref()));
        let reader = Reader { scenario, words: &|| &words, report };
        let root = scenario.steps.first().map_or("", |step| &step.config.root);
        let mut top = Declarations::default();
        reader.blocks(&mut top, at_top, None);
        reader.add_unnamed(&mut top, root);

        let (mut steps, mut last_root) = (Vec::<Declarations>::new(), root);
        for (index, step) in scenario.steps.iter().enumerate() {
            let before = steps.last().unwrap_or(&top).0.iter();
            let mut own =
                Declarations(before.map(|(address, declared)| (address.clone(), declared.carried())).collect());
            if std::mem::replace(&mut last_root, &step.config.root) != step.config.root {
                own.0.values_mut().for_each(|declared| reader.follow_mock(declared, last_root));
            }
            reader.blocks(&mut own, in_steps.get(index).map_or(&[], Vec::as_slice), Some(&top));
            steps.push(own);
        }
        (top, steps)
    };
    scenario.providers = top;
    scenario.steps.iter_mut().zip(steps).for_each(|(step, own)| step.providers = own);
}

fn mock_address() -> Address {
    Address { name: "tfcoremock".to_owned(), ..Address::corner() }
}

/// A tfcoremock directory that has been applied holds a state and object files, and neither makes sense alone. A state
/// with any other provider's objects may be the user's real one.
fn mock_state(scenario: &Scenario) -> Option<Arc<str>> {
    let path = scenario.place.dir.join("terraform.tfstate");
    let belongs = scenario.source.is_none() || scenario.files.tree.has("terraform.resource");
    if !belongs || !scenario.files.mention("tfcoremock") || path.is_symlink() {
        return None;
    }
    let text = read_text(&path).ok()?;
    let state: serde_json::Value = json::parse(text.as_bytes()).ok()?;
    let providers = state["resources"].as_array()?.iter().map(|it| Address::of_configuration(it["provider"].as_str()?));
    let providers: BTreeSet<_> = providers.collect::<Option<_>>()?;
    providers.iter().filter(|address| !address.is_built_in()).eq([&mock_address()]).then(|| text.into())
}

struct Reader<'a> {
    scenario: &'a Scenario,
    words: &'a dyn Fn() -> &'a Words,
    report: &'a dyn Fn(Problem),
}

impl Reader<'_> {
    fn surveys(&self) -> impl Iterator<Item = &Survey> {
        self.scenario.steps.iter().flat_map(|step| step.config.surveys())
    }

    /// An address as it is to be installed: from the registry that the configuration names, if it names one.
    fn source(&self, written: &str) -> String {
        let mut in_full = DEFAULT_HOSTS.iter().map(|host| format!("{host}/{written}"));
        in_full.find(|source| self.scenario.files.mention(&format!("\"{source}\""))).unwrap_or(written.to_owned())
    }

    /// Adds the providers that need no block: those that are allowed, and tfcoremock.
    fn add_unnamed(&self, top: &mut Declarations, root: &str) {
        let is_used = |address: &Address| {
            self.surveys().any(|survey| survey.providers().contains(address))
                || self.scenario.state.as_ref().is_some_and(|state| state.contains(&address.to_string()))
        };
        for permission in &self.scenario.allow {
            let Permission::Provider(address) = permission else { continue };
            if !top.provide(address) && (is_used(address) || self.surveys().any(|survey| survey.needs_init)) {
                let origin = Origin::Published { source: self.source(&address.to_string()), version: None };
                let real = Some(Real { origin, env: Vec::new(), at: None });
                top.0.insert(address.clone(), Declared { real, ..Declared::default() });
            }
        }
        if !top.provide(&mock_address()) && is_used(&mock_address()) {
            top.0.insert(mock_address(), self.mock(root));
        }
    }

    /// tfcoremock, with the types that a configuration in `root` describes, or else that the scenario does.
    fn mock(&self, root: &str) -> Declared {
        let paths = [tree::join(root, mock::DYNAMIC_RESOURCES), mock::DYNAMIC_RESOURCES.to_owned()];
        let found = paths.iter().find_map(|path| self.scenario.files.tree.0.get_key_value(path));
        let read = || {
            let bytes = found.map(|(_, file)| file.bytes()).transpose().map_err(|error| error.to_string())?;
            mock::declaration(bytes.as_deref(), &|name| (self.words)().has(name))
        };
        let declaration = read().unwrap_or_else(|why| {
            let path = tree::join(&self.scenario.place.shown, found.map_or("", |(path, _)| path));
            (self.report)(Problem::new(format!("cannot use `{path}`: {why}")));
            Default::default()
        });
        Declared { declaration: Arc::new(declaration), ..Declared::default() }
    }

    /// Takes up the types of another configuration, if it has its own.
    fn follow_mock(&self, declared: &mut Declared, root: &str) {
        if declared.declaration.base == Base::Mock
            && self.scenario.files.tree.has(&tree::join(root, mock::DYNAMIC_RESOURCES))
        {
            for (kind, types) in self.mock(root).declaration.types.clone() {
                Arc::make_mut(&mut declared.declaration).types.entry(kind).or_default().extend(types);
            }
        }
    }

    /// `top` is given for the blocks of a step.
    fn blocks(&self, all: &mut Declarations, blocks: &[Block], top: Option<&Declarations>) {
        let mut seen = BTreeSet::new();
        for block in blocks {
            let Some((label, at)) = block.label("NAMESPACE/NAME") else { continue };
            let refuse = |message: &str, help: &str| block.report(at.problem(message).help(help));
            match label.parse::<Address>() {
                Err(error) => block.report(at.problem(error)),
                Ok(address) if address.is_built_in() => refuse("this provider is part of the engine", "name another"),
                Ok(address) if !seen.insert(address.clone()) => {
                    refuse(&format!("a second block for `{address}`"), "merge it into the first");
                }
                Ok(address) if top.is_some_and(|top| !top.provide(&address)) => {
                    refuse(&format!("the scenario has no provider `{address}`"), "name it at the top of the file too");
                }
                Ok(address) => {
                    let declared = all.0.entry(address.clone()).or_insert_with(|| Declared::at(&address));
                    self.provider(declared, &address, label, block.body(), top.is_some());
                }
            }
        }
    }

    fn provider(&self, declared: &mut Declared, address: &Address, label: &str, mut body: Body, in_step: bool) {
        let (stand_in, binary, version) =
            (body.attribute("stand_in"), body.attribute("binary"), body.attribute("version"));
        if let [_, second, ..] = Vec::from_iter([&stand_in, &binary, &version].into_iter().flatten())[..] {
            second.report(second.at.problem("give only one of `stand_in`, `binary` and `version`"));
        }
        let names_real = binary.as_ref().or(version.as_ref()).map(|key| key.value_span());
        let switches = if declared.real.is_some() { stand_in.is_some() } else { names_real.is_some() };
        if in_step && switches {
            body.report(body.at.problem("a step cannot swap a real provider for another kind, or the reverse"));
            return body.abandon();
        }
        let dir = &self.scenario.place.dir;
        if names_real.is_some() || declared.real.is_some() {
            let version = version.and_then(|key| {
                let text = key.get::<String>()?;
                (text.parse::<semver::Version>().is_ok() || key.parsed::<Constraint>().is_some()).then_some(text)
            });
            let origin = (binary.and_then(|key| key.get::<String>()).map(|path| Origin::Binary(dir.join(path))))
                .or(version.map(|version| Origin::Published { source: self.source(label), version: Some(version) }));
            let before = declared.real.take();
            let env = body.get("env").or(before.as_ref().map(|real| real.env.clone())).unwrap_or_default();
            let at = names_real.or(before.as_ref().and_then(|real| real.at.clone()));
            declared.real = origin.or(before.map(|real| real.origin)).map(|origin| Real { origin, env, at });
            for block in body.blocks(&[&types::BLOCKS[..], &faults::BLOCKS].concat()) {
                let problem = block.at.problem(format!("a real provider takes no `{}` block", block.kind()));
                block.report(problem.help("it does what its own code says; a `stand_in` can be told otherwise"));
            }
            return;
        }
        if let Some((key, name)) = stand_in.and_then(|key| Some((key.clone(), key.get::<String>()?))) {
            let stand_in = StandIn { path: dir.join(&name), address: address.clone() };
            match stand_in.declaration((self.words)()) {
                Ok(declaration) => (declared.declaration, declared.stand_in) = (Arc::new(declaration), Some(stand_in)),
                Err(why) => {
                    let help =
                        format!("`tfcorner schema {address}` writes such a file, as `providers schema -json` does");
                    key.report(key.value_span().problem(format!("cannot use `{name}`: {why}")).help(help));
                    return body.abandon();
                }
            }
        } else if *address == mock_address() && !in_step {
            *declared = self.mock(self.scenario.steps.first().map_or("", |step| &step.config.root));
        }
        let is_used = |kind, name: &str| self.surveys().any(|survey| survey.types.contains(&(kind, name.to_owned())));
        let is_described = declared.stand_in.is_some();
        types::read(&mut declared.declaration, &mut body, &|kind, name| !is_described || is_used(kind, name));
        faults::read(declared, &mut body, in_step);

        let dies = declared.faults.iter().any(|(_, fault)| fault.effect.delivery == Some(Delivery::Die));
        declared.launched |= body.get("launched").unwrap_or(false) || dies || !declared.handshakes.is_empty();
    }
}
