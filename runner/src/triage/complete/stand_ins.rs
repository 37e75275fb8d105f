//! Inferred stand-ins for a configuration that comes from no report.

use std::collections::BTreeMap;

use tfcorner_model::providers::ProviderAddress;
use tfcorner_model::role::Role;
use tfcorner_model::tree::Tree;

use super::choices::Choices;
use super::declaration::{self, Hints};
use super::inferred::Inference;
use crate::triage::configuration::Configuration;

/// A `provider` block for each provider that any module in `tree` uses.
pub fn inferred_stand_ins(tree: &Tree) -> BTreeMap<ProviderAddress, String> {
    let files = tree.files.iter().filter(|(path, _)| Role::of(path).is_some());
    let files = files.filter_map(|(path, file)| Some((path.clone(), file.text()?.into_owned()))).collect();
    let (configuration, choices) = (Configuration { files, root: String::new() }, Choices::default());
    let mut inference = Inference::default();
    // Twice, since a block of one file may be read in another that comes before it.
    inference.add(&configuration, &choices);
    inference.add(&configuration, &choices);
    let hints = Hints { plan: &[], symptom: None, choices: &choices };
    let block = |(address, used)| (ProviderAddress::clone(address), declaration::inferred(address, used, &hints));
    inference.providers.iter().map(block).collect()
}
