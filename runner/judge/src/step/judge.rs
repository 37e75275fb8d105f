//! What a step is judged with, and the fitting that every kind of check shares.

use tfcorner_model::check::{Checks, Field, Filter};
use tfcorner_model::engine::Release;
use tfcorner_model::failure::{Failure, FailureKind, Happening};
use tfcorner_model::observation::Observation;
use tfcorner_model::pattern::Reference;
use tfcorner_model::scenario::{Branch, Scenario, Step};
use tfcorner_model::source::Span;
use tfcorner_proto::value::{Marked, Path, Value};

use super::lookup::View;
use crate::matcher::{Matcher, Miss};
use crate::secrets::{Secrets, mask_expectation};

/// One step, what it showed, and the block that it is held against.
pub struct Judge<'a> {
    /// The step.
    pub step: &'a Step,
    /// The engine that ran it.
    pub release: &'a Release,
    /// With none, the step must just succeed.
    pub branch: Option<&'a Branch>,
    /// What it showed.
    pub seen: &'a Observation,
    /// The steps before this one, by name.
    pub earlier: &'a [(String, Observation)],
    /// Whether a warning must be listed, as an error must.
    pub strict_warnings: bool,
    /// A snapshot holds masked text.
    pub secrets: &'a Secrets,
    /// What the text is held against, if the block asks for a snapshot.
    pub snapshots: Snapshots<'a>,
    /// Whether failures show the values that are marked sensitive. The verdict is the same either way.
    pub shows_sensitive: bool,
}

/// Where the text comes from that a snapshot check compares with.
#[derive(Clone, Copy)]
pub enum Snapshots<'a> {
    /// The scenario's files.
    Stored,
    /// This function, which is given the snapshot's path and the new text, and answers with the first that it was given
    /// for that path and engine.
    Blessing(&'a dyn Fn(&str, &str) -> String),
}

impl<'a> Judge<'a> {
    /// Judges by the block that speaks for `release`, and by stored snapshots.
    pub fn new(
        scenario: &Scenario,
        step: &'a Step,
        release: &'a Release,
        seen: &'a Observation,
        earlier: &'a [(String, Observation)],
        secrets: &'a Secrets,
    ) -> Self {
        let (branch, strict_warnings) = (step.branch(release), scenario.strict_warnings);
        Self {
            step,
            release,
            branch,
            seen,
            earlier,
            strict_warnings,
            secrets,
            snapshots: Snapshots::Stored,
            shows_sensitive: false,
        }
    }

    pub(super) fn checks(&self) -> &'a Checks {
        Branch::checks_of(self.branch)
    }

    /// Where to point when the fault is in what the scenario does not say.
    pub(super) fn at(&self) -> &'a Span {
        self.branch.map_or(&self.step.at, |branch| &branch.at)
    }

    /// `same_place` finds in another step what a plain `same_as` refers to.
    pub(super) fn fit(
        &self,
        field: &Field,
        root: &Marked,
        exact: bool,
        same_place: &dyn Fn(View) -> Result<Marked, String>,
    ) -> Result<(), Miss> {
        let recall = |reference: &Reference, path: &Path| {
            let earlier = self.earlier.iter().find(|(name, _)| *name == reference.step);
            let view = View { seen: earlier.map_or(self.seen, |(_, seen)| seen), replan: false };
            let (whole, path) = match &reference.elsewhere {
                None => (same_place(view)?, path),
                Some((address, path)) => match address.strip_prefix("output.") {
                    Some(name) => (view.output(name)?.into_owned(), path),
                    None => (view.resource(address)?.into_owned(), path),
                },
            };
            whole.at(path).ok_or_else(|| format!("that step has nothing at `{path}`"))
        };
        match (Matcher { root, form: field.form, exact, recall: &recall }).fit(&field.pattern, &field.path) {
            Err(miss) if miss.sensitive && self.shows_sensitive => {
                let written = field.at.text();
                let expected = written.split_once('=').map_or(written, |(_, value)| value).trim().to_owned();
                let actual = root.value.at(&miss.path).map_or(miss.actual, Value::to_string);
                Err(Miss { sensitive: false, expected, actual, ..miss })
            }
            outcome => outcome,
        }
    }

    /// The fields of `filter` that `candidate` does not fit.
    pub(super) fn misses<'f>(&self, filter: &'f Filter, candidate: &Marked) -> Vec<(&'f Field, Miss)> {
        filter.fields.iter().filter_map(|field| Some((field, self.fit_alone(field, candidate).err()?))).collect()
    }

    /// Fits a field to a value that has no place in other steps.
    pub(super) fn fit_alone(&self, field: &Field, value: &Marked) -> Result<(), Miss> {
        self.fit(field, value, true, &|_| Err("here it needs an address too".to_owned()))
    }

    /// The failure of a filter that chose nothing, explained by the candidate that came closest.
    pub(super) fn none_fits(&self, filter: &Filter, what: Happening, candidates: &[Marked]) -> Failure {
        let misses = candidates.iter().map(|candidate| (candidate, self.misses(filter, candidate)));
        let closest = misses.min_by_key(|(_, misses)| misses.len());
        let Some((candidate, (field, mut miss))) =
            closest.and_then(|(it, misses)| Some((it, misses.into_iter().next()?)))
        else {
            return FailureKind::NoneHappened(what).at(&filter.at);
        };
        // A call has only the marks of its schema. Those of the plan may change how it is shown, but not whether it fits.
        if let Happening::Call(_) = what
            && let Err(masked) = self.fit_alone(field, &self.secrets.marker()(candidate))
        {
            miss = masked;
        }
        explained(FailureKind::NoneFits(what, miss.path.clone()), &field.at, miss)
    }
}

pub(super) fn explained(kind: FailureKind, at: &Span, miss: Miss) -> Failure {
    let mut failure = kind.at(at).between(miss.expected, miss.actual);
    if miss.sensitive
        && let Some(location) = &mut failure.at
    {
        mask_expectation(location);
    }
    failure
}

pub(super) fn record<const N: usize>(fields: [(&str, Value); N]) -> Marked {
    Value::object(fields).into()
}
