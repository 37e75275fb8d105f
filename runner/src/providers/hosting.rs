//! Serves the providers of one case, and makes them what each step wants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tfcorner_provider::declared::{Base, Declaration, mock};
use tfcorner_provider::fault::{Armed, Drift, Fault, Stage};
use tfcorner_provider::proxy::{Ledger, Proxy};
use tfcorner_provider::serve::{self, Hosted};
use tfcorner_provider::{Call, Catalog, Kind, Protocol, Provider, Schema};

use super::declarations::Declared;
use super::real::{Program, Real};
use super::relay::{self, ArmedHandshake};
use super::stand_in::{StandIn, Words};
use super::{Address, runtime};
use crate::config::{Role, Tree};
use crate::drive::{Halt, Settings, Workspace};
use crate::engine::Engine;
use crate::interrupt;
use crate::observe::Schemas;
use crate::results::{Failure, Phase};
use crate::scenario::{Scenario, Step, StepKind};
use crate::syntax::Span;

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

struct Host {
    provider: Provider,
    socket: PathBuf,
    server: Option<(Protocol, Hosted)>,
    launched: bool,
    /// What the provider's catalog was made from.
    made_from: Option<(Arc<Declaration>, PathBuf)>,
    stand_in: Option<StandIn>,
    /// The types of a stand-in that only downloaded modules use.
    downloaded: Mutex<Catalog>,
    real: Option<(Program, Arc<Proxy>)>,
    stage: Option<Arc<Stage>>,
    of_case: Mischief,
    of_step: Mischief,
}

#[derive(Default)]
struct Mischief {
    faults: Vec<(Span, Arc<Armed<Fault>>)>,
    drift: Vec<(Span, Arc<Armed<Drift>>)>,
    handshakes: Vec<(Span, ArmedHandshake)>,
}

impl Mischief {
    fn arm(declared: &Declared, socket: &Path) -> Self {
        let handshake = |(at, it): &(Span, relay::Handshake)| (at.clone(), it.arm(socket, at.range.start));
        Self {
            faults: declared.faults.iter().map(|(at, it)| (at.clone(), Armed::new(it.clone()))).collect(),
            drift: declared.drift.iter().map(|(at, it)| (at.clone(), Armed::new(it.clone()))).collect(),
            handshakes: declared.handshakes.iter().map(handshake).collect(),
        }
    }

    fn misfires(&self) -> impl Iterator<Item = Failure> {
        let faults = self.faults.iter().map(|(at, it)| ("fault", at, it.shortfall()));
        let handshakes = self.handshakes.iter().map(|(at, it)| ("fault", at, it.shortfall()));
        let drift = self.drift.iter().map(|(at, it)| ("drift", at, it.shortfall()));
        faults.chain(handshakes).chain(drift).filter_map(|(what, at, why)| {
            let message = format!("this {what} never happened: {}", why?);
            Some(Failure { message, at: Some(at.location()), ..Failure::default() })
        })
    }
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
            let (provider, socket) =
                (Provider::new(needed(scenario, &address)), workspace.sockets().join(format!("provider{index}")));
            if settings.record {
                provider.record();
            }
            let mut everywhere = scenario.steps.iter().map(|step| &step.providers).chain([&scenario.providers]);
            let host = Host {
                launched: everywhere.any(|all| all.0.get(&address).is_some_and(|declared| declared.launched)),
                of_case: scenario.providers.0.get(&address).map(|it| Mischief::arm(it, &socket)).unwrap_or_default(),
                of_step: Mischief::default(),
                provider,
                socket,
                server: None,
                made_from: None,
                stand_in: None,
                downloaded: Mutex::default(),
                real: None,
                stage: None,
            };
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
            if host.server.take_if(|(spoken, _)| *spoken != protocol).is_some() || host.server.is_none() {
                let server = Hosted::start(runtime()?.handle(), host.provider.clone(), protocol, &host.socket)?;
                host.server = Some((protocol, server));
            }
            launched.extend(host.launched.then_some((address, constraints, protocol, &*host.socket)));
        }
        Ok(relay::install_for_cli(&launched, workspace)?)
    }

    /// Has stand-ins serve the types that these downloaded modules use.
    pub fn serve_modules(&self, modules: &Tree) -> Result<(), Halt> {
        for (host, stand_in) in self.hosts.values().filter_map(|host| Some((host, host.stand_in.as_ref()?))) {
            let more = stand_in.declaration(&Words::of(modules)).and_then(|it| it.catalog(&mock::Place::default()));
            let more =
                more.map_err(|why| Halt::scenario(format!("cannot use `{}`: {why}", stand_in.path.display())))?;
            host.downloaded.lock().types.extend(more.types);
            host.publish(host.provider.catalog().as_ref().clone());
        }
        Ok(())
    }

    /// Tells a launch of the engine where the providers are that it does not start itself.
    pub fn attach(&self, command: &mut Command) {
        let attached = self.hosts.iter().filter(|(_, host)| !host.launched);
        let addresses: Vec<_> = attached.map(|(address, host)| (address.in_full(), host)).collect();
        let entries =
            addresses.iter().filter_map(|(names, host)| Some((names, host.server.as_ref()?.0, &*host.socket)));
        let entries =
            entries.flat_map(|(names, protocol, socket)| names.iter().map(move |it| (&**it, protocol, socket)));
        command.env("TF_REATTACH_PROVIDERS", serve::reattach(&entries.collect::<Vec<_>>()));
    }

    /// Writes at `path` a program that an engine can launch as this provider. `false` if the case has no such provider.
    pub fn install_relay(&self, address: &Address, path: &Path) -> Result<bool, Halt> {
        let Some(Host { server: Some((protocol, _)), socket, .. }) = self.hosts.get(address) else { return Ok(false) };
        relay::install(path, *protocol, socket)?;
        Ok(true)
    }

    /// Says which phase the calls from now on belong to.
    pub fn begin(&self, phase: Phase) -> Result<(), Halt> {
        for host in self.hosts.values() {
            host.stage.iter().for_each(|stage| stage.enter(phase.name()));
            if host.launched {
                let handshakes = host.of_step.handshakes.iter().chain(&host.of_case.handshakes);
                relay::post(&host.socket, handshakes.map(|(_, handshake)| handshake), phase)?;
            }
        }
        Ok(())
    }

    /// The time that an engine with this timeout needs between SIGINT and SIGKILL, if more than usual.
    pub fn grace(&self, timeout: Duration) -> Option<Duration> {
        self.hosts.values().any(|host| host.real.is_some()).then(|| timeout.min(LONGEST_GRACE))
    }

    /// Ends the processes of real providers once the engine is gone, and returns the last words of those that died.
    /// An apply that is still running has `grace` to end.
    pub fn retire(&self, grace: Duration) -> String {
        let proxies = self.hosts.values().filter_map(|host| host.real.as_ref());
        let words =
            proxies.filter_map(|(_, proxy)| Some(runtime().ok()?.block_on(proxy.retire(grace, interrupt::insisted))));
        words.flatten().collect::<Vec<_>>().join("\n")
    }

    /// The faults and drift that should have happened by the end of this step, and have not.
    pub fn misfires(&self, step: &Step) -> Vec<Failure> {
        let of_case = self.hosts.values().map(|host| &host.of_case).filter(|_| step.name == self.last_step);
        self.hosts.values().map(|host| &host.of_step).chain(of_case).flat_map(Mischief::misfires).collect()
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

/// The built-in types that the scenario can reach. Every launch of an engine reads the whole schema, which for all of
/// them is a tenth of its time.
fn needed(scenario: &Scenario, address: &Address) -> Catalog {
    let mut catalog = if *address == Address::corner() { Catalog::corner() } else { Catalog::default() };
    let mut surveys = scenario.steps.iter().flat_map(|step| step.config.surveys());
    // For a type that is missing, an engine suggests another.
    let is_missing = |(kind, name): &(Kind, String)| name.starts_with("corner_") && catalog.get(*kind, name).is_none();
    if surveys.any(|survey| survey.needs_init || survey.types.iter().any(is_missing))
        || scenario.steps.iter().any(|step| matches!(step.kind, StepKind::Command(_)))
    {
        return catalog;
    }
    let texts = [scenario.source.as_ref().map(|source| source.text.as_str()), scenario.state.as_deref()];
    let is_named = |name: &str| scenario.files.mention(name) || texts.iter().flatten().any(|text| text.contains(name));
    catalog.types.retain(|(_, name), _| is_named(name));
    if !is_named("::") {
        catalog.functions.clear();
    }
    catalog
}

impl Host {
    /// Has a real provider answer, and says which protocol it speaks.
    fn run(
        &mut self,
        program: Program,
        among: Option<&Path>,
        limit: Duration,
        ledger: &Arc<Ledger>,
    ) -> Result<Protocol, Halt> {
        let proxy = match self.real.take().filter(|(running, _)| *running == program) {
            Some((_, proxy)) => proxy,
            None => program.plugin(among, limit).map(|(plugin, fresh)| Proxy::new(plugin, ledger, fresh))?,
        };
        self.provider.set_proxy(proxy.clone());
        Ok(self.real.insert((program, proxy)).1.plugin().profile.protocol)
    }

    /// Answers as the step declares. With no declaration this is the corner provider, as it has been so far.
    fn play(&mut self, declared: Option<&Declared>, place: &mock::Place) -> Result<(), Halt> {
        let Some(declared @ Declared { declaration, .. }) = declared else { return Ok(()) };
        let is_current = |(known, cwd): &(_, PathBuf)| Arc::ptr_eq(known, declaration) && *cwd == place.cwd;
        let is_built_in = declaration.base == Base::Corner && declaration.is_empty();
        if !is_built_in && !self.made_from.as_ref().is_some_and(is_current) {
            self.publish(declaration.catalog(place).map_err(Halt::scenario)?);
            self.made_from = Some((declaration.clone(), place.cwd.clone()));
        }
        self.stand_in.clone_from(&declared.stand_in);
        self.of_step = Mischief::arm(declared, &self.socket);
        let faults = self.of_case.faults.iter().chain(&self.of_step.faults).map(|(_, fault)| fault.clone());
        let drift = self.of_step.drift.iter().map(|(_, drift)| drift.clone());
        let files = mock::Files::of(declaration, place);
        self.stage = Some(Stage::install(&self.provider, faults.collect(), drift.collect(), files));
        Ok(())
    }

    fn publish(&self, mut catalog: Catalog) {
        for (key, definition) in &self.downloaded.lock().types {
            catalog.types.entry(key.clone()).or_insert_with(|| definition.clone());
        }
        self.provider.set_catalog(catalog);
    }
}

impl Schemas for Hosting {
    fn schema(&self, provider: &Address, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        self.hosts.get(provider)?.provider.schema(kind, type_name)
    }
}
