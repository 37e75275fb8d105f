//! Masks what has more structure than a text: results, refusals, and the user's own files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_model::problem::Problems;
use tfcorner_model::results::{Details, FailureReport};
use tfcorner_model::scenario::Scenario;
use tfcorner_model::secrets::{MASK, SecretPlace, SecretPlaces};
use tfcorner_model::source::{Location, Source};
use tfcorner_model::tree;
use tfcorner_proto::value::Value;

use super::known::{Secrets, texts};
use super::masked::{Masked, places};

/// A text in a result is cut to this many bytes, so that a large value does not make a large report.
const LONGEST_TEXT: usize = 16 << 10;

impl Secrets {
    /// Masks every text of a case's result, and then cuts those that are too long.
    pub fn mask_details(&self, details: &mut Details) {
        let mut texts: Vec<&mut String> = details.reason.iter_mut().collect();
        for step in &mut details.steps {
            texts.extend(step.crash.iter_mut().chain(&mut step.trace));
            for diagnostic in &mut step.diagnostics {
                texts.extend(
                    [&mut diagnostic.summary, &mut diagnostic.detail].into_iter().chain(&mut diagnostic.address),
                );
            }
            for failure in &mut step.failures {
                self.mask_failure(failure);
            }
        }
        for symptom in details.known_bug.iter_mut().flat_map(|bug| &mut bug.symptoms) {
            self.mask_failure(symptom);
        }
        for text in texts {
            *text = cut(self.mask(text));
        }
    }

    /// Masks the messages of refusals, and the lines that they quote.
    pub fn mask_problems(&self, mut problems: Problems) -> Problems {
        let mut files = BTreeMap::new();
        for problem in &mut problems.0 {
            problem.message = self.mask(&problem.message);
            problem.help = problem.help.as_ref().map(|help| self.mask(help));
            let Some(at) = &mut problem.at else { continue };
            let old = Arc::clone(&at.source);
            let (masked, source) = files.entry(old.name.clone()).or_insert_with(|| {
                let masked = self.masked_file(&old.name, &old.text);
                let source = Source::new(&old.name, &masked.text);
                (masked, source)
            });
            *at = source.span(masked.moved(&at.range, &old.text));
        }
        problems
    }

    /// A file's text, in which a secret is also masked where it is written, however short it is. `name` is that of its
    /// [`Source`]. `None` if a part of the file cannot be parsed and may hold one.
    pub fn mask_file(&self, name: &str, text: &str) -> Option<String> {
        let is_uncertain = self.places_in(name).any(|file| file.is_uncertain && file.source.text == text);
        (!is_uncertain).then(|| self.masked_file(name, text).text)
    }

    /// Whether the files of `scenario`, masked by what it alone declares, show a value that is masked here.
    pub fn is_exposed_by(&self, scenario: &Scenario) -> bool {
        let (own, mut short) = (Self::of(scenario), BTreeSet::new());
        for (_, value) in self.written_values() {
            texts(value, &mut short, &mut BTreeSet::new());
        }
        let shows = |text: String| !self.find(&text).iter().all(|range| MASK.contains(&text[range.clone()]));
        // A value that is too short to be masked as text counts if it stands as a string that the original had masked.
        let quoted: Vec<_> = short.iter().map(|text| format!("= {}", Value::from(text.as_str()))).collect();
        let shown_before = |quoted: &str| {
            let files = self.written.iter().take(1).flat_map(|written| written.files.values());
            files.into_iter().any(|file| self.masked_file(&file.source.name, &file.source.text).text.contains(quoted))
        };
        let files = scenario.tree.files.iter().filter(|(path, _)| !path.starts_with("snapshots/"));
        let files =
            files.filter_map(|(path, file)| own.mask_file(&tree::join(&scenario.place.shown, path), &file.text()?));
        let mut files = files.chain(scenario.source.iter().filter_map(|it| own.mask_file(&it.name, &it.text)));
        files.any(|text| quoted.iter().any(|quoted| text.contains(quoted) && !shown_before(quoted)) || shows(text))
    }

    fn places_in(&self, name: &str) -> impl Iterator<Item = &SecretPlaces> {
        self.written.iter().filter_map(move |written| written.files.get(name))
    }

    fn masked_file(&self, name: &str, text: &str) -> Masked {
        let written = self.places_in(name).filter(|file| file.source.text == text).flat_map(|file| file.places.clone());
        Masked::of_file(text, written.chain(places(self.find(text))).collect())
    }

    fn mask_failure(&self, failure: &mut FailureReport) {
        let FailureReport { message, at, expected, actual, diff } = failure;
        let differed = expected != actual;
        for text in [&mut *expected, &mut *actual, diff].into_iter().flatten().chain([message]) {
            *text = cut(self.mask(text));
        }
        if let (Some(expected), Some(actual)) = (expected, actual)
            && differed
            && expected == actual
        {
            actual.push_str(", which differs in what is not shown");
        }
        if let Some(at) = at {
            self.mask_location(at);
        }
    }

    fn mask_location(&self, at: &mut Location) {
        let mut found: Vec<_> = places(self.find(&at.text)).collect();
        for file in self.places_in(&at.file) {
            let text = &file.source.text;
            let start: usize = text.split_inclusive('\n').take(at.line.saturating_sub(1)).map(str::len).sum();
            // The line may have lost its end to `mask_expectation`.
            let same = text[start..].chars().zip(at.text.chars()).take_while(|(old, new)| old == new);
            let end = start + same.map(|(old, _)| old.len_utf8()).sum::<usize>();
            for SecretPlace { range, is_expression } in &file.places {
                if range.start < end && range.end > start {
                    let range = range.start.max(start) - start..range.end.min(end) - start;
                    found.push(SecretPlace { range, is_expression: *is_expression });
                }
            }
        }
        let byte = |column: usize| at.text.char_indices().nth(column).map_or(at.text.len(), |(byte, _)| byte);
        let (masked, first) = (Masked::of_file(&at.text, found), at.column.saturating_sub(1));
        let range = masked.moved(&(byte(first)..byte(first + at.width)), &at.text);
        (at.column, at.width) = (masked.text[..range.start].chars().count() + 1, masked.text[range].chars().count());
        at.text = cut(masked.text);
    }
}

/// Masks the value in the line of a check, since what was expected of a secret is as telling as the secret.
pub(crate) fn mask_expectation(at: &mut Location) {
    let mut characters = at.text.chars();
    let (lead, rest): (String, String) = (characters.by_ref().take(at.column - 1).collect(), characters.collect());
    let key = rest.split_once('=').map_or("", |(key, _)| key);
    at.text = format!("{lead}{key}= {MASK}");
    at.width = at.text.chars().count() + 1 - at.column;
}

fn cut(mut text: String) -> String {
    if text.len() > LONGEST_TEXT {
        let more = format!("... ({} more bytes)", text.len() - LONGEST_TEXT);
        text.replace_range(text.floor_char_boundary(LONGEST_TEXT).., &more);
    }
    text
}
