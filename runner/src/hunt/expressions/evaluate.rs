//! Evaluates thousands of expressions in two launches.
//!
//! The first screens them: each is the one argument of a `try`, so an error or even a crash comes back as a diagnostic
//! on its line, and stops no other. The second reads the values of the rest from the plan's outputs.

use std::collections::{HashMap, HashSet};

use tfcorner_model::diagnostic::Diagnostic;
use tfcorner_model::observation::Plan;
use tfcorner_proto::value::{Type, Value};

use super::call::{BUILT_IN_PROVIDER, Call};
use super::grammars;
use super::operations::BUILT_IN_ENGINES;
use crate::exit::Fatal;
use crate::hunt::lab::Lab;
use crate::hunt::twins::{self, Form, Layout, Outcome, Page, Sheets, has_mark};
use crate::hunt::values::{Spelling, Term, Twin};

/// An engine parses a file again for each diagnostic in it, and spends a while on each file and each output.
const IN_A_FILE_IF_MANY_FAIL: usize = 12;
const IN_A_FILE: usize = 40;
const READ_IN_AN_OUTPUT: usize = 200;
/// Before these, `try` does not evaluate what refers to an unknown.
const SHARING_ENGINES: &str = "terraform >= 1.7 || tofu >= 1.7";

pub struct Evaluator<'a> {
    lab: &'a Lab<'a>,
    /// Arguments that are known to evaluate. Each is written once, and referred to, which halves the engine's work.
    shared: HashSet<&'a Term>,
}

/// Expressions, and the arguments that they refer to as `s[N]` in a loop over `local.shared`, which has one element.
struct Written {
    expressions: Vec<String>,
    preamble: Page,
}

impl<'a> Evaluator<'a> {
    pub fn new(lab: &'a Lab<'a>, sound: impl IntoIterator<Item = &'a Term>) -> Self {
        Self { lab, shared: if lab.fits(SHARING_ENGINES) { sound.into_iter().collect() } else { HashSet::new() } }
    }

    /// The failures alone; a null stands for each value.
    pub fn screen(&self, slots: &[(&Call, Form)]) -> Result<Vec<Outcome>, Fatal> {
        twins::run(self.lab, slots.len(), &Screening { evaluator: self, slots, in_a_file: IN_A_FILE_IF_MANY_FAIL })
    }

    pub fn evaluate(&self, slots: &[(&Call, Form)]) -> Result<Vec<Outcome>, Fatal> {
        let screening = Screening { evaluator: self, slots, in_a_file: IN_A_FILE };
        let mut outcomes = twins::run(self.lab, slots.len(), &screening)?;
        let passed = slots.iter().zip(&mut outcomes).filter(|(_, outcome)| matches!(outcome, Outcome::Value(_)));
        let (slots, places): (Vec<_>, Vec<_>) = passed.map(|(slot, place)| (*slot, place)).unzip();
        let values = twins::run(self.lab, slots.len(), &Reading { evaluator: self, slots: &slots })?;
        for (place, outcome) in places.into_iter().zip(values) {
            *place = outcome;
        }
        Ok(outcomes)
    }

    fn write(&self, all: &[(&Call, Form)], slots: &[usize]) -> Written {
        let (mut numbers, mut texts) = (HashMap::new(), Vec::new());
        let mut argument = |term: &Term, twin: Twin| {
            let Some(term) = self.shared.get(term) else { return term.spelt(twin, Spelling::INLINE) };
            let number = *numbers.entry((std::ptr::from_ref(*term), term.plainest(twin))).or_insert_with(|| {
                texts.push(term.spelt(twin, Spelling::INLINE));
                texts.len() - 1
            });
            format!("s[{number}]")
        };
        let expression = |slot: &usize| {
            let (call, form) = all[*slot];
            let mut spelt = |twin| call.spelt(|term| argument(term, twin));
            match form {
                Form::MarkTiming => {
                    format!("[{}, {}]", has_mark(&spelt(Twin::Both)), has_mark(&spelt(Twin::Sensitive)))
                }
                Form::Twin(Twin::Ephemeral) => format!("ephemeralasnull({})", spelt(Twin::Ephemeral)),
                _ => spelt(form.twin()),
            }
        };
        let expressions = slots.iter().map(expression).collect();
        let mut preamble = Page::default();
        // Validation does not know a variable, so it skips all that is in a loop over one.
        preamble.write("variable \"once\" { default = [0] }\nlocals {\nshared = [for _ in var.once : [");
        preamble.write(&texts.join(",\n")).write("]]\n}");
        if self.lab.fits(Twin::EPHEMERAL_ENGINES) {
            preamble.write(Twin::EPHEMERAL_VARIABLE);
        }
        if self.lab.fits(BUILT_IN_ENGINES) {
            preamble.write(BUILT_IN_PROVIDER);
        }
        Written { expressions, preamble }
    }
}

fn sheets(preamble: Page) -> Sheets {
    let mut sheets = Sheets::beside(grammars::files("\"data\""));
    sheets.add("main.tf", preamble);
    sheets
}

struct Screening<'a> {
    evaluator: &'a Evaluator<'a>,
    slots: &'a [(&'a Call, Form)],
    in_a_file: usize,
}

impl Layout for Screening<'_> {
    fn lay_out(&self, slots: &[usize]) -> Sheets {
        let Written { expressions, preamble } = self.evaluator.write(self.slots, slots);
        let (mut sheets, lines) = (sheets(preamble), Vec::from_iter(slots.iter().zip(expressions)));
        for (number, lines) in lines.chunks(self.in_a_file).enumerate() {
            let mut page = Page::default();
            page.write(&format!("locals {{\ns{number} = [for s in local.shared : ["));
            for (slot, expression) in lines {
                page.write_for(**slot, &format!("try({expression}),"));
            }
            page.write("]]\n}");
            sheets.add(&format!("s{number}.tf"), page);
        }
        sheets
    }

    fn values(&self, slots: &[usize], _: &Plan) -> Option<Vec<Value>> {
        Some(vec![Value::Null(Type::Dynamic); slots.len()])
    }

    fn tolerates(&self, error: &Diagnostic) -> bool {
        error.detail.starts_with("Call to function \"try\" failed")
    }
}

struct Reading<'a> {
    evaluator: &'a Evaluator<'a>,
    slots: &'a [(&'a Call, Form)],
}

impl Layout for Reading<'_> {
    fn lay_out(&self, slots: &[usize]) -> Sheets {
        let Written { expressions, preamble } = self.evaluator.write(self.slots, slots);
        let (mut sheets, lines) = (sheets(preamble), Vec::from_iter(slots.iter().zip(expressions)));
        for (number, lines) in lines.chunks(READ_IN_AN_OUTPUT).enumerate() {
            let mut page = Page::default();
            page.write(&format!("output \"r{number}\" {{\nsensitive = true\nvalue = [for s in local.shared : ["));
            for (slot, expression) in lines {
                page.write_for(**slot, &format!("{expression},"));
            }
            page.write("]]\n}");
            sheets.add(&format!("r{number}.tf"), page);
        }
        sheets
    }

    fn values(&self, slots: &[usize], plan: &Plan) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        for number in 0..slots.len().div_ceil(READ_IN_AN_OUTPUT) {
            let output = &plan.outputs.get(&format!("r{number}")).filter(|it| !it.approximate)?.after.value;
            values.extend_from_slice(output.elements()?.first()?.elements()?);
        }
        (values.len() == slots.len()).then_some(values)
    }
}
