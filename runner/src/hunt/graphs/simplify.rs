//! The ways to make a history simpler. Each leads towards one plainest form, so that one cause ends as one history.

use std::collections::BTreeSet;

use super::model::{Attribute, Edit, Entry, Failure, History, Id, Kind, Link, Pick, Repeat, Via};

/// It names entries by value, so it can still be made after others have been.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Simplification {
    /// Takes out all that names a block.
    DropBlock(Id),
    /// Has what depends on the first block depend on the second, and takes out the first.
    Bypass(Id, Id),
    /// Makes the edits of a step in the step before, whose operation gives way.
    MergeStep(usize),
    /// Puts these entries, if any, in the place of one.
    Replace(Entry, Vec<Entry>),
}

impl Simplification {
    pub fn apply(&self, history: &History) -> History {
        let mut history = history.clone();
        let names = |mut entry: Entry, id: Id| entry.edit.ids_mut().iter().any(|named| **named == id);
        match *self {
            Self::DropBlock(id) => history.entries.retain(|entry| !names(*entry, id)),
            Self::Bypass(id, other) => {
                history.entries.retain(|entry| entry.edit.subject() != Some(id));
                let named = history.entries.iter_mut().flat_map(|entry| entry.edit.ids_mut());
                named.filter(|named| **named == id).for_each(|named| *named = other);
            }
            Self::MergeStep(step) if step < history.last => {
                history.entries.retain(|entry| entry.step != step || entry.edit.lasts());
                history.entries.iter_mut().filter(|entry| entry.step > step).for_each(|entry| entry.step -= 1);
                history.last -= 1;
            }
            Self::MergeStep(_) => {}
            Self::Replace(old, ref new) => {
                if let Some(at) = history.entries.iter().position(|entry| *entry == old) {
                    history.entries.splice(at..=at, new.iter().copied());
                }
            }
        }
        history
    }
}

/// Takes the lasting edits of step 1 into the start, and the step away.
pub fn started_later(history: &History) -> Option<History> {
    let mut later = history.clone();
    later.entries.retain(|entry| entry.step != 1 || entry.edit.lasts());
    later.entries.iter_mut().for_each(|entry| entry.step = entry.step.saturating_sub(1));
    later.last = later.last.checked_sub(1).filter(|last| *last > 0)?;
    Some(later)
}

/// Has the first step make what the start has. An engine may fail at that already, where the written state hides it.
pub fn started_empty(history: &History) -> History {
    let mut entries = history.entries.clone();
    entries.sort_by_key(|entry| entry.step);
    entries.iter_mut().for_each(|entry| entry.step = entry.step.max(1));
    History { entries, last: history.last }
}

/// Those that take much away.
pub fn coarse(history: &History) -> Vec<Simplification> {
    let ids: BTreeSet<_> = history.entries.iter().filter_map(|entry| entry.edit.subject()).collect();
    let steps = (1..history.last).map(Simplification::MergeStep);
    ids.into_iter().map(Simplification::DropBlock).chain(steps).collect()
}

/// Those that take one edit away.
pub fn single(history: &History) -> Vec<Simplification> {
    let edits = history.entries.iter().filter(|entry| !matches!(entry.edit, Edit::Add(..)));
    edits.map(|entry| Simplification::Replace(*entry, Vec::new())).collect()
}

/// Those that put something plainer in the place of an edit or a block.
pub fn plainer(history: &History) -> Vec<Simplification> {
    let mut all = Vec::new();
    for entry in &history.entries {
        if let Edit::Link(from, to, _) = entry.edit {
            all.push(Simplification::Bypass(from, to));
        }
        all.extend(plainer_entries(*entry).into_iter().map(|new| Simplification::Replace(*entry, new)));
    }
    all
}

fn plainer_entries(Entry { step, edit }: Entry) -> Vec<Vec<Entry>> {
    let at = |step, edit| vec![Entry { step, edit }];
    let mut plainer: Vec<_> = plainer_edits(edit).into_iter().map(|edit| at(step, edit)).collect();
    match edit {
        Edit::Taint(id) | Edit::Depose(id) => plainer.push(at(1, Edit::ForceReplacement(id))),
        Edit::Fail(id, Failure::PartialCreate) => plainer.push(at(0, Edit::Taint(id))),
        Edit::Fail(id, Failure::Delete) => plainer.push(at(0, Edit::Depose(id))),
        _ if edit.lasts() && step > 0 => plainer.push(at(0, edit)),
        _ => {}
    }
    plainer
}

fn plainer_edits(edit: Edit) -> Vec<Edit> {
    match edit {
        Edit::Add(id, Kind::Data | Kind::Ephemeral | Kind::Local | Kind::Check | Kind::Output) => {
            vec![Edit::Add(id, Kind::Managed)]
        }
        Edit::Link(from, to, link) => {
            let vias = [Via::Input, Via::Replacing].map(Link::plain);
            let others = [Link { attribute: Attribute::Id, ..link }, Link { pick: Pick::All, ..link }];
            vias.into_iter().chain(others).filter(|new| *new < link).map(|new| Edit::Link(from, to, new)).collect()
        }
        Edit::Repeat(id, repeat) => {
            let mut plainer =
                Vec::from_iter((0..=2).map(Repeat::Count).filter(|new| *new < repeat).map(|new| Edit::Repeat(id, new)));
            plainer.extend([Edit::Remove(id), Edit::ForceReplacement(id)]);
            plainer
        }
        Edit::Retype(id) => vec![Edit::Rename(id), Edit::Remove(id), Edit::ForceReplacement(id)],
        Edit::Rename(id) | Edit::Place(id, _) | Edit::Drift(id, _) | Edit::Replace(id) => {
            vec![Edit::Remove(id), Edit::ForceReplacement(id), Edit::Update(id)]
        }
        Edit::ForceReplacement(id) => vec![Edit::Remove(id), Edit::Update(id)],
        Edit::Target { id, instance: true } => vec![Edit::Target { id, instance: false }],
        Edit::Removed { id, destroy, beside: true } => vec![Edit::Removed { id, destroy, beside: false }],
        Edit::Fail(id, Failure::PartialCreate) => vec![Edit::Fail(id, Failure::Create)],
        _ => Vec::new(),
    }
}
