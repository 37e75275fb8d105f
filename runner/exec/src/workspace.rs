//! The private directory in which a case runs, and the clean environment that keeps an engine inside it.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, io};

use tempfile::TempDir;
use tfcorner_model::permission::Permission;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::Scenario;
use tfcorner_model::tree;
use tfcorner_model::tree::Tree;

use crate::engine::Engine;

/// A socket's path may have about 100 bytes, and engines add some 20 to their directory's.
const LONGEST_SOCKET_DIR: usize = 70;

/// What a download needs. Passed on only if the scenario may download, since a proxy's URL can hold a password.
pub const NETWORK_VARIABLES: [&str; 8] =
    ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"];

pub struct Workspace {
    dir: TempDir,
    /// That directory, with links resolved as an engine would print it.
    base: PathBuf,
    /// A second directory, if the first is too deep for sockets.
    short: Option<TempDir>,
    tree: Arc<Tree>,
    /// The root of the configuration in use.
    root: String,
    downloads: bool,
    /// The configuration is allowed something, such as a provisioner or a module from git.
    runs_programs: bool,
}

impl Workspace {
    pub fn new(scenario: &Scenario) -> io::Result<Self> {
        let dir = private_dir(&env::temp_dir())?;
        let base = dir.path().canonicalize()?;
        let short = (base.as_os_str().len() > LONGEST_SOCKET_DIR).then(socket_dir).transpose()?;
        let workspace = Self {
            dir,
            base,
            short,
            tree: Arc::clone(&scenario.tree),
            root: scenario.steps.first().map(|step| step.config.root.clone()).unwrap_or_default(),
            runs_programs: !scenario.allow.is_empty(),
            downloads: scenario.allow.contains(&Permission::RemoteModules)
                || scenario.allow.contains(&Permission::RemoteState),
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
        self.base.join("work")
    }

    /// Where the engine runs.
    pub fn cwd(&self) -> PathBuf {
        self.copy().join(&self.root).components().collect()
    }

    /// A path for our own use, outside the copy.
    pub fn private(&self, name: &str) -> PathBuf {
        self.base.join(name)
    }

    /// A directory that only the user can enter, with a path short enough for sockets.
    pub fn sockets(&self) -> &Path {
        self.short.as_ref().map_or(&self.base, TempDir::path)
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
        match fs::read(self.cwd().join(path)) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Removes a file if it is there.
    pub fn remove(&self, path: impl AsRef<Path>) -> io::Result<()> {
        match fs::remove_file(self.cwd().join(path)) {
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
        for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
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

    /// The engine, with nothing of the user's environment that could steer it or hand it credentials.
    pub fn command(&self, engine: &Engine) -> Command {
        let mut command = Command::new(&engine.path);
        // An engine that finds `uname` runs it three times as it starts, for a backend's user agent: 8% of a launch.
        let path: &[_] = if self.runs_programs || !engine.is_fetched() { &["PATH"] } else { &[] };
        let inherited = path.iter().chain(if self.downloads { &NETWORK_VARIABLES[..] } else { &[] });
        command
            .current_dir(self.cwd())
            .env_clear()
            .envs(inherited.filter_map(|name| Some((name, env::var_os(name)?))))
            .env("HOME", self.private("home"))
            .env("TMPDIR", self.sockets())
            .env("TF_CLI_CONFIG_FILE", self.private("cli.tfrc"))
            .envs([("CHECKPOINT_DISABLE", "1"), ("TF_IN_AUTOMATION", "1"), ("TF_INPUT", "0")])
            // An engine spends a fifth of a short launch collecting garbage. This only makes it collect later.
            .env("GOGC", "400");
        command
    }

    /// Puts a fixed word for this directory's path, which differs in every run.
    pub fn without_paths(&self, text: String) -> String {
        let paths =
            [self.copy(), self.base.clone(), self.sockets().to_owned()].map(|path| path.to_string_lossy().into_owned());
        let words = ["<scenario>", "<private>", "<private>"];
        paths
            .iter()
            .zip(words)
            .fold(text, |text, (path, word)| if text.contains(path) { text.replace(path, word) } else { text })
    }

    pub fn is_full(&self) -> bool {
        rustix::fs::statvfs(&self.base).is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < 64 << 10)
    }

    /// Leaves the directory behind, and says where the engine ran.
    pub fn keep(mut self) -> PathBuf {
        self.dir.disable_cleanup(true);
        self.cwd()
    }
}

/// A new directory that only the user can enter, with a path short enough for sockets.
pub fn socket_dir() -> io::Result<TempDir> {
    let dir = private_dir(&env::temp_dir())?;
    if dir.path().as_os_str().len() > LONGEST_SOCKET_DIR { private_dir(Path::new("/tmp")) } else { Ok(dir) }
}

fn private_dir(parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("tfcorner-").permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}
