//! The keys that only a stack's steps have, and what a stack cannot be asked.

use std::collections::BTreeMap;

use tfcorner_proto::value::Value;

use super::{Mode, Scenario, Step, StepKind};
use crate::config::Permission;
use crate::syntax::{Body, Problem};

const MAX_ROUNDS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct StackOptions {
    /// How often to plan and apply, at most, until nothing is deferred.
    pub rounds: Option<usize>,
    /// What the apply is given, in place of the step's ephemeral variables.
    pub apply_variables: Option<BTreeMap<String, Value>>,
}

pub(super) fn rounds(body: &mut Body, kind: &StepKind) -> Option<usize> {
    let rounds = kind.applies().then(|| body.attribute("rounds"))??;
    let cap = usize::try_from(rounds.get::<u64>()?).ok().filter(|cap| (1..=MAX_ROUNDS).contains(cap));
    if cap.is_none() {
        rounds.refuse(format!("`rounds` must be from 1 to {MAX_ROUNDS}"));
    }
    cap
}

/// What the scenario asks that its kind of configuration would ignore, so that a check of it would hold for nothing.
pub(super) fn misfits(scenario: &Scenario) -> Vec<Problem> {
    let mut problems = Vec::new();
    for step in &scenario.steps {
        let is_stack = step.config.is_stack;
        let unfit = |what: &str| match is_stack {
            true => format!("a stack has no {what}"),
            false => format!("only a stack has {what}"),
        };
        let keys = if is_stack { keys_for_modules(scenario, step) } else { keys_for_stacks(step) };
        problems.extend(keys.into_iter().filter(|(_, used)| *used).map(|(what, _)| step.at.problem(unfit(what))));
        for (block, key, at) in step.branches.iter().flat_map(|branch| branch.checks.keys()) {
            let (name, is_for_stacks) = match (block, key) {
                ("component", _) => (block, true),
                (_, "deferred" | "rounds") => (key, true),
                ("text" | "action" | "check", _) => (block, false),
                (_, "tainted" | "identity") => (key, false),
                // The server describes nothing of what such a plan has found.
                ("changes", _) | (_, "drift") if is_stack && is_refresh_only(step) => {
                    let problem = at.problem("a stack does not describe a refresh-only plan");
                    problems.push(problem.help("check `applied` after an `apply`, or `drift` in a normal plan"));
                    continue;
                }
                _ => continue,
            };
            let article = if is_stack { "" } else { "the " };
            problems
                .extend((is_for_stacks != is_stack).then(|| at.problem(unfit(&format!("{article}`{name}` check")))));
        }
        let requests = step.config.surveys().flat_map(|survey| &survey.requests);
        let remote = requests.filter(|request| is_stack && request.permission == Permission::RemoteModules);
        problems.extend(
            remote.map(|request| request.at.problem(unfit("remote modules")).help("copy the module into the scenario")),
        );
    }
    problems
}

fn keys_for_stacks(step: &Step) -> Vec<(&'static str, bool)> {
    vec![("`rounds`", step.stack.rounds.is_some()), ("`apply_variables`", step.stack.apply_variables.is_some())]
}

fn keys_for_modules(scenario: &Scenario, step: &Step) -> Vec<(&'static str, bool)> {
    let mut keys =
        vec![("starting `state`", scenario.state.is_some()), ("`interrupt_during`", step.interrupt_during.is_some())];
    match &step.kind {
        StepKind::Validate => {}
        StepKind::Plan(options) | StepKind::Apply { options, .. } | StepKind::Destroy(options) => keys.extend([
            ("`replace`", !options.replace.is_empty()),
            ("`target`", !options.target.is_empty()),
            ("`invoke`", !options.invoke.is_empty()),
            ("`refresh`", options.skip_refresh),
            ("`generate`", options.generate),
        ]),
        _ => keys.push(("steps but `validate`, `plan`, `apply` and `destroy`", true)),
    }
    keys
}

fn is_refresh_only(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Plan(options) | StepKind::Apply { options, .. } if options.mode == Mode::RefreshOnly)
}
