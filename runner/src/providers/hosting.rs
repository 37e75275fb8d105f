//! Serves the providers of one case, and makes them what each step wants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tfcorner_provider::declared::mock;
use tfcorner_provider::proxy::Ledger;
use tfcorner_provider::{Call, Kind, Protocol, Provider, Schema, serve};

use super::host::Host;
use super::real::{Program, Real};
use super::{Address, relay};
use crate::config::{Role, Tree};
use crate::drive::{Halt, Settings, Workspace};
use crate::engine::Engine;
use crate::interrupt;
use crate::observe::Schemas;
use crate::pool::runtime;
use crate::results::{Failure, Phase};
use crate::scenario::{Scenario, Step};

/// The most time that an engine is given to stop a real provider and save its state.
const LONGEST_GRACE: Duration = Duration::from_secs(30);

/// The least time that a real provider is given for a call of ours, however short the engine's is.
const SHORTEST_LIMIT: Duration = Duration::from_secs(10);

/// The providers of one case, served until this is dropped.
pub struct Hosting {
    hosts: BTreeMap<Address, Host>,
    settings: Settings,
    ledger: Arc<Ledger>,
    dir: PathBuf,
    last_step: String,
    /// The longest timeout of any step.
    longest: Duration,
}

impl Hosting {
    /// Why the scenario cannot run over this protocol, if it cannot.
    pub fn obstacle(scenario: &Scenario, protocol: Protocol) -> Option<String> {
        let text = scenario.source.as_ref().map_or("", |source| &source.text);
        scenario.steps.iter().filter(|_| protocol == Protocol::V5).find_map(|step| {
            let declared = step.providers.0.values().map(|declared| &declared.declaration);
            let catalogs = declared.clone().filter_map(|it| it.catalog(&mock::Place::default()).ok().map(Arc::new));
            let used = step.config.surveys().flat_map(|survey| &survey.types).map(|(kind, name)| (*kind, name));
            // An `import` step can name a type that no configuration has yet.
            let named = declared.flat_map(|it| it.types.get(&Kind::Resource)).flat_map(BTreeMap::keys);
            let named = named.filter(|name| text.contains(&format!("{name}."))).map(|name| (Kind::Resource, name));
            let types: Vec<_> = used.chain(named).collect();
            let mut catalogs = catalogs.chain([Provider::corner().catalog()]);
            catalogs.find_map(|catalog| types.iter().find_map(|(kind, name)| catalog.protocol5_obstacle(*kind, name)))
        })
    }

    pub fn start(scenario: &Scenario, settings: Settings, workspace: &Workspace) -> Self {
        let addresses: BTreeSet<_> = scenario.providers.0.keys().cloned().chain([Address::corner()]).collect();
        let hosts = addresses.into_iter().enumerate().map(|(index, address)| {
            let host = Host::new(scenario, &address, workspace.sockets().join(format!("provider{index}")));
            if settings.record {
                host.provider.record();
            }
            (address, host)
        });
        Self {
            hosts: hosts.collect(),
            settings,
            ledger: Arc::default(),
            dir: scenario.place.dir.clone(),
            last_step: scenario.steps.last().map(|step| step.name.clone()).unwrap_or_default(),
            longest: scenario.steps.iter().filter_map(|step| step.timeout).fold(settings.timeout, Duration::max),
        }
    }

    /// Makes the providers what `step` wants them to be. The workspace has entered the step's configuration.
    pub fn prepare(&mut self, step: &Step, engine: &Engine, workspace: &Workspace) -> Result<(), Halt> {
        let (mut launched, survey) = (Vec::new(), step.config.survey(engine.release.product));
        for (address, host) in &mut self.hosts {
            let constraints = survey.constraint(address);
            let declared = step.providers.0.get(address);
            let protocol = match declared.and_then(|declared| declared.real.as_ref()) {
                Some(Real { origin, env, .. }) => {
                    let program = Program {
                        binary: origin.binary(address, &constraints, engine)?,
                        env: env.clone(),
                        cwd: workspace.cwd(),
                        home: workspace.private("home"),
                        sockets: workspace.sockets().to_owned(),
                    };
                    let has_files =
                        step.config.files.tree.under(&step.config.root).any(|path| Role::of(path).is_none());
                    let among = has_files.then(|| self.dir.join(&step.config.root));
                    host.run(program, among.as_deref(), self.longest.max(SHORTEST_LIMIT), &self.ledger)?
                }
                None => {
                    host.play(declared, &mock::Place { cwd: workspace.cwd(), fence: workspace.copy() })?;
                    self.settings.protocol
                }
            };
            host.listen(protocol)?;
            launched.extend(host.launched.then_some((address, constraints, protocol, &*host.socket)));
        }
        Ok(relay::install_for_cli(&launched, workspace)?)
    }

    /// Has stand-ins serve the types that these downloaded modules use.
    pub fn serve_modules(&self, modules: &Tree) -> Result<(), Halt> {
        self.hosts.values().try_for_each(|host| host.serve_modules(modules))
    }

    /// Tells a launch of the engine where the providers are that it does not start itself.
    pub fn attach(&self, command: &mut Command) {
        let attached = self.hosts.iter().filter(|(_, host)| !host.launched);
        let addresses: Vec<_> = attached.map(|(address, host)| (address.in_full(), host)).collect();
        let entries = addresses.iter().filter_map(|(names, host)| Some((names, host.protocol()?, &*host.socket)));
        let entries =
            entries.flat_map(|(names, protocol, socket)| names.iter().map(move |it| (&**it, protocol, socket)));
        command.env("TF_REATTACH_PROVIDERS", serve::reattach(&entries.collect::<Vec<_>>()));
    }

    /// Writes at `path` a program that an engine can launch as this provider. `false` if the case has no such provider.
    pub fn install_relay(&self, address: &Address, path: &Path) -> Result<bool, Halt> {
        let served = self.hosts.get(address).and_then(|host| Some((host.protocol()?, &host.socket)));
        let Some((protocol, socket)) = served else { return Ok(false) };
        relay::install(path, protocol, socket)?;
        Ok(true)
    }

    /// Says which phase the calls from now on belong to.
    pub fn begin(&self, phase: Phase) -> Result<(), Halt> {
        self.hosts.values().try_for_each(|host| host.begin(phase))
    }

    /// The time that an engine with this timeout needs between SIGINT and SIGKILL, if more than usual.
    pub fn grace(&self, timeout: Duration) -> Option<Duration> {
        self.hosts.values().any(|host| host.proxy().is_some()).then(|| timeout.min(LONGEST_GRACE))
    }

    /// Ends the processes of real providers once the engine is gone, and returns the last words of those that died.
    /// An apply that is still running has `grace` to end.
    pub fn retire(&self, grace: Duration) -> String {
        let proxies = self.hosts.values().filter_map(Host::proxy);
        let words =
            proxies.filter_map(|proxy| Some(runtime().ok()?.block_on(proxy.retire(grace, interrupt::insisted))));
        words.flatten().collect::<Vec<_>>().join("\n")
    }

    /// The faults and drift that should have happened by the end of this step, and have not.
    pub fn misfires(&self, step: &Step) -> Vec<Failure> {
        self.hosts.values().flat_map(|host| host.misfires(step.name == self.last_step)).collect()
    }

    /// Deletes what real providers have created, and names each object that may still exist.
    pub fn close(self) -> Vec<String> {
        self.retire(Duration::ZERO);
        let destroy = self.ledger.destroy(self.longest.max(SHORTEST_LIMIT), interrupt::insisted);
        runtime().map(|runtime| runtime.block_on(destroy)).unwrap_or_default()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        let mut calls: Vec<_> = self.hosts.values().flat_map(|host| host.provider.take_calls()).collect();
        calls.sort_by_key(|call| call.arrival);
        calls
    }

    pub fn in_flight(&self, rpc: &str) -> bool {
        self.hosts.values().any(|host| host.provider.in_flight(rpc))
    }
}

impl Schemas for Hosting {
    fn schema(&self, provider: &Address, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        self.hosts.get(provider)?.provider.schema(kind, type_name)
    }
}
