//! The schemas of the provider that is compiled into an engine. They differ by release, so each binary is asked once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tfcorner_hcl::disk::{self, Stamp};
use tfcorner_model::providers::ProviderAddress;
use tfcorner_provider::declared::schema_file::SchemaFile;
use tfcorner_provider::{Kind, Schema};

use crate::confine;

/// The schema of each built-in type, by its kind and name.
pub type BuiltInTypes = BTreeMap<(Kind, String), Arc<Schema>>;

/// What is known of one engine's built-in types. Its clones share that.
#[derive(Clone)]
pub struct BuiltIn {
    binary: PathBuf,
    memo: PathBuf,
    known: Arc<Mutex<Option<Arc<BuiltInTypes>>>>,
}

/// What `providers schema -json` printed, and the binary whose change would make it stale.
#[derive(Serialize, Deserialize)]
struct Memo {
    binary: Stamp,
    printed: String,
}

impl BuiltIn {
    pub(super) fn of(binary: &Path, cache: &Path) -> Self {
        let digest = Sha256::digest(binary.as_os_str().as_encoded_bytes());
        let memo = cache.join("built-in").join(hex::encode(&digest[..16]));
        Self { binary: binary.to_owned(), memo, known: Arc::default() }
    }

    /// `ask` gives what `providers schema -json` prints. It is called only if no earlier answer holds, and cases that
    /// run at once wait for one answer.
    pub fn types(&self, ask: impl FnOnce() -> Option<String>) -> Option<Arc<BuiltInTypes>> {
        let mut known = self.known.lock();
        if known.is_none() {
            *known = self.recall().or_else(|| self.learn(ask)).map(Arc::new);
        }
        known.clone()
    }

    fn recall(&self) -> Option<BuiltInTypes> {
        let memo: Memo = serde_json::from_slice(&fs::read(&self.memo).ok()?).ok()?;
        if memo.binary.holds() { parse(memo.printed) } else { None }
    }

    fn learn(&self, ask: impl FnOnce() -> Option<String>) -> Option<BuiltInTypes> {
        let memo = Memo { binary: Stamp::of(&self.binary).ok()?, printed: ask()? };
        let types = parse(memo.printed.clone())?;
        // The binary behind a script can change while the script stays the same.
        if !confine::is_script(&self.binary) {
            // A cache that cannot be written only costs a launch next time.
            let _ = disk::replace(&self.memo, &serde_json::to_vec(&memo).ok()?);
        }
        Some(types)
    }
}

fn parse(printed: String) -> Option<BuiltInTypes> {
    let file = SchemaFile::new(printed).ok()?;
    let address = file.providers.keys().find(|it| it.parse::<ProviderAddress>().is_ok_and(|it| it.is_built_in()))?;
    let declaration = file.read(address, &|_| true).ok()?.declaration().ok()?;
    let mut types = BuiltInTypes::new();
    for (kind, declared) in declaration.types {
        for (name, declared) in declared {
            types.insert((kind, name), Arc::new(declared.schema().ok()?));
        }
    }
    Some(types)
}

impl PartialEq for BuiltIn {
    fn eq(&self, other: &Self) -> bool {
        self.binary == other.binary
    }
}

impl Eq for BuiltIn {}

impl fmt::Debug for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BuiltIn").finish_non_exhaustive()
    }
}
