//! The text that no cut may change, however well the symptom would survive it.

use std::ops::Range;

use tfcorner_hcl::syntax::Form;

use super::candidate::{Cut, Edit};
use super::dependencies::Parsed;

/// Each range may go whole, or with what holds it, but nothing inside it may change.
pub struct Protected<'a>(Vec<(&'a str, Range<usize>)>);

impl<'a> Protected<'a> {
    pub fn of(files: &[Parsed<'a>]) -> Self {
        let mut ranges = Vec::new();
        for file in files.iter().filter(|file| !file.is_scenario()) {
            // Any cut in an assertion could make it false with no bug at all.
            let assertions = file.found.parts.iter().filter(|part| part.form == Form::Block && part.name == "assert");
            ranges.extend(assertions.map(|part| (file.path, part.value.clone())));
        }
        Self(ranges)
    }

    pub fn allows(&self, cut: &Cut) -> bool {
        let is_inside = |edit: &Edit, (own, whole): &(&str, Range<usize>)| match edit {
            Edit::Splice { path, range, .. } => path == own && whole.start < range.start && range.end < whole.end,
            Edit::Delete(_) | Edit::Move { .. } => false,
        };
        !cut.iter().any(|edit| self.0.iter().any(|range| is_inside(edit, range)))
    }
}

/// Whether a cut would leave a secret in the text without what marks it as one. The masker finds a long secret
/// wherever it has gone, but a short one only by where it stands.
pub fn unmarks_a_secret(files: &[Parsed], cut: &Cut) -> bool {
    let copies = cut.iter().any(|edit| matches!(edit, Edit::Splice { with, .. } if !with.is_empty()));
    cut.iter().any(|edit| {
        let Edit::Splice { path, range, with } = edit else { return false };
        let Some(file) = files.iter().find(|file| file.path == path) else { return false };
        let covers = |inner: &Range<usize>| range.start <= inner.start && inner.end <= range.end;
        let secrets = file.found.root.children("variable").filter(|variable| variable.is_secret());
        let loses_its_mark = secrets.into_iter().any(|variable| match covers(&variable.range) {
            true => copies,
            false => ["sensitive", "ephemeral"]
                .iter()
                .filter_map(|key| variable.attributes.get(*key))
                .any(|it| covers(&it.at.range)),
        });
        let mut marked = file.found.calls.iter().filter(|call| covers(&call.range) && !with.contains("sensitive("));
        loses_its_mark
            || marked.any(|call| call.marked_literals.iter().any(|literal| with.contains(&file.text[literal.clone()])))
    })
}
