//! Reads the `provider` blocks of a scenario and of its steps.

use std::collections::BTreeSet;
use std::sync::Arc;

use tfcorner_model::engine::Constraint;
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problem;
use tfcorner_model::providers::{DEFAULT_HOSTS, Declarations, Declared, Origin, ProviderAddress, Real, StandIn};
use tfcorner_model::scenario::Scenario;
use tfcorner_model::tree;
use tfcorner_proto::value::Value;
use tfcorner_provider::Delivery;
use tfcorner_provider::declared::{Base, mock};

use super::stand_in::{Words, meta_of, stand_in_declaration};
use super::{faults, types};
use crate::directory;
use crate::document::{Block, Body};

/// Gives the scenario and each of its steps their providers. `in_steps` has the blocks of each step, in order.
pub fn declare<'w>(
    scenario: &mut Scenario,
    at_top: &[Block],
    in_steps: &[Vec<Block>],
    words: &dyn Fn() -> &'w Words,
    meta_arguments: Option<&BTreeSet<String>>,
    report: &dyn Fn(Problem),
) {
    let (top, steps) = {
        let scenario = &*scenario;
        let stored = scenario.state.iter().flat_map(|state| state.resources.iter().flatten());
        let stored: BTreeSet<_> =
            stored.filter_map(|address| Some(address.resource.as_ref()?.type_name.as_str())).collect();
        let reader =
            Reader { scenario, is_named: &|name| stored.contains(name) || words().has(name), meta_arguments, report };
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
                for declared in own.0.values_mut() {
                    reader.follow_mock(declared, last_root);
                }
            }
            reader.blocks(&mut own, in_steps.get(index).map_or(&[], Vec::as_slice), Some(&top));
            steps.push(own);
        }
        (top, steps)
    };
    scenario.providers = top;
    for (step, own) in scenario.steps.iter_mut().zip(steps) {
        step.providers = own;
    }
}

struct Reader<'a> {
    scenario: &'a Scenario,
    /// Whether the scenario may need the type or function with this name.
    is_named: &'a dyn Fn(&str) -> bool,
    /// What the configuration's `provider_meta` blocks set, if it has any.
    meta_arguments: Option<&'a BTreeSet<String>>,
    report: &'a dyn Fn(Problem),
}

impl Reader<'_> {
    /// An address as it is to be installed: from the registry that the configuration names, if it names one.
    fn source(&self, written: &str) -> String {
        let mut in_full = DEFAULT_HOSTS.iter().map(|host| format!("{host}/{written}"));
        in_full
            .find(|source| self.scenario.surveys().any(|survey| survey.sources.contains(source)))
            .unwrap_or(written.to_owned())
    }

    /// Adds the providers that need no block: those that are allowed, and tfcoremock.
    fn add_unnamed(&self, top: &mut Declarations, root: &str) {
        let is_used = |address: &ProviderAddress| {
            self.scenario.surveys().any(|survey| survey.providers().contains(address))
                || self.scenario.state.as_ref().is_some_and(|state| state.providers.contains(address))
        };
        for permission in &self.scenario.allow {
            let Permission::Provider(address) = permission else { continue };
            if !top.provide(address) && (is_used(address) || self.scenario.surveys().any(|survey| survey.needs_init)) {
                let origin = Origin::Published { source: self.source(&address.to_string()), version: None };
                let real = Some(Real { origin, env: Vec::new(), confined: false, at: None });
                top.0.insert(address.clone(), Declared { real, ..Declared::default() });
            }
        }
        if !top.provide(&ProviderAddress::tfcoremock()) && is_used(&ProviderAddress::tfcoremock()) {
            top.0.insert(ProviderAddress::tfcoremock(), self.mock(root));
        }
    }

    /// tfcoremock, with the types that a configuration in `root` describes, or else that the scenario does.
    fn mock(&self, root: &str) -> Declared {
        let paths = [tree::join(root, mock::DYNAMIC_RESOURCES), mock::DYNAMIC_RESOURCES.to_owned()];
        let found = paths.iter().find_map(|path| self.scenario.tree.files.get_key_value(path));
        let read = || {
            let bytes = found.map(|(_, file)| directory::bytes(file)).transpose().map_err(|error| error.to_string())?;
            mock::declaration(bytes.as_deref(), self.is_named)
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
        if declared.declaration.base == Base::Mock && self.scenario.tree.has(&tree::join(root, mock::DYNAMIC_RESOURCES))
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
            match label.parse::<ProviderAddress>() {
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

    fn provider(&self, declared: &mut Declared, address: &ProviderAddress, label: &str, mut body: Body, in_step: bool) {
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
                if text.parse::<semver::Version>().is_err() {
                    Constraint::of_provider(&text).map_err(|error| key.refuse(error)).ok()?;
                }
                Some(text)
            });
            let origin = (binary.and_then(|key| match key.get::<Value>()?.as_bool() {
                Some(true) => Some(Origin::UnderTest),
                _ => key.get::<String>().map(|path| Origin::Binary(dir.join(path))),
            }))
            .or(version.map(|version| Origin::Published { source: self.source(label), version: Some(version) }));
            let before = declared.real.take();
            let env = body.get("env").or(before.as_ref().map(|real| real.env.clone())).unwrap_or_default();
            let confined = body.get("confined").unwrap_or(before.as_ref().is_some_and(|real| real.confined));
            let at = names_real.or(before.as_ref().and_then(|real| real.at.clone()));
            declared.real = origin.or(before.map(|real| real.origin)).map(|origin| Real { origin, env, confined, at });
            for block in body.blocks(&[&types::BLOCKS[..], &faults::BLOCKS].concat()) {
                let problem = block.at.problem(format!("a real provider takes no `{}` block", block.kind()));
                block.report(problem.help("it does what its own code says; a `stand_in` can be told otherwise"));
            }
            return;
        }
        if stand_in.as_ref().and_then(|key| key.get::<Value>()?.as_bool()) == Some(true) {
            declared.imitates = true;
        } else if let Some((key, name)) = stand_in.and_then(|key| Some((key.clone(), key.get::<String>()?))) {
            let stand_in = StandIn { path: dir.join(&name), address: address.clone() };
            match stand_in_declaration(&stand_in, self.is_named) {
                Ok(declaration) => (declared.declaration, declared.stand_in) = (Arc::new(declaration), Some(stand_in)),
                Err(why) => {
                    let help =
                        format!("`tfcorner schema {address}` writes such a file, as `providers schema -json` does");
                    key.report(key.value_span().problem(format!("cannot use `{name}`: {why}")).help(help));
                    return body.abandon();
                }
            }
        } else if *address == ProviderAddress::tfcoremock() && !in_step {
            *declared = self.mock(self.scenario.steps.first().map_or("", |step| &step.config.root));
        }
        let is_used =
            |kind, name: &str| self.scenario.surveys().any(|survey| survey.types.contains(&(kind, name.to_owned())));
        let is_described = declared.stand_in.is_some();
        types::read(&mut declared.declaration, &mut body, &|kind, name| !is_described || is_used(kind, name));
        faults::read(declared, &mut body, in_step);
        if let (true, None, Some(names)) =
            (is_described || declared.imitates, &declared.declaration.meta, self.meta_arguments)
        {
            Arc::make_mut(&mut declared.declaration).meta = Some(meta_of(names));
        }

        let dies = declared.faults.iter().any(|(_, fault)| fault.effect.delivery == Some(Delivery::Die));
        declared.launched |= body.get("launched").unwrap_or(false) || dies || !declared.handshakes.is_empty();
    }
}
