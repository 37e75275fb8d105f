//! Kills our children's process groups if we are killed ourselves.
//!
//! A shell reads the list of live groups from a pipe. When we die, by whatever signal, the pipe closes and it kills the
//! groups on the last list. Linux's parent-death signal would reach only the engine, not its providers or provisioners.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::Pid;

const SCRIPT: &str = r#"while read -r line; do live=$line; done; for id in $live; do kill -s KILL -- "-$id"; done"#;

struct Watchdog {
    shell: Child,
    groups: BTreeSet<i32>,
}

static WATCHDOG: Mutex<Option<Watchdog>> = Mutex::new(None);

pub(super) fn start() -> io::Result<()> {
    let mut watchdog = WATCHDOG.lock();
    if watchdog.is_none() {
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        *watchdog = Some(Watchdog { shell, groups: BTreeSet::new() });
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
    if let Some(Watchdog { shell, groups }) = WATCHDOG.lock().as_mut()
        && change(groups)
        && let Some(pipe) = &mut shell.stdin
    {
        let line: String = groups.iter().map(|id| format!("{id} ")).chain(["\n".to_owned()]).collect();
        let _ = pipe.write_all(line.as_bytes());
    }
}

/// Ends the watchdog and waits for it, so that not even it outlives a normal exit.
pub fn dismiss() {
    if let Some(mut watchdog) = WATCHDOG.lock().take() {
        let _ = watchdog.shell.wait();
    }
}
