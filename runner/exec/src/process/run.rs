//! One child, from its start to its output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tfcorner_model::observation::Limit;

use super::group::Group;
use super::launch::{Restrictions, Streams};
use super::memory::MEMORY_POLL;
use super::quota::{MAX_FILE_SIZE, has_reached_max_size};
use crate::context::{Cancellation, POLL};

/// With less room than this on a disk, what was written to it may have been cut short.
const LEAST_ROOM: u64 = 64 << 10;

/// What a child may do, and when to stop waiting for it.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// The time that it may take.
    pub timeout: Duration,
    /// The time between SIGINT and SIGKILL, in which an engine saves its state.
    pub grace: Duration,
    /// Stops the child early.
    pub cancellation: &'a Cancellation,
    /// Once this holds, the child gets one SIGINT and may end in its own time.
    pub interrupt_when: Option<&'a dyn Fn() -> bool>,
    /// What the system holds it to.
    pub(crate) restrictions: Restrictions<'a>,
}

impl<'a> Limits<'a> {
    /// Ends at the timeout or the first Ctrl-C, with a short grace.
    pub fn new(timeout: Duration, cancellation: &'a Cancellation) -> Self {
        Self {
            timeout,
            grace: Duration::from_secs(2),
            cancellation,
            interrupt_when: None,
            restrictions: Restrictions::default(),
        }
    }
}

/// How a child came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// By itself, or by somebody else's signal.
    Exited(ExitStatus),
    /// We stopped it when its time was up.
    TimedOut,
    /// We stopped it since the work was cancelled.
    Interrupted,
    /// It reached a limit. What it printed is not read.
    Reached(Limit),
}

/// What came of a child.
#[derive(Debug)]
pub struct Output {
    /// How it ended.
    pub end: End,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Output {
    /// The exit code, if the child ended by itself and not by a signal.
    pub fn code(&self) -> Option<i32> {
        match self.end {
            End::Exited(status) => status.code(),
            End::TimedOut | End::Interrupted | End::Reached(_) => None,
        }
    }
}

/// Runs `command` in a process group of its own, which is killed afterwards.
///
/// The streams are unnamed files, not pipes: a grandchild that escapes the group cannot hold a file open against us.
pub fn run(command: &mut Command, stdin: &[u8], limits: &Limits) -> io::Result<Output> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let streams =
        Streams { stdin: input(stdin)?, stdout: stdout.try_clone()?.into(), stderr: stderr.try_clone()?.into() };
    let has_printed_too_much = || has_reached_max_size(&stdout) || has_reached_max_size(&stderr);
    let end = supervise(Group::start(command, streams, limits.restrictions)?, limits, &has_printed_too_much)?;
    if let End::Reached(_) = end {
        return Ok(Output { end, stdout: String::new(), stderr: String::new() });
    }
    // This must be asked now: closing the files frees their room.
    let disk = rustix::fs::fstatvfs(&stdout)?;
    if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_ROOM && end != End::Interrupted {
        let message = format!("the disk that holds `{}` is full", std::env::temp_dir().display());
        return Err(io::Error::new(io::ErrorKind::StorageFull, message));
    }
    Ok(Output { end, stdout: text(stdout)?, stderr: text(stderr)? })
}

fn supervise(mut group: Group, limits: &Limits, has_printed_too_much: &dyn Fn() -> bool) -> io::Result<End> {
    let started = Instant::now();
    let mut interrupt_when = limits.interrupt_when;
    let end = loop {
        let nap = if interrupt_when.is_some() { POLL } else { limits.timeout.clamp(POLL, MEMORY_POLL) };
        let has_exited = group.exits_within(nap);
        if has_printed_too_much() {
            break End::Reached(Limit::Output);
        } else if has_exited {
            return group.finish().map(End::Exited);
        } else if limits.cancellation.is_cancelled() {
            break End::Interrupted;
        } else if group.exceeds_memory() {
            return Ok(End::Reached(Limit::Memory));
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
    if file.metadata()?.len() > MAX_FILE_SIZE {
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
