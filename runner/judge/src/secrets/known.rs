//! What is known to be secret, and where a text shows it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};
use tfcorner_model::observation::Observation;
use tfcorner_model::scenario::{Scenario, StepKind};
use tfcorner_model::secrets::{Certainty, WrittenSecrets, url_passwords};
use tfcorner_proto::value::{Marked, Path, Value};

use super::marks::Marks;
use super::masked::Masked;
use super::search::{Reach, Search};
use super::spellings;
use crate::noise::normalise;

/// Masking a shorter text would tear holes in ordinary words, from which it could be read off anyway.
const SHORTEST: usize = 4;
/// A text of this length seldom turns up by chance, or inside another word.
const SHORTEST_RARE: usize = 8;
/// What people write in place of a credential. A guess that is one of these is masked only where it is written.
const PLACEHOLDERS: &str = "admin default dummy example fake false mock none null password prod production root secret \
                            staging string terraform test token true unused user value";

/// The secrets of one case or more.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    pub(super) written: Vec<Arc<WrittenSecrets>>,
    /// The texts that an engine must hide: those of sensitive variables, and those that it has marked.
    marked: BTreeSet<String>,
    /// The other texts that are not written in a file.
    likely: BTreeSet<String>,
    marks: Marks,
    /// Built when first needed, since most cases that pass have no text to mask.
    searches: OnceLock<Searches>,
}

#[derive(Clone, Debug)]
struct Searches {
    marked: Search,
    all: Search,
    wrapped: Search,
}

impl Secrets {
    /// All that is known of a scenario before it runs.
    pub fn of(scenario: &Scenario) -> Self {
        let mut secrets = Self::written(Arc::clone(&scenario.secrets));
        for step in &scenario.steps {
            for survey in step.config.surveys() {
                for value in survey.secrets.iter() {
                    secrets.add(value);
                }
                for (name, _) in survey.variables.iter().flatten().filter(|(_, variable)| variable.secret) {
                    if let Some(value) = step.variables.get(name) {
                        secrets.add(value);
                    }
                    if let StepKind::Command(command) = &step.kind {
                        let assigned = command
                            .args
                            .iter()
                            .filter_map(|arg| arg.trim_start_matches("-var=").strip_prefix(name)?.strip_prefix('='));
                        let exported = command.env.get(&format!("TF_VAR_{name}")).map(String::as_str);
                        for text in assigned.chain(exported) {
                            secrets.add(&text.into());
                        }
                    }
                }
            }
        }
        secrets
    }

    /// What some files hold, which need not make a scenario.
    pub fn written(written: impl Into<Arc<WrittenSecrets>>) -> Self {
        Self { written: vec![written.into()], ..Self::default() }
    }

    /// Adds each value that a step showed with a mark.
    pub fn learn(&mut self, seen: &Observation) {
        for marked in seen.values() {
            for (path, value) in marked.sensitive.iter().filter_map(|path| Some((path, marked.value.at(path)?))) {
                self.add_at(value, path);
            }
        }
    }

    /// Adds a value that is declared sensitive.
    pub fn add(&mut self, value: &Value) {
        self.add_at(value, &Path::default());
    }

    /// Adds a text that may be a credential, though no engine knows it for one.
    pub fn add_likely(&mut self, text: &str) {
        self.likely.insert(text.to_owned());
        self.searches.take();
    }

    /// Adds all that `other` knows.
    pub fn absorb(&mut self, other: Self) {
        for written in other.written {
            if !self.written.iter().any(|known| Arc::ptr_eq(known, &written)) {
                self.written.push(written);
            }
        }
        self.marked.extend(other.marked);
        self.likely.extend(other.likely);
        self.marks.absorb(other.marks);
        self.searches.take();
    }

    /// The text with every secret masked, in any of its spellings.
    pub fn mask(&self, text: &str) -> String {
        Masked::of_text(text, self.find(text)).text
    }

    /// The text with only that masked which an engine itself must hide, and only as it is plainly spelt. So a text that
    /// this changes is an engine's leak.
    pub fn mask_marked(&self, text: &str) -> String {
        Masked::of_text(text, self.searches().marked.find(text)).text
    }

    /// The text as a snapshot stores it. A value that is only guessed to be secret is still a part of what the snapshot
    /// checks, so a last line has 16 bits of a digest of those values: enough to notice a change, too few to give one away.
    pub(crate) fn for_snapshot(&self, text: &str) -> String {
        let masked = normalise::text(&self.mask(text));
        let mut guessed = self.find(text);
        if guessed.is_empty() {
            return masked;
        }
        let mut certain = Self { written: Vec::new(), searches: OnceLock::new(), ..self.clone() };
        for value in self.declared_values() {
            certain.add(value);
        }
        let certain = certain.find_known(text);
        guessed.retain(|range| !certain.iter().any(|other| other.start < range.end && range.start < other.end));
        if guessed.is_empty() {
            return masked;
        }
        guessed.sort_by_key(|range| (range.start, range.end));
        guessed.dedup();
        let words = guessed.into_iter().map(|range| normalise::unwrapped(&normalise::text(&text[range])));
        let digest = Sha256::digest(Vec::from_iter(words).join("\n"));
        format!("{masked}\n\n(masked credentials: {:02x}{:02x})", digest[0], digest[1])
    }

    /// The messages of calls, with marks on the secrets in them.
    pub(crate) fn marker(&self) -> impl Fn(&Marked) -> Marked + use<> {
        let mut marks = self.marks.clone();
        for value in self.declared_values() {
            marks.add(value, &Path::default());
        }
        move |message| marks.put_on(message)
    }

    pub(super) fn written_values(&self) -> impl Iterator<Item = &(Certainty, Value)> {
        self.written.iter().flat_map(|written| &written.values)
    }

    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        [self.find_known(text), url_passwords(text)].concat()
    }

    fn declared_values(&self) -> impl Iterator<Item = &Value> {
        self.written_values().filter(|(certainty, _)| *certainty == Certainty::Declared).map(|(_, value)| value)
    }

    fn find_known(&self, text: &str) -> Vec<Range<usize>> {
        if text.is_empty() {
            return Vec::new();
        }
        let Searches { all, wrapped, .. } = self.searches();
        [all.find(text), wrapped.find_wrapped(text)].concat()
    }

    fn add_at(&mut self, value: &Value, path: &Path) {
        self.marks.add(value, path);
        texts(value, &mut self.marked, &mut self.likely);
        self.searches.take();
    }

    fn searches(&self) -> &Searches {
        self.searches.get_or_init(|| {
            let (mut declared, mut likely, mut keys) = (self.marked.clone(), self.likely.clone(), BTreeSet::new());
            for (certainty, value) in self.written_values() {
                texts(value, if *certainty == Certainty::Declared { &mut declared } else { &mut likely }, &mut keys);
            }
            let declared = declared.iter().flat_map(|text| sought(text, Certainty::Declared));
            let all: Vec<_> =
                declared.chain(likely.union(&keys).flat_map(|text| sought(text, Certainty::Likely))).collect();
            let marked = self.marked.iter().flat_map(|text| spellings::plain(text)).filter(|text| is_long(text));
            Searches {
                marked: Search::new(marked.map(|text| (text, Reach::Anywhere))),
                wrapped: Search::wrapped(all.iter().filter(|it| it.1 == Reach::Anywhere).map(|it| it.0.as_str())),
                all: Search::new(all),
            }
        })
    }
}

fn is_long(text: &str) -> bool {
    text.chars().nth(SHORTEST - 1).is_some()
}

/// Whether it is made of letters or of digits alone, and so could be a part of something harmless.
fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphabetic() || c == '_') || text.chars().all(|c| c.is_ascii_digit())
}

/// Collects the strings and numbers in a value, and those of its keys that may be secrets themselves.
pub(super) fn texts(value: &Value, values: &mut BTreeSet<String>, keys: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => drop(values.insert(text.to_string())),
        Value::Number(number) => drop(values.insert(number.to_string())),
        _ => {
            let names = value.entries().into_iter().flat_map(|entries| entries.keys());
            keys.extend(names.filter(|key| key.len() >= SHORTEST_RARE && !is_word(key)).cloned());
            for inner in value.members() {
                texts(inner, values, keys);
            }
        }
    }
}

/// What to look for, so that `text` is found and ordinary words are not.
fn sought(text: &str, certainty: Certainty) -> Vec<(String, Reach)> {
    let is_guess = certainty == Certainty::Likely;
    if !is_long(text) {
        let is_telling = text.len() == SHORTEST - 1 && text.contains(char::is_alphanumeric) && !is_word(text);
        return if is_telling { vec![(text.to_owned(), Reach::Quoted)] } else { Vec::new() };
    } else if is_guess && PLACEHOLDERS.split(' ').any(|word| word.eq_ignore_ascii_case(text)) {
        return Vec::new();
    }
    let reach = |text: &str| {
        if is_guess && is_word(text) && text.len() < SHORTEST_RARE { Reach::Word } else { Reach::Anywhere }
    };
    let spelt = spellings::plain(text).into_iter().chain(spellings::escaped(text)).filter(|text| is_long(text.trim()));
    // One line of a guess says even less than the whole.
    let spelt =
        spelt.filter(|line| !is_guess || line == text.trim() || !is_word(line) || line.len() >= 2 * SHORTEST_RARE);
    let spelt = spelt.map(|text| (reach(&text), text)).map(|(reach, text)| (text, reach));
    // A file's text ends in a line end, which is often trimmed before it is encoded.
    let encoded = BTreeSet::from([text, text.trim()]).into_iter().flat_map(spellings::base64);
    spelt.chain(encoded.map(|text| (text, Reach::Anywhere))).collect()
}
