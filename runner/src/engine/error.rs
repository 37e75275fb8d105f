//! The ways in which naming, finding or fetching an engine fails.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Product, Release, Source};
use crate::exit::{Exit, Fatal};

/// A selector, spec or release that is written wrongly.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub message: String,
}

impl ParseError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        ParseError { message: message.into() }
    }
}

/// Why there is no engine. Each message is complete: none has a `source` to print after it.
#[derive(Debug, thiserror::Error)]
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
    NoSuchRelease { wanted: String, from: Source },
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

    /// Fails once the user has pressed Ctrl-C.
    pub(super) fn unless_interrupted() -> Result<(), Error> {
        if crate::interrupt::requested() {
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}

impl From<Error> for Fatal {
    fn from(error: Error) -> Fatal {
        let exit = match &error {
            Error::Interrupted => Exit::Interrupted,
            error if error.is_usage() => Exit::Usage,
            _ => Exit::Surroundings,
        };
        Fatal { exit, message: error.to_string() }
    }
}
