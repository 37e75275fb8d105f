//! Stands between an engine and a real provider, to record the calls and to launch it as seldom as is sound.
//!
//! An engine starts one process to ask for the schema, one to validate, and one for each provider configuration.
//! Here the schema is answered from memory, and a process that has only validated goes on to be configured, as
//! long as it has seen no other `provider` block. A configured process serves that one connection alone.

mod ledger;
mod process;
mod profile;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tfcorner_proto::tfplugin6 as pb;
use tokio::sync::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;
use tonic::Status;

pub use self::ledger::Ledger;
use self::process::Process;
pub use self::process::{Launch, Running};
pub use self::profile::Profile;
use crate::{Catalog, Rpc};

/// A real provider: how to start it, and what it is.
pub struct Plugin {
    /// Starts its processes.
    pub launch: Arc<dyn Launch>,
    /// What its first process said of it.
    pub profile: Arc<Profile>,
    /// Its types, for decoding the calls.
    pub catalog: Arc<Catalog>,
}

/// The messages that set a process up: `ValidateProviderConfig` and `ConfigureProvider`, as far as they have come.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Setup {
    validate: Option<Bytes>,
    configure: Option<Bytes>,
}

impl Plugin {
    async fn start(&self) -> Result<Arc<Process>, Status> {
        let process = Process::start(&self.launch, self.profile.tls).await.map_err(Status::unavailable)?;
        if self.profile.needs_schema_call {
            process.call(Rpc::GetProviderSchema, Bytes::new()).await?;
        }
        Ok(Arc::new(process))
    }
}

/// A process that has been asked for its profile, and for nothing else.
pub struct Fresh(Process);

/// Starts the program to learn its profile.
pub async fn discover(launch: &Arc<dyn Launch>) -> Result<(Profile, Fresh), String> {
    let process = match Process::start(launch, false).await {
        Ok(process) => process,
        Err(first) => Process::start(launch, true)
            .await
            .map_err(|with_tls| if with_tls == first { first } else { format!("{first}\nand with TLS: {with_tls}") })?,
    };
    match Profile::of(&process).await {
        Ok(profile) => Ok((profile, Fresh(process))),
        Err(why) => Err([why, process.end().await.unwrap_or_default()].join("\n")),
    }
}

/// The processes of one real provider in one case.
pub struct Proxy {
    plugin: Arc<Plugin>,
    ledger: Arc<Ledger>,
    pool: Mutex<Pool>,
    /// Read for as long as an apply runs.
    applying: Arc<RwLock<()>>,
}

#[derive(Default)]
struct Pool {
    all: Vec<Arc<Process>>,
    /// The processes that are not configured, by the `provider` block that they have validated.
    spare: BTreeMap<Option<Bytes>, Arc<Process>>,
    /// By connection: its setup, and its own process once it is configured.
    lines: BTreeMap<u64, (Setup, Option<Arc<Process>>)>,
    /// Why processes did not start.
    failures: Vec<String>,
}

impl Proxy {
    /// `fresh` is used as its first process. What it creates is noted in `ledger`.
    pub fn new(plugin: Plugin, ledger: &Arc<Ledger>, fresh: Option<Fresh>) -> Arc<Self> {
        let all = Vec::from_iter(fresh.map(|fresh| Arc::new(fresh.0)));
        let pool = Pool { spare: all.iter().map(|process| (None, process.clone())).collect(), all, ..Pool::default() };
        Arc::new(Self {
            plugin: Arc::new(plugin),
            ledger: ledger.clone(),
            pool: Mutex::new(pool),
            applying: Arc::default(),
        })
    }

    /// The provider that it stands in front of.
    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }

    pub(crate) async fn forward(&self, connection: u64, rpc: Rpc, message: Bytes) -> Result<Vec<Bytes>, Status> {
        match rpc {
            Rpc::GetProviderSchema => return Ok(vec![self.plugin.profile.schema.clone()]),
            Rpc::GetResourceIdentitySchemas => return self.plugin.profile.identities.clone(),
            Rpc::StopProvider if self.pool.lock().await.lines.get(&connection).is_none_or(|(_, own)| own.is_none()) => {
                return Ok(vec![Bytes::new()]);
            }
            _ => {}
        }
        let (process, setup) = self.process(connection, rpc, &message).await?;
        if !matches!(rpc, Rpc::ApplyResourceChange | Rpc::ReadResource) {
            return process.call(rpc, message).await;
        }
        // The answer is awaited even if the engine dies, since only it tells what was created.
        let (ledger, plugin) = (self.ledger.clone(), self.plugin.clone());
        let applying =
            if rpc == Rpc::ApplyResourceChange { Some(self.applying.clone().read_owned().await) } else { None };
        let noted = tokio::spawn(async move {
            let _applying = applying;
            ledger.follow(&plugin, setup, &process, rpc, message).await
        });
        noted.await.map_err(|error| Status::internal(error.to_string()))?
    }

    async fn process(&self, connection: u64, rpc: Rpc, message: &Bytes) -> Result<(Arc<Process>, Setup), Status> {
        let Pool { all, spare, lines, failures } = &mut *self.pool.lock().await;
        let (setup, own) = lines.entry(connection).or_default();
        match rpc {
            Rpc::ValidateProviderConfig => setup.validate = Some(message.clone()),
            Rpc::ConfigureProvider => setup.configure = Some(message.clone()),
            _ => {}
        }
        if let Some(process) = own.as_ref().or(spare.get(&setup.validate)).cloned() {
            if own.is_none() && rpc == Rpc::ConfigureProvider {
                *own = spare.remove(&setup.validate);
            }
            return Ok((process, setup.clone()));
        }
        let process = match spare.remove(&None) {
            Some(process) => process,
            None => {
                let started = self.plugin.start().await.inspect_err(|status| failures.push(status.message().into()))?;
                all.push(started.clone());
                started
            }
        };
        if rpc != Rpc::ValidateProviderConfig
            && let Some(block) = setup.validate.clone()
        {
            process.call(Rpc::ValidateProviderConfig, block).await?;
        }
        match rpc {
            Rpc::ConfigureProvider => *own = Some(process.clone()),
            _ => drop(spare.insert(setup.validate.clone(), process.clone())),
        }
        Ok((process, setup.clone()))
    }

    /// Whether a process has died in a call, or has not started, since it last retired.
    pub async fn has_lost_a_process(&self) -> bool {
        let pool = self.pool.lock().await;
        !pool.failures.is_empty() || pool.all.iter().any(|process| process.has_died())
    }

    /// Ends every process, now that the engine is gone, and returns the last words of those that died. An apply that
    /// is still running is asked to stop, and has `grace` to answer unless `give_up` is cancelled first.
    pub async fn retire(&self, grace: Duration, give_up: &CancellationToken) -> Vec<String> {
        let Pool { all, mut failures, .. } = std::mem::take(&mut *self.pool.lock().await);
        if self.applying.try_write().is_err() {
            let stop = async {
                for process in &all {
                    drop(process.call(Rpc::StopProvider, Bytes::new()).await);
                }
                drop(self.applying.write().await);
            };
            drop(within(grace, give_up, stop).await);
        }
        let mut ending = tokio::task::JoinSet::new();
        for process in all {
            ending.spawn(async move { process.end().await });
        }
        failures.extend(ending.join_all().await.into_iter().flatten());
        drop(self.applying.write().await);
        failures
    }
}

/// Does `work`, unless it takes longer than `limit` or `give_up` is cancelled.
pub async fn within<T>(
    limit: Duration,
    give_up: &CancellationToken,
    work: impl Future<Output = T>,
) -> Result<T, String> {
    tokio::select! {
        biased;
        () = give_up.cancelled() => Err("it was interrupted".to_owned()),
        done = tokio::time::timeout(limit, work) => done.map_err(|_| format!("no answer came in {limit:?}")),
    }
}

fn first_error(diagnostics: &[pb::Diagnostic]) -> Result<(), String> {
    match diagnostics.iter().find(|diagnostic| diagnostic.severity() == pb::diagnostic::Severity::Error) {
        Some(error) => Err(format!("{}: {}", error.summary, error.detail).trim_end_matches([':', ' ']).to_owned()),
        None => Ok(()),
    }
}
