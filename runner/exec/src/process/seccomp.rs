//! Linux: denies the calling thread, and so its children, the system calls that Landlock does not govern.

use std::collections::BTreeMap;
use std::io;

use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::sandbox::Sandbox;

/// On x86-64 each call has a second number, with this bit set.
const X32_BIT: i64 = 0x4000_0000;

/// For each call, the cases in which a filter acts on it; always, if there are none.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

/// Cannot be undone. The error is `Unsupported` if the kernel or the processor has no such filters.
pub(super) fn restrict_this_thread(sandbox: &Sandbox) -> io::Result<()> {
    for filter in filters(sandbox).map_err(|error| io::Error::new(io::ErrorKind::Unsupported, error))? {
        seccompiler::apply_filter(&filter).map_err(|error| match error {
            seccompiler::Error::Seccomp(error) if error.kind() == io::ErrorKind::OutOfMemory => error,
            other => io::Error::new(io::ErrorKind::Unsupported, other),
        })?;
    }
    Ok(())
}

fn filters(sandbox: &Sandbox) -> Result<[BpfProgram; 2], BackendError> {
    let runner = u64::from(std::process::id());
    let mut denied = Calls::from([
        // A ring could open a socket with no call for this filter to see.
        (libc::SYS_io_uring_setup, Vec::new()),
        // Landlock governs this only from Linux 6.2.
        (libc::SYS_truncate, Vec::new()),
        // The kernel's keyrings may hold the user's credentials.
        (libc::SYS_keyctl, Vec::new()),
        // Without this handle on the runner, an engine falls back on `kill`.
        (libc::SYS_pidfd_open, vec![when([(0, Eq, runner)])?]),
    ]);
    if !sandbox.network {
        denied.insert(libc::SYS_socket, vec![when([(0, Ne, libc::AF_UNIX as u64)])?]);
        if cfg!(target_arch = "x86_64") {
            denied.insert(libc::SYS_socket | X32_BIT, Vec::new());
        }
    }
    if !sandbox.starts_processes {
        // Go starts a program with `CLONE_VFORK` and no new stack. Our own `posix_spawn` of the engine passes a stack.
        let vfork = libc::CLONE_VFORK as u64;
        let no_stack = SeccompCondition::new(1, SeccompCmpArgLen::Qword, Eq, 0)?;
        denied.insert(libc::SYS_clone, vec![SeccompRule::new(vec![argument((0, MaskedEq(vfork), vfork))?, no_stack])?]);
    }
    // Each second an engine sends signal 0 to the process that hosts its providers, and takes an error for their death.
    // Landlock lets no signal out, so that one call is answered here, with success.
    let answered = Calls::from([(libc::SYS_kill, vec![when([(0, Eq, runner), (1, Eq, 0)])?])]);
    Ok([returning(libc::EACCES as u32, denied)?, returning(0, answered)?])
}

fn returning(errno: u32, calls: Calls) -> Result<BpfProgram, BackendError> {
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(errno), architecture)?.try_into()
}

fn when<const N: usize>(arguments: [(u8, SeccompCmpOp, u64); N]) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(arguments.into_iter().map(argument).collect::<Result<_, _>>()?)
}

fn argument((index, comparison, value): (u8, SeccompCmpOp, u64)) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)
}
