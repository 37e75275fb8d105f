//! Whether a scenario's `known_bug` shows, on any engine: also on those that its selector does not name.

use tfcorner_judge::secrets::Secrets;
use tfcorner_judge::step::Judge;
use tfcorner_model::check::{Checks, Filter};
use tfcorner_model::diagnostic::Severity;
use tfcorner_model::engine::Release;
use tfcorner_model::scenario::{Branch, Scenario, Step};

use super::sampler::{Sampler, THOROUGH, Trials};
use crate::exit::Fatal;

/// With no more engines than this, each is tried thoroughly before a bug is denied.
const FEW_ENGINES: usize = 4;

pub struct KnownBugs<'a> {
    scenario: &'a Scenario,
    /// Each with the position of its step.
    bugs: Vec<(usize, Branch)>,
}

/// The checks of a block that make up its symptom. `None` if they need what is only looked at on the engines that the
/// block names, such as a file.
fn symptom(step: &Step, checks: &Checks) -> Option<Checks> {
    let Checks { diagnostics, crash, timeout, limit, .. } = checks.clone();
    if !diagnostics.is_empty() || crash.is_some() || timeout.is_some() || limit.is_some() {
        return Some(Checks { diagnostics, crash, timeout, limit, ..Checks::default() });
    }
    let needs = step.needs(checks);
    let needs_more = needs.stored_plan
        || needs.stored_state
        || !needs.files.is_empty()
        || (checks.has_replan() && !step.kind.settles());
    let is_seen = !needs_more && !checks.values.is_empty() && checks.all_calls().next().is_none();
    is_seen.then(|| checks.clone())
}

impl<'a> KnownBugs<'a> {
    /// `None` if the scenario knows of none that can be told.
    pub fn of(scenario: &'a Scenario) -> Option<Self> {
        let mut bugs = Vec::new();
        for (at, step) in scenario.steps.iter().enumerate() {
            for branch in step.branches.iter().filter(|branch| branch.known_bug) {
                bugs.extend(symptom(step, &branch.checks).map(|checks| (at, Branch { checks, ..branch.clone() })));
            }
        }
        (!bugs.is_empty()).then_some(Self { scenario, bugs })
    }

    /// In how many of an engine's runs one of them showed.
    pub fn count(&self, trials: &Trials) -> usize {
        let (secrets, release) = (Secrets::default(), &trials.engine.release);
        let shows = |steps: &[(String, _)], (at, branch): &(usize, Branch)| {
            let Some((_, seen)) = steps.get(*at) else { return false };
            let judge = Judge::new(self.scenario, &self.scenario.steps[*at], release, seen, &steps[..*at], &secrets);
            // A step that failed has no values, so a check that one is absent says nothing.
            (branch.checks.values.is_empty() || !seen.failed())
                && Judge { branch: Some(branch), ..judge }.judge().failures.iter().all(|it| !it.kind.is_written())
        };
        trials.runs.iter().filter(|run| self.bugs.iter().any(|bug| shows(&run.steps, bug))).count()
    }

    fn names(&self, release: &Release) -> bool {
        self.bugs.iter().any(|(_, branch)| branch.selector.as_ref().is_none_or(|selector| selector.fits(release)))
    }

    /// If no run has shown a bug, runs the likeliest engines often enough for that to mean something.
    pub fn try_harder(&self, sampler: &Sampler, all: &mut [Trials]) -> Result<(), Fatal> {
        if all.iter().any(|trials| self.count(trials) > 0) {
            return Ok(());
        }
        let mut releases: Vec<_> = all.iter().map(|trials| trials.engine.release.clone()).collect();
        releases.sort_by(|a, b| (self.names(b), &b.version).cmp(&(self.names(a), &a.version)));
        releases.truncate(FEW_ENGINES);
        sampler.sample(self.scenario, all, &|release| if releases.contains(release) { THOROUGH } else { 0 })
    }

    /// What the first is, such as `crash`.
    pub fn noun(&self) -> &'static str {
        let checks = &self.bugs[0].1.checks;
        match checks.diagnostics.first() {
            _ if checks.crash.is_some() => "crash",
            Some((Severity::Error, _)) => "error",
            Some((Severity::Warning, _)) => "warning",
            None => "bug",
        }
    }

    /// The checks of the first, as they are written.
    pub fn lines(&self) -> Vec<String> {
        let checks = &self.bugs[0].1.checks;
        let keys = |filter: &Filter| filter.fields.iter().map(|field| field.at.text()).collect::<Vec<_>>().join(", ");
        let filters = checks.filters().map(|filter| format!("{} {{ {} }}", filter.at.text(), keys(filter)));
        filters
            .chain(checks.values.iter().map(|it| format!("{} {{ {} }}", it.at.text(), it.expected.at.text())))
            .collect()
    }
}
