//! Finds what can be had of the providers that a report uses.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfcorner_exec::engine::Engine;
use tfcorner_exec::process::can_confine;
use tfcorner_exec::providers::{provider_binary, schemas_of};
use tfcorner_exec::{Context, Halt};
use tfcorner_model::providers::{Origin, ProviderAddress};

use super::complete::Supply;
use crate::compare::is_self_contained;

pub struct Supplier<'a> {
    /// The text of the report. Only the types that it names are kept of a schema.
    report: &'a str,
    versions: &'a BTreeMap<ProviderAddress, String>,
    /// It installs the providers.
    engine: &'a Engine,
    context: &'a Context,
    known: RefCell<BTreeMap<ProviderAddress, Supply>>,
}

impl<'a> Supplier<'a> {
    pub fn new(
        report: &'a str,
        versions: &'a BTreeMap<ProviderAddress, String>,
        engine: &'a Engine,
        context: &'a Context,
    ) -> Self {
        Self { report, versions, engine, context, known: RefCell::default() }
    }

    pub fn supply(&self, address: &ProviderAddress) -> Supply {
        self.known.borrow_mut().entry(address.clone()).or_insert_with(|| self.find(address).unwrap_or_default()).clone()
    }

    fn find(&self, address: &ProviderAddress) -> Option<Supply> {
        // A report may name anybody's program. Only HashiCorp's own are fetched and started without being asked for.
        if address.host.is_some() || address.namespace != "hashicorp" {
            return None;
        }
        let (source, binary) = self.binary(address)?;
        let version = version_of(&binary)?;
        if is_self_contained(address) && can_confine() {
            return Some(Supply::Real { source, version });
        }
        let schemas = schemas_of(&binary, &self.context.cancellation).ok()?;
        let Ok(kept) = schemas.select(&|name| self.report.contains(name), |schema| Ok::<_, Infallible>(schema.clone()));
        Some(Supply::Schema(version, Arc::new(kept)))
    }

    /// The reported version, else one of the same major version, else any, from either product's registry. With it
    /// comes its full address, under which engines of both products then find the one copy.
    fn binary(&self, address: &ProviderAddress) -> Option<(String, PathBuf)> {
        let reported = self.versions.get(address);
        let same_major = reported.and_then(|version| version.split('.').next()).map(|major| format!("~> {major}.0"));
        let mut unreachable = Vec::new();
        for version in reported.cloned().into_iter().chain(same_major).map(Some).chain([None]) {
            for source in address.in_full() {
                // Only the last try, which takes any version, is sure to find one that is cached.
                if version.is_some() && unreachable.contains(&source) {
                    continue;
                }
                let origin = Origin::Published { source: source.clone(), version: version.clone() };
                match provider_binary(&origin, address, "", self.engine, self.context) {
                    Ok(binary) => return Some((source, binary)),
                    Err(Halt::Unjudged(_, why)) if why.contains("could not connect") => unreachable.push(source),
                    Err(Halt::Unjudged(..) | Halt::Interrupted) => {}
                }
            }
        }
        None
    }
}

/// The cache keeps a provider in a directory that is named for its version.
fn version_of(binary: &Path) -> Option<String> {
    Some(binary.parent()?.file_name()?.to_str()?.to_owned())
}
