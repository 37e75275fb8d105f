//! Lets an engine launch a provider that we host: a script starts this program again, which forwards the calls.
//!
//! This program is the script's interpreter, so a confined engine needs no shell. The scripts are outside the case's
//! directory, so that nothing which the engine can write is executable.

use std::cell::OnceCell;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::engine::Constraint;
use tfcorner_model::providers::{Handshake, ProviderAddress};
use tfcorner_provider::{Protocol, serve};

use crate::confine;
use crate::engine::platform;
use crate::process::{Access, Sandbox};
use crate::scratch::ScratchDir;
use crate::workspace::Workspace;

/// The first argument of a program that is started as a relay. The script follows.
const ARGUMENT: &str = "--relay-provider";

/// The scripts of one case, in a directory that is made when it is first needed.
#[derive(Default)]
pub(super) struct Relays(OnceCell<ScratchDir>);

impl Relays {
    fn dir(&self) -> io::Result<&Path> {
        if let Some(dir) = self.0.get() {
            return Ok(dir.path());
        }
        let dir = ScratchDir::short()?;
        // The first line of a script can name only a short path without spaces.
        symlink(this_program()?, dir.path().join("tfcorner"))?;
        Ok(self.0.get_or_init(|| dir).path())
    }

    /// Makes `path` a link to the script for this socket. Engines hash a provider at every use, which for a link to this
    /// program would be slow.
    pub fn install(&self, path: &Path, protocol: Protocol, socket: &Path) -> io::Result<()> {
        let dir = self.dir()?;
        let script = dir.join(socket.file_name().unwrap_or_default());
        let mut file = OpenOptions::new().write(true).create(true).truncate(true).mode(0o700).open(&script)?;
        let text = format!("#!{}/tfcorner {ARGUMENT}\n{protocol}\n{}", dir.display(), socket.display());
        file.write_all(text.as_bytes())?;
        let _ = fs::remove_file(path);
        symlink(script, path)
    }

    /// Lets a process in this sandbox start the relays.
    pub fn allow(&self, sandbox: &mut Sandbox) -> io::Result<()> {
        sandbox.starts_processes = true;
        sandbox.rules.extend(confine::sandbox_for(this_program()?)?.rules);
        sandbox.allow(Access::Execute, [self.dir()?]);
        Ok(())
    }
}

/// Asked once and early: after a new build has taken the program's place, the system no longer gives its path.
fn this_program() -> io::Result<&'static Path> {
    static PATH: LazyLock<io::Result<PathBuf>> = LazyLock::new(std::env::current_exe);
    PATH.as_deref().map_err(|error| io::Error::new(error.kind(), format!("tfcorner cannot find itself: {error}")))
}

/// Does a relay's whole work, if this process was started as one. Any `main` that runs cases must ask this first.
pub fn take_over() -> Option<ExitCode> {
    this_program().ok()?;
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == ARGUMENT)?;
    let script = fs::read_to_string(arguments.next()?).ok()?;
    let mut lines = script.lines().skip(1);
    let (protocol, socket) = (lines.next()?.parse().ok()?, Path::new(lines.next()?));
    Some(spoil_handshake(socket).unwrap_or_else(|| serve::relay_main(socket, protocol)))
}

/// Leaves the working directory as `init` would have, with a relay as each of these providers: its address, the
/// configuration's constraints on its version, its protocol and its socket.
pub(super) fn install_for_cli(
    relays: &Relays,
    providers: &[(&ProviderAddress, String, Protocol, &Path)],
    workspace: &Workspace,
) -> io::Result<()> {
    let mut locks = String::new();
    for (address, constraints, protocol, socket) in providers {
        let (constraint, usual) =
            (Constraint::of_provider(constraints).unwrap_or_default(), semver::Version::new(1, 0, 0));
        let version = if constraint.fits(&usual) { usual } else { constraint.example().unwrap_or(usual) };
        for full in address.in_full() {
            // The second is the mirror from which a real `init` installs.
            for root in [workspace.cwd().join(".terraform/providers"), workspace.private("home")] {
                let dir = workspace.inside(root.join(&full).join(version.to_string()).join(platform()))?;
                fs::create_dir_all(&dir)?;
                relays.install(&dir.join(format!("terraform-provider-{}", address.name)), *protocol, socket)?;
            }
            locks += &format!("provider \"{full}\" {{\n  version = \"{version}\"\n}}\n");
        }
    }
    if locks.is_empty() { Ok(()) } else { workspace.write(".terraform.lock.hcl", locks) }
}

/// The fault happens in another process, so its launches are counted by the length of a file.
#[derive(Serialize, Deserialize)]
pub(super) struct ArmedHandshake {
    fault: Handshake,
    tally: PathBuf,
}

impl ArmedHandshake {
    pub fn new(fault: &Handshake, socket: &Path, number: usize) -> Self {
        let tally = socket.with_extension(format!("launches{number}"));
        let _ = fs::remove_file(&tally);
        Self { fault: fault.clone(), tally }
    }

    /// How many launches it has seen.
    pub fn launches(&self) -> u64 {
        self.tally.metadata().map_or(0, |it| it.len())
    }

    pub fn set_launches(&self, launches: u64) -> io::Result<()> {
        OpenOptions::new().append(true).create(true).open(&self.tally)?.set_len(launches)
    }

    pub fn why_unapplied(&self) -> Option<String> {
        let (launches, last) = (self.launches(), self.fault.nth.last().unwrap_or(&1));
        (launches < *last).then(|| format!("it waited for launch {last} of the provider, but there were {launches}"))
    }

    /// How many launches it has spoilt so far.
    pub fn spoilt_launches(&self) -> usize {
        let launches = 1..=self.launches();
        launches.filter(|launch| self.fault.nth.is_empty() || self.fault.nth.contains(launch)).count()
    }

    /// Counts a launch, and says whether it is one to spoil.
    fn strikes(&self) -> io::Result<bool> {
        let mut tally = OpenOptions::new().append(true).create(true).open(&self.tally)?;
        tally.write_all(b".")?;
        Ok(self.fault.nth.is_empty() || self.fault.nth.contains(&io::Seek::stream_position(&mut tally)?))
    }
}

fn notice(socket: &Path) -> PathBuf {
    socket.with_extension("handshakes")
}

/// Leaves the faults of this phase where the relays of `socket` look for them.
pub(super) fn post<'a>(
    socket: &Path,
    faults: impl Iterator<Item = &'a ArmedHandshake>,
    phase: Phase,
) -> io::Result<()> {
    let due = faults.filter(|armed| armed.fault.phase.as_ref().is_none_or(|wanted| wanted == phase.name()));
    // The engine can write in this directory, so what is there may be a link.
    let _ = fs::remove_file(notice(socket));
    fs::File::create_new(notice(socket))?.write_all(&serde_json::to_vec(&due.collect::<Vec<_>>())?)
}

fn spoil_handshake(socket: &Path) -> Option<ExitCode> {
    let mut faults: Vec<ArmedHandshake> = serde_json::from_slice(&fs::read(notice(socket)).ok()?).ok()?;
    faults.retain(|armed| armed.strikes().unwrap_or(false));
    let Handshake { line, die, .. } = &faults.first()?.fault;
    if let Some(line) = line {
        let _ = writeln!(io::stdout(), "{line}");
    }
    if !die {
        // Until the engine, or the end of its process group, kills it.
        loop {
            std::thread::park();
        }
    }
    Some(ExitCode::FAILURE)
}
