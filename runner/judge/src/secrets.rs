//! Keeps sensitive values out of results.
//!
//! Values are masked by their marks wherever we print them ourselves. But an engine's or provider's own words can hold
//! a secret too, and so can a line of the scenario. So every secret that a case has shown is also masked as text.

use std::collections::BTreeSet;

use tfcorner_model::observation::Observation;
use tfcorner_model::results::Details;
use tfcorner_model::scenario::{Scenario, StepKind};
use tfcorner_proto::value::Value;

/// Masking a shorter text would tear holes in ordinary words, from which it could be read off anyway.
const SHORTEST: usize = 4;
/// A text in a result is cut to this many bytes, so that a large value does not make a large report.
const LONGEST_TEXT: usize = 16 << 10;

#[derive(Debug, Default)]
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    /// The values that the scenario and its files give to sensitive and ephemeral variables.
    pub fn of(scenario: &Scenario) -> Self {
        let mut secrets = Self::default();
        for step in &scenario.steps {
            for survey in step.config.surveys() {
                survey.secrets.iter().for_each(|value| secrets.add(value));
                for (name, _) in survey.variables.iter().flatten().filter(|(_, variable)| variable.secret) {
                    step.variables.get(name).into_iter().for_each(|value| secrets.add(value));
                    if let StepKind::Command(command) = &step.kind {
                        let assigned = command
                            .args
                            .iter()
                            .filter_map(|arg| arg.trim_start_matches("-var=").strip_prefix(name)?.strip_prefix('='));
                        let exported = command.env.get(&format!("TF_VAR_{name}")).map(String::as_str);
                        assigned.chain(exported).for_each(|text| secrets.add(&text.into()));
                    }
                }
            }
        }
        secrets
    }

    pub fn learn(&mut self, seen: &Observation) {
        for marked in seen.values() {
            marked.sensitive.iter().filter_map(|path| marked.value.at(path)).for_each(|value| self.add(value));
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn add(&mut self, value: &Value) {
        let text = match value {
            Value::String(text) => text.to_string(),
            Value::Number(number) => number.to_string(),
            _ => {
                let entries = value.entries().into_iter().flat_map(|entries| entries.values());
                return value.elements().into_iter().flatten().chain(entries).for_each(|inner| self.add(inner));
            }
        };
        let unquoted = |quoted: String| quoted.trim_matches('"').to_owned();
        let spellings = [unquoted(value.to_string()), unquoted(serde_json::Value::from(&*text).to_string())];
        // A secret of several lines is indented when an engine prints it.
        let lines = text.lines().map(|line| line.trim().to_owned());
        self.0.extend(lines.chain(spellings).filter(|text| text.chars().count() >= SHORTEST));
    }

    pub fn mask(&self, text: &str) -> String {
        let mut found: Vec<_> = self.0.iter().flat_map(|secret| text.match_indices(secret.as_str())).collect();
        found.sort_unstable();
        let (mut masked, mut done) = (String::new(), 0);
        for (start, secret) in found {
            if start >= done {
                masked.extend([&text[done..start], "(sensitive)"]);
            }
            done = done.max(start + secret.len());
        }
        masked + &text[done..]
    }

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
                texts.extend([&mut failure.expected, &mut failure.actual, &mut failure.diff].into_iter().flatten());
                texts.extend(failure.at.iter_mut().map(|at| &mut at.text).chain([&mut failure.message]));
            }
        }
        for text in texts {
            *text = self.mask(text);
            if let Some(cut) = text.len().checked_sub(LONGEST_TEXT).filter(|cut| *cut > 0) {
                text.replace_range(text.floor_char_boundary(LONGEST_TEXT).., &format!("... ({cut} more bytes)"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_and_escaped_secrets_are_masked_whole() {
        let mut secrets = Secrets::default();
        secrets.add(&Value::Tuple(vec!["abcdef".into(), "defghi".into(), "one\"\nsecond line".into(), "no".into()]));
        assert_eq!(secrets.mask("x abcdefghi y"), "x (sensitive) y");
        assert_eq!(secrets.mask(r#"got "one\"\nsecond line", no"#), r#"got "(sensitive)", no"#);
    }
}
