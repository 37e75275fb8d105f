//! The ways in which naming, finding or fetching an engine fails.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tfcorner_model::engine::{Product, Release};

use crate::context::Context;

/// Why there is no engine. Each message is complete: none has a `source` to print after it.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant is documented by its message")]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(
        "{0} is too old: tfcorner reads the JSON stream of `plan` and `apply`, \
         and needs version 1.0 or later"
    )]
    TooOld(Release),
    #[error("`{0}` is not on PATH; install it, or fetch a release with `-e {0}@latest`")]
    NotOnPath(Product),
    #[error("cannot use `{}` as an engine: {reason}", path.display())]
    NotAnEngine { path: PathBuf, reason: String },
    #[error("`{} version` gave no answer in {}", path.display(), humantime::format_duration(*timeout))]
    Silent { path: PathBuf, timeout: Duration },
    #[error(
        "the {from} source has no `{wanted}` for this platform; \
         `tfcorner engines list --available` shows what it has"
    )]
    NoSuchRelease { wanted: String, from: String },
    #[error(
        "cannot reach {url}: {reason}; check the network and HTTPS_PROXY, name a `--mirror`, \
         or install micromamba and use `--source conda-forge`"
    )]
    Unreachable { url: String, reason: String },
    #[error("cannot download {url}: {reason}")]
    Download { url: String, reason: String },
    #[error("refusing {release}: {reason}; nothing was installed")]
    Refused { release: Release, reason: String },
    #[error(
        "conda-forge is reached through `micromamba`, which is not on PATH; \
         install it, or use `--source official`"
    )]
    NoMicromamba,
    #[error("`micromamba {command}` failed: {reason}")]
    Micromamba { command: &'static str, reason: String },
    #[error(
        "cannot write to the engine cache at `{}`: {cause}; TFCORNER_CACHE_DIR moves the cache",
        path.display()
    )]
    Cache { path: PathBuf, cause: io::Error },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether the command line is at fault, and not the surroundings.
    pub fn is_usage(&self) -> bool {
        matches!(self, Error::Usage(_) | Error::TooOld(_))
    }

    pub(super) fn cache(path: &Path) -> impl FnOnce(io::Error) -> Error {
        let path = path.to_owned();
        |cause| Error::Cache { path, cause }
    }

    /// Fails once the work has been cancelled.
    pub(super) fn unless_interrupted(context: &Context) -> Result<(), Error> {
        if context.cancellation.is_cancelled() {
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}

/// The release, unless it is too old to be driven.
pub(super) fn supported(release: &Release) -> Result<&Release, Error> {
    if !release.is_supported() {
        return Err(Error::TooOld(release.clone()));
    }
    Ok(release)
}
