//! Whether anything could ever be at an address.

use std::sync::Arc;

use tfcorner_model::address::{Address, Call, CallKind, InstanceKey, Resource};
use tfcorner_model::config::{Config, Repetition, Survey};
use tfcorner_model::scenario::{Scenario, StepKind};
use tfcorner_model::suggest;

/// What to do about `address`, if nothing in the scenario could be there.
pub(super) fn objection(scenario: &Scenario, address: &Address) -> Option<String> {
    let mut configs: Vec<_> = scenario.steps.iter().map(|step| &step.config).collect();
    configs.dedup_by_key(|config| Arc::as_ptr(config));
    let mut objections = Vec::new();
    for config in configs {
        for survey in config.surveys() {
            objections.push(follow(config, survey, address).err()?);
        }
    }
    let undeclared = undeclared(scenario);
    let current = Address { deposed: None, ..address.clone() };
    if scenario.starts_from_unknown_state() || undeclared.iter().any(|other| current.covers(other)) {
        return None;
    }
    let (text, others) = (address.to_string(), Vec::from_iter(undeclared.iter().map(Address::to_string)));
    let choices = objections.iter().flat_map(|objection| match objection {
        Objection::Undeclared(choices) => &choices[..],
        Objection::WrongKey(_) => &[],
    });
    let wrong_key = objections.iter().find_map(|objection| match objection {
        Objection::WrongKey(why) => Some(why.clone()),
        Objection::Undeclared(_) => None,
    });
    Some(wrong_key.unwrap_or_else(|| suggest::advice(&text, choices.chain(&others).map(String::as_str))))
}

/// What can be in a state without a block of its own: it was there at the start, or a step puts it there.
fn undeclared(scenario: &Scenario) -> Vec<Address> {
    let mut found = Vec::from_iter(scenario.state.iter().flat_map(|state| state.resources.iter().flatten().cloned()));
    for step in &scenario.steps {
        match &step.kind {
            StepKind::Import(import) => found.extend(import.address.iter().filter_map(|text| text.parse().ok())),
            StepKind::Command(command) if ["state", "import"].contains(&command.subcommand()) => {
                found.extend(command.args.iter().filter_map(|text| text.parse().ok()));
            }
            _ => {}
        }
    }
    found
}

enum Objection {
    /// With the addresses that there are in its place.
    Undeclared(Vec<String>),
    WrongKey(String),
}

/// Follows an address from the root. What only an engine can load may hold anything.
fn follow(config: &Config, survey: &Survey, address: &Address) -> Result<(), Objection> {
    let (mut dir, mut in_stack) = (config.root.as_str(), config.is_stack);
    for depth in 0..=address.calls.len() {
        let Some(declared) = survey.declared.get(dir) else { return Ok(()) };
        let within = |calls: &[Call], resource| Address {
            calls: [&address.calls[..depth], calls].concat(),
            resource,
            deposed: None,
        };
        // A stack and its module may share a directory.
        let calls = || declared.calls.iter().filter(|((kind, _), _)| (*kind != CallKind::Module) == in_stack);
        let resources = || if in_stack { Default::default() } else { declared.resources.iter() };
        let undeclared = || {
            let rest = &address.calls[address.calls.len().min(depth + 1)..];
            let called = calls().map(|((kind, name), _)| {
                let call = Call { kind: *kind, name: name.clone(), key: None };
                within(&[&[call], rest].concat(), address.resource.clone())
            });
            let own = resources().map(|((kind, type_name, name), _)| {
                within(&[], Some(Resource { kind: *kind, type_name: type_name.clone(), name: name.clone(), key: None }))
            });
            Objection::Undeclared(own.chain(called).map(|choice| choice.to_string()).collect())
        };
        match (address.calls.get(depth), &address.resource) {
            (Some(call), _) => {
                let found = calls().find(|((kind, name), _)| *kind == call.kind && *name == call.name);
                let (_, (repetition, called)) = found.ok_or_else(undeclared)?;
                key_fits(call.key.as_ref(), *repetition, &format!("{}.{}", call.kind.name(), call.name))?;
                let Some(called) = called else { return Ok(()) };
                (dir, in_stack) = (called, call.kind == CallKind::Stack);
            }
            (None, Some(_)) if declared.imports.iter().any(|to| to.resource == address.resource) && depth == 0 => {}
            (None, Some(Resource { kind, type_name, name, key })) => {
                let found =
                    if in_stack { None } else { declared.resources.get(&(*kind, type_name.clone(), name.clone())) };
                key_fits(key.as_ref(), *found.ok_or_else(undeclared)?, &format!("{type_name}.{name}"))?;
            }
            (None, None) => {}
        }
    }
    Ok(())
}

fn key_fits(key: Option<&InstanceKey>, repetition: Repetition, block: &str) -> Result<(), Objection> {
    let why = match (key, repetition) {
        (None, _)
        | (Some(InstanceKey::Index(_) | InstanceKey::Unknown), Repetition::Count)
        | (Some(InstanceKey::Name(_) | InstanceKey::Unknown), Repetition::ForEach) => return Ok(()),
        (Some(_), Repetition::Single) => "neither `count` nor `for_each`, so it has no key",
        (Some(_), Repetition::Count) => "`count`, so its keys are numbers, as in `[0]`",
        (Some(_), Repetition::ForEach) => "`for_each`, so its keys are strings, as in `[\\\"a\\\"]`",
    };
    Err(Objection::WrongKey(format!("`{block}` has {why}")))
}
