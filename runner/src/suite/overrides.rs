//! What the command line says of every scenario, on top of what their own files say.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfcorner_exec::Context;
use tfcorner_hcl::scenario::{Draft, Reading};
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problems;
use tfcorner_model::providers::{Origin, ProviderAddress, Real};
use tfcorner_model::scenario::{Place, Scenario};
use tfcorner_model::suggest;

use super::local_modules::{self, LocalModule};
use super::stand_ins::StandIns;
use super::vetted::scenarios_as;
use crate::exit::Fatal;
use crate::report::notice;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub allow: Vec<Permission>,
    /// The providers under test.
    pub providers: BTreeMap<ProviderAddress, Origin>,
    /// The variables that those are given from the user's environment.
    pub provider_env: Vec<String>,
    pub modules: Vec<LocalModule>,
    /// Set if a stand-in is to answer for every provider that nothing else does.
    pub stand_ins: Option<StandIns>,
}

impl Overrides {
    /// All that is allowed: naming a provider's build allows it too.
    pub fn permissions(&self) -> Vec<Permission> {
        self.allow.iter().cloned().chain(self.providers.keys().cloned().map(Permission::Provider)).collect()
    }

    /// Reads a scenario's directory, and adds the local modules and the stand-ins to what was read.
    pub fn draft(&self, place: &Arc<Place>, context: &Context) -> Result<Draft, Problems> {
        let mut draft = Draft::read(place)?;
        local_modules::put_in(&mut draft, &self.modules)?;
        if let Some(stand_ins) = &self.stand_ins {
            stand_ins.put_in(&mut draft, &self.permissions(), context)?;
        }
        Ok(draft)
    }

    /// The vetted scenarios of a draft, with the providers under test in place.
    pub fn scenarios(&self, draft: Draft) -> Result<Vec<Scenario>, Problems> {
        self.scenarios_as(Reading::Whole, draft)
    }

    /// The same, with a say in what a directory with no steps is taken for.
    pub fn scenarios_as(&self, reading: Reading, draft: Draft) -> Result<Vec<Scenario>, Problems> {
        let mut rows = scenarios_as(reading, draft, &self.permissions())?;
        for scenario in &mut rows {
            for (address, origin) in &self.providers {
                self.put_under_test(scenario, address, origin);
            }
        }
        Ok(rows)
    }

    /// Refuses a provider under test that none of these scenarios would start, since their passes say nothing of it.
    /// One of several is let be, as when one case of a suite is run again, unless it looks like a slip.
    pub fn check_used(&self, scenarios: &[Scenario]) -> Result<(), Fatal> {
        let declared = scenarios.iter().flat_map(|scenario| &scenario.steps).flat_map(|step| &step.providers.0);
        let (used, others): (Vec<_>, Vec<_>) = declared.partition(|(address, declared)| {
            declared.real.as_ref().is_some_and(|real| self.providers.get(address) == Some(&real.origin))
        });
        for address in self.providers.keys().filter(|address| used.iter().all(|(used, _)| used != address)) {
            let message = format!("no scenario would run the provider `{address}`");
            if used.is_empty() || suggest::nearest(&address.name, others.iter().map(|(it, _)| &*it.name)).is_some() {
                return Err(Fatal::usage(format!(
                    "{message}; check its address against `required_providers`, and that scenario.hcl does not \
                     declare it or give it a stand-in"
                )));
            }
            notice(&message);
        }
        Ok(())
    }

    /// Puts `origin` in place of every build of the user's that the scenario names. If it names none, the last version
    /// that it names gives way, so that a test of an upgrade still starts from its older release.
    fn put_under_test(&self, scenario: &mut Scenario, address: &ProviderAddress, origin: &Origin) {
        let steps = scenario.steps.iter_mut().map(|step| &mut step.providers);
        let declarations = [&mut scenario.providers].into_iter().chain(steps);
        let all: Vec<&mut Real> = declarations.filter_map(|it| it.0.get_mut(address)?.real.as_mut()).collect();
        let is_build = |real: &Real| !matches!(real.origin, Origin::Published { version: Some(_), .. });
        let names_a_build = all.iter().any(|real| is_build(real));
        let last = all.last().map(|real| real.origin.clone());
        for real in all {
            if is_build(real) || (!names_a_build && last.as_ref() == Some(&real.origin)) {
                real.origin = origin.clone();
            }
            real.env.extend(self.provider_env.iter().cloned());
        }
    }
}
