//! The remote system: the objects that one provider has created, by type and id.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tfcorner_proto::value::{Type, Value};

use crate::computed::Seed;

/// A shared handle on the remote objects.
#[derive(Clone, Default)]
pub struct Objects(Arc<Mutex<BTreeMap<String, ObjectsOfType>>>);

/// The objects of one type.
#[derive(Default)]
struct ObjectsOfType {
    entries: BTreeMap<Value, Entry>,
    /// How often each configuration has been created.
    creations: BTreeMap<String, u64>,
}

struct Entry {
    /// Null once deleted.
    object: Value,
    /// Under `create_before_destroy` two instances may hold one id for a while.
    instances: usize,
}

/// An object is stored under its `id`, or under its whole value if it has none.
pub(crate) fn key(object: &Value) -> &Value {
    object.attr("id").filter(|id| !id.is_null()).unwrap_or(object)
}

impl Objects {
    fn with<T>(&self, type_name: &str, action: impl FnOnce(&mut ObjectsOfType) -> T) -> T {
        action(self.0.lock().entry(type_name.into()).or_default())
    }

    /// Every object of a type, in order of id.
    pub fn all(&self, type_name: &str) -> Vec<Value> {
        self.with(type_name, |objects| {
            objects.entries.values().map(|entry| &entry.object).filter(|object| !object.is_null()).cloned().collect()
        })
    }

    /// The object with this id: null if it was deleted, `None` if it was never seen.
    pub fn get(&self, type_name: &str, id: &Value) -> Option<Value> {
        self.with(type_name, |objects| objects.entries.get(id).map(|entry| entry.object.clone()))
    }

    /// Lets `change` alter each object of a type, as drift does. Null deletes it.
    pub fn change(&self, type_name: &str, mut change: impl FnMut(&mut Value)) {
        self.with(type_name, |objects| {
            for entry in objects.entries.values_mut().filter(|entry| !entry.object.is_null()) {
                change(&mut entry.object);
            }
        });
    }

    /// What has become of the object in `state`. One that this process never saw, or saw under
    /// another schema, is taken to be as the state says.
    pub(crate) fn read(&self, type_name: &str, ty: &Type, state: &Value) -> Value {
        self.with(type_name, |objects| {
            let fresh = || Entry { object: state.clone(), instances: 1 };
            let entry = objects.entries.entry(key(state).clone()).or_insert_with(fresh);
            if !entry.object.is_null() && entry.object.conforms(ty).is_err() {
                *entry = fresh();
            }
            entry.object.clone()
        })
    }

    /// Records that `prior` became `new`. Either may be null.
    pub(crate) fn write(&self, type_name: &str, prior: &Value, new: Value) {
        self.with(type_name, |objects| {
            let gone = || Entry { object: Value::Null(Type::Dynamic), instances: 0 };
            if !prior.is_null() {
                let entry = objects.entries.entry(key(prior).clone()).or_insert_with(gone);
                entry.instances = entry.instances.saturating_sub(1);
                if entry.instances == 0 {
                    *entry = gone();
                }
            }
            if !new.is_null() {
                let entry = objects.entries.entry(key(&new).clone()).or_insert_with(gone);
                entry.instances = if entry.object.is_null() { 1 } else { entry.instances + 1 };
                entry.object = new;
            }
        });
    }

    /// Invents a new object that differs from all before it. The seed depends on the plan and not
    /// on the order of creation, which an engine does not keep from run to run.
    pub(crate) fn invent(&self, type_name: &str, planned: &Value, build: impl Fn(Seed) -> Value) -> Value {
        let seed = Seed::of(type_name).and(planned);
        let chooses_id = planned.attr("id").is_some_and(Value::is_unknown);
        self.with(type_name, |objects| {
            let count = objects.creations.entry(seed.to_string()).or_default();
            let mut taken = None;
            loop {
                *count += 1;
                let object = build(seed.and(*count));
                let id = key(&object);
                // If another seed gave the same id, the id is fixed, and trying again would never end.
                if !chooses_id || !objects.entries.contains_key(id) || taken.as_ref() == Some(id) {
                    return object;
                }
                taken = Some(id.clone());
            }
        })
    }
}
