//! Tells a damaged binary from an engine that crashes.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::binary::Engine;
use super::probe;
use crate::context::{Cancellation, Context};

/// Beside a binary in the cache: its SHA-256, and on a second line its size and time when that was taken.
const DIGEST_FILE: &str = "digest";

/// Notes what a binary that was just fetched is like.
pub(super) fn record(binary: &Path) -> io::Result<()> {
    fs::write(binary.with_file_name(DIGEST_FILE), format!("{}\n{}\n", digest(binary)?, size_and_time(binary)?))
}

/// What is wrong with the engine's file, and what to do about it. This costs a launch, so it is asked only after a crash,
/// and once for each engine.
pub(crate) fn damage(engine: &Engine, cancellation: &Cancellation) -> Option<String> {
    type Answer = Arc<OnceLock<Option<String>>>;
    static KNOWN: Mutex<BTreeMap<PathBuf, Answer>> = Mutex::new(BTreeMap::new());
    let answer = Arc::clone(KNOWN.lock().entry(engine.path.clone()).or_default());
    let find = || {
        let why = match engine.is_fetched() && has_changed(&engine.path) {
            true => "it has changed since it was fetched",
            false => probe::isolated(&engine.path, &Context::cancelled_by(cancellation))
                .err()
                .map(|_| "it cannot even print its version")?,
        };
        let dir = engine.path.parent()?.display();
        let help = if engine.is_fetched() {
            format!("remove `{dir}`, and it is fetched again")
        } else {
            "build or install it again".to_owned()
        };
        Some(format!("`{}` is damaged: {why}; {help}", engine.path.display()))
    };
    answer.get_or_init(find).clone()
}

fn has_changed(binary: &Path) -> bool {
    let Ok(recorded) = fs::read_to_string(binary.with_file_name(DIGEST_FILE)) else { return false };
    let (recorded_digest, recorded_state) = recorded.trim().split_once('\n').unwrap_or_default();
    !size_and_time(binary).is_ok_and(|now| now == recorded_state)
        && !digest(binary).is_ok_and(|now| now == recorded_digest)
}

fn size_and_time(binary: &Path) -> io::Result<String> {
    binary.metadata().map(|file| format!("{} {}.{}", file.size(), file.mtime(), file.mtime_nsec()))
}

fn digest(binary: &Path) -> io::Result<String> {
    Ok(hex::encode(Sha256::digest(fs::read(binary)?)))
}
