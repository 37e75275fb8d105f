//! The one place where a process is started.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use super::sandbox::{Access, Sandbox};
use super::{quota, seatbelt};
use crate::context::POLL;

/// What the system holds a child to. The default is nothing.
#[derive(Clone, Copy, Default)]
pub struct Restrictions<'a> {
    /// All that it may reach. Only for a system that [`can_confine`].
    pub sandbox: Option<&'a Sandbox>,
    /// The bytes that it may take. With this, its files and its output are limited too.
    pub memory: Option<u64>,
}

/// A child's standard streams.
pub struct Streams {
    pub stdin: Stdio,
    pub stdout: Stdio,
    pub stderr: Stdio,
}

/// Starts `command` as the leader of a new process group. A command with restrictions must have a cleared environment.
pub(super) fn launch(command: &mut Command, streams: Streams, restrictions: Restrictions) -> io::Result<Child> {
    let mut wrapper = if cfg!(target_os = "linux") { None } else { wrapped(command, restrictions) };
    let command = wrapper.as_mut().unwrap_or(command);
    command.process_group(0).stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
    let child = spawn_restricted(command, restrictions);
    // The command would hold the child's ends of any pipes open.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    child
}

/// Whether this system has a sandbox that we can use: Landlock and seccomp on Linux, or `sandbox-exec` on macOS.
pub fn can_confine() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        let mut sandbox = Sandbox::default();
        #[cfg(target_os = "linux")]
        if cfg!(target_os = "linux") {
            // A passing failure, such as a lack of threads, must fail a launch and not lift its sandbox.
            return !in_sandbox(&sandbox, || Ok(())).is_err_and(|error| error.kind() == io::ErrorKind::Unsupported);
        }
        let program = "/usr/bin/true";
        sandbox.allow(Access::Execute, [program]);
        let streams = Streams { stdin: Stdio::null(), stdout: Stdio::null(), stderr: Stdio::null() };
        let child = launch(&mut Command::new(program), streams, Restrictions { sandbox: Some(&sandbox), memory: None });
        child.and_then(|mut child| child.wait()).is_ok_and(|status| status.success())
    });
    *ANSWER
}

/// Other systems restrict a program through others that go before it.
fn wrapped(command: &Command, restrictions: Restrictions) -> Option<Command> {
    let limited = if restrictions.memory.is_some() { quota::prefix() } else { Vec::new() };
    let prefix = [limited, restrictions.sandbox.map(seatbelt::prefix).unwrap_or_default()].concat();
    let (program, arguments) = prefix.split_first()?;
    let mut wrapper = Command::new(program);
    wrapper.args(arguments).arg(command.get_program()).args(command.get_args());
    wrapper.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if let Some(dir) = command.get_current_dir() {
        wrapper.current_dir(dir);
    }
    Some(wrapper)
}

#[cfg(not(target_os = "linux"))]
fn spawn_restricted(command: &mut Command, _: Restrictions) -> io::Result<Child> {
    spawn_when_not_busy(command)
}

#[cfg(target_os = "linux")]
fn spawn_restricted(command: &mut Command, restrictions: Restrictions) -> io::Result<Child> {
    let mut spawn = || {
        let mut child = spawn_when_not_busy(command)?;
        if let Some(Err(error)) = restrictions.memory.map(|memory| quota::impose(&child, memory)) {
            child.kill()?;
            child.wait()?;
            return Err(error);
        }
        Ok(child)
    };
    match restrictions.sandbox {
        Some(sandbox) => in_sandbox(sandbox, spawn),
        None => spawn(),
    }
}

/// Restrictions bind a thread for good and pass to its children, so a thread is made for the purpose.
#[cfg(target_os = "linux")]
fn in_sandbox<T: Send>(sandbox: &Sandbox, work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    let confined = || {
        super::landlock::restrict_this_thread(sandbox)?;
        super::seccomp::restrict_this_thread(sandbox)?;
        work()
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, confined)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A program that we have just written is busy for as long as a sibling, forked meanwhile, has not yet called exec.
fn spawn_when_not_busy(command: &mut Command) -> io::Result<Child> {
    let mut tries = 0;
    loop {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && tries < 50 => std::thread::sleep(POLL),
            result => return result,
        }
        tries += 1;
    }
}
