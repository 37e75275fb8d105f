//! Serves the providers of one case, and makes them what each step wants.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tfcorner_hcl::config::ParsedFiles;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::Misfire;
use tfcorner_model::permission::Permission;
use tfcorner_model::providers::{Origin, ProviderAddress, Real};
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::declared::mock;
use tfcorner_provider::proxy::{Ledger, Proxy};
use tfcorner_provider::{Call, Kind, Protocol, Provider, Schema, serve};

use super::hosted_provider::{FaultCounts, HostedProvider};
use super::install::provider_binary;
use super::log::Log;
use super::real::{Confinement, Launcher, Program};
use super::relay::{self, Relays};
use crate::context::Context;
use crate::engine::Engine;
use crate::halt::Halt;
use crate::observe::Schemas;
use crate::options::Options;
use crate::pool::runtime;
use crate::process::Sandbox;
use crate::workspace::Workspace;

/// The most time that an engine is given to stop a real provider and save its state.
const LONGEST_GRACE: Duration = Duration::from_secs(30);

/// The least time that a real provider is given for a call of ours, however short the engine's is.
const SHORTEST_LIMIT: Duration = Duration::from_secs(10);

/// The providers of one case, served until this is dropped.
pub struct CaseProviders {
    hosts: BTreeMap<ProviderAddress, HostedProvider>,
    protocol: Protocol,
    /// Whether the calls are kept in a journal.
    records: bool,
    /// Of each provider, as the step's last launch began.
    at_last_launch: RefCell<Vec<FaultCounts>>,
    context: Context,
    ledger: Arc<Ledger>,
    dir: PathBuf,
    last_step: String,
    /// The longest timeout of any step.
    longest: Duration,
    /// For each process of a confined provider.
    memory: u64,
    /// For each process of any other real provider.
    unconfined_memory: Option<u64>,
    allowed: BTreeSet<Permission>,
    log: Log,
    relays: Relays,
}

impl CaseProviders {
    /// Why the scenario cannot run over this protocol, if it cannot.
    pub fn obstacle(scenario: &Scenario, protocol: Protocol) -> Option<String> {
        if protocol != Protocol::V5 {
            return None;
        }
        let types = scenario.types();
        let declared = scenario.steps.iter().flat_map(|step| step.providers.0.values());
        let catalogs = declared.filter_map(|it| it.declaration.catalog(&mock::Place::default()).ok().map(Arc::new));
        let mut catalogs = catalogs.chain([Provider::corner().catalog()]);
        catalogs.find_map(|catalog| types.iter().find_map(|(kind, name)| catalog.protocol5_obstacle(*kind, name)))
    }

    pub fn start(
        scenario: &Scenario,
        protocol: Protocol,
        options: &Options,
        context: &Context,
        workspace: &Workspace,
    ) -> Self {
        let records = options.trace || scenario.watches_calls();
        let addresses: BTreeSet<_> = scenario.providers.0.keys().cloned().chain([ProviderAddress::corner()]).collect();
        let hosts = addresses.into_iter().enumerate().map(|(index, address)| {
            let host =
                HostedProvider::new(scenario, &address, workspace.sockets().join(format!("provider{index}")), options);
            if records {
                host.provider.record();
            }
            (address, host)
        });
        let mut real =
            scenario.steps.iter().flat_map(|step| step.providers.0.values()).filter_map(|it| it.real.as_ref());
        // A confined provider can create nothing outside the case.
        let ledger = match real.any(|real| !real.confined || !crate::process::can_confine()) {
            true => Ledger::announcing(workspace.real_objects_marker(&scenario.name)),
            false => Ledger::default(),
        };
        Self {
            memory: options.memory,
            unconfined_memory: options.provider_memory,
            log: Log::default(),
            allowed: scenario.allow.clone(),
            relays: Relays::default(),
            hosts: hosts.collect(),
            protocol,
            records,
            at_last_launch: RefCell::default(),
            context: context.clone(),
            ledger: Arc::new(ledger),
            dir: scenario.place.dir.clone(),
            last_step: scenario.steps.last().map(|step| step.name.clone()).unwrap_or_default(),
            longest: scenario.steps.iter().filter_map(|step| step.timeout).fold(options.timeout, Duration::max),
        }
    }

    /// Makes the providers what `step` wants them to be. The workspace has entered the step's configuration.
    pub fn prepare(&mut self, step: &Step, engine: &Engine, workspace: &Workspace) -> Result<(), Halt> {
        self.at_last_launch.take();
        let (mut launched, survey) = (Vec::new(), step.config.survey(engine.release.product));
        for (address, host) in &mut self.hosts {
            let constraints = survey.constraint(address);
            let declared = step.providers.0.get(address);
            let protocol = match declared.and_then(|declared| declared.real.as_ref()) {
                Some(Real { origin, env, confined, .. }) => {
                    if *confined
                        && !crate::process::can_confine()
                        && !self.allowed.contains(&Permission::Provider(address.clone()))
                    {
                        return Err(Halt::scenario(format!(
                            "refused: this system cannot confine the real provider `{address}`; if you trust it, put \
                             `allow = [\"{address}\"]` in scenario.hcl, or pass `--allow {address}`"
                        )));
                    }
                    let (binary, handshake) = match origin {
                        Origin::Attached { protocol, network, address } => {
                            (PathBuf::from(address), Some(format!("1|{protocol}|{network}|{address}|grpc")))
                        }
                        _ => (provider_binary(origin, address, &constraints, engine, &self.context)?, None),
                    };
                    let confinement = if *confined {
                        Confinement::new(&binary, &workspace.directories(), self.memory)?
                    } else {
                        None
                    };
                    let program = Program {
                        binary,
                        handshake,
                        confinement,
                        memory: self.unconfined_memory,
                        env: env.clone(),
                        cwd: workspace.cwd(),
                        home: workspace.private("home"),
                        sockets: workspace.sockets().to_owned(),
                    };
                    let has_files = step.config.tree.under(&step.config.root).any(|path| Role::of(path).is_none());
                    let among = has_files.then(|| self.dir.join(&step.config.root));
                    let launcher =
                        Launcher { program, cancellation: self.context.cancellation.clone(), log: self.log.clone() };
                    host.run(launcher, among.as_deref(), self.longest.max(SHORTEST_LIMIT), &self.ledger)?
                }
                None => {
                    host.declare(declared, &mock::Place { cwd: workspace.cwd(), fence: workspace.copy() })?;
                    self.protocol
                }
            };
            host.listen(protocol)?;
            launched.extend(host.launched.then_some((address, constraints, protocol, &*host.socket)));
        }
        Ok(relay::install_for_cli(&self.relays, &launched, workspace)?)
    }

    /// Has stand-ins serve the types that these downloaded modules use.
    pub fn serve_modules(&self, modules: &ParsedFiles) -> Result<(), Halt> {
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
    pub fn install_relay(&self, address: &ProviderAddress, path: &Path) -> Result<bool, Halt> {
        let served = self.hosts.get(address).and_then(|host| Some((host.protocol()?, &host.socket)));
        let Some((protocol, socket)) = served else { return Ok(false) };
        self.relays.install(path, protocol, socket)?;
        Ok(true)
    }

    /// Lets an engine in this sandbox launch the providers.
    pub fn allow_relays(&self, sandbox: &mut Sandbox) -> std::io::Result<()> {
        self.relays.allow(sandbox)
    }

    /// The sandboxes of the real providers that are confined.
    pub fn sandboxes(&self) -> impl Iterator<Item = &Sandbox> {
        self.hosts.values().filter_map(HostedProvider::sandbox)
    }

    /// Whether a real provider is limited in its memory, as a confined one always is.
    pub fn any_is_confined(&self) -> bool {
        self.sandboxes().next().is_some() || self.unconfined_memory.is_some()
    }

    /// Says which phase the calls from now on belong to.
    pub fn begin(&self, phase: Phase) -> Result<(), Halt> {
        self.at_last_launch.replace(self.fault_counts());
        self.hosts.values().try_for_each(|host| host.begin(phase))
    }

    /// Makes a launch that the scenario did not ask for, to see the last one in another form. It meets the faults that
    /// the last one met, and counts for none.
    pub fn replaying<T>(&self, launch: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
        let set = |counts: &[FaultCounts]| {
            self.hosts.values().zip(counts).try_for_each(|(host, it)| host.set_fault_counts(it))
        };
        let now = self.fault_counts();
        set(&self.at_last_launch.borrow())?;
        let outcome = launch();
        set(&now).and(outcome)
    }

    fn fault_counts(&self) -> Vec<FaultCounts> {
        self.hosts.values().map(HostedProvider::fault_counts).collect()
    }

    /// The time that an engine with this timeout needs between SIGINT and SIGKILL, if more than usual.
    pub fn grace(&self, timeout: Duration) -> Option<Duration> {
        self.hosts.values().any(|host| host.proxy().is_some()).then(|| timeout.min(LONGEST_GRACE))
    }

    /// Ends the processes of real providers once the engine is gone. An apply that is still running has `grace` to end.
    /// If any provider has died or failed to start since the last time, returns what such providers had to say.
    pub fn retire(&self, grace: Duration) -> Option<String> {
        let cleanup = self.context.cancellation.cleanup();
        let proxies = self.hosts.values().filter_map(HostedProvider::proxy);
        let words = proxies.filter_map(|proxy| Some(runtime().ok()?.block_on(proxy.retire(grace, cleanup))));
        let words: Vec<_> = words.flatten().collect();
        (self.take_death() || !words.is_empty()).then(|| words.join("\n"))
    }

    /// Whether a provider has died or failed to start since the last time, as far as can be told without ending any.
    pub fn take_death(&self) -> bool {
        let has_died = |host: &&HostedProvider| {
            let is_dead = |proxy: &Proxy| runtime().is_ok_and(|runtime| runtime.block_on(proxy.has_lost_a_process()));
            host.take_death() || host.proxy().is_some_and(is_dead)
        };
        self.hosts.values().filter(has_died).count() > 0
    }

    /// Whether the code of one of our own providers has panicked.
    pub fn have_panicked(&self) -> bool {
        self.hosts.values().any(|host| host.provider.has_panicked())
    }

    /// Whether engines start a process for any of them.
    pub fn any_is_launched(&self) -> bool {
        self.hosts.values().any(|host| host.launched)
    }

    /// The faults and drift that should have happened by the end of this step, and have not.
    pub fn misfires(&self, step: &Step) -> Vec<Misfire> {
        self.hosts.values().flat_map(|host| host.misfires(step.name == self.last_step)).collect()
    }

    /// Deletes what real providers have created, and names each object that may still exist.
    pub fn close(self) -> Vec<String> {
        self.retire(Duration::ZERO);
        let destroy = self.ledger.destroy(self.longest.max(SHORTEST_LIMIT), self.context.cancellation.cleanup());
        runtime().map(|runtime| runtime.block_on(destroy)).unwrap_or_default()
    }

    /// Whether the case or the step has a `fault`.
    fn has_faults(&self) -> bool {
        self.hosts.values().any(HostedProvider::has_faults)
    }

    /// Whether anything depends on the phase in which a call is made.
    pub fn tells_phases_apart(&self) -> bool {
        self.records || self.has_faults()
    }

    /// The schemas of the real providers that have been started.
    pub fn real_catalogs(&self) -> Vec<Arc<tfcorner_provider::Catalog>> {
        self.hosts.values().filter(|host| host.proxy().is_some()).map(|host| host.provider.catalog()).collect()
    }

    /// What real providers have logged since the last time. That of a process comes when it has ended.
    pub fn take_log(&self) -> String {
        self.log.take()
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

impl Schemas for CaseProviders {
    fn schema(&self, provider: &ProviderAddress, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        self.hosts.get(provider)?.provider.schema(kind, type_name)
    }
}
