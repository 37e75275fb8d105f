//! Schema files, and which of their types a configuration needs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tfcorner_provider::declared::Declaration;
use tfcorner_provider::declared::dump::Dump;

use super::Address;
use crate::config::{Role, Tree};
use crate::disk::{Stamp, read_text};
use crate::syntax::Source;

/// The words of some texts. A type is served if its name is among them, which also finds those that only a state,
/// an import or a file that we cannot parse speaks of.
#[derive(Default)]
pub struct Words(BTreeSet<String>);

impl Words {
    pub fn of(tree: &Tree) -> Self {
        let mut words = Self::default();
        let configuration = tree.0.iter().filter(|(path, _)| Role::of(path).is_some());
        configuration.filter_map(|(_, file)| file.text()).for_each(|text| words.add(&text));
        words
    }

    pub fn of_scenario(tree: &Tree, source: Option<&Source>, state: Option<&str>) -> Self {
        let mut words = Self::of(tree);
        source.map(|source| source.text.as_str()).into_iter().chain(state).for_each(|text| words.add(text));
        words
    }

    fn add(&mut self, text: &str) {
        let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').collect();
        self.0.extend(words.into_iter().map(str::to_owned));
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

/// The output of `providers schema -json`, for one provider in it.
#[derive(Clone, Debug)]
pub(super) struct StandIn {
    pub path: PathBuf,
    pub address: Address,
}

impl StandIn {
    pub fn declaration(&self, words: &Words) -> Result<Declaration, String> {
        let dump = self.dump()?;
        let key = dump.providers.keys().find(|key| key.parse().as_ref() == Ok(&self.address)).ok_or_else(|| {
            let others = Vec::from_iter(dump.providers.keys().map(|key| format!("`{key}`")));
            let others = if others.is_empty() { "no provider".to_owned() } else { others.join(", ") };
            format!("it describes {others}, and not `{}`", self.address)
        })?;
        dump.read(key, &|name| words.has(name))?.declaration()
    }

    /// Scenarios that share a file are mostly neighbours, so only the last one is remembered.
    fn dump(&self) -> Result<Arc<Dump>, String> {
        static LAST: Mutex<Option<(Stamp, Arc<Dump>)>> = Mutex::new(None);
        let stamp = Stamp::of_target(&self.path).map_err(|error| error.to_string())?;
        let mut last = LAST.lock();
        let dump = match last.take().filter(|(known, _)| *known == stamp) {
            Some((_, dump)) => dump,
            None => Arc::new(Dump::new(read_text(&self.path).map_err(|error| error.to_string())?)?),
        };
        *last = Some((stamp, dump.clone()));
        Ok(dump)
    }
}
