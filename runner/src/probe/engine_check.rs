//! Tells the engine's faults from the provider's. Engines blame the provider for some inconsistencies of their own, so a
//! case is run again with a correct provider of the same schema.

use std::sync::Arc;

use tfcorner_judge::noise::normalise::unwrapped;
use tfcorner_model::providers::{Declarations, Declared};
use tfcorner_model::scenario::Scenario;
use tfcorner_provider::declared::{Declaration, DeclaredType};

use super::observer::Observer;
use super::survey::Schemas;

/// Whether the last step of `scenario` has an error with this summary whoever the provider is.
pub fn fails_with_any_provider(observer: Observer, providers: &[Schemas], scenario: &Scenario, summary: &str) -> bool {
    let types = scenario.types();
    let correct = |Schemas { address, catalog, .. }: &Schemas| {
        let mut declaration =
            Declaration { config: Some(catalog.provider.schema.root().outline()), ..Default::default() };
        for (kind, name) in &types {
            if let Some(definition) = catalog.get(*kind, name) {
                declaration.add(
                    *kind,
                    name,
                    DeclaredType { root: definition.schema.root().outline(), ..Default::default() },
                );
            }
        }
        (address.clone(), Declared { declaration: Arc::new(declaration), ..Declared::default() })
    };
    let mut scenario =
        Scenario { providers: Declarations(providers.iter().map(correct).collect()), ..scenario.clone() };
    for step in &mut scenario.steps {
        step.providers = scenario.providers.clone();
    }
    let Ok(execution) = observer.observe(&scenario, &observer.options()) else { return false };
    let last = execution.observations.get(scenario.steps.len() - 1);
    last.is_some_and(|(_, seen)| seen.errors().any(|error| unwrapped(&error.summary) == summary))
}
