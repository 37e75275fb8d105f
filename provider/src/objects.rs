//! The remote system: the objects that one provider has created, by type and id.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tfcorner_proto::value::{Type, Value};

use crate::computed::Seed;

/// A shared handle on the remote objects.
#[derive(Clone, Default)]
pub struct Objects(Arc<Mutex<BTreeMap<String, Shelf>>>);

/// The objects of one type.
#[derive(Default)]
struct Shelf {
    entries: BTreeMap<Value, Entry>,
    /// How often each configuration has been created.
    creations: BTreeMap<String, u64>,
}

struct Entry {
    /// Null once deleted.
    object: Value,
    /// Under `create_before_destroy` two instances may hold one id for a while.
    holders: usize,
}

/// An object goes by its `id`, or by its whole value if it has none.
pub(crate) fn key(object: &Value) -> &Value {
    object.attr("id").filter(|id| !id.is_null()).unwrap_or(object)
}

impl Objects {
    fn with<T>(&self, type_name: &str, action: impl FnOnce(&mut Shelf) -> T) -> T {
        action(self.0.lock().entry(type_name.into()).or_default())
    }

    /// Every object of a type, in order of id.
    pub fn all(&self, type_name: &str) -> Vec<Value> {
        self.with(type_name, |shelf| {
            shelf.entries.values().map(|entry| &entry.object).filter(|object| !object.is_null()).cloned().collect()
        })
    }

    /// The object with this id: null if it was deleted, `None` if it was never seen.
    pub fn get(&self, type_name: &str, id: &Value) -> Option<Value> {
        self.with(type_name, |shelf| shelf.entries.get(id).map(|entry| entry.object.clone()))
    }

    /// Makes an object exist behind the engine's back.
    pub fn put(&self, type_name: &str, object: Value) {
        self.with(type_name, |shelf| shelf.entries.insert(key(&object).clone(), Entry { object, holders: 1 }));
    }

    /// Lets `change` alter each object of a type behind the engine's back. Null deletes it.
    pub fn change(&self, type_name: &str, change: impl FnMut(&mut Value)) {
        self.with(type_name, |shelf| {
            let objects = shelf.entries.values_mut().map(|entry| &mut entry.object);
            objects.filter(|object| !object.is_null()).for_each(change);
        });
    }

    /// What has become of the object in `state`. One that this process never saw, or saw under
    /// another schema, is taken to be as the state says.
    pub(crate) fn read(&self, type_name: &str, ty: &Type, state: &Value) -> Value {
        self.with(type_name, |shelf| {
            let fresh = || Entry { object: state.clone(), holders: 1 };
            let entry = shelf.entries.entry(key(state).clone()).or_insert_with(fresh);
            if !entry.object.is_null() && entry.object.conforms(ty).is_err() {
                *entry = fresh();
            }
            entry.object.clone()
        })
    }

    /// Records that `prior` became `new`. Either may be null.
    pub(crate) fn write(&self, type_name: &str, prior: &Value, new: Value) {
        self.with(type_name, |shelf| {
            let gone = || Entry { object: Value::Null(Type::Dynamic), holders: 0 };
            if !prior.is_null() {
                let entry = shelf.entries.entry(key(prior).clone()).or_insert_with(gone);
                entry.holders = entry.holders.saturating_sub(1);
                if entry.holders == 0 {
                    *entry = gone();
                }
            }
            if !new.is_null() {
                let entry = shelf.entries.entry(key(&new).clone()).or_insert_with(gone);
                entry.holders = if entry.object.is_null() { 1 } else { entry.holders + 1 };
                entry.object = new;
            }
        });
    }

    /// Invents a new object that differs from all before it. The seed depends on the plan and not
    /// on the order of creation, which an engine does not keep from run to run.
    pub(crate) fn invent(&self, type_name: &str, planned: &Value, build: impl Fn(Seed) -> Value) -> Value {
        let seed = Seed::of(type_name).and(planned);
        let chooses_id = planned.attr("id").is_some_and(Value::is_unknown);
        self.with(type_name, |shelf| {
            let count = shelf.creations.entry(seed.to_string()).or_default();
            let mut refused = None;
            loop {
                *count += 1;
                let object = build(seed.and(*count));
                let id = key(&object);
                // An id that no seed changes has to be taken as it is.
                if !chooses_id || !shelf.entries.contains_key(id) || refused.as_ref() == Some(id) {
                    return object;
                }
                refused = Some(id.clone());
            }
        })
    }
}
