//! Real providers: starting their processes, and remembering what each binary is.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use parking_lot::Mutex;
use tfcorner_hcl::disk::Stamp;
use tfcorner_provider::Catalog;
use tfcorner_provider::declared::{mock, schema_file};
use tfcorner_provider::proxy::{self, Fresh, Launch, Plugin, Profile, Running};

use super::log::Log;
use crate::confine::{self, Grants};
use crate::context::{Cancellation, POLL};
use crate::halt::Halt;
use crate::observe::prose;
use crate::options::{DEFAULT_MEMORY, DEFAULT_TIMEOUT};
use crate::pool::runtime;
use crate::process;
use crate::process::{Group, Restrictions, Sandbox, Streams};
use crate::scratch::ScratchDir;
use crate::workspace::NETWORK_VARIABLES;

/// As long as an engine waits for a handshake.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);

/// Of what a provider wrote before it died, this many lines are shown unless it panicked.
const LAST_LINES: usize = 20;

/// A provider's binary, and the surroundings in which it runs.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Program {
    pub binary: PathBuf,
    /// Set for a process that the user has started, of which `binary` is only the address.
    pub handshake: Option<String>,
    pub env: Vec<String>,
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// A private directory, short enough for sockets.
    pub sockets: PathBuf,
    /// `None` for one that runs as the user.
    pub confinement: Option<Confinement>,
    /// The bytes that it may take if it is not confined.
    pub memory: Option<u64>,
}

/// What a provider is held to if the user has not vouched for it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Confinement {
    pub sandbox: Sandbox,
    memory: u64,
}

impl Confinement {
    /// To these directories, with no network. `None` if the system cannot confine.
    pub fn new(binary: &Path, directories: &[&Path], memory: u64) -> Result<Option<Self>, Halt> {
        if !process::can_confine() {
            return Ok(None);
        }
        let mut sandbox = confine::sandbox_for(binary)
            .map_err(|error| Halt::io(&format!("cannot use the provider `{}`", binary.display()), &error))?;
        // A script needs its interpreter.
        Grants { programs: confine::is_script(binary), ..Grants::default() }.widen(&mut sandbox, directories);
        Ok(Some(Self { sandbox, memory }))
    }
}

/// The schemas of the provider at `binary`, which is confined and never configured.
pub fn schemas_of(binary: &Path, cancellation: &Cancellation) -> Result<schema_file::Provider, Halt> {
    let scratch = ScratchDir::short()?;
    let confinement = Confinement::new(binary, &[scratch.path()], DEFAULT_MEMORY)?;
    let dir = || scratch.path().to_owned();
    let program = Program {
        binary: binary.to_owned(),
        env: Vec::new(),
        cwd: dir(),
        home: dir(),
        sockets: dir(),
        confinement,
        handshake: None,
        memory: None,
    };
    let launcher = Launcher { program, cancellation: cancellation.clone(), log: Log::default() };
    launcher.profile(DEFAULT_TIMEOUT)?.0.schemas().map_err(|why| launcher.unusable(&why))
}

/// Starts a provider's processes until the work is cancelled.
#[derive(Clone)]
pub(super) struct Launcher {
    pub program: Program,
    pub cancellation: Cancellation,
    pub log: Log,
}

impl Launcher {
    /// Starts it to ask what it is.
    fn profile(&self, limit: Duration) -> Result<(Profile, Fresh), Halt> {
        let launch: Arc<dyn Launch> = Arc::new(self.clone());
        let found = runtime()?.block_on(proxy::within(limit, self.cancellation.work(), proxy::discover(&launch)));
        found.flatten().map_err(|why| self.unusable(&why))
    }

    fn unusable(&self, why: &str) -> Halt {
        match self.cancellation.is_cancelled() {
            true => Halt::Interrupted,
            false => Halt::surroundings(format!(
                "cannot use the provider `{}`: {}",
                self.program.binary.display(),
                why.trim()
            )),
        }
    }

    /// The provider, and its first process if one had to be started. Its schema is asked for once in a run; a
    /// provider may build it from files though, so a configuration that has others than its own is named as `among`.
    pub(super) fn plugin(&self, among: Option<&Path>, limit: Duration) -> Result<(Plugin, Option<Fresh>), Halt> {
        type Known = Arc<Mutex<Option<(Arc<Profile>, Arc<Catalog>)>>>;
        type Key = (Option<Stamp>, Option<String>, Vec<String>, Option<PathBuf>);
        static KNOWN: Mutex<BTreeMap<Key, Known>> = Mutex::new(BTreeMap::new());

        let stamp = match self.program.handshake {
            Some(_) => None,
            None => Some(Stamp::of_target(&self.program.binary).map_err(|error| self.unusable(&error.to_string()))?),
        };
        let key = (stamp, self.program.handshake.clone(), self.program.env.clone(), among.map(Path::to_owned));
        let slot = KNOWN.lock().entry(key).or_default().clone();
        let (mut known, mut fresh) = (slot.lock(), None);
        let (profile, catalog) = match known.clone() {
            Some(known) => known,
            None => {
                let (profile, process) = self.profile(limit)?;
                fresh = Some(process);
                let catalog = profile.schemas().and_then(|it| it.declaration()?.catalog(&mock::Place::default()));
                let catalog = catalog.map_err(|why| self.unusable(&format!("its schema is not valid: {why}")))?;
                known.insert((Arc::new(profile), Arc::new(catalog))).clone()
            }
        };
        Ok((Plugin { launch: Arc::new(self.clone()), profile, catalog }, fresh))
    }
}

impl Program {
    fn command(&self) -> Command {
        let passed = |name: &str| Some((OsString::from(name), env::var_os(name)?));
        let mut command = Command::new(&self.binary);
        command
            .current_dir(&self.cwd)
            .env_clear()
            .envs([("HOME", &self.home), ("TMPDIR", &self.sockets), ("PLUGIN_UNIX_SOCKET_DIR", &self.sockets)])
            // Left to themselves, HashiCorp's libraries log every step of every call.
            .envs([("TF_LOG_SDK", "off"), ("GOGC", "400")])
            .envs(["PATH"].into_iter().chain(self.env.iter().map(String::as_str)).filter_map(passed));
        match self.confinement {
            // The C library could pass a name to the system's resolver through a Unix socket.
            Some(_) => command.env("GODEBUG", "netdns=go"),
            None => command.envs(NETWORK_VARIABLES.into_iter().filter_map(passed)),
        };
        command
    }

    fn spawn(&self, variables: &[(&str, &str)], log: &Log) -> io::Result<(Child, mpsc::Receiver<String>)> {
        let stderr = tempfile::tempfile_in(&self.sockets)?;
        let streams = Streams { stdin: Stdio::null(), stdout: Stdio::piped(), stderr: stderr.try_clone()?.into() };
        let confinement = self.confinement.as_ref();
        let restrictions = Restrictions {
            sandbox: confinement.map(|it| &it.sandbox),
            memory: confinement.map(|it| it.memory).or(self.memory),
        };
        let mut group = Group::start(self.command().envs(variables.iter().copied()), streams, restrictions)?;
        let mut stdout = BufReader::new(group.child.stdout.take().expect("standard output is piped"));
        let (send, first_line) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut line = Vec::new();
            if stdout.by_ref().take(64 << 10).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                let _ = send.send(String::from_utf8_lossy(&line).into_owned());
                let _ = io::copy(&mut stdout, &mut io::sink());
            }
        })?;
        Ok((Child { group, stderr, log: log.clone() }, first_line))
    }
}

impl Launch for Launcher {
    fn start(&self, variables: &[(&str, &str)]) -> Result<(String, Box<dyn Running>), String> {
        if let Some(handshake) = &self.program.handshake {
            return Ok((handshake.clone(), Box::new(Attached)));
        }
        let (child, first_line) =
            self.program.spawn(variables, &self.log).map_err(|error| format!("it cannot be started: {error}"))?;
        let (child, started) = (Box::new(child), Instant::now());
        loop {
            let why = match first_line.recv_timeout(POLL) {
                Ok(line) => return Ok((line, child)),
                Err(RecvTimeoutError::Disconnected) => "it exited before its handshake",
                Err(_) if started.elapsed() > HANDSHAKE_TIMEOUT || self.cancellation.cleanup().is_cancelled() => {
                    "it printed no handshake"
                }
                Err(_) => continue,
            };
            return Err(format!("{why}\n{}", child.end(POLL)));
        }
    }

    fn printed(&self, bytes: &[u8]) {
        self.log.add(bytes);
    }
}

/// A process of the user's.
struct Attached;

impl Running for Attached {
    fn end(self: Box<Self>, _: Duration) -> String {
        "the provider that was attached has gone; its own terminal may say why".to_owned()
    }

    fn is_attached(&self) -> bool {
        true
    }
}

struct Child {
    group: Group,
    stderr: File,
    log: Log,
}

impl Running for Child {
    fn end(mut self: Box<Self>, patience: Duration) -> String {
        self.group.exits_within(patience);
        let _ = self.group.finish();
        let text = process::text(self.stderr).unwrap_or_default();
        self.log.add(text.as_bytes());
        let lines: Vec<_> = text.lines().collect();
        prose::panic(&text).map_or_else(|| lines[lines.len().saturating_sub(LAST_LINES)..].join("\n"), str::to_owned)
    }

    fn is_attached(&self) -> bool {
        false
    }
}
