//! The stage at which a provider misbehaves, and at which its objects drift. It runs once a correct
//! answer exists, so a provider is wrong only where it is told to be.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tfcorner_proto::value::{Path, Value, msgpack};

use crate::declared::{Edits, edit, mock};
use crate::objects::key;
use crate::schema::Node;
use crate::{Answer, Catalog, Deferral, Delivery, Diagnostic, Kind, Objects, Provider, Request, Rpc, Severity, Tamper};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub rpc: Rpc,
    pub aim: Aim,
    pub effect: Effect,
}

/// Which calls of an RPC a fault strikes. What is left empty does not narrow them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Aim {
    pub type_name: Option<String>,
    pub action: Option<Action>,
    pub phase: Option<String>,
    /// Values that the configured, prior or planned object has.
    pub object: Edits,
    /// Positions, from 1, among the calls that all the rest selects.
    pub nth: BTreeSet<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create,
    Update,
    Delete,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    pub diagnostics: Vec<Diagnostic>,
    /// An error leaves the result in place.
    pub partial: bool,
    pub set: Edits,
    pub omit: Vec<Path>,
    pub raw: Option<Vec<u8>>,
    pub identity: Option<Value>,
    pub private: Option<String>,
    pub requires_replace: Option<Vec<Path>>,
    pub legacy_type_system: Option<bool>,
    pub defer: Option<Deferral>,
    pub delivery: Option<Delivery>,
}

/// A change to remote objects behind the engine's back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drift {
    pub type_name: String,
    /// Values that the objects have.
    pub object: Edits,
    /// Null for the whole deletes them.
    pub set: Edits,
}

/// A fault or a drift, with a count of what it has done.
#[derive(Debug)]
pub struct Armed<T> {
    rule: T,
    selected: AtomicU64,
    struck: AtomicU64,
}

impl<T> Armed<T> {
    pub fn new(rule: T) -> Arc<Self> {
        Arc::new(Self { rule, selected: AtomicU64::new(0), struck: AtomicU64::new(0) })
    }

    fn counts(&self) -> (u64, u64) {
        (self.selected.load(Ordering::Relaxed), self.struck.load(Ordering::Relaxed))
    }
}

impl Armed<Fault> {
    /// Why it has not done all that it was aimed to do, if it has not.
    pub fn shortfall(&self) -> Option<String> {
        let ((selected, struck), Fault { rpc, aim, .. }) = (self.counts(), &self.rule);
        let (rpc, last) = (rpc.name(), aim.nth.last().copied().unwrap_or(1));
        if selected == 0 {
            Some(format!("no call of {rpc} fitted it"))
        } else if selected < last {
            Some(format!("it waited for call {last} of {rpc}, but only {selected} fitted it"))
        } else {
            (struck < aim.nth.len().max(1) as u64).then(|| "the answer had no place for what it changes".to_owned())
        }
    }
}

impl Armed<Drift> {
    /// Why it has changed nothing, if it has not.
    pub fn shortfall(&self) -> Option<String> {
        match self.counts() {
            (0, _) => Some(format!("no object of `{}` fitted it", self.rule.type_name)),
            (_, 0) => Some("the object had no place for what it sets".to_owned()),
            _ => None,
        }
    }

    fn strike(&self, root: &Node, object: &mut Value) {
        if edit::has_all(object, &self.rule.object) {
            self.selected.fetch_add(1, Ordering::Relaxed);
            self.struck.fetch_add(edit::set(root, object, &self.rule.set).into(), Ordering::Relaxed);
        }
    }
}

/// The faults and drift of one step.
pub struct Stage {
    catalog: Arc<Catalog>,
    faults: Vec<Arc<Armed<Fault>>>,
    drift: Vec<Arc<Armed<Drift>>>,
    files: Option<mock::Files>,
    phase: Mutex<String>,
    /// The objects that have had their chance to drift, by type and key.
    drifted: Mutex<BTreeSet<(String, Value)>>,
}

impl Stage {
    /// Makes this the provider's stage, in place of any other. The objects that it knows drift at once, and any
    /// other when it is first read. With `files`, the objects are kept there.
    pub fn install(
        provider: &Provider,
        faults: Vec<Arc<Armed<Fault>>>,
        drift: Vec<Arc<Armed<Drift>>>,
        files: Option<mock::Files>,
    ) -> Arc<Self> {
        let (catalog, phase, drifted) = (provider.catalog(), Mutex::default(), Mutex::default());
        let stage = Arc::new(Self { catalog, faults, drift, files, phase, drifted });
        if stage.files.is_none() {
            stage.drift_known(provider.objects());
        }
        provider.set_tamper(Some(stage.clone()));
        stage
    }

    /// Says which phase the calls from now on belong to.
    pub fn enter(&self, phase: &str) {
        phase.clone_into(&mut self.phase.lock());
    }

    fn drift_known(&self, objects: &Objects) {
        for name in self.drift.iter().map(|drift| &drift.rule.type_name).collect::<BTreeSet<_>>() {
            let Some(definition) = self.catalog.get(Kind::Resource, name) else { continue };
            objects.change(name, |object| {
                if object.conforms(definition.schema.ty()).is_ok() {
                    self.drift_once(name, definition.schema.root(), object);
                }
            });
        }
    }

    /// Whether the object changed.
    fn drift_once(&self, type_name: &str, root: &Node, object: &mut Value) -> bool {
        if object.is_null() || !self.drifted.lock().insert((type_name.to_owned(), key(object).clone())) {
            return false;
        }
        let before = object.clone();
        self.drift
            .iter()
            .filter(|drift| drift.rule.type_name == type_name)
            .for_each(|drift| drift.strike(root, object));
        *object != before
    }

    fn drift_late(&self, request: &Request, answer: &mut Answer) {
        let (name, root) = (&request.type_name, request.schema.root());
        if request.rpc == Rpc::ReadResource && self.drift_once(name, root, &mut answer.value) {
            answer.remote = Some(answer.value.clone());
        }
        self.drifted.lock().extend(answer.remote.iter().map(|object| (name.clone(), key(object).clone())));
    }

    fn selects(&self, Fault { rpc, aim, .. }: &Fault, request: &Request, answer: &Answer) -> bool {
        let action = match (request.prior.is_null(), request.planned.is_null()) {
            (_, true) => Action::Delete,
            (true, _) => Action::Create,
            _ => Action::Update,
        };
        let objects = [&request.config, &request.prior, &request.planned, &answer.value];
        *rpc == request.rpc
            && aim.type_name.as_ref().is_none_or(|name| *name == request.type_name)
            && aim.action.is_none_or(|wanted| wanted == action)
            && aim.phase.as_ref().is_none_or(|phase| *phase == *self.phase.lock())
            && (aim.object.is_empty() || objects.iter().any(|object| edit::has_all(object, &aim.object)))
    }

    /// Whether all of it could be done.
    fn spoil(&self, effect: &Effect, request: &Request, answer: &mut Answer) -> bool {
        let function = self.catalog.functions.get(&request.type_name).filter(|_| request.rpc == Rpc::CallFunction);
        let result = function.map(|function| Node::of(function.returns.clone()));
        let root = result.as_ref().unwrap_or(request.schema.root());
        for diagnostic in effect.diagnostics.iter().cloned() {
            match diagnostic.severity {
                Severity::Error if !effect.partial => answer.fail(request, diagnostic),
                _ => answer.diagnostics.push(diagnostic),
            }
        }
        let mut done = edit::set(root, &mut answer.value, &effect.set);
        for path in &effect.omit {
            done &= edit::remove(&mut answer.value, path);
        }
        if effect.partial && answer.remote.is_some() && answer.value.conforms(root.ty()).is_ok() {
            answer.remote = Some(answer.value.clone());
        }
        if effect.raw.is_some() {
            answer.raw.clone_from(&effect.raw);
        } else if answer.value.conforms(root.ty()).is_err() {
            let (value, ty) = edit::loosened(&answer.value, root.ty());
            answer.raw = msgpack::encode(&value, &ty).ok();
            done &= answer.raw.is_some();
        }
        if let Some(identity) = &effect.identity {
            let fitted = request.schema.identity.as_ref().map(|schema| edit::fitted(&Node::of(schema.ty()), identity));
            done &= fitted.and_then(Result::ok).map(|fitted| answer.identity = fitted).is_some();
        }
        effect.private.iter().for_each(|private| answer.private = private.clone().into_bytes());
        effect.requires_replace.iter().for_each(|paths| answer.requires_replace.clone_from(paths));
        answer.legacy_type_system = effect.legacy_type_system.unwrap_or(answer.legacy_type_system);
        answer.deferred = effect.defer.or(answer.deferred);
        done
    }
}

impl Tamper for Stage {
    fn tamper(&self, request: &Request, answer: &mut Answer) -> Delivery {
        if !self.drift.is_empty() {
            self.drift_late(request, answer);
        }
        let selected: Vec<_> = self.faults.iter().filter(|fault| self.selects(&fault.rule, request, answer)).collect();
        let mut delivery = Delivery::Send;
        for fault in selected {
            let (Fault { aim, effect, .. }, position) =
                (&fault.rule, fault.selected.fetch_add(1, Ordering::Relaxed) + 1);
            if aim.nth.is_empty() || aim.nth.contains(&position) {
                fault.struck.fetch_add(self.spoil(effect, request, answer).into(), Ordering::Relaxed);
                delivery = effect.delivery.clone().unwrap_or(delivery);
            }
        }
        if let (Some(files), Some(object)) = (&self.files, &answer.remote)
            && let Err(error) = files.store(request, object)
        {
            answer.fail(request, error);
        }
        delivery
    }
}
