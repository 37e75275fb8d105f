//! Engines that are already on this machine: seeing through shims, and remembering versions.
//!
//! A version manager chooses its binary anew at each launch, from the working directory and the
//! home, both of which a case replaces. So the choice is made once, here, in the user's own
//! surroundings. Any other script is somebody's deliberate wrapper, and runs as it is.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tfcorner_hcl::disk;
use tfcorner_hcl::disk::Stamp;
use tfcorner_model::engine::{Product, Release};

use super::binary::Engine;
use super::built_in::BuiltIn;
use super::error::{Error, supported};
use super::probe;
use super::probe::Answer;
use crate::context::Context;

/// Words by which the script of a version manager or of a setup action gives itself away.
const SHIM_WORDS: [&str; 9] = [
    "tfenv",
    "tofuenv",
    "asdf",
    "mise x",
    "mise exec",
    ".terraform-version",
    ".opentofu-version",
    ".tool-versions",
    "_CLI_PATH",
];

pub(super) fn on_path(product: Product, cache: &Path, context: &Context) -> Result<Engine, Error> {
    let engine = at(&which::which(product.name()).map_err(|_| Error::NotOnPath(product))?, cache, context)?;
    Ok(Engine { origin: format!("PATH: {}", engine.path.display()), spec: product.to_string(), ..engine })
}

pub(super) fn at(named: &Path, cache: &Path, context: &Context) -> Result<Engine, Error> {
    let (path, release) = identify(named, cache, context)?;
    Ok(Engine {
        release: supported(&release)?.clone(),
        origin: format!("file: {}", path.display()),
        built_in: BuiltIn::of(&path, cache),
        path,
        spec: named.display().to_string(),
    })
}

/// The binary to launch for `named`, and its release.
fn identify(named: &Path, cache: &Path, context: &Context) -> Result<(PathBuf, Release), Error> {
    let unusable = |reason: String| Error::NotAnEngine { path: named.to_owned(), reason };
    // Dependencies stay unresolved: a mise shim is a link to mise, which dispatches on its own name.
    let path = std::path::absolute(named).map_err(|error| unusable(error.to_string()))?;
    let script = script_text(&path).map_err(|error| unusable(error.to_string()))?;
    if script.is_some()
        && let Some(binary) = behind_setup_action(&path)
    {
        return identify(&binary, cache, context);
    }
    let is_shim = script.as_ref().is_some_and(|text| {
        SHIM_WORDS.iter().any(|word| text.contains(word)) || path.parent().is_some_and(|dir| dir.ends_with("shims"))
    });
    if !is_shim {
        if let Some(release) = recall(&path, cache) {
            return Ok((path, release));
        }
        match probe::isolated(&path, context) {
            Ok(answer) if script.is_some() || !hands_over(&path, &answer) => {
                remember(&path, &answer, cache);
                return Ok((path, answer.release));
            }
            Err(error @ (Error::Interrupted | Error::Silent { .. })) => return Err(error),
            // A compiled proxy, or a shim that cannot work without the user's home.
            _ => {}
        }
    }
    let answer = probe::as_the_user(&path, context)?;
    match answer.binary {
        Some(binary) => Ok((binary, answer.release)),
        None => Err(unusable(
            "it is a shim, and does not reveal the binary that it runs; give that binary's path".to_owned(),
        )),
    }
}

fn hands_over(path: &Path, answer: &Answer) -> bool {
    let real = |path: &Path| fs::canonicalize(path).ok();
    (answer.binary.as_deref()).is_some_and(|binary| real(binary) != real(path))
}

/// The start of the file, if it is a script.
fn script_text(path: &Path) -> std::io::Result<Option<String>> {
    if !fs::metadata(path)?.is_file() {
        return Err(std::io::Error::other("it is not a file"));
    }
    let mut start = Vec::new();
    File::open(path)?.take(16 << 10).read_to_end(&mut start)?;
    Ok((start.starts_with(b"#!")).then(|| String::from_utf8_lossy(&start).into_owned()))
}

/// The setup-terraform and setup-opentofu actions rename the binary to `NAME-bin`, and put in its
/// place a script that turns exit code 2 into 0.
fn behind_setup_action(wrapper: &Path) -> Option<PathBuf> {
    let name = wrapper.file_name()?.to_str()?;
    let product: Product = name.parse().ok()?;
    let binary = fs::canonicalize(wrapper).ok()?;
    Some(binary.with_file_name(format!("{product}-bin"))).filter(|path| path.is_file())
}

/// A release, and the files whose change would make it stale.
#[derive(Serialize, Deserialize)]
struct Memo {
    release: Release,
    files: Vec<Stamp>,
}

fn memo_path(path: &Path, cache: &Path) -> PathBuf {
    let digest = Sha256::digest(path.as_os_str().as_encoded_bytes());
    cache.join("versions").join(hex::encode(&digest[..16]))
}

fn recall(path: &Path, cache: &Path) -> Option<Release> {
    let memo: Memo = serde_json::from_slice(&fs::read(memo_path(path, cache)).ok()?).ok()?;
    memo.files.iter().all(Stamp::holds).then_some(memo.release)
}

/// A cache that cannot be written only costs a launch next time, so failure is ignored.
fn remember(path: &Path, answer: &Answer, cache: &Path) -> Option<()> {
    let files = std::iter::once(path).chain(answer.binary.as_deref()).map(|file| Stamp::of(file).ok());
    let memo = Memo { release: answer.release.clone(), files: files.collect::<Option<_>>()? };
    disk::replace(&memo_path(path, cache), &serde_json::to_vec(&memo).ok()?).ok()
}
