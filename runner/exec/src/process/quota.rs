//! The limits that the kernel holds a launch to.

use std::ffi::OsString;
use std::fs::File;

/// In bytes. A child's output goes to files, so this limits that too.
pub const MAX_FILE_SIZE: u64 = 1 << 30;

/// Whether nothing more can be written to this file.
pub fn has_reached_max_size(file: &File) -> bool {
    file.metadata().is_ok_and(|file| file.len() >= MAX_FILE_SIZE)
}

/// Linux: has the kernel hold a child that has just started, and its children, to the limits.
///
/// A Go program that is refused a small allocation can die as if of a bug. So we measure its memory and stop it ourselves,
/// and the kernel's limit is well above ours: it is for what is taken at one stroke.
#[cfg(target_os = "linux")]
pub(super) fn impose(child: &std::process::Child, memory: u64) -> std::io::Result<()> {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    // The kernel counts each thread's whole stack, of which little is used, and Go runs a thread for each core.
    static STACKS: std::sync::LazyLock<u64> =
        std::sync::LazyLock::new(|| (crate::pool::cores() as u64 + 32) * (8 << 20));
    let data = memory.saturating_add(memory / 2).saturating_add(*STACKS);
    for (resource, limit) in [(Resource::Data, data), (Resource::Fsize, MAX_FILE_SIZE)] {
        let limit = Some(getrlimit(resource).current.map_or(limit, |ours| ours.min(limit)));
        prlimit(Some(Pid::from_child(child)), resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

/// Elsewhere: the words to put before a program so that a shell limits its files. Shells differ in the size of a block,
/// which is 512 bytes in one that follows POSIX, as `/bin/sh` does.
pub(super) fn prefix() -> Vec<OsString> {
    let script = format!("ulimit -f {} 2> /dev/null; exec \"$@\"", MAX_FILE_SIZE / 512);
    ["/bin/sh", "-c", &script, "sh"].map(OsString::from).into()
}
