//! Joins what was read from an engine's file with what `show -json` says of it. The latter has every object, and the
//! former has the types and refinements of those that it understood.

use std::collections::BTreeMap;

use tfcorner_model::address;
use tfcorner_model::observation::{Plan, State};

pub fn plan(mut shown: Plan, mut read: Plan) -> Plan {
    // A data source whose change was not understood looks, in the file's prior state, like one that has been read.
    read.resources.retain(|address, change| shown.resources.get(address).is_none_or(|it| it.action == change.action));
    prefer(&mut shown.resources, read.resources, |change| change.approximate);
    prefer(&mut shown.drift, read.drift, |change| change.approximate);
    prefer(&mut shown.outputs, read.outputs, |change| change.approximate);
    shown
}

pub fn state(mut shown: State, read: State) -> State {
    prefer(&mut shown.resources, read.resources, |instance| instance.approximate);
    shown
}

fn prefer<T>(shown: &mut BTreeMap<String, T>, mut read: BTreeMap<String, T>, is_approximate: fn(&T) -> bool) {
    // Deposed objects are numbered as they come, so their names agree only if none of them was passed over.
    let is_deposed = |address: &String| address.contains(&address::deposed_prefix(""));
    if shown.keys().any(|address| is_deposed(address) && read.get(address).is_none_or(is_approximate)) {
        read.retain(|address, _| !is_deposed(address));
    }
    shown.extend(read.into_iter().filter(|(_, object)| !is_approximate(object)));
}
