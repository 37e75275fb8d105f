//! What a scenario, or one step of it, says about its providers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tfcorner_provider::Protocol;
use tfcorner_provider::declared::{Base, Declaration};
use tfcorner_provider::fault::{Drift, Fault};

use super::address::ProviderAddress;
use crate::source::Span;

/// A step has each provider as all blocks so far have left it, but only its own faults and drift.
#[derive(Clone, Debug, Default)]
pub struct Declarations(pub BTreeMap<ProviderAddress, Declared>);

/// What answers for one provider.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// Empty for a real provider.
    pub declaration: Arc<Declaration>,
    /// The schema file that its types come from.
    pub stand_in: Option<StandIn>,
    /// Whether its declared types stand in for those of a real provider: `stand_in = true`.
    pub imitates: bool,
    /// Set if a real provider answers.
    pub real: Option<Real>,
    /// Whether the engine starts a process for it.
    pub launched: bool,
    /// Its `fault` blocks.
    pub faults: Vec<(Span, Fault)>,
    /// Its `fault "Handshake"` blocks.
    pub handshakes: Vec<(Span, Handshake)>,
    /// Its `drift` blocks.
    pub drift: Vec<(Span, Drift)>,
}

impl Declared {
    /// A provider of which nothing has been declared yet.
    pub fn at(address: &ProviderAddress) -> Self {
        let base = if *address == ProviderAddress::corner() { Base::Corner } else { Base::Nothing };
        Self { declaration: Arc::new(Declaration { base, ..Declaration::default() }), ..Self::default() }
    }

    /// What a later step starts from.
    pub fn carried(&self) -> Self {
        Self { faults: Vec::new(), handshakes: Vec::new(), drift: Vec::new(), ..self.clone() }
    }
}

impl Declarations {
    /// Whether the scenario has a provider at this address.
    pub fn provide(&self, address: &ProviderAddress) -> bool {
        *address == ProviderAddress::corner() || self.0.contains_key(address)
    }

    /// The providers that a stand-in answers for.
    pub fn stand_ins(&self) -> Vec<String> {
        let stands_in = |declared: &Declared| {
            declared.stand_in.is_some() || declared.imitates || declared.declaration.base == Base::Mock
        };
        self.0.iter().filter(|(_, declared)| stands_in(declared)).map(|(address, _)| address.to_string()).collect()
    }
}

/// A real provider, which runs as a process of its own.
#[derive(Clone, Debug)]
pub struct Real {
    /// Where its binary comes from.
    pub origin: Origin,
    /// The variables that it is given from the user's environment.
    pub env: Vec<String>,
    /// Whether it runs in a sandbox, with no network and no files but the case's.
    pub confined: bool,
    /// The value in `scenario.hcl` that names its origin, if one does.
    pub at: Option<Span>,
}

/// Where a real provider's binary comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A build of the user's.
    Binary(PathBuf),
    /// The build that the command line is yet to name: `binary = true`.
    UnderTest,
    /// A process that the user has started, as under a debugger, and that nothing of ours may end.
    Attached {
        /// The protocol that it speaks.
        protocol: Protocol,
        /// `unix` or `tcp`.
        network: String,
        /// Where it listens.
        address: String,
    },
    /// With no `version`, any that the configuration accepts.
    Published {
        /// Its address, as it is to be installed.
        source: String,
        /// A version or a constraint.
        version: Option<String>,
    },
}

/// A fault at the start of a provider's process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handshake {
    /// The only phase in which it strikes.
    pub phase: Option<String>,
    /// The launches that it spoils, from 1; with none, all.
    pub nth: BTreeSet<u64>,
    /// What is printed in place of the handshake.
    pub line: Option<String>,
    /// Whether the process exits, instead of waiting to be killed.
    pub die: bool,
}

/// The output of `providers schema -json`, for one provider in it.
#[derive(Clone, Debug)]
pub struct StandIn {
    /// The schema file.
    pub path: PathBuf,
    /// The provider in it.
    pub address: ProviderAddress,
}
