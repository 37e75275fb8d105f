//! A running provider: its catalog, remote objects and journal, and the path of one call through them.

use std::future::pending;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::Bytes;
use parking_lot::RwLock;
use tfcorner_proto::value::{Type, Value};
use tokio::sync::{Notify, watch};
use tonic::Status;

use crate::journal::Journal;
use crate::proxy::Proxy;
use crate::wire::{self, EncodedCatalog};
use crate::{Call, Catalog, Delivery, Kind, Objects, Protocol, Request, Response, Rpc, Schema, corners, lifecycle};

/// Sees each finished response before it is encoded, and may change it. This is how faults are injected. The remote
/// object is written afterwards, from what is left in `response.remote`.
pub trait Interceptor: Send + Sync {
    fn intercept(&self, request: &Request, response: &mut Response) -> Delivery;
}

/// A cheap handle on one provider. Clones share everything.
#[derive(Clone)]
pub struct Provider(Arc<Shared>);

struct Shared {
    encoded: RwLock<Arc<EncodedCatalog>>,
    interceptor: RwLock<Option<Arc<dyn Interceptor>>>,
    proxy: RwLock<Option<Arc<Proxy>>>,
    objects: Objects,
    journal: Journal,
    /// It has played dead since this was last asked.
    died: AtomicBool,
    /// Its own code has panicked.
    panicked: AtomicBool,
}

/// Notes a panic that unwinds through a call.
struct PanicWatch<'a>(&'a AtomicBool);

impl Drop for PanicWatch<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Ordering::Relaxed);
    }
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
    /// Waits for `duration`, or until `StopProvider`.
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
        static CORNER: LazyLock<Arc<EncodedCatalog>> =
            LazyLock::new(|| Arc::new(EncodedCatalog::new(corners::CATALOG.clone())));
        Self::with_catalog(CORNER.clone())
    }

    /// A provider of any types. Its address is whatever the engine is told.
    pub fn new(catalog: Catalog) -> Self {
        Self::with_catalog(Arc::new(EncodedCatalog::new(catalog)))
    }

    fn with_catalog(encoded: Arc<EncodedCatalog>) -> Self {
        Self(Arc::new(Shared {
            encoded: RwLock::new(encoded),
            interceptor: RwLock::new(None),
            proxy: RwLock::new(None),
            objects: Objects::default(),
            journal: Journal::default(),
            died: AtomicBool::new(false),
            panicked: AtomicBool::new(false),
        }))
    }

    /// The types and functions that it has now.
    pub fn catalog(&self) -> Arc<Catalog> {
        self.0.encoded.read().catalog.clone()
    }

    /// Swaps the types, as an upgrade of the provider would. Objects and journal stay.
    pub fn set_catalog(&self, catalog: Catalog) {
        *self.0.encoded.write() = Arc::new(EncodedCatalog::new(catalog));
    }

    pub(crate) fn set_interceptor(&self, interceptor: Option<Arc<dyn Interceptor>>) {
        *self.0.interceptor.write() = interceptor;
    }

    /// Forwards every call to a real provider from now on. The journal stays.
    pub fn set_proxy(&self, proxy: Arc<Proxy>) {
        *self.0.encoded.write() = Arc::new(EncodedCatalog::new(proxy.plugin().catalog.clone()));
        *self.0.proxy.write() = Some(proxy);
    }

    pub(crate) fn objects(&self) -> &Objects {
        &self.0.objects
    }

    /// The schema of one of its types.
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

    /// Whether a fault has made it die since the last time that this was asked.
    pub fn take_death(&self) -> bool {
        self.0.died.swap(false, Ordering::Relaxed)
    }

    /// Whether a call has panicked, which is a bug of ours and says nothing about an engine.
    pub fn has_panicked(&self) -> bool {
        self.0.panicked.load(Ordering::Relaxed)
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
        let _watch = PanicWatch(&self.0.panicked);
        let encoded = self.0.encoded.read().clone();
        let entry = self.0.journal.begin(rpc, connection.number, &encoded.catalog, &message);
        let proxy = self.0.proxy.read().clone();
        let messages = match proxy {
            Some(proxy) => proxy.forward(connection.number, rpc, message).await?,
            None => self.respond(&encoded, connection, rpc, message).await?,
        };
        if let Some(entry) = entry {
            entry.finish(&messages);
        }
        Ok(messages)
    }

    async fn respond(
        &self,
        encoded: &EncodedCatalog,
        connection: &Connection,
        rpc: Rpc,
        message: Bytes,
    ) -> Result<Vec<Bytes>, Status> {
        let catalog = &encoded.catalog;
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

        let mut response = lifecycle::respond(catalog, &*definition.behaviour, &request);
        let interceptor = self.0.interceptor.read().clone();
        let delivery = interceptor.map_or(Delivery::Send, |it| it.intercept(&request, &mut response));
        if let Some(object) = response.remote.take().filter(Value::is_wholly_known) {
            self.0.objects.write(&request.type_name, &request.prior, object);
        }
        match delivery {
            Delivery::Send => {}
            Delivery::Delay(duration) => connection.wait(duration).await,
            Delivery::Hang => pending().await,
            Delivery::Refuse(message) => return Err(Status::internal(message)),
            Delivery::Die => {
                self.0.died.store(true, Ordering::Relaxed);
                connection.die().await
            }
        }
        wire::encode(encoded, connection.protocol, &request, response)
    }
}
