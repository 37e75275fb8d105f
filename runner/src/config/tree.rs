//! The files of a scenario, read once. Engines only ever see copies of their bytes, so no link can lead back to the user.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::names::Role;
use crate::syntax::Problem;

const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 1 << 30;
const MAX_CONFIG_FILE: u64 = 32 << 20;
/// Other files than configuration stay on disk from this size.
const LARGE: u64 = 256 << 10;
const MARK: &[u8] = "\u{feff}".as_bytes();

/// Files by their path from the scenario's directory, with `/` between names.
#[derive(Clone, Debug, Default)]
pub struct Tree(pub BTreeMap<String, File>);

#[derive(Clone, Debug)]
pub struct File {
    content: Content,
    executable: bool,
}

#[derive(Clone, Debug)]
enum Content {
    Held(Arc<[u8]>),
    OnDisk(PathBuf),
}

impl File {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { content: Content::Held(bytes.into().into()), executable: false }
    }

    pub fn program(bytes: impl Into<Vec<u8>>) -> Self {
        Self { executable: true, ..Self::new(bytes) }
    }

    pub fn is_executable(&self) -> bool {
        self.executable
    }

    pub fn has_mark(&self) -> bool {
        matches!(&self.content, Content::Held(bytes) if bytes.starts_with(MARK))
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::Held(bytes) => Ok(Cow::Borrowed(bytes)),
            Content::OnDisk(path) => fs::read(path).map(Cow::Owned),
        }
    }

    /// The text of a file that is held in memory, as all configuration is, less any byte-order mark.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.content {
            Content::Held(bytes) => Some(String::from_utf8_lossy(bytes.strip_prefix(MARK).unwrap_or(bytes))),
            Content::OnDisk(_) => None,
        }
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        match &self.content {
            Content::Held(bytes) => fs::write(path, bytes)?,
            Content::OnDisk(from) => drop(io::copy(&mut fs::File::open(from)?, &mut fs::File::create(path)?)?),
        }
        if self.executable { fs::set_permissions(path, Permissions::from_mode(0o755)) } else { Ok(()) }
    }
}

impl Tree {
    /// Reads all under `dir` but the user's own state, working data and version control. `shown` names it in errors.
    pub fn read(dir: &Path, shown: &str) -> Result<Self, Problem> {
        let unreadable = |error: &dyn std::fmt::Display| Problem::new(format!("cannot read `{shown}`: {error}"));
        let too_large = |limit: &str| {
            Problem::new(format!("`{shown}` holds more than {limit}")).help("give the scenario a directory of its own")
        };
        let (mut tree, mut total) = (Self::default(), 0);
        let mut walk = WalkDir::new(dir).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.path().is_some_and(is_harmless_dangling_link) => continue,
                Err(error) => return Err(unreadable(&error)),
            };
            if is_left_out(&entry) {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                continue;
            }
            let name = entry.path().strip_prefix(dir).ok().and_then(Path::to_str);
            let name = name.ok_or_else(|| unreadable(&format!("the name {:?} is not UTF-8", entry.file_name())))?;
            if entry.path_is_symlink() && !is_inside(entry.path(), dir).map_err(|error| unreadable(&error))? {
                return Err(Problem::new(format!("`{shown}/{name}` is a link that leads out of the scenario"))
                    .help("a run reaches only the scenario's own directory; copy the file into it"));
            }
            if !entry.file_type().is_file() {
                continue;
            }
            let metadata = entry.metadata().map_err(|error| unreadable(&error))?;
            let is_config = Role::of(name).is_some();
            total += metadata.len();
            if total > MAX_BYTES || tree.0.len() == MAX_FILES {
                return Err(too_large("the limit of 20,000 files or 1 GiB"));
            } else if is_config && metadata.len() > MAX_CONFIG_FILE {
                return Err(Problem::new(format!("`{shown}/{name}` is larger than the limit of 32 MiB")));
            }
            let content = if is_config || metadata.len() < LARGE {
                Content::Held(fs::read(entry.path()).map_err(|error| unreadable(&format!("`{name}`: {error}")))?.into())
            } else {
                Content::OnDisk(entry.path().to_owned())
            };
            tree.0.insert(name.to_owned(), File { content, executable: metadata.permissions().mode() & 0o100 != 0 });
        }
        Ok(tree)
    }

    /// Writes every file under `dir`.
    pub fn write(&self, dir: &Path) -> io::Result<()> {
        let mut made = None;
        for (name, file) in &self.0 {
            let parent = parent(name);
            if made.replace(parent) != Some(parent) {
                fs::create_dir_all(dir.join(parent))?;
            }
            file.write(&dir.join(name))?;
        }
        Ok(())
    }

    /// The paths of all files in or below `dir`.
    pub fn under<'a>(&'a self, dir: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = join(dir, "");
        self.0.range(prefix.clone()..).map(|(name, _)| name.as_str()).take_while(move |name| name.starts_with(&prefix))
    }

    /// Whether there is a file or directory at `path`.
    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path) || self.under(path).next().is_some()
    }
}

/// Whether `path`, with links followed, is in `dir`.
pub fn is_inside(path: &Path, dir: &Path) -> io::Result<bool> {
    Ok(path.canonicalize()?.starts_with(dir.canonicalize()?))
}

fn is_left_out(entry: &DirEntry) -> bool {
    is_private(entry.file_name()) || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists())
}

fn is_private(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    [".git", ".direnv", "scenario.hcl"].contains(&&*name)
        || name.starts_with(".terraform")
        || name.starts_with("terraform.tfstate")
}

/// Editors leave these as locks. One that an engine would try to load is not harmless.
fn is_harmless_dangling_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists() && Role::of(&path.to_string_lossy()).is_none()
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn join(dir: &str, name: &str) -> String {
    if dir.is_empty() { name.to_owned() } else { format!("{dir}/{name}") }
}

/// Follows a relative `path` from `dir`. `None` if it is absolute, or leaves the tree even for a moment.
pub fn resolve(dir: &str, path: &str) -> Option<String> {
    let mut names: Vec<_> = dir.split('/').filter(|name| !name.is_empty()).collect();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            name => names.push(name),
        }
    }
    (!path.starts_with('/')).then(|| names.join("/"))
}

/// The way from one directory of the scenario to another, or to a file.
pub fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|dir| dir.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    from[shared..].iter().map(|_| "..").chain(to[shared..].iter().copied()).collect::<Vec<_>>().join("/")
}
