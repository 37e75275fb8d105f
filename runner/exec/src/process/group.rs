//! A child that leads its own process group, which dies with this handle.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

use super::launch::{Restrictions, Streams, launch};
use super::{memory, watchdog};
use crate::pool;

pub struct Group {
    pub child: Child,
    /// Hangs up when the child has exited.
    exited: Receiver<()>,
    status: Option<ExitStatus>,
    memory: Option<u64>,
}

impl Group {
    pub fn start(command: &mut Command, streams: Streams, restrictions: Restrictions) -> io::Result<Self> {
        watchdog::start()?;
        let runtime = pool::runtime()?;
        let child = launch(command, streams, restrictions)?;
        let pid = Pid::from_child(&child);
        watchdog::watch(pid);
        let (alive, exited) = mpsc::channel();
        let group = Self { child, exited, status: None, memory: restrictions.memory };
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

    /// Whether it holds more memory than it may.
    pub fn exceeds_memory(&self) -> bool {
        self.memory.is_some_and(|limit| memory::in_use(self.child.id()).is_ok_and(|bytes| bytes > limit))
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
