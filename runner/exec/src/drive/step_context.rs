//! One step in hand.

use std::time::Duration;

use tfcorner_model::check::Checks;
use tfcorner_model::observation::Needs;
use tfcorner_model::scenario::{Scenario, Step};

use crate::context::Cancellation;
use crate::engine::Engine;
use crate::options::Options;
use crate::providers::CaseProviders;
use crate::workspace::Workspace;

/// All that a driver works with.
pub(super) struct StepContext<'a> {
    pub scenario: &'a Scenario,
    pub step: &'a Step,
    pub engine: &'a Engine,
    /// Those of the block that speaks for this engine.
    pub checks: &'a Checks,
    pub needs: &'a Needs,
    pub options: &'a Options,
    /// The step's own, or else that of the options.
    pub timeout: Duration,
    pub cancellation: &'a Cancellation,
    pub workspace: &'a Workspace,
    pub providers: &'a CaseProviders,
}
