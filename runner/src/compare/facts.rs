//! Turns the observations of one run into an outcome.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;
use tfcorner_exec::Case;
use tfcorner_exec::observe::prose;
use tfcorner_judge::noise::normalise::unwrapped;
use tfcorner_judge::noise::{Noise, normalise};
use tfcorner_judge::secrets::Secrets;
use tfcorner_judge::step::Judge;
use tfcorner_model::diagnostic::{Diagnostic, Severity};
use tfcorner_model::failure::FailureKind;
use tfcorner_model::observation::{Action, Change, Observation, Plan, Printed, State};
use tfcorner_model::scenario::{Scenario, Step, StepKind};
use tfcorner_model::tree::{self, File};
use tfcorner_proto::value::{Marked, Path, Step as Way, Value};

use super::outcome::{Fact, Key, Outcome, Topic};
use super::panic::Panic;
use super::rendered::{leaks, unshown};
use super::value_paths::{is_secret, place, walk};

/// The diagnostics whose detail opens with the configuration's own message, which no release rewords.
const WITH_OWN_MESSAGE: [&str; 3] = ["condition failed", "assertion failed", "Invalid value for variable"];
/// The subcommands whose whole output is an answer, and not prose.
const ANSWERING: [&str; 4] = ["console", "output", "fmt", "state"];

/// What one run has made up.
pub fn noise_of<'a>(scenario: &Scenario, steps: impl Iterator<Item = &'a Observation>) -> Noise {
    Noise::of(scenario, &std::env::temp_dir().canonicalize().unwrap_or_default().to_string_lossy(), steps)
}

/// `steps` are the observations of the scenario's first steps, each under its name.
pub fn outcome(case @ Case { scenario, .. }: &Case, steps: &[(String, Observation)], secrets: &Secrets) -> Outcome {
    let noise = noise_of(scenario, steps.iter().map(|(_, seen)| seen));
    let mut reader = Reader { noise: &noise, outcome: Outcome::default(), step: 0 };
    for (index, (step, (_, seen))) in scenario.steps.iter().zip(steps).enumerate() {
        reader.step = index;
        reader.mishaps(seen);
        reader.locate(step);
        reader.values(step, seen);
        reader.rendering(step, seen, secrets);
        if let (Some(plain), false) = (step.plain_expectation(), seen.failed()) {
            let judge = Judge::new(scenario, step, &case.engine_of(step).release, seen, &steps[..index], secrets);
            reader.expectation(&Judge { branch: Some(plain), ..judge });
        }
    }
    reader.outcome
}

struct Reader<'a> {
    noise: &'a Noise,
    outcome: Outcome,
    step: usize,
}

impl Reader<'_> {
    fn fact(&mut self, topic: Topic, subject: &str) -> &mut Fact {
        self.outcome.facts.entry(Key { step: self.step, topic, subject: self.noise.text(subject) }).or_default()
    }

    fn symptom(&mut self, topic: Topic, subject: &str, words: String) -> &mut Fact {
        let fact = self.fact(topic, subject);
        if fact.words.is_empty() {
            fact.words = words;
        }
        fact
    }

    fn mishaps(&mut self, seen: &Observation) {
        if let Some(crash) = &seen.crash {
            let (panic, phase) = (Panic::of(&crash.message), crash.phase.name());
            let words = format!("crash in {phase}: {}", panic.words());
            // Each product has its own words for a provider's death, and one of them drops its trace.
            let is_providers = prose::PROVIDER_DEATHS.iter().any(|mark| crash.message.contains(mark));
            let cause = if is_providers { "a provider died".to_owned() } else { panic.identity() };
            self.symptom(Topic::Crash, &format!("{phase}: {cause}"), words);
        }
        if let Some(phase) = seen.timeout {
            self.symptom(Topic::Timeout, phase.name(), format!("timeout in {}", phase.name()));
        }
        if let Some((limit, phase)) = seen.limit {
            let words = format!("the limit on {} was reached in {}", limit.name(), phase.name());
            self.symptom(Topic::Timeout, &words, words.clone());
        }
        let mut diagnostics: Vec<_> = seen.diagnostics.iter().collect();
        diagnostics.sort_by_key(|diagnostic| (&diagnostic.file, diagnostic.line, *diagnostic));
        diagnostics.into_iter().for_each(|diagnostic| self.diagnostic(diagnostic));
        for misfire in &seen.misfires {
            let words = FailureKind::Misfire(misfire.block, misfire.why.clone()).to_string();
            self.symptom(Topic::Misfire, &words, words.clone());
        }
        for line in seen.replan.iter().flat_map(Plan::work) {
            self.symptom(Topic::Unsettled, &line, format!("does not settle: the next plan would {line}"));
        }
    }

    /// Releases move a diagnostic's range and reword its detail, so it is known by its summary and by how many places
    /// have it. They also differ in which phases repeat a warning.
    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let Diagnostic { summary, detail, phase, .. } = diagnostic;
        let (topic, opening) = match diagnostic.severity {
            Severity::Error => (Topic::Error, format!("error in {}", phase.name())),
            Severity::Warning => (Topic::Warning, "warning".to_owned()),
        };
        let panic = Panic::recovered(detail);
        let first_paragraph = unwrapped(detail.split("\n\n").next().unwrap_or_default());
        let cause = match &panic {
            Some(panic) => panic.identity(),
            None if WITH_OWN_MESSAGE.iter().any(|end| summary.ends_with(end)) => first_paragraph.clone(),
            None => String::new(),
        };
        let place = diagnostic.file.iter().zip(diagnostic.line).map(|(file, line)| format!(" ({file}:{line})"));
        let more = panic.map_or(first_paragraph, |panic| format!("a function panicked: {}", panic.words()));
        let words = format!("{opening}: {summary}{}\n  {more}", place.collect::<String>());
        let subject = normalise::text(&self.noise.text(&format!("{opening}: {summary} {cause}")));
        let fact = self.symptom(topic, subject.trim_end_matches([' ', '.']), words.trim_end().to_owned());
        if fact.sources.last().is_none_or(|last| (&last.file, last.line) != (&diagnostic.file, diagnostic.line)) {
            fact.sources.push(diagnostic.clone());
        }
        fact.value = fact.sources.len().to_string();
    }

    /// Finds the block of each of the step's diagnostics. One about a variable is left without: releases disagree on
    /// whether to blame its declaration or its value.
    fn locate(&mut self, step: &Step) {
        let mut headers = BTreeMap::new();
        let facts = self.outcome.facts.iter_mut().filter(|(key, _)| key.step == self.step);
        for (_, Fact { sources, blocks, .. }) in facts.filter(|(key, _)| !key.subject.contains("variable")) {
            for (file, line) in sources.iter().filter_map(|source| source.file.as_ref().zip(source.line)) {
                let lines: &mut Vec<u64> = headers.entry(file.clone()).or_insert_with(|| {
                    let path = tree::resolve(&step.config.root, file).unwrap_or_default();
                    let text = step.config.tree.files.get(&path).and_then(File::text).unwrap_or_default();
                    let opens = |text: &str| text.starts_with(char::is_alphabetic) && text.contains('{');
                    text.lines().zip(1..).filter(|(text, _)| opens(text)).map(|(_, line)| line).collect()
                });
                let above = &lines[..lines.partition_point(|header| *header <= line)];
                blocks.extend(above.last().map(|header| (file.clone(), *header)));
            }
        }
    }

    fn values(&mut self, step: &Step, seen: &Observation) {
        if let Some(plan) = &seen.plan {
            self.outcome.reached.insert((self.step, Topic::Planned));
            self.plan(plan);
        }
        let is_command = matches!(step.kind, StepKind::Command(_));
        if let Some(state) = seen.state.as_ref().filter(|_| seen.applied || (is_command && !seen.failed())) {
            self.outcome.reached.insert((self.step, Topic::Applied));
            self.state(state, seen.plan.as_ref());
        }
        if let (Some(printed), StepKind::Command(command), false) = (&seen.command, &step.kind, seen.failed()) {
            self.printed(&command.args[0], printed);
        }
        for (address, found) in &seen.lists {
            self.leaves(Topic::Printed, address, found);
        }
        for (address, invoked) in &seen.actions {
            self.fact(Topic::Applied, &format!("{address} invocations")).value = invoked.count.to_string();
        }
        if !seen.failed() {
            self.outcome.reached.insert((self.step, Topic::Printed));
        }
    }

    fn plan(&mut self, plan: &Plan) {
        for (address, change) in &plan.resources {
            self.fact(Topic::Planned, &format!("{address} action")).value = action(change);
            self.attributes(Topic::Planned, address, &change.after);
        }
        for (address, reason) in &plan.deferred {
            self.fact(Topic::Planned, &format!("{address} deferred")).value = (*reason).to_owned();
        }
        for (address, change) in plan.drift.iter().filter(|(_, change)| change.action != Action::NoOp) {
            self.fact(Topic::Planned, &format!("{address} drift")).value = change.action.name().to_owned();
        }
        for (name, change) in &plan.outputs {
            self.leaves(Topic::Planned, &format!("output.{name}"), &change.after);
        }
    }

    fn state(&mut self, state: &State, plan: Option<&Plan>) {
        for (address, instance) in &state.resources {
            let status = if instance.tainted { "tainted" } else { "present" };
            self.fact(Topic::Applied, &format!("{address} status")).value = status.to_owned();
            self.attributes(Topic::Applied, address, &instance.value);
        }
        for (name, output) in &state.outputs {
            self.leaves(Topic::Applied, &format!("output.{name}"), output);
            if output.value.elements().is_some() || output.value.entries().is_some() {
                let ty = self.noise.text(&output.value.ty().to_string());
                let fact = self.fact(Topic::Applied, &format!("output.{name} type"));
                (fact.value, fact.sensitive) = (ty, !output.sensitive.is_empty());
            }
        }
        // A null output is not stored.
        let planned = plan.iter().flat_map(|plan| &plan.outputs).filter(|(_, change)| change.action != Action::Delete);
        for (name, _) in planned.filter(|(name, _)| !state.outputs.contains_key(*name)) {
            self.fact(Topic::Applied, &format!("output.{name}")).value = "null".to_owned();
        }
    }

    fn printed(&mut self, subcommand: &str, printed: &Printed) {
        let totals = regex!(r"(?m)^(?:Plan: |No changes|\w+ complete! |Success! \d|Failure! \d).*?(?:\.|$)");
        self.fact(Topic::Printed, "exit code").value = printed.exit_code.unwrap_or(-1).to_string();
        let answer = match ANSWERING.contains(&subcommand) {
            true => printed.stdout.trim().to_owned(),
            false => totals.find_iter(&printed.stdout).map(|line| line.as_str()).collect::<Vec<_>>().join("\n"),
        };
        if !answer.is_empty() {
            self.fact(Topic::Printed, "stdout").value = self.noise.value(&answer.into());
        }
    }

    /// Releases add attributes to their built-in types, so one that is null is taken as not there.
    fn attributes(&mut self, topic: Topic, address: &str, object: &Marked) {
        for (name, value) in object.value.entries().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let mut path = Path(vec![Way::Attribute(name.clone())]);
            walk(object, &mut path, value, &mut |path, leaf| self.leaf(topic, address, object, path, leaf));
        }
    }

    fn leaves(&mut self, topic: Topic, address: &str, root: &Marked) {
        walk(root, &mut Path::default(), &root.value, &mut |path, leaf| self.leaf(topic, address, root, path, leaf));
    }

    fn leaf(&mut self, topic: Topic, address: &str, root: &Marked, path: &Path, leaf: &Value) {
        let (sensitive, value) = (is_secret(root, path), self.noise.value(leaf));
        let fact = self.fact(topic, &place(address, path));
        // Entries whose keys are ids come to share a name, and arrive in any order.
        let mut values: Vec<_> = fact.value.lines().chain([value.as_str()]).collect();
        values.sort_unstable();
        fact.value = values.join("\n") + if sensitive { " (sensitive)" } else { "" };
        fact.sensitive = sensitive;
    }

    fn rendering(&mut self, step: &Step, seen: &Observation, secrets: &Secrets) {
        let Some(text) = &seen.text else { return };
        if leaks(text, secrets) {
            self.symptom(Topic::Leak, "", "prints a sensitive value".to_owned());
        }
        if let (Some(plan), false) = (&seen.plan, seen.failed() || step.config.is_stack) {
            for (place, word) in unshown(plan, text) {
                let words = format!("the rendered plan does not show `{word}` of {place}");
                self.symptom(Topic::Unshown, &place, words).value = word;
            }
        }
    }

    fn expectation(&mut self, judge: &Judge) {
        // For what holds without being written there are facts already.
        for failure in judge.judge().failures.into_iter().filter(|failure| failure.kind.is_written()) {
            self.symptom(Topic::Unmet, &failure.kind.to_string(), format!("not as expected: {}", failure.kind));
        }
    }
}

fn action(change: &Change) -> String {
    let paths: BTreeSet<_> = change.replace_paths.iter().map(|path| format!(", forced by {path}")).collect();
    let moved = change.moved_from.iter().map(|from| format!(", moved from {from}"));
    let imported = change.importing.then(|| ", imported".to_owned());
    [change.action.name().to_owned()].into_iter().chain(paths).chain(moved).chain(imported).collect()
}
