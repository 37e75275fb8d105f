//! The providers that a scenario's commands need, when no runner serves them.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::providers::{ProviderAddress, Real};
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::script::Script;

/// What it takes to run one step's provider without the runner.
#[derive(Clone, Debug)]
pub enum Exported {
    /// `terraform-provider-corner`, as it is.
    Corner,
    /// The same, given a file of this text through [`tfcorner_provider::declared::DECLARATION_VARIABLE`].
    Declared {
        json: String,
        /// What then differs from a run, since each of its processes starts afresh.
        caveats: Vec<&'static str>,
    },
    Real(Real),
}

/// Every provider of a step.
fn exported(scenario: &Scenario, step: &Step) -> BTreeMap<ProviderAddress, Exported> {
    let each = step.providers.0.iter().map(|(address, own)| {
        let both = || scenario.providers.0.get(address).into_iter().chain([own]);
        let faults: Vec<_> = both().flat_map(|it| &it.faults).map(|(_, fault)| fault.clone()).collect();
        let caveats = [
            (faults.iter().any(|fault| !fault.filter.nth.is_empty()), "`nth` counts the calls of each process"),
            (both().any(|it| !it.handshakes.is_empty()), "a `Handshake` fault is left out"),
            (!own.drift.is_empty(), "later steps see a drift only if this one saves it in the state"),
        ];
        let caveats = caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect();
        let drift = own.drift.iter().map(|(_, drift)| drift.clone()).collect();
        let script = Script { declaration: own.declaration.clone(), faults, drift };
        let json = serde_json::to_string_pretty(&script).expect("a declaration holds only plain data");
        (address.clone(), own.real.clone().map_or(Exported::Declared { json, caveats }, Exported::Real))
    });
    [(ProviderAddress::corner(), Exported::Corner)].into_iter().chain(each).collect()
}

/// The providers that a step's configuration uses, bar the engine's own.
pub fn providers(scenario: &Scenario, step: &Step) -> BTreeMap<ProviderAddress, Exported> {
    let mut all = exported(scenario, step);
    // What one step created, a later one may destroy without naming its provider.
    let steps = scenario.steps.iter().flat_map(|step| step.config.surveys());
    let used: BTreeSet<_> = steps.flat_map(|survey| survey.providers()).collect();
    all.retain(|address, _| used.contains(address) || scenario.state.is_some());
    all
}

pub fn providers_of(scenario: &Scenario, wanted: fn(&Exported) -> bool) -> BTreeSet<ProviderAddress> {
    let all = scenario.steps.iter().flat_map(|step| providers(scenario, step));
    all.filter(|(_, provider)| wanted(provider)).map(|(address, _)| address).collect()
}

pub fn is_ours(provider: &Exported) -> bool {
    !matches!(provider, Exported::Real(_))
}
