//! Finds the blocks that can be probed, with their schemas and values. It validates and plans, and applies nothing.

use std::sync::Arc;

use tfcorner_exec::{Options, pool};
use tfcorner_model::observation::Observation;
use tfcorner_model::providers::ProviderAddress;
use tfcorner_model::scenario::{Scenario, Step, StepKind};
use tfcorner_proto::value::Value;
use tfcorner_provider::declared::mock;
use tfcorner_provider::{Catalog, Kind, Provider};

use super::item::Item;
use super::observer::{Observer, halt_of};
use super::root_module::{RootModule, address};
use super::target::{Target, disarmed};
use super::variant::{Steps, Variant};
use crate::exit::Fatal;

/// What one provider offers.
#[derive(Clone)]
pub struct Schemas {
    pub address: ProviderAddress,
    pub catalog: Arc<Catalog>,
    is_real: bool,
}

#[derive(Default)]
pub struct Survey {
    pub providers: Vec<Schemas>,
    pub targets: Vec<Target>,
    /// What is not probed, and why.
    pub notes: Vec<String>,
}

pub fn survey(observer: Observer) -> Result<Survey, Fatal> {
    let (base, release) = (observer.base, &observer.engine.release);
    if let Some(why) = base.scenario.rules_out(release) {
        return Ok(Survey { notes: vec![format!("{release} is skipped: the scenario {why}")], ..Survey::default() });
    }
    let providers = providers(observer)?;
    let schema = |kind: &str, name: &str| {
        let kind = Kind::of_block(kind)?;
        providers.iter().find_map(|it| Some((kind, &it.catalog.get(kind, name)?.schema, it.is_real)))
    };
    let outline = |kind: &str, name: &str| match kind {
        "provider" => {
            providers.iter().find(|it| it.address.name == name).map(|it| it.catalog.provider.schema.root().outline())
        }
        _ => Some(schema(kind, name).map(|(_, schema, _)| schema.root().outline()).unwrap_or_default()),
    };
    let module = RootModule::read(&base.step.config, release.product, &outline)?;
    let target = |block: &Item| {
        let [type_name, _] = block.labels() else { return None };
        let (kind, schema, is_real) = schema(&block.key, type_name)?;
        let block = disarmed(block);
        Some(Target {
            kind,
            support: module.needed_by(&block),
            schema: schema.root().outline(),
            has_identity: schema.identity.is_some(),
            is_real,
            configs: Vec::new(),
            instance: String::new(),
            import_id: base.import_id(&address(&block)),
            block,
        })
    };
    let found: Vec<_> = module.blocks.iter().filter_map(target).collect();
    let calls = module.blocks.iter().filter(|block| block.key == "module");
    let notes = calls.map(|call| format!("`{}` is not probed: only the root module's blocks are", address(call)));
    let mut survey = Survey { providers: providers.clone(), targets: Vec::new(), notes: notes.collect() };
    let cancellation = &observer.launcher.context.cancellation;
    for (target, planned) in
        found.iter().zip(pool::map(&found, observer.jobs, cancellation, |it| planned(observer, it)))
    {
        match planned.ok_or_else(Fatal::interrupted)?? {
            Some(target) => survey.targets.push(target),
            None => survey.notes.push(format!("`{}` is not probed: it has no instance", target.address())),
        }
    }
    Ok(survey)
}

fn providers(observer: Observer) -> Result<Vec<Schemas>, Fatal> {
    let base = observer.base;
    let (real, declared): (Vec<_>, Vec<_>) = base.step.providers.0.iter().partition(|(_, it)| it.real.is_some());
    let mut all = Vec::new();
    if !real.is_empty() {
        let validate = Step::new("validate", StepKind::Validate, Arc::clone(&base.step.config));
        let steps = vec![Step { providers: base.step.providers.clone(), ..validate }];
        let execution =
            observer.observe(&Scenario { steps, state: None, ..base.scenario.clone() }, &observer.options())?;
        if let Some(halt) = halt_of(&execution) {
            return Err(halt);
        }
        // Both are in the order of the addresses.
        let catalogs = real.into_iter().zip(execution.real_catalogs);
        all.extend(catalogs.map(|((address, _), catalog)| Schemas {
            address: address.clone(),
            catalog,
            is_real: true,
        }));
    }
    for (address, provider) in declared {
        let catalog = Arc::new(provider.declaration.catalog(&mock::Place::default()).map_err(Fatal::usage)?);
        all.push(Schemas { address: address.clone(), catalog, is_real: false });
    }
    let address = ProviderAddress::corner();
    if !base.step.providers.0.contains_key(&address) {
        all.push(Schemas { address, catalog: Provider::corner().catalog(), is_real: false });
    }
    Ok(all)
}

/// The target with what a plan shows of it; `None` if it has no instance. If the plan fails, so will its first case.
fn planned(observer: Observer, target: &Target) -> Result<Option<Target>, Fatal> {
    let variant = Variant { block: target.block.clone(), steps: Steps::Plan };
    let execution = observer.try_variant(target, &variant, &Options { trace: true, ..observer.options() })?.execution;
    if let Some(halt) = halt_of(&execution) {
        return Err(halt);
    }
    let Some((_, seen)) = execution.observations.first() else { return Ok(Some(target.clone())) };
    let instance = seen.plan.iter().flat_map(|plan| plan.resources.keys()).find(|it| target.has_instance(it));
    let is_used =
        |rpc| seen.calls.iter().any(|(_, it)| it.rpc == rpc && it.type_name.as_deref() == Some(target.type_name()));
    let is_read = target.kind != Kind::Resource && (is_used("ReadDataSource") || is_used("OpenEphemeralResource"));
    if instance.is_none() && !is_read && !seen.failed() && target.kind != Kind::Ephemeral {
        return Ok(None);
    }
    Ok(Some(Target {
        configs: configs(target, seen),
        instance: instance.cloned().unwrap_or_default(),
        ..target.clone()
    }))
}

/// An engine validates each instance again as it plans it, with the values of variables. The target comes last, since
/// it needs all else.
fn configs(target: &Target, seen: &Observation) -> Vec<Value> {
    let rpc = match target.kind {
        Kind::Data => "ValidateDataResourceConfig",
        Kind::Ephemeral => "ValidateEphemeralResourceConfig",
        Kind::Resource | Kind::List | Kind::Action => "ValidateResourceConfig",
    };
    let calls = seen.calls.iter().map(|(_, call)| call);
    let own: Vec<_> = calls.filter(|it| it.rpc == rpc && it.type_name.as_deref() == Some(target.type_name())).collect();
    let count = seen.plan.iter().flat_map(|plan| plan.resources.keys()).filter(|it| target.has_instance(it)).count();
    let is_repeated = ["count", "for_each"].iter().any(|key| target.block.get(key).is_some());
    let last = own.iter().filter(|call| own.last().is_some_and(|last| last.connection == call.connection));
    let mut configs: Vec<_> = last.filter_map(|call| call.request.value.attr("config")).cloned().collect();
    if target.kind == Kind::Resource || !is_repeated {
        configs.drain(..configs.len().saturating_sub(count.max(1)));
    }
    configs.sort();
    configs
}
