//! Finds the negative checks, phases and options that name nothing. A positive check needs no such care: it fails.

use tfcorner_model::address::{Address, CallKind, InstanceKey};
use tfcorner_model::check::{Checks, Field, Key, ValueCheck};
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::pattern::Pattern;
use tfcorner_model::problem::Problem;
use tfcorner_model::scenario::{Branch, Mode, Scenario, Step};
use tfcorner_model::suggest;
use tfcorner_proto::value::Value;
use tfcorner_provider::Kind;

use super::addresses::objection;
use crate::matcher::fits;

pub(super) fn unknown(scenario: &Scenario) -> Vec<Problem> {
    let mut problems = Vec::new();
    for step in &scenario.steps {
        if let Some(options) = step.kind.plan_options() {
            for (key, address) in [("target", &options.target), ("replace", &options.replace)] {
                let refuse = |address: &Address| {
                    let help = objection(scenario, address)?;
                    Some(
                        step.at
                            .problem(format!("`{address}` in `{key}` is in no step's configuration or state"))
                            .help(help),
                    )
                };
                problems.extend(address.iter().filter_map(refuse));
            }
        }
        for Branch { checks, .. } in &step.branches {
            problems.extend(checks.values.iter().filter_map(|check| subject(scenario, step, check)));
            let phases = checks.filters().filter_map(|filter| filter.field("phase"));
            problems.extend(phases.filter_map(|field| phase(step, checks, field)));
            let in_diagnostics = checks.diagnostics.iter().filter_map(|(_, filter)| filter.field("address"));
            let moves = checks.values.iter().filter(|check| check.key == Key::MovedFrom).map(|check| &check.expected);
            problems.extend(in_diagnostics.chain(moves).filter_map(|field| negated_address(scenario, field)));
        }
    }
    problems
}

/// The problem with a check that holds when nothing is at its label, if nothing could be.
fn subject(scenario: &Scenario, step: &Step, check: &ValueCheck) -> Option<Problem> {
    let ValueCheck { key, label, at, expected, .. } = check;
    let holds_for_nothing = match key {
        Key::ResourceAbsent | Key::OutputAbsent | Key::ComponentAbsent => !fails_for(&expected.pattern, true),
        Key::ActionCount => !fails_for(&expected.pattern, 0),
        _ => false,
    };
    if !holds_for_nothing {
        return None;
    }
    let is_refresh_only = step.kind.plan_options().is_some_and(|options| options.mode == Mode::RefreshOnly);
    if *key == Key::ResourceAbsent && is_refresh_only && (check.replan || !step.kind.applies()) {
        let problem = at.problem("a refresh-only plan lists no resources, so this check could never fail");
        return Some(problem.help("check `drift`, or `absent` after an `apply`"));
    }
    let help = match key {
        Key::OutputAbsent => output_objection(scenario, label)?,
        _ => address_objection(scenario, step, *key, &label.parse().ok()?)?,
    };
    let what = key.subject().name();
    Some(at.problem(format!("the scenario has no such {what} in any step, so this check could never fail")).help(help))
}

/// Whether the pattern is sure to reject this value. What `same_as` refers to is not known yet.
pub(super) fn fails_for(pattern: &Pattern, value: impl Into<Value>) -> bool {
    fits(&Pattern::Not(Box::new(pattern.clone())), value)
}

fn address_objection(scenario: &Scenario, step: &Step, key: Key, address: &Address) -> Option<String> {
    let kind = address.resource.as_ref().map(|resource| resource.kind);
    let is_in_stack = address.calls.iter().all(|call| call.kind != CallKind::Module);
    let why = match (key, kind) {
        (Key::ResourceAbsent, Some(Kind::Ephemeral)) => {
            "no plan or state lists an ephemeral resource; to look for its values, use `stored`"
        }
        (Key::ResourceAbsent, Some(Kind::Action | Kind::List)) => "that is not the address of a resource",
        (Key::ActionCount, kind) if kind != Some(Kind::Action) => "write `action.TYPE.NAME`",
        (Key::ComponentAbsent, kind) if kind.is_some() || !is_in_stack => "write `component.NAME`",
        (Key::ComponentAbsent, _) if step.config.is_stack => return objection(scenario, address),
        _ if address.keys().any(|key| *key == InstanceKey::Unknown) => "for every instance, leave out `[*]`",
        _ => return objection(scenario, address),
    };
    Some(why.to_owned())
}

fn output_objection(scenario: &Scenario, name: &str) -> Option<String> {
    let mut names = Vec::from_iter(scenario.state.iter().flat_map(|state| &state.outputs).map(String::as_str));
    for Step { config, .. } in &scenario.steps {
        for survey in config.surveys() {
            let root = survey.declared.get(&config.root)?;
            names.extend(if config.is_stack { &root.stack_outputs } else { &root.outputs }.iter().map(String::as_str));
        }
    }
    (!scenario.starts_from_unknown_state() && !names.contains(&name))
        .then(|| suggest::advice(name.trim_start_matches("output."), names))
}

fn negated_address(scenario: &Scenario, field: &Field) -> Option<Problem> {
    field.pattern.negated_strings().into_iter().find_map(|text| {
        // The address of a diagnostic may also be that of a provider.
        let help = match text.parse::<Address>() {
            Ok(address) => objection(scenario, &address)?,
            Err(_) if text.contains("provider[") => return None,
            Err(why) => why,
        };
        Some(field.at.problem(format!("nothing is ever at `{text}`, so this check could never fail")).help(help))
    })
}

fn phase(step: &Step, checks: &Checks, field: &Field) -> Option<Problem> {
    let phases: Vec<_> = step.phases(checks).into_iter().map(Phase::name).collect();
    // One pattern may serve several steps of a table, so it is enough that one of its phases is there.
    let lacking = field.pattern.negated_strings().into_iter().find(|name| !phases.contains(name));
    let fits_none = phases.iter().all(|name| fails_for(&field.pattern, *name));
    (fits_none || lacking.is_some()).then(|| {
        let problem = field.at.problem(format!("this `{}` step has no such phase", step.kind.name()));
        problem.help(format!("its phases are `{}`", phases.join("`, `")))
    })
}
