//! Runs generated scenarios, within the user's limits.

use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Case, Context, Execution, Goal, Options, StepEngines, execute};
use tfcorner_model::scenario::Scenario;
use tfcorner_provider::Protocol;

use crate::exit::Fatal;
use crate::report::notice;

pub struct Launcher {
    pub options: Options,
    pub context: Context,
}

impl Launcher {
    /// Fails only after Ctrl-C. No step may name an engine of its own.
    pub fn execute(&self, scenario: &Scenario, engine: &Engine, options: &Options) -> Result<Execution, Fatal> {
        let case = Case { scenario, engine, step_engines: &StepEngines::default(), protocol: Protocol::V6 };
        execute(&case, options, &self.context).ok_or_else(Fatal::interrupted)
    }

    /// The same within the user's limits, and it fails too if real objects may be left.
    pub fn run(&self, scenario: &Scenario, engine: &Engine, goal: Goal) -> Result<Execution, Fatal> {
        let execution = self.execute(scenario, engine, &Options { goal, ..self.options.clone() })?;
        if !execution.has_leftovers {
            return Ok(execution);
        }
        let reason = execution.details.reason.unwrap_or_default();
        if self.context.cancellation.is_cancelled() {
            // The error of an interrupted command is not printed.
            notice(&reason);
        }
        Err(Fatal::surroundings(reason))
    }
}
