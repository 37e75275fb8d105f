//! The details of one case, as toned lines that every format shows in its own way.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use tfcorner_model::diagnostic::{Diagnostic, Severity};
use tfcorner_model::results::{CaseResult, FailureReport, StepResult, Verdict};
use tfcorner_model::source::Location;

use super::text::{clipped, escape_controls, seconds};

/// Longer text is cut in every report but the JSON one.
const MAX_LINES: usize = 60;
const MAX_WIDTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Strong,
    Quiet,
    Good,
    Notable,
    Bad,
}

/// One line, with no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) tone: Tone,
    pub(super) text: String,
}

/// How reports show a verdict.
pub(super) trait VerdictText {
    /// As a sentence says it.
    fn word(self) -> &'static str;
    fn tone(self) -> Tone;
    /// As a cell says it.
    fn mark(self) -> &'static str;
}

impl VerdictText for Verdict {
    fn mark(self) -> &'static str {
        match self {
            Verdict::Pass => "ok",
            Verdict::KnownBug => "bug",
            Verdict::Skip => "-",
            Verdict::Fail => "FAIL",
            Verdict::Error => "ERROR",
        }
    }

    fn word(self) -> &'static str {
        match self {
            Verdict::Pass => "pass",
            Verdict::KnownBug => "known bug",
            Verdict::Skip => "skip",
            Verdict::Fail => "FAIL",
            Verdict::Error => "ERROR",
        }
    }

    fn tone(self) -> Tone {
        match self {
            Verdict::Pass => Tone::Good,
            Verdict::KnownBug => Tone::Notable,
            Verdict::Skip => Tone::Quiet,
            Verdict::Fail | Verdict::Error => Tone::Bad,
        }
    }
}

/// How reports speak of a case.
pub(super) trait CaseText {
    /// The engine, and the protocol unless it is the usual one.
    fn setting(&self) -> String;
    fn failures(&self) -> impl Iterator<Item = &FailureReport>;
    /// One line on why the case did not pass.
    fn headline(&self) -> String;
    /// A line that names the steps which a known bug kept from running, if there are any.
    fn not_run(&self) -> Option<String>;
}

impl CaseText for CaseResult {
    fn not_run(&self) -> Option<String> {
        let steps = &self.details.not_run;
        (!steps.is_empty()).then(|| escape_controls(&format!("steps not run: {}", steps.join(", "))).into_owned())
    }

    fn setting(&self) -> String {
        match self.protocol {
            6 => self.engine.to_string(),
            other => format!("{}, protocol {other}", self.engine),
        }
    }

    fn failures(&self) -> impl Iterator<Item = &FailureReport> {
        self.details.steps.iter().flat_map(|step| &step.failures)
    }

    fn headline(&self) -> String {
        let message = self.failures().next().map(|failure| &failure.message).or(self.details.reason.as_ref());
        let first = message.and_then(|message| message.lines().next()).unwrap_or(self.verdict.word());
        escape_controls(&clipped(first, 300)).into_owned()
    }
}

/// Which steps show their diagnostics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    WhatWentWrong,
    Everything,
}

/// What happened in a case, as plain text.
pub fn describe(case: &CaseResult) -> String {
    plain(&of_case(case, Depth::WhatWentWrong))
}

pub(super) fn plain(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

pub(super) fn of_case(case: &CaseResult, depth: Depth) -> Vec<Line> {
    let mut lines = Lines(account(case, depth));
    if !case.details.rerun.is_empty() && (case.verdict.is_bad() || depth == Depth::Everything) {
        lines.block(Tone::Strong, "rerun: ", &case.details.rerun);
    }
    lines.0
}

/// All of [`of_case`] but the command that reruns it.
pub(super) fn account(case: &CaseResult, depth: Depth) -> Vec<Line> {
    let (mut lines, details) = (Lines::default(), &case.details);
    if let Some(reason) = &details.reason {
        lines.block(case.verdict.tone(), "", reason);
    }
    for step in &details.steps {
        lines.step(step, depth);
    }
    if let Some(steps) = case.not_run() {
        lines.line(Tone::Notable, &steps);
    }
    if !details.stand_ins.is_empty() {
        lines.block(Tone::Notable, "stand-in: ", &details.stand_ins.join(", "));
    }
    if let Some(kept) = &details.kept {
        lines.block(Tone::Notable, "kept: ", kept);
    }
    if !details.origin.is_empty() {
        lines.block(Tone::Quiet, "engine: ", &format!("{} ({})", case.engine, details.origin));
    }
    lines.0
}

pub(super) fn of_failure(failure: &FailureReport) -> Vec<Line> {
    let mut lines = Lines::default();
    lines.failure(failure);
    lines.0
}

#[derive(Default)]
struct Lines(Vec<Line>);

impl Lines {
    fn line(&mut self, tone: Tone, text: &str) {
        self.0.push(Line { tone, text: escape_controls(&clipped(text, MAX_WIDTH)).into_owned() });
    }

    /// `text` after `label`, with its later lines lined up under its first.
    fn block(&mut self, tone: Tone, label: &str, text: &str) {
        self.toned_block(label, text, MAX_LINES, |_| tone);
    }

    fn toned_block(&mut self, label: &str, text: &str, limit: usize, tone: impl Fn(&str) -> Tone) {
        let margin = " ".repeat(label.len());
        let mut lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        for (index, line) in lines.by_ref().take(limit).enumerate() {
            self.line(tone(line), &format!("{}{line}", if index == 0 { label } else { &margin }));
        }
        match lines.count() {
            0 => {}
            more => self.line(Tone::Quiet, &format!("{margin}… ({more} more lines, which `--json` keeps)")),
        }
    }

    fn step(&mut self, step: &StepResult, depth: Depth) {
        let engine = step.engine.as_ref().map(|engine| format!(" on {engine}")).unwrap_or_default();
        let (verdict, time) = (step.verdict.word(), seconds(step.millis));
        self.line(step.verdict.tone(), &format!("{} \"{}\"{engine}: {verdict} ({time})", step.kind, step.name));
        for failure in &step.failures {
            self.failure(failure);
        }
        if step.verdict.is_bad() || depth == Depth::Everything {
            self.diagnostics(&step.diagnostics);
            if let Some(crash) = &step.crash {
                self.block(Tone::Plain, "  crash: ", crash);
            }
        }
        for call in &step.trace {
            self.toned_block("  ", call, usize::MAX, |_| Tone::Plain);
        }
    }

    fn failure(&mut self, failure: &FailureReport) {
        self.block(Tone::Strong, "  ", &failure.message);
        if let Some(at) = &failure.at {
            self.location(at);
        }
        let alike = shared_start(failure);
        for (tone, label, value) in
            [(Tone::Good, "    expected: ", &failure.expected), (Tone::Bad, "      actual: ", &failure.actual)]
        {
            match value {
                Some(value) if alike > 0 => {
                    self.block(tone, label, &format!("({alike} bytes alike) …{}", &value[alike..]))
                }
                Some(value) => self.block(tone, label, value),
                None => {}
            }
        }
        if let Some(diff) = &failure.diff {
            self.toned_block("    ", diff, 4 * MAX_LINES, |line| match line.as_bytes().first() {
                Some(b'-') => Tone::Good,
                Some(b'+') => Tone::Bad,
                _ => Tone::Quiet,
            });
        }
    }

    fn location(&mut self, at: &Location) {
        let text = at.text.replace('\t', " ");
        let shown = |count: usize| escape_controls(&text.chars().take(count).collect::<String>()).into_owned();
        let start = at.column.saturating_sub(1);
        let (line, marked) = (shown(usize::MAX), shown(start).len()..shown(start.saturating_add(at.width)).len());
        let file = escape_controls(&at.file);
        let snippet = Snippet::source(&line).line_start(at.line).annotation(AnnotationKind::Primary.span(marked));
        let drawn = Renderer::plain().term_width(MAX_WIDTH).render(&[Group::with_level(Level::ERROR).element(snippet)]);
        let gutter = " ".repeat(at.line.to_string().len());
        self.line(Tone::Quiet, &format!("    {gutter}--> {file}:{}:{}", at.line, at.column));
        // The first line that is drawn is only a margin.
        for (line, tone) in drawn.lines().skip(1).zip([Tone::Plain, Tone::Bad]) {
            self.line(tone, &format!("    {line}"));
        }
    }

    /// Errors come first, so that a flood of warnings cannot hide them.
    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        const SHOWN: usize = 20;
        let mut ordered: Vec<_> = diagnostics.iter().collect();
        ordered.sort_by_key(|diagnostic| diagnostic.severity);
        for diagnostic in ordered.into_iter().take(SHOWN) {
            let (tone, severity) = match diagnostic.severity {
                Severity::Error => (Tone::Bad, "Error"),
                Severity::Warning => (Tone::Notable, "Warning"),
            };
            self.block(tone, &format!("  {severity} in {}: ", diagnostic.phase.name()), &diagnostic.summary);
            let file = diagnostic.file.as_ref().map(|file| match diagnostic.line {
                Some(line) => format!("on {file} line {line}"),
                None => format!("in {file}"),
            });
            let place: Vec<_> =
                diagnostic.address.iter().map(|address| format!("with {address}")).chain(file).collect();
            if !place.is_empty() {
                self.block(Tone::Quiet, "    ", &place.join(", "));
            }
            if !diagnostic.detail.is_empty() {
                self.block(Tone::Plain, "    ", &diagnostic.detail);
            }
        }
        if diagnostics.len() > SHOWN {
            self.line(Tone::Quiet, &format!("  … ({} more diagnostics)", diagnostics.len() - SHOWN));
        }
    }
}

/// How many bytes to drop from the start of both values, so that cutting them does not hide where they part.
fn shared_start(failure: &FailureReport) -> usize {
    const CONTEXT: usize = 80;
    let (Some(expected), Some(actual)) = (&failure.expected, &failure.actual) else { return 0 };
    let alike = expected.bytes().zip(actual.bytes()).take_while(|(a, b)| a == b).count();
    let lines = expected.bytes().take(alike).filter(|byte| *byte == b'\n').count();
    if alike < MAX_WIDTH / 2 && lines < MAX_LINES / 2 {
        return 0;
    }
    expected.floor_char_boundary(alike.saturating_sub(CONTEXT))
}
