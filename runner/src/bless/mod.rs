//! Writes what a comparison saw into `scenario.hcl`, as expectations by version. The user's text stays as it is.

mod expectation;
mod splice;

use std::collections::BTreeMap;

use tfcorner_hcl::disk;
use tfcorner_hcl::scenario::Draft;
use tfcorner_judge::step::{Judge, Snapshots};
use tfcorner_model::engine::Release;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::source::Source;

use self::expectation::{Expectation, Seen};
use self::splice::{NewBlock, inserted};
use crate::chosen_scenario::ChosenScenario;
use crate::compare::{Sampler, Trials};
use crate::exit::Fatal;
use crate::redact::Redactor;
use crate::release_ranges::{Reach, plain_version, selectors};
use crate::report::text::counted;

/// Returns what the user should hear.
pub fn bless(
    subject: &ChosenScenario,
    sampler: &Sampler,
    all: &[Trials],
    redactor: &Redactor,
) -> Result<Vec<String>, Fatal> {
    let (scenario, mut notes) = (&subject.scenario, Vec::new());
    let mut steady: Vec<_> = all.iter().filter(|trials| trials.sample().is_some()).collect();
    for trials in steady.extract_if(.., |trials| trials.sample().is_some_and(|sample| sample.is_intermittent())) {
        let release = &trials.engine.release;
        notes.push(format!("{release} is intermittent, so it was not blessed; write a `known_bug`, and `attempts`"));
    }
    steady.sort_by_key(|trials| &trials.engine.release);
    for trials in &steady {
        refuse_misfires(trials)?;
        notes.extend(stale_snapshots(scenario, sampler, trials, redactor));
    }
    let old = scenario.source.as_ref().map(|source| source.text.as_str());
    let mut text = old.unwrap_or_default().to_owned();
    let mut written = 0;
    for index in 0..scenario.steps.len() {
        let blocks = blocks(scenario, index, sampler, &steady, redactor)?;
        written += blocks.len();
        if !blocks.is_empty() {
            text = inserted(&text, scenario, index, &blocks).map_err(|why| refusal(&why.to_string()))?;
        }
    }
    let name = format!("{}/{FILE_NAME}", scenario.place.shown);
    if written == 0 {
        notes.push(format!("`{name}` was left as it is"));
        return Ok(notes);
    }
    let draft = Draft { source: Some(Source::new(&name, &text)), ..subject.draft.clone() };
    let blessed = subject.variant(draft).map_err(|problems| refusal(&redactor.text(&problems.to_string())))?;
    for trials in steady {
        if let Some(index) =
            (0..trials.runs[0].steps.len()).find(|index| !holds(&blessed, *index, sampler, trials, redactor))
        {
            let (release, step) = (&trials.engine.release, &blessed.steps[index].name);
            return Err(refusal(&format!("step `{step}` would still fail on {release}; `tfcorner run` shows why")));
        }
    }
    refuse_edited_configuration(&subject.draft)?;
    let written_over = |now: Option<&str>| match now == old {
        true => Ok(text),
        false => Err(std::io::Error::other("it was changed while the engines ran; bless again")),
    };
    disk::edit(&scenario.place.dir.join(FILE_NAME), written_over).map_err(|error| refusal(&error.to_string()))?;
    notes.push(format!("wrote {} into `{name}`", counted(written, "expectation")));
    Ok(notes)
}

fn refusal(why: &str) -> Fatal {
    Fatal::usage(format!("the expectations were not written into `{FILE_NAME}`: {why}"))
}

/// What was seen says nothing of a configuration that has changed since.
fn refuse_edited_configuration(read: &Draft) -> Result<(), Fatal> {
    let now = Draft::read(&read.place).map_err(|problem| refusal(&problem.message))?;
    let mut paths = read.tree.files.keys().chain(now.tree.files.keys()).filter(|path| Role::of(path).is_some());
    match paths.find(|path| read.tree.files.get(*path) != now.tree.files.get(*path)) {
        Some(path) => Err(refusal(&format!("`{path}` was changed while the engines ran; bless again"))),
        None => Ok(()),
    }
}

/// No expectation makes a step pass in which a fault or a drift never happened.
fn refuse_misfires(trials: &Trials) -> Result<(), Fatal> {
    let mut steps = trials.runs.iter().flat_map(|run| &run.steps);
    let Some((step, misfire)) = steps.find_map(|(name, seen)| Some((name, seen.misfires.first()?))) else {
        return Ok(());
    };
    let (block, line, release) = (misfire.block, misfire.at.location().line, &trials.engine.release);
    Err(refusal(&format!(
        "the {block} at line {line} never happened in step `{step}` on {release}; correct or remove it"
    )))
}

/// A note for each step whose checks hold, but whose snapshot does not.
fn stale_snapshots(scenario: &Scenario, sampler: &Sampler, trials: &Trials, redactor: &Redactor) -> Vec<String> {
    let (mut notes, steps) = (Vec::new(), &trials.runs[0].steps);
    for (index, (step, (name, seen))) in scenario.steps.iter().zip(steps).enumerate() {
        let release = &sampler.engine_of(step, &trials.engine).release;
        let judge = Judge::new(scenario, step, release, seen, &steps[..index], &redactor.secrets);
        if !judge.judge().failures.is_empty() && holds(scenario, index, sampler, trials, redactor) {
            notes.push(format!(
                "step `{name}` does not match its snapshot on {release}; `tfcorner run --bless` writes that"
            ));
        }
    }
    notes
}

/// Whether what the scenario says of a step holds in each of an engine's runs. Without a block, it says "no failure".
/// A snapshot is taken to hold: a new block would not mend it, and would keep it from being checked.
fn holds(scenario: &Scenario, index: usize, sampler: &Sampler, trials: &Trials, redactor: &Redactor) -> bool {
    let step = &scenario.steps[index];
    let (release, secrets) = (&sampler.engine_of(step, &trials.engine).release, &redactor.secrets);
    trials.runs.iter().all(|run| {
        let Some((_, seen)) = run.steps.get(index) else { return true };
        let judge = Judge::new(scenario, step, release, seen, &run.steps[..index], secrets);
        Judge { snapshots: Snapshots::Blessing(&|_, text| text.to_owned()), ..judge }.judge().failures.is_empty()
    })
}

/// The new blocks of one step. An engine whose own block holds gets none.
fn blocks(
    scenario: &Scenario,
    index: usize,
    sampler: &Sampler,
    all: &[&Trials],
    redactor: &Redactor,
) -> Result<Vec<NewBlock>, Fatal> {
    let step = &scenario.steps[index];
    let seen = Seen { index, all, redactor };
    let mut by_release = BTreeMap::<Release, Option<Expectation>>::new();
    for trials in all.iter().filter(|trials| trials.runs[0].steps.len() > index) {
        let mut release = sampler.engine_of(step, &trials.engine).release.clone();
        let is_said = step.branch(&release).is_some() && holds(scenario, index, sampler, trials, redactor);
        let expectation = (!is_said).then(|| seen.expectation(trials));
        release.version = plain_version(&release);
        if *by_release.entry(release.clone()).or_insert_with(|| expectation.clone()) != expectation {
            return Err(refusal(&format!(
                "step `{}` has two outcomes on {release}, and no selector parts them",
                step.name
            )));
        }
    }
    let measured: Vec<_> = by_release.iter().map(|(release, expectation)| (release, expectation.as_ref())).collect();
    // A release that was not run keeps its own block, if the step has any.
    let reach = if step.branches.is_empty() { Reach::ToNextMeasured } else { Reach::AsMeasured };
    let groups = selectors(&measured, reach);
    let is_for_all = groups.len() == 1 && step.branches.is_empty();
    let block = |(expectation, selectors): (&Expectation, Vec<String>)| {
        let header = match (expectation.is_bug, is_for_all) {
            (false, true) => "expect".to_owned(),
            (false, false) => format!("expect \"{}\"", selectors.join(" || ")),
            (true, _) => format!("known_bug \"{}\"", selectors.join(" || ")),
        };
        let rows =
            scenario.row.iter().map(|row| format!("rows = [{}]", tfcorner_proto::value::Value::from(row.as_str())));
        NewBlock { header, lines: rows.chain(expectation.lines.iter().cloned()).collect() }
    };
    Ok(groups.into_iter().map(block).collect())
}
