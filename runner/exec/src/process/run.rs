//! One child, from its start to its output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::group::Group;
use crate::context::{Cancellation, POLL};

/// Output past this size is refused rather than read into memory.
const MAX_OUTPUT: u64 = 1 << 30;

/// When to stop waiting for a child.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub timeout: Duration,
    /// The time between SIGINT and SIGKILL, in which an engine saves its state.
    pub grace: Duration,
    /// Stops the child early.
    pub cancellation: &'a Cancellation,
    /// Once this holds, the child gets one SIGINT and may end in its own time.
    pub interrupt_when: Option<&'a dyn Fn() -> bool>,
}

impl<'a> Limits<'a> {
    /// Ends at the timeout or the first Ctrl-C, with a short grace.
    pub fn new(timeout: Duration, cancellation: &'a Cancellation) -> Self {
        Self { timeout, grace: Duration::from_secs(2), cancellation, interrupt_when: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

#[derive(Debug)]
pub struct Output {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The exit code, if the child ended by itself and not by a signal.
    pub fn code(&self) -> Option<i32> {
        match self.end {
            End::Exited(status) => status.code(),
            End::TimedOut | End::Interrupted => None,
        }
    }
}

/// Runs `command` in a process group of its own, which is killed afterwards.
///
/// The streams are unnamed files, not pipes: a grandchild that escapes the group cannot hold a file open against us.
pub fn run(command: &mut Command, stdin: &[u8], limits: &Limits) -> io::Result<Output> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(input(stdin)?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let end = supervise(Group::spawn(command)?, limits)?;
    Ok(Output { end, stdout: text(stdout)?, stderr: text(stderr)? })
}

fn supervise(mut group: Group, limits: &Limits) -> io::Result<End> {
    let started = Instant::now();
    let mut interrupt_when = limits.interrupt_when;
    let end = loop {
        // Most launches end within one long nap, and waking sooner would only cost CPU time.
        let nap = if interrupt_when.is_some() { POLL } else { limits.timeout.clamp(POLL, 10 * POLL) };
        if group.exits_within(nap) {
            return group.finish().map(End::Exited);
        } else if limits.cancellation.is_cancelled() {
            break End::Interrupted;
        } else if started.elapsed() > limits.timeout {
            break End::TimedOut;
        } else if interrupt_when.take_if(|due| due()).is_some() {
            group.interrupt();
        }
    };
    group.interrupt();
    let asked = Instant::now();
    while !group.exits_within(POLL) && asked.elapsed() < limits.grace && !limits.cancellation.cleanup().is_cancelled() {
    }
    group.finish()?;
    Ok(end)
}

fn input(bytes: &[u8]) -> io::Result<Stdio> {
    if bytes.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file.into())
}

/// All that a child wrote to `file`.
pub fn text(mut file: File) -> io::Result<String> {
    if file.metadata()?.len() > MAX_OUTPUT {
        return Err(io::Error::other("the command printed more than the limit of 1 GiB"));
    }
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, stdin: &str, timeout: Duration) -> Output {
        let cancellation = Cancellation::default();
        let limits = Limits { grace: Duration::from_millis(50), ..Limits::new(timeout, &cancellation) };
        run(Command::new("sh").args(["-c", script]), stdin.as_bytes(), &limits).unwrap()
    }

    #[test]
    fn streams_and_exit_code_come_back() {
        let output = shell("cat; echo oops >&2; exit 7", "hello", Duration::from_secs(60));
        assert_eq!((output.code(), &*output.stdout, &*output.stderr), (Some(7), "hello", "oops\n"));
    }

    #[test]
    fn a_child_that_ignores_sigint_is_killed() {
        assert_eq!(shell("trap '' INT; sleep 600", "", Duration::from_millis(100)).end, End::TimedOut);
    }
}
