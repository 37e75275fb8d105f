//! Times commands, and reads their own CPU time and memory apart from their children's.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::rig::{self, Project};

pub const ROUNDS: usize = 5;

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// The median seconds of each side. They take turns, so that a busy moment hits all alike.
pub fn side_by_side<const N: usize>(sides: [&dyn Fn(); N]) -> [f64; N] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| sides.map(seconds)).collect();
    std::array::from_fn(|side| median(rounds.iter().map(|round| round[side]).collect()))
}

/// Runs a command that must end with this code: a fast failure is no result.
pub fn expect(code: i32, command: &mut Command) {
    let output = command.stdin(Stdio::null()).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{command:?}: {text}");
}

/// `tfcorner run` on the pinned engine.
pub fn run(project: &Project, path: &str) -> Command {
    project.command(&["run", path, "-e", rig::TERRAFORM])
}

/// The pinned engine on its own, in one of the project's directories.
pub fn engine(project: &Project, dir: &str) -> Command {
    let mut command = Command::new(rig::engine(rig::TERRAFORM).path);
    command.current_dir(project.path(dir)).env_clear().env("HOME", project.path("")).env("TMPDIR", project.path("tmp"));
    command
        .env("CHECKPOINT_DISABLE", "1")
        .env("TF_IN_AUTOMATION", "1")
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub own_seconds: f64,
    pub children_seconds: f64,
    pub peak_mb: f64,
}

impl Usage {
    /// How much of all the CPU time was the command's own, in percent.
    pub fn share(self) -> f64 {
        self.own_seconds * 100.0 / (self.own_seconds + self.children_seconds)
    }
}

/// A line of `/proc/PID/status`, in MB.
pub fn memory(pid: u32, key: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kb: f64 = status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()?;
    Some(kb / 1024.0)
}

/// What a successful command used. `None` where there is no `/proc`.
pub fn usage(command: &mut Command) -> Option<Usage> {
    usage_until(0, command)
}

/// The same for a command that must end with this code.
pub fn usage_until(code: i32, command: &mut Command) -> Option<Usage> {
    const TICKS_A_SECOND: f64 = 100.0;
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let (options, mut peak_mb) = (WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG, 0.0);
    while waitid(WaitId::Pid(Pid::from_child(&child)), options).unwrap().is_none() {
        peak_mb = memory(child.id(), "VmHWM:").unwrap_or(peak_mb);
        std::thread::sleep(Duration::from_millis(2));
    }
    let stat = fs::read_to_string(format!("/proc/{}/stat", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(code), "{command:?}");
    let stat = stat.ok()?;
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let times: Vec<f64> = times.map(|ticks| ticks.parse::<f64>().unwrap() / TICKS_A_SECOND).collect();
    Some(Usage { own_seconds: times[0] + times[1], children_seconds: times[2] + times[3], peak_mb })
}
