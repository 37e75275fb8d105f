//! A child that leads its own process group, which dies with this handle.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

use super::watchdog;
use crate::context::POLL;
use crate::pool;

pub struct Group {
    pub child: Child,
    /// Hangs up when the child has exited.
    exited: Receiver<()>,
    status: Option<ExitStatus>,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        watchdog::start()?;
        let runtime = pool::runtime()?;
        let child = spawn_when_not_busy(command.process_group(0))?;
        let pid = Pid::from_child(&child);
        watchdog::watch(pid);
        let (alive, exited) = mpsc::channel();
        let group = Self { child, exited, status: None };
        // NOWAIT leaves the child unreaped, so that its id cannot be reused before we have killed the group.
        runtime.spawn_blocking(move || {
            let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT));
            drop(alive);
        });
        Ok(group)
    }

    /// Waits up to `time` for the leader to exit.
    pub fn exits_within(&self, time: Duration) -> bool {
        self.exited.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
    }

    /// Sends SIGINT to the whole group, as Ctrl-C at a terminal would.
    pub fn interrupt(&self) {
        if self.status.is_none() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::INT);
        }
    }

    /// Kills whatever is left of the group, and says how the leader ended.
    pub fn finish(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        let pid = Pid::from_child(&self.child);
        let _ = kill_process_group(pid, Signal::KILL);
        // The leader may have moved itself to another group.
        let _ = kill_process(pid, Signal::KILL);
        watchdog::forget(pid);
        Ok(*self.status.insert(self.child.wait()?))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

/// A program that we have just written is busy for as long as a sibling, forked meanwhile, has not yet called exec.
fn spawn_when_not_busy(command: &mut Command) -> io::Result<Child> {
    for _ in 0..50 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => std::thread::sleep(POLL),
            result => return result,
        }
    }
    command.spawn()
}
