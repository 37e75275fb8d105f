//! Crashes, timeouts, limits and diagnostics: those that are listed but not seen, and those seen but not listed.

use tfcorner_model::check::{Filter, Key};
use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};
use tfcorner_model::failure::{Failure, FailureKind, Happening};
use tfcorner_proto::value::{Marked, Type, Value};

use super::judge::{Judge, record};
use super::lookup::{count, optional};

impl Judge<'_> {
    pub(super) fn endings(&self) -> Vec<Failure> {
        let (seen, checks) = (self.seen, self.checks());
        let phase = |phase: Phase| ("phase", phase.name().into());
        let crash = seen.crash.as_ref().map(|crash| {
            let line = crash.headline().to_owned();
            (
                record([("message", crash.message.as_str().into()), phase(crash.phase)]),
                FailureKind::UnexpectedCrash(crash.phase, line),
            )
        });
        let timeout = seen.timeout.map(|during| (record([phase(during)]), FailureKind::UnexpectedTimeout(during)));
        let limit = seen.limit.map(|(limit, during)| {
            (record([("on", limit.name().into()), phase(during)]), FailureKind::UnexpectedLimit(limit, during))
        });
        let mut failures = Vec::from_iter(self.ending(Happening::Crash, checks.crash.as_ref(), crash));
        failures.extend(self.ending(Happening::Timeout, checks.timeout.as_ref(), timeout));
        failures.extend(self.ending(Happening::Limit, checks.limit.as_ref(), limit));
        failures.extend(self.diagnostics(Severity::Error, !checks.has(Key::ExitCode)));
        failures.extend(self.diagnostics(Severity::Warning, self.strict_warnings));
        failures
    }

    /// `seen` is what happened, and the failure that it is if it is not listed.
    fn ending(&self, what: Happening, listed: Option<&Filter>, seen: Option<(Marked, FailureKind)>) -> Option<Failure> {
        match (listed, seen) {
            (None, seen) => seen.map(|(_, unexpected)| unexpected.at(self.at())),
            (Some(filter), Some((actual, _))) if self.misses(filter, &actual).is_empty() => None,
            (Some(filter), seen) => Some(self.none_fits(filter, what, seen.map(|(actual, _)| actual).as_slice())),
        }
    }

    fn diagnostics(&self, severity: Severity, must_be_listed: bool) -> Vec<Failure> {
        let seen: Vec<_> = self.seen.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).collect();
        let records: Vec<_> = seen.iter().map(|diagnostic| as_record(diagnostic)).collect();
        let mut covered = vec![!must_be_listed; seen.len()];
        let mut failures = Vec::new();
        for (_, filter) in self.checks().diagnostics.iter().filter(|(listed, _)| *listed == severity) {
            let fitting: Vec<_> = (0..seen.len()).filter(|i| self.misses(filter, &records[*i]).is_empty()).collect();
            fitting.iter().for_each(|i| covered[*i] = true);
            failures
                .extend(fitting.is_empty().then(|| self.none_fits(filter, Happening::Diagnostic(severity), &records)));
        }
        let unlisted = seen.iter().zip(covered).filter(|(_, covered)| !covered);
        let summaries = std::collections::BTreeSet::from_iter(unlisted.map(|(diagnostic, _)| &diagnostic.summary));
        failures.extend(
            summaries
                .iter()
                .map(|summary| FailureKind::UnexpectedDiagnostic(severity, (*summary).clone()).at(self.at())),
        );
        failures
    }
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
