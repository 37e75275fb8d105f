//! The private directory in which a case runs, and our own reads and writes in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tfcorner_model::role::Role;
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_model::tree;
use tfcorner_model::tree::Tree;

use crate::scratch::ScratchDir;

/// What a download needs. Passed on only if the scenario may download, since a proxy's URL can hold a password.
pub const NETWORK_VARIABLES: [&str; 8] =
    ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"];

/// What stands in a text for the path of the copy, and for that of the case's directory.
const COPY_WORD: &str = "<scenario>";
const PRIVATE_WORD: &str = "<private>";

/// The directory of one case, which goes when this is dropped.
pub struct Workspace {
    dir: ScratchDir,
    /// A second directory, if the path of the first does not suit sockets.
    short: Option<ScratchDir>,
    tree: Arc<Tree>,
    /// The root of the configuration in use.
    root: String,
}

impl Workspace {
    pub fn new(scenario: &Scenario) -> io::Result<Self> {
        let dir = ScratchDir::new()?;
        let short = if dir.is_short() { None } else { Some(ScratchDir::short()?) };
        let workspace = Self {
            dir,
            short,
            tree: Arc::clone(&scenario.tree),
            root: scenario.steps.first().map(|step| step.config.root.clone()).unwrap_or_default(),
        };
        tfcorner_hcl::directory::write(&workspace.tree, &workspace.copy())?;
        fs::create_dir(workspace.private("home"))?;
        // With no way to install a provider, an engine can run only those that we give it.
        let nowhere =
            serde_json::Value::from(workspace.private("home").to_string_lossy()).to_string().replace("${", "$${");
        let settings = format!(
            "disable_checkpoint = true\nprovider_installation {{\n  filesystem_mirror {{ path = {nowhere} }}\n}}\n"
        );
        fs::write(workspace.private("cli.tfrc"), settings)?;
        if let Some(state) = &scenario.state {
            fs::write(workspace.state_file()?, &state.text)?;
        }
        Ok(workspace)
    }

    /// The copy of the scenario's directory.
    pub fn copy(&self) -> PathBuf {
        self.private("work")
    }

    /// Where the engine runs.
    pub fn cwd(&self) -> PathBuf {
        self.copy().join(&self.root).components().collect()
    }

    /// A path for our own use, outside the copy.
    pub fn private(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// A directory that only the user can enter, with a path short enough for sockets.
    pub fn sockets(&self) -> &Path {
        self.short.as_ref().unwrap_or(&self.dir).path()
    }

    /// All that belongs to the case.
    pub fn directories(&self) -> Vec<&Path> {
        [&self.dir].into_iter().chain(&self.short).map(ScratchDir::path).collect()
    }

    /// A path from where the engine runs, unless a link on the way leads out of the case. We are not confined, so a link
    /// that a provisioner or a download has made must not make us read or write for it.
    pub fn inside(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.cwd().join(path);
        let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
        let real = existing.and_then(|path| path.canonicalize().ok());
        match real.is_some_and(|real| real.starts_with(self.dir.path()) && (real.is_file() || real.is_dir())) {
            true => Ok(path),
            false => Err(io::Error::other(format!(
                "`{}` does not lead to an ordinary file inside the case",
                self.without_paths(path.display().to_string())
            ))),
        }
    }

    /// Writes a file, from where the engine runs, and makes its directory.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let path = self.inside(path)?;
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, contents)
    }

    /// The state file of the engine's current workspace, which a `command` step may have changed.
    pub fn state_file(&self) -> io::Result<PathBuf> {
        Ok(match self.read(".terraform/environment")?.as_deref().map(str::trim) {
            None | Some("" | "default") => self.cwd().join("terraform.tfstate"),
            Some(name) => self.cwd().join("terraform.tfstate.d").join(name).join("terraform.tfstate"),
        })
    }

    /// The text of a file, from where the engine runs; `None` if there is none.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<Option<String>> {
        match fs::read(self.inside(path)?) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Removes a file if it is there.
    pub fn remove(&self, path: impl AsRef<Path>) -> io::Result<()> {
        match fs::remove_file(self.inside(path)?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    /// Moves to another configuration, with the state and all else that engines have made, except configuration.
    pub fn enter(&mut self, root: &str) -> io::Result<()> {
        if root == self.root {
            return Ok(());
        }
        let (from, old) = (self.cwd(), std::mem::replace(&mut self.root, root.to_owned()));
        self.inside("")?;
        for entry in fs::read_dir(self.inside(from)?)?.collect::<io::Result<Vec<_>>>()? {
            let name = entry.file_name().to_string_lossy().into_owned();
            if self.tree.has(&tree::join(&old, &name)) {
                continue;
            } else if Role::of(&name).is_some() && entry.file_type()?.is_file() {
                fs::remove_file(entry.path())?;
            } else if !self.tree.has(&tree::join(root, &name)) {
                fs::rename(entry.path(), self.cwd().join(entry.file_name()))?;
            }
        }
        Ok(())
    }

    /// Writes and removes the files that a step gives.
    pub fn give(&mut self, step: &Step) -> io::Result<()> {
        if step.files.is_empty() {
            return Ok(());
        }
        for path in step.files.keys() {
            self.remove(self.copy().join(path))?;
        }
        self.tree = Arc::clone(&step.config.tree);
        let written = step.files.iter().filter_map(|(path, file)| Some((path.clone(), file.clone()?)));
        tfcorner_hcl::directory::write(&written.collect(), &self.copy())
    }

    /// Puts a fixed word for this directory's path, which differs in every run.
    pub fn without_paths(&self, text: String) -> String {
        let paths = [&self.copy(), self.dir.path(), self.sockets()].map(|path| path.to_string_lossy().into_owned());
        let words = [COPY_WORD, PRIVATE_WORD, PRIVATE_WORD];
        paths
            .iter()
            .zip(words)
            .fold(text, |text, (path, word)| if text.contains(path) { text.replace(path, word) } else { text })
    }

    /// Undoes [`Self::without_paths`].
    pub fn with_paths(&self, text: &str) -> String {
        text.replace(COPY_WORD, &self.copy().to_string_lossy())
            .replace(PRIVATE_WORD, &self.dir.path().to_string_lossy())
    }

    /// What to call before a real provider creates an object, so that the state outlives a killed run.
    pub fn real_objects_marker(&self, scenario: &str) -> impl Fn() + Send + Sync + use<> {
        self.dir.real_objects_marker(scenario)
    }

    /// Leaves the directory behind, and says where the engine ran.
    pub fn keep(mut self) -> PathBuf {
        self.dir.keep();
        self.cwd()
    }
}
