//! The file from which `terraform-provider-corner` loads the declaration, faults and drift of one step.

use std::sync::Arc;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use tfcorner_proto::value::json;

use crate::Provider;
use crate::declared::{Declaration, mock};
use crate::fault::{Armed, Drift, Fault, StepFaults};

/// The environment variable that names a file for `terraform-provider-corner` to load.
pub const DECLARATION_VARIABLE: &str = "TFCORNER_DECLARATION";

/// The environment variable that tells `terraform-provider-corner` which phase of a step it serves.
pub const PHASE_VARIABLE: &str = "TFCORNER_PHASE";

/// All that one step asks of one provider. It is stored as JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// The provider's types and functions.
    pub declaration: Arc<Declaration>,
    /// The faults to inject.
    pub faults: Vec<Fault>,
    /// The changes to make to remote objects.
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
        let drift = if phase == "replan" { Vec::new() } else { self.drift };
        let files = mock::Files::of(&self.declaration, place);
        let faults = self.faults.into_iter().map(Armed::new).collect();
        StepFaults::install(&provider, faults, drift.into_iter().map(Armed::new).collect(), files).enter(phase);
        Ok(provider)
    }
}
