//! Applies the faults and drift of one step to a provider's responses, and counts what each has done.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use tfcorner_proto::value::{Value, msgpack};

use super::{Action, Drift, Effect, Fault};
use crate::declared::{edit, mock};
use crate::objects::key;
use crate::schema::Node;
use crate::{Catalog, Delivery, Interceptor, Kind, Objects, Provider, Request, Response, Rpc, Severity};

/// A fault or a drift, with a count of what it has done.
#[derive(Debug)]
pub struct Armed<T> {
    rule: T,
    selected: AtomicU64,
    applied: AtomicU64,
}

impl<T> Armed<T> {
    /// `rule`, with nothing counted yet.
    pub fn new(rule: T) -> Arc<Self> {
        Arc::new(Self { rule, selected: AtomicU64::new(0), applied: AtomicU64::new(0) })
    }

    /// Goes on from counts that [`Self::counts`] once gave.
    pub fn set_counts(&self, (selected, applied): (u64, u64)) {
        self.selected.store(selected, Ordering::Relaxed);
        self.applied.store(applied, Ordering::Relaxed);
    }

    /// How many calls or objects have fitted it, and how many it has changed.
    pub fn counts(&self) -> (u64, u64) {
        (self.selected.load(Ordering::Relaxed), self.applied.load(Ordering::Relaxed))
    }
}

impl Armed<Fault> {
    /// Why the fault was not applied to every call that it asks for, or `None` if it was.
    pub fn why_unapplied(&self) -> Option<String> {
        let ((selected, applied), Fault { rpc, filter, .. }) = (self.counts(), &self.rule);
        let (rpc, last) = (rpc.name(), filter.nth.last().copied().unwrap_or(1));
        if selected == 0 {
            Some(format!("no call of {rpc} fitted it"))
        } else if selected < last {
            Some(format!("it waited for call {last} of {rpc}, but only {selected} fitted it"))
        } else if applied < filter.nth.len().max(1) as u64 {
            Some("the answer had no place for what it changes".to_owned())
        } else {
            None
        }
    }
}

impl Armed<Drift> {
    /// Why the drift changed no object, or `None` if it changed one.
    pub fn why_unapplied(&self) -> Option<String> {
        match self.counts() {
            (0, _) => Some(format!("no object of `{}` fitted it", self.rule.type_name)),
            (_, 0) => Some("the object had no place for what it sets".to_owned()),
            _ => None,
        }
    }

    fn apply(&self, root: &Node, object: &mut Value) {
        if edit::has_all(object, &self.rule.object) {
            self.selected.fetch_add(1, Ordering::Relaxed);
            self.applied.fetch_add(edit::set(root, object, &self.rule.set).into(), Ordering::Relaxed);
        }
    }
}

/// The faults and drift of one step.
pub struct StepFaults {
    catalog: Arc<Catalog>,
    faults: Vec<Arc<Armed<Fault>>>,
    drift: Vec<Arc<Armed<Drift>>>,
    files: Option<mock::Files>,
    phase: Mutex<String>,
    /// The objects that drift has already been tried on, by type and key. Each drifts at most once.
    drifted: Mutex<BTreeSet<(String, Value)>>,
}

impl StepFaults {
    /// Makes this the provider's faults, in place of any others. The objects that it knows drift at once, and any
    /// other when it is first read. With `files`, the objects are kept there.
    pub fn install(
        provider: &Provider,
        faults: Vec<Arc<Armed<Fault>>>,
        drift: Vec<Arc<Armed<Drift>>>,
        files: Option<mock::Files>,
    ) -> Arc<Self> {
        let (catalog, phase, drifted) = (provider.catalog(), Mutex::default(), Mutex::default());
        let step_faults = Arc::new(Self { catalog, faults, drift, files, phase, drifted });
        if step_faults.files.is_none() {
            step_faults.drift_known_objects(provider.objects());
        }
        provider.set_interceptor(Some(step_faults.clone()));
        step_faults
    }

    /// Says which phase the calls from now on belong to.
    pub fn enter(&self, phase: &str) {
        phase.clone_into(&mut self.phase.lock());
    }

    fn drift_known_objects(&self, objects: &Objects) {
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
        for drift in self.drift.iter().filter(|drift| drift.rule.type_name == type_name) {
            drift.apply(root, object);
        }
        *object != before
    }

    fn drift_on_read(&self, request: &Request, response: &mut Response) {
        let (name, root) = (&request.type_name, request.schema.root());
        if request.rpc == Rpc::ReadResource && self.drift_once(name, root, &mut response.value) {
            response.remote = Some(response.value.clone());
        }
        self.drifted.lock().extend(response.remote.iter().map(|object| (name.clone(), key(object).clone())));
    }

    fn selects(&self, Fault { rpc, filter, .. }: &Fault, request: &Request, response: &Response) -> bool {
        let action = match (request.prior.is_null(), request.planned.is_null()) {
            (_, true) => Action::Delete,
            (true, _) => Action::Create,
            _ => Action::Update,
        };
        let objects = [&request.config, &request.prior, &request.planned, &response.value];
        *rpc == request.rpc
            && filter.type_name.as_ref().is_none_or(|name| *name == request.type_name)
            && filter.action.is_none_or(|wanted| wanted == action)
            && filter.phase.as_ref().is_none_or(|phase| *phase == *self.phase.lock())
            && (!filter.gone || response.value.is_null())
            && (filter.object.is_empty() || objects.iter().any(|object| edit::has_all(object, &filter.object)))
    }

    /// Returns whether every part of the effect could be applied.
    fn apply_effect(&self, effect: &Effect, request: &Request, response: &mut Response) -> bool {
        let function =
            if request.rpc == Rpc::CallFunction { self.catalog.functions.get(&request.type_name) } else { None };
        let result = function.map(|function| Node::of(function.returns.clone()));
        let root = result.as_ref().unwrap_or(request.schema.root());
        for diagnostic in effect.diagnostics.iter().cloned() {
            match diagnostic.severity {
                Severity::Error if !effect.partial => response.fail(request, diagnostic),
                _ => response.diagnostics.push(diagnostic),
            }
        }
        let mut done = edit::set(root, &mut response.value, &effect.set);
        for path in &effect.omit {
            done &= edit::remove(&mut response.value, path);
        }
        if effect.partial && response.remote.is_some() && response.value.conforms(root.ty()).is_ok() {
            response.remote = Some(response.value.clone());
        }
        if effect.raw.is_some() {
            response.raw.clone_from(&effect.raw);
        } else if response.value.conforms(root.ty()).is_err() {
            let (value, ty) = edit::loosened(&response.value, root.ty());
            response.raw = msgpack::encode(&value, &ty).ok();
            done &= response.raw.is_some();
        }
        if let Some(identity) = &effect.identity {
            let fitted = request.schema.identity.as_ref().map(|schema| edit::fitted(&Node::of(schema.ty()), identity));
            match fitted {
                Some(Ok(fitted)) => response.identity = fitted,
                _ => done = false,
            }
        }
        if let Some(private) = &effect.private {
            response.private = private.clone().into_bytes();
        }
        if let Some(paths) = &effect.requires_replace {
            response.requires_replace.clone_from(paths);
        }
        response.legacy_type_system = effect.legacy_type_system.unwrap_or(response.legacy_type_system);
        response.deferred = effect.defer.or(response.deferred);
        done
    }
}

impl Interceptor for StepFaults {
    fn intercept(&self, request: &Request, response: &mut Response) -> Delivery {
        if !self.drift.is_empty() {
            self.drift_on_read(request, response);
        }
        let selected: Vec<_> =
            self.faults.iter().filter(|fault| self.selects(&fault.rule, request, response)).collect();
        let mut delivery = Delivery::Send;
        for fault in selected {
            let (Fault { filter, effect, .. }, position) =
                (&fault.rule, fault.selected.fetch_add(1, Ordering::Relaxed) + 1);
            if filter.nth.is_empty() || filter.nth.contains(&position) {
                fault.applied.fetch_add(self.apply_effect(effect, request, response).into(), Ordering::Relaxed);
                delivery = effect.delivery.clone().unwrap_or(delivery);
            }
        }
        if let (Some(files), Some(object)) = (&self.files, &response.remote)
            && let Err(error) = files.store(request, object)
        {
            response.fail(request, error);
        }
        delivery
    }
}
