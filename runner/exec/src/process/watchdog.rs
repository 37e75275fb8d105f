//! Kills our children's process groups and removes our temporary directories if we are killed ourselves.
//!
//! A shell waits on a pipe. When we die, by whatever signal, the pipe closes, and it kills the groups that a file then
//! lists. Linux's parent-death signal would reach only the engine, not its providers or provisioners. It knows the
//! directories by the start of their names, since a list that was half written could name the wrong ones.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, io};

use parking_lot::Mutex;
use rustix::process::Pid;

use super::launch::{Restrictions, Streams, launch};

/// Where a directory goes if the user's temporary directory has an unsuitable path.
pub const SHORT_TEMP_DIR: &str = "/tmp";
/// A directory with this file in it was left for the user.
pub const KEPT_MARK: &str = "kept";
/// One with this may hold the state of real objects. The file has the name of the scenario.
pub const REAL_OBJECTS_MARK: &str = "real-objects";

/// The list is its standard output, since a child can be given no fourth file. A process that was just killed may still
/// write, and a provisioner may have made a directory read-only, so a removal gets a second try.
const SCRIPT: &str = r#"read -r _; read -r live <&1; for id in $live; do kill -s KILL -- "-$id"; done
for dir in "$1"?????? "$2"??????; do
  [ -d "$dir" ] && [ -O "$dir" ] && [ ! -L "$dir" ] && [ ! -e "$dir/$3" ] && [ ! -e "$dir/$4" ] || continue
  rm -rf "$dir" || { sleep 1; chmod -R u+rwx "$dir"; rm -rf "$dir"; }
done"#;

static DIRECTORY_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("tfcorner-{:08x}-", RandomState::new().hash_one(std::process::id()) as u32));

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
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT, "sh"])
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/");
        for parent in [std::path::absolute(env::temp_dir())?, SHORT_TEMP_DIR.into()] {
            shell.arg(parent.join(&*DIRECTORY_PREFIX));
        }
        let streams = Streams { stdin: Stdio::piped(), stdout: list.try_clone()?.into(), stderr: Stdio::null() };
        let shell = launch(shell.args([KEPT_MARK, REAL_OBJECTS_MARK]), streams, Restrictions::default())?;
        *watchdog = Some(Watchdog { shell, list, groups: BTreeSet::new() });
    }
    Ok(())
}

/// How the name of a temporary directory must begin for it to be removed if we are killed. Six characters follow.
pub fn directory_prefix() -> io::Result<&'static str> {
    start().map(|()| DIRECTORY_PREFIX.as_str())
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
