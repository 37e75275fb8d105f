//! Takes out of a value what one run made up: the ids of its objects, and its own directory.
//!
//! A text that merely looks like an id or a time may be the wrong value that we are looking for, so only what this run
//! is known to have generated is replaced. Times, UUIDs and derived values are found by running again.

use std::collections::{BTreeSet, HashSet};

use regex::{Captures, Regex, regex};
use tfcorner_model::address;
use tfcorner_model::observation::{Observation, Plan};
use tfcorner_proto::value::Value;

/// The lengths of a UUID, and of the digits that our providers invent.
const ID_LENGTHS: [usize; 2] = [36, 12];

fn hex() -> &'static Regex {
    regex!("[0-9a-f]{4,}")
}

/// Every match in the strings of a value.
fn found(pattern: &Regex, value: &Value) -> Vec<String> {
    let own = pattern.find_iter(value.as_str().unwrap_or_default()).map(|word| word.as_str().to_owned());
    own.chain(value.members().flat_map(|inner| found(pattern, inner))).collect()
}

/// A list of unknowns is how a release that knows the length writes an unknown list.
pub fn is_all_unknown(value: &Value) -> bool {
    match value {
        Value::List(_, all) | Value::Set(_, all) => !all.is_empty() && all.iter().all(Value::is_unknown),
        _ => value.is_unknown(),
    }
}

/// The values that one run made up, and that another run would make up differently.
pub struct Noise {
    ids: HashSet<String>,
    /// Digests and parts of ids that identical instances may have swapped.
    derived: HashSet<String>,
    directory: Regex,
}

impl Noise {
    /// What these steps of one run made up. Their working directories lay in `temp_dir`.
    pub fn of<'a>(temp_dir: &str, steps: impl Iterator<Item = &'a Observation>) -> Self {
        let pattern = format!("(?:{})?/tfcorner-[[:alnum:]]{{6}}(?:/work)?", regex::escape(temp_dir));
        let directory = Regex::new(&pattern).expect("the pattern is valid");
        let mut noise = Self { ids: HashSet::new(), derived: HashSet::new(), directory };
        for seen in steps {
            noise.learn(seen);
        }
        noise
    }

    fn learn(&mut self, seen: &Observation) {
        // A `command` step has no plan, and the first plan of a stack lacks what it defers.
        let (Some(state), no_plan) = (&seen.state, Plan::default()) else { return };
        let plan = seen.plan.as_ref().unwrap_or(&no_plan);
        for (address, instance) in &state.resources {
            let planned = plan.resources.get(address).map(|change| &change.after.value);
            // All but the id of this type is a copy of what the configuration gave it.
            let copies = address::type_of(address).is_some_and(|(_, name)| name == "terraform_data");
            for (name, value) in instance.value.value.entries().into_iter().flatten() {
                let was_unknown = planned.and_then(|planned| planned.attr(name)).is_none_or(|v| !v.is_wholly_known());
                if was_unknown && (name == "id" || !copies) {
                    self.ids.extend(found(regex!("(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-)?[0-9a-f]{12}$"), value));
                }
            }
        }
        // Our providers make an id from what was planned, so it is the same in every run, but for which of two
        // identical instances gets it. What is derived from it then has too few values to be known by running again.
        let mut created =
            plan.resources.values().filter(|change| change.after.value.attr("id").is_some_and(Value::is_unknown));
        let mut distinct = BTreeSet::new();
        if !created.all(|change| distinct.insert(&change.after.value)) {
            let planned = plan.resources.values().chain(plan.outputs.values()).map(|change| &change.after);
            let known: HashSet<_> = planned.flat_map(|marked| found(hex(), &marked.value)).collect();
            let ids = self.ids.iter().map(String::as_bytes);
            let parts: HashSet<_> = ids.flat_map(|id| (4..12).flat_map(|length| id.windows(length))).collect();
            let applied = state.resources.values().map(|instance| &instance.value).chain(state.outputs.values());
            let words = applied.flat_map(|marked| found(hex(), &marked.value)).filter(|word| !known.contains(word));
            self.derived.extend(words.filter(|word| word.len() >= 32 || parts.contains(word.as_bytes())));
        }
    }

    /// The text with a placeholder for each of those values.
    pub fn text(&self, text: &str) -> String {
        let mut text =
            regex!("[0-9a-fA-F-]{12,}").replace_all(text, |run: &Captures| self.without_ids(&run[0])).into_owned();
        if !self.derived.is_empty() {
            let word = |word: &Captures| if self.derived.contains(&word[0]) { "<id>" } else { &word[0] }.to_owned();
            text = hex().replace_all(&text, word).into_owned();
        }
        self.directory.replace_all(&text, "<scenario>").into_owned()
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

    /// A value on one line. The refinements of an unknown are left out: they show where they change what is planned.
    pub fn value(&self, value: &Value) -> String {
        match value {
            _ if is_all_unknown(value) => "unknown".to_owned(),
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
