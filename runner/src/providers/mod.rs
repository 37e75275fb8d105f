//! The providers of a scenario, and their hosting for one case.

mod address;
pub mod relay;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

pub use address::{Address, DEFAULT_HOSTS};
use tfcorner_provider::serve::{self, Hosted};
use tfcorner_provider::{Call, Kind, Protocol, Provider, Schema};
use tokio::runtime::{Builder, Runtime};

use crate::drive::{Halt, Workspace};
use crate::engine::Engine;
use crate::observe::Schemas;
use crate::scenario::{Place, Scenario, Step};
use crate::syntax::Body;

/// The one runtime on which every case's providers are served.
pub fn runtime() -> io::Result<&'static Runtime> {
    static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
        Builder::new_multi_thread().thread_stack_size(tfcorner_proto::value::STACK_SIZE).enable_all().build()
    });
    RUNTIME.as_ref().map_err(|error| io::Error::new(error.kind(), format!("cannot start threads: {error}")))
}

/// The `provider` blocks of a scenario or of one step.
#[derive(Clone, Debug, Default)]
pub struct Declarations {}

impl Declarations {
    pub fn read(_body: &mut Body, _place: &Place) -> Self {
        Self {}
    }

    pub fn read_in_step(_body: &mut Body, _place: &Place) -> Self {
        Self {}
    }

    pub fn provide(&self, address: &Address) -> bool {
        *address == Address::corner()
    }

    /// The providers that a stand-in answers for.
    pub fn stand_ins(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The providers of one case, served until this is dropped.
pub struct Hosting {
    provider: Provider,
    protocol: Protocol,
    socket: PathBuf,
    _server: Hosted,
}

impl Hosting {
    /// Why the scenario cannot run over this protocol, if it cannot.
    pub fn obstacle(scenario: &Scenario, protocol: Protocol) -> Option<String> {
        let provider = Provider::corner();
        let mut types = scenario.steps.iter().flat_map(|step| step.config.surveys()).flat_map(|survey| &survey.types);
        types.find_map(|(kind, name)| provider.protocol5_obstacle(*kind, name).filter(|_| protocol == Protocol::V5))
    }

    pub fn start(_scenario: &Scenario, protocol: Protocol, workspace: &Workspace, record: bool) -> Result<Self, Halt> {
        let provider = Provider::corner();
        if record {
            provider.record();
        }
        let socket = workspace.sockets().join("corner");
        let server = Hosted::start(runtime()?.handle(), provider.clone(), protocol, &socket)?;
        Ok(Self { provider, protocol, socket, _server: server })
    }

    /// Makes the providers what `step` wants them to be. The workspace has entered the step's configuration.
    pub fn prepare(&mut self, _step: &Step, _engine: &Engine, _workspace: &Workspace) -> Result<(), Halt> {
        Ok(())
    }

    /// Tells a launch of the engine where its providers are.
    pub fn attach(&self, command: &mut Command) {
        let addresses = Address::corner().in_full();
        let entries: Vec<_> =
            addresses.iter().map(|address| (address.as_str(), self.protocol, &*self.socket)).collect();
        command.env("TF_REATTACH_PROVIDERS", serve::reattach(&entries));
    }

    /// Writes at `path` a program that an engine can launch as this provider. `false` if we do not host it.
    pub fn install_relay(&self, address: &Address, path: &Path) -> Result<bool, Halt> {
        let is_hosted = *address == Address::corner();
        if is_hosted {
            relay::install(path, self.protocol, &self.socket)?;
        }
        Ok(is_hosted)
    }

    pub fn take_calls(&self) -> Vec<Call> {
        self.provider.take_calls()
    }

    pub fn in_flight(&self, rpc: &str) -> bool {
        self.provider.in_flight(rpc)
    }
}

impl Schemas for Hosting {
    fn schema(&self, provider: &Address, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        self.provider.schema(kind, type_name).filter(|_| *provider == Address::corner())
    }
}
