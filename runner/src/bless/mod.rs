//! Writes what a comparison saw into `scenario.hcl`, as expectations by version. The user's text stays as it is.

mod expectation;

use std::collections::BTreeMap;

use tfcorner_hcl::scenario::Draft;
use tfcorner_hcl::syntax::{Block, parse_file};
use tfcorner_judge::step::Judge;
use tfcorner_model::engine::Release;
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::source::Source;

use self::expectation::{Expectation, Seen};
use crate::chosen_scenario::ChosenScenario;
use crate::compare::{Sampler, Trials};
use crate::exit::Fatal;
use crate::redact::Redactor;
use crate::report::Destination;
use crate::report::text::counted;

/// Stands above each block that we write, so that a later blessing may replace it.
const SIGNATURE: &str = "# Seen by `tfcorner compare --bless`.";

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
    let path = scenario.place.dir.join(FILE_NAME);
    let old = subject.draft.source.as_ref().map_or("", |source| &source.text);
    let mut text = old.to_owned();
    let mut written = 0;
    for index in 0..scenario.steps.len() {
        let blocks = blocks(scenario, index, sampler, &steady, redactor)?;
        written += blocks.len();
        if !blocks.is_empty() {
            text = inserted(&text, scenario, index, &blocks).ok_or_else(|| refusal("it has no place for them"))?;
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
    let mark =
        if std::fs::read(&path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) { "\u{feff}" } else { "" };
    Destination(&path).write(&format!("{mark}{text}"))?;
    notes.push(format!("wrote {} into `{name}`", counted(written, "expectation")));
    Ok(notes)
}

fn refusal(why: &str) -> Fatal {
    Fatal::usage(format!("the expectations were not written into `{FILE_NAME}`: {why}"))
}

/// Whether what the scenario says of a step holds in each of an engine's runs. Without a block, it says "no failure".
fn holds(scenario: &Scenario, index: usize, sampler: &Sampler, trials: &Trials, redactor: &Redactor) -> bool {
    let step = &scenario.steps[index];
    let (release, secrets) = (&sampler.engine_of(step, &trials.engine).release, &redactor.secrets);
    trials.runs.iter().all(|run| {
        let Some((_, seen)) = run.steps.get(index) else { return true };
        Judge::new(scenario, step, release, seen, &run.steps[..index], secrets).judge().failures.is_empty()
    })
}

/// The new blocks of one step, each as its header and its lines. An engine whose own block holds gets none.
fn blocks(
    scenario: &Scenario,
    index: usize,
    sampler: &Sampler,
    all: &[&Trials],
    redactor: &Redactor,
) -> Result<Vec<(String, Vec<String>)>, Fatal> {
    let step = &scenario.steps[index];
    let seen = Seen { index, all, redactor };
    let mut by_release = BTreeMap::<Release, Option<Expectation>>::new();
    for trials in all.iter().filter(|trials| trials.runs[0].steps.len() > index) {
        let mut release = sampler.engine_of(step, &trials.engine).release.clone();
        let is_said = step.branch(&release).is_some() && holds(scenario, index, sampler, trials, redactor);
        let expectation = (!is_said).then(|| seen.expectation(trials));
        // A selector cannot tell a build or a pre-release from its release.
        release.version = semver::Version::new(release.version.major, release.version.minor, release.version.patch);
        if *by_release.entry(release.clone()).or_insert_with(|| expectation.clone()) != expectation {
            return Err(refusal(&format!(
                "step `{}` has two outcomes on {release}, and no selector parts them",
                step.name
            )));
        }
    }
    let by_release: Vec<_> = by_release.into_iter().collect();
    let stretches: Vec<_> = by_release.chunk_by(|a, b| a.0.product == b.0.product && a.1 == b.1).collect();
    let mut groups: Vec<(&Expectation, Vec<String>)> = Vec::new();
    for (at, stretch) in stretches.iter().enumerate() {
        let ((first, Some(expectation)), (last, _)) = (&stretch[0], &stretch[stretch.len() - 1]) else { continue };
        let neighbour =
            |at: Option<usize>| Some(&stretches.get(at?)?[0].0).filter(|other| other.product == first.product);
        // With no other blocks, a release that was not run is held to the nearest older one. Else it keeps its own.
        let bounds = if step.branches.is_empty() {
            let lower = neighbour(at.checked_sub(1)).map(|_| format!(" >= {}", first.version));
            lower.into_iter().chain(neighbour(Some(at + 1)).map(|next| format!(" < {}", next.version))).collect()
        } else if first == last {
            vec![format!(" = {}", first.version)]
        } else {
            vec![format!(" >= {}", first.version), format!(" <= {}", last.version)]
        };
        let selector = format!("{}{}", first.product, bounds.join(","));
        match groups.iter_mut().find(|(other, _)| *other == expectation) {
            Some((_, selectors)) => selectors.push(selector),
            None => groups.push((expectation, vec![selector])),
        }
    }
    let is_for_all = groups.len() == 1 && step.branches.is_empty();
    let block = |(expectation, selectors): (&Expectation, Vec<String>)| {
        let header = match (expectation.is_bug, is_for_all) {
            (false, true) => "expect".to_owned(),
            (false, false) => format!("expect \"{}\"", selectors.join(" || ")),
            (true, _) => format!("known_bug \"{}\"", selectors.join(" || ")),
        };
        let rows =
            scenario.row.iter().map(|row| format!("rows = [{}]", tfcorner_proto::value::Value::from(row.as_str())));
        (header, rows.chain(expectation.lines.iter().cloned()).collect())
    };
    Ok(groups.into_iter().map(block).collect())
}

/// Puts blocks ahead of a step's others, since the first that fits is used, and takes out those of ours that have the
/// same selectors.
fn inserted(text: &str, scenario: &Scenario, index: usize, blocks: &[(String, Vec<String>)]) -> Option<String> {
    let step = &scenario.steps[index];
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let file = parse_file(FILE_NAME, text)?.root;
    let Some(node) = file.children(step.kind.name()).find(|block| block.label(0) == step.name) else {
        let gap = line_end.repeat(if text.is_empty() { 0 } else { 1 + usize::from(!text.ends_with('\n')) });
        let text = format!("{text}{gap}apply \"{}\" {{}}{line_end}", step.name);
        return step.at.range.is_empty().then(|| inserted(&text, scenario, index, blocks))?;
    };
    let render = |(header, lines): &(String, Vec<String>)| {
        let lines: String = lines.iter().flat_map(|line| line.lines()).map(|line| format!("    {line}\n")).collect();
        format!("  {SIGNATURE}\n  {header} {{\n{lines}  }}\n")
    };
    let new = blocks.iter().map(render).collect::<Vec<_>>().join("\n");
    let (open, close) = (node.at.range.end + text[node.at.range.end..].find('{')? + 1, node.erasure.0.end - 1);
    let branches: Vec<_> = node.blocks.iter().filter(|block| ["expect", "known_bug"].contains(&&*block.kind)).collect();
    let mut text = text.to_owned();
    let Some(first) = branches.first() else {
        let inside = text[open..close].trim_end().to_owned();
        let lead =
            if text[open..close].contains('\n') || inside.is_empty() { String::new() } else { format!("{line_end} ") };
        let gap = if inside.trim().is_empty() { "\n" } else { "\n\n" };
        text.replace_range(open..close, &format!("{lead}{inside}{}", format!("{gap}{new}").replace('\n', line_end)));
        return Some(text);
    };
    let start = with_comments(&text, first);
    for block in branches.iter().rev() {
        let (from, end) = (with_comments(&text, block), block.erasure.0.end);
        let selector = format!("\"{}\"", block.label(0));
        let row = block.value("rows").and_then(|rows| rows.elements()?.first()?.as_str());
        let is_ours = text[from..block.at.range.start].trim() == SIGNATURE && row == scenario.row.as_deref();
        if is_ours && blocks.iter().any(|(header, _)| header.ends_with(&selector)) {
            let blank = &text[end..text.len() - text[end..].trim_start().len()];
            text.replace_range(from..end + blank.rfind('\n').map_or(0, |at| at + 1), "");
        }
    }
    let gap = if text[start..].trim_start().starts_with('}') { "" } else { "\n" };
    text.insert_str(start, &format!("{new}{gap}").replace('\n', line_end));
    Some(text)
}

/// The start of a block's line, or of the comments just above it.
fn with_comments(text: &str, block: &Block) -> usize {
    let start = text[..block.at.range.start].rfind('\n').map_or(0, |at| at + 1);
    let is_comment = |line: &&str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
    start - text[..start].split_inclusive('\n').rev().take_while(is_comment).map(str::len).sum::<usize>()
}
