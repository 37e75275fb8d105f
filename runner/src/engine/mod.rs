//! Engines: naming Terraform and OpenTofu releases, finding them here, and fetching them.

mod cache;
mod conda;
mod constraint;
mod error;
mod http;
mod local;
mod official;
mod probe;
mod release;
mod resolve;
mod selector;
mod spec;
#[cfg(test)]
mod tests;
mod verify;

use std::fmt;
use std::path::PathBuf;

pub(crate) use cache::{STAGING_PREFIX, lock as lock_shelf};
pub use constraint::Constraint;
pub use error::{Error, ParseError};
pub use official::{Signer, platform};
pub use release::{Product, Release};
pub use resolve::Engines;
pub use selector::Selector;
pub use spec::Spec;

/// A CLI that is ready to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Engine {
    pub release: Release,
    /// Absolute, and the real binary where a shim was named.
    pub path: PathBuf,
    /// Where it came from, for results.
    pub origin: String,
    /// The value of `-e` that selects this engine again.
    pub spec: String,
}

impl Engine {
    /// Whether it is a published release from our cache, and so certainly no wrapper.
    pub fn is_fetched(&self) -> bool {
        self.spec == self.release.to_string()
    }
}

/// Where published releases come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Source {
    /// The publishers' own builds, with checksum and signature verified
    Official,
    /// conda-forge's builds, through `micromamba`
    CondaForge,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Source::Official => "official",
            Source::CondaForge => "conda-forge",
        })
    }
}

// Not a doc comment, which clap would show as the description of each command that has these.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SourceArgs {
    /// Where releases come from [default: official, or conda-forge if that cannot be reached]
    #[arg(long, env = "TFCORNER_SOURCE", value_name = "SOURCE")]
    pub source: Option<Source>,

    /// Fetch official releases from this mirror; signatures are still verified
    #[arg(long, env = "TFCORNER_MIRROR", hide_env_values = true, value_name = "URL")]
    pub mirror: Option<String>,

    /// The cache, if not `TFCORNER_CACHE_DIR` or the usual place.
    #[arg(skip)]
    pub cache_dir: Option<PathBuf>,
}

impl SourceArgs {
    /// What `TFCORNER_SOURCE` and `TFCORNER_MIRROR` say, for a program that has no such options of its own.
    pub fn from_env() -> Result<SourceArgs, Error> {
        let matches = <Self as clap::Args>::augment_args(clap::Command::new("")).try_get_matches_from([""]);
        let args = matches.and_then(|matches| clap::FromArgMatches::from_arg_matches(&matches));
        args.map_err(|_| Error::Usage("TFCORNER_SOURCE must be `official` or `conda-forge`".to_owned()))
    }
}
