//! The directory of fetched engines. An entry appears whole, by one rename, or not at all.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use tfcorner_model::engine::Release;

use super::binary::Engine;
use super::built_in::BuiltIn;
use super::error::Error;
use super::source::Source;
use crate::context::{Context, Event};

pub const STAGING_PREFIX: &str = ".partial-";
const ORIGIN_FILE: &str = "origin";

pub(super) struct Cache {
    root: PathBuf,
}

impl Cache {
    /// The cache at `dir`, or in the platform's usual place. Nothing is created yet.
    pub(super) fn new(dir: Option<&Path>) -> Cache {
        let named = env::var_os("TFCORNER_CACHE_DIR").filter(|value| !value.is_empty());
        let root = (dir.map(Path::to_owned))
            .or(named.map(PathBuf::from))
            .or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("tfcorner")))
            .unwrap_or_else(|| ".tfcorner-cache".into());
        Cache { root: std::path::absolute(&root).unwrap_or(root) }
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// A home directory may be shared between machines, so each platform has its own directory.
    fn dir(&self, source: Source) -> PathBuf {
        let name = format!("{source}-{}-{}", env::consts::OS, env::consts::ARCH);
        self.root.join("engines").join(name)
    }

    pub(super) fn get(&self, source: Source, release: &Release) -> Option<Engine> {
        let entry = self.dir(source).join(release.to_string());
        let path = Some(entry.join(release.product.name())).filter(|path| path.is_file())?;
        Some(Engine {
            release: release.clone(),
            built_in: BuiltIn::of(&path, &self.root),
            path,
            origin: fs::read_to_string(entry.join(ORIGIN_FILE)).ok()?,
            spec: release.to_string(),
        })
    }

    pub(super) fn list(&self, source: Source) -> Vec<Engine> {
        let entries = fs::read_dir(self.dir(source)).into_iter().flatten();
        entries
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .filter_map(|release| self.get(source, &release))
            .collect()
    }

    /// Adds a release, unless another run does so first. `obtain` is given a scratch directory
    /// and the path at which to leave the binary, and says where that came from.
    pub(super) fn fill(
        &self,
        source: Source,
        release: &Release,
        context: &Context,
        obtain: impl FnOnce(&Path, &Path) -> Result<String, Error>,
    ) -> Result<Engine, Error> {
        let dir = self.dir(source);
        fs::create_dir_all(&dir).map_err(Error::cache(&dir))?;
        let _lock = lock(&dir, context)?;
        if let Some(engine) = self.get(source, release) {
            return Ok(engine);
        }
        let staging = (tempfile::Builder::new().prefix(STAGING_PREFIX)).tempdir_in(&dir).map_err(Error::cache(&dir))?;
        let staged = staging.path().join("entry");
        let binary = staged.join(release.product.name());
        fs::create_dir(&staged).map_err(Error::cache(&dir))?;
        let origin = obtain(staging.path(), &binary)?;

        let entry = dir.join(release.to_string());
        let published = fs::write(staged.join(ORIGIN_FILE), origin)
            .and_then(|()| super::integrity::record(&binary))
            .and_then(|()| File::open(&binary)?.sync_all())
            .and_then(|()| {
                if self.get(source, release).is_none() && entry.exists() {
                    fs::remove_dir_all(&entry)?;
                }
                fs::rename(&staged, &entry)
            });
        self.get(source, release).ok_or_else(|| Error::Cache {
            path: entry,
            cause: published.err().unwrap_or(std::io::ErrorKind::NotFound.into()),
        })
    }
}

/// Waits until no other run is filling `dir`, and clears away what a killed one left. The lock
/// only saves a second download, so a file system that has no locks does without.
pub fn lock(dir: &Path, context: &Context) -> Result<Option<File>, Error> {
    let directory = File::open(dir).map_err(Error::cache(dir))?;
    for waited in 0_u64.. {
        match directory.try_lock() {
            Ok(()) => break,
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if waited == 40 => {
                context.emit(&Event::WaitingForCache);
            }
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
        }
        Error::unless_interrupted(context)?;
    }
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if (entry.file_name().to_string_lossy()).starts_with(STAGING_PREFIX) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(Some(directory))
}
