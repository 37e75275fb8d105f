//! Reads the checks of an `expect` or `known_bug` block, and refuses those that could never say anything.

use tfcorner_proto::value::{Path, Step, Value};
use tfcorner_provider::RPCS;

use super::keys::{self, Form, Key, Part, Subject};
use super::{Calls, Checks, Fact, Field, Filter};
use crate::config::{Files, tree};
use crate::observe::Action;
use crate::pattern::{Pattern, Reference};
use crate::results::{Phase, Severity};
use crate::scenario::StepKind;
use crate::suggest;
use crate::syntax::{Attribute, Block, Body};

const PHASE: (&str, Form) = ("phase", Form::Choice(&Phase::NAMES));

const DIAGNOSTIC: &[(&str, Form)] = &[
    ("summary", Form::Prose),
    ("detail", Form::Prose),
    ("address", Form::Value),
    ("file", Form::Value),
    ("line", Form::Count),
    PHASE,
];
const CALL: &[(&str, Form)] =
    &[("type", Form::Value), PHASE, ("request", Form::Attributes), ("response", Form::Attributes)];

impl Checks {
    /// `steps` are the names of the steps so far, this one last.
    pub fn read(body: &mut Body, kind: &StepKind, steps: &[&str], files: &Files) -> Self {
        let mut reader = Reader { kind, steps, files, checks: Self::default() };
        reader.facts(body, &keys::COMMAND, "", false);
        reader.facts(body, &keys::APPLY, "", false);
        reader.subjects(body, keys::SUBJECTS, false);
        if let Some(block) = body.block("replan") {
            let mut inner = block.body();
            if !kind.shows(Part::Replan) {
                block.report(block.at.problem(format!("a `{}` step does not plan again", kind.name())));
            } else if inner.is_empty() {
                block.report(
                    block.at.problem("this block checks nothing").help("add `changes { empty = false }`, or more"),
                );
            }
            reader.subjects(&mut inner, keys::OF_REPLAN, true);
        }
        for block in body.blocks(&["error", "warning"]) {
            block.unlabelled();
            let severity = if block.kind() == "error" { Severity::Error } else { Severity::Warning };
            let filter = reader.filter(&mut block.body(), DIAGNOSTIC);
            reader.checks.diagnostics.push((severity, filter));
        }
        reader.checks.crash =
            body.block("crash").map(|block| reader.filter(&mut block.body(), &[("message", Form::Prose), PHASE]));
        reader.checks.timeout = body.block("timeout").map(|block| reader.filter(&mut block.body(), &[PHASE]));
        reader.checks.calls = reader.calls(body, true);
        for block in body.blocks(&["in_order"]) {
            block.unlabelled();
            let calls = reader.calls(&mut block.body(), false);
            if calls.len() < 2 {
                block.report(block.at.problem("`in_order` needs at least two `call` blocks"));
            }
            reader.checks.sequences.push(calls);
        }
        reader.checks
    }
}

struct Reader<'a> {
    kind: &'a StepKind,
    steps: &'a [&'a str],
    files: &'a Files,
    checks: Checks,
}

impl Reader<'_> {
    fn subjects(&mut self, body: &mut Body, subjects: &[&'static Subject], replan: bool) {
        for subject in subjects {
            for block in body.blocks(&[subject.block]) {
                self.subject(&block, subject, replan);
            }
        }
    }

    fn subject(&mut self, block: &Block, subject: &'static Subject, replan: bool) {
        let is = |other: &Subject| subject.block == other.block;
        let label = subject.label.and_then(|what| block.label(what));
        if subject.label.is_none() {
            block.unlabelled();
        }
        if let Some((label, at)) = &label {
            if is(&keys::FILE) && tree::resolve("", label).is_none() {
                block.report(at.problem("a `file` check takes a path inside the working directory"));
            } else if is(&keys::ACTION)
                && !label
                    .rsplit('.')
                    .next()
                    .and_then(|name| name.split('[').next())
                    .is_some_and(|name| self.files.mention(name))
            {
                block.report(at.problem("the configuration has no such action"));
            }
        }
        let label = label.map_or("", |(label, _)| label);
        let mut body = block.body();
        let before = self.checks.facts.len();
        self.facts(&mut body, subject, label, replan);
        if is(&keys::TEXT) && body.get("snapshot") == Some(true) {
            self.admit(block, Part::Text, false);
            if self.checks.snapshot.replace(block.at.clone()).is_some() {
                block.report(block.at.problem("a step has only one snapshot"));
            }
        } else if self.checks.facts.len() == before && (body.is_empty() || is(&keys::TEXT)) {
            // An empty block says that its subject is there, if it is something that can be absent.
            let implied = |key: &'static Key| match key.name {
                "absent" => Some((key, Pattern::Exact(false.into()))),
                "count" => Some((key, Pattern::AtLeast(1.into()))),
                _ => None,
            };
            let Some((key, pattern)) = subject.keys.iter().find_map(implied) else {
                let keys = subject.keys.iter().map(|key| key.name);
                return block.report(block.at.problem("this block checks nothing").help(suggest::advice("", keys)));
            };
            self.admit(block, key.part, replan);
            let expected = Field { at: block.at.clone(), path: Path::default(), pattern, prose: false };
            self.checks.facts.push(Fact { subject, label: label.to_owned(), key, replan, expected });
        }
    }

    fn shows(&self, part: Part, replan: bool) -> bool {
        if replan { matches!(part, Part::Plan | Part::Outcome) } else { self.kind.shows(part) }
    }

    fn admit(&self, block: &Block, part: Part, replan: bool) {
        if !self.shows(part, replan) {
            block
                .report(block.at.problem(format!("a `{}` step has nothing for this block to check", self.kind.name())));
        }
    }

    fn facts(&mut self, body: &mut Body, subject: &'static Subject, label: &str, replan: bool) {
        for key in subject.keys {
            let Some(attribute) = body.attribute(key.name) else { continue };
            if !self.shows(key.part, replan) {
                let place = if replan { "`replan`".to_owned() } else { format!("a `{}` step", self.kind.name()) };
                let help = match key.part {
                    Part::Command => "only a `command` step has it",
                    Part::Lists => "only a `query` step has it",
                    Part::State | Part::StoredState | Part::Actions => "check it in an `apply` step",
                    _ => "check it in a `plan` or `apply` step",
                };
                attribute
                    .report(attribute.at.problem(format!("`{}` cannot be checked in {place}", key.name)).help(help));
            }
            for expected in self.fields(&attribute, key.form, Path::default()) {
                self.checks.facts.push(Fact { subject, label: label.to_owned(), key, replan, expected });
            }
        }
    }

    fn filter(&self, body: &mut Body, keys: &[(&'static str, Form)]) -> Filter {
        let mut fields = Vec::new();
        for (name, form) in keys {
            let path = Path(vec![Step::Attribute((*name).to_owned())]);
            fields
                .extend(body.attribute(name).iter().flat_map(|attribute| self.fields(attribute, *form, path.clone())));
        }
        Filter { at: body.at.clone(), fields }
    }

    fn calls(&self, body: &mut Body, counted: bool) -> Vec<Calls> {
        let read = |block: &Block| {
            let mut body = block.body();
            let filter = self.filter(&mut body, CALL);
            let count = counted.then(|| body.attribute("count")).flatten();
            let count = count.and_then(|count| self.fields(&count, Form::Count, Path::default()).pop());
            // A type that no call can have would make `count = 0` pass.
            for field in filter.fields.iter().filter(|field| field.path.to_string() == "type") {
                let Pattern::Exact(Value::String(name)) = &field.pattern else { continue };
                if name.starts_with("terraform_") {
                    block.report(field.at.problem("an engine's calls to its built-in provider cannot be seen"));
                } else if count.is_some() && !self.files.mention(name) {
                    block.report(field.at.problem("the configuration does not use this type or function"));
                }
            }
            let (name, at) = block.label("RPC")?;
            let rpc = RPCS.iter().find(|rpc| **rpc == name);
            if rpc.is_none() {
                block.report(
                    at.problem(format!("unknown RPC `{name}`")).help(suggest::advice(name, RPCS.iter().copied())),
                );
            }
            Some(Calls { rpc: rpc?, filter, count })
        };
        body.blocks(&["call"]).iter().filter_map(read).collect()
    }

    /// What an attribute expects of the value at `path`: a field, or one for each path that it lists.
    fn fields(&self, attribute: &Attribute, form: Form, path: Path) -> Vec<Field> {
        if let (Form::Attributes, Some(entries)) = (form, attribute.entries().filter(|entries| !entries.is_empty())) {
            let inner = |(key, inner): &(String, Attribute)| {
                let below = key.parse().ok().filter(|below: &Path| !below.0.is_empty());
                let below = below.map_or_else(|| vec![Step::Attribute(key.clone())], |below| below.0);
                self.fields(inner, Form::Value, Path([path.0.clone(), below].concat()))
            };
            return entries.iter().flat_map(inner).collect();
        }
        let pattern = match form {
            Form::Type => attribute.get().map(|ty| Pattern::Typed(ty, Box::new(Pattern::Anything))),
            _ => attribute.get::<Pattern>(),
        };
        let Some(pattern) = pattern else { return Vec::new() };
        pattern.walk(&mut |inner| self.vet(attribute, form, inner));
        vec![Field {
            at: attribute.at.clone(),
            path,
            pattern: spelt_out(form, pattern),
            prose: matches!(form, Form::Prose),
        }]
    }

    /// Refuses a literal that its key can never have, which under `not` would always pass.
    fn vet(&self, attribute: &Attribute, form: Form, pattern: &Pattern) {
        let actions = Vec::from_iter(Action::ALL.map(Action::name).into_iter().chain(["replace"]));
        match (form, pattern) {
            (_, Pattern::SameAs(Reference { step, elsewhere, at })) => {
                // Comparing a place with itself would always pass.
                let known = &self.steps[..self.steps.len() - usize::from(elsewhere.is_none())];
                if !known.contains(&step.as_str()) {
                    let help = suggest::advice(step, known.iter().copied());
                    attribute.report(at.problem(format!("there is no earlier step `{step}`")).help(help));
                }
            }
            (Form::Flag, Pattern::Exact(value)) if value.as_bool().is_none() => {
                attribute.refuse("this must be `true` or `false`")
            }
            (Form::Count, Pattern::Exact(value)) if value.as_number().is_none() && !value.is_null() => {
                attribute.refuse("this must be a number");
            }
            (Form::Choice(_) | Form::Action, Pattern::Exact(value)) if !value.is_null() => {
                let choices = if let Form::Choice(choices) = form { choices } else { &actions };
                let word = value.as_str().unwrap_or_default();
                if !choices.contains(&word) {
                    let by_ending = choices.iter().find(|choice| choice.ends_with(&format!("_{word}")));
                    let help = suggest::advice(by_ending.unwrap_or(&word), choices.iter().copied());
                    attribute.report(attribute.value_span().problem(format!("unknown value {value}")).help(help));
                }
            }
            _ => {}
        }
    }
}

/// Spells out what is short for something else in this form. That holds under `not` too, which would otherwise always pass.
fn spelt_out(form: Form, pattern: Pattern) -> Pattern {
    let each = |all: Vec<Pattern>| all.into_iter().map(|inner| spelt_out(form, inner)).collect();
    match (form, pattern) {
        (Form::Action, Pattern::Exact(word)) if word.as_str() == Some("replace") => {
            let orders = Action::ALL.into_iter().filter(|action| action.is_replace());
            Pattern::AnyOf(orders.map(|action| Pattern::Exact(action.name().into())).collect())
        }
        (Form::Attributes, Pattern::Mapping(listed)) => Pattern::IncludingEntries(listed),
        (_, Pattern::Not(inner)) => Pattern::Not(Box::new(spelt_out(form, *inner))),
        (_, Pattern::AllOf(all)) => Pattern::AllOf(each(all)),
        (_, Pattern::AnyOf(all)) => Pattern::AnyOf(each(all)),
        (_, other) => other,
    }
}
