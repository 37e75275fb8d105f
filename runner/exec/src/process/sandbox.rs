//! What a confined process may reach, in terms that each system's sandbox can enforce.

use std::path::{Path, PathBuf};

/// All that a process and its children may reach. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sandbox {
    /// Each holds for a file, or for all beneath a directory. A path that does not exist grants nothing.
    pub rules: Vec<(PathBuf, Access)>,
    /// Whether it may start another process at all. The rules say of which programs.
    pub starts_processes: bool,
    /// Whether it may have other sockets than Unix ones.
    pub network: bool,
}

/// What may be done with a path. Each includes reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Execute,
    /// Also to create, to remove, and to connect to a socket.
    Write,
}

impl Sandbox {
    /// Adds a rule for each path.
    pub fn allow<P: Into<PathBuf>>(&mut self, access: Access, paths: impl IntoIterator<Item = P>) {
        self.rules.extend(paths.into_iter().map(|path| (path.into(), access)));
    }

    /// Whether a rule grants this access to `path`, which has no links in it.
    pub fn allows(&self, wanted: Access, path: &Path) -> bool {
        let mut fitting = self.rules.iter().filter(|(_, access)| wanted == Access::Read || *access == wanted);
        fitting.any(|(granted, _)| granted.canonicalize().is_ok_and(|granted| path.starts_with(granted)))
    }
}
