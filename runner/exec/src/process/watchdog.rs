//! Kills our children's process groups if we are killed ourselves.
//!
//! A shell waits on a pipe. When we die, by whatever signal, the pipe closes, and it kills the groups that a file then
//! lists. Linux's parent-death signal would reach only the engine, not its providers or provisioners.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::Pid;

/// The list is its standard output, since a child can be given no fourth file.
const SCRIPT: &str = r#"read -r _; read -r live <&1; for id in $live; do kill -s KILL -- "-$id"; done"#;

struct Watchdog {
    shell: Child,
    /// Its first line has the groups.
    list: File,
    groups: BTreeSet<i32>,
}

static WATCHDOG: Mutex<Option<Watchdog>> = Mutex::new(None);

pub(super) fn start() -> io::Result<()> {
    let mut watchdog = WATCHDOG.lock();
    if watchdog.is_none() {
        let list = tempfile::tempfile()?;
        // The file takes its place on the disk now, since that may be full later.
        list.write_all_at(b"\n", 0)?;
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(list.try_clone()?)
            .stderr(Stdio::null())
            .spawn()?;
        *watchdog = Some(Watchdog { shell, list, groups: BTreeSet::new() });
    }
    Ok(())
}

pub(super) fn watch(group: Pid) {
    update(|groups| groups.insert(group.as_raw_pid()));
}

pub(super) fn forget(group: Pid) {
    update(|groups| groups.remove(&group.as_raw_pid()));
}

fn update(change: impl FnOnce(&mut BTreeSet<i32>) -> bool) {
    if let Some(Watchdog { list, groups, .. }) = WATCHDOG.lock().as_mut()
        && change(groups)
    {
        let line: String = groups.iter().map(|id| format!("{id} ")).chain(["\n".to_owned()]).collect();
        let _ = list.write_all_at(line.as_bytes(), 0);
    }
}

/// Ends the watchdog and waits for it, so that not even it outlives a normal exit.
pub fn dismiss() {
    if let Some(mut watchdog) = WATCHDOG.lock().take() {
        let _ = watchdog.shell.wait();
    }
}
