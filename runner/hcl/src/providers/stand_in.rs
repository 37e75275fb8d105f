//! Schema files, and which of their types a configuration needs.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use tfcorner_model::providers::StandIn;
use tfcorner_model::role::Role;
use tfcorner_model::source::Source;
use tfcorner_model::tree::Tree;
use tfcorner_proto::value::Type;
use tfcorner_provider::declared::schema_file::SchemaFile;
use tfcorner_provider::declared::{Declaration, Member, Nesting};

use crate::disk::{Stamp, read_text};

/// The words of some texts. A type is served if its name is among them, which also finds those that only a state,
/// an import or a file that we cannot parse speaks of.
#[derive(Default)]
pub struct Words(BTreeSet<String>);

impl Words {
    /// The words of the configuration files in `tree`.
    pub fn of(tree: &Tree) -> Self {
        let mut words = Self::default();
        let configuration = tree.files.iter().filter(|(path, _)| Role::of(path).is_some());
        configuration.filter_map(|(_, file)| file.text()).for_each(|text| words.add(&text));
        words
    }

    /// Those, and the words of `scenario.hcl`.
    pub fn of_scenario(tree: &Tree, source: Option<&Source>) -> Self {
        let mut words = Self::of(tree);
        if let Some(source) = source {
            words.add(&source.text);
        }
        words
    }

    fn add(&mut self, text: &str) {
        let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').collect();
        self.0.extend(words.into_iter().map(str::to_owned));
    }

    /// Whether `word` is among them.
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

/// The stand-in's types and functions, but only those for which `is_named` holds.
pub fn stand_in_declaration(stand_in: &StandIn, is_named: &dyn Fn(&str) -> bool) -> Result<Declaration, String> {
    let schema_file = schema_file(&stand_in.path)?;
    let key =
        schema_file.providers.keys().find(|key| key.parse().as_ref() == Ok(&stand_in.address)).ok_or_else(|| {
            let others = Vec::from_iter(schema_file.providers.keys().map(|key| format!("`{key}`")));
            let others = if others.is_empty() { "no provider".to_owned() } else { others.join(", ") };
            format!("it describes {others}, and not `{}`", stand_in.address)
        })?;
    schema_file.read(key, is_named)?.declaration()
}

/// Whether the file has the stand-in's provider at all.
pub fn is_described(stand_in: &StandIn) -> Result<bool, String> {
    Ok(schema_file(&stand_in.path)?.providers.keys().any(|key| key.parse().as_ref() == Ok(&stand_in.address)))
}

/// A `provider_meta` block that takes any value for each of these arguments. No schema file describes that block.
pub fn meta_of(arguments: &BTreeSet<String>) -> Member {
    let any = Member { ty: Some(Type::Dynamic), optional: true, ..Member::default() };
    Member::block(Nesting::Single, arguments.iter().map(|name| (name.clone(), any.clone())).collect())
}

/// Scenarios that share files are mostly neighbours, so only the last few are remembered.
fn schema_file(path: &Path) -> Result<Arc<SchemaFile>, String> {
    const REMEMBERED: usize = 12;
    static LAST: Mutex<VecDeque<(Stamp, Arc<SchemaFile>)>> = Mutex::new(VecDeque::new());
    let stamp = Stamp::of_target(path).map_err(|error| error.to_string())?;
    let mut last = LAST.lock();
    if let Some((_, schema_file)) = last.iter().find(|(known, _)| *known == stamp) {
        return Ok(schema_file.clone());
    }
    let schema_file = Arc::new(SchemaFile::new(read_text(path).map_err(|error| error.to_string())?)?);
    last.push_front((stamp, schema_file.clone()));
    last.truncate(REMEMBERED);
    Ok(schema_file)
}
