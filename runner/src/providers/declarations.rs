//! What a scenario, or one step of it, says about its providers.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfcorner_provider::declared::{Base, Declaration, Script};
use tfcorner_provider::fault::{Drift, Fault};

use super::Address;
use super::real::{Origin, Real};
use super::relay::Handshake;
use super::stand_in::StandIn;
use crate::scenario::{Scenario, Step};
use crate::syntax::{Problem, Span};

/// A step has each provider as all blocks so far have left it, but only its own faults and drift.
#[derive(Clone, Debug, Default)]
pub struct Declarations(pub(super) BTreeMap<Address, Declared>);

#[derive(Clone, Debug, Default)]
pub(super) struct Declared {
    /// Empty for a real provider.
    pub declaration: Arc<Declaration>,
    pub stand_in: Option<StandIn>,
    pub real: Option<Real>,
    /// Whether the engine starts a process for it.
    pub launched: bool,
    pub faults: Vec<(Span, Fault)>,
    pub handshakes: Vec<(Span, Handshake)>,
    pub drift: Vec<(Span, Drift)>,
}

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

impl Declared {
    pub fn at(address: &Address) -> Self {
        let base = if *address == Address::corner() { Base::Corner } else { Base::Nothing };
        Self { declaration: Arc::new(Declaration { base, ..Declaration::default() }), ..Self::default() }
    }

    /// What a later step starts from.
    pub fn carried(&self) -> Self {
        Self { faults: Vec::new(), handshakes: Vec::new(), drift: Vec::new(), ..self.clone() }
    }
}

impl Declarations {
    pub fn provide(&self, address: &Address) -> bool {
        *address == Address::corner() || self.0.contains_key(address)
    }

    /// The providers that a stand-in answers for.
    pub fn stand_ins(&self) -> Vec<String> {
        let stands_in = |declared: &Declared| declared.stand_in.is_some() || declared.declaration.base == Base::Mock;
        self.0.iter().filter(|(_, declared)| stands_in(declared)).map(|(address, _)| address.to_string()).collect()
    }

    /// The binaries that cannot be run. Reading a scenario does not ask, so that it can be listed before a build.
    pub fn missing(&self) -> impl Iterator<Item = Problem> {
        self.0.values().filter_map(|declared| {
            let Real { origin: Origin::Binary(path), at: Some(at), .. } = declared.real.as_ref()? else { return None };
            let problem = || at.problem(format!("there is no program at `{}`", path.display()));
            which::which(path).is_err().then(|| problem().help("build it first; the path is from scenario.hcl"))
        })
    }

    /// Every provider of a step.
    pub fn exported(scenario: &Scenario, step: &Step) -> BTreeMap<Address, Exported> {
        let each = step.providers.0.iter().map(|(address, own)| {
            let both = || scenario.providers.0.get(address).into_iter().chain([own]);
            let faults: Vec<_> = both().flat_map(|it| &it.faults).map(|(_, fault)| fault.clone()).collect();
            let caveats = [
                (faults.iter().any(|fault| !fault.aim.nth.is_empty()), "`nth` counts the calls of each process"),
                (both().any(|it| !it.handshakes.is_empty()), "a `Handshake` fault is left out"),
                (!own.drift.is_empty(), "later steps see a drift only if this one saves it in the state"),
            ];
            let caveats = caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect();
            let drift = own.drift.iter().map(|(_, drift)| drift.clone()).collect();
            let script = Script { declaration: own.declaration.clone(), faults, drift };
            let json = serde_json::to_string_pretty(&script).expect("a declaration holds only plain data");
            (address.clone(), own.real.clone().map_or(Exported::Declared { json, caveats }, Exported::Real))
        });
        [(Address::corner(), Exported::Corner)].into_iter().chain(each).collect()
    }
}
