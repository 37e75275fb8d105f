//! One provider of a case: what answers for it, its socket, and the faults that it has been told to make.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tfcorner_hcl::config::ParsedFiles;
use tfcorner_hcl::providers::{Words, meta_of, stand_in_declaration};
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::Misfire;
use tfcorner_model::providers::{Declared, Handshake, ProviderAddress, StandIn};
use tfcorner_model::scenario::{Scenario, StepKind};
use tfcorner_model::source::Span;
use tfcorner_provider::declared::{Base, Declaration, mock};
use tfcorner_provider::fault::{Armed, Drift, Fault, StepFaults};
use tfcorner_provider::proxy::{Ledger, Proxy};
use tfcorner_provider::serve::Hosted;
use tfcorner_provider::{Catalog, Kind, Protocol, Provider};

use super::real::{Launcher, Program};
use super::relay;
use super::relay::ArmedHandshake;
use crate::halt::Halt;
use crate::options::Options;
use crate::pool::runtime;
use crate::process::Sandbox;

pub(super) struct HostedProvider {
    pub provider: Provider,
    pub socket: PathBuf,
    server: Option<(Protocol, Hosted)>,
    /// Whether the engine starts a process for it.
    pub launched: bool,
    /// What the provider's catalog was made from.
    made_from: Option<(Arc<Declaration>, PathBuf)>,
    stand_in: Option<StandIn>,
    /// What only downloaded modules use of a stand-in.
    downloaded: Mutex<Catalog>,
    real: Option<(Program, Arc<Proxy>)>,
    step_faults: Option<Arc<StepFaults>>,
    of_case: ArmedFaults,
    of_step: ArmedFaults,
    /// How many launches the armed faults had spoilt when that was last asked.
    spoilt_launches: Cell<usize>,
}

/// How far a provider's faults have counted.
pub(super) struct FaultCounts {
    calls: Vec<(u64, u64)>,
    launches: Vec<u64>,
}

#[derive(Default)]
struct ArmedFaults {
    faults: Vec<(Span, Arc<Armed<Fault>>)>,
    drift: Vec<(Span, Arc<Armed<Drift>>)>,
    handshakes: Vec<(Span, ArmedHandshake)>,
}

impl ArmedFaults {
    fn arm(declared: &Declared, socket: &Path) -> Self {
        let handshake = |(at, it): &(Span, Handshake)| (at.clone(), ArmedHandshake::new(it, socket, at.range.start));
        Self {
            faults: declared.faults.iter().map(|(at, it)| (at.clone(), Armed::new(it.clone()))).collect(),
            drift: declared.drift.iter().map(|(at, it)| (at.clone(), Armed::new(it.clone()))).collect(),
            handshakes: declared.handshakes.iter().map(handshake).collect(),
        }
    }

    fn misfires(&self) -> impl Iterator<Item = Misfire> {
        let faults = self.faults.iter().map(|(at, it)| ("fault", at, it.why_unapplied()));
        let handshakes = self.handshakes.iter().map(|(at, it)| ("fault", at, it.why_unapplied()));
        let drift = self.drift.iter().map(|(at, it)| ("drift", at, it.why_unapplied()));
        faults
            .chain(handshakes)
            .chain(drift)
            .filter_map(|(block, at, why)| Some(Misfire { at: at.clone(), block, why: why? }))
    }
}

impl HostedProvider {
    pub fn new(scenario: &Scenario, address: &ProviderAddress, socket: PathBuf, options: &Options) -> Self {
        let mut everywhere = scenario.steps.iter().map(|step| &step.providers).chain([&scenario.providers]);
        Self {
            launched: everywhere.any(|all| all.0.get(address).is_some_and(|declared| declared.launched)),
            of_case: scenario.providers.0.get(address).map(|it| ArmedFaults::arm(it, &socket)).unwrap_or_default(),
            of_step: ArmedFaults::default(),
            spoilt_launches: Cell::new(0),
            provider: Provider::new(needed(scenario, address, options)),
            socket,
            server: None,
            made_from: None,
            stand_in: None,
            downloaded: Mutex::default(),
            real: None,
            step_faults: None,
        }
    }

    /// The protocol that it is being served in.
    pub fn protocol(&self) -> Option<Protocol> {
        self.server.as_ref().map(|(protocol, _)| *protocol)
    }

    /// The way to the real provider, if it is one.
    pub fn proxy(&self) -> Option<&Proxy> {
        self.real.as_ref().map(|(_, proxy)| &**proxy)
    }

    /// The sandbox of the real provider, if it is one that is confined.
    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.real.as_ref()?.0.confinement.as_ref().map(|confinement| &confinement.sandbox)
    }

    pub fn listen(&mut self, protocol: Protocol) -> Result<(), Halt> {
        if self.protocol() != Some(protocol) {
            // The old server must give up the socket first.
            self.server = None;
            let server = Hosted::start(runtime()?.handle(), self.provider.clone(), protocol, &self.socket)?;
            self.server = Some((protocol, server));
        }
        Ok(())
    }

    /// Has a real provider answer, and says which protocol it speaks.
    pub fn run(
        &mut self,
        launcher: Launcher,
        among: Option<&Path>,
        limit: Duration,
        ledger: &Arc<Ledger>,
    ) -> Result<Protocol, Halt> {
        let proxy = match self.real.take().filter(|(running, _)| *running == launcher.program) {
            Some((_, proxy)) => proxy,
            None => launcher.plugin(among, limit).map(|(plugin, fresh)| Proxy::new(plugin, ledger, fresh))?,
        };
        self.provider.set_proxy(proxy.clone());
        Ok(self.real.insert((launcher.program, proxy)).1.plugin().profile.protocol)
    }

    /// Answers as the step declares. With no declaration this is the corner provider, as it has been so far.
    pub fn declare(&mut self, declared: Option<&Declared>, place: &mock::Place) -> Result<(), Halt> {
        let Some(declared @ Declared { declaration, .. }) = declared else { return Ok(()) };
        let is_current = |(known, cwd): &(_, PathBuf)| Arc::ptr_eq(known, declaration) && *cwd == place.cwd;
        let is_built_in = declaration.base == Base::Corner && declaration.is_empty();
        if !is_built_in && !self.made_from.as_ref().is_some_and(is_current) {
            self.publish(declaration.catalog(place).map_err(Halt::scenario)?);
            self.made_from = Some((declaration.clone(), place.cwd.clone()));
        }
        self.stand_in.clone_from(&declared.stand_in);
        self.of_step = ArmedFaults::arm(declared, &self.socket);
        // The count starts again, without the faults of the step before.
        self.take_death();
        let faults = self.of_case.faults.iter().chain(&self.of_step.faults).map(|(_, fault)| fault.clone());
        let drift = self.of_step.drift.iter().map(|(_, drift)| drift.clone());
        let files = mock::Files::of(declaration, place);
        self.step_faults = Some(StepFaults::install(&self.provider, faults.collect(), drift.collect(), files));
        Ok(())
    }

    /// If it is a stand-in, adds the types that these downloaded modules use.
    pub fn serve_modules(&self, modules: &ParsedFiles) -> Result<(), Halt> {
        let Some(stand_in) = &self.stand_in else { return Ok(()) };
        let words = Words::of(&modules.tree);
        let mut meta = modules.meta_arguments().map(|names| meta_of(&names));
        if let (Some(meta), Some((declaration, _))) = (&mut meta, &self.made_from) {
            meta.members.extend(declaration.meta.iter().flat_map(|own| own.members.clone()));
        }
        let more = stand_in_declaration(stand_in, &|name| words.has(name));
        let more = more.and_then(|it| Declaration { meta, ..it }.catalog(&mock::Place::default()));
        let more = more.map_err(|why| Halt::scenario(format!("cannot use `{}`: {why}", stand_in.path.display())))?;
        {
            let mut downloaded = self.downloaded.lock();
            downloaded.types.extend(more.types);
            downloaded.meta = more.meta;
        }
        self.publish(self.provider.catalog().as_ref().clone());
        Ok(())
    }

    /// Says which phase the calls from now on belong to.
    pub fn begin(&self, phase: Phase) -> Result<(), Halt> {
        if let Some(step_faults) = &self.step_faults {
            step_faults.enter(phase.name());
        }
        if self.launched {
            let handshakes = self.of_step.handshakes.iter().chain(&self.of_case.handshakes);
            relay::post(&self.socket, handshakes.map(|(_, handshake)| handshake), phase)?;
        }
        Ok(())
    }

    /// Whether a fault has killed it, or spoilt its start, since this was last asked.
    pub fn take_death(&self) -> bool {
        let handshakes = self.of_step.handshakes.iter().chain(&self.of_case.handshakes);
        let spoilt = handshakes.map(|(_, handshake)| handshake.spoilt_launches()).sum();
        (self.spoilt_launches.replace(spoilt) < spoilt) | self.provider.take_death()
    }

    pub fn fault_counts(&self) -> FaultCounts {
        let armed = [&self.of_step, &self.of_case];
        FaultCounts {
            calls: armed.iter().flat_map(|it| &it.faults).map(|(_, fault)| fault.counts()).collect(),
            launches: armed.iter().flat_map(|it| &it.handshakes).map(|(_, fault)| fault.launches()).collect(),
        }
    }

    pub fn set_fault_counts(&self, counts: &FaultCounts) -> Result<(), Halt> {
        let armed = [&self.of_step, &self.of_case];
        for ((_, fault), calls) in armed.iter().flat_map(|it| &it.faults).zip(&counts.calls) {
            fault.set_counts(*calls);
        }
        for ((_, fault), launches) in armed.iter().flat_map(|it| &it.handshakes).zip(&counts.launches) {
            fault.set_launches(*launches)?;
        }
        // Deaths are counted from here.
        self.take_death();
        Ok(())
    }

    pub fn has_faults(&self) -> bool {
        [&self.of_step, &self.of_case].iter().any(|armed| !armed.faults.is_empty() || !armed.handshakes.is_empty())
    }

    /// The step's faults and drift that have not happened, and after the last step the case's too.
    pub fn misfires(&self, is_last: bool) -> impl Iterator<Item = Misfire> {
        [&self.of_step].into_iter().chain(is_last.then_some(&self.of_case)).flat_map(ArmedFaults::misfires)
    }

    fn publish(&self, mut catalog: Catalog) {
        let downloaded = self.downloaded.lock();
        catalog.meta = downloaded.meta.clone().or(catalog.meta);
        for (key, definition) in &downloaded.types {
            catalog.types.entry(key.clone()).or_insert_with(|| definition.clone());
        }
        self.provider.set_catalog(catalog);
    }
}

/// The built-in types that the scenario can reach. Every launch of an engine reads the whole schema, which for all of
/// them is a tenth of its time.
fn needed(scenario: &Scenario, address: &ProviderAddress, options: &Options) -> Catalog {
    let mut catalog = if *address == ProviderAddress::corner() { Catalog::corner() } else { Catalog::default() };
    let types = scenario.types();
    // For a type that is missing, an engine suggests another.
    let is_missing = |(kind, name): &(Kind, String)| name.starts_with("corner_") && catalog.get(*kind, name).is_none();
    if !options.saves_launches
        || !scenario.types_are_complete()
        || types.iter().any(is_missing)
        || scenario.steps.iter().any(|step| matches!(step.kind, StepKind::Command(_)))
    {
        return catalog;
    }
    catalog.types.retain(|(_, name), _| types.iter().any(|(_, used)| used == name));
    let mut functions = scenario.surveys().flat_map(|survey| &survey.functions);
    if !functions.any(|name| name.starts_with("provider::") || name.starts_with("template")) {
        catalog.functions.clear();
    }
    catalog
}
