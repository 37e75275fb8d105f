//! Asks a binary what it is.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tfcorner_model::engine::{Product, Release};

use super::error::Error;
use crate::context::Context;
use crate::process;
use crate::process::{End, Limits};
use crate::scratch::ScratchDir;

const TIMEOUT: Duration = Duration::from_secs(20);
/// A version manager may download its release first.
const SHIM_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) struct Answer {
    pub(super) release: Release,
    /// The binary that answered, which differs from the one launched if that is a wrapper.
    pub(super) binary: Option<PathBuf>,
}

/// Asks as a case would run it: in an empty directory, with a private home.
pub(super) fn isolated(path: &Path, context: &Context) -> Result<Answer, Error> {
    let scratch = ScratchDir::new().map_err(|error| Error::NotAnEngine {
        path: path.to_owned(),
        reason: format!("there is no temporary directory to run it in ({error})"),
    })?;
    let mut command = Command::new(path);
    command.env_clear().envs(env::var_os("PATH").map(|value| ("PATH", value)));
    command.env("HOME", scratch.path()).current_dir(scratch.path());
    ask(command, path, TIMEOUT, context)
}

/// Asks in the user's directory and environment, from which a shim chooses its binary.
pub(super) fn as_the_user(path: &Path, context: &Context) -> Result<Answer, Error> {
    let mut command = Command::new(path);
    for (name, _) in env::vars_os() {
        if ["TF_CLI_ARGS", "TF_LOG", "TF_TEMP_LOG"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    ask(command, path, SHIM_TIMEOUT, context)
}

fn ask(mut command: Command, path: &Path, timeout: Duration, context: &Context) -> Result<Answer, Error> {
    let unusable = |reason| Error::NotAnEngine { path: path.to_owned(), reason };
    // `version -json` does not name the product. The log names the binary behind any wrapper.
    command.arg("version").env("CHECKPOINT_DISABLE", "1").env("TF_LOG", "info");
    let output = process::run(&mut command, &[], &Limits::new(timeout, &context.cancellation))
        .map_err(|error| unusable(error.to_string()))?;
    match output.end {
        End::Interrupted => return Err(Error::Interrupted),
        End::TimedOut => return Err(Error::Silent { path: path.to_owned(), timeout }),
        End::Exited(_) | End::Reached(_) => {}
    }
    let Some(release) = output.stdout.lines().find_map(release_in) else {
        let mut printed = output.stdout.lines().chain(output.stderr.lines()).filter(|line| !line.trim().is_empty());
        let printed: String = printed.next().unwrap_or_default().chars().take(200).collect();
        return Err(unusable(format!("its `version` names neither Terraform nor OpenTofu, but prints {printed:?}")));
    };
    Ok(Answer { release, binary: output.stderr.lines().find_map(binary_in) })
}

/// Reads `Terraform v1.9.8`.
fn release_in(line: &str) -> Option<Release> {
    let mut words = line.split_whitespace();
    let title = words.next()?;
    let product = Product::ALL.into_iter().find(|product| product.title() == title)?;
    Some(Release { product, version: words.next()?.strip_prefix('v')?.parse().ok()? })
}

/// Reads `[INFO]  CLI args: []string{"/usr/bin/terraform", "version"}`.
fn binary_in(line: &str) -> Option<PathBuf> {
    let (_, arguments) = line.split_once(" CLI args: []string{")?;
    let first: PathBuf = serde_json::Deserializer::from_str(arguments).into_iter().next()?.ok()?;
    // A bare name was looked up on a PATH that we cannot know.
    first.parent().filter(|directory| !directory.as_os_str().is_empty())?;
    std::path::absolute(first).ok().filter(|path| path.is_file())
}
