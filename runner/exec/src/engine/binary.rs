//! An engine on this machine.

use std::path::PathBuf;

use tfcorner_model::engine::Release;

use super::built_in::BuiltIn;

/// A CLI that is ready to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Engine {
    /// The product and version that it says it is.
    pub release: Release,
    /// Absolute, and the real binary where a shim was named.
    pub path: PathBuf,
    /// Where it came from, for results.
    pub origin: String,
    /// The value of `-e` that selects this engine again.
    pub spec: String,
    pub(crate) built_in: BuiltIn,
}

impl Engine {
    /// Whether it is a published release from our cache, and so certainly no wrapper.
    pub fn is_fetched(&self) -> bool {
        self.spec == self.release.to_string()
    }
}
