//! Whether a value fits a pattern, and if not, where and how.
//!
//! There are three answers: it fits, it differs, or the question is open because something is missing, unknown or of a
//! kind that the matcher does not speak of. `not` turns only "differs" into "fits", so a typo cannot pass through it.

use std::collections::BTreeMap;

use tfcorner_model::check::Form;
use tfcorner_model::pattern::{Pattern, Reference, refinement_entry};
use tfcorner_model::suggest;
use tfcorner_proto::value::{Marked, Path, Step, Value, json};

use super::assign::assign;
use super::spellings::decoded;
use crate::noise::normalise::unwrapped;

/// How a value failed to fit.
#[derive(Debug, Default)]
pub struct Miss {
    /// Where it differs.
    pub path: Path,
    /// The value does not differ: it cannot be compared.
    pub open: bool,
    /// It is open because the value is known only from plain JSON.
    pub inexact: bool,
    /// A sensitive value is involved, so `expected` is masked too.
    pub sensitive: bool,
    /// The pattern at that place, as a scenario would spell it.
    pub expected: String,
    /// What is there instead.
    pub actual: String,
}

type Fit = Result<(), Miss>;

/// Fits patterns to parts of one value.
#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    /// The value, with its sensitive marks.
    pub root: &'a Marked,
    /// How strings are compared.
    pub form: Form,
    /// Types and refinements are as the engine had them, not guessed from plain JSON.
    pub exact: bool,
    /// The value that a `same_as` at this path refers to.
    pub recall: &'a dyn Fn(&Reference, &Path) -> Result<Marked, String>,
}

impl Matcher<'_> {
    /// Fits `pattern` to what lies at `path`.
    pub fn fit(self, pattern: &Pattern, path: &Path) -> Fit {
        let mut place = Position { matcher: self, path: Path::default(), explain: true, met_inexact: false };
        let mut value = &self.root.value;
        for step in &path.0 {
            value = value.member(step).ok_or_else(|| place.missing(pattern, value, step))?;
            place.path.0.push(step.clone());
        }
        place.fit(pattern, value).map_err(|miss| Miss { inexact: miss.open && place.met_inexact, ..miss })
    }
}

/// Whether a plain value fits a pattern that refers to no other step.
pub fn fits(pattern: &Pattern, value: impl Into<Value>) -> bool {
    let (root, recall) = (&value.into().into(), &|_: &Reference, _: &Path| Err(String::new()));
    Matcher { root, form: Form::Value, exact: true, recall }.fit(pattern, &Path::default()).is_ok()
}

/// `None` if printed text holds `part` only in escaped form. Someone who looks for a secret must not miss it there, and
/// someone who checks how it is printed must not be told that it is.
fn contains(text: &str, part: &str, form: Form) -> Option<bool> {
    let holds = |text: &str| text.contains(part) || (form == Form::Prose && squeezed(text).contains(&squeezed(part)));
    let holds_escaped = || decoded(text).iter().any(|text| text.contains(part));
    match form {
        _ if holds(text) => Some(true),
        Form::Stored => Some(holds_escaped()),
        Form::Prose | Form::Printed if holds_escaped() => None,
        _ => Some(false),
    }
}

struct Position<'a> {
    matcher: Matcher<'a>,
    path: Path,
    /// Off while searching, where most misses are thrown away.
    explain: bool,
    /// Whether plain JSON has left any question open.
    met_inexact: bool,
}

impl Position<'_> {
    fn fit(&mut self, pattern: &Pattern, value: &Value) -> Fit {
        let form = self.matcher.form;
        // `Some(fits)`, or `None` where the question is open.
        let answer = match pattern {
            Pattern::Anything => Some(true),
            Pattern::Sensitive(inner) if self.matcher.root.is_sensitive(&self.path) => return self.fit(inner, value),
            Pattern::Sensitive(_) => return Err(self.miss(pattern, false, |actual| format!("{actual}, not sensitive"))),
            Pattern::Typed(..) | Pattern::Unknown(_) if !self.matcher.exact && needs_exactness(pattern) => {
                self.met_inexact = true;
                return Err(self.miss(pattern, true, |actual| format!("{actual}, known only from plain JSON")));
            }
            Pattern::Typed(ty, inner) if value.ty() == *ty => return self.fit(inner, value),
            Pattern::Typed(..) => {
                return Err(self.miss(pattern, false, |actual| format!("{actual} of type {}", value.ty())));
            }
            Pattern::Not(inner) => self.answer(inner, value).map(|fits| !fits),
            Pattern::AllOf(all) => return all_fit(all.iter().map(|inner| self.fit(inner, value))),
            Pattern::AnyOf(all) => {
                let answers: Vec<_> = all.iter().map(|inner| self.answer(inner, value)).collect();
                if answers.contains(&Some(true)) {
                    Some(true)
                } else {
                    answers.iter().all(Option::is_some).then_some(false)
                }
            }
            Pattern::Unknown(expected) => match value {
                Value::Unknown(_, refinement) => {
                    let answers =
                        expected.iter().map(|(key, inner)| self.answer(inner, &refinement_entry(refinement, key)));
                    answers.collect::<Option<Vec<_>>>().map(|answers| !answers.contains(&false))
                }
                _ => Some(false),
            },
            _ if value.is_unknown() => None,
            Pattern::NotNull => Some(!value.is_null()),
            Pattern::Exact(Value::Null(_)) => Some(value.is_null()),
            Pattern::Exact(Value::String(text)) if form == Form::Prose => {
                Some(value.as_str().is_some_and(|actual| actual.split_whitespace().eq(text.split_whitespace())))
            }
            Pattern::Exact(Value::String(text)) if form == Form::Printed => {
                Some(value.as_str().is_some_and(|actual| actual.trim() == text.trim()))
            }
            Pattern::Exact(expected) => Some(expected == value),
            Pattern::Matching(regex) => value.as_str().map(|text| {
                regex.is_match(text)
                    || match form {
                        Form::Prose => regex.is_match(&unwrapped(text)),
                        Form::Printed => regex.is_match(text.trim()),
                        Form::Stored => decoded(text).iter().any(|text| regex.is_match(text)),
                        _ => false,
                    }
            }),
            Pattern::Containing(part) => value.as_str().and_then(|text| contains(text, part, form)),
            Pattern::AtLeast(bound) => value.as_number().map(|number| number >= bound),
            Pattern::AtMost(bound) => value.as_number().map(|number| number <= bound),
            Pattern::Sized(size) => {
                let length = value.elements().map(<[_]>::len).or(value.entries().map(BTreeMap::len));
                length.and_then(|length| self.answer(size, &Value::from(length as i64)))
            }
            Pattern::Sequence(patterns) => match value.elements() {
                Some(elements) if elements.len() != patterns.len() => Some(false),
                Some(elements) if matches!(value, Value::Set(..)) => self.each_finds_one(patterns, elements),
                // Plain JSON does not tell a set from a list.
                Some(elements)
                    if !self.matcher.exact
                        && !self.fit_in_order(patterns, elements)
                        && self.each_finds_one(patterns, elements) == Some(true) =>
                {
                    self.met_inexact = true;
                    None
                }
                Some(elements) => {
                    let pairs = patterns.iter().zip(elements).enumerate();
                    return all_fit(
                        pairs.map(|(i, (inner, element))| self.inside(Step::Index(i), |p| p.fit(inner, element))),
                    );
                }
                None => Some(false),
            },
            Pattern::IncludingElements(patterns) => value.elements().and_then(|all| self.each_finds_one(patterns, all)),
            Pattern::Mapping(patterns) => match value.entries() {
                Some(entries) => {
                    self.entries_fit(patterns, value)?;
                    Some(entries.len() == patterns.len())
                }
                None => Some(false),
            },
            Pattern::IncludingEntries(patterns) if has_keys(value, patterns) => {
                return self.entries_fit(patterns, value);
            }
            Pattern::IncludingEntries(_) => None,
            Pattern::Json(inner) => return self.json(pattern, inner, value),
            Pattern::SameAs(reference) => return self.same_as(pattern, reference, value),
        };
        match answer {
            Some(true) => Ok(()),
            _ => Err(self.miss(pattern, answer.is_none(), |actual| actual)),
        }
    }

    fn answer(&mut self, pattern: &Pattern, value: &Value) -> Option<bool> {
        let explain = std::mem::replace(&mut self.explain, false);
        let fit = self.fit(pattern, value);
        self.explain = explain;
        fit.map_or_else(|miss| (!miss.open).then_some(false), |()| Some(true))
    }

    fn inside<T>(&mut self, step: Step, look: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(step);
        let found = look(self);
        self.path.0.pop();
        found
    }

    fn entries_fit(&mut self, patterns: &BTreeMap<String, Pattern>, value: &Value) -> Fit {
        all_fit(patterns.iter().map(|(key, pattern)| {
            let step = match (value, key.parse()) {
                (Value::Map(..), _) => Step::Key(key.clone()),
                (Value::List(..) | Value::Tuple(_), Ok(index)) => Step::Index(index),
                _ => Step::Attribute(key.clone()),
            };
            match value.member(&step) {
                Some(inner) => self.inside(step, |place| place.fit(pattern, inner)),
                // A map's keys are data, so one that is not there is a difference. An object's are more likely a typo.
                None => {
                    // Plain JSON does not tell a map from an object.
                    self.met_inexact |= !self.matcher.exact;
                    Err(Miss { open: !matches!(value, Value::Map(..)), ..self.missing(pattern, value, &step) })
                }
            }
        }))
    }

    fn fit_in_order(&mut self, patterns: &[Pattern], elements: &[Value]) -> bool {
        let mut pairs = patterns.iter().zip(elements).enumerate();
        pairs.all(|(i, (pattern, element))| self.inside(Step::Index(i), |it| it.answer(pattern, element)) == Some(true))
    }

    /// Whether each pattern can be given an element of its own.
    fn each_finds_one(&mut self, patterns: &[Pattern], elements: &[Value]) -> Option<bool> {
        let is_literal = !matches!(self.matcher.form, Form::Prose | Form::Printed);
        let mut possible = |if_open: bool| {
            assign(patterns, elements, is_literal, &mut |pattern, index| {
                self.inside(Step::Index(index), |place| place.answer(pattern, &elements[index])).unwrap_or(if_open)
            })
        };
        if possible(false) { Some(true) } else { (!possible(true)).then_some(false) }
    }

    fn json(&mut self, pattern: &Pattern, inner: &Pattern, value: &Value) -> Fit {
        let tree = value.as_str().and_then(|text| json::parse(text.as_bytes()).ok());
        let Some(decoded) = tree.and_then(|tree| json::untyped(&tree).ok()) else {
            return Err(self.miss(pattern, true, |actual| format!("{actual}, which is not JSON")));
        };
        let mut root = Marked::from(decoded);
        if self.matcher.root.is_sensitive(&self.path) {
            root.sensitive.insert(Path::default());
        }
        // The text is the same however its object was read.
        let matcher = Matcher { root: &root, form: Form::Value, exact: true, ..self.matcher };
        let fit = Position { matcher, path: Path::default(), ..*self }.fit(inner, &root.value);
        fit.map_err(|miss| Miss { path: Path([self.path.0.clone(), miss.path.0].concat()), ..miss })
    }

    fn same_as(&mut self, pattern: &Pattern, reference: &Reference, value: &Value) -> Fit {
        let (open, other, sensitive) = match (self.matcher.recall)(reference, &self.path) {
            Ok(other) if !other.value.is_wholly_known() => (true, format!("which is {other}"), false),
            Ok(other) => match self.answer(&Pattern::from(&other.value), value) {
                Some(true) => return Ok(()),
                answer => (answer.is_none(), format!("which is {other}"), !other.sensitive.is_empty()),
            },
            Err(why) => (true, format!("but {why}"), false),
        };
        let miss = self.miss(pattern, open, |actual| if sensitive { "another value".to_owned() } else { actual });
        Err(if miss.sensitive { miss } else { Miss { expected: format!("{pattern}, {other}"), ..miss } })
    }

    fn miss(&self, pattern: &Pattern, open: bool, describe: impl FnOnce(String) -> String) -> Miss {
        if !self.explain {
            return Miss { open, ..Miss::default() };
        }
        let actual = self.matcher.root.at(&self.path);
        let sensitive = actual.as_ref().is_some_and(|actual| !actual.sensitive.is_empty());
        let expected = if sensitive {
            "another value, masked because this one is sensitive".to_owned()
        } else {
            pattern.to_string()
        };
        let actual = match actual {
            Some(Marked { value: Value::String(text), .. })
                if matches!(self.matcher.form, Form::Prose | Form::Printed) && !sensitive =>
            {
                text.to_string()
            }
            actual => actual.map_or_else(String::new, |actual| actual.to_string()),
        };
        Miss { path: self.path.clone(), open, inexact: false, sensitive, expected, actual: describe(actual) }
    }

    /// The miss for a `step` that `parent`, which is at this place, does not have.
    fn missing(&self, pattern: &Pattern, parent: &Value, step: &Step) -> Miss {
        let sensitive = self.matcher.root.is_sensitive(&self.path);
        let miss = self.miss(pattern, true, |actual| match (step, parent.entries()) {
            (Step::Attribute(name) | Step::Key(name), Some(entries)) if !sensitive => {
                format!("there is no `{name}`; {}", suggest::advice(name, entries.keys().map(String::as_str)))
            }
            _ => format!("there is no such part of {actual}"),
        });
        let expected = if miss.sensitive && !sensitive { pattern.to_string() } else { miss.expected };
        Miss { path: miss.path.child(step.clone()), sensitive, expected, ..miss }
    }
}

/// The first miss, open if any is.
fn all_fit(fits: impl Iterator<Item = Fit>) -> Fit {
    fits.filter_map(Result::err)
        .reduce(|first, next| Miss { open: first.open || next.open, ..first })
        .map_or(Ok(()), Err)
}

fn needs_exactness(pattern: &Pattern) -> bool {
    !matches!(pattern, Pattern::Unknown(refinements) if refinements.is_empty())
}

/// Whether `including({ ... })` can speak of this value: it has keys, or is a list and the keys are indexes.
fn has_keys(value: &Value, patterns: &BTreeMap<String, Pattern>) -> bool {
    let ordered = matches!(value, Value::List(..) | Value::Tuple(_));
    value.entries().is_some() || (ordered && !patterns.is_empty())
}

/// Like [`unwrapped`], but white space at either end stays, as one space.
fn squeezed(text: &str) -> String {
    let edge = |blank: bool| if blank { " " } else { "" };
    let (start, end) = (text.starts_with(char::is_whitespace), text.ends_with(char::is_whitespace));
    [edge(start), &unwrapped(text), edge(end)].concat()
}
