//! One scenario on one engine over one protocol.

use std::collections::BTreeMap;

use tfcorner_model::problem::Problems;
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::Protocol;

use crate::engine::{Engine, Engines, Error};
use crate::providers::CaseProviders;

/// What [`crate::execute`] runs.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// What to run.
    pub scenario: &'a Scenario,
    /// The engine of every step that names none.
    pub engine: &'a Engine,
    /// The engines that steps name.
    pub step_engines: &'a StepEngines,
    /// What our providers speak.
    pub protocol: Protocol,
}

impl<'a> Case<'a> {
    /// Its name, which no other case of a run has.
    pub fn label(&self) -> String {
        format!("{} on {} over protocol {}", self.scenario.name, self.engine.release, self.protocol.number())
    }

    /// The engine that runs a step.
    pub fn engine_of(&self, step: &Step) -> &'a Engine {
        self.step_engines.of(step, self.engine)
    }

    /// Why the case must be skipped, if it must.
    pub fn obstacle(&self) -> Option<String> {
        let lacking = |step: &Step| {
            let ((selector, feature), release) = (step.requires()?, &self.engine_of(step).release);
            (!selector.fits(release)).then(|| format!("{release} lacks {feature}"))
        };
        (self.scenario.rules_out(&self.engine.release))
            .or_else(|| self.scenario.steps.iter().find_map(lacking))
            .or_else(|| CaseProviders::obstacle(self.scenario, self.protocol))
    }
}

/// The engines that steps name, by how they are written.
#[derive(Default)]
pub struct StepEngines(BTreeMap<String, Engine>);

impl StepEngines {
    /// Finds or fetches them all, before any case starts.
    pub fn resolve<'a>(engines: &Engines, scenarios: impl IntoIterator<Item = &'a Scenario>) -> Result<Self, Error> {
        let mut found = BTreeMap::new();
        for step in scenarios.into_iter().flat_map(|scenario| &scenario.steps) {
            let Some(spec) = step.engine.as_ref().filter(|spec| !found.contains_key(&spec.to_string())) else {
                continue;
            };
            let [engine] = <[Engine; 1]>::try_from(engines.resolve(std::slice::from_ref(spec))?).map_err(|_| {
                let problem = step.at.problem(format!("a step has one engine, but `{spec}` names several"));
                Error::Usage(Problems::from(problem).message())
            })?;
            found.insert(spec.to_string(), engine);
        }
        Ok(Self(found))
    }

    /// The engine that runs `step` in a case whose engine is `default`.
    pub fn of<'a>(&'a self, step: &Step, default: &'a Engine) -> &'a Engine {
        step.engine.as_ref().map_or(default, |spec| &self.0[&spec.to_string()])
    }
}
