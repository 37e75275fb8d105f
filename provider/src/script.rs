//! All that one step asks of one provider, in the file from which the standalone binary takes it.

use std::sync::Arc;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use tfcorner_proto::value::json;

use super::{Declaration, mock};
use crate::Provider;
use crate::fault::{Armed, Drift, Fault, Stage};

/// The environment variable that names a file for `terraform-provider-corner` to load.
pub const DECLARATION_VARIABLE: &str = "TFCORNER_DECLARATION";

/// The environment variable that tells `terraform-provider-corner` which phase of a step it serves.
pub const PHASE_VARIABLE: &str = "TFCORNER_PHASE";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    pub declaration: Arc<Declaration>,
    pub faults: Vec<Fault>,
    pub drift: Vec<Drift>,
}

impl Script {
    /// The provider that the environment asks for: by default, the built-in corners.
    pub(crate) fn provider_from_environment() -> Result<Provider, String> {
        let Some(path) = env::var_os(DECLARATION_VARIABLE) else { return Ok(Provider::corner()) };
        let load = || -> Result<_, Box<dyn std::error::Error>> {
            let script: Self = json::parse(&fs::read(&path)?)?;
            let cwd = env::current_dir()?;
            let place = mock::Place { fence: cwd.clone(), cwd };
            Ok(script.provider(&place, &env::var(PHASE_VARIABLE).unwrap_or_default())?)
        };
        load().map_err(|error| format!("cannot load `{}`, which {DECLARATION_VARIABLE} names: {error}", path.display()))
    }

    fn provider(self, place: &mock::Place, phase: &str) -> Result<Provider, String> {
        let provider = Provider::new(self.declaration.catalog(place)?);
        // Each process starts with no objects, so a later phase would have them drift again.
        let drift = self.drift.into_iter().filter(|_| phase != "replan");
        let files = mock::Files::of(&self.declaration, place);
        let faults = self.faults.into_iter().map(Armed::new).collect();
        Stage::install(&provider, faults, drift.map(Armed::new).collect(), files).enter(phase);
        Ok(provider)
    }
}
