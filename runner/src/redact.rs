//! Keeps secrets and the user's own paths out of what is shown, configuration included.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use regex::{Regex, regex};
use tfcorner_hcl::syntax::parse_file;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Scenario};

const MASK: &str = "\"(sensitive)\"";

pub struct Redactor<'a> {
    pub secrets: &'a Secrets,
    /// The variables that any module calls sensitive or ephemeral.
    secret_names: BTreeSet<String>,
    /// What the files write in secret places, which a run that failed early has not learnt.
    written: Secrets,
    has_written: bool,
    paths: Vec<(Regex, &'static str)>,
}

impl<'a> Redactor<'a> {
    pub fn new(scenario: &Scenario, secrets: &'a Secrets) -> Self {
        let files = scenario.tree.files.iter().filter(|(path, _)| Role::of(path).is_some());
        let files: Vec<_> = files.filter_map(|(path, file)| Some((path, file.text()?))).collect();
        let outlines: Vec<_> = files.iter().filter_map(|(path, text)| Some(parse_file(path, text)?.root)).collect();
        let variables = outlines.iter().flat_map(|file| file.children("variable")).filter(|block| block.is_secret());
        let secret_names = variables.map(|block| block.label(0).to_owned()).collect();

        let home = std::env::home_dir().unwrap_or_default();
        let dirs = [(scenario.place.dir.clone(), "."), (std::env::temp_dir(), "<tmp>"), (home, "~")];
        let pattern = |(dir, word): (PathBuf, _)| {
            let dir = dir.to_str()?.trim_end_matches('/').to_owned();
            // `/tmp` is the same on every machine.
            let is_telling = !dir.is_empty() && dir != "/tmp";
            Some((Regex::new(&format!(r"\B{}\b", regex::escape(&dir))).ok().filter(|_| is_telling)?, word))
        };
        let paths = dirs.into_iter().filter_map(pattern).collect();
        let mut redactor = Self { secrets, secret_names, written: Secrets::default(), has_written: false, paths };
        for (path, text) in &files {
            for range in redactor.secret_places(path, text) {
                redactor.has_written = true;
                let literal = parse_file("", &format!("x = {}\n", &text[range]));
                literal.iter().filter_map(|file| file.root.value("x")).for_each(|value| redactor.written.add(value));
            }
        }
        redactor
    }

    pub fn text(&self, text: &str) -> String {
        let masked = self.written.mask(&self.secrets.mask(text));
        self.paths.iter().fold(masked, |text, (path, word)| path.replace_all(&text, *word).into_owned())
    }

    /// A file's text. A secret is masked where it is written, however short it is. `None` if the file cannot be
    /// parsed and may hold one.
    pub fn file(&self, path: &str, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        let may_hold = text.contains("sensitive")
            || text.contains("ephemeral")
            || self.secret_names.iter().any(|name| text.contains(name));
        if Role::of(path).is_some() && may_hold && parse_file(path, &text).is_none() {
            return None;
        }
        let mut done = text.len();
        for range in self.secret_places(path, &text).into_iter().rev() {
            if range.end <= done {
                done = range.start;
                text.replace_range(range, MASK);
            }
        }
        Some(self.text(&text.replace("\r\n", "\n")))
    }

    pub fn has_secrets(&self) -> bool {
        self.has_written || !self.secret_names.is_empty()
    }

    pub fn is_secret_variable(&self, name: &str) -> bool {
        self.secret_names.contains(name)
    }

    /// In order of their ends, the outer one of two last.
    fn secret_places(&self, path: &str, text: &str) -> Vec<Range<usize>> {
        let Some(syntax) = parse_file(path, text) else { return Vec::new() };
        let mut places: Vec<_> = syntax.calls.iter().flat_map(|call| call.marked_literals.clone()).collect();
        if path == FILE_NAME {
            let given =
                syntax.parts.iter().filter(|part| self.is_secret_variable(part.name.trim_start_matches("TF_VAR_")));
            places.extend(given.map(|part| part.value.clone()));
        }
        let mut open = if Role::of(path).is_some() || path == FILE_NAME { vec![&syntax.root] } else { Vec::new() };
        while let Some(block) = open.pop() {
            let credential = regex!("(?:password|passphrase|secret|token|(?:access|secret|private|api)_key)(?:_wo)?$");
            for (name, constant) in &block.attributes {
                let is_secret = match (block.kind.as_str(), name.as_str()) {
                    ("variable", "default") | ("output", "value") => block.is_secret(),
                    ("" | "module", name) if self.is_secret_variable(name) => true,
                    (_, name) => credential.is_match(name) && constant.value.as_str().is_some(),
                };
                let is_written =
                    !constant.value.is_null() && (block.kind != "output" || constant.value.is_wholly_known());
                // An expression that is no literal gives nothing away, but a default or a `.tfvars` value is always one.
                if is_secret && is_written && (block.kind != "module" || !constant.value.is_unknown()) {
                    places.push(constant.at.range.clone());
                }
            }
            open.extend(&block.blocks);
        }
        places.sort_by_key(|range| (range.end, std::cmp::Reverse(range.start)));
        places
    }
}
