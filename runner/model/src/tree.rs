//! The files of a scenario, read once. Engines only ever see copies, so no link can lead back to the user.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A directory. Each path is from its top, with `/` between names.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// A link to a file is here too, with the content of that file.
    pub files: BTreeMap<String, File>,
    /// The mode of each directory that was read from disk, empty or not.
    pub directories: BTreeMap<String, u32>,
    /// Where each symbolic link finally leads. That is always in the tree.
    pub links: BTreeMap<String, String>,
    /// What was not read because of its name, such as the user's own state.
    pub left_out: BTreeSet<String>,
}

/// A regular file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its bytes, or where they are.
    pub content: Content,
    /// Its permission bits, if it was read from disk or must be executable.
    pub mode: Option<u32>,
}

/// The bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// In memory, as all configuration is.
    Held(Arc<[u8]>),
    /// Too large to hold, and copied from here.
    OnDisk(PathBuf),
}

impl File {
    /// A file with these bytes and the usual mode.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { content: Content::Held(bytes.into().into()), mode: None }
    }

    /// An executable file.
    pub fn program(bytes: impl Into<Vec<u8>>) -> Self {
        Self { mode: Some(0o755), ..Self::new(bytes) }
    }

    /// Whether it begins with a byte-order mark.
    pub fn has_mark(&self) -> bool {
        matches!(&self.content, Content::Held(bytes) if bytes.starts_with(BYTE_ORDER_MARK))
    }

    /// The text of a file that is held in memory, less any byte-order mark.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.content {
            Content::Held(bytes) => Some(String::from_utf8_lossy(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes))),
            Content::OnDisk(_) => None,
        }
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }
}

impl Tree {
    /// The paths of all files in or below `dir`.
    pub fn under<'a>(&'a self, dir: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = join(dir, "");
        let names = self.files.range(prefix.clone()..).map(|(name, _)| name.as_str());
        names.take_while(move |name| name.starts_with(&prefix))
    }

    /// The paths of the files directly in `dir`.
    pub fn directly_in<'a>(&'a self, dir: &'a str) -> impl Iterator<Item = &'a str> {
        self.under(dir).filter(move |path| parent(path) == dir)
    }

    /// Whether there is a file, directory or link at `path`.
    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
            || self.directories.contains_key(path)
            || self.links.contains_key(path)
            || self.under(path).next().is_some()
    }

    /// Where `path` leads once the links on the way have been followed.
    pub fn follow(&self, path: &str) -> String {
        path.split('/').fold(String::new(), |reached, name| {
            let next = join(&reached, name);
            self.links.get(&next).cloned().unwrap_or(next)
        })
    }

    /// The file or directory on the way to `path` that was left out, if one was.
    pub fn left_out_of(&self, path: &str) -> Option<&str> {
        let mut ancestors = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
        ancestors.find_map(|ancestor| self.left_out.get(ancestor).map(String::as_str))
    }
}

/// The part that it lies in.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The path of `name` in `dir`, which may be `""`.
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
