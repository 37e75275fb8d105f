//! What holds without being written: nothing goes wrong that is not listed, an apply settles, a destroy leaves
//! nothing, and an import gives back what was forgotten.

use tfcorner_proto::value::{Marked, Path, Type, Value};

use super::judge::{Judge, explained, record};
use super::lookup::{count, optional};
use super::{Field, Filter};
use crate::observe::{Plan, Reimport};
use crate::pattern::{Miss, Pattern};
use crate::results::{Diagnostic, Failure, Severity};
use crate::scenario::{Mode, StepKind};

impl Judge<'_> {
    /// Crashes, timeouts and diagnostics: those listed but not seen, and those seen but not listed.
    pub(super) fn mishaps(&self) -> Vec<Failure> {
        let (seen, checks) = (self.seen, self.checks);
        let crash = seen.crash.as_ref().map(|crash| {
            let actual = record([("message", crash.message.as_str().into()), ("phase", crash.phase.name().into())]);
            (
                actual,
                format!("a crash during {}: {}", crash.phase.name(), crash.message.lines().next().unwrap_or_default()),
            )
        });
        let timeout = seen.timeout.map(|phase| {
            (
                record([("phase", phase.name().into())]),
                format!("timed out during {}; `--timeout` sets the limit", phase.name()),
            )
        });
        let mut failures = Vec::from_iter(self.mishap("crash", checks.crash.as_ref(), crash));
        failures.extend(self.mishap("timeout", checks.timeout.as_ref(), timeout));
        failures.extend(self.diagnostics(Severity::Error, "error", !self.lists_exit_code()));
        failures.extend(self.diagnostics(Severity::Warning, "warning", self.strict_warnings));
        failures
    }

    fn mishap(&self, what: &str, listed: Option<&Filter>, seen: Option<(Marked, String)>) -> Option<Failure> {
        match (listed, seen) {
            (None, seen) => seen.map(|(_, message)| self.at.failure(message)),
            (Some(filter), Some((actual, _))) if self.misses(filter, &actual).is_empty() => None,
            (Some(filter), seen) => Some(self.none_fits(filter, what, seen.map(|(actual, _)| actual).as_slice())),
        }
    }

    fn diagnostics(&self, severity: Severity, what: &str, must_be_listed: bool) -> Vec<Failure> {
        let seen: Vec<_> = self.seen.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).collect();
        let records: Vec<_> = seen.iter().map(|diagnostic| as_record(diagnostic)).collect();
        let mut covered = vec![!must_be_listed; seen.len()];
        let mut failures = Vec::new();
        for (_, filter) in self.checks.diagnostics.iter().filter(|(listed, _)| *listed == severity) {
            let fitting: Vec<_> = (0..seen.len()).filter(|i| self.misses(filter, &records[*i]).is_empty()).collect();
            fitting.iter().for_each(|i| covered[*i] = true);
            failures.extend(fitting.is_empty().then(|| self.none_fits(filter, what, &records)));
        }
        let unlisted = seen.iter().zip(covered).filter(|(_, covered)| !covered);
        let summaries = std::collections::BTreeSet::from_iter(unlisted.map(|(diagnostic, _)| &diagnostic.summary));
        failures.extend(summaries.iter().map(|summary| self.at.failure(format!("an unexpected {what}: {summary}"))));
        failures
    }

    fn lists_exit_code(&self) -> bool {
        self.checks.facts.iter().any(|fact| fact.key.name == "exit_code")
    }

    pub(super) fn standing_rules(&self) -> Vec<Failure> {
        let seen = self.seen;
        let differs = |message: &str, expected: &str, actual: String| Failure {
            expected: Some(expected.to_owned()),
            actual: Some(actual),
            ..self.at.failure(message)
        };
        let mut failures = Vec::new();
        if let Some(rpc) = self.step.interrupt_during.filter(|_| !seen.interrupted) {
            failures.push(
                self.step.at.failure(format!("the engine was not interrupted: no `{rpc}` call lasted long enough")),
            );
        }
        if let Some(cap) = self.step.stack.rounds.filter(|_| seen.applied && seen.rounds.is_none()) {
            failures.push(
                self.step
                    .at
                    .failure(format!("changes were still deferred in round {cap}, the last that `rounds` allows")),
            );
        }
        if let Some(plan) =
            seen.replan.as_ref().filter(|plan| !self.checks.speak_of_replan() && !plan.work().is_empty())
        {
            failures.push(differs(
                "the plan after the apply is not empty; `settles = false` allows that",
                "no changes",
                work(plan),
            ));
        }
        if let (Some(printed), false) =
            (&seen.command, self.lists_exit_code() || seen.crash.is_some() || seen.timeout.is_some())
        {
            let expected = i32::from(seen.errors().next().is_some());
            if printed.exit_code != Some(expected) {
                let actual = format!("{}\n{}", printed.exit_code.unwrap_or(-1), printed.stderr);
                failures.push(differs("the command has the wrong `exit_code`", &expected.to_string(), actual));
            }
        }
        match &self.step.kind {
            StepKind::Destroy(options) | StepKind::Apply { options, .. }
                if options.mode == Mode::Destroy && options.target.is_empty() && seen.applied =>
            {
                let left: Vec<_> = seen.state.iter().flat_map(|state| state.managed()).collect();
                failures.extend(
                    (!left.is_empty()).then(|| differs("objects are left after the destroy", "none", left.join("\n"))),
                );
            }
            StepKind::Import(import) if seen.applied => {
                let imports =
                    seen.plan.as_ref().is_none_or(|plan| plan.resources.values().any(|change| change.importing));
                failures.extend((!imports).then(|| self.at.failure("the step imported nothing")));
                failures.extend(
                    seen.import.as_ref().filter(|_| import.verify).and_then(|both| self.reimport(both, &import.ignore)),
                );
            }
            _ => {}
        }
        failures
    }

    fn reimport(&self, Reimport { forgotten, imported }: &Reimport, ignore: &[Path]) -> Option<Failure> {
        let [forgotten, mut imported] = [forgotten, imported].map(|whole| {
            let mut rest = whole.clone();
            ignore.iter().for_each(|path| {
                rest.value.at_mut(path).into_iter().for_each(|part| *part = Value::Null(Type::Dynamic))
            });
            rest
        });
        imported.sensitive.extend(forgotten.sensitive);
        let field = Field {
            at: self.step.at.clone(),
            path: Path::default(),
            pattern: Pattern::from(&forgotten.value),
            prose: false,
        };
        let miss = self.fit_alone(&field, &imported).err()?;
        let message =
            format!("the imported object differs from the applied one at `{}`; `ignore` can list that path", miss.path);
        Some(explained(&self.step.at, message, Miss { sensitive: false, ..miss }))
    }
}

/// What a plan would do, for a failure to show.
pub(super) fn work(plan: &Plan) -> String {
    const SHOWN: usize = 20;
    let mut lines = plan.work();
    if lines.len() > SHOWN {
        lines[SHOWN] = format!("and {} more", lines.len() - SHOWN);
        lines.truncate(SHOWN + 1);
    }
    lines.join("\n")
}

fn as_record(diagnostic: &Diagnostic) -> Marked {
    record([
        ("summary", diagnostic.summary.as_str().into()),
        ("detail", diagnostic.detail.as_str().into()),
        ("address", optional(diagnostic.address.as_deref())),
        ("file", optional(diagnostic.file.as_deref())),
        ("line", diagnostic.line.map_or(Value::Null(Type::Number), |line| count(line as usize))),
        ("phase", diagnostic.phase.name().into()),
    ])
}
