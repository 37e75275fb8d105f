//! The objects that real providers have created in one case, and their deletion at its end.
//!
//! An engine's `destroy` would not do. It would also delete what was imported or in the starting state, which is
//! the user's. And it would miss what is not in the current state: objects that were forgotten, that are in another
//! workspace, or that a killed engine never saved. Nor does the ledger care for `prevent_destroy`, or whether the
//! last configuration is valid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use prost::Message;
use tfcorner_proto::tfplugin6 as pb;
use tfcorner_proto::value::Value;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::process::Process;
use super::{Plugin, Setup, first_error, within};
use crate::objects::key;
use crate::wire::read_value;
use crate::{Kind, Rpc};

const MSGPACK_NIL: u8 = 0xc0;

/// The objects that real providers have created in one case, and not yet deleted.
#[derive(Default)]
pub struct Ledger {
    book: Mutex<Book>,
    before_create: Option<Box<dyn Fn() + Send + Sync>>,
}

#[derive(Default)]
struct Book {
    /// In order of creation; `None` once deleted.
    entries: Vec<Option<Entry>>,
    /// The entries that have ever had a value, or an id, by type.
    index: BTreeMap<(String, Value), BTreeSet<usize>>,
    /// The types of creates that we have cut off, or not yet seen the answer to.
    unanswered: Vec<String>,
}

#[derive(Clone)]
struct Entry {
    plugin: Arc<Plugin>,
    setup: Setup,
    /// The request that reads the object.
    object: pb::read_resource::Request,
    value: Value,
}

fn first<M: Message + Default>(messages: &[Bytes]) -> Result<M, String> {
    M::decode(messages.first().cloned().unwrap_or_default()).map_err(|error| error.to_string())
}

fn value(plugin: &Plugin, type_name: &str, state: &Option<pb::DynamicValue>) -> Option<Value> {
    read_value(state.as_ref(), plugin.catalog.get(Kind::Resource, type_name)?.schema.ty()).ok()
}

impl Setup {
    fn config(&self) -> Option<pb::DynamicValue> {
        pb::configure_provider::Request::decode(self.configure.clone()?).ok()?.config
    }
}

impl Ledger {
    /// One that calls `before_create` each time that a provider is about to be asked to create an object.
    pub fn announcing(before_create: impl Fn() + Send + Sync + 'static) -> Self {
        Self { book: Mutex::default(), before_create: Some(Box::new(before_create)) }
    }

    /// Makes a call that reads or changes an object, and notes what became of it.
    pub(super) async fn follow(
        &self,
        plugin: &Arc<Plugin>,
        setup: Setup,
        process: &Process,
        rpc: Rpc,
        message: Bytes,
    ) -> Result<Vec<Bytes>, Status> {
        let applies = rpc == Rpc::ApplyResourceChange;
        let (type_name, prior) = match applies {
            true => {
                pb::apply_resource_change::Request::decode(message.clone()).map(|it| (it.type_name, it.prior_state))
            }
            false => pb::read_resource::Request::decode(message.clone()).map(|it| (it.type_name, it.current_state)),
        }
        .unwrap_or_default();
        let Some(prior) = value(plugin, &type_name, &prior) else { return process.call(rpc, message).await };
        let creates = applies && prior.is_null();
        if creates && let Some(announce) = &self.before_create {
            announce();
        }
        self.book.lock().unanswered.extend(creates.then(|| type_name.clone()));
        let answered = process.call(rpc, message).await;

        let mut book = self.book.lock();
        // Of a provider that died by itself nothing more can be learnt, and its crash is reported.
        if creates
            && (answered.is_ok() || !process.is_ended())
            && let Some(at) = book.unanswered.iter().position(|name| *name == type_name)
        {
            book.unanswered.swap_remove(at);
        }
        let messages = answered?;
        let (current_state, private, current_identity, diagnostics) = match applies {
            true => first::<pb::apply_resource_change::Response>(&messages)
                .map(|it| (it.new_state, it.private, it.new_identity, it.diagnostics)),
            false => first::<pb::read_resource::Response>(&messages)
                .map(|it| (it.new_state, it.private, it.new_identity, it.diagnostics)),
        }
        .unwrap_or_default();
        let Some(value) = value(plugin, &type_name, &current_state) else { return Ok(messages) };
        let known = book.find(&type_name, &prior, &setup);
        let object =
            pb::read_resource::Request { type_name, current_state, private, current_identity, ..Default::default() };
        match known {
            Some(at) if value.is_null() && applies && first_error(&diagnostics).is_ok() => book.entries[at] = None,
            _ if value.is_null() => {}
            Some(at) => {
                // A plan may configure a provider with unknowns, so an apply's setup is kept while the binary is.
                let older = book.entries[at]
                    .as_ref()
                    .filter(|entry| !applies && Arc::ptr_eq(&entry.plugin.profile, &plugin.profile))
                    .map(|entry| entry.setup.clone());
                book.put(at, Entry { plugin: plugin.clone(), setup: older.unwrap_or(setup), object, value });
            }
            None if creates => {
                let at = book.entries.len();
                book.entries.push(None);
                book.put(at, Entry { plugin: plugin.clone(), setup, object, value });
            }
            None => {}
        }
        Ok(messages)
    }

    /// Deletes all that is left, newest first, and names each object that may still exist. Each call has `limit`.
    pub async fn destroy(&self, limit: Duration, give_up: &CancellationToken) -> Vec<String> {
        let Book { entries, unanswered, .. } = std::mem::take(&mut *self.book.lock());
        let mut left: Vec<_> = entries.into_iter().rev().flatten().map(|entry| (entry, String::new())).collect();
        let mut workers = BTreeMap::<_, Worker>::new();
        // An update can make an object depend on a newer one, so the order may be wrong: go on while it helps.
        loop {
            let count = left.len();
            for (entry, _) in std::mem::take(&mut left) {
                let worker = workers.entry((Arc::as_ptr(&entry.plugin).addr(), entry.setup.clone())).or_default();
                left.extend(worker.delete(&entry, limit, give_up).await.err().map(|why| (entry, why)));
            }
            if left.is_empty() || left.len() == count {
                break;
            }
        }
        for process in workers.into_values().filter_map(|worker| worker.process) {
            process.end().await;
        }
        let cut_off = unanswered.into_iter().map(|name| format!("{name}: its creation was cut off"));
        left.iter().map(|(entry, why)| format!("{}: {why}", entry.name())).chain(cut_off).collect()
    }
}

/// Deletes the objects of one provider configuration. An object that kills or hangs the provider spoils no other.
#[derive(Default)]
struct Worker {
    process: Option<Arc<Process>>,
    /// Why it has waited in vain, each time.
    waits: Vec<String>,
}

impl Worker {
    async fn delete(&mut self, entry: &Entry, limit: Duration, give_up: &CancellationToken) -> Result<(), String> {
        // By now it is not one object's fault, and each of the rest would take as long.
        if let [_, why] = &self.waits[..] {
            return Err(why.clone());
        }
        let attempt = async {
            let process = match self.process.take() {
                Some(process) => process,
                None => entry.start().await?,
            };
            let deleted = entry.delete(&process).await;
            self.process = Some(process).filter(|process| !process.has_died());
            deleted
        };
        within(limit, give_up, attempt).await.inspect_err(|why| self.waits.push(why.clone()))?
    }
}

impl Book {
    /// The entry that has had this very value, or else the only one with its id. Some types give all objects one id,
    /// and two configurations of a provider may each have an object of one id, of which only one may be ours.
    fn find(&self, type_name: &str, object: &Value, setup: &Setup) -> Option<usize> {
        let config = setup.config();
        let is_here = |at: &usize| self.entries[*at].as_ref().is_some_and(|entry| entry.setup.config() == config);
        let live = |name: &Value| {
            let known = self.index.get(&(type_name.to_owned(), name.clone())).into_iter().flatten();
            known.copied().filter(|at| self.entries[*at].is_some())
        };
        live(object).find(is_here).or(live(object).next()).or_else(|| {
            let mut namesakes = live(key(object)).filter(is_here);
            let first = namesakes.next();
            if namesakes.next().is_none() { first } else { None }
        })
    }

    fn put(&mut self, at: usize, entry: Entry) {
        for name in [&entry.value, key(&entry.value)] {
            self.index.entry((entry.object.type_name.clone(), name.clone())).or_default().insert(at);
        }
        self.entries[at] = Some(entry);
    }
}

async fn ask<M: Message + Default>(process: &Process, rpc: Rpc, request: impl Into<Bytes>) -> Result<M, String> {
    first(&process.call(rpc, request.into()).await.map_err(|status| status.message().to_owned())?)
}

impl Entry {
    fn name(&self) -> String {
        let type_name = &self.object.type_name;
        let id =
            self.plugin.catalog.get(Kind::Resource, type_name).and_then(|it| it.schema.root().attributes()?.get("id"));
        let shown = if id.is_some_and(|node| !node.sensitive) { self.value.attr("id") } else { None };
        shown.map_or(type_name.clone(), |id| format!("{type_name} {id}"))
    }

    /// A process that is set up as the one that made the object was.
    async fn start(&self) -> Result<Arc<Process>, String> {
        let process = self.plugin.start().await.map_err(|status| status.message().to_owned())?;
        if let Some(block) = self.setup.validate.clone() {
            ask::<()>(&process, Rpc::ValidateProviderConfig, block).await?;
        }
        let configure = self.setup.configure.clone().unwrap_or_default();
        let configured: pb::configure_provider::Response = ask(&process, Rpc::ConfigureProvider, configure).await?;
        first_error(&configured.diagnostics).map(|()| process)
    }

    async fn delete(&self, process: &Process) -> Result<(), String> {
        let pb::read_resource::Request { type_name, mut current_state, mut private, mut current_identity, .. } =
            self.object.clone();
        let read: pb::read_resource::Response = ask(process, Rpc::ReadResource, self.object.encode_to_vec()).await?;
        match value(&self.plugin, &type_name, &read.new_state) {
            _ if first_error(&read.diagnostics).is_err() => {}
            Some(Value::Null(_)) => return Ok(()),
            Some(_) => (current_state, private, current_identity) = (read.new_state, read.private, read.new_identity),
            None => {}
        }
        let null = Some(pb::DynamicValue { msgpack: vec![MSGPACK_NIL], json: Vec::new() });
        let request = pb::apply_resource_change::Request {
            type_name,
            prior_state: current_state,
            planned_state: null.clone(),
            config: null,
            planned_private: private,
            planned_identity: current_identity,
            provider_meta: None,
        };
        let applied: pb::apply_resource_change::Response =
            ask(process, Rpc::ApplyResourceChange, request.encode_to_vec()).await?;
        first_error(&applied.diagnostics)?;
        match value(&self.plugin, &request.type_name, &applied.new_state) {
            Some(Value::Null(_)) => Ok(()),
            _ => Err("the provider says that it still exists".to_owned()),
        }
    }
}
