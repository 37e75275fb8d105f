//! Reads the checks of an `expect` or `known_bug` block, and refuses those that the step has nothing for.

use std::sync::Arc;

use tfcorner_model::address::Address;
use tfcorner_model::check::{CallCheck, Checks, Field, Filter, Form, Key, Part, SnapshotCheck, Subject, ValueCheck};
use tfcorner_model::diagnostic::{Phase, Severity};
use tfcorner_model::observation::{Action, Limit};
use tfcorner_model::pattern::{Pattern, Reference};
use tfcorner_model::scenario::{Place, StepKind};
use tfcorner_model::source::Span;
use tfcorner_model::{snapshot, suggest, tree};
use tfcorner_proto::value::{Path, Step};
use tfcorner_provider::{Protocol, RPCS, Rpc};

use crate::document::{Attribute, Block, Body};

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

/// Reads the blocks of one step.
pub(super) struct CheckReader<'a> {
    pub kind: &'a StepKind,
    /// The names of the steps so far, this one last.
    pub steps: &'a [&'a str],
    pub row: Option<&'a str>,
    pub place: &'a Place,
}

impl CheckReader<'_> {
    pub fn read(&self, body: &mut Body) -> Checks {
        let mut checks = Checks::default();
        for subject in [Subject::Command, Subject::Apply] {
            checks.values.extend(self.keys(body, subject, "", false));
        }
        self.subjects(body, &Subject::BLOCKS, false, &mut checks);
        if let Some(block) = body.block("replan") {
            let mut inner = block.body();
            if !self.kind.shows(Part::Replan) {
                block.report(block.at.problem(format!("a `{}` step does not plan again", self.kind.name())));
            } else if inner.is_empty() {
                block.report(
                    block.at.problem("this block checks nothing").help("add `changes { empty = false }`, or more"),
                );
            }
            self.subjects(&mut inner, &Subject::BLOCKS[..4], true, &mut checks);
        }
        if let StepKind::Script(_) = self.kind {
            for block in body.blocks(&["error", "warning", "crash", "call", "in_order"]) {
                let problem = block.at.problem("a `script` step launches no engine, so it has nothing for this block");
                block.report(problem.help("check its `exit_code`, `stdout` or `stderr`"));
            }
        }
        for block in body.blocks(&["error", "warning"]) {
            block.unlabelled();
            let (mut inner, kind) = (block.body(), block.kind());
            if inner.is_empty() {
                let problem = block.at.problem(format!("any {kind} at all would satisfy this, even one about a typo"));
                block.report(problem.help("give its `summary`; if any will do, write `summary = anything()`"));
            }
            let severity = if kind == "error" { Severity::Error } else { Severity::Warning };
            checks.diagnostics.push((severity, self.filter(&mut inner, DIAGNOSTIC)));
        }
        let mut ending = |kind, keys: &[_]| body.block(kind).map(|block| self.filter(&mut block.body(), keys));
        checks.crash = ending("crash", &[("message", Form::Prose), PHASE]);
        checks.timeout = ending("timeout", &[PHASE]);
        checks.limit = ending("limit", &[("on", Form::Choice(&Limit::NAMES)), PHASE]);
        checks.calls = self.calls(body, true);
        for block in body.blocks(&["in_order"]) {
            block.unlabelled();
            let calls = self.calls(&mut block.body(), false);
            if calls.len() < 2 {
                block.report(block.at.problem("`in_order` needs at least two `call` blocks"));
            }
            checks.sequences.push(calls);
        }
        checks
    }

    fn subjects(&self, body: &mut Body, subjects: &[Subject], replan: bool, checks: &mut Checks) {
        for subject in subjects {
            for block in body.blocks(&[subject.name()]) {
                self.subject(&block, *subject, replan, checks);
            }
        }
    }

    fn subject(&self, block: &Block, subject: Subject, replan: bool, checks: &mut Checks) {
        let (label, mut body) = (label(block, subject), block.body());
        let found = self.keys(&mut body, subject, &label, replan);
        if subject == Subject::Text && body.get("snapshot") == Some(true) {
            self.admit(block, Part::Text, false);
            if checks.snapshot.replace(self.snapshot(&block.at)).is_some() {
                block.report(block.at.problem("a step has only one snapshot"));
            }
        } else if found.is_empty() && (body.is_empty() || subject == Subject::Text) {
            // An empty block says that its subject is there, if it is something that can be absent.
            let implied = |key: Key| match key {
                Key::ResourceAbsent | Key::OutputAbsent | Key::ComponentAbsent | Key::FileAbsent => {
                    Some((key, Pattern::Exact(false.into())))
                }
                Key::ActionCount => Some((key, Pattern::AtLeast(1.into()))),
                _ => None,
            };
            let Some((key, pattern)) = subject.keys().find_map(implied) else {
                let help = suggest::advice("", subject.keys().map(Key::name));
                return block.report(block.at.problem("this block checks nothing").help(help));
            };
            self.admit(block, key.part(), replan);
            let expected = Field { at: block.at.clone(), path: Path::default(), pattern, form: key.form() };
            checks.values.push(ValueCheck { key, label, at: block.at.clone(), replan, expected });
        }
        checks.values.extend(found);
    }

    fn snapshot(&self, at: &Span) -> SnapshotCheck {
        let path = snapshot::path(self.steps.last().unwrap_or(&""), self.row);
        let stored =
            crate::snapshots::read(&self.place.dir.join(&path)).map(Arc::new).map_err(|error| error.to_string());
        SnapshotCheck { at: at.clone(), path, stored }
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

    fn keys(&self, body: &mut Body, subject: Subject, label: &str, replan: bool) -> Vec<ValueCheck> {
        let mut found = Vec::new();
        for key in subject.keys() {
            let Some(attribute) = body.attribute(key.name()) else { continue };
            if !self.shows(key.part(), replan) {
                let place = if replan { "`replan`".to_owned() } else { format!("a `{}` step", self.kind.name()) };
                let help = match key.part() {
                    Part::Command => "only a `command` or `script` step has it",
                    Part::Lists => "only a `query` step has it",
                    Part::State | Part::StoredState | Part::Actions => "check it in an `apply` step",
                    _ => "check it in a `plan` or `apply` step",
                };
                attribute
                    .report(attribute.at.problem(format!("`{}` cannot be checked in {place}", key.name())).help(help));
            }
            let is_data = key == Key::CheckMessages
                || matches!(self.kind, StepKind::Script(_))
                || matches!(self.kind, StepKind::Command(it) if it.prints_data());
            let form = if key.form() == Form::Printed && !is_data { Form::Prose } else { key.form() };
            for expected in self.fields(&attribute, form, Path::default()) {
                found.push(ValueCheck { key, label: label.to_owned(), at: body.at.clone(), replan, expected });
            }
        }
        found
    }

    fn filter(&self, body: &mut Body, keys: &[(&'static str, Form)]) -> Filter {
        let mut fields = Vec::new();
        for (name, form) in keys {
            if let Some(attribute) = body.attribute(name) {
                fields.extend(self.fields(&attribute, *form, Path(vec![Step::Attribute((*name).to_owned())])));
            }
        }
        Filter { at: body.at.clone(), fields }
    }

    fn calls(&self, body: &mut Body, counted: bool) -> Vec<CallCheck> {
        let read = |block: &Block| {
            let mut body = block.body();
            let filter = self.filter(&mut body, CALL);
            let count = if counted { body.attribute("count") } else { None };
            let count = count.and_then(|count| self.fields(&count, Form::Count, Path::default()).pop());
            let (name, at) = block.label("RPC")?;
            let rpc = Rpc::named(name, Protocol::V6);
            if rpc.is_none() {
                block.report(
                    at.problem(format!("unknown RPC `{name}`")).help(suggest::advice(name, RPCS.iter().copied())),
                );
            }
            Some(CallCheck { rpc: rpc?, filter, count })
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
        vec![Field { at: attribute.at.clone(), path, pattern: spelt_out(form, pattern), form }]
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

/// The block's label, with an address spelt as engines spell it.
fn label(block: &Block, subject: Subject) -> String {
    let Some(what) = subject.label() else {
        block.unlabelled();
        return String::new();
    };
    let Some((label, at)) = block.label(what) else { return String::new() };
    match subject {
        Subject::File if tree::resolve("", label).is_none() => {
            block.report(at.problem("a `file` check takes a path inside the working directory"));
        }
        Subject::Resource | Subject::Component | Subject::Action => match label.parse::<Address>() {
            Ok(address) => return address.to_string(),
            Err(why) => block.report(at.problem(why)),
        },
        _ => {}
    }
    label.to_owned()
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
