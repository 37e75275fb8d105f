//! Temporary directories that go when they are dropped, and also when the program is killed.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use regex::regex;
use tempfile::TempDir;

use crate::process::{KEPT_MARK, REAL_OBJECTS_MARK, SHORT_TEMP_DIR, directory_prefix};

/// A socket's path may have about 100 bytes, and engines add some 20 to their directory's.
const LONGEST_SHORT_PATH: usize = 70;

/// A directory that only the user can enter.
pub struct ScratchDir {
    dir: TempDir,
    /// With links resolved, as an engine would print it.
    path: PathBuf,
    /// Tells other runs that the directory is in use.
    _lock: File,
}

/// The working directory of a run that was killed after a real provider had created something.
#[derive(Debug)]
pub struct Abandoned {
    /// The name of the scenario.
    pub scenario: String,
    /// The directory, which has the state beneath it.
    pub dir: PathBuf,
}

impl ScratchDir {
    /// One in the user's temporary directory.
    pub fn new() -> io::Result<Self> {
        Self::under(&env::temp_dir())
    }

    /// One whose path suits sockets and the first line of a script.
    pub fn short() -> io::Result<Self> {
        let dir = Self::new()?;
        if dir.is_short() { Ok(dir) } else { Self::under(Path::new(SHORT_TEMP_DIR)) }
    }

    fn under(parent: &Path) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let dir = tempfile::Builder::new().prefix(directory_prefix()?).permissions(private).tempdir_in(parent)?;
        let lock = File::open(dir.path())?;
        // On a file system without locks no other run gets one either, and so none takes the directory for abandoned.
        let _ = lock.lock();
        Ok(Self { path: dir.path().canonicalize()?, dir, _lock: lock })
    }

    /// Absolute, and without links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_short(&self) -> bool {
        let bytes = self.path.as_os_str().as_encoded_bytes();
        bytes.len() <= LONGEST_SHORT_PATH && !bytes.iter().any(u8::is_ascii_whitespace)
    }

    /// Leaves the directory behind, for the user.
    pub(crate) fn keep(&mut self) {
        self.dir.disable_cleanup(true);
        let _ = File::create_new(self.path.join(KEPT_MARK));
    }

    /// What to call before a real provider creates an object. From then on the directory outlives a killed run.
    pub(crate) fn real_objects_marker(&self, scenario: &str) -> impl Fn() + Send + Sync + use<> {
        let (mark, scenario) = (self.path.join(REAL_OBJECTS_MARK), scenario.to_owned());
        move || {
            // It is there already for any object but the first.
            if let Ok(mut file) = File::create_new(&mark) {
                let _ = io::Write::write_all(&mut file, scenario.as_bytes());
            }
        }
    }
}

/// Removes what killed runs have left, which happens only if their watchdogs were killed too. Those directories stay
/// that may hold the state of real objects, and are returned.
pub fn clear_abandoned() -> Vec<Abandoned> {
    let Ok(entries) = fs::read_dir(env::temp_dir()) else { return Vec::new() };
    let is_ours = |entry: &fs::DirEntry| {
        regex!(r"^tfcorner-[0-9a-f]{8}-[0-9A-Za-z]{6}$").is_match(&entry.file_name().to_string_lossy())
            && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == rustix::process::geteuid().as_raw())
    };
    let mut abandoned = Vec::new();
    for dir in entries.flatten().filter(is_ours).map(|entry| entry.path()) {
        // An empty one may be about to be locked.
        let is_empty = !fs::read_dir(&dir).is_ok_and(|mut entries| entries.next().is_some());
        if is_empty || !File::open(&dir).is_ok_and(|dir| dir.try_lock().is_ok()) || dir.join(KEPT_MARK).exists() {
            continue;
        }
        match fs::read(dir.join(REAL_OBJECTS_MARK)) {
            Ok(name) => abandoned.push(Abandoned { scenario: String::from_utf8_lossy(&name).into_owned(), dir }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => drop(fs::remove_dir_all(&dir)),
            Err(_) => {}
        }
    }
    abandoned
}

/// Removes the kept directory that `path` lies in, once its objects are known to be gone.
pub fn discard_kept(path: &Path) {
    if let Some(dir) =
        path.ancestors().find(|dir| dir.join(KEPT_MARK).is_file() && dir.join(REAL_OBJECTS_MARK).is_file())
    {
        let _ = fs::remove_dir_all(dir);
    }
}
