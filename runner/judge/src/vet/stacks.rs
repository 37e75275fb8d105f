//! What only a stack can be asked, and what a stack cannot.

use tfcorner_model::check::{Key, Subject};
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problem;
use tfcorner_model::scenario::{Mode, Scenario, Step, StepKind};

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
        let all_checks = || step.branches.iter().map(|branch| &branch.checks);
        let values = all_checks().flat_map(|checks| &checks.values).map(|check| (check.key, &check.expected.at));
        for (key, at) in values.chain(all_checks().flat_map(|checks| &checks.snapshot).map(|it| (Key::Text, &it.at))) {
            let (name, is_for_stacks) = match (key.subject(), key) {
                (Subject::Component, _) => (key.subject().name(), true),
                (_, Key::Deferred | Key::Deferrals | Key::Rounds) => (key.name(), true),
                (Subject::Text | Subject::Action | Subject::Check, _) => (key.subject().name(), false),
                (_, Key::Tainted | Key::Identity) => (key.name(), false),
                // The server describes nothing of what such a plan has found.
                (Subject::Changes, _) | (_, Key::Drift) if is_stack && is_refresh_only(step) => {
                    let problem = at.problem("a stack does not describe a refresh-only plan");
                    problems.push(problem.help("check `applied` after an `apply`, or `drift` in a normal plan"));
                    continue;
                }
                _ => continue,
            };
            let article = if is_stack { "" } else { "the " };
            if is_for_stacks != is_stack {
                problems.push(at.problem(unfit(&format!("{article}`{name}` check"))));
            }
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
