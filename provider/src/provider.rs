//! A running provider: its catalog, remote objects and journal, and the path of one call through them.

use std::future::pending;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::Bytes;
use parking_lot::RwLock;
use tfcorner_proto::value::{Type, Value};
use tokio::sync::{Notify, watch};
use tonic::Status;

use crate::journal::Journal;
use crate::proxy::Proxy;
use crate::wire::{self, Published};
use crate::{Answer, Call, Catalog, Kind, Objects, Protocol, Request, Rpc, Schema, corners, lifecycle};

/// The stage that sees each finished answer before it is encoded, and may spoil it. The remote
/// object is written afterwards, from what is left in `answer.remote`.
pub trait Tamper: Send + Sync {
    fn tamper(&self, request: &Request, answer: &mut Answer) -> Delivery;
}

/// What becomes of an answer.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Delivery {
    Send,
    /// Send it after this long, or as soon as `StopProvider` comes.
    Delay(Duration),
    /// Never send it, whatever comes.
    Hang,
    /// Fail the call itself with this gRPC error message.
    Refuse(String),
    /// Cut the connection, which to the engine is the provider's death.
    Die,
}

/// A cheap handle on one provider. Clones share everything.
#[derive(Clone)]
pub struct Provider(Arc<Shared>);

struct Shared {
    published: RwLock<Arc<Published>>,
    tamper: RwLock<Option<Arc<dyn Tamper>>>,
    proxy: RwLock<Option<Arc<Proxy>>>,
    objects: Objects,
    journal: Journal,
}

/// One provider instance of an engine. Requests carry no alias, so its configuration is kept here.
pub(crate) struct Connection {
    pub number: u64,
    pub protocol: Protocol,
    /// Notified when the connection is to be cut.
    pub cut: Notify,
    config: RwLock<Arc<Value>>,
    stopped: watch::Sender<bool>,
}

impl Connection {
    /// Waits so long, or until `StopProvider`.
    async fn wait(&self, duration: Duration) {
        let mut stopped = self.stopped.subscribe();
        drop(tokio::time::timeout(duration, stopped.wait_for(|stopped| *stopped)).await);
    }

    /// Cuts the connection, so that the running call is never answered.
    pub async fn die<T>(&self) -> T {
        self.cut.notify_one();
        pending().await
    }
}

impl Provider {
    /// The built-in corners, with no remote objects and an empty journal.
    pub fn corner() -> Self {
        static CORNER: LazyLock<Arc<Published>> = LazyLock::new(|| Arc::new(Published::new(corners::catalog())));
        Self::publishing(CORNER.clone())
    }

    /// A provider of any types. Its address is whatever the engine is told.
    pub fn new(catalog: Catalog) -> Self {
        Self::publishing(Arc::new(Published::new(catalog)))
    }

    fn publishing(published: Arc<Published>) -> Self {
        Self(Arc::new(Shared {
            published: RwLock::new(published),
            tamper: RwLock::new(None),
            proxy: RwLock::new(None),
            objects: Objects::default(),
            journal: Journal::default(),
        }))
    }

    pub fn catalog(&self) -> Arc<Catalog> {
        self.0.published.read().catalog.clone()
    }

    /// Swaps the types, as an upgrade of the provider would. Objects and journal stay.
    pub fn set_catalog(&self, catalog: Catalog) {
        *self.0.published.write() = Arc::new(Published::new(catalog));
    }

    pub fn set_tamper(&self, tamper: Option<Arc<dyn Tamper>>) {
        *self.0.tamper.write() = tamper;
    }

    /// Has a real provider answer from now on. The journal stays.
    pub fn set_proxy(&self, proxy: Arc<Proxy>) {
        *self.0.published.write() = Arc::new(Published::new(proxy.plugin().catalog.clone()));
        *self.0.proxy.write() = Some(proxy);
    }

    pub fn objects(&self) -> &Objects {
        &self.0.objects
    }

    pub fn schema(&self, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        Some(self.catalog().get(kind, type_name)?.schema.clone())
    }

    /// Turns the journal on.
    pub fn record(&self) {
        self.0.journal.record();
    }

    /// The calls since the last time, in order of arrival.
    pub fn take_calls(&self) -> Vec<Call> {
        self.0.journal.take()
    }

    /// Whether a recorded call of this name has come and is not yet answered.
    pub fn in_flight(&self, rpc: &str) -> bool {
        self.0.journal.in_flight(rpc)
    }

    pub(crate) fn connect(&self, protocol: Protocol) -> Connection {
        static CONNECTIONS: AtomicU64 = AtomicU64::new(1);
        Connection {
            number: CONNECTIONS.fetch_add(1, Ordering::Relaxed),
            protocol,
            cut: Notify::new(),
            config: RwLock::new(Arc::new(Value::Null(Type::Dynamic))),
            stopped: watch::Sender::new(false),
        }
    }

    /// Answers one call, from its message to the messages of the response.
    pub(crate) async fn call(&self, connection: &Connection, rpc: Rpc, message: Bytes) -> Result<Vec<Bytes>, Status> {
        let published = self.0.published.read().clone();
        let entry = self.0.journal.begin(rpc, connection.number, &published.catalog, &message);
        let proxy = self.0.proxy.read().clone();
        let messages = match proxy {
            Some(proxy) => proxy.forward(connection.number, rpc, message).await?,
            None => self.answer(&published, connection, rpc, message).await?,
        };
        if let Some(entry) = entry {
            entry.finish(&messages);
        }
        Ok(messages)
    }

    async fn answer(
        &self,
        published: &Published,
        connection: &Connection,
        rpc: Rpc,
        message: Bytes,
    ) -> Result<Vec<Bytes>, Status> {
        let catalog = &published.catalog;
        let (definition, mut request) = wire::decode(rpc, message, catalog, &self.0.objects)?;
        match rpc {
            Rpc::ConfigureProvider => *connection.config.write() = Arc::new(request.config.clone()),
            Rpc::StopProvider => drop(connection.stopped.send_replace(true)),
            _ => {}
        }
        request.provider_config = connection.config.read().clone();
        if let Some(duration) = definition.behaviour.duration(&request) {
            connection.wait(duration).await;
        }
        request.stopped = *connection.stopped.borrow();

        let mut answer = lifecycle::answer(catalog, &*definition.behaviour, &request);
        let tamper = self.0.tamper.read().clone();
        let delivery = tamper.map_or(Delivery::Send, |stage| stage.tamper(&request, &mut answer));
        if let Some(object) = answer.remote.take().filter(Value::is_wholly_known) {
            self.0.objects.write(&request.type_name, &request.prior, object);
        }
        match delivery {
            Delivery::Send => {}
            Delivery::Delay(duration) => connection.wait(duration).await,
            Delivery::Hang => pending().await,
            Delivery::Refuse(message) => return Err(Status::internal(message)),
            Delivery::Die => connection.die().await,
        }
        wire::encode(published, connection.protocol, &request, answer)
    }
}
