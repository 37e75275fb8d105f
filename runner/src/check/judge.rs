//! Judges one step: every way in which what was seen differs from what the scenario says.

use tfcorner_proto::value::{Marked, Path, Value};

use super::keys::{self, Part};
use super::lookup::{self, View};
use super::{Checks, Fact, Field, Filter};
use crate::observe::Observation;
use crate::pattern::{Matcher, Miss, Reference};
use crate::results::Failure;
use crate::scenario::Step;
use crate::syntax::Span;

/// A step has failed long before so many of its keys are wrong, and each takes time to explain.
const MOST_FAILURES: usize = 100;

pub struct Judge<'a> {
    pub step: &'a Step,
    pub checks: &'a Checks,
    /// Where to point when the fault is in what the scenario does not say.
    pub at: &'a Span,
    pub seen: &'a Observation,
    /// The steps before this one, by name.
    pub earlier: &'a [(String, Observation)],
    pub strict_warnings: bool,
}

impl Judge<'_> {
    /// Empty if the step did as its checks say. A snapshot is compared apart from this.
    pub fn failures(&self) -> Vec<Failure> {
        let mut failures = self.mishaps();
        // After an error that was not expected, that nothing else is as expected goes without saying.
        if failures.is_empty() || !self.seen.failed() {
            failures.extend(self.checks.facts.iter().filter_map(|fact| self.fact(fact)).take(MOST_FAILURES));
            failures.extend(self.calls());
            failures.extend(self.standing_rules());
        }
        failures
    }

    fn fact(&self, fact: &Fact) -> Option<Failure> {
        let Fact { subject, label, key, replan, expected } = fact;
        let view = View { seen: self.seen, replan: *replan };
        let subject_name =
            if label.is_empty() { format!("`{}`", subject.block) } else { format!("{} `{label}`", subject.block) };
        let place = format!("{subject_name}{}", if *replan { " in the second plan" } else { "" });
        let root = match (key.find)(view, label, key.name) {
            Ok(root) => root,
            Err(why) => return Some(expected.at.failure(format!("{place}: {why}"))),
        };
        let from_plan = key.part == Part::Plan || (key.part == Part::Outcome && view.state().is_err());
        let approximate = match from_plan {
            true => view.plan().is_ok_and(|plan| plan.approximate),
            false => subject.block == keys::RESOURCE.block && view.state().is_ok_and(|state| state.approximate),
        };
        let same_place = |view: View| match (subject.block, key.name) {
            ("resource", "prior" | "planned" | "applied") => {
                lookup::resource(view, label).map(|found| found.into_owned())
            }
            ("output", "planned" | "applied") => lookup::output(view, label, "").map(|found| found.into_owned()),
            _ => (key.find)(view, label, key.name).map(|found| found.into_owned()),
        };
        self.fit(expected, &root, !approximate, &same_place).err().map(|miss| {
            let path = if miss.path.0.is_empty() { String::new() } else { format!(" at `{}`", miss.path) };
            let mut failure = explained(&expected.at, format!("{place}: wrong `{}`{path}", key.name), miss);
            if subject.block == keys::CHANGES.block {
                failure.actual = failure
                    .actual
                    .map(|actual| format!("{actual}\n{}", view.plan().map(super::rules::work).unwrap_or_default()));
            } else if subject.block == "stored" {
                failure.actual = Some("the file's bytes, which are not shown".to_owned());
            }
            failure
        })
    }

    /// `same_place` finds in another step what a plain `same_as` refers to.
    fn fit(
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
                    Some(name) => (lookup::output(view, name, "")?.into_owned(), path),
                    None => (lookup::resource(view, address)?.into_owned(), path),
                },
            };
            whole.at(path).ok_or_else(|| format!("that step has nothing at `{path}`"))
        };
        Matcher { root, prose: field.prose, exact, recall: &recall }.fit(&field.pattern, &field.path)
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
    pub(super) fn none_fits(&self, filter: &Filter, what: &str, candidates: &[Marked]) -> Failure {
        let closest = candidates.iter().map(|candidate| self.misses(filter, candidate)).min_by_key(Vec::len);
        match closest.and_then(|misses| misses.into_iter().next()) {
            Some((field, miss)) => {
                explained(&field.at, format!("no {what} fits; the closest has another `{}`", miss.path), miss)
            }
            None => filter.at.failure(format!("there was no {what}")),
        }
    }
}

pub(super) fn explained(at: &Span, message: String, miss: Miss) -> Failure {
    let mut failure = Failure { expected: Some(miss.expected), actual: Some(miss.actual), ..at.failure(message) };
    if let Some(location) = failure.at.as_mut().filter(|_| miss.sensitive) {
        // What was expected of a secret is as telling as the secret.
        let (lead, rest): (String, String) = {
            let mut characters = location.text.chars();
            (characters.by_ref().take(location.column - 1).collect(), characters.collect())
        };
        let key = rest.split_once('=').map_or("", |(key, _)| key);
        location.text = format!("{lead}{key}= (sensitive)");
        location.width = location.text.chars().count() + 1 - location.column;
    }
    failure
}

pub(super) fn record<const N: usize>(fields: [(&str, Value); N]) -> Marked {
    Value::object(fields).into()
}
