//! Where published releases come from, and where they are kept.

use std::path::PathBuf;
use std::str::FromStr;
use std::{env, fmt};

use super::error::Error;

/// Where published releases come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The publishers' own builds, with checksum and signature verified.
    Official,
    /// conda-forge's builds, through `micromamba`.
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

impl FromStr for Source {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = [Self::Official, Self::CondaForge].into_iter().find(|source| source.to_string() == text);
        found.ok_or_else(|| Error::Usage("TFCORNER_SOURCE must be `official` or `conda-forge`".to_owned()))
    }
}

/// How engines are to be fetched.
#[derive(Clone, Debug, Default)]
pub struct SourceSettings {
    /// With none, the official one, or conda-forge if that cannot be reached.
    pub source: Option<Source>,
    /// A mirror of the official releases.
    pub mirror: Option<String>,
    /// The cache, if not `TFCORNER_CACHE_DIR` or the usual place.
    pub cache_dir: Option<PathBuf>,
}

impl SourceSettings {
    /// What `TFCORNER_SOURCE` and `TFCORNER_MIRROR` say, for a program that has no such options of its own.
    pub fn from_env() -> Result<Self, Error> {
        let source = env::var("TFCORNER_SOURCE").ok().map(|name| name.parse()).transpose()?;
        Ok(Self { source, mirror: env::var("TFCORNER_MIRROR").ok(), cache_dir: None })
    }
}
