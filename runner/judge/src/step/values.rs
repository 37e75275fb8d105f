//! Checks that look a value up.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tfcorner_model::check::{Key, Subject, ValueCheck};
use tfcorner_model::failure::{Checked, Failure, FailureKind};
use tfcorner_model::suggest;
use tfcorner_proto::value::{Path, Step};

use super::judge::{Judge, explained};
use super::lookup::{View, work};

impl Judge<'_> {
    pub(super) fn value(&self, check: &ValueCheck) -> Option<Failure> {
        let ValueCheck { key, label, replan, expected, .. } = check;
        let view = View { seen: self.seen, replan: *replan };
        let checked = || Checked { key: *key, label: label.clone(), replan: *replan };
        let root = match view.find(*key, label).and_then(|root| paths_exist(view, check).map(|()| root)) {
            Ok(root) => root,
            Err(why) => return Some(FailureKind::Missing(checked(), why).at(&expected.at)),
        };
        let same_place = |view: View| {
            let found = match key {
                Key::Prior | Key::Planned | Key::Applied => view.resource(label),
                Key::OutputPlanned | Key::OutputApplied => view.output(label),
                other => view.find(*other, label),
            };
            found.map(Cow::into_owned)
        };
        let miss = self.fit(expected, &root, !view.is_approximate(*key, label), &same_place).err()?;
        let kind = if miss.inexact { FailureKind::NotComparable } else { FailureKind::WrongValue };
        let mut failure = explained(kind(checked(), miss.path.clone()), &expected.at, miss);
        if key.subject() == Subject::Changes {
            let work = view.plan().map(work).unwrap_or_default();
            failure.actual = failure.actual.map(|actual| format!("{actual}\n{work}"));
        } else if key.subject() == Subject::Stored {
            failure.actual = Some("the file's bytes, which are not shown".to_owned());
        }
        Some(failure)
    }
}

/// A path in `replace_paths` that the resource does not have would fit under `not` for no reason.
fn paths_exist(view: View, check: &ValueCheck) -> Result<(), String> {
    if check.key != Key::ReplacePaths {
        return Ok(());
    }
    let objects = [view.find(Key::Prior, &check.label)?, view.find(Key::Planned, &check.label)?];
    let names: Vec<_> = objects.iter().filter_map(|it| it.value.entries()).flat_map(BTreeMap::keys).collect();
    for text in check.expected.pattern.negated_strings() {
        if let Some(Step::Attribute(name)) = text.parse::<Path>().map_err(|error| error.to_string())?.0.first()
            && !names.contains(&name)
        {
            return Err(format!("it has no `{name}`; {}", suggest::advice(name, names.iter().map(|it| it.as_str()))));
        }
    }
    Ok(())
}
