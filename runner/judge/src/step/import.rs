//! What holds of an `import` step without being written: it imports something, and leaves it as it found it.

use tfcorner_model::check::{Checks, Field, Form, Key, ValueCheck};
use tfcorner_model::failure::{Failure, FailureKind};
use tfcorner_model::observation::{Action, Plan, Reimport};
use tfcorner_model::pattern::Pattern;
use tfcorner_model::scenario::{Import, StepKind};
use tfcorner_proto::value::{Path, Type, Value};

use super::judge::{Judge, explained};
use super::lookup::work;
use crate::matcher::{Miss, fits};

/// The objects that an `import` step's plan would change as it imports them, unless a check expects that action. Such a
/// plan must not be applied: it could destroy what it was meant to adopt.
pub fn unexpected_import_changes<'a>(checks: &Checks, plan: &'a Plan) -> Vec<(&'a str, Action)> {
    let is_expected = |address: &str, action: Action| {
        checks.values.iter().filter(|check| !check.replan).any(|ValueCheck { key, label, expected, .. }| {
            let counts_some = || !fits(&expected.pattern, 0);
            match key {
                Key::Action => label == address && fits(&expected.pattern, action.name()),
                Key::Changes(counted) => *counted == action && counts_some(),
                Key::Replacements => action.is_replace() && counts_some(),
                _ => false,
            }
        })
    };
    let changed = plan.resources.iter().filter(|(_, change)| change.importing && change.action != Action::NoOp);
    changed
        .map(|(address, change)| (address.as_str(), change.action))
        .filter(|(address, action)| !is_expected(address, *action))
        .collect()
}

impl Judge<'_> {
    pub(super) fn import_changes(&self) -> Vec<Failure> {
        let (StepKind::Import(_), Some(plan)) = (&self.step.kind, &self.seen.plan) else { return Vec::new() };
        let failure = |(address, action): (&str, _)| Failure {
            actual: Some(work(plan)),
            ..FailureKind::ImportChanges(address.to_owned(), action).at(self.at())
        };
        unexpected_import_changes(self.checks(), plan).into_iter().map(failure).collect()
    }

    pub(super) fn imported(&self, import: &Import) -> Option<Failure> {
        if self.seen.plan.as_ref().is_some_and(|plan| !plan.resources.values().any(|change| change.importing)) {
            return Some(FailureKind::NothingImported.at(self.at()));
        }
        if import.verify { self.reimport(self.seen.import.as_ref()?, &import.ignore) } else { None }
    }

    fn reimport(&self, Reimport { forgotten, imported }: &Reimport, ignore: &[Path]) -> Option<Failure> {
        let [forgotten, mut imported] = [forgotten, imported].map(|whole| {
            let mut rest = whole.clone();
            for path in ignore {
                if let Some(part) = rest.value.at_mut(path) {
                    *part = Value::Null(Type::Dynamic);
                }
            }
            rest
        });
        imported.sensitive.extend(forgotten.sensitive);
        let field = Field {
            at: self.step.at.clone(),
            path: Path::default(),
            pattern: Pattern::from(&forgotten.value),
            form: Form::Value,
        };
        let miss = self.fit_alone(&field, &imported).err()?;
        Some(explained(FailureKind::ImportDiffers(miss.path.clone()), &self.step.at, Miss { sensitive: false, ..miss }))
    }
}
