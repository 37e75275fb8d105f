//! Finds the `call` blocks that no call could ever fit, and that would therefore hold with `count = 0`.

use std::collections::BTreeSet;

use tfcorner_model::check::CallCheck;
use tfcorner_model::config::Survey;
use tfcorner_model::problem::Problem;
use tfcorner_model::scenario::Scenario;
use tfcorner_model::suggest;
use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::{Kind, Rpc};

use super::subjects::fails_for;
use crate::matcher::fits;

pub(super) fn unknown(scenario: &Scenario) -> Vec<Problem> {
    let all = scenario.steps.iter().flat_map(|step| &step.branches).flat_map(|branch| branch.checks.all_calls());
    all.filter_map(|calls| problem(scenario, calls)).collect()
}

fn is_built_in(name: &str) -> bool {
    name.starts_with("terraform_")
}

fn problem(scenario: &Scenario, calls: &CallCheck) -> Option<Problem> {
    const UNSEEN: &str = "an engine's calls to its built-in provider cannot be seen";
    let field = calls.filter.field("type");
    let at = field.map_or(&calls.filter.at, |field| &field.at);
    let named = field.map(|field| field.pattern.strings()).unwrap_or_default();
    if named.iter().any(|name| is_built_in(name)) {
        return Some(at.problem(UNSEEN));
    }
    let holds_for_none = calls.count.as_ref().is_some_and(|count| !fails_for(&count.pattern, 0));
    let doubtful = if holds_for_none { named } else { field?.pattern.negated_strings() };
    let rpc = calls.rpc.name();
    let Some(all) = subjects(scenario, calls.rpc) else {
        let is_typed = field.is_some_and(|field| !fits(&field.pattern, Value::Null(Type::String)));
        let is_hosted = scenario.surveys().flat_map(Survey::providers).any(|provider| !provider.is_built_in())
            || scenario.types().iter().any(|(_, name)| !is_built_in(name));
        return match (holds_for_none, is_typed, is_hosted || !scenario.types_are_complete()) {
            (true, true, _) => Some(at.problem(format!("a `{rpc}` call has no `type`")).help("leave it out")),
            (true, _, false) => Some(at.problem(UNSEEN).help("the configuration uses no other")),
            _ => None,
        };
    };
    // Of what only an engine can load, we know no more than how a name is spelt.
    let is_open = !scenario.types_are_complete() || (calls.rpc == Rpc::CallFunction && reads_templates(scenario));
    let seen: Vec<_> = all.iter().map(String::as_str).filter(|name| !is_built_in(name)).collect();
    let is_unknown = |name: &&str| {
        !seen.contains(name)
            && (!is_open || name.contains(['.', ':']) || suggest::nearest(name, seen.iter().copied()).is_some())
    };
    let unknown = doubtful.into_iter().find(is_unknown);
    let fits_none = seen.iter().all(|name| field.is_some_and(|field| fails_for(&field.pattern, *name)));
    if unknown.is_none() && !(holds_for_none && fits_none && !is_open) {
        return None;
    } else if seen.is_empty() && !all.is_empty() {
        return Some(at.problem(UNSEEN).help("use `corner_thing` in its place"));
    }
    let bare =
        unknown.unwrap_or_default().rsplit("::").next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let message = match field {
        Some(_) => format!("the configuration does not use this type or function in a way that could lead to `{rpc}`"),
        None => format!("the configuration has nothing that could lead to `{rpc}`, so this check could never fail"),
    };
    Some(at.problem(message).help(suggest::advice(bare, seen)))
}

/// The types or functions that calls of this RPC could be about; `None` if it is about neither.
fn subjects(scenario: &Scenario, rpc: Rpc) -> Option<BTreeSet<String>> {
    if rpc == Rpc::CallFunction {
        let called = scenario.surveys().flat_map(|survey| &survey.functions);
        let called = called.filter_map(|name| name.strip_prefix("provider::")?.split_once("::"));
        return Some(
            called
                .map(
                    |(provider, name)| {
                        if provider == "terraform" { format!("terraform_{name}") } else { name.to_owned() }
                    },
                )
                .collect(),
        );
    }
    let wanted = rpc.kind()?;
    // A query can generate configuration for the resources that it lists.
    let is_wanted = |kind: Kind| kind == wanted || (kind == Kind::List && wanted == Kind::Resource);
    Some(scenario.types().into_iter().filter(|(kind, _)| is_wanted(*kind)).map(|(_, name)| name).collect())
}

/// Whether an expression can come from elsewhere than the configuration.
fn reads_templates(scenario: &Scenario) -> bool {
    let has_template =
        |survey: &Survey| ["templatefile", "templatestring"].iter().any(|it| survey.functions.contains(*it));
    scenario.surveys().any(has_template) || scenario.steps.iter().any(|step| step.kind.runs("console"))
}
