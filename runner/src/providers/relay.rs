//! Lets an engine launch a provider that we host: a script starts this program again, which forwards the calls.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::ExitCode;

use tfcorner_provider::{Protocol, serve};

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
    Some(serve::relay_main(arguments.next()?.as_ref(), protocol))
}
