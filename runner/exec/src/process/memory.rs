//! Measures the memory of a running child.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use super::launch::{Restrictions, Streams, launch};

/// How often to measure. Only on Linux does that take no process.
pub const MEMORY_POLL: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 50 } else { 200 });

/// The bytes that the leader of a group holds, or the largest of its children, since it may be a wrapper.
pub(super) fn in_use(leader: u32) -> io::Result<u64> {
    let kibibytes = if cfg!(target_os = "linux") { through_proc(leader)? } else { through_ps(leader)? };
    Ok(kibibytes << 10)
}

fn through_proc(process: u32) -> io::Result<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let own = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next()?.parse().ok());
    let children = fs::read_to_string(format!("/proc/{process}/task/{process}/children")).unwrap_or_default();
    let of_children = children.split_whitespace().filter_map(|child| through_proc(child.parse().ok()?).ok());
    Ok(of_children.chain(own).max().unwrap_or(0))
}

fn through_ps(group: u32) -> io::Result<u64> {
    let mut ps = Command::new("/bin/ps");
    ps.args(["-o", "rss=", "-g", &group.to_string()]).env_clear();
    let streams = Streams { stdin: Stdio::null(), stdout: Stdio::piped(), stderr: Stdio::null() };
    let printed = launch(&mut ps, streams, Restrictions::default())?.wait_with_output()?.stdout;
    Ok(String::from_utf8_lossy(&printed).lines().filter_map(|line| line.trim().parse().ok()).max().unwrap_or(0))
}
