//! Files: read as text within a limit, written whole or not at all, and watched for change.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

/// The limit for a scenario, a snapshot, a starting state and a schema file.
const MOST_MIB: u64 = 64;

/// The text of a regular file.
pub fn read_text(path: &Path) -> io::Result<String> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    text(File::open(path)?, MOST_MIB)
}

/// The text of a file or a pipe, less any byte-order mark.
pub fn text(file: File, most_mib: u64) -> io::Result<String> {
    let (most, mut bytes) = (most_mib << 20, Vec::new());
    if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let message = format!("it is larger than the limit of {most_mib} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    String::from_utf8(bytes).map(without_mark).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}

fn without_mark(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

/// Replaces what is at `path` in one move, so that nobody sees half of it. A link is replaced, and not followed.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.symlink_metadata().ok().filter(fs::Metadata::is_file);
    let file = draft(path, bytes, old.as_ref().map_or(0o666, MetadataExt::mode))?;
    if let Some(old) = old {
        // Set apart from its creation, since that is subject to the umask.
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file.persist(path).map(drop)?)
}

/// Replaces the text of a user's file by what `change` makes of it, which is given `None` if there is no file. The mode
/// and any byte-order mark stay, a link is refused, and two processes take turns.
pub fn edit(path: &Path, change: impl FnOnce(Option<&str>) -> io::Result<String>) -> io::Result<()> {
    // The file itself is replaced, so the lock is on its directory. Where there are no locks, `change` still sees most edits.
    let dir = File::open(path.parent().ok_or(io::ErrorKind::IsADirectory)?)?;
    let _ = dir.lock();
    if path.is_symlink() {
        return Err(io::Error::other("it is a symbolic link, which is not followed; put a copy in its place"));
    }
    let old = if path.exists() { Some(read_text(path)?) } else { None };
    let new = change(old.as_deref())?;
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    let has_mark = old.is_some() && fs::read(path)?.starts_with("\u{feff}".as_bytes());
    replace(path, format!("{}{new}", if has_mark { "\u{feff}" } else { "" }).as_bytes())
}

/// A file that is ready to be moved to `path`, whose directory is made if need be.
pub fn draft(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let dir = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(dir)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(dir)?;
    file.write_all(bytes)?;
    Ok(file)
}

/// A file as it is now, for telling whether what was learnt from it still holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    path: PathBuf,
    size: u64,
    /// Nix gives every file the same time.
    inode: u64,
    modified: (i64, i64),
}

impl Stamp {
    /// Of the file at `path`.
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = path.metadata()?;
        let modified = (file.mtime(), file.mtime_nsec());
        Ok(Self { path: path.to_owned(), size: file.size(), inode: file.ino(), modified })
    }

    /// Of what `path` leads to, so that links to one file have one stamp.
    pub fn of_target(path: &Path) -> io::Result<Self> {
        Self::of(&path.canonicalize()?)
    }

    /// Whether the file is still as it was.
    pub fn holds(&self) -> bool {
        Self::of(&self.path).is_ok_and(|now| now == *self)
    }
}

/// Whether `path`, with links followed, is in `dir`.
pub fn is_inside(path: &Path, dir: &Path) -> io::Result<bool> {
    Ok(path.canonicalize()?.starts_with(dir.canonicalize()?))
}
