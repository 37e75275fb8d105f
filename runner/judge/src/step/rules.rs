//! What holds without being written: an apply settles, a destroy leaves nothing, and an address selects something.

use tfcorner_model::address::Address;
use tfcorner_model::check::{Key, Subject};
use tfcorner_model::failure::{Failure, FailureKind};
use tfcorner_model::scenario::{Mode, PlanOptions, StepKind};

use super::judge::Judge;
use super::lookup::work;

impl Judge<'_> {
    pub(super) fn standing_rules(&self) -> Vec<Failure> {
        let (seen, step, checks) = (self.seen, self.step, self.checks());
        let mut failures = Vec::new();
        if let (Some(rpc), false) = (step.interrupt_during, seen.interrupted) {
            failures.push(FailureKind::NotInterrupted(rpc).at(&step.at));
        }
        if let (Some(last), true, None) = (step.stack.rounds, seen.applied, seen.rounds) {
            failures.push(FailureKind::NotConverged(last).at(&step.at));
        }
        if let Some(plan) = &seen.replan
            && !checks.has_replan()
            && !plan.work().is_empty()
        {
            failures.push(FailureKind::NotSettled.at(self.at()).between("no changes", work(plan)));
        }
        if let Some(printed) = &seen.command
            && !checks.has(Key::ExitCode)
            && !seen.died()
        {
            let expected = i32::from(seen.errors().next().is_some());
            if printed.exit_code != Some(expected) {
                let actual = format!("{}\n{}", printed.exit_code.unwrap_or(-1), printed.stderr);
                failures.push(FailureKind::WrongExitCode.at(self.at()).between(expected.to_string(), actual));
            }
        }
        if let Some(printed) = &seen.command
            && step.kind.runs("test")
            && !checks.has(Key::Stdout)
            && printed.stdout.contains("Success! 0 passed, 0 failed")
        {
            failures.push(FailureKind::NoTestRan.at(&step.at));
        }
        if let Some(options) = step.kind.plan_options() {
            failures.extend(self.selections(options));
            failures.extend(self.objects_left(options));
        } else if let (StepKind::Import(import), true) = (&step.kind, seen.applied) {
            failures.extend(self.imported(import));
        }
        failures
    }

    fn objects_left(&self, options: &PlanOptions) -> Option<Failure> {
        if options.mode != Mode::Destroy || !options.target.is_empty() || !self.seen.applied {
            return None;
        }
        let left: Vec<_> = self.seen.state.as_ref()?.managed().collect();
        (!left.is_empty()).then(|| FailureKind::ObjectsLeft.at(self.at()).between("none", left.join("\n")))
    }

    /// Engines pass over an address that selects nothing. A block that counts the changes, or that checks that very
    /// address, knows that.
    fn selections(&self, options: &PlanOptions) -> Vec<Failure> {
        let checks = self.checks();
        let is_known = checks.values.iter().any(|check| check.key.subject() == Subject::Changes && !check.replan);
        // A refresh-only plan lists no resources.
        let (Some(plan), false) = (&self.seen.plan, is_known || options.mode == Mode::RefreshOnly) else {
            return Vec::new();
        };
        let is_checked = |address: &Address| checks.values.iter().any(|check| check.label == address.to_string());
        let targets = options.target.iter().filter(|address| address.covered(&plan.resources).next().is_none());
        let replaced = options.replace.iter().filter(|address| !plan.resources.contains_key(&address.to_string()));
        let unselected = targets.map(|address| ("target", address)).chain(replaced.map(|address| ("replace", address)));
        let unselected = unselected.filter(|(_, address)| !is_checked(address));
        unselected
            .map(|(key, address)| FailureKind::NothingSelected(key, address.to_string()).at(&self.step.at))
            .collect()
    }
}
