//! No false pass: each expectation of each bundled scenario is broken in turn, and must then fail.
//!
//! A scenario is run once on each engine that reaches a block which no engine before it has. The broken copies are
//! made from its text, so a key that the reader drops is caught too, and are judged against the same observations.

use std::collections::BTreeSet;
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Arc;

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};
use libtest_mimic::{Arguments, Trial};
use tfcorner::check::{Judge, snapshot};
use tfcorner::drive::{Session, Settings};
use tfcorner::engine::{Engine, Engines, SourceArgs};
use tfcorner::exit::Exit;
use tfcorner::observe::Observation;
use tfcorner::pool;
use tfcorner::run::{Case, DEFAULT_TIMEOUT, StepEngines};
use tfcorner::scenario::{Draft, Place, Scenario, Suite};
use tfcorner::syntax::Source;
use tfcorner_provider::Protocol;

#[allow(dead_code)]
#[path = "cli/rig.rs"]
mod rig;

/// A stretch of the scenario's text, and what to put in its place.
type Edit = (Range<usize>, String);

const BROKEN: &str = "\"~broken~\"";

/// The edits of one `expect` or `known_bug` block.
struct Saboteur<'a> {
    text: &'a str,
    edits: Vec<Edit>,
}

impl Saboteur<'_> {
    /// In a block that `chooses` among calls or diagnostics, the opposite of a key may fairly choose another.
    fn body(&mut self, body: &Body, chooses: bool) {
        let counts_none = body.get_attribute("count").is_some_and(|count| self.source(&count.value) == "0");
        for attribute in body.attributes() {
            match (attribute.key.as_str(), &attribute.value) {
                ("rows" | "snapshot", _) => {}
                ("count", count) => self.expectation(count, false),
                _ if chooses && counts_none => {}
                ("type", ty) if !chooses => self.replace(ty, format!("tuple([{}])", self.source(ty))),
                ("prior" | "planned" | "applied" | "identity" | "request" | "response", Expression::Object(listed))
                    if !listed.is_empty() =>
                {
                    listed.iter().for_each(|(_, value)| self.expectation(value.expr(), chooses));
                }
                (_, expected) => self.expectation(expected, chooses),
            }
        }
        for block in body.blocks() {
            let kind = block.ident.as_str();
            if !["replan", "in_order"].contains(&kind)
                && block.body.is_empty()
                && !block.labels.is_empty()
                && kind != "call"
            {
                self.edits.push((block.labels[0].span().unwrap(), BROKEN.to_owned()));
            } else if ["error", "crash", "timeout"].contains(&kind)
                && body.get_blocks(kind).count() == 1
                && !body.has_attribute("exit_code")
            {
                self.edits.push((block.span().unwrap(), String::new()));
            }
            self.body(&block.body, ["error", "warning", "call"].contains(&kind));
        }
    }

    fn expectation(&mut self, expected: &Expression, chooses: bool) {
        let source = format!("({}\n)", self.source(expected));
        self.replace(
            expected,
            if chooses { format!("all_of({source}, not({source}))") } else { format!("not({source})") },
        );
        self.leaves(expected, chooses);
    }

    /// Changes each literal that must be matched into one that nothing has.
    fn leaves(&mut self, expected: &Expression, chooses: bool) {
        match expected {
            Expression::Null(_) | Expression::String(_) => self.replace(expected, BROKEN.to_owned()),
            Expression::Number(_) => self.replace(expected, "987654321".to_owned()),
            Expression::Bool(flag) if !chooses => self.replace(expected, (!**flag).to_string()),
            Expression::Array(elements) => elements.iter().for_each(|element| self.leaves(element, chooses)),
            Expression::Object(entries) => entries.iter().for_each(|(_, value)| self.leaves(value.expr(), chooses)),
            Expression::FuncCall(call) => match (call.name.name.as_str(), call.args.iter().last()) {
                ("all_of", _) => call.args.iter().for_each(|part| self.leaves(part, chooses)),
                ("including", Some(part)) => self.leaves(part, chooses || part.is_array()),
                (
                    "containing" | "matching" | "unknown" | "sensitive" | "sized" | "typed" | "json" | "at_least",
                    Some(inner),
                ) => {
                    self.leaves(inner, chooses);
                }
                _ => self.replace(expected, BROKEN.to_owned()),
            },
            _ => {}
        }
    }

    fn source(&self, expression: &Expression) -> &str {
        &self.text[expression.span().unwrap()]
    }

    fn replace(&mut self, expression: &Expression, with: String) {
        self.edits.push((expression.span().unwrap(), with));
    }
}

#[derive(Default)]
struct Tally {
    failed: usize,
    /// A broken word that is not among a key's choices is refused before anything runs.
    refused: usize,
    survivors: Vec<String>,
    unreached: usize,
}

struct Sweep<'a> {
    draft: Draft,
    blocks: Vec<&'a Block>,
    step_engines: StepEngines,
    /// Where the blocks that have been broken start, with the row.
    done: BTreeSet<(usize, usize)>,
    tally: Tally,
}

impl Sweep<'_> {
    fn case(&mut self, row: usize, scenario: &Scenario, engine: &Engine) {
        let release = |step| self.step_engines.of(step, engine).release.clone();
        let branches: Vec<_> = scenario.steps.iter().map(|step| step.branch(&release(step))).collect();
        let reached = branches
            .iter()
            .position(|branch| branch.is_some_and(|branch| branch.known_bug))
            .map_or(branches.len(), |at| at + 1);
        let is_new =
            |index: &usize| branches[*index].is_some_and(|branch| !self.done.contains(&(branch.at.range.start, row)));
        let Some(last) = (0..reached).rfind(is_new) else { return };
        if (Case { scenario, engine, protocol: Protocol::V6 }).obstacle(&self.step_engines).is_some() {
            return;
        }
        let settings = Settings { protocol: Protocol::V6, timeout: DEFAULT_TIMEOUT, record: true, keep: false };
        let mut session = Session::open(scenario, settings).unwrap();
        let mut earlier = Vec::new();
        for (index, (step, branch)) in scenario.steps.iter().zip(branches).enumerate().take(last + 1) {
            let engine = self.step_engines.of(step, engine).clone();
            let needs = branch.map(|branch| branch.checks.clone()).unwrap_or_default().needs(&step.kind);
            let seen = session.step(step, &engine, &needs).unwrap();
            let sound = passes(scenario, index, &engine, &seen, &earlier);
            // An intermittent bug need not show in this one try.
            assert!(
                sound || step.attempts > 1,
                "{} fails unbroken at `{}` on {}",
                scenario.name,
                step.name,
                engine.release
            );
            if let Some(branch) = branch.filter(|branch| sound && self.done.insert((branch.at.range.start, row))) {
                self.block(branch.at.range.start, row, |broken| passes(broken, index, &engine, &seen, &earlier));
                if let Some(at) = branch.checks.snapshot() {
                    assert!(snapshot::compare(&snapshot::path(scenario, step), &engine.release, BROKEN, at).is_some());
                }
            }
            earlier.push((step.name.clone(), seen));
        }
        session.close();
    }

    fn block(&mut self, start: usize, row: usize, passes: impl Fn(&Scenario) -> bool) {
        let source = self.draft.source.clone().unwrap();
        let block = self.blocks.iter().find(|block| block.span().unwrap().start == start).unwrap();
        let mut saboteur = Saboteur { text: &source.text, edits: Vec::new() };
        saboteur.body(&block.body, false);
        for (range, replacement) in saboteur.edits {
            let mut text = source.text.clone();
            text.replace_range(range.clone(), &replacement);
            match (Draft { source: Some(Source::new(&source.name, text)), ..self.draft.clone() }).scenarios(&[]) {
                Ok(broken) if passes(&broken[row]) => {
                    let line = source.span(range).location().line;
                    self.tally
                        .survivors
                        .push(format!("{} line {line} still passes with `{replacement}`", broken[row].name));
                }
                Ok(_) => self.tally.failed += 1,
                Err(_) if !replacement.contains('(') => self.tally.refused += 1,
                Err(problems) => panic!("the saboteur wrote nonsense: {problems}"),
            }
        }
    }
}

fn passes(
    scenario: &Scenario,
    index: usize,
    engine: &Engine,
    seen: &Observation,
    earlier: &[(String, Observation)],
) -> bool {
    let step = &scenario.steps[index];
    let checks = &step.branch(&engine.release).map(|branch| branch.checks.clone()).unwrap_or_default();
    Judge { step, checks, at: &step.at, seen, earlier, strict_warnings: scenario.strict_warnings }.failures().is_empty()
}

fn sweep(place: &Arc<Place>, engines: &[Engine]) -> Tally {
    let draft = Draft::read(place).unwrap();
    let scenarios = draft.clone().scenarios(&[]).unwrap();
    let tree = hcl_edit::parser::parse_body(draft.source.as_ref().map_or("", |source| &source.text)).unwrap();
    let step_engines =
        StepEngines::resolve(&Engines::new(&SourceArgs::from_env().unwrap()).unwrap(), &scenarios).unwrap();
    let blocks = tree.blocks().flat_map(|step| step.body.blocks()).collect();
    let mut sweep = Sweep { draft, blocks, step_engines, done: BTreeSet::new(), tally: Tally::default() };
    for (row, scenario) in scenarios.iter().enumerate() {
        engines.iter().for_each(|engine| sweep.case(row, scenario, engine));
    }
    let written: usize = scenarios.iter().flat_map(|scenario| &scenario.steps).map(|step| step.branches.len()).sum();
    Tally { unreached: written - sweep.done.len(), ..sweep.tally }
}

fn every_broken_expectation_fails() {
    let engines: Vec<_> = rig::matrix().iter().map(|release| rig::engine(release)).collect();
    let suite = Suite::find(&[rig::bundled()]).unwrap();
    let tallies: Vec<_> =
        pool::map(&suite.places, pool::default_jobs(), |place| sweep(place, &engines)).into_iter().flatten().collect();
    let sum = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>();
    let (failed, refused, unreached) =
        (sum(|tally| tally.failed), sum(|tally| tally.refused), sum(|tally| tally.unreached));
    println!("{failed} broken copies failed and {refused} were refused; these engines do not reach {unreached} blocks");
    assert_eq!(Vec::from_iter(tallies.iter().flat_map(|tally| &tally.survivors)), [] as [&String; 0]);
    assert!(failed > suite.places.len());
}

/// The scenarios run inside this program, and some have an engine launch it as a provider, so it has its own `main`.
fn main() -> ExitCode {
    tfcorner::cli::supervised(|| {
        let test = Trial::test("every_broken_expectation_fails", || {
            every_broken_expectation_fails();
            Ok(())
        });
        let failed = libtest_mimic::run(&Arguments::from_args(), vec![test]).has_failed();
        Ok(if failed { Exit::Failed } else { Exit::Success })
    })
}
