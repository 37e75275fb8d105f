//! Takes out of a value what one run made up: ids, the time, and its own directory.
//!
//! A text that merely looks like an id or a time may be the wrong value that we are looking for, so only what this run
//! is known to have generated is replaced. Values derived from those are found by running again.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::SystemTime;

use regex::{Captures, Regex};
use tfcorner_proto::value::Value;

use super::script::is_template;
use crate::observe::{Observation, address};
use crate::scenario::Scenario;

const UUID: &str = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/// The lengths of a UUID, and of the digits that our providers invent.
const ID_LENGTHS: [usize; 2] = [36, 12];

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub struct Noise {
    ids: HashSet<String>,
    patterns: Vec<(&'static Regex, &'static str)>,
}

impl Noise {
    pub fn of<'a>(scenario: &Scenario, steps: impl Iterator<Item = &'a Observation>) -> Self {
        static DIRECTORY: LazyLock<Regex> = LazyLock::new(|| {
            let temporary = std::env::temp_dir().canonicalize().unwrap_or_default();
            compiled(&format!(
                "(?:{})?/tfcorner-[[:alnum:]]{{6}}(?:/work)?",
                regex::escape(&temporary.to_string_lossy())
            ))
        });
        static NOW: LazyLock<Regex> = LazyLock::new(|| {
            let year = &humantime::format_rfc3339(SystemTime::now()).to_string()[..4];
            compiled(&format!("{year}[0-9:/. T_-]*[0-9]Z?"))
        });
        static RANDOM: LazyLock<Regex> = LazyLock::new(|| compiled(UUID));
        let templates = scenario.files.tree.0.iter().filter(|(path, _)| is_template(path));
        let templates: Vec<_> = templates.filter_map(|(_, file)| file.text()).collect();
        let calls = |call: &str| scenario.files.mention(call) || templates.iter().any(|text| text.contains(call));
        let mut patterns = vec![(&*DIRECTORY, "<scenario>")];
        patterns.extend(calls("timestamp(").then(|| (&*NOW, "<time>")));
        patterns.extend(calls("uuid(").then(|| (&*RANDOM, "<id>")));
        let mut noise = Self { ids: HashSet::new(), patterns };
        steps.for_each(|seen| noise.learn(seen));
        noise
    }

    fn learn(&mut self, seen: &Observation) {
        let (Some(plan), Some(state)) = (&seen.plan, &seen.state) else { return };
        for (address, instance) in &state.resources {
            let planned = plan.resources.get(address).map(|change| &change.after.value);
            // All but the id of this type is a copy of what the configuration gave it.
            let copies = address::type_of(address).is_some_and(|(_, name)| name == "terraform_data");
            for (name, value) in instance.value.value.entries().into_iter().flatten() {
                let was_unknown = planned.and_then(|planned| planned.attr(name)).is_some_and(|v| !v.is_wholly_known());
                if was_unknown && (name == "id" || !copies) {
                    self.note(value);
                }
            }
        }
    }

    fn note(&mut self, value: &Value) {
        static INVENTED: LazyLock<Regex> = LazyLock::new(|| compiled(&format!("(?:{UUID}|[0-9a-f]{{12}})$")));
        self.ids.extend(value.as_str().and_then(|text| INVENTED.find(text)).map(|id| id.as_str().to_owned()));
        let entries = value.entries().into_iter().flat_map(|entries| entries.values());
        value.elements().into_iter().flatten().chain(entries).for_each(|inner| self.note(inner));
    }

    pub fn text(&self, text: &str) -> String {
        static DIGITS: LazyLock<Regex> = LazyLock::new(|| compiled("[0-9a-fA-F-]{12,}"));
        let mut text = DIGITS.replace_all(text, |run: &Captures| self.without_ids(&run[0])).into_owned();
        for (pattern, word) in &self.patterns {
            if let Cow::Owned(replaced) = pattern.replace_all(&text, *word) {
                text = replaced;
            }
        }
        text
    }

    /// `digits` is ASCII.
    fn without_ids(&self, digits: &str) -> String {
        let (lower, mut kept, mut at) = (digits.to_ascii_lowercase(), String::new(), 0);
        while at < digits.len() {
            let is_id = |length: &usize| lower.get(at..at + length).is_some_and(|id| self.ids.contains(id));
            let length = ID_LENGTHS.into_iter().find(is_id);
            kept += length.map_or(&digits[at..=at], |_| "<id>");
            at += length.unwrap_or(1);
        }
        kept
    }

    /// A value on one line. What an unknown promises is left out: it shows where it changes what is planned.
    pub fn value(&self, value: &Value) -> String {
        match value {
            Value::Unknown(..) => "unknown".to_owned(),
            Value::String(text) => Value::from(self.text(text)).to_string(),
            Value::Set(_, elements) => {
                let mut shown: Vec<_> = elements.iter().map(|element| self.value(element)).collect();
                shown.sort();
                format!("toset([{}])", shown.join(", "))
            }
            Value::List(_, elements) | Value::Tuple(elements) => {
                format!("[{}]", elements.iter().map(|element| self.value(element)).collect::<Vec<_>>().join(", "))
            }
            Value::Map(_, entries) | Value::Object(entries) if !entries.is_empty() => {
                let entry = |(key, value): (&String, _)| format!("{} = {}", self.text(key), self.value(value));
                let mut shown: Vec<_> = entries.iter().map(entry).collect();
                shown.sort();
                format!("{{ {} }}", shown.join(", "))
            }
            _ => value.to_string(),
        }
    }
}
