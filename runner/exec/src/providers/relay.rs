//! Lets an engine launch a provider that we host: a script starts this program again, which forwards the calls.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::engine::Constraint;
use tfcorner_model::providers::{Handshake, ProviderAddress};
use tfcorner_provider::{Protocol, serve};

use crate::engine::platform;
use crate::workspace::Workspace;

/// The first argument of a program that is started as a relay. The protocol and the socket follow.
const ARGUMENT: &str = "--relay-provider";

/// Writes the script. Engines hash a provider at every use, which for a link to this program would be slow.
pub fn install(path: &Path, protocol: Protocol, socket: &Path) -> io::Result<()> {
    let program = std::env::current_exe()?;
    let words =
        [&*program.to_string_lossy(), ARGUMENT, &protocol.to_string(), &socket.to_string_lossy()].map(str::to_owned);
    let mut script = OpenOptions::new().write(true).create(true).truncate(true).mode(0o700).open(path)?;
    script.write_all(format!("#!/bin/sh\nexec {}\n", shell_words::join(words)).as_bytes())
}

/// Does a relay's whole work, if this process was started as one. Any `main` that runs cases must ask this first.
pub fn take_over() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == ARGUMENT)?;
    let protocol = arguments.next()?.to_str()?.parse().ok()?;
    let socket = PathBuf::from(arguments.next()?);
    Some(spoil_handshake(&socket).unwrap_or_else(|| serve::relay_main(&socket, protocol)))
}

/// Leaves the working directory as `init` would have, with a relay as each of these providers: its address, the
/// configuration's constraints on its version, its protocol and its socket.
pub(super) fn install_for_cli(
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
                let dir = root.join(&full).join(version.to_string()).join(platform());
                fs::create_dir_all(&dir)?;
                install(&dir.join(format!("terraform-provider-{}", address.name)), *protocol, socket)?;
            }
            locks += &format!("provider \"{full}\" {{\n  version = \"{version}\"\n}}\n");
        }
    }
    if locks.is_empty() { Ok(()) } else { fs::write(workspace.cwd().join(".terraform.lock.hcl"), locks) }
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

    pub fn shortfall(&self) -> Option<String> {
        let (launches, last) = (self.tally.metadata().map_or(0, |it| it.len()), self.fault.nth.last().unwrap_or(&1));
        (launches < *last).then(|| format!("it waited for launch {last} of the provider, but there were {launches}"))
    }

    /// How many launches it has spoilt so far.
    pub fn spoilt_launches(&self) -> usize {
        let launches = 1..=self.tally.metadata().map_or(0, |it| it.len());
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
    fs::write(notice(socket), serde_json::to_vec(&due.collect::<Vec<_>>())?)
}

fn spoil_handshake(socket: &Path) -> Option<ExitCode> {
    let mut faults: Vec<ArmedHandshake> = serde_json::from_slice(&fs::read(notice(socket)).ok()?).ok()?;
    faults.retain(|armed| armed.strikes().unwrap_or(false));
    let Handshake { line, die, .. } = &faults.first()?.fault;
    line.iter().for_each(|line| _ = writeln!(io::stdout(), "{line}"));
    if !die {
        // Until the engine, or the end of its process group, kills it.
        loop {
            std::thread::park();
        }
    }
    Some(ExitCode::FAILURE)
}
